//! The vertices and triangles of one primitive, with its morph targets and joints applied.

use std::collections::BTreeMap;

use glam::DAffine3;
use gltf::json::mesh::{Mode, Primitive};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use serde::Deserialize;
use serde_json::Value;

use super::compression::{DRACO, Draco};
use super::document::{Document, Sound};
use super::values::Values;
use crate::geometry::rig::blend;

pub const POSITION: &str = "POSITION";

/// Accessors by the names of their attributes, such as `TEXCOORD_0`.
type Named = BTreeMap<String, Index<Accessor>>;

/// A vertex's joints, with weights that sum to 1.
type Weights = Vec<(usize, f64)>;

/// The gltf crate's own types keep only a target's positions, normals and tangents.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Attributes {
    attributes: Named,
    targets: Vec<Named>,
}

/// A primitive that has a surface.
pub struct Geometry<'a> {
    document: &'a Document,
    named: Attributes,
    /// The attributes that Draco held.
    decoded: BTreeMap<String, Values>,
    pub vertices: usize,
    pub triangles: Vec<[u32; 3]>,
}

/// How many vertices and triangles a primitive says it has. `None` for points, lines, and one with no positions.
pub fn declared_size(document: &Document, primitive: &Primitive) -> Sound<Option<(usize, usize)>> {
    let Some(&positions) = primitive.attributes.get(&Valid(gltf::Semantic::Positions)) else { return Ok(None) };
    let vertices = document.count(positions)?;
    let corners = primitive.indices.map_or(Ok(vertices), |indices| document.count(indices))?;
    match primitive.mode {
        Valid(Mode::Triangles) => Ok(Some((vertices, corners / 3))),
        Valid(Mode::TriangleStrip | Mode::TriangleFan) => Ok(Some((vertices, corners.saturating_sub(2)))),
        Valid(_) => Ok(None),
        _ => Err("a primitive of an unknown mode".into()),
    }
}

impl<'a> Geometry<'a> {
    /// For a primitive that has a [`declared_size`]. `json` is the same primitive.
    pub fn new(document: &'a Document, primitive: &Primitive, json: &Value) -> Sound<Self> {
        let named = Attributes::deserialize(json).map_err(|error| format!("damaged attributes ({error})"))?;
        let positions = *named.attributes.get(POSITION).ok_or("no positions")?;
        // A file may hold a plain copy too, which has lost no digits.
        let is_plain = document.get(positions)?.buffer_view.is_some();
        let draco = json["extensions"].get(DRACO).filter(|_| !is_plain).map(Draco::new).transpose()?;
        let (decoded, indices, mode) = match draco {
            Some(draco) => {
                let (mut decoded, indices) = draco.decode(document.view(draco.view())?)?;
                for (name, values) in &mut decoded {
                    let accessor = named.attributes.get(name).map(|&index| document.get(index)).transpose()?;
                    values.normalized = accessor.is_some_and(|accessor| accessor.normalized);
                }
                (decoded, indices, Valid(Mode::Triangles))
            }
            None => (BTreeMap::new(), primitive.indices.map(|it| document.values(it)).transpose()?, primitive.mode),
        };
        let vertices = decoded.get(POSITION).map_or_else(|| document.count(positions), |values| Ok(values.len()))?;
        if indices.as_ref().is_some_and(|indices| indices.width != 1 || indices.normalized) {
            return Err("indices that are not plain numbers".into());
        }
        let indices: Vec<u32> = indices.map_or_else(|| (0..vertices as u32).collect(), |it| it.indices().collect());
        if indices.iter().any(|&index| index as usize >= vertices) {
            return Err("a face that uses a vertex it does not have".into());
        }
        let strip = |last: usize| [indices[last - 2], indices[last - 1 + last % 2], indices[last - last % 2]];
        let fan = |last: usize| [indices[0], indices[last - 1], indices[last]];
        let triangles = match mode {
            Valid(Mode::TriangleStrip) => (2..indices.len()).map(strip).collect(),
            Valid(Mode::TriangleFan) => (2..indices.len()).map(fan).collect(),
            _ => indices.as_chunks().0.to_vec(),
        };
        Ok(Self { document, named, decoded, vertices, triangles })
    }

