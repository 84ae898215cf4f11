//! A body's constants for one frame: its stiffness and its gas, fitted to the substep. *Load* is as
//! `cook/stiffness.rs` defines it, and is stable up to 1.

use super::damping::Damped;
use super::shared;
use crate::cook::{Cavity, CookedBody, FULL_LOAD, Live, Spring, Stiffness, Structure, Support};
use crate::def::Gas;

/// A ring's springs damp for this share of a substep, which quiets their buzz and nothing slower.
const RING_DAMPING: f32 = 0.1;
/// Tethers take over where the tension on the way to a pin averages this, N/m. Lower makes soft
/// cloth look stiff, and higher lets it sag.
const TETHER_TENSION: f64 = 60.0;

/// The longest that slow forces are held, s. Longer, bending lags visibly.
const LONGEST_HOLD: f64 = 1.0 / 400.0;
/// Their rate times the square of the time held. They are stable up to 4, if nothing else acts.
const MAX_HELD_RATE: f64 = 0.5;
/// A held force would feed energy in, so it looks ahead, which damps it. That takes at most this share
/// of a velocity in one hold, and is at most this long, s.
const HELD_DAMPING_SHARE: f64 = 0.1;
const MAX_HELD_DAMPING: f64 = 0.004;
/// The most of a cell's speed through the air that drag takes in one substep. At 1 it would overshoot.
const MAX_DRAG_SHARE: f64 = 0.1;

/// A balloon held at a fixed pressure stops growing at this multiple of its volume. Its pressure fades
/// over this last share of the way there, since a sudden stop would ring.
const MAX_SWELLING: f64 = 27.0;
const FADING_SHARE: f64 = 0.25;
/// The most of a surface's breathing that the gas damps in one substep: sealed, and at a fixed
/// pressure, where the surface may grow much larger than it was cooked.
const SEALED_DAMPING_SHARE: f64 = 0.1;
const OPEN_DAMPING_SHARE: f64 = 0.01;
/// A kink never seals completely: this share of the outlets always leaks.
const KINK_LEAK: f64 = 0.02;

/// A body's clock and air in one frame.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    pub duration: f64,
    pub h: f64,
    pub slow_every: u32,
    pub air_density: f64,
}

/// A body in one frame.
#[derive(Clone, Copy)]
pub struct Tuning<'a> {
    pub body: &'a CookedBody,
    /// Its settings at the start and at the end of the frame.
    pub before: &'a Live,
    pub after: &'a Live,
    /// For the stiffer of the two.
    pub stiffness: &'a Stiffness,
    pub support: Support,
    /// What a sealed balloon holds at the two ends of the frame, over its volume at rest.
    pub inflation: [f64; 2],
    pub pace: Pace,
}

/// For how many substeps this body's slow forces can be held.
pub fn slow_every(stiffness: &Stiffness, h: f64) -> u32 {
    let stable = (MAX_HELD_RATE / (stiffness.slow_rate * stiffness.share(h))).sqrt();
    ((stable.min(LONGEST_HOLD) / h) as u32).max(1)
}

