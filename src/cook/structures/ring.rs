//! A ring with surface tension around a liquid, and chords that make it firm.

use glam::{DVec3, Vec3};

use super::elastic::Elastic;
use super::explicit::{fit_springs, stored_in};
use crate::cook::binding::{Binding, nearest_particle};
use crate::cook::particles::Particles;
use crate::cook::stiffness::{Live, Spring, Stiffness};
use crate::def::{EARTH_GRAVITY, Preset};

/// The ring's tension at a firmness of 0. With none, the liquid would spread into a film.
const MIN_TENSION: f64 = 0.05;
/// The chords' stiffness at a firmness of 1, and how steeply it falls below that. These make 0.5
/// wobble like jelly and 1 bounce like rubber.
const CHORDS: f64 = 70.0;
const CHORD_EXPONENT: f64 = 2.5;
/// The liquid's bulk modulus. Its own weight then squeezes it by a quarter of a per cent.
const LIQUID: f64 = 400.0;
/// How much faster than a puddle's slosh the slowest wobble is at a firmness of 1.
const QUICKENING: f64 = 6.0;
/// The damping ratio that every ring has, and what a wholly liquid one has besides. Without them
/// ripples would run round it for minutes.
const VISCOSITY: f64 = 0.08;
const LIQUID_VISCOSITY: f64 = 0.3;

/// The ring's own springs, one for each particle, and then the chords.
#[derive(Clone)]
pub struct Ring(pub Vec<Spring>);

impl Ring {
    /// A ring spring's rest length as a share of its length, which is what tensions the ring.
    pub const REST: f32 = 0.3;

    /// Three particles evenly round a ring of `count`.
    pub fn tripod(first: u32, count: u32) -> [u32; 3] {
        [first, (first + count / 3) % count, (first + count - count / 3) % count]
    }
}

impl Elastic for Ring {
    fn edges(&self, _: bool) -> Vec<[u32; 2]> {
        self.0.iter().map(|spring| spring.ends).collect()
    }

    fn listed(&self) -> Option<&[Spring]> {
        Some(&self.0)
    }

    fn fit(&self, body: &Particles, live: &Live, s: &mut Stiffness) {
        let (count, radius) = (body.rest.len(), (body.volume / std::f64::consts::PI).sqrt());
        // The stiffnesses are multiples of the pressure at a depth of one radius, so that one firmness looks the same
        // at any size.
        let own_pressure = live.material.density * EARTH_GRAVITY * radius;
        let pressure = own_pressure * live.material.young / Preset::Jelly.material().young;
        let tension = pressure * radius * (MIN_TENSION + live.firmness);
        let ring = tension / f64::from((1.0 - Self::REST) * body.spacing);
        let chord = CHORDS * live.firmness.powf(CHORD_EXPONENT) * pressure / count as f64;
        let tuned = |(i, spring): (usize, &Spring)| Spring {
            stiffness: if i < count { ring } else { chord } as f32,
            ..*spring
        };
        fit_springs(body, self.0.iter().enumerate().map(tuned).collect(), s);
        s.slowest = (EARTH_GRAVITY / radius).sqrt() * (1.0 + QUICKENING * live.firmness);
        s.viscosity = VISCOSITY + LIQUID_VISCOSITY * (1.0 - live.firmness).powi(2);
        s.liquid = LIQUID * own_pressure;
    }

    fn energy(&self, _: &[Vec3], stiffness: &Stiffness, x: &[DVec3], _: &[bool]) -> f64 {
        stored_in(&stiffness.explicit, x)
    }

    /// One triangle for all the points keeps a small decoration in one piece.
    fn bind(&self, body: &Particles, part: Option<&[u32]>, points: &[Vec3]) -> Vec<Binding> {
        let middle = points.iter().sum::<Vec3>() / points.len().max(1) as f32;
        let triangle = Self::tripod(nearest_particle(body.rest, &body.among(part), middle), body.rest.len() as u32);
        points.iter().map(|&point| Binding::on_triangle(body.rest, triangle, point)).collect()
    }

    fn sites(&self, body: &Particles) -> Vec<Binding> {
        let count = body.rest.len() as u32;
        (0..count).map(|i| Binding::Triangle(Self::tripod(i, count), Vec3::ZERO)).collect()
    }
}
