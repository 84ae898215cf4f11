//! Reads what animates a glTF file's meshes: its nodes, skins, morph targets and clips.

use glam::DVec3;
use gltf::json::animation::{self, Sampler};
use gltf::json::validation::Checked::Valid;
use serde::Deserialize;

use super::document::{Document, Sound};
use super::nodes::{Instances, Visit, inverse_binds, locals, roots, walk};
use super::omissions::label;
use super::primitive::{Geometry, POSITION, declared_size};
use crate::geometry::rig::{Channel, Clip, Interpolation, Joint, Node, Property, Rig, RigPart, RigVertex};

#[derive(Deserialize)]
struct Animation {
    name: Option<String>,
    channels: Vec<Aimed>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct Aimed {
    sampler: usize,
    target: Target,
}

/// With `KHR_animation_pointer` it has no node, and changes such things as lights and colours.
#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: String,
}

struct Reader<'a> {
    document: &'a Document,
    rig: Rig,
    /// For each of the file's nodes, its place among the rig's, where parents come first.
    places: Vec<Option<usize>>,
}

/// `visits` are those that the mesh was made from, so that the vertices come in its order.
pub fn read(document: &Document, visits: &[Visit]) -> Sound<Rig> {
    let mut reader = Reader { document, rig: Rig::default(), places: vec![None; document.root.nodes.len()] };
    reader.add_nodes()?;
    for skin in &document.root.skins {
        let joint = |(node, inverse_bind)| Ok(Joint { node: reader.place_of(node)?, inverse_bind });
        let joints = skin.joints.iter().map(|node| node.value()).zip(inverse_binds(document, skin)?).map(joint);
        let joints = joints.collect::<Sound<_>>()?;
        reader.rig.skins.push(joints);
    }
    for visit in visits {
        if let Visit::Enter(node) = *visit {
            reader.add_vertices(node)?;
        }
    }
    let animations = Option::<Vec<Animation>>::deserialize(&document.animations);
    let animations = animations.map_err(|error| format!("a damaged clip ({error})"))?;
    for (index, animation) in animations.iter().flatten().enumerate() {
        let clip = reader.clip(animation);
        reader.rig.clips.push(clip.map_err(|fault| format!("{fault}, in {}", label("clip", index, &animation.name)))?);
    }
    Ok(reader.rig)
}

