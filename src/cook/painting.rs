//! Gives the parts of a body's visible surface the looks of the regions that they lie in.

use glam::Vec3;

use super::body::CookedBody;
use super::structures::Structure;
use super::surface::Surface;
use super::zone::signed_distance;
use crate::def::{BodyId, Look};
use crate::geometry::{self, ABSENT, Bvh, Mesh, corners};

/// The rounds of bisection that find where a border crosses an edge.
const BISECTIONS: u32 = 12;
/// The edges of a border inside a body, in cells, and how far it stops short of the surface.
const INNER_EDGE: f32 = 0.5;
const INNER_DEPTH: f32 = 0.01;

/// The last region with a look of its own that a point of the body at rest lies in.
pub fn region_at(body: &CookedBody, point: Vec3) -> Option<usize> {
    body.zones.iter().zip(&body.def.regions).rposition(|(zone, it)| it.has_own_look() && zone.level(point) < 0.0)
}

fn middle(mesh: &Mesh, triangle: usize) -> Vec3 {
    corners(&mesh.positions, mesh.triangles[triangle]).iter().sum::<Vec3>() / 3.0
}

/// The mesh with edges along the line where `level` is zero. Nothing is split within `near` of a vertex.
fn split_at(mesh: Mesh, near: f32, level: impl Fn(Vec3) -> f32) -> Mesh {
    let mut levels =
        mesh.positions.iter().map(|&p| level(p)).map(|it| if it.abs() < near { 0.0 } else { it }).collect();
    let crossing = |[a, b]: [Vec3; 2], [at_a, _]: [f32; 2]| {
        let halve = |(from, to): (f32, f32), _| {
            let share = from.midpoint(to);
            if (level(a.lerp(b, share)) < 0.0) == (at_a < 0.0) { (share, to) } else { (from, share) }
        };
        let (from, to) = (0..BISECTIONS).fold((0.0, 1.0), halve);
        from.midpoint(to)
    };
    geometry::split(mesh, &mut levels, crossing).0
}

pub fn painted(body: &CookedBody) -> Surface {
    let (surface, regions) = (&body.surface, &body.def.regions);
    let own = || (0..regions.len()).filter(|&region| regions[region].has_own_look());
    let mut mesh = Mesh::clone(&surface.mesh);
    if body.rigid().is_none() {
        // A small region could otherwise fall between the vertices.
        mesh = geometry::subdivide(&mesh, 2.0 * body.shape.spacing);
    }
    for zone in own().map(|region| &body.zones[region]).filter(|zone| zone.has_own_border()) {
        mesh = split_at(mesh, 0.0, |point| zone.level(point));
    }
    for triangle in 0..mesh.triangles.len() {
        if let Some(region) = region_at(body, middle(&mesh, triangle)) {
            let material = mesh.material_in(mesh.material_of(triangle).cloned().as_ref(), Some(region), false);
            mesh.triangle_materials[triangle] = material;
        }
    }
    // Borders inside it show only through something clear, or once it is cut.
    let look = Look::of_body(&body.def, BodyId::default());
    let is_clear = look.translucency > 0.0 || own().any(|region| look.in_region(&regions[region]).translucency > 0.0);
    if matches!(body.shape.structure, Structure::Lattice(_)) && (is_clear || body.def.can_tear()) {
        let outside = Bvh::new(&surface.mesh.positions, &surface.mesh.triangles);
        own().for_each(|region| add_inner_border(&mut mesh, body, region, &outside));
    }
    let mut bindings = body.bind_own(&mesh);
    bindings[..surface.bindings.len()].copy_from_slice(&surface.bindings);
    surface.redrawn(mesh, bindings)
}

/// Adds what lies inside the body of a region's border, unless a later region covers it.
fn add_inner_border(mesh: &mut Mesh, body: &CookedBody, region: usize, outside: &Bvh) {
    let Some(border) = &body.zones[region].border else { return };
    let depth = INNER_DEPTH * body.shape.spacing;
    let level = |point: Vec3| signed_distance(outside, point) + depth;
    let border = split_at(geometry::subdivide(border, INNER_EDGE * body.shape.spacing), 0.1 * depth, level);
    let (material, mut vertices) = (mesh.material_in(None, Some(region), true), vec![ABSENT; border.positions.len()]);
    for (index, triangle) in border.triangles.iter().enumerate() {
        let point = middle(&border, index);
        if level(point) < 0.0 && region_at(body, point) <= Some(region) {
            let own = triangle.map(|corner| {
                let vertex = &mut vertices[corner as usize];
                if *vertex == ABSENT {
                    *vertex = mesh.push_vertex(border.positions[corner as usize], 0);
                }
                *vertex
            });
            mesh.push_triangle(own, material, ABSENT);
        }
    }
}
