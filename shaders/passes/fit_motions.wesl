// The part of `fit_bodies` that damping needs, in the course of a frame.

import package::common::body_state::{damped_at, rigid_motion_of, set_rigid_motion};
import package::common::clock::now;
import package::common::math::ZERO;
import package::physics::damping::{fit_motion, is_damped_often, is_damping_due};
import package::physics::moments::{Totals, combined, gather_tasks};

alias Sum = Totals;

fn is_wanted(body: u32) -> bool {
    return is_damped_often(body);
}

fn gather(body: u32, lane: u32) -> Sum {
    if !is_damping_due(body) {
        return Sum();
    }
    return gather_tasks(body, lane);
}

fn add(a: Sum, b: Sum) -> Sum {
    return combined(a, b);
}

fn run(body: u32, sum: Sum) {
    if is_damping_due(body) {
        fit_motion(body, sum, ZERO, now(), now() - damped_at(body));
        return;
    }
    var motion = rigid_motion_of(body);
    motion.damped_share = 0.0;
    set_rigid_motion(body, motion);
}
