// What the GPU keeps about each body as a whole. `fit_bodies` brings it up to date once a frame.

import package::common::scratch::{scratch_at, set_scratch};
import package::shared::{BODY_STATE, CENTER, ORIGIN, SHIFT, SPIN, VELOCITY};

// A body whose cells have been inside out for this long, s, is given the soft barrier: see `physics/barriers.wesl`.
const MAX_INVERTED_TIME = 0.1;

fn body_entry(body: u32, entry: u32) -> vec4<f32> {
    return scratch_at(body * BODY_STATE + entry);
}

fn set_body_entry(body: u32, entry: u32, values: vec4<f32>) {
    set_scratch(body * BODY_STATE + entry, values);
}

// Positions are stored relative to this, so that they stay small wherever the body goes.
fn origin_of(body: u32) -> vec3<f32> {
    return body_entry(body, ORIGIN).xyz;
}

// A body whose numbers have stopped being finite stays where it is.
fn is_frozen(body: u32) -> bool {
    return body_entry(body, ORIGIN).w != 0.0;
}

fn set_origin(body: u32, origin: vec3<f32>, frozen: bool) {
    set_body_entry(body, ORIGIN, vec4(origin, f32(frozen)));
}

// How far the origin moved at the start of this frame.
fn shift_of(body: u32) -> vec3<f32> {
    return body_entry(body, SHIFT).xyz;
}

// For how many seconds it has had cells inside out.
fn inverted_time(body: u32) -> f32 {
    return body_entry(body, SHIFT).w;
}

// Whether the steep barrier has failed to turn them back, and the soft one has not yet opened them all.
fn is_recovering(body: u32) -> bool {
    return inverted_time(body) >= MAX_INVERTED_TIME;
}

fn set_shift(body: u32, shift: vec3<f32>, inverted_for: f32) {
    set_body_entry(body, SHIFT, vec4(shift, inverted_for));
}

// The centre of mass, relative to the origin.
fn center_of(body: u32) -> vec3<f32> {
    return body_entry(body, CENTER).xyz;
}

// When it was last damped, in seconds from the start of the frame. The centre was found then.
fn damped_at(body: u32) -> f32 {
    return body_entry(body, CENTER).w;
}

fn set_damped_at(body: u32, time: f32) {
    set_body_entry(body, CENTER, vec4(center_of(body), time));
}

struct RigidMotion {
    velocity: vec3<f32>,
    // For how many seconds the body has not been in free flight.
    standing_time: f32,
    spin: vec3<f32>,
    // The share of all other motion that the body is about to lose.
    damped_share: f32,
}

fn rigid_motion_of(body: u32) -> RigidMotion {
    let linear = body_entry(body, VELOCITY);
    let angular = body_entry(body, SPIN);
    return RigidMotion(linear.xyz, linear.w, angular.xyz, angular.w);
}

fn set_rigid_motion(body: u32, motion: RigidMotion) {
    set_body_entry(body, VELOCITY, vec4(motion.velocity, motion.standing_time));
    set_body_entry(body, SPIN, vec4(motion.spin, motion.damped_share));
}
