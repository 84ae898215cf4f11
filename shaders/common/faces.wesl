// The triangles of the collision meshes.

import package::common::buffers::at;
import package::common::particles::{position_of, velocity_of};
import package::common::scratch::{scratch_at, set_scratch};
import package::common::topology::{duo_at, quad_at, reals_at};
import package::shared::FACE_WORDS;

struct Face {
    points: vec3<u32>,
    surface: u32,
    // Which of its corners and edges this triangle answers for, so that each is tested once.
    owns: u32,
}

fn face_at(index: u32) -> Face {
    let words = quad_at(at.faces + index * FACE_WORDS);
    return Face(words.xyz, words.w >> 16u, words.w & 0xffffu);
}

fn corners_of(face: Face) -> mat3x3<f32> {
    return mat3x3(position_of(face.points.x), position_of(face.points.y), position_of(face.points.z));
}

fn speeds_of(face: Face) -> mat3x3<f32> {
    return mat3x3(velocity_of(face.points.x), velocity_of(face.points.y), velocity_of(face.points.z));
}

fn rest_middle(face: u32) -> vec3<f32> {
    return reals_at(at.faces + face * FACE_WORDS + 4u).xyz;
}

// The first of the three entries in `scratch` that a face of a body or skin has.
fn path_entry(face: u32) -> u32 {
    return at.paths + 3u * duo_at(at.faces + face * FACE_WORDS + 6u).y;
}

// Where the last collision detection took a face's first corner to be heading.
struct AssumedPath {
    start: vec3<f32>,
    // How far it may stray from that before the pairs are stale, m.
    allowance: f32,
    velocity: vec3<f32>,
    // How far it may have strayed by the time that this is noticed.
    limit: f32,
}

fn assumed_path(face: u32) -> AssumedPath {
    let place = scratch_at(path_entry(face));
    let course = scratch_at(path_entry(face) + 1u);
    return AssumedPath(place.xyz, place.w, course.xyz, course.w);
}

fn set_assumed_path(face: u32, path: AssumedPath) {
    set_scratch(path_entry(face), vec4(path.start, path.allowance));
    set_scratch(path_entry(face) + 1u, vec4(path.velocity, path.limit));
}

// The mean of a face's normals at the two ends of its path. Only self-contact keeps it.
fn mean_normal(face: u32) -> vec3<f32> {
    return scratch_at(path_entry(face) + 2u).xyz;
}

fn set_mean_normal(face: u32, normal: vec3<f32>) {
    set_scratch(path_entry(face) + 2u, vec4(normal, 0.0));
}
