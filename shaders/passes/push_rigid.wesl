// Adds up what has pushed each rigid body since the last iteration. Before the first, that is the soft bodies.

import package::common::clock::step_time;
import package::common::pace::take_turn;
import package::common::rigid::{
    EXPECTED, HARD_SHARES, Motion, SOFT_PUSH, SOFT_SHARES, UNTOUCHED, iterations_of, motion_of, plus, rigid_body,
    set_motion, shares_of, take_pushes, take_shares,
};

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
    let so_far = plus(motion_of(body, select(EXPECTED, UNTOUCHED, done == 0.0)), change, 1.0);
    set_motion(body, EXPECTED, so_far, vec2(shares_of(body, HARD_SHARES), done + 1.0));
}
