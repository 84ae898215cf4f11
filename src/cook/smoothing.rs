//! Finer meshes for pictures: round shapes get round outlines, and cloth and ropes get vertices between
//! their particles, which `shaders/common/smoothing.wesl` puts on curves.

use glam::DAffine3;

use super::body::CookedBody;
use super::draft::Draft;
use super::kinds::rope::{self, Tessellation};
use super::shapes;
use super::structures::Structure;
use super::surface::Surface;
use crate::def::{Placement, Shape};
use crate::geometry::{self, Mesh, corners};

/// The triangles that the things of a scene share, and the most that one of them gets.
const SCENE_TRIANGLES: usize = 400_000;
const MAX_TRIANGLES: usize = 40_000;
/// With a smaller share than this, a thing would be no rounder than it is.
const MIN_TRIANGLES: usize = 4000;
/// The most edges between two particles of a sheet, and of a rope.
const SHEET_CUTS: u32 = 6;
const ROPE_CUTS: u32 = 4;
const ROPE_SIDES: u32 = 32;
/// The length of an edge as a share of the particles' spacing: on cloth, and in anything else.
const EDGE_ON_CLOTH: f32 = 0.3;
const EDGE_IN_CELLS: f32 = 0.5;
/// Halving a triangle's edges makes about this many triangles for each squared edge of its longest.
const TRIANGLES_PER_SQUARE: f32 = 3.0;

/// About how many triangles one thing may be drawn with.
#[derive(Debug, Clone, Copy)]
pub struct Budget(usize);

impl Budget {
    /// For one of this many things, or `None` if they are too many to be made any finer.
    pub fn among(things: usize) -> Option<Self> {
        let share = SCENE_TRIANGLES / things.max(1);
        (share >= MIN_TRIANGLES).then_some(Self(share.min(MAX_TRIANGLES)))
    }

    /// A body's own surface, unless it is fine enough already.
    pub fn body(self, body: &CookedBody) -> Option<Surface> {
        let (def, coarse) = (&body.def, &body.surface);
        let mesh = match &body.shape.structure {
            Structure::Sheet(sheet) => {
                let cuts = ((self.0 / coarse.mesh.triangles.len()).isqrt() as u32).min(SHEET_CUTS);
                let cells = sheet.counts - 1;
                let mut mesh = (cuts > 1).then(|| geometry::sheet(sheet.spacing * cells.as_vec2(), cells * cuts))?;
                mesh.origin = body.shape.mesh.origin;
                mesh.transform(def.placement.pose());
                mesh.rebased(body.origin)
            }
            Structure::Rod(rod) => {
                let rings = self.0 / (2 * ROPE_SIDES as usize);
                let cuts = ((rings / body.rest.len()) as u32).min(ROPE_CUTS);
                let tessellation = (cuts > 0).then_some(Tessellation { sides: ROPE_SIDES, cuts })?;
                let (mesh, bindings) =
                    rope::skin(&body.rest, body.shape.spacing, rod.radius as f32, body.flat, tessellation);
                let surface = coarse.redrawn(Mesh { origin: body.origin, ..mesh }, bindings);
                return Some(Surface { is_curved: true, ..surface });
            }
            Structure::Lattice(_) | Structure::Shell(_) | Structure::Rigid(_) => {
                self.mesh(&coarse.mesh, def.visible_placement(), def.visible_pose(), &body.shape)?
            }
            // Their vertices are their particles.
            _ => return None,
        };
        let bindings = body.bind_own(&mesh);
        Some(Surface { is_curved: body.shape.structure.is_cloth(), ..coarse.redrawn(mesh, bindings) })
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
