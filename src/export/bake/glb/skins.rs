//! Deformation as bones: their nodes, their skin, and the vertices' weights.

use std::io;

use glam::{Affine3A, DAffine3, DMat4};
use serde_json::{Value, json};

use super::container::Usage;
use super::meshes::drawn;
use super::writer::Writer;
use crate::export::bake::bones::{MAX_WEIGHTS, Samples, Skeleton, Weights};
use crate::export::bake::budget::Fitted;
use crate::export::bake::clip::Actor;
use crate::geometry::{Joint, Trs};

impl Writer<'_> {
    /// Fits at most `bones` to the `samples`, and hangs their nodes from that of the actor at `index`. `to_rest` leads
    /// from the mesh's coordinates to those of the samples at rest.
    pub fn bones(
        &mut self,
        index: usize,
        samples: &Samples,
        bones: usize,
        to_rest: DAffine3,
    ) -> io::Result<(Vec<Weights>, Vec<Joint>)> {
        let (skeleton, error) = self.budget.fewest(1..=bones, |count| {
            let skeleton = Skeleton::fit(samples, count);
            let error = skeleton.worst_error(samples);
            Ok((skeleton, error))
        })?;
        self.fits.push((index, Fitted { count: skeleton.count(), unit: "bone", error }));
        let (actor, mut joints) = (&self.recording.actors[index], Vec::new());
        (0..actor.shown.count()).for_each(|_| (self.progress)());
        for bone in 0..skeleton.count() {
            // It stands amid its vertices, so that it turns about those between two frames.
            let bind = Affine3A::from_translation(skeleton.middle_of(bone, samples.rest));
            let unscaled = |matrix: Affine3A| Trs { scale: glam::DVec3::ONE, ..Trs::of(matrix.as_daffine3()) };
            let at = |frame| unscaled(skeleton.motions[actor.shown.place_at(frame)][bone] * bind);
            let course: Vec<Trs> = (0..self.recording.frames()).map(at).collect();
            let node = self.moving_node(&format!("{} bone{}", actor.name, bone + 1), unscaled(bind), &course)?;
            self.container.adopt(index, node);
            joints.push(Joint { node, inverse_bind: bind.as_daffine3().inverse() * to_rest });
        }
        Ok((skeleton.weights, joints))
    }

    /// A skin with these joints, whose nodes are the file's.
    pub fn skin(&mut self, joints: &[Joint]) -> io::Result<usize> {
        let matrices: Vec<_> = joints.iter().map(|joint| DMat4::from(joint.inverse_bind).as_mat4()).collect();
        let matrices = self.container.floats(&matrices, Usage::Other)?;
        let nodes: Vec<usize> = joints.iter().map(|joint| joint.node).collect();
        Ok(self.container.add("skins", json!({ "joints": nodes, "inverseBindMatrices": matrices })))
    }

    /// Only its joints place a skinned mesh, so its node stands at the top of the scene.
    pub fn skinned_node(&mut self, name: &str, skin: usize) -> usize {
        let node = self.container.add("nodes", json!({ "name": name, "skin": skin }));
        self.roots.push(node);
        node
    }

    /// Adds to a mesh's `attributes` the weights of its vertices, heaviest first, in as many sets as they need.
    pub fn add_weights(&mut self, attributes: &mut Value, mesh: &Actor, weights: &[Weights]) -> io::Result<()> {
        let weights: Vec<Weights> = drawn(mesh, weights).into_iter().map(tidied).collect();
        for set in 0..weights.iter().map(Vec::len).max().unwrap_or(0).div_ceil(MAX_WEIGHTS) {
            let of_set = |own: &Weights| -> [(usize, f32); MAX_WEIGHTS] {
                std::array::from_fn(|k| own.get(set * MAX_WEIGHTS + k).copied().unwrap_or_default())
            };
            let joints: Vec<_> = weights.iter().map(|own| of_set(own).map(|(joint, _)| joint as u16)).collect();
            let shares: Vec<_> = weights.iter().map(|own| of_set(own).map(|(_, weight)| weight)).collect();
            attributes[format!("JOINTS_{set}")] = json!(self.container.joints(&joints)?);
            attributes[format!("WEIGHTS_{set}")] = json!(self.container.floats(&shares, Usage::Vertices)?);
        }
        Ok(())
    }
}

/// glTF wants no joint twice, and a sum of 1 to the last digit.
fn tidied(mut weights: Weights) -> Weights {
    weights.sort_by_key(|(joint, _)| *joint);
    let merged = weights.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|it| it.1).sum()));
    let mut weights: Weights = merged.collect();
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    weights[0].1 = 1.0 - weights[1..].iter().map(|(_, weight)| weight).sum::<f32>();
    weights
}
