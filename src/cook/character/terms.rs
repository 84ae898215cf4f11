//! Points that a skeleton carries.
//!
//! Linear blend skinning and morph targets together are a sum of *terms*. Each is a vector in one node's own
//! coordinates, already times its weight, which that node's matrix takes to the world:
//!
//! ```text
//! position = Σ  (a morph target's weight, or 1)  ×  matrix of the node  ×  vector
//! ```
//!
//! So no inverse bind matrix is left, a part that is parented to a bone is no special case, and a blend of points
//! is a blend of their terms.

use glam::{DAffine3, DVec3, Vec3, Vec4};

use crate::geometry::{Posture, Rig};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Term {
    pub node: u32,
    pub morph: Option<u32>,
    /// Homogeneous: w is the node's weight, or zero for a morph target's offset.
    pub vector: Vec4,
}

/// A skeleton at one moment.
#[derive(Debug, Clone, PartialEq)]
pub struct Pose {
    /// From each node's own coordinates to the character's frame, in metres.
    pub nodes: Vec<DAffine3>,
    /// Of the morph targets.
    pub weights: Vec<f32>,
}

impl Pose {
    /// `sizing` leads from the file's coordinates to the character's frame.
    pub fn new(rig: &Rig, posture: &Posture, sizing: DAffine3) -> Self {
        Self { nodes: rig.matrices(posture, sizing), weights: posture.weights.clone() }
    }

    /// Where a point is, in the character's frame.
    pub fn place(&self, terms: &[Term]) -> DVec3 {
        let part = |term: &Term| {
            let (node, vector) = (self.nodes[term.node as usize], term.vector.as_dvec4());
            let weight = term.morph.map_or(1.0, |morph| self.weights[morph as usize].into());
            (node.matrix3 * vector.truncate() + node.translation * vector.w) * weight
        };
        terms.iter().map(part).sum()
    }

    /// The terms of a point that is at `point` in this pose, with these weights on nodes and these `offsets`.
    pub fn bind(&self, point: DVec3, weights: &[(u32, f32)], offsets: &[Term]) -> Vec<Term> {
        let unmorphed = point - self.place(offsets);
        let term = |&(node, weight): &(u32, f32)| {
            let own = self.nodes[node as usize].inverse().transform_point3(unmorphed);
            Term { node, morph: None, vector: own.as_vec3().extend(1.0) * weight }
        };
        weights.iter().map(term).chain(offsets.iter().copied()).collect()
    }

    /// Whether a node has a size, so that a point can be bound to it.
    pub fn can_carry(&self, node: usize) -> bool {
        self.nodes[node].matrix3.determinant().is_normal()
    }
}

/// For each of a rig's vertices.
pub fn of_vertices(rig: &Rig) -> Vec<Vec<Term>> {
    let all = rig.carried().map(|(vertex, joints)| {
        let mut terms = Vec::new();
        for (joint, weight) in joints {
            let (node, bind) = (joint.node as u32, joint.inverse_bind);
            let own = bind.transform_point3(vertex.position.as_dvec3()).as_vec3();
            terms.push(Term { node, morph: None, vector: own.extend(1.0) * weight });
            terms.extend(vertex.offsets.iter().map(|&(morph, offset)| {
                let own = bind.transform_vector3(offset.as_dvec3()).as_vec3();
                Term { node, morph: Some(morph as u32), vector: own.extend(0.0) * weight }
            }));
        }
        terms
    });
    all.collect()
}

/// Of the point with these barycentric `shares` in a triangle of `vertices`.
pub fn within(vertices: &[Vec<Term>], triangle: [u32; 3], shares: Vec3) -> Vec<Term> {
    let mut sum: Vec<Term> = Vec::new();
    for (corner, share) in triangle.into_iter().zip(shares.to_array()).filter(|(_, share)| *share > 0.0) {
        for term in &vertices[corner as usize] {
            match sum.iter_mut().find(|other| (other.node, other.morph) == (term.node, term.morph)) {
                Some(other) => other.vector += term.vector * share,
                None => sum.push(Term { vector: term.vector * share, ..*term }),
            }
        }
    }
    sum
}
