// What the passes keep about a rigid body while they work out its velocity, and how they push it.
//
// Its contacts and joints are solved all at once, so each may use only its share of the body's mass and inertia
// (Tonge et al. 2012, "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation").

import package::common::buffers::{at, bodies, counter, counters};
import package::common::math::{outer, rotate, scaling, unrotate};
import package::common::particles::rotation_of;
import package::common::scratch::{scratch_at, set_scratch};
import package::common::topology::{list_of, word_at};
import package::common::wide_sums::{VECTOR_WORDS, add_wide_vector, take_wide_vector};
import package::config::HAS_RIGID;
import package::shared::{NONE, RIGID, RIGID_BODY, RIGID_STATE, RIGID_SUM_WORDS, Surface};

// A body's entries in `scratch`. The first three are motions, of two entries each.
// What the next to push it are to take its motion for, with how many they are and the iterations so far.
const EXPECTED = 0u;
// Its motion before the soft bodies have pushed it.
const UNTOUCHED = 2u;
// What soft bodies did to it in the last substep, for one second, and how many contacts and links they used.
const SOFT_PUSH = 4u;
// Its inverse moments of inertia, and its inverse mass.
const MOBILITY = 6u;
// Where it was when a window of `physics/rest.wesl` started: its centre, and its rotation.
const MARK = 7u;

// Its words in `counters`, after the sums of a motion: how many share it, among soft and among hard constraints.
const SOFT_SHARES = 2u * VECTOR_WORDS;
const HARD_SHARES = SOFT_SHARES + 1u;

// Or a change of one.
struct Motion {
    velocity: vec3<f32>,
    spin: vec3<f32>,
}

fn plus(motion: Motion, change: Motion, times: f32) -> Motion {
    return Motion(motion.velocity + change.velocity * times, motion.spin + change.spin * times);
}

fn is_rigid(body: u32) -> bool {
    return HAS_RIGID && bodies[body].structure == RIGID_BODY;
}

// The slot of one of the rigid bodies, counted from 0.
fn rigid_body(index: u32) -> u32 {
    return word_at(at.rigid_bodies + index);
}

fn rigid_entry(body: u32, entry: u32) -> vec4<f32> {
    return scratch_at(at.rigid_states + body * RIGID_STATE + entry);
}

fn set_rigid_entry(body: u32, entry: u32, values: vec4<f32>) {
    set_scratch(at.rigid_states + body * RIGID_STATE + entry, values);
}

fn motion_of(body: u32, entry: u32) -> Motion {
    return Motion(rigid_entry(body, entry).xyz, rigid_entry(body, entry + 1u).xyz);
}

// `notes` go beside the velocity and the spin.
fn set_motion(body: u32, entry: u32, motion: Motion, notes: vec2<f32>) {
    set_rigid_entry(body, entry, vec4(motion.velocity, notes.x));
    set_rigid_entry(body, entry + 1u, vec4(motion.spin, notes.y));
}

fn iterations_of(body: u32) -> f32 {
    return rigid_entry(body, EXPECTED + 1u).w;
}

fn sum_word(body: u32, word: u32) -> u32 {
    return at.rigid_sums + body * RIGID_SUM_WORDS + word;
}

// What has pushed it since this was last called.
fn take_pushes(body: u32) -> Motion {
    return Motion(take_wide_vector(sum_word(body, 0u)), take_wide_vector(sum_word(body, VECTOR_WORDS)));
}

// `word` is SOFT_SHARES or HARD_SHARES, here and in the next two.
fn claim_share(body: u32, word: u32) {
    if body != NONE {
        atomicAdd(&counters[sum_word(body, word)], 1u);
    }
}

fn shares_of(body: u32, word: u32) -> f32 {
    return f32(counter(sum_word(body, word)));
}

fn take_shares(body: u32, word: u32) -> f32 {
    return f32(atomicExchange(&counters[sum_word(body, word)], 0u));
}

// The change of spin that an angular impulse makes.
fn spin_from(body: u32, moment: vec3<f32>) -> vec3<f32> {
    let rotation = rotation_of(bodies[body].first);
    return rotate(rotation, rigid_entry(body, MOBILITY).xyz * unrotate(rotation, moment));
}

// A point of a rigid body. With the body NONE it stands still, and nothing moves it.
struct Lever {
    body: u32,
    // From the centre of mass.
    arm: vec3<f32>,
}

fn expected_velocity(lever: Lever) -> vec3<f32> {
    if lever.body == NONE {
        return vec3(0.0);
    }
    let motion = motion_of(lever.body, EXPECTED);
    return motion.velocity + cross(motion.spin, lever.arm);
}

// From an impulse there to the change of velocity there, for one share of the body:  1/m - [r]x I^-1 [r]x.
fn response_at(lever: Lever) -> mat3x3<f32> {
    if lever.body == NONE {
        return mat3x3<f32>();
    }
    let rotation = rotation_of(bodies[lever.body].first);
    let mobility = rigid_entry(lever.body, MOBILITY) * max(rigid_entry(lever.body, EXPECTED).w, 1.0);
    return scaling(mobility.w)
        + outer(cross(rotate(rotation, vec3(1.0, 0.0, 0.0)), lever.arm)) * mobility.x
        + outer(cross(rotate(rotation, vec3(0.0, 1.0, 0.0)), lever.arm)) * mobility.y
        + outer(cross(rotate(rotation, vec3(0.0, 0.0, 1.0)), lever.arm)) * mobility.z;
}

fn push_at(lever: Lever, impulse: vec3<f32>) {
    if lever.body != NONE && any(impulse != vec3(0.0)) {
        add_wide_vector(sum_word(lever.body, 0u), impulse * rigid_entry(lever.body, MOBILITY).w);
        add_wide_vector(sum_word(lever.body, VECTOR_WORDS), spin_from(lever.body, cross(lever.arm, impulse)));
    }
}

// Whether a surface is a rigid body's, which an attachment keeps from colliding with the surface in this slot.
fn is_jointed_to(surface: Surface, slot: u32) -> bool {
    if !HAS_RIGID || (surface.flags & RIGID) == 0u {
        return false;
    }
    let jointed = list_of(bodies[surface.owner].embedded, 0u);
    var is_listed = false;
    for (var word = jointed.x; word < jointed.y; word++) {
        is_listed = is_listed || word_at(word) == slot;
    }
    return is_listed;
}
