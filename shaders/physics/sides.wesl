// Which side of each other two features belong on, and whether a pair should keep them there.

import package::common::body_state::center_of;
import package::common::buffers::{at, counter};
import package::common::clock::step_time;
import package::common::detection::LEAD_SUBSTEPS;
import package::common::math::{ZERO, direction};
import package::common::pace::pace_of;
import package::common::pairs::{Pair, earlier_pair, feature_surfaces, is_soft_on_rigid, keep_pair, surfaces_of};
import package::common::refinement::wish_for_substeps;
import package::common::sinks::way_out_for;
import package::common::surfaces::{are_tangled, is_character, surface_at};
import package::common::topology::reals_at;
import package::config::HAS_SELF_CONTACT;
import package::physics::closest::{Closest, closest, offset_between, separation};
import package::physics::cushions::{rate_for_approach, side_if_sunk};
import package::physics::cuts::is_cut;
import package::physics::rigid_contact::belongs_in_front;
import package::physics::shapes::{distance_to_collider, is_angular};
import package::shared::{
    CROSSED, DETECTIONS, EDGES, FORGIVING, FRESH, HARD, KINEMATIC, ONE_SIDED, RIGID, SENSING, SUNK, SWAPPED, Surface,
};

// Features nearer than this share of their thickness are flush, and their offset is no guide to a side.
const FLUSH = 0.5;
// Features that are first seen with a gap under this many tolerances may have overlapped all along.
const SUDDEN = 3.0;
// Within one surface, a thickness is at most this share of the distance at rest, so that nothing
// pushes in the rest shape.
const MAX_REST_SHARE = 0.5;
// A point is inside a collider once it is this share of the pair's distance deep, and not by rounding.
const BURIED_DEPTH = 0.05;
// A contact comes from inside a solid if the cosine between its normal and the inward normal of a
// feature's triangle is over these. An edge or a point also belongs to other triangles, and so gets more.
const BEHIND_FACE = 0.02;
const BEHIND_EDGE = 0.3;
const BEHIND_POINT = 0.8;
// Two rigid bodies' features lie in one plane within this share of their thickness.
const COPLANAR = 0.05;
// A normal is sideways, or head on, under and over these cosines with the line between two bodies.
const SIDEWAYS = 0.4;
const HEAD_ON = 0.8;

// The two features of a pair, in the coordinates of its second surface.
struct Features {
    x: mat4x3<f32>,
    near: Closest,
    // Of the first one's closest point, relative to the second's.
    velocity: vec3<f32>,
    // The normals of their triangles where those belong to a closed surface, and otherwise zero.
    outward: mat2x3<f32>,
}

fn rest_distance(points: vec4<u32>, flags: u32) -> f32 {
    let words = at.rest + points * 4u;
    let x = mat4x3(reals_at(words.x).xyz, reals_at(words.y).xyz, reals_at(words.z).xyz, reals_at(words.w).xyz);
    return length(x * closest(x, flags).weights);
}

// Whether the soft feature's closest point is inside this collider, which has a formula.
fn is_buried(pair: Pair, features: Features, kinematic: u32) -> bool {
    let x = features.x;
    let w = features.near.weights;
    let d = offset_between(x, features.near);
    let on_first = x[0] * w.x + select(ZERO, x[1] * w.y, (pair.flags & EDGES) != 0u);
    let soft = select(on_first, x[0] - d, (pair.flags & SWAPPED) != 0u);
    return distance_to_collider(kinematic, soft) < -BURIED_DEPTH * length(d);
}

fn is_from_inside(pair: Pair, features: Features, normal: vec3<f32>) -> bool {
    let edges = (pair.flags & EDGES) != 0u;
    return dot(normal, features.outward[1]) < select(-BEHIND_FACE, -BEHIND_EDGE, edges)
        || dot(normal, features.outward[0]) > select(BEHIND_POINT, BEHIND_EDGE, edges);
}

fn is_beside_cut(pair: Pair) -> bool {
    let edges = (pair.flags & EDGES) != 0u;
    let p = pair.points;
    return (is_cut(p.x) || (edges && is_cut(p.y))) && (is_cut(p.z) || is_cut(p.w) || (!edges && is_cut(p.y)));
}

// From the centre of the body with the second feature to that of the one with the first.
fn way_between(pair: Pair) -> vec3<f32> {
    let surfaces = feature_surfaces(pair);
    return direction(pair.shift + center_of(surface_at(surfaces.x).owner) - center_of(surface_at(surfaces.y).owner));
}

