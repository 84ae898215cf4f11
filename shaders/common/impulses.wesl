// What the contact passes and the particle passes tell each other.
//
// All contacts are solved at once, so each may use only its share of a particle's mass. That is mass
// splitting (Tonge et al. 2012, "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation").
// A contact that is about to act adds its weight to a count, and acts from the next substep on.

import package::common::buffers::at;
import package::common::math::nearest_integers;
import package::common::scratch::{scratch_at, set_scratch};
import package::common::sums::{add_steps, steps_at};

// Fixed-point steps in 1 m/s, and in one share. Integers add up alike in any order.
const SPEED_STEPS = 524288.0;
const SHARE_STEPS = 1024.0;
// The most that one contact changes a velocity by, m/s: about half of what overflows the sum.
const MAX_CHANGE = 2000.0;
const FINE_BITS = 12u;

// What all its contacts do to a point in a substep.
struct Push {
    // Of its velocity.
    change: vec3<f32>,
    // How many contacts share its mass.
    shares: f32,
}

// The share count, then the change of velocity.
fn impulse_steps(change: vec3<f32>, weight: f32) -> vec4<u32> {
    let steps = vec4(ceil(abs(weight) * SHARE_STEPS), clamp(change, vec3(-MAX_CHANGE), vec3(MAX_CHANGE)) * SPEED_STEPS);
    // In two parts, since `nearest_integers` takes only 22 bits.
    let coarse = nearest_integers(steps / f32(1u << FINE_BITS)) << vec4(FINE_BITS);
    return bitcast<vec4<u32>>(coarse + nearest_integers(steps - vec4<f32>(coarse)));
}

fn add_impulse(point: u32, inverse_mass: f32, impulse: vec3<f32>, weight: f32) {
    if weight != 0.0 && inverse_mass != 0.0 {
        add_steps(point, impulse_steps(impulse * (weight * inverse_mass), weight));
    }
}

fn summed_impulse(point: u32) -> Push {
    let steps = bitcast<vec4<i32>>(steps_at(point));
    return Push(vec3<f32>(steps.yzw) / SPEED_STEPS, f32(steps.x) / SHARE_STEPS);
}

// How a point will move if its contacts push as they did in the last substep.
struct Prediction {
    velocity: vec3<f32>,
    // Its inverse mass times the number of contacts that share it.
    split_inverse_mass: f32,
}

fn prediction_of(point: u32) -> Prediction {
    let entry = scratch_at(at.predictions + point);
    return Prediction(entry.xyz, entry.w);
}

fn set_prediction(point: u32, prediction: Prediction) {
    set_scratch(at.predictions + point, vec4(prediction.velocity, prediction.split_inverse_mass));
}

// From `finish` until the next `integrate`, a particle's last push lies in place of its prediction.
// Its change is for one second, since the next substep may have another length.
fn last_push(particle: u32) -> Push {
    let entry = scratch_at(at.predictions + particle);
    return Push(entry.xyz, entry.w);
}

fn set_last_push(particle: u32, push: Push) {
    set_scratch(at.predictions + particle, vec4(push.change, push.shares));
}

// What a constraint keeps from one substep to the next.
struct WarmStart {
    // A force, and not an impulse, since the next substep may have another length.
    force: vec3<f32>,
    // Whether it has claimed its share of the mass, and so may act.
    has_share: bool,
}

fn warm_start_at(entry: u32) -> WarmStart {
    let values = scratch_at(entry);
    return WarmStart(values.xyz, values.w != 0.0);
}

fn set_warm_start(entry: u32, start: WarmStart) {
    set_scratch(entry, vec4(start.force, f32(start.has_share)));
}
