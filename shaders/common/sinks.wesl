// Which way out a point has, if a load has sunk it through another surface.
//
// A pair remembers which side its features belong on. But a point that slides while it is sunk comes to
// triangles that it has no such pair with, and would be taken to belong where it is. So each crossed pair
// also leaves its normal with its points, for the next collision detection and the substeps after that.

import package::common::buffers::{at, counter, counters};
import package::common::math::{ZERO, direction};
import package::common::pairs::{Pair, feature_surfaces, is_first_rigid, is_soft_on_rigid, surfaces_of};
import package::common::surfaces::{is_character, surface_at};
import package::shared::{EDGES, KINEMATIC, SOLID, SWAPPED};

// A word holds one more than the other surface, above three components of this many bits each.
const COMPONENT_BITS = 6u;
const COMPONENT_MASK = (1u << COMPONENT_BITS) - 1u;
const COMPONENT_STEPS = 31.0;
const SURFACE_SHIFT = 3u * COMPONENT_BITS;
const SHIFTS = vec3(0u, COMPONENT_BITS, 2u * COMPONENT_BITS);

// The two sides take turns, as those of the pairs do.
fn sink_word(point: u32, side: u32) -> u32 {
    return at.sinks + point * 2u + side;
}

// Of several, the highest word stays, which is the same in any order.
fn note_sink(point: u32, side: u32, surface: u32, way_out: vec3<f32>) {
    let steps = vec3<u32>((way_out + 1.0) * COMPONENT_STEPS + 0.5) << SHIFTS;
    atomicMax(&counters[sink_word(point, side)], ((surface + 1u) << SURFACE_SHIFT) | steps.x | steps.y | steps.z);
}

// Zero if the point has not sunk into this surface.
fn way_out_of(point: u32, side: u32, surface: u32) -> vec3<f32> {
    let word = counter(sink_word(point, side));
    let way_out = vec3<f32>((vec3(word) >> SHIFTS) & vec3(COMPONENT_MASK)) / COMPONENT_STEPS - 1.0;
    return select(ZERO, way_out, word >> SURFACE_SHIFT == surface + 1u);
}

fn forget_sink(point: u32, side: u32) {
    atomicStore(&counters[sink_word(point, side)], 0u);
}

// Of each of a pair's features, the point with the most weight at the contact.
fn leading_points(pair: Pair, w: vec4<f32>) -> vec2<u32> {
    let edges = (pair.flags & EDGES) != 0u;
    let first = select(pair.points.x, pair.points.y, edges && w.y > w.x);
    let of_last_two = select(pair.points.z, pair.points.w, w.w < w.z);
    return vec2(first, select(of_last_two, pair.points.y, !edges && w.y < min(w.z, w.w)));
}

// For each of its features, the surface of the other one.
fn opposite_surfaces(pair: Pair) -> vec2<u32> {
    return feature_surfaces(pair).yx;
}

fn note_sunk_pair(pair: Pair, weights: vec4<f32>, side: u32, normal: vec3<f32>) {
    let points = leading_points(pair, weights);
    note_sink(points.x, side, opposite_surfaces(pair).x, normal);
    note_sink(points.y, side, opposite_surfaces(pair).y, -normal);
}

// The normal that a pair's points call for, or zero if neither has sunk.
fn way_out_for(pair: Pair, weights: vec4<f32>, side: u32) -> vec3<f32> {
    let points = leading_points(pair, weights);
    let others = opposite_surfaces(pair);
    var of_first = way_out_of(points.x, side, others.x);
    var of_second = way_out_of(points.y, side, others.y);
    // A rigid body's edges and faces are long. A soft one may be wrapped round their far corner, and be sunk into
    // another side there.
    @if(rigid)
    if is_soft_on_rigid(pair) {
        of_first = select(of_first, ZERO, is_first_rigid(pair) && (pair.flags & EDGES) != 0u);
        of_second = select(ZERO, of_second, is_first_rigid(pair));
    }
    // So may a mesh collider's be, where a solid sinks far enough to reach round them. A character's are all short.
    let collider = surface_at(surfaces_of(pair).y);
    let is_on_mesh = (collider.flags & KINEMATIC) != 0u && !is_character(collider);
    if is_on_mesh && (pair.flags & SWAPPED) == 0u && (surface_at(surfaces_of(pair).x).flags & SOLID) != 0u {
        of_second = ZERO;
    }
    return direction(of_first - of_second);
}
