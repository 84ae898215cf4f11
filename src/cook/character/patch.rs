//! Some of a character's triangles in its default pose, for other points to take their weights from.

use glam::Vec3;

use super::terms::{Term, within};
use crate::geometry::{Bvh, closest_on_triangle, corners};

/// A winding number above this is inside.
const INSIDE: f32 = 0.5;

pub struct Patch<'a> {
    positions: &'a [Vec3],
    vertices: &'a [Vec<Term>],
    triangles: Vec<[u32; 3]>,
    tree: Bvh,
}

/// A point of a patch.
pub struct Nearest {
    pub position: Vec3,
    pub terms: Vec<Term>,
}

impl<'a> Patch<'a> {
    pub fn new(positions: &'a [Vec3], vertices: &'a [Vec<Term>], triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, vertices, tree: Bvh::new(positions, &triangles), triangles }
    }

    /// The patch has a triangle.
    pub fn nearest(&self, point: Vec3) -> Nearest {
        let triangle = self.triangles[self.tree.closest(point).triangle as usize];
        let (position, shares) = closest_on_triangle(point, corners(self.positions, triangle));
        Nearest { position, terms: within(self.vertices, triangle, shares) }
    }

    /// How far a point is outside, m. It is negative within, and infinite if there are no triangles.
    pub fn height_of(&self, point: Vec3) -> f32 {
        let distance = self.tree.closest(point).distance;
        if distance.is_finite() && self.tree.winding(point) > INSIDE { -distance } else { distance }
    }
}
