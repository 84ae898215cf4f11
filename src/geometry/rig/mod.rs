//! What animates a mesh: a tree of nodes, the weights and morph targets of its vertices, and clips.

mod clip;
mod posture;

use std::ops::Range;

use glam::{DAffine3, Vec3};

pub use clip::{Channel, Clip, Interpolation, Property};
pub use posture::{Posture, Trs};

/// The weighted sum of matrices, as in linear blend skinning.
pub fn blend(parts: impl Iterator<Item = (DAffine3, f64)>) -> DAffine3 {
    parts.fold(DAffine3::ZERO, |sum, (part, weight)| {
        DAffine3::from_mat3_translation(
            sum.matrix3 + part.matrix3 * weight,
            sum.translation + part.translation * weight,
        )
    })
}

#[derive(Debug, Clone)]
pub struct Node {
    pub name: String,
    /// It comes earlier in the list.
    pub parent: Option<usize>,
    /// Its mesh's morph targets, among those of the whole rig.
    pub morphs: Range<usize>,
}

/// A node that carries vertices.
#[derive(Debug, Clone, Copy)]
pub struct Joint {
    pub node: usize,
    /// From the coordinates of those vertices to the node's own.
    pub inverse_bind: DAffine3,
}

/// A run of vertices that one node shows.
#[derive(Debug, Clone)]
pub struct RigPart {
    pub node: usize,
    /// Without one, it moves with its node.
    pub skin: Option<usize>,
    pub vertices: Range<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct RigVertex {
    /// As the file has it, before any morph target or joint has moved it.
    pub position: Vec3,
    /// Places among its skin's joints, with weights that sum to 1.
    pub weights: Vec<(usize, f32)>,
    /// The morph targets that move it, and how far.
    pub offsets: Vec<(usize, Vec3)>,
}

#[derive(Debug, Clone, Default)]
pub struct Rig {
    pub nodes: Vec<Node>,
    /// The default pose.
    pub rest: Posture,
    pub morph_names: Vec<String>,
    pub skins: Vec<Vec<Joint>>,
    pub parts: Vec<RigPart>,
    /// In the order of the file's [`Mesh`](super::Mesh).
    pub vertices: Vec<RigVertex>,
    pub clips: Vec<Clip>,
}

impl Rig {
    /// What each clip is called in a list.
    #[cfg(feature = "viewer")]
    pub fn clip_titles(&self) -> Vec<String> {
        let names = self.clips.iter().map(|clip| &clip.name).enumerate();
        names.map(|(index, name)| if name.is_empty() { format!("Clip {index}") } else { name.clone() }).collect()
    }

    /// From each node's own coordinates to those that `root` leads to from the file's.
    pub fn matrices(&self, posture: &Posture, root: DAffine3) -> Vec<DAffine3> {
        self.inherit(root, |node, above| above * posture.nodes[node].matrix())
    }

    /// For each node, what `own` makes of it and of what its parent got.
    pub fn inherit<T: Copy>(&self, root: T, own: impl Fn(usize, T) -> T) -> Vec<T> {
        let mut all: Vec<T> = Vec::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter().enumerate() {
            all.push(own(index, node.parent.map_or(root, |parent| all[parent])));
        }
        all
    }

    /// The nodes that are bones: the joints of the skins in their order, or all the nodes of a file with no skin.
    pub fn bones(&self) -> Vec<usize> {
        if self.skins.is_empty() {
            return (0..self.nodes.len()).collect();
        }
        let mut is_listed = vec![false; self.nodes.len()];
        let joints = self.skins.iter().flatten().map(|joint| joint.node);
        joints.filter(|&node| !std::mem::replace(&mut is_listed[node], true)).collect()
    }

    /// The node with this name. A bone comes before any other.
    pub fn node_called(&self, name: &str) -> Option<usize> {
        self.bones().into_iter().chain(0..self.nodes.len()).find(|&node| self.nodes[node].name == name)
    }

    /// Each vertex in turn, with the joints that carry it and their weights.
    pub fn carried(&self) -> impl Iterator<Item = (&RigVertex, Vec<(Joint, f32)>)> {
        let all = self.parts.iter().flat_map(|part| part.vertices.clone().map(move |vertex| (part, vertex)));
        all.map(|(part, vertex)| (&self.vertices[vertex], self.joints_of(part, vertex)))
    }

    /// Those of one vertex of a part.
    pub fn joints_of(&self, part: &RigPart, vertex: usize) -> Vec<(Joint, f32)> {
        match part.skin {
            Some(skin) => {
                self.vertices[vertex].weights.iter().map(|&(k, weight)| (self.skins[skin][k], weight)).collect()
            }
            None => vec![(Joint { node: part.node, inverse_bind: DAffine3::IDENTITY }, 1.0)],
        }
    }

    /// For each vertex, the share of it that a node and those beneath it carry.
    pub fn shares_of(&self, node: usize) -> Vec<f32> {
        let is_beneath = self.inherit(false, |own, above| above || own == node);
        let share = |joints: Vec<(Joint, f32)>| joints.iter().filter(|it| is_beneath[it.0.node]).map(|it| it.1).sum();
        self.carried().map(|(_, joints)| share(joints)).collect()
    }
}
