// Turns a pair between a rigid body and another, or a collider, into a constraint.
//
// The constraint is the tangent plane at the place where the two would meet within the substep, which conservative
// advancement finds (Mirtich 1996, "Impulse-based Dynamic Simulation of Rigid Body Systems"). The plane at the
// present place would not do: a box that slides over a seam in the floor would run into the edge ahead of it.

import package::common::buffers::{bodies, frame};
import package::common::clock::{gravity, step_time, this_round, usual_step_time};
import package::common::constraints::{CONTACT, Constraint, add_constraint};
import package::common::math::{FAR, ZERO, direction, rotate, square};
import package::common::naps::{FORGIVEN_SURPRISE, is_napping, nap_for, without_nap};
import package::common::pace::take_turn;
import package::common::pairs::{Pair, pair_at, set_pair_force, set_pair_state, surfaces_of};
import package::common::particles::{four_at, position_of, rigid_spin_of, rotation_of};
import package::common::refinement::{ask_for_substeps, ask_for_watch};
import package::common::rigid::{MOBILITY, response_at, rigid_entry};
import package::common::rounds::HEADROOM;
import package::common::surfaces::{note_touch, surface_at};
import package::common::wrenches::note_impulse;
import package::physics::closest::{Closest, closest, offset_between, separation};
import package::physics::contact::{SOLID_STRAY, Separation, UNTANGLING_PULL, spacing_for};
import package::physics::formula_pairs::{collider_velocity, formula_separation, is_on_formula, nearest_on_edge};
import package::physics::pairs::{is_behind, known_side, note_crossing};
import package::physics::rigid_contact::{first_feature, lever_at};
import package::physics::tumbling::inertia_of;
import package::shared::{CROSSED, HARD, NONE, RESCUE, SENSING, SHARING, SUNK, SWAPPED, UNTANGLING};

// Features that graze each other by under this many tolerances pass. With the steps that the search may take.
const GRAZE = 0.5;
const MAX_ADVANCES = 5u;
// A pair gets a constraint if it is within this many tolerances, and this many substeps at its ends' speeds.
const NEAR_TOLERANCES = 3.0;
const NEAR_STEPS = 1.5;
// Things bounce if they meet faster than gravity makes them in this time, s, or in two substeps.
const MIN_BOUNCE_TIME = 0.01;
// A contact is a hit if it has to stop more speed than gravity gives in this many substeps, and than this many
// tolerances in one.
const HIT_STEPS = 3.0;
const HIT_TOLERANCES = 0.1;
// A hit that the iterations have not stopped may sink by this many tolerances in each further substep.
const MAX_SINKING = 1.0;
// The most that a hit may move a rigid body in the substep in which it comes, in spacings.
const MAX_JOLT = 1.0;
// A loaded contact sags by at most this many substeps' worth of its impulse, over the iterations. One that would sag
// by more than MAX_SAG tolerances asks for shorter substeps.
const GIVE = 0.5;
const MAX_SAG = 4.0;
// Refined substeps are kept while a load needs this share of them. After that they fade by the second share in a
// substep, for as long as it needs as much of the usual ones.
const KEPT_NEED = 0.4;
const SLOW_FADING = 0.96;
// An overlap is undone at this rate, 1/s, and by at most this share in a substep. Faster, a stack jumps.
const RECOVERY_RATE = 12.0;
const MAX_RECOVERED = 0.2;
// Shorter substeps take up the sag up to this refinement. Without a limit, a wedged body would push ever harder.
const UNRESTRAINED = 4.0;
// The corners of a cylinder's rim stand for the true rim within this cosine of their own direction, unless the
// sine between the contact's normal and the axis is under the second.
const RIM_REACH = 0.5;
const ON_END = 0.05;

// Two features at one moment.
struct Meeting {
    apart: Separation,
    near: Closest,
}

fn meeting_at(pair: Pair, x: mat4x3<f32>, before: vec3<f32>) -> Meeting {
    if is_on_formula(pair) {
        let share = nearest_on_edge(pair.points.z, x[0], x[1]);
        let near = Closest(vec4(1.0 - share, share, 0.0, 0.0), ZERO, true);
        return Meeting(formula_separation(pair.points, mix(x[0], x[1], share)), near);
    }
    let near = closest(x, pair.flags);
    return Meeting(separation(x, near, before, pair.flags, pair.thickness), near);
}

