// Turns a link that has no soft body at either end into a constraint: an attachment's, a pin's or the hand's.
//
// It aims at where its ends will be after the substep, on their curved paths. That is SHAKE (Ryckaert, Ciccotti and
// Berendsen 1977), which takes no energy out of a pendulum.

import package::common::buffers::{at, bodies};
import package::common::clock::step_time;
import package::common::constraints::{BALL_JOINT, Constraint, ROD, add_constraint};
import package::common::impulses::{WarmStart, set_warm_start, warm_start_at};
import package::common::math::{FAR, NEAR_ZERO, ZERO, direction, shorten, square};
import package::common::particles::{inverse_mass_of, rigid_spin_of, rotation_of, velocity_of};
import package::common::rigid::Lever;
import package::common::scratch::set_scratch;
import package::physics::anchors::{GRAB_RATE, GRAB_SPEED};
import package::physics::hard_pairs::recovery_speed;
import package::physics::links::{far_lever, is_holding, near_lever, offset_of};
import package::physics::tumbling::{Turning, bend_of_path, inertia_of};
import package::records::load_link;
import package::shared::NONE;

// A joint that has been pulled apart closes at this rate, 1/s.
const RECOVERY_RATE = 40.0;

fn bend_at(lever: Lever) -> vec3<f32> {
    if lever.body == NONE {
        return ZERO;
    }
    let first = bodies[lever.body].first;
    let turning = Turning(rotation_of(first), rigid_spin_of(first));
    return bend_of_path(inertia_of(lever.body).moments, turning, lever.arm, step_time());
}

fn prepare_link(word: u32) {
    let link = load_link(word);
    if !is_holding(link) {
        return;
    }
    let h = step_time();
    var it: Constraint;
    it.kind = BALL_JOINT;
    it.source = word;
    it.first = near_lever(link);
    it.second = far_lever(link);
    it.h = h;
    it.max_impulse = FAR;
    it.has_share = true;
    it.impulse = warm_start_at(at.warm_starts + link.memory).force * h;
    let far_velocity = velocity_of(link.other_point);
    it.velocity = select(ZERO, far_velocity, it.second.body == NONE) + bend_at(it.second) - bend_at(it.first);
    var error = offset_of(link);
    if link.rest_length > 0.0 {
        it.kind = ROD;
        it.normal = direction(error);
        let relative = velocity_of(link.point) + cross(rigid_spin_of(link.point), it.first.arm) - far_velocity;
        it.velocity -= it.normal * (0.5 * h * square(cross(relative, it.normal)) / max(length(error), NEAR_ZERO));
        error -= it.normal * link.rest_length;
    }
    if link.max_force > 0.0 {
        it.max_impulse = link.max_force * h;
        it.velocity = shorten(-error * GRAB_RATE, GRAB_SPEED);
    } else if link.stiffness > 0.0 {
        // By implicit Euler, as in `solve_link`.
        let drag = link.stiffness * h + link.damping;
        it.compliance = 1.0 / (h * drag);
        it.velocity -= error * (link.stiffness / drag);
    } else {
        it.velocity -= direction(error) * recovery_speed(it, length(error), RECOVERY_RATE);
    }
    add_constraint(it);
}

// After the last iteration.
fn finish_link(it: Constraint) {
    let link = load_link(it.source);
    let force = it.impulse / it.h;
    set_warm_start(at.warm_starts + link.memory, WarmStart(force, true));
    if link.reaction != NONE {
        let acceleration = force * inverse_mass_of(link.point) * bodies[link.body].inverse_mass_scale;
        set_scratch(at.reactions + link.reaction, vec4(acceleration, 0.0));
    }
}
