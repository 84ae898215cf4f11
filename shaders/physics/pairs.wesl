// Contact between surfaces: constraints on velocity, with one projected Jacobi step a substep.
//
// The predicted velocities already hold every pair's impulse of the last substep (warm starting), so a
// pair only corrects its own by  (bias velocity - predicted velocity) / W,  where W sums the split
// inverse masses. Standing loads and static friction build up over a few substeps and then stay.

import package::common::buffers::frame;
import package::common::clock::step_time;
import package::common::impulses::{Prediction, add_impulse, prediction_of};
import package::common::math::{FAR, ZERO, scaling, shorten};
import package::common::naps::{ENGAGE_SUBSTEPS, FORGIVEN_SURPRISE, SURPRISE, is_napping, nap_for, without_nap};
import package::common::pace::take_turn;
import package::common::pairs::{Pair, feature_surfaces, pair_at, set_pair_force, set_pair_state, surfaces_of};
import package::common::particles::{inverse_mass_of, particle_at};
import package::common::rigid::{SOFT_SHARES, claim_share, expected_velocity, push_at, response_at};
import package::common::sinks::{note_sunk_pair, way_out_for};
import package::common::surfaces::{give_way, note_tangle, note_touch, surface_at};
import package::common::wrenches::note_impulse;
import package::config::HAS_RIGID;
import package::physics::closest::{Closest, closest, face_normal, pair_points, separation};
import package::physics::contact::{Separation, UNTANGLING_PULL, bias_velocity};
import package::physics::cushions::{ask_for_what_it_needs, is_forgiving, restraint, side_if_sunk};
import package::physics::rigid_contact::{belongs_in_front, contact_impulse, first_feature, rigid_side};
import package::shared::{
    CLOSED, CROSSED, HARD, NONE, NOTED, ONE_SIDED, PINNED, RESCUE, SENSING, SHARING, SUNK, SWAPPED, UNTANGLING,
};

// A pair that is crossed by this many tolerances has `find_buried` look into its two surfaces. One that
// already pushes a buried point out keeps it looking down to the second.
const TANGLED_DEPTH = 10.0;
const RESCUED_DEPTH = 3.0;
// An open pair may close this share of its gap in a substep. With all of it, one step would leave it crossed.
const APPROACH_SHARE = 0.5;
// The most acceleration that a contact which gives way imparts, m/s^2. With a third of it, a cape that is whipped
// round goes into the body. Without a limit, the two sides of a pinch push harder in every substep.
const MAX_YIELDING_PUSH = 1e4;

fn normal_of_face(x: mat4x3<f32>) -> vec3<f32> {
    return face_normal(x[2] - x[1], x[3] - x[1]);
}

// The predictions of a pair's four points, combined with these weights.
fn combined(a: Prediction, b: Prediction, c: Prediction, d: Prediction, weights: vec4<f32>) -> Prediction {
    let columns = mat4x4(
        vec4(a.velocity, a.split_inverse_mass),
        vec4(b.velocity, b.split_inverse_mass),
        vec4(c.velocity, c.split_inverse_mass),
        vec4(d.velocity, d.split_inverse_mass),
    );
    let by_sign = columns * weights;
    let by_size = columns * abs(weights);
    return Prediction(by_sign.xyz, by_size.w);
}

// The share of a contact that is not on pinned particles. A pin may lie within a character's thickness, or under its
// skin. The free corner of that triangle would have to lever it out, and be flung away.
fn free_share(points: vec4<u32>, weights: vec4<f32>) -> f32 {
    let flags = vec4(
        particle_at(points.x).flags,
        particle_at(points.y).flags,
        particle_at(points.z).flags,
        particle_at(points.w).flags,
    );
    return max(1.0 - dot(abs(weights), select(vec4(0.0), vec4(1.0), (flags & vec4(PINNED)) != vec4(0u))), 0.0);
}

// Whether one of two surfaces can hold points of the other.
fn have_inside(surfaces: vec2<u32>) -> bool {
    return surfaces.x != surfaces.y && ((surface_at(surfaces.x).flags | surface_at(surfaces.y).flags) & CLOSED) != 0u;
}

// Leaves word of a pair whose features have crossed, for the next collision detection.
fn note_crossing(pair: Pair, slot: u32, weights: vec4<f32>, apart: Separation) {
    let surfaces = surfaces_of(pair);
    if apart.distance < 0.0 && surfaces.x != surfaces.y && (pair.flags & RESCUE) == 0u {
        note_sunk_pair(pair, weights, slot & 1u, apart.normal);
    }
    let is_deep = apart.distance < -pair.tolerance * select(TANGLED_DEPTH, RESCUED_DEPTH, (pair.flags & RESCUE) != 0u);
    if is_deep && have_inside(surfaces) {
        note_tangle(surfaces.x, surfaces.y, slot & 1u);
    }
}

// The side that a pair's features belong on.
fn known_side(pair: Pair, slot: u32, x: mat4x3<f32>, near: Closest) -> vec3<f32> {
    @if(rigid)
    if belongs_in_front(pair, x, near, pair.normal) {
        return near.axis;
    }
    if (pair.flags & SUNK) != 0u {
        return side_if_sunk(pair, x, near, way_out_for(pair, near.weights, ~slot & 1u), pair.normal);
    }
    return pair.normal;
}

// The back of a solid's face stops nothing: whatever is there has to get out.
fn is_behind(pair: Pair, x: mat4x3<f32>, normal: vec3<f32>) -> bool {
    return (pair.flags & ONE_SIDED) != 0u && dot(normal, normal_of_face(x)) < 0.0;
}

