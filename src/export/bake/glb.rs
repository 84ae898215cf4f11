//! Binary glTF: a node for each actor, its travel in the node's track and its deformation in morph
//! targets. glTF cannot hide a node, so what is absent is scaled to nothing.

use std::fs::File;
use std::io::{self, Write};

use glam::{Quat, Vec3};
use gltf::texture::{MagFilter, WrappingMode};
use serde_json::{Value, json};

use super::clip::{Actor, Coat};
use super::fit::{self, Fit};
use super::glb_container::{Container, Usage};
use super::recording::Recording;
use super::timing::Shown;
use crate::geometry::{Sampler, Texture, Wrap};

/// A node comes or goes this share of a frame early. Times are rounded to f32, and a player that
/// asks for the frame's exact time could otherwise see the change a whole frame late.
const STEP_LEAD: f64 = 0.01;

/// Writes the clip with at most `max_targets` morph targets an actor. Returns each actor that had to
/// be fitted to them, with its worst error in metres.
pub fn write<'a>(
    recording: &'a Recording,
    name: &str,
    max_targets: Option<usize>,
    spool: File,
    file: &mut impl Write,
    progress: &dyn Fn(),
) -> io::Result<Vec<(&'a Actor, f32)>> {
    let mut container = Container::new(spool);
    let seconds = (0..recording.frames()).map(|f| (f as f64 / recording.timing.fps) as f32);
    let mut writer = Writer {
        times: container.times(&seconds.collect::<Vec<_>>())?,
        container,
        recording,
        progress,
        max_targets,
        tracks: Vec::new(),
        textures: Vec::new(),
        errors: Vec::new(),
    };
    let nodes = (0..recording.actors.len()).map(|actor| writer.node(actor));
    let scene = json!({ "name": name, "nodes": nodes.collect::<io::Result<Vec<_>>>()? });
    writer.container.add("scenes", scene);
    writer.animation(name);
    writer.container.finish(file)?;
    Ok(writer.errors.into_iter().map(|(actor, error)| (&recording.actors[actor], error)).collect())
}

/// One for each frame that shows an actor that deforms, after the first, unless that is too many.
pub fn target_count(actor: &Actor, max_targets: Option<usize>) -> usize {
    if actor.deforms() { (actor.shown.count() - 1).min(max_targets.unwrap_or(usize::MAX)) } else { 0 }
}

/// About how large the file will be, in bytes.
pub fn size(actors: &[Actor], frames: usize, max_targets: Option<usize>) -> f64 {
    let target_bytes = |actor: &Actor| 24 * actor.draw.sources.len() + 4 * frames;
    actors.iter().map(|a| target_bytes(a) as f64 * target_count(a, max_targets) as f64).sum()
}

struct Writer<'a> {
    recording: &'a Recording,
    progress: &'a dyn Fn(),
    max_targets: Option<usize>,
    container: Container,
    /// The accessor of the frames' times.
    times: usize,
    tracks: Vec<Track>,
    textures: Vec<Texture>,
    /// By the actor's index.
    errors: Vec<(usize, f32)>,
}

/// One animated property of a node.
struct Track {
    node: usize,
    path: &'static str,
    /// The accessor of the values.
    values: usize,
    /// For a track that jumps, the accessor of its own times. Others blend from frame to frame.
    steps: Option<usize>,
}

impl Track {
    fn blended(node: usize, path: &'static str, values: usize) -> Self {
        Self { node, path, values, steps: None }
    }
}

/// The accessors of an actor's morph targets, and of their weights over time.
struct Morphs {
    targets: Vec<Value>,
    weights: usize,
}

/// An actor's drawn vertices in its own frame. Bare points have no normals.
struct Shape {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
}

impl Shape {
    fn of(actor: &Actor, points: Vec<Vec3>) -> Self {
        if actor.is_points() {
            return Self { positions: points, normals: Vec::new() };
        }
        Self { positions: drawn(actor, &points), normals: actor.normals(&points) }
    }
}

