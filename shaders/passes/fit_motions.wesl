// The part of `fit_bodies` that damping needs, in the course of a frame.

import package::common::body_state::damped_at;
import package::common::clock::now;
import package::common::math::ZERO;
import package::physics::damping::{fit_motion, is_damping_due};
import package::physics::moments::{Totals, combined, gather_tasks};

alias Sum = Totals;

fn is_wanted(body: u32) -> bool {
    return is_damping_due(body);
}

fn gather(body: u32, lane: u32) -> Sum {
    return gather_tasks(body, lane);
}

fn add(a: Sum, b: Sum) -> Sum {
    return combined(a, b);
}

// `is_wanted` has set the clock to the body's own.
fn run(body: u32, sum: Sum) {
    fit_motion(body, sum, ZERO, now(), now() - damped_at(body));
}
