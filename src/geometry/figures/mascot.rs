//! The mascot: a friendly ghost with its arms up, in even triangles so that it inflates evenly.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::sculpt::{Fineness, blend, carve, limb, settle, surface};
use crate::geometry::{Mesh, corners, edges};

/// In sRGB.
const SKIN: Vec3 = Vec3::new(1.0, 0.62, 0.16);
const CREAM: Vec3 = Vec3::new(1.0, 0.96, 0.86);
const DARK: Vec3 = Vec3::new(0.14, 0.08, 0.14);

/// The mesh and its vertex colours. Vertices are repeated where colours meet, to keep them crisp.
pub fn mesh() -> (Mesh, Vec<Vec3>) {
    let mut plain = surface(distance, &Fineness { grain: 0.016, edge: 0.053, slack: 0.008 });
    follow_markings(&mut plain);
    let (mut painted, mut colors) = (Mesh::default(), Vec::new());
    let mut known = FxHashMap::default();
    for &triangle in &plain.triangles {
        let face = corners(&plain.positions, triangle);
        let (depth, color) = marking(face.iter().sum::<Vec3>() / 3.0);
        let within = depth < 0.0 && face.iter().all(|&corner| marking(corner).0 < 0.003);
        let color = if within { color } else { SKIN };
        let triangle = triangle.map(|vertex| {
            *known.entry((vertex, color.y.to_bits())).or_insert_with(|| {
                painted.positions.push(plain.positions[vertex as usize]);
                colors.push(color);
                colors.len() as u32 - 1
            })
        });
        painted.triangles.push(triangle);
    }
    (painted, colors)
}

fn distance(point: Vec3) -> f32 {
    let point = point.with_x(point.x.abs());
    let trunk = limb(point, [0.0, 0.08, 0.0], [0.0, 0.74, 0.0], [0.28, 0.26]);
    let arm = limb(point, [0.22, 0.42, 0.0], [0.44, 0.6, 0.02], [0.095, 0.075]);
    carve(blend(trunk, arm, 0.06), point.y, 0.02)
}

/// About how far a point is outside the nearest marking, and that marking's colour.
fn marking(point: Vec3) -> (f32, Vec3) {
    let at = Vec2::new(point.x.abs(), point.y);
    let oval =
        |center: [f32; 2], radii: [f32; 2]| (((at - Vec2::from(center)) / Vec2::from(radii)).length() - 1.0) * radii[0];
    let eye = oval([0.105, 0.785], [0.052, 0.072]);
    let smile = carve(oval([0.0, 0.63], [0.135, 0.125]), 0.62 + at.x * at.x - at.y, 0.06);
    let belly = oval([0.0, 0.24], [0.17, 0.17]);
    let (depth, color) = if belly < smile { (belly, CREAM) } else { (eye.min(smile), DARK) };
    (if point.z > 0.0 { depth } else { 1.0 }, color)
}

/// Moves the nearer end of each edge that crosses a marking's rim onto that rim.
fn follow_markings(mesh: &mut Mesh) {
    let depths: Vec<f32> = mesh.positions.iter().map(|&point| marking(point).0).collect();
    for [a, b] in edges(&mesh.triangles).into_iter().map(|edge| edge.map(|end| end as usize)) {
        if depths[a] * depths[b] < 0.0 {
            let nearer = &mut mesh.positions[if depths[a].abs() < depths[b].abs() { a } else { b }];
            for _ in 0..6 {
                *nearer = settle(distance, settle(|point| marking(point).0, *nearer));
            }
        }
    }
}
