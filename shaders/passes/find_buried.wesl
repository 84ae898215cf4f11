// Points that lie inside a closed surface: in a sensor, which is then touched, or in a solid, which
// pushes them out through its nearest face. Two solids are looked into when either is fresh, and
// while a pair between them is crossed.
//
// As the last pass that finds pairs, it also carries over those of the sleeping bodies.

import package::common::body_state::center_of;
import package::common::buffers::{at, counter, frame};
import package::common::bvh::{meets, node_at};
import package::common::clock::round_number;
import package::common::faces::{corners_of, face_at};
import package::common::math::{FAR, ZERO, direction, max_component, min_component, square};
import package::common::pace::is_asleep;
import package::common::pairs::{earlier_pair, keep_pair, latest_slot, pair_at, pair_between, surfaces_of};
import package::common::particles::position_of;
import package::common::surfaces::{is_character, is_fresh, note_touch, surface_at, surface_origin, tangles_of};
import package::common::topology::duo_at;
import package::config::HAS_SENSORS;
import package::physics::closest::{closest, closest_on_face, face_normal, pair_points};
import package::shared::{
    ASLEEP_IN, CLOSED, CLUSTER, CROSSED, DETECTIONS, DORMANT, NONE, ONE_SIDED, PAIRS, RESCUE, SENSOR,
};

// Skewed, so that it does not run along the edges of things laid out on a grid.
const RAY = vec3(0.8321, 0.4783, 0.2807);
// Stands for zero in a flat world, and can be divided by.
const FLAT_RAY_Z = 1e-12;
// A face whose normal has a cosine under MIN_FACING with the way out counts as DETOUR times as far, squared.
const MIN_FACING = 0.4;
const DETOUR = 100.0;

// The winding number of the surface around `p`, from the signed crossings of a ray.
fn winding(root: u32, origin: vec3<f32>, p: vec3<f32>) -> i32 {
    let flat = frame.freedom.z == 0.0;
    let inverse = 1.0 / select(RAY, vec3(RAY.xy, FLAT_RAY_Z), flat);
    var turns = 0;
    let end = node_at(root).after;
    for (var index = root; index < end;) {
        let node = node_at(index);
        let enter = (node.low - origin - p) * inverse;
        let leave = (node.high - origin - p) * inverse;
        let met = max(max_component(enter), 0.0) <= min_component(leave);
        index = select(node.after, index + 1u, met);
        if met && node.face < CLUSTER {
            let x = corners_of(face_at(node.face)) - mat3x3(p, p, p);
            var sides = RAY * mat3x3(cross(x[0], x[1]), cross(x[1], x[2]), cross(x[2], x[0]));
            var facing = determinant(x);
            if flat {
                facing = cross(x[0], x[1]).z;
                sides = vec3(cross(x[0], RAY).z, cross(RAY, x[1]).z, facing);
            }
            turns += i32(facing > 0.0 && all(sides > ZERO)) - i32(facing < 0.0 && all(sides < ZERO));
        }
    }
    return turns;
}

// The nearest way out. Faces that do not look along `way` count as farther, so that all the points
// of a deep overlap leave on the same side.
fn nearest_face(root: u32, origin: vec3<f32>, p: vec3<f32>, way: vec3<f32>) -> u32 {
    var best = FAR;
    var nearest = NONE;
    let end = node_at(root).after;
    for (var index = root; index < end;) {
        let node = node_at(index);
        let met = square(max(max(node.low - origin - p, p + origin - node.high), ZERO)) <= best;
        index = select(node.after, index + 1u, met);
        if met && node.face < CLUSTER {
            let x = corners_of(face_at(node.face));
            let detour = select(DETOUR, 1.0, dot(face_normal(x[1] - x[0], x[2] - x[0]), way) > MIN_FACING);
            let away = square(p + x * closest_on_face(p, x[0], x[1], x[2]).weights.yzw) * detour;
            nearest = select(nearest, node.face, away < best);
            best = min(best, away);
        }
    }
    return nearest;
}

fn look_inside(point: u32, own: u32, other: u32, tangled: bool) {
    let surface = surface_at(other);
    let senses = ((surface.flags | surface_at(own).flags) & SENSOR) != 0u;
    if (surface.flags & CLOSED) == 0u || !(senses || tangled || is_fresh(surface) || is_fresh(surface_at(own))) {
        return;
    }
    var pair = pair_between(own, other);
    let origin = surface_origin(surface);
    let p = position_of(point) + pair.shift;
    if !meets(node_at(surface.root), origin + p, origin + p) || winding(surface.root, origin, p) <= 0 {
        return;
    }
    if senses {
        note_touch(own, other);
        return;
    }
    // A character's limbs lie all round its middle, so the nearest way out is as good as any.
    var way = ZERO;
    if !is_character(surface) {
        way = pair.shift + center_of(surface_at(own).owner) - center_of(surface.owner);
    }
    let face = face_at(nearest_face(surface.root, origin, p, direction(way)));
    pair.points = vec4(point, face.points);
    let x = pair_points(pair.points, 0u, pair.shift);
    pair.normal = direction(-(x * closest(x, 0u).weights));
    pair.flags |= RESCUE | CROSSED | ONE_SIDED;
    keep_pair(pair, earlier_pair(pair.points, pair.flags));
}

// They keep their impulses, so that a stack which wakes bears its load at once.
fn keep_dormant_pairs(thread: u32) {
    for (var index = thread; index < counter(PAIRS); index += at.listed_count) {
        let slot = latest_slot(index);
        if is_asleep(surface_at(surfaces_of(pair_at(slot)).x).owner) {
            var pair = pair_at(slot);
            pair.flags |= DORMANT;
            keep_pair(pair, pair);
        }
    }
}

fn run(index: u32) {
    if counter(ASLEEP_IN) == frame.number {
        keep_dormant_pairs(index);
    }
    let point = duo_at(at.listed + index * 2u).x;
    let own = duo_at(at.listed + index * 2u).y;
    if is_asleep(surface_at(own).owner) {
        return;
    }
    let side = counter(DETECTIONS) & 1u;
    let looks_at_all = HAS_SENSORS || (frame.has_fresh_surfaces != 0u && round_number() == 0u);
    for (var word = 0u; word < at.row_words; word++) {
        let tangled = counter(tangles_of(own, word, side));
        var near = counter(at.neighbors + own * at.row_words + word) & select(tangled, NONE, looks_at_all);
        while near != 0u {
            let bit = firstTrailingBit(near);
            near &= near - 1u;
            if word * 32u + bit != own {
                look_inside(point, own, word * 32u + bit, ((tangled >> bit) & 1u) != 0u);
            }
        }
    }
}