// `impulse` acts on the pair's first feature.
fn measure_pair(pair: Pair, x: mat4x3<f32>, weights: vec4<f32>, normal: vec3<f32>, impulse: vec3<f32>) {
    let point = x * (weights * first_feature(pair)) - normal * surface_at(feature_surfaces(pair).x).radius;
    let is_swapped = (pair.flags & SWAPPED) != 0u;
    let place = point - select(pair.shift, ZERO, is_swapped);
    note_impulse(surfaces_of(pair), place, select(impulse, -impulse, is_swapped));
}

fn solve_pair(slot: u32) {
    let flags = pair_at(slot).flags;
    if is_napping(flags) || (HAS_RIGID && (flags & HARD) != 0u) {
        return;
    }
    if frame.has_strides != 0u && !take_turn(surface_at(surfaces_of(pair_at(slot)).x).owner) {
        return;
    }
    let pair = pair_at(slot);
    let h = step_time();
    let points = pair.points;
    let x = pair_points(points, flags, pair.shift);
    let near = closest(x, flags);
    let yields = give_way(surface_at(surfaces_of(pair).x), surface_at(surfaces_of(pair).y));
    var freedom = 1.0;
    if yields {
        freedom = free_share(points, near.weights);
    }
    let thickness = pair.thickness * freedom;
    let untangles = (flags & UNTANGLING) != 0u;
    let apart = separation(x, near, known_side(pair, slot, x, near), flags, thickness);
    var normal = select(apart.normal, pair.normal, untangles);
    let gap = select(apart.distance - thickness, 0.0, untangles);
    let w = near.weights;
    let p0 = prediction_of(points.x);
    let p1 = prediction_of(points.y);
    let p2 = prediction_of(points.z);
    let p3 = prediction_of(points.w);
    let rigid = rigid_side(pair, x, w, normal);
    let has_rigid = HAS_RIGID && rigid.lever.body != NONE;
    let predicted = combined(p0, p1, p2, p3, rigid.soft_weights);
    var relative = predicted.velocity;
    @if(rigid)
    if has_rigid {
        relative += expected_velocity(rigid.lever) * rigid.sign;
    }
    let normal_speed = dot(relative, normal);
    let tolerance = pair.tolerance;
    let engaged = (flags & SHARING) != 0u;
    var impulse = select(ZERO, pair.force * h, engaged);
    let loaded = any(impulse != ZERO);
    var next = without_nap(flags) & ~(SHARING | CROSSED);
    next |= select(0u, CROSSED, apart.distance < 0.0);
    if !is_behind(pair, x, normal) && (loaded || gap + ENGAGE_SUBSTEPS * h * min(normal_speed, 0.0) < tolerance) {
        let surfaces = surfaces_of(pair);
        let senses = (flags & SENSING) != 0u;
        if gap < select(tolerance, 0.0, senses) && surfaces.x != surfaces.y && (flags & NOTED) == 0u {
            note_touch(surfaces.x, surfaces.y);
            next |= NOTED;
        }
        if senses {
            // What has passed through a sensor is simply on its other side.
            normal *= select(1.0, -1.0, apart.distance < 0.0);
            next &= ~CROSSED;
        } else {
            var inverse_mass = predicted.split_inverse_mass;
            var response: mat3x3<f32>;
            @if(rigid)
            if has_rigid {
                response = response_at(rigid.lever) + scaling(inverse_mass);
                inverse_mass = dot(normal, response * normal);
            }
            if engaged && inverse_mass > 0.0 {
                let standing = max(dot(impulse, normal), 0.0);
                let carried = standing * inverse_mass * restraint(pair);
                let wanted = bias_velocity(min(gap, APPROACH_SHARE * gap), carried, pair.max_bias_velocity);
                @if(rigid)
                if has_rigid {
                    let miss = relative - normal * wanted;
                    impulse = contact_impulse(response, impulse, miss, normal, pair.friction, FAR);
                }
                if !has_rigid {
                    var push = max(dot(impulse, normal) + (wanted - normal_speed) / inverse_mass, 0.0);
                    if yields {
                        push = min(push, MAX_YIELDING_PUSH * freedom * freedom * h / inverse_mass);
                    }
                    let grip = impulse - relative / inverse_mass;
                    impulse = normal * push + shorten(grip - normal * dot(grip, normal), pair.friction * push);
                }
                if untangles {
                    let pull = standing + (pair.max_bias_velocity - normal_speed) / inverse_mass;
                    impulse = normal * clamp(pull, 0.0, thickness * UNTANGLING_PULL * h / inverse_mass);
                }
            } else {
                impulse = ZERO;
            }
            add_impulse(points.x, inverse_mass_of(points.x), impulse, w.x);
            add_impulse(points.y, inverse_mass_of(points.y), impulse, w.y);
            add_impulse(points.z, inverse_mass_of(points.z), impulse, w.z);
            add_impulse(points.w, inverse_mass_of(points.w), impulse, w.w);
            @if(rigid)
            if has_rigid {
                claim_share(rigid.lever.body, SOFT_SHARES);
                push_at(rigid.lever, impulse * rigid.sign);
            }
            measure_pair(pair, x, w, normal, impulse);
            set_pair_force(slot, impulse / h, pair.thickness);
            next |= SHARING;
            if !untangles {
                note_crossing(pair, slot, w, apart);
            }
            if (flags & (RESCUE | UNTANGLING)) == 0u && !yields {
                ask_for_what_it_needs(pair, gap, -normal_speed, dot(impulse, normal) * inverse_mass / h);
            }
        }
    } else {
        // One side might stop dead.
        let surprise = select(SURPRISE, FORGIVEN_SURPRISE, is_forgiving(pair)) * tolerance;
        let speed = length(p0.velocity) + length(p3.velocity) + length(relative) + surprise;
        next |= nap_for(gap - tolerance, speed);
    }
    set_pair_state(slot, pair, normal, next);
}
