//! An actor's vertices, triangles and materials.

use std::io;

use glam::Vec3;
use gltf::texture::{MagFilter, WrappingMode};
use serde_json::{Value, json};

use super::container::Usage;
use super::writer::Writer;
use crate::export::bake::clip::{Actor, Coat};
use crate::export::bake::textures::png;
use crate::geometry::{Sampler, Texture, Wrap};

/// A mesh's morph targets.
#[derive(Default)]
pub struct Morphs {
    /// The accessors of each.
    pub targets: Vec<Value>,
    pub names: Vec<String>,
    /// The weights that the first of them have when no clip plays. The others have none.
    pub rest: Vec<f32>,
    /// A target's weight in a frame.
    pub weight: Option<Box<dyn Fn(usize, usize) -> f32>>,
}

/// An actor's drawn vertices in its own frame. Bare points have no normals.
pub struct Shape {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

impl Shape {
    pub fn of(actor: &Actor, points: Vec<Vec3>) -> Self {
        if actor.is_points() {
            return Self { positions: points, normals: Vec::new() };
        }
        Self { positions: drawn(actor, &points), normals: actor.normals(&points) }
    }
}

impl Writer<'_> {
    /// Adds a mesh, and the track of its morph targets on the `node` that will show it.
    pub fn mesh(&mut self, actor: &Actor, attributes: &Value, morphs: &Morphs, node: usize) -> io::Result<usize> {
        let mut primitives = Vec::new();
        for coat in actor.coats() {
            let material = self.material(actor, &coat)?;
            let mut primitive = json!({ "attributes": attributes, "material": material });
            if actor.is_points() {
                primitive["mode"] = json!(0);
            } else {
                let triangles = &actor.draw.triangles[coat.triangles];
                primitive["indices"] = json!(self.container.indices(triangles)?);
            }
            if !morphs.targets.is_empty() {
                primitive["targets"] = json!(morphs.targets);
            }
            primitives.push(primitive);
        }
        let mut mesh = json!({ "name": actor.name, "primitives": primitives });
        if let Some(weight) = morphs.weight.as_ref().filter(|_| !morphs.targets.is_empty()) {
            mesh["extras"] = json!({ "targetNames": morphs.names });
            if morphs.rest.iter().any(|weight| *weight != 0.0) {
                let rest = morphs.rest.iter().copied().chain(std::iter::repeat(0.0));
                mesh["weights"] = rest.take(morphs.targets.len()).collect();
            }
            for frame in 0..self.recording.frames() {
                let row: Vec<f32> = (0..morphs.targets.len()).map(|target| weight(target, frame)).collect();
                self.container.append(&row)?;
            }
            let weights = self.container.end_floats(1, Usage::Other, json!({}))?;
            self.track(node, "weights", weights);
        }
        Ok(self.container.add("meshes", mesh))
    }

    pub fn attributes(&mut self, actor: &Actor, base: &Shape) -> io::Result<Value> {
        let container = &mut self.container;
        let mut attributes = json!({ "POSITION": container.positions(&base.positions)? });
        if actor.is_points() {
            return Ok(attributes);
        }
        attributes["NORMAL"] = json!(container.floats(&base.normals, Usage::Vertices)?);
        if !actor.draw.uvs.is_empty() {
            attributes["TEXCOORD_0"] = json!(container.floats(&actor.draw.uvs, Usage::Vertices)?);
        }
        if let Some(colors) = actor.vertex_colors() {
            let colors: Vec<Vec3> = drawn(actor, colors).into_iter().map(unit_color).collect();
            attributes["COLOR_0"] = json!(container.floats(&colors, Usage::Vertices)?);
        }
        Ok(attributes)
    }

    fn material(&mut self, actor: &Actor, coat: &Coat) -> io::Result<usize> {
        let mut surface = json!({
            "baseColorFactor": unit_color(coat.color).extend(1.0).to_array(),
            "metallicFactor": 0,
            "roughnessFactor": coat.finish.roughness,
        });
        if let Some(texture) = coat.texture {
            surface["baseColorTexture"] = json!({ "index": self.texture(texture)? });
        }
        let mut material = json!({
            "name": coat.name,
            "pbrMetallicRoughness": surface,
            "doubleSided": actor.finish.two_sided,
        });
        if coat.finish.translucency > 0.0 {
            const TRANSMISSION: &str = "KHR_materials_transmission";
            self.container.uses_extension(TRANSMISSION);
            material["extensions"][TRANSMISSION]["transmissionFactor"] = json!(coat.finish.translucency);
        }
        Ok(self.container.add("materials", material))
    }

    fn texture(&mut self, texture: &Texture) -> io::Result<usize> {
        if let Some(known) = self.textures.iter().position(|known| known == texture) {
            return Ok(known);
        }
        self.textures.push(texture.clone());
        self.container.append(&png(&texture.image)?)?;
        let view = self.container.end_view(Usage::Other)?;
        let image = json!({ "bufferView": view, "mimeType": "image/png" });
        let mut entry = json!({ "source": self.container.add("images", image) });
        if texture.sampler != Sampler::default() {
            entry["sampler"] = json!(self.container.add("samplers", sampler(texture.sampler)));
        }
        Ok(self.container.add("textures", entry))
    }
}

fn sampler(sampler: Sampler) -> Value {
    let [u, v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => WrappingMode::Repeat,
        Wrap::Mirror => WrappingMode::MirroredRepeat,
        Wrap::Clamp => WrappingMode::ClampToEdge,
    });
    let filter = if sampler.is_pixelated { MagFilter::Nearest } else { MagFilter::Linear };
    json!({ "wrapS": u, "wrapT": v, "magFilter": filter })
}

/// A value for each drawn vertex, from one for each of the mesh's.
pub fn drawn<T: Clone>(actor: &Actor, values: &[T]) -> Vec<T> {
    if actor.is_points() {
        return values.to_vec();
    }
    let sources = actor.draw.sources.iter();
    sources.map(|&source| values[source as usize].clone()).collect()
}

fn unit_color(color: Vec3) -> Vec3 {
    color.clamp(Vec3::ZERO, Vec3::ONE)
}
