// The forces that `project_springs` leaves for `integrate`. Each particle has its own slots, and
// each slot has one writer, so nothing is added atomically.

import package::common::buffers::bodies;
import package::common::clock::now;
import package::common::math::{MAGNITUDE_BITS, nearest_integers};
import package::common::topology::word_at;
import package::common::words::{Duo, from_duo, to_duo};

@group(0) @binding(9) var<storage, read_write> forces: array<Duo>;

// A lattice's slots are in `physics/tiles.wesl`. A sheet has only the first of these, and the last
// two take two slots each.
const HELD_FORCE = 0u;
const FORCE = 1u;
const AREA = 3u;

// Added to the bits of a short force's largest component, so that it cannot round up to 2^17.
const ROUNDING_MARGIN = 0x80u;
// Less a force's biased exponent, that of the scale which puts it under 2^17.
const SCALE_EXPONENT = 270u;
// A smaller exponent would overflow that scale.
const MIN_EXPONENT = 17u;

fn slot_of(body: u32, particle: u32, slot: u32) -> u32 {
    return (bodies[body].slots + slot * bodies[body].count - bodies[body].first) + particle;
}

// Where a body's forces come from, also read once.
struct ForceSource {
    structure: u32,
    // Added to a particle's index, its first slot; and the step from there to its next.
    slots: u32,
    stride: u32,
    ramp: f32,
}

fn source_of(body: u32) -> ForceSource {
    let ramp = bodies[body].ramp + bodies[body].ramp_rate * now();
    return ForceSource(bodies[body].structure, slot_of(body, 0u, 0u), bodies[body].count, ramp);
}

// A force in one slot: three 18-bit integers that share an exponent. Rounding them costs at most
// four millionths of the largest, and infinity and NaN stay what they are.
//
//   first word:   x (18 bits), the upper 14 bits of z
//   second word:  y (18 bits), 2 unused, the lower 4 bits of z, the exponent (8 bits)
fn write_short(slot: u32, force: vec3<f32>) {
    let sizes = bitcast<vec3<u32>>(force) & vec3(MAGNITUDE_BITS);
    let exponent = clamp((max(sizes.x, max(sizes.y, sizes.z)) + ROUNDING_MARGIN) >> 23u, MIN_EXPONENT, 255u);
    let scaled = force * bitcast<f32>((SCALE_EXPONENT - exponent) << 23u);
    let steps = bitcast<vec3<u32>>(nearest_integers(vec4(scaled, 0.0)).xyz) << vec3(14u);
    forces[slot] = to_duo(vec2(steps.x | (steps.z >> 18u), steps.y | ((steps.z >> 6u) & 0xf00u) | exponent));
}

fn read_short(slot: u32) -> vec3<f32> {
    let words = from_duo(forces[slot]);
    let steps = bitcast<vec3<i32>>(vec3(words, (words.x << 18u) | ((words.y & 0xf00u) << 6u))) >> vec3(14u);
    return vec3<f32>(steps) * (bitcast<f32>((words.y & 0xffu) << 23u) / 65536.0);
}

// The sum of the slots in which elements have left their forces on a particle. `starts` is the word of a table that
// has each particle's first.
fn gathered(body: u32, starts: u32, particle: u32) -> vec3<f32> {
    let entry = starts + particle - bodies[body].first;
    let end = bodies[body].slots + word_at(entry + 1u);
    var force = vec3(0.0);
    for (var slot = bodies[body].slots + word_at(entry); slot < end; slot++) {
        force += read_short(slot);
    }
    return force;
}

// A force in full, in two slots.
fn write_full(body: u32, particle: u32, slot: u32, force: vec3<f32>) {
    let words = bitcast<vec3<u32>>(force);
    forces[slot_of(body, particle, slot)] = to_duo(words.xy);
    forces[slot_of(body, particle, slot + 1u)] = to_duo(words.zz);
}

fn read_full(body: u32, particle: u32, slot: u32) -> vec3<f32> {
    let xy = from_duo(forces[slot_of(body, particle, slot)]);
    return bitcast<vec3<f32>>(vec3(xy, from_duo(forces[slot_of(body, particle, slot + 1u)]).x));
}
