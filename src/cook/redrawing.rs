//! A cooked body's visible surface, made finer or given a texture.

use glam::Vec3;

use super::binding::Binding;
use super::body::CookedBody;
use super::kinds::rope::{self, Tessellation};
use super::smoothing::Budget;
use super::structures::Structure;
use super::surface::Surface;
use super::texturing::Texturing;
use crate::geometry::{self, Mesh, Projection};

/// The most edges between two particles of a sheet, and of a rope.
const SHEET_CUTS: u32 = 6;
const ROPE_CUTS: u32 = 4;
const ROPE_SIDES: u32 = 32;

/// A body's own surface, unless it is fine enough already.
pub fn finer(body: &CookedBody, budget: Budget) -> Option<Surface> {
    let (def, coarse) = (&body.def, &body.surface);
    let mesh = match &body.shape.structure {
        Structure::Sheet(sheet) => {
            let cuts = ((budget.0 / coarse.mesh.triangles.len()).isqrt() as u32).min(SHEET_CUTS);
            let cells = sheet.counts - 1;
            let mut mesh = (cuts > 1).then(|| geometry::sheet(sheet.spacing * cells.as_vec2(), cells * cuts))?;
            mesh.origin = body.shape.mesh.origin;
            mesh.transform(def.placement.pose());
            mesh.rebased(body.origin)
        }
        Structure::Rod(rod) => {
            let rings = budget.0 / (2 * ROPE_SIDES as usize);
            let cuts = ((rings / body.rest.len()) as u32).min(ROPE_CUTS);
            let tessellation = (cuts > 0).then_some(Tessellation { sides: ROPE_SIDES, cuts })?;
            let (mesh, bindings) =
                rope::skin(&body.rest, body.shape.spacing, rod.radius as f32, body.flat, tessellation);
            let surface = coarse.redrawn(Mesh { origin: body.origin, ..mesh }, bindings);
            return Some(Surface { is_curved: true, ..surface });
        }
        Structure::Lattice(_) | Structure::Shell(_) | Structure::Rigid(_) => {
            budget.mesh(&coarse.mesh, def.visible_placement(), def.visible_pose(), &body.shape)?
        }
        // Their vertices are their particles.
        _ => return None,
    };
    let bindings = body.bind_own(&mesh);
    Some(Surface { is_curved: body.shape.structure.is_cloth(), ..coarse.redrawn(mesh, bindings) })
}

pub fn textured(body: &CookedBody, texturing: &Texturing) -> Surface {
    let (def, surface) = (&body.def, &body.surface);
    let mesh = match &body.shape.structure {
        Structure::Rod(rod) => textured_rope(body, texturing, rod.radius as f32),
        _ => texturing.on_shape(&surface.mesh, &def.visible_placement().shape, def.visible_pose()),
    };
    surface.redrawn(mesh, surface.bindings.clone())
}

/// As on a capsule that hangs straight down from the rope's first point.
fn textured_rope(body: &CookedBody, texturing: &Texturing, radius: f32) -> Mesh {
    let spacing = body.shape.spacing;
    let straightened = |binding: &Binding| match *binding {
        Binding::Rope(particle, place) => Vec3::new(place.y, -(particle as f32 * spacing + place.x), place.z),
        _ => unreachable!("a rope's own vertices lie beside it"),
    };
    let points: Vec<Vec3> = body.surface.bindings.iter().map(straightened).collect();
    let ends = 2.0 * radius / ((body.rest.len() - 1) as f32 * spacing + 2.0 * radius);
    let projection = if body.flat { Projection::Box } else { Projection::Capsule { ends } };
    texturing.projected(Mesh::clone(&body.surface.mesh), &points, projection)
}
