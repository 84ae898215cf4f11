//! A blob: a ring with surface tension around a liquid, and chords that make it firm.

use std::f64::consts::TAU;

use glam::{DVec2, Vec3};

use super::binding::Binding;
use super::body::{Body, Draft, Order, Spring, Structure};
use super::hull::{Hull, segment};
use super::stiffness::Live;
use crate::scene::{Blob, Preset};

/// A ring spring's rest length as a share of its length, which is what tensions the ring.
const RING_REST: f32 = 0.3;

/// The pressure under a depth of one radius on Earth, Pa. A blob's stiffnesses are multiples of
/// it, so that one firmness looks the same at any size.
pub fn own_pressure(body: &Body, live: &Live) -> f64 {
    live.material.density * 9.81 * radius(body)
}

pub fn radius(body: &Body) -> f64 {
    (body.volume / std::f64::consts::PI).sqrt()
}

/// The ring's springs, then the chords, at this firmness.
pub fn springs(body: &Body, layout: &[Spring], live: &Live) -> Vec<Spring> {
    let count = body.rest.len();
    let pressure = own_pressure(body, live) * live.material.young / Preset::Jelly.material().young;
    let tension = pressure * radius(body) * (0.05 + live.firmness);
    let ring = tension / f64::from((1.0 - RING_REST) * body.spacing);
    let chord = 70.0 * live.firmness.powf(2.5) * pressure / count as f64;
    let tuned =
        |(i, spring): (usize, &Spring)| Spring { stiffness: if i < count { ring } else { chord } as f32, ..*spring };
    layout.iter().enumerate().map(tuned).collect()
}

pub fn build(order: Order, blob: &Blob) -> Draft {
    let count = blob.points;
    let ring: Vec<_> = (0..count)
        .map(|i| (DVec2::from_angle(TAU * f64::from(i) / f64::from(count)) * blob.radius).extend(0.0))
        .collect();
    let mut mesh = order.sized_points(&ring);
    if mesh.positions[0].cross(mesh.positions[1]).z < 0.0 {
        mesh.positions.reverse();
    }
    let rest = mesh.positions.clone();
    let spring = |a: u32, step: u32, share: f32| {
        let ends = [a, (a + step) % count];
        Spring { ends, rest: share * rest[a as usize].distance(rest[ends[1] as usize]), stiffness: 0.0, damping: 0.0 }
    };
    let mut springs: Vec<Spring> = (0..count).map(|i| spring(i, 1, RING_REST)).collect();
    for step in [count / 8, count / 4, 3 * count / 8, (count - 1) / 2].into_iter().filter(|&step| step > 1) {
        springs.extend((0..count).map(|i| spring(i, step, 1.0)));
    }

    // The fill is a fan about a middle that three particles carry.
    let middle = rest.iter().sum::<Vec3>() / count as f32;
    let mut bindings: Vec<Binding> = (0..count).map(Binding::at).collect();
    bindings.push(Binding::on_triangle(&rest, [0, count / 3, count - count / 3], middle));
    mesh.positions.push(middle);
    mesh.triangles = (0..count).map(|i| [count, i, (i + 1) % count]).collect();
    let (volume, spacing) = (mesh.area(), rest[0].distance(rest[1]));
    let faces = (0..count).map(|i| segment(i, (i + 1) % count)).collect();
    let hull = Hull { rest: rest.clone(), faces, closed: true, ..Hull::default() };
    Draft {
        masses: vec![(volume * order.spec.material().density / f64::from(count)) as f32; count as usize],
        hull: hull.on_particles().thickened(order.spec.contact.thickness, 0.05 * spacing, true),
        structure: Structure::Written(springs),
        exposed: Vec::new(),
        unit_rates: [0.0; 2],
        rest,
        spacing,
        volume,
        mesh,
        bindings,
    }
}
