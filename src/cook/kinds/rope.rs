//! A rope: a line of particles that resists stretching and bending, inside a round skin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::cook::binding::Binding;
use crate::cook::collision_mesh::CollisionMesh;
use crate::cook::draft::{Context, Draft, Traits};
use crate::cook::stiffness::{Live, Spring};
use crate::cook::structures::{Network, Rod, Structure, frames};
use crate::def::{BodyDef, Checked, Fault, Preset, Shape};
use crate::geometry::Mesh;

/// Without a `resolution`, a segment is as long as the rope is thick, within this many.
const USUAL_SEGMENTS: (u32, u32) = (8, 64);
/// A wave takes at least this long to cross a segment of a load-bearing rope, s, which is at least this many radii
/// long.
const CROSSING_TIME: f64 = 1e-4;
const MIN_STIFF_SEGMENT: f32 = 4.0;
/// A shorter segment has no direction in 32-bit floats, m.
const MIN_SEGMENT: f32 = 1e-7;
/// The skin's frame is carried along the rope for every vertex, so the cost grows with the square.
const MAX_SEGMENTS: u32 = 2000;

/// How finely a rope's skin is divided.
#[derive(Clone, Copy)]
pub struct Tessellation {
    /// Around it; a multiple of four.
    pub sides: u32,
    /// From one particle to the next.
    pub cuts: u32,
}

const USUAL_TESSELLATION: Tessellation = Tessellation { sides: 12, cuts: 1 };

fn usual_segments(def: &BodyDef, length: f32, radius: f32) -> u32 {
    let segments = ((length / radius / 2.0) as u32).clamp(USUAL_SEGMENTS.0, USUAL_SEGMENTS.1);
    if !matches!(def.preset(), Preset::Hemp | Preset::Nylon | Preset::Wire) {
        return segments;
    }
    // So that the presets for loads keep their stiffness under the usual `max_substeps`.
    let shortest = (Live::of(def).wave_speed() * CROSSING_TIME) as f32;
    segments.min((length / shortest.max(MIN_STIFF_SEGMENT * radius)) as u32).max(2)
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

/// Rings around the particles and between them, and smaller ones that round off the ends.
pub fn skin(rest: &[Vec3], spacing: f32, radius: f32, flat: bool, tessellation: Tessellation) -> (Mesh, Vec<Binding>) {
    let Tessellation { sides, cuts } = tessellation;
    let (last, arcs) = (rest.len() as u32 - 1, sides / 4);
    let profile = |arc: u32| Vec2::from_angle((90.0 * arc as f32 / arcs as f32).to_radians()) * radius;
    // Each ring's particle, its share of the way to the next, and its place along the rope and out from it.
    let mut rings: Vec<_> = (arcs + 1..=2 * arcs).rev().map(|arc| (0, 0.0, profile(arc))).collect();
    rings.extend((0..=last * cuts).map(|i| (i / cuts, (i % cuts) as f32 / cuts as f32, profile(arcs))));
    rings.extend((0..arcs).rev().map(|arc| (last, 0.0, profile(arc))));
    let sides = if flat { 2 } else { sides };
    let frames = frames(rest);
    let (mut mesh, mut bindings) = (Mesh::default(), Vec::new());
    for (ring, &(particle, share, profile)) in (0..).zip(&rings) {
        let width = if profile.y < 0.01 * radius { 0.0 } else { profile.y };
        for side in 0..sides {
            let around = Vec2::from_angle(TAU * side as f32 / sides as f32) * width;
            let place = Vec3::new(profile.x, around.x, if flat { 0.0 } else { around.y });
            let beside = |particle: u32| rest[particle as usize] + frames[particle as usize] * place;
            if share == 0.0 {
                mesh.positions.push(beside(particle));
                bindings.push(Binding::Rope(particle, place));
            } else {
                mesh.positions.push(beside(particle).lerp(beside(particle + 1), share));
                bindings.push(Binding::Rope(particle, place.with_x(share * spacing)));
            }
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

pub fn build(context: Context) -> Checked<Draft> {
    let Shape::Rope(rope) = &context.def.placement.shape else { unreachable!("only a rope's shape passes the checks") };
    let path = context.sized_points(&rope.path());
    let length: f32 = path.positions.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let radius = rope.radius as f32;
    let segments = context.def.resolution.unwrap_or_else(|| usual_segments(context.def, length, radius));
    if segments > MAX_SEGMENTS {
        return Err(Fault::new("resolution", format!("a rope can have {MAX_SEGMENTS} segments; lower `resolution`")));
    }
    let rest = resample(&path.positions, length, segments);
    if rest.windows(2).any(|leg| leg[0].distance(leg[1]) < MIN_SEGMENT) {
        return Err(Fault::new("shape", "the rope has no length, or doubles back on itself; move its points apart"));
    }
    let (spacing, section) = (length / segments as f32, PI * radius * radius);
    let mass = section * spacing * context.def.material().density as f32;
    let spring = |i: u32| {
        let rest = rest[i as usize].distance(rest[i as usize + 1]);
        Spring { ends: [i, i + 1], rest, stiffness: section / spacing, damping: 0.0 }
    };
    let (mesh, bindings) = skin(&rest, spacing, radius, context.flat, USUAL_TESSELLATION);
    let bending = section * radius * radius / 4.0 / spacing.powi(3);
    Ok(Draft {
        structure: Structure::Rod(Rod {
            stretching: Network {
                springs: (0..segments).map(spring).collect(),
                rate: f64::from(4.0 * section / spacing / mass),
            },
            bending_rate: f64::from(16.0 * bending / mass),
            radius: rope.radius,
            is_curved: rope.curved,
        }),
        traits: Traits { has_inside: !context.flat, ..Traits::default() },
        masses: (0..=segments).map(|i| if i % segments == 0 { mass / 2.0 } else { mass }).collect(),
        collision: CollisionMesh::line(rest.clone()).on_particles().thickened(
            context.def.contact.thickness,
            radius,
            radius,
        ),
        volume: if context.flat { mesh.area() } else { f64::from(section * (length + 4.0 / 3.0 * radius)) },
        mesh: Mesh { origin: path.origin, ..mesh },
        exposed: Vec::new(),
        rest,
        spacing,
        bindings,
    })
}
