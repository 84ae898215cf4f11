// How a pass asks for shorter substeps, or for collision detection to be offered sooner. The highest
// wish of all is the same in any order, so a run still repeats bit for bit. `rounds.wesl` grants it.

import package::common::buffers::{counter, counters, frame};
import package::common::clock::{is_striding, own_step, step_time, this_round};
import package::common::tick::substep;
import package::config::HAS_REFINEMENT;
import package::shared::{RATIONED, ROUND_END, WANTED_REFINEMENT, WANTED_STRIDE_RATE, WANTED_WATCH};

// Half of what `max_refinement` allows can be kept up through a frame. The other half is for bursts,
// and can be spent this many times as fast.
const BURST = 8.0;

fn sustained_refinement(allowance: f32) -> f32 {
    return 0.5 * (allowance + 1.0);
}

fn peak_refinement() -> f32 {
    let sustained = sustained_refinement(frame.max_refinement);
    return sustained + BURST * (sustained - 1.0);
}

// Positive floats sort as their bits do. Looking first spares most threads the write.
fn raise(word: u32, value: f32) {
    if bitcast<u32>(value) > counter(word) {
        atomicMax(&counters[word], bitcast<u32>(value));
    }
}

// These two are for the passes that come before a round's substeps. `rate` is in 1/s, and `longest_step`
// is what the one who asks would otherwise take.
fn wish_for_substeps(rate: f32, longest_step: f32) -> f32 {
    if longest_step > frame.h && rate * longest_step > 1.0 {
        raise(WANTED_STRIDE_RATE, min(rate, peak_refinement() / frame.h));
    }
    let refinement = min(rate * frame.h, peak_refinement());
    if rate * frame.h > peak_refinement() && counter(RATIONED) == 0u {
        atomicStore(&counters[RATIONED], 1u);
    }
    if HAS_REFINEMENT && refinement > 1.0 {
        raise(WANTED_REFINEMENT, refinement);
        return refinement;
    }
    return 0.0;
}

fn wish_for_watch(rate: f32) -> f32 {
    let granted = min(rate * frame.watch_time, frame.max_refinement);
    if granted > 1.0 {
        raise(WANTED_WATCH, granted / frame.watch_time);
        return granted / frame.watch_time;
    }
    return 0.0;
}

// The substep that is under way always runs to its end, so every thread agrees on whether it does. Islands
// that stride need one more, in which they all know that they have to catch up.
fn end_round_within(substeps: u32) {
    let end = substep() + max(substeps, 1u + frame.has_strides);
    if end < counter(ROUND_END) {
        atomicMin(&counters[ROUND_END], end);
    }
}

// From the next substep on, there are at least `rate` in a second.
fn ask_for_substeps(rate: f32) {
    let is_stride_long = is_striding() && rate * step_time() > 1.0;
    if wish_for_substeps(rate, own_step.longest) > this_round.refinement || is_stride_long {
        end_round_within(1u);
    }
}

// The pairs are looked at again within the inverse of `rate`.
fn ask_for_watch(rate: f32) {
    let granted = wish_for_watch(rate);
    if granted > 0.0 {
        end_round_within(u32(1.0 / (granted * this_round.h)));
    }
}
