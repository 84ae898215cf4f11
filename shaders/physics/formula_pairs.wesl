// A rigid body meets the colliders that have a formula through pairs too, which keep their impulses. Such a pair's
// points are the two ends of an edge, or a corner twice, then the collider, and which of its convex pieces is meant.

import package::common::buffers::{frame, kinematics};
import package::common::clock::now;
import package::common::kinematics::pose_of;
import package::common::math::{TINY, rotate, unrotate};
import package::common::pairs::Pair;
import package::physics::contact::Separation;
import package::physics::shapes::shape_distance;
import package::shared::{CYLINDER, NONE};

// No point's number is this high.
const FORMULA_MARK = 1u << 31u;
// Of an edge: how closely the search for its nearest point ends.
const FINEST_SHARE = 1e-4;

fn formula_points(ends: vec2<u32>, collider: u32, tread: f32) -> vec4<u32> {
    return vec4(ends, collider, NONE - u32(tread));
}

fn is_on_formula(pair: Pair) -> bool {
    return pair.points.w >= FORMULA_MARK;
}

// `p` is relative to the collider's base, here and below.
fn in_collider(collider: u32, p: vec3<f32>) -> vec3<f32> {
    let pose = pose_of(collider, now());
    return unrotate(pose.rotation, p - pose.position);
}

fn collider_velocity(collider: u32, p: vec3<f32>) -> vec3<f32> {
    return kinematics[collider].velocity + cross(kinematics[collider].spin, p - pose_of(collider, now()).position);
}

// Whether edges are paired with a collider, and not just corners. A cylinder's round side has no edges of its own for
// them to meet, and a thin sensor can lie across an edge between its corners.
fn meets_edges(collider: u32) -> bool {
    return kinematics[collider].senses != 0u || (kinematics[collider].shape == CYLINDER && frame.freedom.z != 0.0);
}

// The share of the way from `a` to `b` that is nearest to such a collider.
fn nearest_on_edge(collider: u32, a: vec3<f32>, b: vec3<f32>) -> f32 {
    let start = in_collider(collider, a);
    let along = in_collider(collider, b) - start;
    if kinematics[collider].senses == 0u {
        return saturate(-dot(start.xz, along.xz) / max(dot(along.xz, along.xz), TINY));
    }
    // Along a line, the distance to a convex shape has one minimum.
    let it = kinematics[collider];
    var share = 0.5;
    for (var stride = 0.25; stride > FINEST_SHARE; stride *= 0.5) {
        let nearest = shape_distance(it.shape, it.size, start + along * share, f32(it.steps), 0.0);
        share -= stride * sign(dot(nearest.normal, along));
    }
    return share;
}

fn formula_separation(points: vec4<u32>, p: vec3<f32>) -> Separation {
    let it = kinematics[points.z];
    let nearest = shape_distance(it.shape, it.size, in_collider(points.z, p), f32(it.steps), f32(NONE - points.w));
    return Separation(rotate(pose_of(points.z, now()).rotation, nearest.normal), nearest.distance);
}
