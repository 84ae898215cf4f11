//! The shape of the trees of boxes. It is fixed at rest; the GPU refits the boxes as things move.

use glam::Vec3;

use super::shared::CLUSTER_LEAVES;
use crate::geometry::bounds_of;

/// The trees of all surfaces. Their nodes are numbered depth first. A branch has up to four
/// children, and the lowest ones, the clusters, have only leaves.
#[derive(Default)]
pub struct Forest {
    pub nodes: u32,
    /// The branches by their height above the leaves, each with the node after its last descendant
    /// and its first face.
    pub levels: Vec<Vec<[u32; 3]>>,
    /// The faces of all the trees, in the order of their leaves.
    faces: u32,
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
    /// Adds a tree over faces with these middles. Returns them in the order of the leaves.
    pub fn plant(&mut self, middles: &[Vec3]) -> Vec<usize> {
        let mut leaves = Vec::new();
        self.grow(middles, &mut (0..middles.len()).collect::<Vec<_>>(), &mut leaves);
        leaves
    }

    /// Returns the level of the new branch.
    fn grow(&mut self, middles: &[Vec3], faces: &mut [usize], leaves: &mut Vec<usize>) -> usize {
        let (node, first, mut level) = (self.nodes, self.faces, 0);
        self.nodes += 1;
        let clusters = faces.len().div_ceil(CLUSTER_LEAVES as usize);
        if clusters <= 1 {
            leaves.extend_from_slice(faces);
            self.faces += faces.len() as u32;
            self.nodes += faces.len() as u32;
        } else {
            let halves = halve(middles, faces).into_iter();
            let children: Vec<&mut [usize]> =
                if clusters == 2 { halves.collect() } else { halves.flat_map(|half| halve(middles, half)).collect() };
            level = 1 + children.into_iter().map(|child| self.grow(middles, child, leaves)).max().unwrap_or(0);
        }
        self.levels.resize(self.levels.len().max(level + 1), Vec::new());
        self.levels[level].push([node, self.nodes, first]);
        level
    }
}
