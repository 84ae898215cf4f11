// The impulse and its moment between every two surfaces that push each other, summed over the frame. They lie in
// a hash table with linear probing. Which entry a pair gets may differ from run to run, but not what is in it.

import package::common::body_state::origin_of;
import package::common::buffers::{at, bodies, counter, counters, frame};
import package::common::clock::velocity_kept;
import package::common::math::ZERO;
import package::common::surfaces::surface_at;
import package::common::wide_sums::{add_wide, add_wide_vector};
import package::shared::{
    KINEMATIC, LOST_WRENCH, NONE, WRENCH_IMPULSE, WRENCH_MOMENT, WRENCH_ORIGIN, WRENCH_PLACE, WRENCH_UNIT,
    WRENCH_WEIGHT, WRENCH_WORDS,
};

// A large odd number, which scatters neighbouring keys.
const SCATTER = 0x9e3779b1u;
// Keeps the sums finite where `velocity_decay` leaves nothing.
const MIN_KEPT = 1e-3;

// The first word of a key's entry, or NONE if the table is full.
fn entry_for(key: u32) -> u32 {
    let start = (key * SCATTER) >> 8u;
    for (var tries = 0u; tries < at.wrench_count;) {
        let word = at.wrenches + (start + tries) % at.wrench_count * WRENCH_WORDS;
        let found = counter(word);
        if found == key {
            return word;
        }
        if found == 0u {
            // Whether or not this takes it, the next look will tell.
            _ = atomicCompareExchangeWeak(&counters[word], 0u, key);
        } else {
            tries++;
        }
    }
    return NONE;
}

@if(!forces)
fn note_impulse(surfaces: vec2<u32>, point: vec3<f32>, impulse: vec3<f32>) {}

// The first of the `surfaces` is a body's or a skin's, and has got this impulse at this point from its origin.
@if(forces)
fn note_impulse(surfaces: vec2<u32>, point: vec3<f32>, impulse: vec3<f32>) {
    if frame.measures_forces == 0u || all(impulse == ZERO) || surfaces.x == surfaces.y {
        return;
    }
    let word = entry_for((surfaces.x | (surfaces.y << 16u)) + 1u);
    if word == NONE {
        atomicStore(&counters[LOST_WRENCH], frame.number);
        return;
    }
    let body = surface_at(surfaces.x).owner;
    let other = surface_at(surfaces.y);
    // In units of the lighter one's mass, an impulse is a speed, whatever the scale of the scene.
    let unit = min(bodies[body].mass, bodies[select(other.owner, body, (other.flags & KINEMATIC) != 0u)].mass);
    if counter(word + WRENCH_UNIT) == 0u {
        let origin = bitcast<vec3<u32>>(origin_of(body));
        atomicStore(&counters[word + WRENCH_UNIT], bitcast<u32>(unit));
        atomicStore(&counters[word + WRENCH_ORIGIN], origin.x);
        atomicStore(&counters[word + WRENCH_ORIGIN + 1u], origin.y);
        atomicStore(&counters[word + WRENCH_ORIGIN + 2u], origin.z);
    }
    // A contact meets only the share of each substep's weight that the decay has left.
    let speed = impulse / (unit * max(velocity_kept(), MIN_KEPT));
    add_wide_vector(word + WRENCH_IMPULSE, speed);
    add_wide_vector(word + WRENCH_MOMENT, cross(point, speed));
    add_wide_vector(word + WRENCH_PLACE, point * length(speed));
    add_wide(word + WRENCH_WEIGHT, length(speed));
}
