// Attachments between two points. Those with a soft body at an end are solved here, together with the contact pairs
// and in the same way. The others are in `joints.wesl`.

import package::common::body_state::origin_of;
import package::common::buffers::{at, bodies, frame, kinematics};
import package::common::clock::{now, step_time};
import package::common::embedding::{node_count, node_of, node_weight};
import package::common::impulses::{Prediction, WarmStart, add_impulse, prediction_of, set_warm_start, warm_start_at};
import package::common::math::{ZERO, direction, rotate, trace};
import package::common::pace::take_turn;
import package::common::particles::{inverse_mass_of, position_of, rotation_of};
import package::common::rigid::{Lever, SOFT_SHARES, claim_share, expected_velocity, is_rigid, push_at, response_at};
import package::config::HAS_RIGID;
import package::physics::contact::bias_velocity;
import package::records::{load_binding, load_link};
import package::shared::{Link, NONE};

// A link that is still to hold in this substep. If so, the clock is its body's.
fn is_holding(link: Link) -> bool {
    return take_turn(link.body) && frame.time + now() < link.release;
}

// Where a link's ends are on rigid bodies. The body is NONE at any other end.
fn near_lever(link: Link) -> Lever {
    if !is_rigid(link.body) {
        return Lever(NONE, ZERO);
    }
    return Lever(link.body, rotate(rotation_of(link.point), link.place));
}

fn far_lever(link: Link) -> Lever {
    if link.other_body == NONE || !is_rigid(link.other_body) {
        return Lever(NONE, ZERO);
    }
    return Lever(link.other_body, position_of(link.other_point) - position_of(bodies[link.other_body].first));
}

// From its far end to its near one.
fn offset_of(link: Link) -> vec3<f32> {
    var there = kinematics[link.kinematic].base;
    if link.other_body != NONE {
        there = origin_of(link.other_body);
    }
    let apart = (origin_of(link.body) - there) + position_of(link.point) - position_of(link.other_point);
    return apart + near_lever(link).arm;
}

// The trace bounds how easily a rigid body gives, whatever the direction.
fn end_prediction(point: u32, lever: Lever) -> Prediction {
    @if(rigid)
    if lever.body != NONE {
        return Prediction(expected_velocity(lever), trace(response_at(lever)));
    }
    return prediction_of(point);
}

fn pull_rigid(lever: Lever, impulse: vec3<f32>) {
    claim_share(lever.body, SOFT_SHARES);
    push_at(lever, impulse);
}

// Joins two points, at a distance if the link has a length. A spring is integrated implicitly:
//   impulse = -h (k (error + h v) + c v)  for the relative velocity v at the end of the substep.
fn solve_link(word: u32) {
    let link = load_link(word);
    let memory = at.warm_starts + link.memory;
    if !is_holding(link) {
        return;
    }
    var error = offset_of(link);
    let near = near_lever(link);
    let far = far_lever(link);
    let a = end_prediction(link.point, near);
    let b = end_prediction(link.other_point, far);
    let inverse_mass = a.split_inverse_mass + b.split_inverse_mass;
    let before = warm_start_at(memory);
    let h = step_time();
    var impulse = ZERO;
    if before.has_share && inverse_mass > 0.0 {
        let along = direction(error);
        error -= along * link.rest_length;
        let free = a.velocity - b.velocity - before.force * (h * inverse_mass);
        if link.stiffness > 0.0 {
            let drag = h * (link.stiffness * h + link.damping);
            impulse = -(error * (h * link.stiffness) + free * drag) / (1.0 + drag * inverse_mass);
        } else {
            let mending = bias_velocity(-length(error), length(before.force) * h * inverse_mass, link.closing_speed);
            impulse = -(free + direction(error) * mending) / inverse_mass;
        }
        if link.rest_length > 0.0 {
            impulse = along * dot(impulse, along);
        }
    }
    set_warm_start(memory, WarmStart(impulse / h, true));
    @if(rigid)
    if near.body != NONE {
        pull_rigid(near, impulse);
    }
    if !HAS_RIGID || near.body == NONE {
        add_impulse(link.point, inverse_mass_of(link.point), impulse, 1.0);
    }
    @if(rigid)
    if far.body != NONE {
        pull_rigid(far, -impulse);
        return;
    }
    if link.captured == NONE {
        add_impulse(link.other_point, inverse_mass_of(link.other_point), impulse, -1.0);
        return;
    }
    // The CPU never learnt this point's nodes, so they do not list it and cannot gather from it.
    let binding = load_binding(link.captured);
    for (var k = 0u; k < node_count(binding); k++) {
        add_impulse(node_of(binding, k), inverse_mass_of(node_of(binding, k)), impulse, -node_weight(binding, k));
    }
}