// How fast the features close in, if their points have the velocities `v`.
fn closing_speed(meeting: Meeting, v: mat4x3<f32>) -> f32 {
    return -dot(offset_between(v, meeting.near), meeting.apart.normal);
}

// Where they meet within the substep, or else where they end it. The distance is taken back to its start.
fn first_meeting(pair: Pair, x: mat4x3<f32>, v: mat4x3<f32>, start: Meeting) -> Meeting {
    let h = step_time();
    let graze = GRAZE * min(pair.tolerance, pair.thickness);
    let nearest = min(pair.thickness, start.apart.distance) - graze;
    var meeting = start;
    var time = 0.0;
    var left = select(MAX_ADVANCES, 0u, length(offset_between(v, start.near)) * h < GRAZE * graze);
    while left > 0u {
        let room = meeting.apart.distance - nearest;
        let closing = closing_speed(meeting, v);
        time = select(h, time + room / closing, closing * (h - time) > room);
        meeting = meeting_at(pair, x + v * time, meeting.apart.normal);
        left = select(left - 1u, 0u, time >= h || meeting.apart.distance - nearest < GRAZE * graze);
    }
    meeting.apart.distance += closing_speed(meeting, v) * time;
    return meeting;
}

// From a corner of a cylinder's rim to the point of the true rim that is furthest against `normal`. So a cylinder
// rolls on a formula as a round one does.
fn way_to_rim(body: u32, corner: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let first = bodies[body].first;
    let axis = rotate(rotation_of(first), inertia_of(body).rolling_axis);
    let arm = corner - position_of(first);
    let radial = arm - axis * dot(arm, axis);
    let down = axis * dot(normal, axis) - normal;
    let is_near = square(down) > ON_END * ON_END && dot(direction(down), direction(radial)) > RIM_REACH;
    return select(ZERO, direction(down) * length(radial) - radial, is_near && any(axis != ZERO));
}

// A pair's four points, each relative to its own surface's origin, and their velocities. Against a formula those
// are relative to the collider's, and the last two are zero.
struct Points {
    x: mat4x3<f32>,
    v: mat4x3<f32>,
}

fn points_of(pair: Pair) -> Points {
    let four = four_at(select(pair.points, pair.points.xyxy, is_on_formula(pair)));
    if !is_on_formula(pair) {
        return Points(four.x, four.v);
    }
    let surface = surfaces_of(pair).x;
    let body = surface_at(surface).owner;
    var way = ZERO;
    if pair.points.x == pair.points.y && bodies[body].surface == surface && any(inertia_of(body).rolling_axis != ZERO) {
        way = way_to_rim(body, four.x[0], formula_separation(pair.points, four.x[0] + pair.shift).normal);
    }
    let x = mat4x3(four.x[0] + way, four.x[1] + way, ZERO, ZERO);
    let turning = cross(rigid_spin_of(bodies[body].first), way);
    let v0 = four.v[0] + turning - collider_velocity(pair.points.z, x[0] + pair.shift);
    let v1 = four.v[1] + turning - collider_velocity(pair.points.z, x[1] + pair.shift);
    return Points(x, mat4x3(v0, v1, ZERO, ZERO));
}

// The constraint with its bodies, arms and normal, for a contact that may close no further.
fn resting_contact(pair: Pair, points: Points, meeting: Meeting) -> Constraint {
    let on_first = points.x * (meeting.near.weights * first_feature(pair));
    let on_second = points.x * (meeting.near.weights * (first_feature(pair) - 1.0));
    let is_swapped = (pair.flags & SWAPPED) != 0u;
    let surfaces = surfaces_of(pair);
    var it: Constraint;
    it.kind = CONTACT;
    // Two balls in one place have no direction between them.
    it.normal = select(meeting.apart.normal, vec3(0.0, 1.0, 0.0), all(meeting.apart.normal == ZERO));
    it.normal = select(it.normal, -it.normal, is_swapped);
    it.first = lever_at(surfaces.x, select(on_first, on_second, is_swapped), it.normal);
    it.second = lever_at(surfaces.y, select(on_second, on_first, is_swapped), -it.normal);
    if it.second.body == NONE {
        let shift = select(pair.shift, -pair.shift, is_swapped);
        let point = position_of(bodies[it.first.body].first) + it.first.arm + shift;
        it.velocity = collider_velocity(surface_at(surfaces.y).owner, point);
    }
    it.friction = pair.friction;
    it.max_impulse = FAR;
    it.h = step_time();
    it.impulse = pair.force * it.h;
    return it;
}

