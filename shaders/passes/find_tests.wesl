// From two triangles whose boxes meet, to the few of their fifteen tests that are worth making.
// A corner or an edge is ruled out if it stays beyond one of the planes around the other triangle.

import package::common::candidates::{TEST_SHIFT, reserve, set_candidate};
import package::common::detection::{horizon, is_rough};
import package::common::faces::{corners_of, face_at, speeds_of};
import package::common::math::{ZERO, bits_of, direction, square};
import package::common::surfaces::{surface_at, surface_origin};
import package::physics::closest::face_normal;
import package::physics::cuts::{look_for_cut, may_cut};
import package::physics::margins::{Margins, margins_between};
import package::shared::{HAS_FACE, LONE_POINT, OWNS_EDGE, SHARP_EDGE, SOLID, TEST_LIST};

// Bit k of the result asks for test k: a's corners on b, b's corners on a, then the nine edge pairs.
// The `owns` have only the corners and edges that are left.
fn tests_between(a: u32, b: u32, both_solid: bool) -> u32 {
    let corners = select(0u, a & 7u, (b & HAS_FACE) != 0u) | select(0u, (b & 7u) << 3u, (a & HAS_FACE) != 0u);
    let sides = vec3(1u, 2u, 4u);
    // Two flat edges of solids cannot meet before a corner does.
    let sharp = (select(vec3(7u), vec3(a / SHARP_EDGE), both_solid) & sides) != vec3(0u);
    let others = vec3(b / OWNS_EDGE) & select(vec3(b / SHARP_EDGE), vec3(7u), sharp) & vec3(7u);
    let edges = select(vec3(0u), others << vec3(6u, 9u, 12u), (vec3(a / OWNS_EDGE) & sides) != vec3(0u));
    // A face's own test covers its edges against a lone point.
    let covered = ((a | b) & LONE_POINT) != 0u && ((a | b) & HAS_FACE) != 0u;
    return corners | select(edges.x | edges.y | edges.z, 0u, covered);
}

// A triangle now, and how far its corners are heading.
struct Path {
    x: mat3x3<f32>,
    moves: mat3x3<f32>,
}

// How far each corner lies along `along` from `start`: the minimum of now and later.
fn lead(a: Path, start: vec3<f32>, along: vec3<f32>) -> vec3<f32> {
    return along * a.x + min(along * a.moves, ZERO) - dot(along, start);
}

// Keeps the most by which each corner and each edge stays beyond a plane, given one more plane's `leads`.
fn rule_out(leads: vec3<f32>, margin: f32, corners: ptr<function, vec3<f32>>, edges: ptr<function, vec3<f32>>) {
    *corners = max(*corners, leads - margin);
    *edges = max(*edges, min(leads, leads.yzx));
}

// The bits of `owns` for a's corners and edges that stay clear of b. Both are seen from b's middle
// as it moves, and what is left of b's own motion widens the margins.
fn clear_of(own: Path, b: Path, margins: Margins) -> u32 {
    let mean = (b.moves[0] + b.moves[1] + b.moves[2]) * (1.0 / 3.0);
    let a = Path(own.x, own.moves - mat3x3(mean, mean, mean));
    let stir = sqrt(max(square(b.moves[0] - mean), max(square(b.moves[1] - mean), square(b.moves[2] - mean))));
    let n = face_normal(b.x[1] - b.x[0], b.x[2] - b.x[0]);
    let height = n * a.x - dot(n, b.x[0]);
    let above = height + min(n * a.moves, ZERO);
    let below = -height - max(n * a.moves, ZERO);
    var corners = max(above, below) - margins.reach;
    var edges = max(min(above, above.yzx), min(below, below.yzx));
    let aside = min(margins.aside, margins.reach);
    rule_out(lead(a, b.x[0], direction(cross(b.x[1] - b.x[0], n))), aside, &corners, &edges);
    rule_out(lead(a, b.x[1], direction(cross(b.x[2] - b.x[1], n))), aside, &corners, &edges);
    rule_out(lead(a, b.x[2], direction(cross(b.x[0] - b.x[2], n))), aside, &corners, &edges);
    return bits_of(corners > vec3(stir)) | (bits_of(edges > vec3(margins.reach + stir)) * OWNS_EDGE);
}

// The same for a's corners that are also b's.
fn joined_to(a: vec3<u32>, b: vec3<u32>) -> u32 {
    return bits_of(a == b) | bits_of(a == b.yzx) | bits_of(a == b.zxy);
}

fn run(faces: vec2<u32>) {
    let a = face_at(faces.x);
    let b = face_at(faces.y);
    let first = surface_at(a.surface);
    let second = surface_at(b.surface);
    let shift = surface_origin(first) - surface_origin(second);
    let x = corners_of(a) + mat3x3(shift, shift, shift);
    let y = corners_of(b);
    if may_cut(x, y) {
        look_for_cut(a, x, b, y);
    }
    let span = horizon();
    let path_a = Path(x, speeds_of(a) * span);
    let path_b = Path(y, speeds_of(b) * span);
    let margins = margins_between(a, b, first, second);
    let are_solid = (first.flags & second.flags & SOLID) != 0u && !is_rough();
    let left_of_a = a.owns & ~(clear_of(path_a, path_b, margins) | joined_to(a.points, b.points));
    let left_of_b = b.owns & ~(clear_of(path_b, path_a, margins) | joined_to(b.points, a.points));
    var tests = tests_between(left_of_a, left_of_b, are_solid);
    if tests != 0u {
        for (var index = reserve(TEST_LIST, countOneBits(tests)); tests != 0u; index++) {
            set_candidate(TEST_LIST, index, vec2(faces.x, faces.y | (firstTrailingBit(tests) << TEST_SHIFT)));
            tests &= tests - 1u;
        }
    }
}
