//! A body's constants for one frame: its stiffness and damping, fitted to the substep.

use super::shared;
use crate::model::{Body, Live, Spring, Stiffness, Structure};
use crate::scene::{self, Gas, Kind, Shape};

/// The load that stiffness and damping together may reach.
const FULL_LOAD: f64 = 0.97;
/// Tethers take over where the tension on the way to a pin averages this, N/m.
const TETHER_TENSION: f64 = 60.0;
/// A balloon held at a fixed pressure stops growing at this multiple of its volume.
const MOST_SWELLING: f64 = 27.0;
/// The longest that slow forces are held, s.
const LONGEST_HOLD: f64 = 1.0 / 400.0;

/// A frame's clock and air.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    pub duration: f64,
    pub h: f64,
    pub slow_every: u32,
    pub air_density: f64,
}

/// For how many substeps this body's slow forces can be held.
pub fn slow_every(stiffness: &Stiffness, h: f64) -> u32 {
    let stable = (0.5 / (stiffness.slow_rate * stiffness.share(h))).sqrt();
    ((stable.min(LONGEST_HOLD) / h) as u32).max(1)
}

/// Fills in everything of `packed` that follows from the material. `lives` are the settings at the
/// start and end of the frame, and `stiffness` is for the stiffer of the two.
pub fn tune(
    packed: &mut shared::Body,
    spec: &scene::Body,
    body: &Body,
    lives: &[Live; 2],
    stiffness: &Stiffness,
    pace: Pace,
) {
    let (h, material) = (pace.h, &lives[1].material);
    let is_cloth = matches!(body.kind, Kind::Cloth | Kind::Balloon);
    // Hand-written springs are softened one by one instead.
    let share = if let Structure::Written(_) = body.structure { 1.0 } else { stiffness.share(h) };
    let load = stiffness.load(h) * stiffness.share(h);
    packed.axis = (stiffness.axis * share).as_vec3();
    packed.diagonal = (stiffness.diagonal * share).as_vec3();
    (packed.bulk, packed.barrier) = ((stiffness.bulk * share) as f32, (stiffness.barrier * share) as f32);
    packed.bend = (stiffness.bend * share) as f32;
    packed.lightness = stiffness.lightness as f32;
    packed.max_speed = spec.max_speed.unwrap_or(0.0) as f32;
    packed.tether_stretch = (1.0 + TETHER_TENSION / material.stretch_stiffness) as f32;

    let modulus = |live: &Live| if is_cloth { live.material.stretch_stiffness } else { live.material.young };
    let [before, after] = [0, 1].map(|end| modulus(&lives[end]) / modulus(&lives[0]).max(modulus(&lives[1])));
    (packed.ramp, packed.ramp_rate) = (before as f32, ((after - before) / pace.duration) as f32);

    // Springs damp in proportion to their stiffness, as far as the load allows. That quiets the
    // fastest modes; the slowest gets the rest of its ratio from the decay of non-rigid motion.
    let omega = stiffness.slowest * share.sqrt();
    let ratio = material.damping_ratio
        + if body.kind == Kind::Blob { 0.08 + 0.3 * (1.0 - lives[1].firmness).powi(2) } else { 0.0 };
    let most = 0.5 * h * (FULL_LOAD / load.max(1e-9) - 1.0).max(0.0);
    let wanted = if is_cloth { 2.0 * ratio / omega } else { ratio / omega };
    let damping = wanted.min(most * if is_cloth { 1.0 } else { 0.5 }).max(0.25 * h * load).min(most);
    packed.damping = damping as f32;
    let decay = match body.kind {
        _ if !spec.has_material() => 0.0,
        // Cloth's in-plane wobble is so fast that its rate would freeze the folds: take the swing's.
        Kind::Cloth | Kind::Balloon => 2.0 * ratio * (9.81 / f64::from(body.spacing)).sqrt(),
        _ => (2.0 * ratio * omega - damping * omega * omega).max(0.0),
    };
    // A solid that stands sways at about 0.4 of its frequency in flight, and only about a twelfth
    // of a sway's energy is non-rigid.
    let sway = 0.4 * omega;
    let stands =
        matches!(body.kind, Kind::Solid | Kind::Network) && spec.has_material() && packed.flags & shared::CLAMPED == 0;
    let swaying = if stands { decay.max(12.0 * (2.0 * ratio * sway - damping * sway * sway)) } else { decay };
    (packed.free_decay, packed.standing_decay) = (decay as f32, swaying as f32);

    let held = h * f64::from(pace.slow_every);
    let slow_damping = (0.1 / (stiffness.slow_rate * share * held)).min(0.004);
    packed.look_ahead =
        (0.5 * (held - h) + slow_damping.min(if pace.slow_every == 1 { 0.5 * h } else { f64::MAX })) as f32;
    if let Some(repulsion) = &spec.repulsion {
        (packed.repulsion, packed.repulsion_distance) =
            ((repulsion.strength * stiffness.share(h)) as f32, repulsion.distance as f32);
    }
    if let Shape::Rope(rope) = &spec.placement.shape {
        packed.cell.y = 2.0 * rope.radius as f32;
    }
    if let Structure::Lattice(lattice) = &body.structure {
        let cell = lattice.cell.as_dvec3();
        let mass = material.density * cell.element_product();
        let spare = FULL_LOAD / (1.0 + 2.0 * damping / h) - h * h * stiffness.spring_rate * share / 4.0;
        packed.room = (spare.max(0.0) * mass / (h * h)) as f32;
        packed.most_drag = (0.1 * material.density * cell.min_element() / h) as f32;
    }
    tune_gas(packed, spec, body, lives, stiffness, pace);
}

