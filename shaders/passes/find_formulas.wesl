// Pairs the corners and edges of the rigid bodies with the colliders that have a formula.

import package::common::body_state::center_of;
import package::common::buffers::{at, frame, kinematics};
import package::common::bvh::branch_at;
import package::common::clock::now;
import package::common::detection::horizon;
import package::common::faces::{Face, face_at};
import package::common::pace::is_asleep;
import package::common::pairs::{Pair, earlier_pair, keep_pair, pair_between};
import package::common::particles::particle_at;
import package::common::rigid::is_jointed_to;
import package::common::surfaces::surface_at;
import package::common::surveys::{near_colliders, survey_of};
import package::physics::cuts::point_of;
import package::physics::formula_pairs::{
    collider_velocity, formula_points, formula_separation, in_collider, meets_edges, nearest_on_edge,
};
import package::physics::margins::margin_of;
import package::shared::{CLUSTER_LEAVES, EDGES, HARD, MESH, NONE, OWNS_EDGE, RIGID, STAIRS, Surface};

// A point may stray by two speculative margins before the pairs are stale, and by a little more until that is seen.
const REACH_MARGINS = 2.5;

// `ends` are those of an edge, or a corner twice.
fn pair_with(common_part: Pair, collider: u32, ends: vec2<u32>, reach: f32) {
    var pair = common_part;
    let a = particle_at(ends.x);
    let b = particle_at(ends.y);
    let share = nearest_on_edge(collider, a.position + pair.shift, b.position + pair.shift);
    let p = mix(a.position, b.position, share) + pair.shift;
    let travel = (mix(a.velocity, b.velocity, share) - collider_velocity(collider, p)) * horizon();
    var treads = vec2(0.0);
    if kinematics[collider].shape == STAIRS {
        let span = in_collider(collider, p).x + vec2(-1.0, 1.0) * (reach + length(travel));
        let last = f32(kinematics[collider].steps) - 1.0;
        treads = clamp(floor(span / kinematics[collider].size.x), vec2(0.0), vec2(last));
    }
    for (var tread = treads.x; tread <= treads.y; tread += 1.0) {
        pair.points = formula_points(ends, collider, tread);
        let apart = formula_separation(pair.points, p);
        if apart.distance + min(dot(travel, apart.normal), 0.0) < reach {
            pair.normal = apart.normal;
            keep_pair(pair, earlier_pair(pair.points, pair.flags));
        }
    }
}

fn meet(face: Face, surface: Surface, collider: u32) {
    let it = kinematics[collider];
    let is_allowed = (it.member & surface.touches) != 0u && (it.touches & surface.member) != 0u;
    if it.shape == MESH || !is_allowed || is_jointed_to(surface, it.surface) {
        return;
    }
    var pair = pair_between(face.surface, it.surface);
    pair.flags |= HARD | EDGES;
    pair.thickness = surface.radius + it.rest_offset;
    let reach = pair.thickness + REACH_MARGINS * margin_of(surface);
    // A bit for each corner, and above those for each edge.
    let has_edges = meets_edges(collider);
    for (var left = face.owns & select(7u, 7u | (7u * OWNS_EDGE), has_edges); left != 0u; left &= left - 1u) {
        let k = firstTrailingBit(left);
        pair_with(pair, collider, vec2(point_of(face, k % 3u), point_of(face, (k + k / 3u) % 3u)), reach);
    }
}

// Whether none of a face's corners can reach a collider that the body's survey has left out.
fn is_within_survey(face: Face, surface: Surface) -> bool {
    var out = 0.0;
    for (var k = 0u; k < 3u; k++) {
        let corner = particle_at(point_of(face, k));
        out = max(out, distance(corner.position, center_of(surface.owner)) + length(corner.velocity) * horizon());
    }
    let reach = surface.radius + REACH_MARGINS * margin_of(surface) + frame.collider_speed * (now() + horizon());
    return out + reach < survey_of(surface.owner).distance_to_rest;
}

fn run(thread: u32) {
    let cluster = branch_at(0u, thread / CLUSTER_LEAVES);
    let leaf = thread % CLUSTER_LEAVES;
    if cluster.node + 1u + leaf >= cluster.after {
        return;
    }
    let face = face_at(cluster.first_face + leaf);
    let surface = surface_at(face.surface);
    if (surface.flags & RIGID) == 0u || is_asleep(surface.owner) {
        return;
    }
    let is_within = is_within_survey(face, surface);
    for (var word = 0u; word < at.collider_words; word++) {
        let every = NONE >> (32u - min(at.collider_count - 32u * word, 32u));
        for (var left = select(every, near_colliders(surface.owner, word), is_within); left != 0u; left &= left - 1u) {
            meet(face, surface, 32u * word + firstTrailingBit(left));
        }
    }
}