    /// An attribute's first `N` numbers for each vertex, if there is one of that name. `morph` has the weight of
    /// each target.
    pub fn attribute<const N: usize>(&self, name: &str, morph: &[f32]) -> Sound<Option<Vec<[f64; N]>>> {
        let mut items = match (self.decoded.get(name), self.named.attributes.get(name)) {
            (Some(values), _) => self.each(name, values)?.collect::<Vec<_>>(),
            (None, Some(&index)) => self.each(name, &self.plain(name, index)?)?.collect(),
            (None, None) => return Ok(None),
        };
        for (target, &weight) in self.named.targets.iter().zip(morph).filter(|(_, weight)| **weight != 0.0) {
            let Some(&index) = target.get(name) else { continue };
            for (item, offset) in items.iter_mut().zip(self.each::<N>(name, &self.plain(name, index)?)?) {
                *item = std::array::from_fn(|lane| item[lane] + f64::from(weight) * offset[lane]);
            }
        }
        Ok(Some(items))
    }

    fn plain(&self, name: &str, index: Index<Accessor>) -> Sound<Values> {
        let values = self.document.values(index)?;
        // Integer colours can mean nothing else, and some exporters forget to say so.
        Ok(Values { normalized: values.normalized || name.starts_with("COLOR"), ..values })
    }

    fn each<const N: usize>(&self, name: &str, values: &Values) -> Sound<impl Iterator<Item = [f64; N]>> {
        if values.len() != self.vertices || values.width < N {
            return Err(format!("a {name} that does not match its vertices"));
        }
        Ok((0..self.vertices).map(|vertex| values.at(vertex)))
    }

    /// How far a morph target moves each vertex. It is empty if that has no positions.
    pub fn offsets(&self, target: usize) -> Sound<Vec<[f64; 3]>> {
        let Some(&index) = self.named.targets.get(target).and_then(|it| it.get(POSITION)) else {
            return Ok(Vec::new());
        };
        Ok(self.each(POSITION, &self.plain(POSITION, index)?)?.collect())
    }

    /// Each vertex's weights on a skin of this many joints, if the primitive has any.
    pub fn weights(&self, joints: usize) -> Sound<Option<Vec<Weights>>> {
        let mut all: Vec<Weights> = Vec::new();
        // Four joints a set.
        for set in 0.. {
            let Some(indices) = self.attribute::<4>(&format!("JOINTS_{set}"), &[])? else { break };
            let weights = self.attribute::<4>(&format!("WEIGHTS_{set}"), &[])?.ok_or("joints without weights")?;
            all.resize(self.vertices, Vec::new());
            for (own, (indices, weights)) in all.iter_mut().zip(indices.into_iter().zip(weights)) {
                own.extend(indices.map(|index| index as usize).into_iter().zip(weights));
            }
        }
        for own in &mut all {
            let first = Some(own[0].0).filter(|&first| first < joints).unwrap_or(0);
            own.retain(|(_, weight)| *weight > 0.0);
            // Exporters' weights seldom sum to just 1. A vertex with none rides on its first joint, as in three.js.
            own.extend(own.is_empty().then_some((first, 1.0)));
            let total: f64 = own.iter().map(|(_, weight)| weight).sum();
            own.iter_mut().for_each(|(_, weight)| *weight /= total);
            if own.iter().any(|(joint, _)| *joint >= joints) {
                return Err("a vertex on a joint that its skin does not have".into());
            }
        }
        Ok((!all.is_empty()).then_some(all))
    }

    /// Each vertex's blend of the joints' transforms, if the primitive has joints.
    pub fn skinning(&self, joints: &[DAffine3]) -> Sound<Option<Vec<DAffine3>>> {
        let blend = |weights: Weights| blend(weights.into_iter().map(|(joint, weight)| (joints[joint], weight)));
        Ok(self.weights(joints.len())?.map(|all| all.into_iter().map(blend).collect()))
    }
}
