// Gives each rigid body the velocity that gravity, the air and its hard constraints' last impulses leave it, and
// predicts for the soft bodies that they will push it as they did before.

import package::common::buffers::{bodies, counters, frame};
import package::common::clock::{gravity, step_time, velocity_kept};
import package::common::pace::take_turn;
import package::common::particles::{rigid_spin_of, velocity_of};
import package::common::rigid::{
    EXPECTED, MOBILITY, Motion, SOFT_PUSH, UNTOUCHED, motion_of, plus, rigid_body, rigid_entry, set_motion, take_pushes,
};
import package::physics::air::relative_wind;
import package::physics::tumbling::inertia_of;
import package::shared::{CONSTRAINTS, GRIPPED, NEW_CONSTRAINTS};

// A ball's drag coefficient.
const DRAG = 0.47;
// A hand holds one point, and would otherwise let the body swing about that for ever, 1/s.
const GRIP_DAMPING = 12.0;

// By implicit Euler, so that it holds for a light body too.
fn after_air(body: u32, velocity: vec3<f32>) -> vec3<f32> {
    let wind = relative_wind(velocity);
    let resistance = 0.5 * DRAG * frame.air_density * inertia_of(body).frontal_area * length(wind);
    let share = step_time() * resistance / bodies[body].mass;
    return velocity + wind * (share / (1.0 + share));
}

fn run(index: u32) {
    if index == 0u {
        atomicStore(&counters[CONSTRAINTS], atomicExchange(&counters[NEW_CONSTRAINTS], 0u));
    }
    let body = rigid_body(index);
    if !take_turn(body) {
        return;
    }
    let h = step_time();
    let first = bodies[body].first;
    let is_frozen = rigid_entry(body, MOBILITY).w == 0.0;
    let kept = select(velocity_kept(), 0.0, is_frozen);
    let grip = select(0.0, GRIP_DAMPING, (bodies[body].flags & GRIPPED) != 0u);
    let free = Motion(
        (after_air(body, velocity_of(first)) + gravity() * h) * kept,
        rigid_spin_of(first) * (kept / (1.0 + grip * h)),
    );
    let untouched = plus(free, take_pushes(body), 1.0);
    set_motion(body, UNTOUCHED, untouched, vec2(0.0));
    let soft_shares = rigid_entry(body, SOFT_PUSH).w;
    set_motion(body, EXPECTED, plus(untouched, motion_of(body, SOFT_PUSH), h), vec2(soft_shares, 0.0));
}