fn inverse_mass_at(it: Constraint) -> f32 {
    let of_second = rigid_entry(select(it.second.body, it.first.body, it.second.body == NONE), MOBILITY).w;
    return rigid_entry(it.first.body, MOBILITY).w + select(of_second, 0.0, it.second.body == NONE);
}

// The iterations let a constraint give like a spring. This is about how far its standing force has sunk it, m.
fn sag_of(it: Constraint) -> f32 {
    let response = response_at(it.first) + response_at(it.second);
    return length(response * it.impulse) * (it.h * GIVE / f32(frame.iterations));
}

// The speed at which to undo an error, at this rate. What the load explains is left alone, since pushing against it
// would set a stack trembling.
fn recovery_speed(it: Constraint, error: f32, rate: f32) -> f32 {
    let restraint = max(usual_step_time() / (it.h * UNRESTRAINED), 1.0);
    return max(error - sag_of(it) * restraint * restraint, 0.0) * min(rate, MAX_RECOVERED / it.h);
}

// The substeps stay as they are while a load needs at least KEPT_NEED of them. If they followed its every change, they
// would stiffen the contact each time that it springs back, and keep it bouncing.
fn steady_rate(needed: f32) -> f32 {
    let present = this_round.refinement / frame.h;
    let kept = select(select(0.0, SLOW_FADING, needed * frame.h > KEPT_NEED), 1.0, needed > KEPT_NEED * present);
    return max(needed, kept * present / HEADROOM);
}

// Returns whether the pair has got a constraint. `gap` is the present one.
fn constrain_pair(pair: Pair, slot: u32, points: Points, meeting: Meeting, gap: f32) -> bool {
    var it = resting_contact(pair, points, meeting);
    it.source = slot;
    let h = it.h;
    let closing = closing_speed(meeting, points.v);
    if (pair.flags & UNTANGLING) != 0u {
        // Its thickness holds the strength of its pull: see `cuts.wesl`.
        it.friction = 0.0;
        it.max_impulse = pair.thickness * UNTANGLING_PULL * h / inverse_mass_at(it);
        it.velocity += it.normal * pair.max_bias_velocity;
        it.has_share = true;
        add_constraint(it);
        return true;
    }
    let overlap = max(-gap, 0.0);
    let allowed = max(meeting.apart.distance - pair.thickness + overlap, 0.0) / h;
    let fall = select(0.0, -dot(gravity(), it.normal) * h, it.second.body == NONE);
    let excess = closing + fall - allowed;
    let usual = usual_step_time();
    let min_hit = max(HIT_STEPS * length(gravity()) * usual, HIT_TOLERANCES * pair.tolerance / usual);
    let is_loaded = any(it.impulse != ZERO);
    var parting = min(recovery_speed(it, overlap, RECOVERY_RATE), pair.max_bias_velocity) - allowed;
    let is_hit = excess > min_hit;
    // A force that has built up over a hit would go on to throw the two apart. A weight alone, dropped on the
    // contact's spring, stays under this speed.
    if -closing > max(min_hit, sqrt(length(gravity()) * sag_of(it))) + max(parting, 0.0) {
        it.impulse = ZERO;
    }

    let surfaces = surfaces_of(pair);
    let restitution = max(surface_at(surfaces.x).restitution, surface_at(surfaces.y).restitution);
    if restitution > 0.0 && (pair.flags & RESCUE) == 0u {
        // One that is not about to be hit waits for a substep of its own, so that a hit passes along a row of balls.
        if !is_loaded && overlap + excess * h < HIT_TOLERANCES * pair.tolerance {
            return false;
        }
        if excess > 0.0 && closing > length(gravity()) * max(MIN_BOUNCE_TIME, 2.0 * h) {
            parting = max(parting, restitution * closing);
        }
    }
    it.velocity += it.normal * parting;
    it.hit_speed = select(0.0, closing + fall + parting, is_hit || parting > pair.max_bias_velocity);
    it.has_share = is_loaded || closing + fall + parting > 0.0;
    add_constraint(it);

    let spacing = spacing_for(pair.tolerance);
    var rate = select(steady_rate(sqrt(sag_of(it) / (MAX_SAG * pair.tolerance)) / h), 0.0, (pair.flags & RESCUE) != 0u);
    if is_hit {
        // What it sets off may meet things that it has no pairs with yet.
        rate = max(rate, closing * select(1.0, restitution, it.second.body == NONE) / (MAX_JOLT * spacing));
        ask_for_watch(closing / (SOLID_STRAY * spacing));
    }
    ask_for_substeps(rate);
    return true;
}

