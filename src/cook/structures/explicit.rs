//! Springs that each have their own stiffness and damping.

use glam::{DVec3, Vec3};

use super::elastic::Elastic;
use crate::cook::particles::Particles;
use crate::cook::stiffness::{Live, Spring, Stiffness};
use crate::def;

/// The longest substep that `"auto"` takes, s. These springs are compared with textbook solutions,
/// which longer ones miss by over a per cent.
const LONGEST_SUBSTEP: f64 = 1.0 / 960.0;

#[derive(Clone)]
pub struct Explicit {
    pub springs: Vec<Spring>,
    /// The springs as they were described, or none if they were generated. Their constants may depend
    /// on what their ends weigh, and so on the pins.
    pub written: Vec<def::Spring>,
}

impl Elastic for Explicit {
    fn edges(&self, _: bool) -> Vec<[u32; 2]> {
        self.springs.iter().map(|spring| spring.ends).collect()
    }

    fn listed(&self) -> Option<&[Spring]> {
        Some(&self.springs)
    }

    fn fit(&self, body: &Particles, _: &Live, s: &mut Stiffness) {
        let (mut springs, inverse_masses) = (self.springs.clone(), body.free_inverse_masses());
        for (spring, written) in springs.iter_mut().zip(&self.written) {
            let mobility: f64 = spring.ends.iter().map(|&end| inverse_masses[end as usize]).sum();
            let (stiffness, damping) = written.coefficients(if mobility > 0.0 { mobility.recip() } else { 1.0 });
            spring.stiffness = stiffness as f32;
            spring.damping = damping as f32;
        }
        s.slowest = slowest_frequency(body, &springs);
        s.longest_substep = LONGEST_SUBSTEP;
        fit_springs(body, springs, s);
    }

    fn energy(&self, _: &[Vec3], stiffness: &Stiffness, x: &[DVec3], _: &[bool]) -> f64 {
        stored_in(&stiffness.explicit, x)
    }
}

/// Takes these springs as they are, and bounds their rates by Gershgorin's circle theorem.
pub fn fit_springs(body: &Particles, springs: Vec<Spring>, s: &mut Stiffness) {
    let inverse_masses = body.free_inverse_masses();
    let highest = |constant: fn(&Spring) -> f32| {
        let mut sums = vec![0.0; inverse_masses.len()];
        for spring in &springs {
            for end in spring.ends.map(|end| end as usize) {
                sums[end] += 2.0 * f64::from(constant(spring)) * inverse_masses[end] * s.inverse_mass_scale;
            }
        }
        sums.into_iter().fold(0.0, f64::max)
    };
    (s.spring_rate, s.damper_rate) = (highest(|spring| spring.stiffness), highest(|spring| spring.damping));
    s.axis.x = 1.0;
    s.explicit = springs;
}

/// The energy in springs whose particles are at `x`.
pub fn stored_in(springs: &[Spring], x: &[DVec3]) -> f64 {
    let stretch =
        |spring: &Spring| x[spring.ends[0] as usize].distance(x[spring.ends[1] as usize]) - f64::from(spring.rest);
    springs.iter().map(|spring| f64::from(spring.stiffness) * stretch(spring).powi(2) / 2.0).sum()
}

/// An estimate of a network's slowest wobble along its springs, rad/s: the Rayleigh quotient of a
/// stretch about the pins or the centre, along each axis and all ways at once.
fn slowest_frequency(body: &Particles, springs: &[Spring]) -> f64 {
    let inverse_masses = body.free_inverse_masses();
    let weighted = body.rest.iter().zip(body.masses).map(|(p, &m)| p.as_dvec3() * f64::from(m));
    let still = body.pins.first().map_or_else(|| weighted.sum::<DVec3>() / body.mass, |pin| pin.center.as_dvec3());
    let quotient = |axes: DVec3| {
        let motion =
            |i: usize| if inverse_masses[i] == 0.0 { DVec3::ZERO } else { (body.rest[i].as_dvec3() - still) * axes };
        let stored = |spring: &Spring| {
            let [a, b] = spring.ends.map(|end| end as usize);
            let along = (body.rest[b] - body.rest[a]).normalize_or_zero().as_dvec3();
            f64::from(spring.stiffness) * (motion(b) - motion(a)).dot(along).powi(2)
        };
        let inertia: f64 =
            body.masses.iter().enumerate().map(|(i, &m)| f64::from(m) * motion(i).length_squared()).sum();
        let spread = body.mass * f64::from(body.extent.max_element()).powi(2);
        (inertia > 1e-6 * spread).then(|| (springs.iter().map(stored).sum::<f64>() / inertia).sqrt())
    };
    let modes = [DVec3::X, DVec3::Y, DVec3::Z, DVec3::ONE].into_iter().filter_map(quotient);
    modes.filter(|&omega| omega > 0.0).reduce(f64::min).unwrap_or(0.0)
}