impl Reader<'_> {
    fn place_of(&self, node: usize) -> Sound<usize> {
        self.places.get(node).copied().flatten().ok_or_else(|| format!("no sound node {node}, and refers to that"))
    }

    fn add_nodes(&mut self) -> Sound<()> {
        let (document, rig, mut ancestors) = (self.document, &mut self.rig, Vec::new());
        let locals = locals(document)?;
        for visit in walk(document, &roots(document), |_| true)? {
            let Visit::Enter(index) = visit else {
                ancestors.pop();
                continue;
            };
            let (node, first) = (&document.root.nodes[index], rig.rest.weights.len());
            if let Some(mesh_index) = node.mesh {
                let mesh = document.get(mesh_index)?;
                let count = mesh.primitives.iter().map(|it| it.targets.as_ref().map_or(0, Vec::len)).max().unwrap_or(0);
                let weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
                let names = &document.json["meshes"][mesh_index.value()]["extras"]["targetNames"];
                for target in 0..count {
                    let usual = format!("morph{}", rig.morph_names.len());
                    rig.morph_names.push(names[target].as_str().map_or(usual, String::from));
                    rig.rest.weights.push(weights.get(target).copied().unwrap_or(0.0));
                }
            }
            let name = node.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("node{index}"));
            self.places[index] = Some(rig.nodes.len());
            rig.nodes.push(Node { name, parent: ancestors.last().copied(), morphs: first..rig.rest.weights.len() });
            rig.rest.nodes.push(locals[index].trs());
            ancestors.push(rig.nodes.len() - 1);
        }
        Ok(())
    }

    fn add_vertices(&mut self, index: usize) -> Sound<()> {
        let (document, place) = (self.document, self.place_of(index)?);
        let node = &document.root.nodes[index];
        let Some(mesh) = node.mesh else { return Ok(()) };
        let instances = Instances::of(document, node)?;
        for (number, primitive) in document.get(mesh)?.primitives.iter().enumerate() {
            if declared_size(document, primitive)?.is_none() {
                continue;
            }
            let json = &document.json["meshes"][mesh.value()]["primitives"][number];
            let geometry = Geometry::new(document, primitive, json)?;
            let joints = node.skin.map(|skin| document.get(skin)).transpose()?.map(|skin| skin.joints.len());
            let weights = joints.map(|joints| geometry.weights(joints)).transpose()?.flatten();
            if weights.is_some() && instances.count > 1 {
                return Err("a skinned mesh that is instanced, which cannot be played".into());
            }
            let positions = geometry.attribute::<3>(POSITION, &[])?.unwrap_or_default();
            let morphs = self.rig.nodes[place].morphs.clone();
            let offsets = (0..morphs.len()).map(|target| geometry.offsets(target)).collect::<Sound<Vec<_>>>()?;
            let first = self.rig.vertices.len();
            for within in (0..instances.count).map(|instance| instances.transform(instance)) {
                self.rig.vertices.extend(positions.iter().enumerate().map(|(vertex, &position)| {
                    let offset = |all: &Vec<[f64; 3]>| all.get(vertex).map_or(DVec3::ZERO, |&it| it.into());
                    let offsets = offsets.iter().map(|all| within.transform_vector3(offset(all)).as_vec3());
                    let weights = weights.iter().flat_map(|all| &all[vertex]);
                    RigVertex {
                        position: within.transform_point3(position.into()).as_vec3(),
                        weights: weights.map(|&(joint, weight)| (joint, weight as f32)).collect(),
                        offsets: morphs.clone().zip(offsets).filter(|(_, it)| *it != glam::Vec3::ZERO).collect(),
                    }
                }));
            }
            let is_sound = |it: &RigVertex| it.offsets.iter().all(|(_, offset)| offset.is_finite());
            if !self.rig.vertices[first..].iter().all(is_sound) {
                return Err("a morph target that is not a number".into());
            }
            let (skin, end) = (weights.and(node.skin).map(|skin| skin.value()), self.rig.vertices.len());
            match self.rig.parts.last_mut().filter(|last| (last.node, last.skin) == (place, skin)) {
                Some(last) => last.vertices.end = end,
                None => self.rig.parts.push(RigPart { node: place, skin, vertices: first..end }),
            }
        }
        Ok(())
    }

    fn clip(&self, animation: &Animation) -> Sound<Clip> {
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let Some(node) = channel.target.node.map(|node| self.place_of(node)).transpose()? else { continue };
            let property = match channel.target.path.as_str() {
                "translation" => Property::Translation(node),
                "rotation" => Property::Rotation(node),
                "scale" => Property::Scale(node),
                "weights" => Property::Weights(self.rig.nodes[node].morphs.clone()),
                _ => continue,
            };
            if property.width() > 0 {
                let sampler = animation.samplers.get(channel.sampler).ok_or("a channel with no sampler")?;
                channels.push(self.channel(property, sampler)?);
            }
        }
        Ok(Clip { name: animation.name.clone().unwrap_or_default(), channels })
    }

    fn channel(&self, property: Property, sampler: &Sampler) -> Sound<Channel> {
        let (interpolation, runs) = match sampler.interpolation {
            Valid(animation::Interpolation::Step) => (Interpolation::Step, 1),
            Valid(animation::Interpolation::Linear) => (Interpolation::Linear, 1),
            Valid(animation::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
            _ => return Err("an unknown interpolation".into()),
        };
        let (times, values) = (self.document.values(sampler.input)?.all(), self.document.values(sampler.output)?.all());
        if times.is_empty() || values.len() != times.len() * runs * property.width() {
            return Err("keys whose values do not match their times".into());
        }
        if !(times.is_sorted() && times.iter().chain(&values).all(|number| number.is_finite())) {
            return Err("keys that are out of order, or are not numbers".into());
        }
        Ok(Channel { property, interpolation, times, values })
    }
}
