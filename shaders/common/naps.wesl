// A pair that is open naps for as long as it could not close. Above its flags it keeps the time at which to look
// at it again.

import package::common::buffers::frame;
import package::common::clock::{now, step_time, this_round, world_now};
import package::shared::DORMANT;

// A pair claims its share this many substeps before it would close, so that it can act in time.
const ENGAGE_SUBSTEPS = 3.5;
// The time lies from this bit on, in these parts of a frame.
const WAKE_SHIFT = 13u;
const WAKE_STEPS = 262144.0;
// It naps for this share of the time that it needs to close, in case it speeds up, and at most MAX_NAP s.
const NAP_SHARE = 0.5;
const MAX_NAP = 0.008;
// The speed that it allows for even at rest, in tolerances a second: where an overlap does no harm, and elsewhere.
const FORGIVEN_SURPRISE = 1000.0;
const SURPRISE = 5000.0;

fn wake_steps(time: f32) -> u32 {
    return u32(min(time / frame.duration * WAKE_STEPS, WAKE_STEPS - 1.0));
}

// A hit anywhere wakes every pair.
fn is_napping(flags: u32) -> bool {
    return (flags & DORMANT) != 0u || (wake_steps(world_now()) < (flags >> WAKE_SHIFT) && this_round.watch_rate == 0.0);
}

fn without_nap(flags: u32) -> u32 {
    return flags & ((1u << WAKE_SHIFT) - 1u);
}

// The bits for a pair that has this `room`, and closes no faster than `speed`.
fn nap_for(room: f32, speed: f32) -> u32 {
    let nap = clamp(NAP_SHARE * room / speed - ENGAGE_SUBSTEPS * step_time(), 0.0, MAX_NAP);
    return wake_steps(now() + nap) << WAKE_SHIFT;
}
