// Time within a frame. A frame is a row of rounds, each of a few substeps of one length, which the GPU
// itself chooses: see `rounds.wesl`.

import package::common::buffers::{at, bodies, counter, frame, halted, scratch};
import package::common::math::TINY;
import package::common::tick::substep;
import package::common::words::{from_quad, to_quad};
import package::shared::ROUND_END;

struct Round {
    // Seconds from the start of the frame, and the length of a substep.
    start: f32,
    h: f32,
    // The substeps from its start to the end of the frame, if they stay this long.
    left: u32,
    // The substeps that it is planned to have.
    length: u32,

    // Counted from the start of the frame.
    number: u32,
    // How many times shorter than usual its substeps are meant to be.
    refinement: f32,
    // How often the pairs are to be looked at, 1/s, or 0 if as usual.
    watch_rate: f32,
    // The fewest steps that an island which strides may take, 1/s: see `pace.wesl`.
    stride_rate: f32,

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

// The step of the body in hand, which `take_turn` sets. Zeros stand for the world's substep.
struct OwnStep {
    // Its length, and the seconds and the steps from the start of the round.
    h: f32,
    start: f32,
    index: u32,
    // As `Pace::longest_step`.
    longest: f32,
    // Whether the body sits this substep out, and has moved in only one copy of the particles.
    has_one_copy: bool,
}

var<private> own_step: OwnStep;

fn stored_round() -> Round {
    let a = from_quad(scratch[at.round]);
    let b = from_quad(scratch[at.round + 1u]);
    let times = bitcast<vec2<f32>>(a.xy);
    let rates = bitcast<vec3<f32>>(b.yzw);
    let spans = bitcast<vec4<f32>>(from_quad(scratch[at.round + 2u]));
    return Round(times.x, times.y, a.z, a.w, b.x, rates.x, rates.y, rates.z, spans.x, spans.y, spans.z, spans.w);
}

fn store_round(it: Round) {
    scratch[at.round] = to_quad(vec4(bitcast<vec2<u32>>(vec2(it.start, it.h)), it.left, it.length));
    let rates = vec3(it.refinement, it.watch_rate, it.stride_rate);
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

fn is_striding() -> bool {
    return own_step.h > 0.0;
}

// The length of this step, s.
fn step_time() -> f32 {
    return select(this_round.h, own_step.h, is_striding());
}

// What it would be if nothing had asked for a shorter one.
fn usual_step_time() -> f32 {
    return select(frame.h, own_step.longest, is_striding());
}

// Seconds from the start of the frame to the start of the world's substep, and to that of this step.
fn world_now() -> f32 {
    return this_round.start + f32(substep()) * this_round.h;
}

fn now() -> f32 {
    return select(world_now(), this_round.start + own_step.start, is_striding());
}

fn step_index() -> u32 {
    return select(substep(), own_step.index, is_striding());
}

fn is_first_step() -> bool {
    return this_round.number == 0u && step_index() == 0u;
}

// Bending and air change slowly: they are worked out on these steps and held in between.
fn is_slow_step(body: u32) -> bool {
    return step_index() % bodies[body].slow_every == 0u;
}

// The seconds until the next of those.
fn hold_time(body: u32) -> f32 {
    return f32(bodies[body].slow_every) * step_time();
}

// The share of every velocity that `velocity_decay` leaves in this step.
fn velocity_kept() -> f32 {
    let h = step_time();
    if h > frame.h && frame.velocity_kept < 1.0 {
        return pow(max(frame.velocity_kept, TINY), h / frame.h);
    }
    return 1.0 - (1.0 - frame.velocity_kept) * (h / frame.h);
}

fn gravity() -> vec3<f32> {
    return frame.gravity + frame.gravity_rate * now();
}
