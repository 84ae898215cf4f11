//! Finer meshes for pictures: round shapes get round outlines, and cloth and ropes get vertices between
//! their particles, which `shaders/common/smoothing.wesl` puts on curves.

use glam::DAffine3;

use super::draft::Draft;
use super::shapes;
use super::structures::Structure;
use crate::def::{Placement, Shape};
use crate::geometry::{self, Mesh, corners};

/// The triangles that the things of a scene share, and the most that one of them gets.
const SCENE_TRIANGLES: usize = 400_000;
const MAX_TRIANGLES: usize = 40_000;
/// With a smaller share than this, a thing would be no rounder than it is.
const MIN_TRIANGLES: usize = 4000;
/// The length of an edge as a share of the particles' spacing: on cloth, and in anything else.
const EDGE_ON_CLOTH: f32 = 0.3;
const EDGE_IN_CELLS: f32 = 0.5;
/// Halving a triangle's edges makes about this many triangles for each squared edge of its longest.
const TRIANGLES_PER_SQUARE: f32 = 3.0;

/// About how many triangles one thing may be drawn with.
#[derive(Debug, Clone, Copy)]
pub struct Budget(pub(super) usize);

impl Budget {
    /// For one of this many things, or `None` if they are too many to be made any finer.
    pub fn among(things: usize) -> Option<Self> {
        let share = SCENE_TRIANGLES / things.max(1);
        (share >= MIN_TRIANGLES).then_some(Self(share.min(MAX_TRIANGLES)))
    }

    /// The mesh for `placement`, which `pose` has put where `coarse` is, on a body of this shape.
    pub fn mesh(self, coarse: &Mesh, placement: &Placement, pose: DAffine3, carrier: &Draft) -> Option<Mesh> {
        if 2 * coarse.triangles.len() > self.0 {
            return None;
        }
        let is_cloth = carrier.structure.is_cloth();
        let edge = match carrier.structure {
            Structure::Rigid(_) => f32::INFINITY,
            _ => carrier.spacing * if is_cloth { EDGE_ON_CLOTH } else { EDGE_IN_CELLS },
        };
        // Cloth of this shape creases along its own edges, and a new mesh that crossed them would be jagged there.
        let keeps_edges = is_cloth && matches!(placement.shape, Shape::Tube(_));
        if !keeps_edges && let Some(mut mesh) = shapes::round(placement, edge, self.0) {
            mesh.transform(pose);
            return Some(mesh.rebased(coarse.origin));
        }
        is_cloth.then(|| {
            let affordable = (TRIANGLES_PER_SQUARE * squared_edges(coarse) / self.0 as f32).sqrt();
            geometry::subdivide_curved(coarse, edge.max(affordable))
        })
    }

    /// A collider's mesh, if it is round and `coarse` is not so already.
    pub fn collider(self, placement: &Placement, coarse: &Mesh) -> Option<Mesh> {
        shapes::round(placement, f32::INFINITY, self.0).filter(|round| round.triangles.len() > coarse.triangles.len())
    }
}

fn squared_edges(mesh: &Mesh) -> f32 {
    mesh.triangles.iter().map(|&triangle| geometry::longest_edge(corners(&mesh.positions, triangle)).powi(2)).sum()
}
