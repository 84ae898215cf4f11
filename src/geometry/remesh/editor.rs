//! A surface that can be edited a few triangles at a time without straying from its first shape.
//!
//! Every vertex that is removed or moved leaves a witness at its old place, kept by the nearest
//! triangle. An edit is refused if it would leave a witness further from the surface than its
//! slack. Nothing here assumes a manifold: an edge with other than two triangles is a border.

use glam::Vec3;

use crate::geometry::ABSENT;
use crate::geometry::topology::drop_unused;
use crate::geometry::triangle::{closest_on_triangle, corners};

/// Vertices with more triangles than this are not removed or moved, which keeps edits cheap.
pub(super) const MAX_FAN: usize = 48;

#[derive(Clone, Copy)]
pub(super) struct Witness {
    pub point: Vec3,
    pub slack: f32,
}

pub(in crate::geometry) struct Editor {
    pub(super) positions: Vec<Vec3>,
    /// How far the surface may move from each vertex. One with none is never removed or moved.
    pub(super) slack: Vec<f32>,
    /// Removed triangles are filled with [`ABSENT`].
    pub(super) triangles: Vec<[u32; 3]>,
    /// The triangles at each vertex.
    pub(super) fans: Vec<Vec<u32>>,
    witnesses: Vec<Vec<Witness>>,
    /// Multiplies every slack.
    pub(super) leniency: f32,
    /// The least slack of a new vertex.
    pub(super) new_slack: f32,
}

impl Editor {
    /// The triangles must be welded.
    pub fn new(positions: Vec<Vec3>, triangles: &[[u32; 3]], slack: Vec<f32>, new_slack: f32) -> Self {
        let fans = vec![Vec::new(); positions.len()];
        let mut editor =
            Self { positions, slack, triangles: Vec::new(), fans, witnesses: Vec::new(), leniency: 1.0, new_slack };
        editor.replace(&[], triangles);
        editor
    }

    /// The surface as it is now. Surviving vertices keep their order.
    pub fn finish(self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let mut triangles: Vec<_> = self.triangles().collect();
        (drop_unused(&self.positions, &mut triangles).0, triangles)
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.triangles.iter().copied().filter(|triangle| triangle[0] != ABSENT)
    }

    pub(super) fn at(&self, vertex: u32) -> Vec3 {
        self.positions[vertex as usize]
    }

    pub(super) fn length(&self, [a, b]: [u32; 2]) -> f32 {
        self.at(a).distance(self.at(b))
    }

    pub(super) fn face(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        corners(&self.positions, triangle)
    }

    pub(super) fn fan(&self, vertex: u32) -> impl Iterator<Item = [u32; 3]> {
        self.fans[vertex as usize].iter().map(|&index| self.triangles[index as usize])
    }

    /// The triangles on an edge.
    pub(super) fn sharing(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = u32> {
        let (near, far) = if self.fans[a as usize].len() <= self.fans[b as usize].len() { (a, b) } else { (b, a) };
        self.fans[near as usize].iter().copied().filter(move |&index| self.triangles[index as usize].contains(&far))
    }

    /// The vertices joined to one, each with the number of triangles on the joining edge. `None`
    /// for a vertex that must stay as it is.
    pub(super) fn ring(&self, vertex: u32) -> Option<Vec<(u32, u32)>> {
        if self.slack[vertex as usize] == 0.0 || !(1..=MAX_FAN).contains(&self.fans[vertex as usize].len()) {
            return None;
        }
        let mut ring: Vec<(u32, u32)> = Vec::with_capacity(12);
        for other in self.fan(vertex).flatten().filter(|&other| other != vertex) {
            match ring.iter_mut().find(|(known, _)| *known == other) {
                Some((_, count)) => *count += 1,
                None => ring.push((other, 1)),
            }
        }
        Some(ring)
    }

    pub(super) fn witness(&self, vertex: u32) -> Witness {
        Witness { point: self.at(vertex), slack: self.slack[vertex as usize] }
    }

    fn witnesses_of(&self, triangles: &[u32]) -> impl Iterator<Item = Witness> {
        triangles.iter().flat_map(|&index| self.witnesses[index as usize].iter().copied())
    }

    /// The nearest of `faces` to each witness, and whether all are near enough.
    pub(super) fn house(
        &self,
        witnesses: impl Iterator<Item = Witness>,
        faces: &[[Vec3; 3]],
        strict: bool,
    ) -> Option<Vec<(usize, Witness)>> {
        let home = |witness: Witness| {
            let gaps = faces.iter().map(|&face| closest_on_triangle(witness.point, face).0.distance(witness.point));
            let (home, gap) = gaps.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
            (!strict || gap <= self.leniency * witness.slack).then_some((home, witness))
        };
        witnesses.map(home).collect()
    }

    /// Swaps triangles for others, and returns the index of the first new one.
    pub(super) fn replace(&mut self, old: &[u32], new: &[[u32; 3]]) -> usize {
        for &index in old {
            for vertex in std::mem::replace(&mut self.triangles[index as usize], [ABSENT; 3]) {
                self.fans[vertex as usize].retain(|&other| other != index);
            }
            self.witnesses[index as usize] = Vec::new();
        }
        let first = self.triangles.len();
        for &triangle in new {
            for vertex in triangle {
                self.fans[vertex as usize].push(self.triangles.len() as u32);
            }
            self.triangles.push(triangle);
            self.witnesses.push(Vec::new());
        }
        first
    }

    /// Swaps triangles for others if the witnesses, `extra` among them, allow it.
    pub(super) fn try_replace(&mut self, old: &[u32], new: &[[u32; 3]], extra: Option<Witness>, strict: bool) -> bool {
        let faces: Vec<_> = new.iter().map(|&triangle| self.face(triangle)).collect();
        let Some(homes) = self.house(extra.into_iter().chain(self.witnesses_of(old)), &faces, strict) else {
            return false;
        };
        let first = self.replace(old, new);
        for (home, witness) in homes {
            self.witnesses[first + home].push(witness);
        }
        true
    }
}