impl Writer<'_> {
    /// Adds actor `index` as node `index`.
    fn node(&mut self, index: usize) -> io::Result<usize> {
        let actor = &self.recording.actors[index];
        let base = Shape::of(actor, self.recording.pose(index, 0)?.points);
        let attributes = self.attributes(actor, &base)?;
        let later_frames = actor.shown.count() - 1;
        let morphs = match self.max_targets {
            _ if !actor.deforms() || later_frames == 0 => None,
            Some(most) if most < later_frames => Some(self.fitted_targets(index, &base, most)?),
            _ => Some(self.target_a_frame(index, &base)?),
        };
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
            if let Some(morphs) = &morphs {
                primitive["targets"] = json!(morphs.targets);
            }
            primitives.push(primitive);
        }
        let mut mesh = json!({ "name": actor.name, "primitives": primitives });
        if let Some(morphs) = morphs {
            let names = (1..=morphs.targets.len()).map(|number| format!("shape{number}"));
            mesh["extras"] = json!({ "targetNames": names.collect::<Vec<_>>() });
            self.tracks.push(Track::blended(index, "weights", morphs.weights));
        }
        let (translation, rotation) = self.travel(index)?;
        let mut node = json!({
            "name": actor.name,
            "mesh": self.container.add("meshes", mesh),
            "translation": translation.to_array(),
            "rotation": rotation.to_array(),
        });
        self.presence(index)?;
        if !actor.shown.contains(0) {
            node["scale"] = json!(Vec3::ZERO.to_array());
        }
        Ok(self.container.add("nodes", node))
    }

    fn attributes(&mut self, actor: &Actor, base: &Shape) -> io::Result<Value> {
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

    /// Adds tracks for whichever of the node's place and rotation changes, and returns their start.
    fn travel(&mut self, node: usize) -> io::Result<(Vec3, Quat)> {
        let (mut places, mut rotations) = (Vec::new(), Vec::<Quat>::new());
        for frame in 0..self.recording.frames() {
            let pose = self.recording.pose(node, frame)?;
            places.push(pose.translation.as_vec3());
            // Not every player takes the short way between keys of opposite sign.
            let rotation = pose.rotation.as_quat().normalize();
            let flipped = rotations.last().is_some_and(|r| r.dot(rotation) < 0.0);
            rotations.push(if flipped { -rotation } else { rotation });
        }
        if places.iter().any(|&place| place != places[0]) {
            let values = self.container.floats(&places, Usage::Other)?;
            self.tracks.push(Track::blended(node, "translation", values));
        }
        if rotations.iter().any(|&rotation| rotation != rotations[0]) {
            let values = self.container.floats(&rotations, Usage::Other)?;
            self.tracks.push(Track::blended(node, "rotation", values));
        }
        Ok((places[0], rotations[0]))
    }

    /// Adds a track that scales the node to nothing while it is absent, if it ever is.
    fn presence(&mut self, node: usize) -> io::Result<()> {
        let (shown, timing) = (&self.recording.actors[node].shown, self.recording.timing);
        let changes = shown.changes(timing.frames());
        if changes.is_empty() {
            return Ok(());
        }
        let early = changes.into_iter().map(|(frame, is_shown)| ((frame as f64 - STEP_LEAD).max(0.0), is_shown));
        // Players take a clip's length from its last key, and nothing else may be moving.
        let keys = early.chain([(timing.last_frame as f64, shown.contains(timing.last_frame))]);
        let key = |(frame, is_shown)| ((frame / timing.fps) as f32, if is_shown { Vec3::ONE } else { Vec3::ZERO });
        let (seconds, scales): (Vec<f32>, Vec<Vec3>) = keys.map(key).unzip();
        let steps = Some(self.container.times(&seconds)?);
        let values = self.container.floats(&scales, Usage::Other)?;
        self.tracks.push(Track { node, path: "scale", values, steps });
        Ok(())
    }

    /// The base shape is the first frame that shows the actor, and each later one has a target that is
    /// on for it alone.
    fn target_a_frame(&mut self, actor: usize, base: &Shape) -> io::Result<Morphs> {
        let shown = &self.recording.actors[actor].shown;
        let mut targets = Vec::new();
        for place in 1..shown.count() {
            let points = self.recording.pose(actor, shown.frame(place))?.points;
            let shape = Shape::of(&self.recording.actors[actor], points);
            targets.push(
                self.target(&offsets(&shape.positions, &base.positions), &offsets(&shape.normals, &base.normals))?,
            );
            (self.progress)();
        }
        let weights = self.weights(shown, targets.len(), |target, place| (place == target + 1).into())?;
        Ok(Morphs { targets, weights })
    }

    /// Only the frames that show the actor are fitted, so that no target is spent on the others.
    fn fitted_targets(&mut self, index: usize, base: &Shape, most: usize) -> io::Result<Morphs> {
        let (recording, progress) = (self.recording, self.progress);
        let actor = &recording.actors[index];
        let positions = |place| {
            let points = recording.pose(index, actor.shown.frame(place))?.points;
            Ok(offsets(&drawn(actor, &points), &base.positions))
        };
        let normals = |place| {
            progress();
            let shape = Shape::of(actor, recording.pose(index, actor.shown.frame(place))?.points);
            Ok(offsets(&shape.normals, &base.normals))
        };
        let fit = Fit::new(&positions, actor.shown.count(), most)?;
        let (shapes, curves) = (fit.targets(&positions)?, fit.weights());
        let error = fit::worst_error(&positions, &shapes, &curves)?;
        self.errors.push((index, error));
        let mut targets = Vec::new();
        for (positions, normals) in shapes.iter().zip(fit.targets(&normals)?) {
            targets.push(self.target(positions, &normals)?);
        }
        let weights = self.weights(&actor.shown, targets.len(), |target, place| curves[target][place])?;
        Ok(Morphs { targets, weights })
    }

    fn target(&mut self, positions: &[f32], normals: &[f32]) -> io::Result<Value> {
        let positions = self.container.positions(bytemuck::cast_slice(positions))?;
        let mut target = json!({ "POSITION": positions });
        if !normals.is_empty() {
            let normals: &[Vec3] = bytemuck::cast_slice(normals);
            target["NORMAL"] = json!(self.container.floats(normals, Usage::Vertices)?);
        }
        Ok(target)
    }

    /// `of` takes a target and a place among the `shown` frames.
    fn weights(&mut self, shown: &Shown, targets: usize, of: impl Fn(usize, usize) -> f32) -> io::Result<usize> {
        for frame in 0..self.recording.frames() {
            let row: Vec<f32> = (0..targets).map(|target| of(target, shown.place_at(frame))).collect();
            self.container.append(&row)?;
        }
        self.container.end_floats(1, Usage::Other, json!({}))
    }

    fn material(&mut self, actor: &Actor, coat: &Coat) -> io::Result<usize> {
        let mut surface = json!({
            "baseColorFactor": unit_color(coat.color).extend(1.0).to_array(),
            "metallicFactor": 0,
            "roughnessFactor": actor.finish.roughness,
        });
        if let Some(texture) = coat.texture {
            surface["baseColorTexture"] = json!({ "index": self.texture(texture)? });
        }
        let mut material = json!({
            "name": coat.name,
            "pbrMetallicRoughness": surface,
            "doubleSided": actor.finish.two_sided,
        });
        if actor.finish.translucency > 0.0 {
            const TRANSMISSION: &str = "KHR_materials_transmission";
            self.container.uses_extension(TRANSMISSION);
            material["extensions"][TRANSMISSION]["transmissionFactor"] = json!(actor.finish.translucency);
        }
        Ok(self.container.add("materials", material))
    }

    fn texture(&mut self, texture: &Texture) -> io::Result<usize> {
        if let Some(known) = self.textures.iter().position(|known| known == texture) {
            return Ok(known);
        }
        self.textures.push(texture.clone());
        self.container.append(&super::textures::png(&texture.image)?)?;
        let view = self.container.end_view(Usage::Other)?;
        let image = json!({ "bufferView": view, "mimeType": "image/png" });
        let mut entry = json!({ "source": self.container.add("images", image) });
        if texture.sampler != Sampler::default() {
            entry["sampler"] = json!(self.container.add("samplers", sampler(texture.sampler)));
        }
        Ok(self.container.add("textures", entry))
    }

    fn animation(&mut self, name: &str) {
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (sampler, Track { node, path, values, steps }) in self.tracks.iter().enumerate() {
            samplers.push(match steps {
                Some(times) => json!({ "input": times, "output": values, "interpolation": "STEP" }),
                None => json!({ "input": self.times, "output": values }),
            });
            channels.push(json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
        }
        if !channels.is_empty() {
            let animation = json!({ "name": name, "samplers": samplers, "channels": channels });
            self.container.add("animations", animation);
        }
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
fn drawn(actor: &Actor, values: &[Vec3]) -> Vec<Vec3> {
    if actor.is_points() {
        return values.to_vec();
    }
    let sources = actor.draw.sources.iter();
    sources.map(|&source| values[source as usize]).collect()
}

fn offsets(values: &[Vec3], base: &[Vec3]) -> Vec<f32> {
    let differences = values.iter().zip(base).map(|(value, base)| value - base);
    differences.flat_map(|d| d.to_array()).collect()
}

fn unit_color(color: Vec3) -> Vec3 {
    color.clamp(Vec3::ZERO, Vec3::ONE)
}