fn tune_gas(
    packed: &mut shared::Body,
    spec: &scene::Body,
    body: &Body,
    lives: &[Live; 2],
    stiffness: &Stiffness,
    pace: Pace,
) {
    let Some(cavity) = &body.cavity else { return };
    let mobility = cavity.mobility * stiffness.lightness;
    let amounts = lives.map(|live| match live.gas {
        Some(Gas::Inflation(inflation)) => inflation,
        Some(Gas::Pressure(_)) => MOST_SWELLING,
        _ => 1.0,
    });
    let mut gas = stiffness.gas * stiffness.share(pace.h);
    (packed.gas_volume, packed.gas_amount) = (cavity.volume as f32, (amounts[0] * cavity.volume) as f32);
    packed.gas_rate = ((amounts[1] - amounts[0]) * cavity.volume / pace.duration) as f32;
    packed.most_pressure = stiffness.most_pressure as f32;
    packed.least_pressure = if body.kind == Kind::Blob { -f32::MAX } else { 0.0 };
    packed.buoyancy =
        spec.gas_density.map_or(0.0, |density| pace.air_density - density).max(-body.mass / cavity.volume) as f32;
    // Enough to stop the whole surface from breathing in and out, within what the substep carries.
    let swell = amounts[1].clamp(1.0, 8.0).powf(4.0 / 3.0);
    packed.gas_damping = ((gas / mobility).sqrt()).min(0.1 / (pace.h * mobility * swell)) as f32;
    match lives[1].gas {
        Some(Gas::Pressure(pressure)) => {
            gas = pressure / (0.25 * MOST_SWELLING * cavity.volume);
            packed.gas_damping = (gas / mobility).sqrt().min(0.01 / (pace.h * mobility)) as f32;
        }
        Some(Gas::Blower(blower)) => {
            packed.blower_flow = blower.flow as f32;
            // A kink never seals completely, and a fan at rest lets air back out.
            packed.leak_area =
                (0.02 * cavity.outlet_area + if blower.flow > 0.0 { 0.0 } else { cavity.inlet_area }) as f32;
        }
        _ => {}
    }
    packed.gas_stiffness = gas as f32;
}

/// Scales each spring down until neither of its particles has a load over 1.
pub fn soften(body: &Body, stiffness: &Stiffness, h: f64) -> Vec<Spring> {
    let mut springs = stiffness.written.clone();
    if body.kind == Kind::Blob {
        springs.iter_mut().for_each(|spring| spring.damping = 0.1 * h as f32 * spring.stiffness);
    }
    let inverse_masses = body.free_inverse_masses();
    let spare = FULL_LOAD - h * h * (stiffness.gas_rate + 2.0 * stiffness.slow_rate) * stiffness.share(h) / 4.0;
    let mut loads = vec![0.0; inverse_masses.len()];
    for spring in &springs {
        let load = (h * h * f64::from(spring.stiffness) + 2.0 * h * f64::from(spring.damping)) / 2.0;
        spring
            .ends
            .iter()
            .for_each(|&end| loads[end as usize] += load * inverse_masses[end as usize] * stiffness.lightness);
    }
    for spring in &mut springs {
        let scale = (spare / spring.ends.iter().map(|&end| loads[end as usize]).fold(spare, f64::max)) as f32;
        (spring.stiffness, spring.damping) = (spring.stiffness * scale, spring.damping * scale);
    }
    springs
}
