// Contact between surfaces: constraints on velocity, with one projected Jacobi step a substep.
//
// The predicted velocities already hold every pair's impulse of the last substep (warm starting), so a
// pair only corrects its own by  (bias velocity - predicted velocity) / W,  where W sums the split
// inverse masses. Standing loads and static friction build up over a few substeps and then stay.

import package::common::buffers::frame;
import package::common::clock::{now, step_time, this_round, world_now};
import package::common::impulses::{Prediction, add_impulse, prediction_of};
import package::common::math::{ZERO, shorten};
import package::common::pace::take_turn;
import package::common::pairs::{pair_at, set_pair_force, set_pair_state, surfaces_of};
import package::common::particles::inverse_mass_of;
import package::common::sinks::{note_sunk_pair, way_out_for};
import package::common::surfaces::{note_tangle, note_touch, surface_at};
import package::physics::closest::{closest, face_normal, pair_points, separation};
import package::physics::contact::{UNTANGLING_PULL, bias_velocity};
import package::physics::cushions::{ask_for_what_it_needs, is_forgiving, restraint, side_if_sunk};
import package::shared::{CLOSED, CROSSED, DORMANT, NOTED, ONE_SIDED, RESCUE, SENSING, SHARING, SUNK, UNTANGLING};

// A pair claims its share this many substeps before it would close, so that it can act in time.
const ENGAGE_SUBSTEPS = 3.5;
// A pair that is crossed by this many tolerances has `find_buried` look into its two surfaces. One that
// already pushes a buried point out keeps it looking down to the second.
const TANGLED_DEPTH = 10.0;
const RESCUED_DEPTH = 3.0;
// An open pair may close this share of its gap in a substep. With all of it, one step would leave it crossed.
const APPROACH_SHARE = 0.5;

// Above its flags, an open pair keeps the time at which to look at it again, in these parts of a frame.
const WAKE_SHIFT = 12u;
const WAKE_STEPS = 262144.0;
// It naps for this share of the time that it needs to close, in case it speeds up, and at most MAX_NAP s.
const NAP_SHARE = 0.5;
const MAX_NAP = 0.008;
// The speed that it allows for even at rest, in tolerances a second: where an overlap does no harm, and elsewhere.
const FORGIVEN_SURPRISE = 1000.0;
const SURPRISE = 5000.0;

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

// Whether one of two surfaces can hold points of the other.
fn have_inside(surfaces: vec2<u32>) -> bool {
    return surfaces.x != surfaces.y && ((surface_at(surfaces.x).flags | surface_at(surfaces.y).flags) & CLOSED) != 0u;
}

fn wake_steps(time: f32) -> u32 {
    return u32(min(time / frame.duration, 1.0) * WAKE_STEPS);
}

fn solve_pair(slot: u32) {
    let flags = pair_at(slot).flags;
    if (flags & DORMANT) != 0u || (wake_steps(world_now()) < (flags >> WAKE_SHIFT) && this_round.watch_rate == 0.0) {
        return;
    }
    if frame.has_strides != 0u && !take_turn(surface_at(surfaces_of(pair_at(slot)).x).owner) {
        return;
    }
    let pair = pair_at(slot);
    let h = step_time();
    let points = pair.points;
    let thickness = pair.thickness;
    let x = pair_points(points, flags, pair.shift);
    let near = closest(x, flags);
    let untangles = (flags & UNTANGLING) != 0u;
    var before = pair.normal;
    if (flags & SUNK) != 0u {
        before = side_if_sunk(pair, x, near, way_out_for(pair, near.weights, ~slot & 1u), before);
    }
    let apart = separation(x, near, before, flags, thickness);
    var normal = select(apart.normal, pair.normal, untangles);
    let gap = select(apart.distance - thickness, 0.0, untangles);
    let w = near.weights;
    let p0 = prediction_of(points.x);
    let p1 = prediction_of(points.y);
    let p2 = prediction_of(points.z);
    let p3 = prediction_of(points.w);
    let predicted = combined(p0, p1, p2, p3, w);
    let relative = predicted.velocity;
    let normal_speed = dot(relative, normal);
    let tolerance = pair.tolerance;
    // The back of a solid's face stops nothing: whatever is there has to get out.
    let behind = (flags & ONE_SIDED) != 0u && dot(normal, normal_of_face(x)) < 0.0;
    let engaged = (flags & SHARING) != 0u;
    var impulse = select(ZERO, pair.force * h, engaged);
    let loaded = any(impulse != ZERO);
    var next = flags & ((1u << WAKE_SHIFT) - 1u) & ~(SHARING | CROSSED);
    next |= select(0u, CROSSED, apart.distance < 0.0);
    if !behind && (loaded || gap + ENGAGE_SUBSTEPS * h * min(normal_speed, 0.0) < tolerance) {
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
            let inverse_mass = predicted.split_inverse_mass;
            if engaged && inverse_mass > 0.0 {
                let standing = max(dot(impulse, normal), 0.0);
                let carried = standing * inverse_mass * restraint(pair);
                let wanted = bias_velocity(min(gap, APPROACH_SHARE * gap), carried, pair.max_bias_velocity);
                let push = max(dot(impulse, normal) + (wanted - normal_speed) / inverse_mass, 0.0);
                let grip = impulse - relative / inverse_mass;
                impulse = normal * push + shorten(grip - normal * dot(grip, normal), pair.friction * push);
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
            set_pair_force(slot, impulse / h, thickness);
            next |= SHARING;
            if !untangles && apart.distance < 0.0 && surfaces.x != surfaces.y && (flags & RESCUE) == 0u {
                note_sunk_pair(pair, w, slot & 1u, normal);
            }
            if (flags & (RESCUE | UNTANGLING)) == 0u {
                ask_for_what_it_needs(pair, gap, -normal_speed, dot(impulse, normal) * inverse_mass / h);
            }
            let is_deep = apart.distance < -tolerance * select(TANGLED_DEPTH, RESCUED_DEPTH, (flags & RESCUE) != 0u);
            if !untangles && is_deep && have_inside(surfaces) {
                note_tangle(surfaces.x, surfaces.y, slot & 1u);
            }
        }
    } else {
        // An open pair naps for as long as it could not close, even if one side stopped dead.
        let surprise = select(SURPRISE, FORGIVEN_SURPRISE, is_forgiving(pair)) * tolerance;
        let speed = length(p0.velocity) + length(p3.velocity) + length(relative) + surprise;
        let nap = clamp(NAP_SHARE * (gap - tolerance) / speed - ENGAGE_SUBSTEPS * h, 0.0, MAX_NAP);
        next |= wake_steps(now() + nap) << WAKE_SHIFT;
    }
    set_pair_state(slot, pair, normal, next);
}
