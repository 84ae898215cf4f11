// A rigid body meets the colliders that have a formula through pairs too, which keep their impulses. Such a pair's
// points are the two ends of an edge, or a corner twice, then the collider, and which of its convex pieces is meant.

import package::common::buffers::kinematics;
import package::common::clock::now;
import package::common::kinematics::pose_of;
import package::common::math::{TINY, rotate, unrotate};
import package::common::pairs::Pair;
import package::physics::contact::Separation;
import package::physics::shapes::shape_distance;
import package::shared::NONE;

// No point's number is this high.
const FORMULA_MARK = 1u << 31u;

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

// The share of the way from `a` to `b` that is nearest to the collider's y axis. Only a cylinder has edges paired
// with it, since its round side has no edges of its own for them to meet.
fn nearest_to_axis(collider: u32, a: vec3<f32>, b: vec3<f32>) -> f32 {
    let start = in_collider(collider, a).xz;
    let along = in_collider(collider, b).xz - start;
    return saturate(-dot(start, along) / max(dot(along, along), TINY));
}

fn formula_separation(points: vec4<u32>, p: vec3<f32>) -> Separation {
    let it = kinematics[points.z];
    let nearest = shape_distance(it.shape, it.size, in_collider(points.z, p), f32(it.steps), f32(NONE - points.w));
    return Separation(rotate(pose_of(points.z, now()).rotation, nearest.normal), nearest.distance);
}