fn prepare_pair(slot: u32) {
    let flags = pair_at(slot).flags;
    if (flags & HARD) == 0u || is_napping(flags) || !take_turn(surface_at(surfaces_of(pair_at(slot)).x).owner) {
        return;
    }
    let pair = pair_at(slot);
    let points = points_of(pair);
    let of_first = first_feature(pair);
    let x = points.x + mat4x3(pair.shift, pair.shift * of_first.y, ZERO, ZERO);
    var side = pair.normal;
    if (flags & SUNK) != 0u {
        side = known_side(pair, slot, x, closest(x, flags));
    }
    var start = meeting_at(pair, x, side);
    let untangles = (flags & UNTANGLING) != 0u;
    start.apart.normal = select(start.apart.normal, pair.normal, untangles);
    let gap = select(start.apart.distance - pair.thickness, 0.0, untangles);
    let of_ends = points.v * (start.near.weights * of_first);
    let speed = length(of_ends) + length(offset_between(points.v, start.near) - of_ends);
    let room = gap - NEAR_TOLERANCES * pair.tolerance;
    let senses = (flags & SENSING) != 0u;
    let surfaces = surfaces_of(pair);
    var next = without_nap(flags) & ~(SHARING | CROSSED);
    next |= select(0u, CROSSED, start.apart.distance < 0.0);
    if room > NEAR_STEPS * step_time() * speed {
        next |= nap_for(room, speed + FORGIVEN_SURPRISE * pair.tolerance);
    } else if !is_behind(pair, x, start.apart.normal) {
        var meeting = start;
        if (flags & (RESCUE | UNTANGLING)) == 0u {
            meeting = first_meeting(pair, x, points.v, start);
        }
        let later = meeting.apart.distance - pair.thickness - closing_speed(meeting, points.v) * step_time();
        if select(gap < pair.tolerance, min(gap, later) < 0.0, senses) {
            note_touch(surfaces.x, surfaces.y);
        }
        if !untangles && !is_on_formula(pair) {
            note_crossing(pair, slot, start.near.weights, start.apart);
        }
        if !senses && constrain_pair(pair, slot, points, meeting, gap) {
            next |= SHARING;
        }
    }
    if (next & SHARING) == 0u && (flags & SHARING) != 0u {
        set_pair_force(slot, ZERO, pair.thickness);
    }
    set_pair_state(slot, pair, start.apart.normal, next);
}

// After the last iteration. A hard pair's force acts on its first surface, whichever feature that has.
// `unmet` is the speed at which it still closes.
fn finish_pair(it: Constraint, unmet: f32) {
    let pair = pair_at(it.source);
    let force = it.impulse / it.h;
    // A hit that has been stopped is over, and its impulse no guide to the next. One that goes on builds up its force.
    let is_hit = it.hit_speed > 0.0 && dot(force - pair.force, it.normal) > 0.0;
    let lasting_share = select(1.0, saturate(unmet / it.hit_speed), is_hit);
    set_pair_force(it.source, mix(pair.force, force, lasting_share), pair.thickness);
    ask_for_substeps(select(0.0, unmet / (MAX_SINKING * pair.tolerance), (pair.flags & (RESCUE | UNTANGLING)) == 0u));
    if any(it.impulse != ZERO) {
        note_touch(surfaces_of(pair).x, surfaces_of(pair).y);
        note_impulse(surfaces_of(pair), position_of(bodies[it.first.body].first) + it.first.arm, it.impulse);
    }
}
