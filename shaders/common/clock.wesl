// Time within a frame. A frame is a row of rounds, each of a few substeps of one length, which the GPU
// itself chooses: see `rounds.wesl`.

import package::common::buffers::{at, counter, frame, halted, scratch};
import package::common::tick::substep;
import package::common::words::{from_quad, to_quad};
import package::shared::ROUND_END;

struct Round {
    // Seconds from the start of the frame, and the length of a substep.
    start: f32,
    h: f32,
    // The substeps from its start to the end of the frame, if they stay this long.
    left: u32,
    // Which of the three sums of a gas's volume its first substep adds to.
    gas_turn: u32,

    // Counted from the start of the frame.
    number: u32,
    // How many times shorter than usual its substeps are meant to be.
    refinement: f32,
    // How often the pairs are to be looked at, 1/s, or 0 if as usual.
    watch_rate: f32,
    // The seconds for which the bodies have not been damped.
    undamped: f32,

    // When the last collision detection ran, and how far it looked, in seconds from the start of the frame.
    paths_from: f32,
    paths_until: f32,
    // The seconds that it is planned to last.
    duration: f32,
    // The most substeps that the frame may have, over its usual ones.
    allowance: f32,
}

// Each pass of a round starts by loading it. The others find zeros.
var<private> this_round: Round;

fn stored_round() -> Round {
    let a = from_quad(scratch[at.round]);
    let b = from_quad(scratch[at.round + 1u]);
    let times = bitcast<vec2<f32>>(a.xy);
    let rates = bitcast<vec3<f32>>(b.yzw);
    let spans = bitcast<vec4<f32>>(from_quad(scratch[at.round + 2u]));
    return Round(times.x, times.y, a.z, a.w, b.x, rates.x, rates.y, rates.z, spans.x, spans.y, spans.z, spans.w);
}

fn store_round(it: Round) {
    scratch[at.round] = to_quad(vec4(bitcast<vec2<u32>>(vec2(it.start, it.h)), it.left, it.gas_turn));
    let rates = vec3(it.refinement, it.watch_rate, it.undamped);
    scratch[at.round + 1u] = to_quad(vec4(it.number, bitcast<vec3<u32>>(rates)));
    let spans = vec4(it.paths_from, it.paths_until, it.duration, it.allowance);
    scratch[at.round + 2u] = to_quad(bitcast<vec4<u32>>(spans));
}

fn load_round() {
    this_round = stored_round();
}

fn round_number() -> u32 {
    return this_round.number;
}

// More rounds may have been recorded than the frame turns out to need.
fn is_unfinished() -> bool {
    return this_round.left > 0u && !halted();
}

// And more substeps than the round does.
fn is_stepping() -> bool {
    return substep() < counter(ROUND_END) && !halted();
}

// The length of this substep, s.
fn step_time() -> f32 {
    return this_round.h;
}

// Seconds from the start of the frame to the start of this substep.
fn now() -> f32 {
    return this_round.start + f32(substep()) * step_time();
}

fn is_first_substep() -> bool {
    return this_round.number == 0u && substep() == 0u;
}

// Bending and air change slowly: they are worked out on these substeps and held in between.
fn is_slow_step() -> bool {
    return substep() % frame.slow_every == 0u;
}

// The seconds until the next of those.
fn hold_time() -> f32 {
    return f32(frame.slow_every) * step_time();
}

fn gravity() -> vec3<f32> {
    return frame.gravity + frame.gravity_rate * now();
}
