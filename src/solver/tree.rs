//! The shape of the trees of boxes. It is fixed at rest; the GPU refits the boxes as things move.

use glam::Vec3;

use super::shared::NONE;
use crate::geometry::bounds_of;

/// The trees of all surfaces, with up to four children to a branch.
#[derive(Default)]
pub struct Forest {
    /// Depth first: the node after each one's last descendant, and a leaf's face.
    pub nodes: Vec<[u32; 2]>,
    /// The branches by their height above the leaves.
    pub levels: Vec<Vec<u32>>,
}

/// Splits faces in two across the longest side of their box.
fn halve<'a>(middles: &[Vec3], faces: &'a mut [usize]) -> [&'a mut [usize]; 2] {
    let (low, high) = bounds_of(faces.iter().map(|&face| middles[face]));
    let (axis, half) = ((high - low).max_position(), faces.len() / 2);
    if half > 0 {
        faces.select_nth_unstable_by(half, |&a, &b| middles[a][axis].total_cmp(&middles[b][axis]).then(a.cmp(&b)));
    }
    faces.split_at_mut(half).into()
}

impl Forest {
    /// Adds a tree over faces with these middles, numbering them from `first` in the order of the
    /// leaves. Returns each leaf's face and node, in that order.
    pub fn plant(&mut self, middles: &[Vec3], first: u32) -> Vec<(usize, u32)> {
        let mut leaves = Vec::new();
        self.grow(middles, &mut (0..middles.len()).collect::<Vec<_>>(), first, &mut leaves);
        leaves
    }

    /// Returns the height of the new node.
    fn grow(&mut self, middles: &[Vec3], faces: &mut [usize], first: u32, leaves: &mut Vec<(usize, u32)>) -> usize {
        let node = self.nodes.len() as u32;
        if let [face] = *faces {
            self.nodes.push([node + 1, first + leaves.len() as u32]);
            leaves.push((face, node));
            return 0;
        }
        self.nodes.push([0, NONE]);
        // A few more leaves under one branch cost less than another level of branches.
        let children: Vec<&mut [usize]> = match faces.len() {
            ..=6 => faces.chunks_mut(1).collect(),
            7..=12 => halve(middles, faces).into(),
            _ => halve(middles, faces).into_iter().flat_map(|half| halve(middles, half)).collect(),
        };
        let level = children.into_iter().map(|child| self.grow(middles, child, first, leaves)).max().unwrap_or(0);
        self.nodes[node as usize][0] = self.nodes.len() as u32;
        self.levels.resize(self.levels.len().max(level + 1), Vec::new());
        self.levels[level].push(node);
        level + 1
    }
}
