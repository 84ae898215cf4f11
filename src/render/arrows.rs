//! The forces between things as arrows. They change with every frame, so they are made for each picture.

use std::collections::BTreeSet;

use glam::{DVec3, Vec4};

use super::draw::{Slot, filled};
use super::paint::linear;
use super::pipelines::Pipelines;
use super::strokes::{Kind, Stroke, Strokes};
use crate::def::EARTH_GRAVITY;
use crate::simulation::Simulation;
use crate::world::{Thing, World};

const COLOR: [u8; 3] = [255, 214, 0];
/// A darker and wider line behind each keeps it clear on a pale scene.
const RIM: [u8; 3] = [30, 26, 10];
/// The length of the arrow for the mean body's weight, over that body's longest side.
const WEIGHT_LENGTH: f64 = 0.5;
/// A head's length, over that of the arrow for that weight and over that of its own.
const HEAD: f64 = 0.25;
const MAX_HEAD: f64 = 0.4;
/// Half a head's width, over its length.
const HEAD_SPREAD: f64 = 0.45;
/// Arrows that are shorter than this share of the one for that weight are left out.
const SHORTEST: f64 = 0.01;

/// What forces and lengths are compared with.
struct Scale {
    /// N, and the m that stand for it.
    weight: f64,
    length: f64,
}

impl Scale {
    fn of(world: &World) -> Self {
        let shapes = || world.bodies().map(|body| &body.cooked.shape);
        let count = shapes().count().max(1) as f64;
        let sides = shapes().map(|shape| f64::from(shape.extent.max_element()));
        let mass = shapes().map(|shape| shape.mass).sum::<f64>() / count;
        Self { weight: EARTH_GRAVITY * mass, length: WEIGHT_LENGTH * sides.sum::<f64>() / count }
    }

    /// In proportion up to the weight, and by the logarithm beyond: a blow can be a thousand times as strong.
    fn length_of(&self, force: f64) -> f64 {
        let weights = force / self.weight;
        self.length * if weights > 1.0 { 1.0 + weights.log10() } else { weights }
    }

    /// The shaft and the two barbs of an arrow, which face the `eye`.
    fn lines(&self, tail: DVec3, force: DVec3, eye: DVec3) -> Option<[[DVec3; 2]; 3]> {
        let (along, length) = (force.try_normalize()?, self.length_of(force.length()));
        let (tip, head) = (tail + along * length, (HEAD * self.length).min(MAX_HEAD * length));
        let across = along.cross(eye - tip).normalize_or_zero() * HEAD_SPREAD;
        let starts = [tail, tip - (along + across) * head, tip - (along - across) * head];
        (length > SHORTEST * self.length).then(|| starts.map(|start| [start, tip]))
    }
}

/// An arrow from each contact, for the force on each body in it.
pub fn arrows(simulation: &Simulation, pipelines: &Pipelines, eye: DVec3) -> Option<Strokes> {
    let (world, scale) = (simulation.world(), Scale::of(simulation.world()));
    let colliders = world.names().filter_map(|(thing, name)| matches!(thing, Thing::Collider(_)).then_some(name));
    let colliders: BTreeSet<&str> = colliders.collect();
    let mut lines = Vec::new();
    for contact in simulation.contact_forces()? {
        let sides = contact.between.iter().zip([contact.force, -contact.force]);
        for (_, force) in sides.filter(|(name, _)| !colliders.contains(name.as_str())) {
            lines.extend(scale.lines(contact.point, force, eye).into_iter().flatten());
        }
    }
    let starts: Vec<Vec4> = lines.iter().map(|[start, _]| start.as_vec3().extend(0.0)).collect();
    let pens = [(Kind::ArrowRim, RIM), (Kind::Arrow, COLOR)].map(|(kind, color)| Stroke::pen(kind, 0.0, linear(color)));
    let with = |pen: Stroke| {
        (0..).zip(&lines).map(move |(i, [_, tip])| Stroke { anchor: tip.as_vec3(), ..pen.between([i; 2]) })
    };
    let strokes: Vec<Stroke> = pens.into_iter().flat_map(with).collect();
    let points = filled(&pipelines.device, "arrow points", wgpu::BufferUsages::STORAGE, &starts);
    Strokes::new(pipelines, Slot::World, &points, &strokes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrow_grows_with_its_force_and_a_blow_stays_in_view() {
        let scale = Scale { weight: 10.0, length: 0.5 };
        assert_eq!([5.0, 10.0, 1e4].map(|force| scale.length_of(force)), [0.25, 0.5, 2.0]);
        let [shaft, left, right] = scale.lines(DVec3::X, 10.0 * DVec3::Y, 9.0 * DVec3::Z).unwrap();
        assert_eq!(shaft, [DVec3::X, DVec3::new(1.0, 0.5, 0.0)]);
        assert!((left[0].x - right[0].x).abs() > 0.08, "the head faces the eye");
        assert!(scale.lines(DVec3::X, DVec3::ZERO, DVec3::Z).is_none());
    }
}
