// Triangles that cut each other. Pairs keep things on the side that they are on, so they cannot undo that.
//
// A closed surface knows its inside, and `find_buried` pushes out what is there. Between two-sided
// surfaces, the curve along which they cut is pulled shorter until it is gone (Volino and Magnenat-Thalmann
// 2006, "Resolving surface collisions through intersection contour minimization"), and the pairs
// beside the curve let it pass.

import package::common::buffers::{at, counter, counters, frame};
import package::common::faces::Face;
import package::common::math::{FAR, ZERO, column, direction, max_component, min_component, shorten, square};
import package::common::pairs::{Pair, keep_pair, pair_between};
import package::common::sinks::way_out_of;
import package::common::surfaces::{are_tangled, give_way, is_character, note_tangle, note_touch, surface_at};
import package::common::topology::reals_at;
import package::common::troubles::{note_cut, note_trouble};
import package::physics::closest::face_normal;
import package::physics::contact::spacing_for;
import package::physics::shapes::is_angular;
import package::shared::{
    CLOSED, DETECTIONS, FORGIVING, FRESH, HAS_FACE, KINEMATIC, RIPPED, SENSING, SOLID, STARTED_CUT, SWAPPED,
    UNTANGLING,
};

// A cut is worth a warning from this depth on, in spacings: where a side knows its inside, and elsewhere.
const DEEP_FORGIVEN_CUT = 0.3;
const DEEP_CUT = 0.1;
// Surfaces that cut at a grazing angle would be pulled without bound.
const MAX_PULL = 3.0;
// Edges whose squared sine is under this span no axis.
const MIN_AXIS = 1e-6;

fn cut_word(point: u32) -> u32 {
    return at.cuts + point / 32u;
}

// Whether a point belongs to a triangle that is being untangled.
fn is_cut(point: u32) -> bool {
    return ((counter(cut_word(point)) >> (point % 32u)) & 1u) != 0u;
}

fn mark_cut(points: vec3<u32>) {
    atomicOr(&counters[cut_word(points.x)], 1u << (points.x % 32u));
    atomicOr(&counters[cut_word(points.y)], 1u << (points.y % 32u));
    atomicOr(&counters[cut_word(points.z)], 1u << (points.z % 32u));
}

fn heights_over(x: mat3x3<f32>, y: mat3x3<f32>) -> vec3<f32> {
    return face_normal(y[1] - y[0], y[2] - y[0]) * (x - mat3x3(y[0], y[0], y[0]));
}

// False for most triangles that are only near each other. A segment has no plane, and all its heights are zero.
fn may_cut(x: mat3x3<f32>, y: mat3x3<f32>) -> bool {
    let of_x = heights_over(x, y);
    let of_y = heights_over(y, x);
    return any(of_x <= ZERO) && any(of_x >= ZERO) && any(of_y <= ZERO) && any(of_y >= ZERO);
}

// How far a point in a face's plane is from the nearest side. It is negative outside.
fn depth_within(p: vec3<f32>, y: mat3x3<f32>, normal: vec3<f32>) -> f32 {
    if frame.freedom.z == 0.0 {
        return min(dot(p - y[0], direction(y[1] - y[0])), dot(p - y[1], direction(y[0] - y[1])));
    }
    return min_component(vec3(
        dot(p - y[0], direction(cross(normal, y[1] - y[0]))),
        dot(p - y[1], direction(cross(normal, y[2] - y[1]))),
        dot(p - y[2], direction(cross(normal, y[0] - y[2]))),
    ));
}

// The way to move an edge of the triangle `x` so that less of the triangle cuts a face.
fn shortening(edge: vec3<f32>, x: mat3x3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let own = face_normal(x[1] - x[0], x[2] - x[0]);
    var along = direction(cross(normal, own));
    along *= sign(dot(along, cross(own, edge)));
    return shorten(along - normal * (dot(edge, along) / dot(edge, normal)), MAX_PULL);
}

fn point_of(face: Face, k: u32) -> u32 {
    return select(select(face.points.x, face.points.y, k == 1u), face.points.z, k == 2u);
}

// Returns how deep the edge of `a` that starts at corner `k` goes through `b`, or zero. If `pair` is
// UNTANGLING, a copy of it is kept that pulls them apart.
fn pierce(a: Face, x: mat3x3<f32>, k: u32, b: Face, y: mat3x3<f32>, pair: Pair) -> f32 {
    let ends = vec2(point_of(a, k), point_of(a, (k + 1u) % 3u));
    let start = column(x, k);
    let edge = column(x, (k + 1u) % 3u) - start;
    let normal = face_normal(y[1] - y[0], y[2] - y[0]);
    let heights = dot(start - y[0], normal) + vec2(0.0, dot(edge, normal));
    let is_joined = any(ends.xxx == b.points) || any(ends.yyy == b.points);
    if is_joined || (b.owns & HAS_FACE) == 0u || !(sign(heights.x) * sign(heights.y) < 0.0) {
        return 0.0;
    }
    let share = heights.x / (heights.x - heights.y);
    let within = depth_within(start + edge * share, y, normal);
    if within <= 0.0 {
        return 0.0;
    }
    if (pair.flags & UNTANGLING) != 0u {
        let pull = shortening(edge, x, normal);
        var pulling = pair;
        pulling.points = vec4(select(ends.x, ends.y, share > 0.5), b.points);
        pulling.normal = direction(pull);
        pulling.thickness = length(pull);
        keep_pair(pulling, Pair());
    }
    return min(within, min(abs(heights.x), abs(heights.y)));
}

