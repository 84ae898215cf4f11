// The narrow phase: keeps the point-face and edge-edge pairs that can touch before the next collision
// detection. A pair that the last one also had keeps its side and its impulse.

import package::common::candidates::{EDGE_TESTS, SWAPPED_TESTS, TEST_SHIFT};
import package::common::detection::horizon;
import package::common::faces::{corners_of, face_at, speeds_of};
import package::common::math::{ZERO, column, direction, max_component};
import package::common::pairs::pair_between;
import package::common::surfaces::surface_at;
import package::physics::closest::{Closest, closest, face_normal, offset_between};
import package::physics::margins::{Margins, margins_between};
import package::physics::sides::{Features, consider};
import package::shared::{CLOSED, EDGES, KINEMATIC, SOLID, SWAPPED};

// Which corners test `test` takes: of the first triangle in xy, and of the second in zw.
fn corners_for(test: u32) -> vec4<u32> {
    let i = select(test, test / 3u + 1u, test >= EDGE_TESTS);
    return vec4(i, i + 1u, test, test + 1u) % 3u;
}

fn points_for(test: u32, a: vec3<u32>, b: vec3<u32>) -> vec4<u32> {
    let k = corners_for(test);
    let of_a = select(select(vec2(a.x), vec2(a.y), k.xy == vec2(1u)), vec2(a.z), k.xy == vec2(2u));
    let of_b = select(select(vec2(b.x), vec2(b.y), k.zw == vec2(1u)), vec2(b.z), k.zw == vec2(2u));
    return select(
        select(vec4(of_a.x, b), vec4(of_b.x, a), test >= SWAPPED_TESTS),
        vec4(of_a, of_b),
        test >= EDGE_TESTS,
    );
}

fn places_for(test: u32, a: mat3x3<f32>, b: mat3x3<f32>) -> mat4x3<f32> {
    let k = corners_for(test);
    let swapped = test >= SWAPPED_TESTS && test < EDGE_TESTS;
    let edges = test >= EDGE_TESTS;
    return mat4x3(
        select(column(a, k.x), column(b, k.z), swapped),
        select(select(b[0], a[0], swapped), column(a, k.y), edges),
        select(select(b[1], a[1], swapped), column(b, k.z), edges),
        select(select(b[2], a[2], swapped), column(b, k.w), edges),
    );
}

// Whether two features come within reach, going from `x` to `end`. They cannot if they stay apart
// along the one direction that separates them now.
fn may_meet(x: mat4x3<f32>, end: mat4x3<f32>, near: Closest, kind: u32, margins: Margins) -> bool {
    let d = offset_between(x, near);
    let along = direction(d) * end;
    let later = select(
        along.x - max_component(along.yzw),
        min(along.x, along.y) - max(along.z, along.w),
        kind == EDGES,
    );
    let beside = d - near.axis * dot(d, near.axis);
    let beside_later = dot(offset_between(end, near), direction(beside));
    return min(length(d), later) <= margins.reach
        && (near.inside || min(length(beside), beside_later) <= margins.aside);
}

fn run(entry: vec2<u32>) {
    let a = face_at(entry.x);
    let b = face_at(entry.y & ((1u << TEST_SHIFT) - 1u));
    let test = entry.y >> TEST_SHIFT;
    let first = surface_at(a.surface);
    let second = surface_at(b.surface);
    var pair = pair_between(a.surface, b.surface);
    let x = corners_of(a) + mat3x3(pair.shift, pair.shift, pair.shift);
    let y = corners_of(b);
    let span = horizon();
    let kind = select(0u, EDGES, test >= EDGE_TESTS);
    let places = places_for(test, x, y);
    let near = closest(places, kind);
    let speeds = places_for(test, speeds_of(a), speeds_of(b));
    let velocity = offset_between(speeds, near);
    let ends = places + speeds * span;
    pair.points = points_for(test, a.points, b.points);
    let joined = any(pair.points.zw == pair.points.xx) || (kind == EDGES && any(pair.points.zw == pair.points.yy));
    if joined || !may_meet(places, ends, near, kind, margins_between(a, b, first, second)) {
        return;
    }
    // A limp balloon also meets itself from the inside. Crushed on a mesh, its faces may point any way.
    let is_on_mesh = (second.flags & (KINEMATIC | CLOSED)) == KINEMATIC;
    let hollow = (a.surface == b.surface || is_on_mesh) && (first.flags & SOLID) == 0u;
    let out_of_a = select(ZERO, face_normal(x[1] - x[0], x[2] - x[0]), (first.flags & CLOSED) != 0u && !hollow);
    let out_of_b = select(ZERO, face_normal(y[1] - y[0], y[2] - y[0]), (second.flags & CLOSED) != 0u && !hollow);
    // The point of a point-face pair comes first. The second triangle is the collider's, if any.
    let swapped = test >= SWAPPED_TESTS && test < EDGE_TESTS;
    pair.flags |= kind | select(0u, SWAPPED, swapped);
    pair.shift = select(pair.shift, -pair.shift, swapped);
    let outward = mat2x3(select(out_of_a, out_of_b, swapped), select(out_of_b, out_of_a, swapped));
    consider(pair, Features(places, near, velocity, outward), second);
}
