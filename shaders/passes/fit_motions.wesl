// The part of `fit_bodies` that damping needs, in the course of a frame.

import package::common::buffers::bodies;
import package::common::clock::this_round;
import package::common::math::ZERO;
import package::physics::damping::fit_motion;
import package::physics::moments::{Moments, gather_moments};

alias Sum = Moments;

fn gather(body: u32, lane: u32) -> Sum {
    return gather_moments(body, lane);
}

fn run(body: u32, sum: Sum) {
    if bodies[body].count > 0u {
        fit_motion(body, sum, ZERO, this_round.undamped);
    }
}
