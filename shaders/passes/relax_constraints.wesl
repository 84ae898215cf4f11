// One projected Jacobi iteration of the hard constraints: see `common/constraints.wesl`.
//
// Each goes on a little past its result, the way that it was going (Nesterov 1983), unless it has overshot
// (O'Donoghue and Candès 2015). That passes a load through a stack in under half as many iterations.

import package::common::buffers::{counter, frame};
import package::common::constraints::{
    BALL_JOINT, CONTACT, Constraint, claim_shares, constraint_at, push_both, set_progress,
};
import package::common::math::{NEAR_ZERO, adjugate, scaling, shorten, trace};
import package::common::pace::take_turn;
import package::common::rigid::{expected_velocity, iterations_of, response_at};
import package::config::HAS_LINKS;
import package::physics::hard_pairs::finish_pair;
import package::physics::joints::finish_link;
import package::physics::rigid_contact::contact_impulse;
import package::shared::CONSTRAINTS;

// Iteration k has the momentum k / (k + this): under a load, and in a hit, which must not overshoot.
const MOMENTUM_DELAY = 1.0;
const HIT_DELAY = 4.0;

// `velocity` is by how much the constraint misses its goal with the impulse that it has.
fn solved(it: Constraint, velocity: vec3<f32>) -> vec3<f32> {
    let start = it.impulse;
    let response = response_at(it.first) + response_at(it.second) + scaling(it.compliance);
    let size = trace(response);
    // Frozen bodies do not give.
    if size == 0.0 {
        return vec3(0.0);
    }
    if !HAS_LINKS || it.kind == CONTACT {
        return contact_impulse(response, start, velocity, it.normal, it.friction, it.max_impulse);
    }
    let miss = velocity + start * it.compliance;
    if it.kind == BALL_JOINT {
        let scaled = response * (1.0 / size);
        return shorten(start - adjugate(scaled) * miss / (size * max(determinant(scaled), NEAR_ZERO)), it.max_impulse);
    }
    return it.normal * (dot(start, it.normal) - dot(miss, it.normal) / dot(it.normal, response * it.normal));
}

fn relax(index: u32) {
    var it = constraint_at(index);
    let velocity = expected_velocity(it.first) - expected_velocity(it.second) - it.velocity;
    let iteration = iterations_of(it.first.body);
    let is_last = iteration == f32(frame.iterations);
    if it.has_share {
        let found = solved(it, velocity);
        let progress = found - select(it.found, it.impulse, iteration == 1.0);
        let has_overshot = dot(found - it.impulse, progress) < 0.0;
        let delay = select(MOMENTUM_DELAY, HIT_DELAY, it.hit_speed > 0.0);
        let momentum = select(iteration / (iteration + delay), 0.0, is_last || has_overshot);
        let impulse = found + progress * momentum;
        push_both(it, impulse - it.impulse);
        it.impulse = impulse;
        it.found = found;
        set_progress(index, it);
    } else if dot(velocity, it.normal) < 0.0 {
        it.has_share = true;
        claim_shares(it);
        set_progress(index, it);
    }
    if is_last && take_turn(it.first.body) {
        if HAS_LINKS && it.kind != CONTACT {
            finish_link(it);
        } else {
            finish_pair(it, -dot(velocity, it.normal));
        }
    }
}

fn run(thread: u32, threads: u32) {
    let count = counter(CONSTRAINTS);
    for (var index = thread; index < count; index += threads) {
        relax(index);
    }
}
