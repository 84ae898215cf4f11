//! From a damping ratio to the rates that give it. The shaders' half is `physics/damping.wesl`.
//!
//! It is Rayleigh damping. Springs damp in proportion to their stiffness, as far as the load allows,
//! which quiets the fastest modes. The slowest gets the rest of its ratio from a decay of non-rigid motion.

use super::shared::{self, CLAMPED, HUNG, SPANNED};
use crate::cook::{CookedBody, FULL_LOAD, Live, Span, Stiffness, Support};
use crate::def::EARTH_GRAVITY;

/// Keeps the damping that a body with no stiffness could carry finite.
const MIN_LOAD: f64 = 1e-9;
/// Springs damp for at least this share of a substep times their load. With less, the fastest modes
/// ring on for ever near the limit of stability.
const MIN_DAMPING: f64 = 0.25;
/// A solid's springs take at most this share of the damping that the substep could carry. Its
/// cells' volumes need the rest.
const SOLID_DAMPING_SHARE: f64 = 0.5;
/// A solid that stands sways at about this share of its frequency in flight. The sway's energy is
/// this many times its non-rigid part, which is all that the decay acts on.
const SWAY_FREQUENCY: f64 = 0.4;
const SWAY_ENERGY: f64 = 12.0;
/// The same for a solid that bounces, as for a bar that is squeezed from one end.
const BOUNCE_FREQUENCY: f64 = 0.7;
const BOUNCE_ENERGY: f64 = 5.0;
/// The decay acts at least once in this many radians of the slowest wobble, or a bounce could fall
/// between two of its turns. Under this share of that wobble's frequency it is too weak to matter.
const MAX_PHASE: f64 = 1.5;
const NEGLIGIBLE_DECAY: f64 = 0.05;
/// Taking velocity away upsets the fastest modes, and the springs need this many substeps to quiet
/// them again: up to the usual load, and above it.
const MIN_DAMP_EVERY: u32 = 4;
const MIN_DAMP_EVERY_NEAR_LIMIT: u32 = 8;
const NEAR_LIMIT: f64 = 0.65;

/// A body in a frame with substeps of `h` seconds, at which it keeps `share` of its stiffness.
#[derive(Clone, Copy)]
pub struct Damped<'a> {
    pub body: &'a CookedBody,
    pub live: &'a Live,
    pub stiffness: &'a Stiffness,
    pub support: Support,
    pub share: f64,
    pub h: f64,
}

impl Damped<'_> {
    pub fn apply(self, record: &mut shared::Body) {
        let Self { body, live, stiffness, support, share, h } = self;
        let load = stiffness.load(h) * stiffness.share(h);
        let omega = stiffness.slowest * share.sqrt();
        let ratio = live.material.damping_ratio + stiffness.viscosity;
        let max = 0.5 * h * (FULL_LOAD / load.max(MIN_LOAD) - 1.0).max(0.0);
        let wanted =
            if live.is_sheet { (2.0 * ratio / omega).min(max) } else { (ratio / omega).min(max * SOLID_DAMPING_SHARE) };
        let damping = wanted.max(MIN_DAMPING * h * load).min(max);
        record.damping = damping as f32;
        record.flags |= if support.is_clamped() { CLAMPED } else { 0 };
        if !body.def.has_material() {
            return;
        }

        let shortfall = |omega: f64| 2.0 * ratio * omega - damping * omega * omega;
        // Cloth's in-plane wobble is so fast that its rate would freeze the folds: take the swing's.
        // A fold of cloth swings as a pendulum does.
        let folds = 2.0 * ratio * (EARTH_GRAVITY / f64::from(body.shape.spacing)).sqrt();
        let decay = if live.is_sheet { folds } else { shortfall(omega).max(0.0) };
        let stands = body.shape.traits.filled && !support.is_clamped();
        let borne =
            |frequency: f64, energy: f64| if stands { decay.max(energy * shortfall(frequency * omega)) } else { decay };
        record.free_decay = decay as f32;
        record.impact_decay = borne(BOUNCE_FREQUENCY, BOUNCE_ENERGY) as f32;
        record.standing_decay = borne(SWAY_FREQUENCY, SWAY_ENERGY) as f32;
        record.damping_ratio = live.material.damping_ratio as f32;
        record.wave_speed = (live.wave_speed() * share.sqrt()) as f32;
        match support {
            Support::Hung(span) => hold(record, HUNG, span),
            Support::Spanned(span) => hold(record, SPANNED, span),
            Support::Free | Support::Clamped => {}
        }
    }
}

fn hold(record: &mut shared::Body, flag: u32, span: Span) {
    record.flags |= flag;
    record.witnesses = glam::UVec3::from(span.witnesses) + record.first;
    record.span = span.length;
    record.reach = span.reach;
}

/// For how many substeps of `h` seconds the decay in a body's record can wait.
pub fn damp_every(record: &shared::Body, stiffness: &Stiffness, h: f64) -> u32 {
    let decay = f64::from(record.impact_decay.max(record.standing_decay));
    let omega = stiffness.slowest * stiffness.share(h).sqrt();
    let rate = if decay > NEGLIGIBLE_DECAY * omega && record.impact_decay > record.free_decay {
        decay.max(omega / MAX_PHASE)
    } else {
        decay
    };
    let min = if stiffness.load(h) > NEAR_LIMIT { MIN_DAMP_EVERY_NEAR_LIMIT } else { MIN_DAMP_EVERY };
    ((rate * h).recip() as u32).max(min)
}