fn overlap_along(axis: vec3<f32>, x: mat3x3<f32>, y: mat3x3<f32>) -> f32 {
    let of_x = direction(axis) * x;
    let of_y = direction(axis) * y;
    let overlap = min(max_component(of_x) - min_component(of_y), max_component(of_y) - min_component(of_x));
    return select(FAR, overlap, square(axis) > MIN_AXIS);
}

fn side_of(x: mat3x3<f32>, k: u32) -> vec3<f32> {
    return direction(column(x, (k + 1u) % 3u) - column(x, k));
}

// The shortest move that parts two triangles, which is along a normal or across two edges (the separating
// axis theorem). An edge that grazes a face goes through it far from its own ends, yet is not deep.
fn penetration(x: mat3x3<f32>, y: mat3x3<f32>) -> f32 {
    var least = overlap_along(cross(side_of(x, 0u), side_of(x, 1u)), x, y);
    least = min(least, overlap_along(cross(side_of(y, 0u), side_of(y, 1u)), x, y));
    for (var k = 0u; k < 9u; k++) {
        least = min(least, overlap_along(cross(side_of(x, k / 3u), side_of(y, k % 3u)), x, y));
    }
    return least;
}

// Pairs are already pushing such a triangle back.
fn has_sunk(face: Face, surface: u32) -> bool {
    let side = counter(DETECTIONS) & 1u;
    return any(way_out_of(face.points.x, side, surface) != ZERO)
        || any(way_out_of(face.points.y, side, surface) != ZERO)
        || any(way_out_of(face.points.z, side, surface) != ZERO);
}

// Whether two triangles of one surface have different corners in one place at rest, as across a rip. Pairs have
// no thickness there, so the two edges slide through each other freely.
fn are_lips(a: Face, b: Face) -> bool {
    var are_twins = false;
    for (var k = 0u; k < 9u; k++) {
        let points = vec2(point_of(a, k / 3u), point_of(b, k % 3u));
        let words = at.rest + points * 4u;
        are_twins |= points.x != points.y && all(reals_at(words.x).xyz == reals_at(words.y).xyz);
    }
    return are_twins;
}

// `x` and `y` are the corners, in the coordinates of the second surface.
fn look_for_cut(a: Face, x: mat3x3<f32>, b: Face, y: mat3x3<f32>) {
    @if(fabric)
    if a.surface == b.surface && (surface_at(a.surface).flags & RIPPED) != 0u && are_lips(a, b) {
        return;
    }
    var pair = pair_between(a.surface, b.surface);
    let first = surface_at(a.surface);
    let second = surface_at(b.surface);
    let either = first.flags | second.flags;
    let has_inside = (either & CLOSED) != 0u && a.surface != b.surface
        && ((either & KINEMATIC) == 0u || is_character(second));
    let is_on_mesh = (second.flags & KINEMATIC) != 0u && !is_angular(second.owner);
    let have_faces = (a.owns & b.owns & HAS_FACE) != 0u && frame.freedom.z != 0.0;
    let are_sheets = have_faces && ((either & SOLID) == 0u || is_on_mesh);
    let side = counter(DETECTIONS) & 1u;
    let are_two_sided = (either & CLOSED) == 0u || (a.surface == b.surface && (either & SOLID) == 0u);
    // Once they are being untangled, that goes on until the last cut is gone. Until then the pairs get their chance.
    let were_tangled = are_two_sided && ((pair.flags & FRESH) != 0u || are_tangled(a.surface, b.surface, side));
    let is_held = !were_tangled && (has_sunk(a, b.surface) || has_sunk(b, a.surface));
    let untangles = are_sheets && !has_inside && !is_held && (pair.flags & SENSING) == 0u;
    pair.flags |= select(0u, UNTANGLING, untangles);
    var depth = 0.0;
    for (var k = 0u; k < 3u; k++) {
        depth = max(depth, pierce(a, x, k, b, y, pair));
    }
    pair.flags |= SWAPPED;
    for (var k = 0u; k < 3u; k++) {
        depth = max(depth, pierce(b, y, k, a, x, pair));
    }
    if depth == 0.0 {
        return;
    }
    if (pair.flags & SENSING) != 0u {
        note_touch(a.surface, b.surface);
        return;
    }
    if has_inside || (were_tangled && untangles) {
        mark_cut(a.points);
        mark_cut(b.points);
    }
    if frame.freedom.z != 0.0 {
        depth = min(depth, penetration(x, y));
    }
    let harmless = select(DEEP_CUT, DEEP_FORGIVEN_CUT, (pair.flags & FORGIVING) != 0u);
    let is_deep = depth > harmless * spacing_for(pair.tolerance);
    if are_two_sided && untangles && (is_deep || were_tangled) {
        // For the next collision detection, since other threads are reading this one's table.
        note_tangle(a.surface, b.surface, 1u - side);
    }
    if is_deep {
        if !give_way(first, second) {
            note_cut(first.owner, b.surface);
            note_trouble(first.owner, select(0u, STARTED_CUT, (pair.flags & FRESH) != 0u));
        }
        if has_inside {
            note_tangle(a.surface, b.surface, side);
        }
    }
}
