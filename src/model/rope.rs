//! A rope: a line of particles that resists stretching and bending, inside a round skin.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Vec2, Vec3};

use super::binding::Binding;
use super::body::{Draft, Order, Spring, Structure};
use super::hull::Hull;
use crate::Result;
use crate::geometry::Mesh;
use crate::scene::Rope;

/// The skin's frame is carried along the rope for every vertex, so the cost grows with the square.
const MOST_SEGMENTS: u32 = 2000;
const SIDES: u32 = 12;

/// At each particle: the tangent and two directions across it, carried along without twist. The
/// skinning shader does the same.
pub fn frames(points: &[Vec3]) -> Vec<Mat3> {
    let (mut along, mut across) = (Vec3::X, Vec3::Z);
    let frame = |i: usize| {
        let tangent = (points[(i + 1).min(points.len() - 1)] - points[i.max(1) - 1]).normalize_or_zero();
        across -= (along + tangent) * (across.dot(tangent) / (1.0 + along.dot(tangent)).max(1e-4));
        across = (across - tangent * across.dot(tangent)).normalize_or_zero();
        along = tangent;
        Mat3::from_cols(along, across.cross(along), across)
    };
    (0..points.len()).map(frame).collect()
}

/// `segments + 1` points at even steps along a path.
fn resample(path: &[Vec3], length: f32, segments: u32) -> Vec<Vec3> {
    let (mut leg, mut covered) = (0, 0.0);
    let point = |i: u32| {
        let wanted = length * i as f32 / segments as f32;
        while leg + 2 < path.len() && covered + path[leg].distance(path[leg + 1]) < wanted {
            covered += path[leg].distance(path[leg + 1]);
            leg += 1;
        }
        path[leg].move_towards(path[leg + 1], wanted - covered)
    };
    (0..=segments).map(point).collect()
}

/// Rings around the particles, and smaller ones that round off the ends.
fn skin(rest: &[Vec3], radius: f32, flat: bool) -> (Mesh, Vec<Binding>) {
    let last = rest.len() as u32 - 1;
    let end = |particle: u32, degrees: f32| (particle, Vec2::from_angle(degrees.to_radians()) * radius);
    let mut rings = vec![end(0, 180.0), end(0, 150.0), end(0, 120.0)];
    rings.extend((0..=last).map(|i| end(i, 90.0)));
    rings.extend([end(last, 60.0), end(last, 30.0), end(last, 0.0)]);
    let sides = if flat { 2 } else { SIDES };
    let frames = frames(rest);
    let (mut mesh, mut bindings) = (Mesh::default(), Vec::new());
    for (ring, &(particle, profile)) in (0..).zip(&rings) {
        let width = if profile.y < 0.01 * radius { 0.0 } else { profile.y };
        for side in 0..sides {
            let around = Vec2::from_angle(TAU * side as f32 / sides as f32) * width;
            let place = Vec3::new(profile.x, around.x, if flat { 0.0 } else { around.y });
            mesh.positions.push(rest[particle as usize] + frames[particle as usize] * place);
            bindings.push(Binding::Rope(particle, place));
            if ring > 0 && !(flat && side == 0) {
                let (a, b) = (ring * sides + side, ring * sides + (side + 1) % sides);
                mesh.triangles.extend([[a - sides, b - sides, b], [a - sides, b, a]]);
            }
        }
    }
    if flat {
        mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    (mesh, bindings)
}

pub fn build(order: Order, rope: &Rope) -> Result<Draft> {
    let path = order.sized_points(&rope.path());
    let length: f32 = path.positions.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let radius = rope.radius as f32;
    let segments = order.spec.resolution.unwrap_or(((length / radius / 2.0) as u32).clamp(8, 64));
    if segments > MOST_SEGMENTS {
        return Err(order.error("resolution", format!("a rope can have {MOST_SEGMENTS} segments; lower `resolution`")));
    }
    let rest = resample(&path.positions, length, segments);
    if rest.windows(2).any(|leg| leg[0].distance(leg[1]) < 1e-7) {
        return Err(order.error("shape", "the rope has no length, or doubles back on itself; move its points apart"));
    }
    let (spacing, section) = (length / segments as f32, PI * radius * radius);
    let mass = section * spacing * order.spec.material().density as f32;
    let spring = |i: u32| {
        let rest = rest[i as usize].distance(rest[i as usize + 1]);
        Spring { ends: [i, i + 1], rest, stiffness: section / spacing, damping: 0.0 }
    };
    let (mesh, bindings) = skin(&rest, radius, order.flat);
    let bending = section * radius * radius / 4.0 / spacing.powi(3);
    Ok(Draft {
        structure: Structure::Springs((0..segments).map(spring).collect()),
        masses: (0..=segments).map(|i| if i % segments == 0 { mass / 2.0 } else { mass }).collect(),
        hull: Hull::line(rest.clone()).on_particles().thickened(order.spec.contact.thickness, radius, false),
        unit_rates: [f64::from(4.0 * section / spacing / mass), f64::from(16.0 * bending / mass)],
        volume: if order.flat { mesh.area() } else { f64::from(section * (length + 4.0 / 3.0 * radius)) },
        mesh: Mesh { origin: path.origin, ..mesh },
        exposed: Vec::new(),
        rest,
        spacing,
        bindings,
    })
}
