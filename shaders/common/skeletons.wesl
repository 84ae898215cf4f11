// The characters' poses, and the points that they carry. `src/cook/character/terms.rs` explains the terms, and
// `src/solver/resident/character.rs` lays a pose out.

import package::common::buffers::at;
import package::common::scratch::scratch_at;
import package::common::topology::{duo_at, list_of, reals_at};
import package::shared::{CARRY_PIVOT, CARRY_SHIFT, CARRY_TURN, NONE, POSE_ORIGIN, TERM_WORDS};

// What a character's points are relative to. It is the `base` of its kinematic frame.
fn pose_origin(pose: u32) -> vec3<f32> {
    return scratch_at(at.poses + pose + POSE_ORIGIN).xyz;
}

// The rows of a node's matrix, which start at this entry, times a vector.
fn moved_by(entry: u32, vector: vec4<f32>) -> vec3<f32> {
    return vector * mat3x4(scratch_at(entry), scratch_at(entry + 1u), scratch_at(entry + 2u));
}

// Where a point is at the start of the frame and at its end.
struct Travel {
    start: vec3<f32>,
    end: vec3<f32>,
}

// `terms` is a table of lists, with one for each point.
fn skinned_travel(pose: u32, terms: u32, point: u32) -> Travel {
    let first = at.poses + pose;
    let list = list_of(terms, point);
    var sum = Travel();
    for (var word = list.x; word < list.y; word += TERM_WORDS) {
        let entries = duo_at(word);
        let vector = reals_at(word + 2u);
        var weights = vec2(1.0);
        if entries.y != NONE {
            weights = scratch_at(first + entries.y).xy;
        }
        sum.start += moved_by(first + entries.x, vector) * weights.x;
        sum.end += moved_by(first + entries.x + 3u, vector) * weights.y;
    }
    return sum;
}

// The part of a character's motion that what it wears does not feel: a turn about `pivot`, and then a shift.
struct Carry {
    turn: vec4<f32>,
    pivot: vec3<f32>,
    // The shift, as a move of a body's origin by whole grains, and the rest.
    of_origin: vec3<f32>,
    of_particles: vec3<f32>,
}

fn carry_of(pose: u32, grain: f32) -> Carry {
    let first = at.poses + pose;
    let shift = scratch_at(first + CARRY_SHIFT).xyz;
    let whole = trunc(shift / grain) * grain;
    return Carry(scratch_at(first + CARRY_TURN), scratch_at(first + CARRY_PIVOT).xyz, whole, shift - whole);
}