impl Tuning<'_> {
    /// Fills in everything of `record` that follows from the material.
    pub fn apply(self, record: &mut shared::Body) {
        let Self { body, before, after, stiffness, support, pace, .. } = self;
        // Explicit springs are softened one by one instead.
        let share = if body.shape.structure.is_explicit() { 1.0 } else { stiffness.share(pace.h) };
        (record.h, record.slow_every) = (pace.h as f32, pace.slow_every);
        record.axis = (stiffness.axis * share).as_vec3();
        record.diagonal = (stiffness.diagonal * share).as_vec3();
        record.softening = share as f32;
        record.bulk = (stiffness.bulk * share) as f32;
        record.barrier = (stiffness.barrier * share) as f32;
        record.bend = (stiffness.bend * share) as f32;
        record.inverse_mass_scale = stiffness.inverse_mass_scale as f32;
        record.mass = (body.shape.mass / stiffness.inverse_mass_scale) as f32;
        record.spacing = body.shape.spacing;
        record.max_speed = body.def.max_speed.unwrap_or(0.0) as f32;
        if body.rigid().is_some() {
            return;
        }
        record.tether_stretch = (1.0 + TETHER_TENSION / after.material.stretch_stiffness) as f32;

        let [from, to] = [before, after].map(|live| live.modulus() / before.modulus().max(after.modulus()));
        record.ramp = from as f32;
        record.ramp_rate = ((to - from) / pace.duration) as f32;

        let held = pace.h * f64::from(pace.slow_every);
        let slow_damping = (HELD_DAMPING_SHARE / (stiffness.slow_rate * share * held)).min(MAX_HELD_DAMPING);
        let slow_damping = if pace.slow_every == 1 { slow_damping.min(0.5 * pace.h) } else { slow_damping };
        record.look_ahead = (0.5 * (held - pace.h) + slow_damping) as f32;
        if let Some(repulsion) = &body.def.repulsion {
            record.repulsion = (repulsion.strength * stiffness.share(pace.h)) as f32;
            record.repulsion_distance = repulsion.distance as f32;
        }

        Damped { body, live: after, stiffness, support, share, h: pace.h }.apply(record);
        if let Structure::Lattice(lattice) = &body.shape.structure {
            let (h, cell, density) = (pace.h, lattice.cell.as_dvec3(), after.material.density);
            record.cell_mass = (density * cell.element_product()) as f32;
            record.spring_rate = (stiffness.spring_rate * share) as f32;
            // What the springs leave of the load, for a stiffness that is damped as they are.
            let spare = FULL_LOAD / (h * (h + 2.0 * f64::from(record.damping))) - stiffness.spring_rate * share / 4.0;
            record.max_stiffness = spare.max(0.0) as f32 * record.cell_mass;
            record.max_drag = (MAX_DRAG_SHARE * density * cell.min_element() / h) as f32;
        }
        if let Structure::Shell(_) = body.shape.structure {
            record.spring_rate = (stiffness.rate() * share) as f32;
        }
        if let Some(cavity) = &body.cavity {
            self.fill(record, cavity);
        }
    }

    /// The gas or liquid inside.
    fn fill(self, record: &mut shared::Body, cavity: &Cavity) {
        let Self { body, after, stiffness, inflation, pace, .. } = self;
        let mobility = cavity.mobility * stiffness.inverse_mass_scale;
        let [from, to] = match after.gas {
            Some(Gas::Inflation(_)) => inflation,
            Some(Gas::Pressure(_)) => [MAX_SWELLING; 2],
            _ => [1.0; 2],
        };
        record.gas_volume = cavity.volume as f32;
        record.gas_amount = (from * cavity.volume) as f32;
        record.gas_rate = ((to - from) * cavity.volume / pace.duration) as f32;
        record.max_pressure = stiffness.max_pressure as f32;
        // A liquid can pull, and a gas only push.
        record.min_pressure = if after.gas.is_none() { -f32::MAX } else { 0.0 };
        let lightness = body.def.gas_density.map_or(0.0, |density| pace.air_density - density);
        record.buoyancy = lightness.max(-body.shape.mass / cavity.volume) as f32;

        let (gas, max_damping) = if let Some(Gas::Pressure(pressure)) = after.gas {
            (pressure / (FADING_SHARE * MAX_SWELLING * cavity.volume), OPEN_DAMPING_SHARE / (pace.h * mobility))
        } else {
            // Mobility goes with the square of the area.
            let swell = from.max(to).max(1.0).powf(4.0 / 3.0);
            (stiffness.gas * stiffness.share(pace.h), SEALED_DAMPING_SHARE / (pace.h * mobility * swell))
        };
        record.gas_stiffness = gas as f32;
        // Enough to stop the whole surface from breathing in and out.
        record.gas_damping = (gas / mobility).sqrt().min(max_damping) as f32;
        if let Some(Gas::Blower(blower)) = after.gas {
            // A fan at rest lets air back out.
            let through_fan = if blower.flow > 0.0 { 0.0 } else { cavity.inlet_area };
            record.blower_flow = blower.flow as f32;
            record.leak_area = (KINK_LEAK * cavity.outlet_area + through_fan) as f32;
        }
    }
}

/// Scales each explicit spring down until neither of its particles has too high a load.
pub fn soften(body: &CookedBody, stiffness: &Stiffness, h: f64) -> Vec<Spring> {
    let mut springs = stiffness.explicit.clone();
    if springs.is_empty() {
        return springs;
    }
    if let Structure::Ring(_) = body.shape.structure {
        springs.iter_mut().for_each(|spring| spring.damping = RING_DAMPING * h as f32 * spring.stiffness);
    }
    let inverse_masses = body.particles().free_inverse_masses();
    let spare = FULL_LOAD - h * h * (stiffness.gas_rate + 2.0 * stiffness.slow_rate) * stiffness.share(h) / 4.0;
    let mut loads = vec![0.0; inverse_masses.len()];
    for spring in &springs {
        let load = (h * h * f64::from(spring.stiffness) + 2.0 * h * f64::from(spring.damping)) / 2.0;
        for end in spring.ends.map(|end| end as usize) {
            loads[end] += load * inverse_masses[end] * stiffness.inverse_mass_scale;
        }
    }
    for spring in &mut springs {
        let scale = (spare / spring.ends.iter().map(|&end| loads[end as usize]).fold(spare, f64::max)) as f32;
        spring.stiffness *= scale;
        spring.damping *= scale;
    }
    springs
}
