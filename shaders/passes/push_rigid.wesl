// Adds up what has pushed each rigid body since the last iteration. Before the first, that is the soft bodies.
//
// The next iteration starts from a little further along the last one's change (Nesterov 1983), which
// passes a load through a stack in about half as many.

import package::common::clock::step_time;
import package::common::pace::take_turn;
import package::common::rigid::{
    ACTUAL, EXPECTED, HARD_SHARES, Motion, SOFT_PUSH, SOFT_SHARES, iterations_of, motion_of, plus, rigid_body, set_motion,
    shares_of, take_pushes, take_shares,
};

// The momentum term of iteration k is k / (k + this). With less, a hit overshoots.
const MOMENTUM_DELAY = 3.0;

fn run(index: u32) {
    let body = rigid_body(index);
    if !take_turn(body) {
        return;
    }
    let done = iterations_of(body);
    let change = take_pushes(body);
    if done == 0.0 {
        let each_second = plus(Motion(), change, 1.0 / step_time());
        set_motion(body, SOFT_PUSH, each_second, vec2(take_shares(body, SOFT_SHARES), 0.0));
    }
    let actual = plus(motion_of(body, ACTUAL), change, 1.0);
    let momentum = done / (done + MOMENTUM_DELAY);
    set_motion(body, ACTUAL, actual, vec2(done + 1.0, 0.0));
    set_motion(body, EXPECTED, plus(actual, change, momentum), vec2(shares_of(body, HARD_SHARES), momentum));
}
