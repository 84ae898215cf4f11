// When a body is still enough to sleep: for a whole window of time no particle has drifted far from where it
// was, and hardly further than in the window before. So a body that is only beginning to slide or topple
// stays awake. Speeds would not do, since a contact can buzz for ever and go nowhere.

import package::common::body_state::{body_entry, set_body_entry};
import package::common::buffers::{at, bodies, counter, counters, frame};
import package::common::math::{NEAR_ZERO, square};
import package::shared::REST;

// Seconds. In a shorter one, the turning point of a slow swing could pass for rest.
const WINDOW = 0.5;
// Slow is this share of the particles' spacing in a second. More stops a wobble that can still be seen.
const SLOW_SPACINGS = 0.01;
// And no more than gravity gives in this time, s. Where there is none, nothing slows a drifting body,
// and it must drift on.
const SLOW_FALL = 1e-3;
// Nor more than this share of the speed at which `velocity_decay` lets things sink.
const SLOW_SINKING = 0.1;
// A buzz is at most this many times as fast as that.
const MAX_BUZZ = 50.0;
// The share of the allowed drift by which one window may exceed the last.
const MAX_GROWTH = 0.2;

// A particle's mark has the lowest bits of where it was, in steps of which this many are the allowed drift.
// What goes far enough in a frame for them to wrap round is no buzz.
const MARK_STEPS = 16.0;
const MARK_BITS = 10u;
const MARK_SHIFTS = vec3(0u, MARK_BITS, 2u * MARK_BITS);

struct Rest {
    // The seconds of this window so far.
    time: f32,
    // The furthest drift in it and in the last, over what is allowed.
    drift: f32,
    last_drift: f32,
    is_restful: bool,
}

fn rest_of(body: u32) -> Rest {
    let entry = body_entry(body, REST);
    return Rest(entry.x, entry.y, entry.z, entry.w != 0.0);
}

fn set_rest(body: u32, rest: Rest) {
    set_body_entry(body, REST, vec4(rest.time, rest.drift, rest.last_drift, f32(rest.is_restful)));
}

// It has to be still for a whole window again.
fn unsettle(body: u32) {
    set_rest(body, Rest());
}

// m/s.
fn slow_speed(body: u32) -> f32 {
    let fall_time = min(SLOW_FALL, SLOW_SINKING * frame.h / max(1.0 - frame.velocity_kept, NEAR_ZERO));
    return min(SLOW_SPACINGS * bodies[body].spacing, fall_time * length(frame.gravity));
}

// The steps of a mark in a metre.
fn mark_scale(body: u32) -> f32 {
    return MARK_STEPS / max(WINDOW * slow_speed(body), NEAR_ZERO);
}

fn steps_of(position: vec3<f32>, scale: f32) -> vec3<u32> {
    const WRAP = f32(1u << MARK_BITS);
    return vec3<u32>(fract(position * (scale / WRAP)) * WRAP) & vec3((1u << MARK_BITS) - 1u);
}

fn set_mark(particle: u32, position: vec3<f32>, scale: f32) {
    let bits = steps_of(position, scale) << MARK_SHIFTS;
    atomicStore(&counters[at.rest_marks + particle], bits.x | bits.y | bits.z);
}

// The square of how far a particle is from its mark, over what is allowed.
fn squared_drift(particle: u32, position: vec3<f32>, scale: f32) -> f32 {
    let apart = steps_of(position, scale) - (vec3(counter(at.rest_marks + particle)) >> MARK_SHIFTS);
    let steps = bitcast<vec3<i32>>(apart << vec3(32u - MARK_BITS)) >> vec3(32u - MARK_BITS);
    return square(vec3<f32>(steps) / MARK_STEPS);
}

// Once a frame, with the highest speed and drift of any particle. A window that starts wants new marks.
fn judge_rest(body: u32, speed: f32, drift: f32, is_troubled: bool) {
    var rest = rest_of(body);
    rest.time += frame.duration;
    rest.drift = max(rest.drift, drift);
    let is_steady = rest.drift <= rest.last_drift + MAX_GROWTH;
    rest.is_restful = rest.is_restful && is_steady;
    if !(speed <= MAX_BUZZ * slow_speed(body)) || drift > 1.0 || is_troubled || frame.may_sleep == 0u {
        rest = Rest();
    } else if rest.time >= WINDOW {
        rest = Rest(0.0, 0.0, rest.drift, is_steady);
    }
    set_rest(body, rest);
}
