// A contact at which a rigid body takes part. The body gives more easily in some directions than in others, so
// the contact has a matrix in place of an inverse mass.

import package::common::buffers::bodies;
import package::common::math::{ZERO, adjugate, shorten, trace};
import package::common::pairs::{Pair, feature_surfaces, is_first_rigid, is_soft_on_rigid};
import package::common::particles::position_of;
import package::common::rigid::Lever;
import package::common::surfaces::surface_at;
import package::physics::closest::Closest;
import package::shared::{EDGES, FRESH, NONE, ONE_SIDED, RIGID};

// A contact is in front of a face, and not beside it, over this cosine with the face's normal.
const IN_FRONT = 0.5;

// The impulse that takes the place of `start`, with which the relative `velocity` was found. It stops the
// approach along the normal, and then as much of the sliding as Coulomb's law allows.
fn contact_impulse(
    response: mat3x3<f32>,
    start: vec3<f32>,
    velocity: vec3<f32>,
    normal: vec3<f32>,
    friction: f32,
    max_push: f32,
) -> vec3<f32> {
    let inverse_mass = dot(normal, response * normal);
    let push = clamp(dot(start, normal) - dot(velocity, normal) / inverse_mass, 0.0, max_push);
    let sliding = velocity + response * normal * (push - dot(start, normal));
    // The larger eigenvalue in the tangent plane. One step for all directions keeps friction against the sliding.
    let scaled = response * (1.0 / inverse_mass);
    let mean = 0.5 * (trace(scaled) - 1.0);
    let easiest = inverse_mass * (mean + sqrt(max(mean * mean - dot(normal, adjugate(scaled) * normal), 0.0)));
    let grip = start - sliding / easiest;
    return normal * push + shorten(grip - normal * dot(grip, normal), friction * push);
}

// 1 for each of a pair's points that belongs to its first feature.
fn first_feature(pair: Pair) -> vec4<f32> {
    return vec4(1.0, f32((pair.flags & EDGES) != 0u), 0.0, 0.0);
}

// Whether a soft point belongs in front of a rigid body's face, which cannot crumple or turn over: it is there now,
// or its `earlier` normal had it there. One that has just been placed may belong anywhere.
fn belongs_in_front(pair: Pair, x: mat4x3<f32>, near: Closest, earlier: vec3<f32>) -> bool {
    let is_on_face = is_soft_on_rigid(pair) && (pair.flags & (ONE_SIDED | FRESH)) == ONE_SIDED && !is_first_rigid(pair);
    return is_on_face && (dot(x[0] - x[1], near.axis) > 0.0 || dot(earlier, near.axis) > IN_FRONT);
}

// Where a rigid body's surface is touched, given the nearest point of its core and the way into the body.
fn lever_at(surface: u32, on_core: vec3<f32>, inward: vec3<f32>) -> Lever {
    let it = surface_at(surface);
    if (it.flags & RIGID) == 0u {
        return Lever(NONE, ZERO);
    }
    return Lever(it.owner, (on_core - position_of(bodies[it.owner].first)) - inward * it.radius);
}

// The rigid one in a pair with a soft body. Its body is NONE if there is none.
struct RigidSide {
    lever: Lever,
    // 1 if it has the first feature, and otherwise -1.
    sign: f32,
    // The weights of the pair's points, with zeros for its own.
    soft_weights: vec4<f32>,
}

@if(!rigid)
fn rigid_side(pair: Pair, x: mat4x3<f32>, weights: vec4<f32>, normal: vec3<f32>) -> RigidSide {
    return RigidSide(Lever(NONE, ZERO), 0.0, weights);
}

// `x` are the pair's points, as `pair_points` gives them.
@if(rigid)
fn rigid_side(pair: Pair, x: mat4x3<f32>, weights: vec4<f32>, normal: vec3<f32>) -> RigidSide {
    if !is_soft_on_rigid(pair) {
        return RigidSide(Lever(NONE, ZERO), 0.0, weights);
    }
    let surfaces = feature_surfaces(pair);
    let is_first = is_first_rigid(pair);
    let own = weights * select(1.0 - first_feature(pair), first_feature(pair), is_first);
    let sign = select(-1.0, 1.0, is_first);
    let on_core = x * own * sign - select(ZERO, pair.shift, is_first);
    return RigidSide(lever_at(select(surfaces.y, surfaces.x, is_first), on_core, normal * sign), sign, weights - own);
}
