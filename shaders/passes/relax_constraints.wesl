// One projected Jacobi iteration of the hard constraints: see `common/constraints.wesl`.

import package::common::buffers::{counter, frame};
import package::common::constraints::{
    BALL_JOINT, CONTACT, Constraint, claim_shares, constraint_at, push_both, set_progress,
};
import package::common::math::{NEAR_ZERO, adjugate, scaling, shorten, trace};
import package::common::pace::take_turn;
import package::common::rigid::{expected_velocity, iterations_of, momentum_term, response_at};
import package::config::HAS_LINKS;
import package::physics::hard_pairs::finish_pair;
import package::physics::joints::finish_link;
import package::physics::rigid_contact::contact_impulse;
import package::shared::CONSTRAINTS;

// `velocity` is by how much the constraint would miss its goal with the impulse `start`.
fn solved(it: Constraint, start: vec3<f32>, velocity: vec3<f32>) -> vec3<f32> {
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
    if it.has_share {
        let impulse = solved(it, it.impulse + it.change * momentum_term(it.first.body), velocity);
        it.change = impulse - it.impulse;
        it.impulse = impulse;
        push_both(it, it.change);
        set_progress(index, it);
    } else if dot(velocity, it.normal) < 0.0 {
        it.has_share = true;
        claim_shares(it);
        set_progress(index, it);
    }
    if iterations_of(it.first.body) == f32(frame.iterations) && take_turn(it.first.body) {
        if HAS_LINKS && it.kind != CONTACT {
            finish_link(it);
        } else {
            finish_pair(it);
        }
    }
}

fn run(thread: u32, threads: u32) {
    let count = counter(CONSTRAINTS);
    for (var index = thread; index < count; index += threads) {
        relax(index);
    }
}