// Gives a pair its side, and keeps it if that makes sense. `later` is the second of its two surfaces.
//
// `&` and `|` join the conditions that load nothing. Each `&&` is a branch, and with them all here, Chromium's software
// driver takes minutes to compile this.
fn consider(found: Pair, features: Features, later: Surface) {
    var pair = found;
    let x = features.x;
    let near = features.near;
    let d = offset_between(x, near);
    pair.flags |= select(0u, ONE_SIDED, ((pair.flags & EDGES) == 0u) & any(features.outward[1] != ZERO));
    if HAS_SELF_CONTACT && surfaces_of(pair).x == surfaces_of(pair).y {
        let rest = rest_distance(pair.points, pair.flags);
        if rest <= later.rest_distance_filter {
            return;
        }
        pair.thickness = min(pair.thickness, MAX_REST_SHARE * rest);
    }
    let earlier = earlier_pair(pair.points, pair.flags);
    let is_new = all(earlier.normal == ZERO);
    let is_flush = length(d) < FLUSH * pair.thickness;
    let suggested = features.outward[1] - features.outward[0];
    let is_two_sided = all(suggested == ZERO);
    let surfaces = surfaces_of(pair);
    let is_tangled = (pair.flags & FRESH) != 0u || are_tangled(surfaces.x, surfaces.y, counter(DETECTIONS) & 1u);
    let is_untangling = is_two_sided & is_tangled & ((pair.flags & SENSING) == 0u);
    // A cut has to be free to shrink (`cuts.wesl`), and the pairs further off must not fight it.
    if is_untangling && is_beside_cut(pair) {
        return;
    }
    pair.flags |= select(0u, FORGIVING, is_untangling & ((pair.flags & FRESH) == 0u));
    // Things placed exactly against each other have no direction between them yet.
    var before = select(earlier.normal, select(d, suggested, is_flush & !is_two_sided), is_new);
    var buried = false;
    if (later.flags & KINEMATIC) != 0u && is_angular(later.owner) {
        // A collider with a formula knows which side is its inside, whatever happened before.
        if !is_flush {
            buried = is_buried(pair, features, later.owner);
            before = select(d, -d, buried);
        }
    } else if ((pair.flags & FRESH) == 0u) & !is_untangling {
        let way_out = way_out_for(pair, near.weights, counter(DETECTIONS) & 1u);
        pair.flags |= select(0u, SUNK, any(way_out != ZERO));
        before = side_if_sunk(pair, x, near, way_out, before);
    }
    @if(rigid)
    if belongs_in_front(pair, x, near, earlier.normal) {
        before = near.axis;
    }
    @if(rigid)
    if ((pair.flags & HARD) != 0u) & ((later.flags & RIGID) != 0u) & is_new {
        // Blocks that are stacked a little too close have their corners on each other's sides, which would wedge them.
        let way = way_between(pair);
        let facing = abs(dot(near.axis, way));
        if (length(d) < COPLANAR * pair.thickness) & (facing < SIDEWAYS) {
            return;
        }
        let is_sunk = near.inside & (facing > HEAD_ON) & (dot(d, way) < 0.0)
            & is_from_inside(pair, features, direction(d));
        before = select(before, way, is_sunk & ((pair.flags & FRESH) != 0u));
    }
    let apart = separation(x, near, direction(before), earlier.flags & CROSSED, pair.thickness);
    let acts = (pair.flags & SENSING) == 0u;
    if buried & (apart.distance > 0.0) {
        return;
    }
    // Closed surfaces meet only from outside. Anything else would lock an overlap in place.
    let is_sudden = is_new & (length(d) < pair.thickness + SUDDEN * pair.tolerance);
    // Nothing would bring back a point that is behind a two-sided face, so its side is never forgotten.
    let is_on_sheet = (pair.flags & (EDGES | ONE_SIDED)) == 0u;
    let may_forget = !is_on_sheet | (is_new & ((pair.flags & SUNK) == 0u));
    // Where the two cannot be inside each other, a normal that seems to be so is only that of a crumpled face.
    let is_at_cut = (pair.flags & SUNK) != 0u || is_cut(pair.points.x) || is_cut(pair.points.z);
    var may_overlap = is_sudden | is_tangled | is_at_cut;
    // A rigid edge crumples a soft face even where it has sunk in a little. What pushes the two apart locks nothing.
    @if(rigid)
    if is_soft_on_rigid(pair) {
        may_overlap = may_overlap && dot(apart.normal, way_between(pair)) <= SIDEWAYS;
    }
    if acts & ((may_forget & may_overlap) | is_character(later)) & is_from_inside(pair, features, apart.normal) {
        return;
    }
    let approach = -dot(features.velocity, apart.normal);
    if acts && (pair.flags & HARD) == 0u && apart.distance - pair.thickness < LEAD_SUBSTEPS * step_time() * approach {
        _ = wish_for_substeps(rate_for_approach(pair, approach), pace_of(surface_at(surfaces.x).owner).longest_step);
    }
    pair.normal = apart.normal;
    pair.flags |= select(0u, CROSSED, apart.distance < 0.0);
    keep_pair(pair, earlier);
}
