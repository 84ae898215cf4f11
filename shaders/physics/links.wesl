// Attachments between two points, solved together with the contact pairs and in the same way.

import package::common::body_state::origin_of;
import package::common::buffers::{at, frame, kinematics};
import package::common::clock::{now, step_time};
import package::common::embedding::{node_count, node_of, node_weight};
import package::common::impulses::{WarmStart, add_impulse, prediction_of, set_warm_start, warm_start_at};
import package::common::math::{FAR, ZERO, direction};
import package::common::pace::take_turn;
import package::common::particles::{inverse_mass_of, position_of};
import package::physics::contact::bias_velocity;
import package::records::{load_binding, load_link};
import package::shared::NONE;

// Joins two points, at a distance if the link has a length. A spring is integrated implicitly:
//   impulse = -h (k (error + h v) + c v)  for the relative velocity v at the end of the substep.
fn solve_link(word: u32) {
    let link = load_link(word);
    let memory = at.warm_starts + link.memory;
    if !take_turn(link.body) || frame.time + now() >= link.release {
        return;
    }
    var there = kinematics[link.kinematic].base;
    if link.other_body != NONE {
        there = origin_of(link.other_body);
    }
    var error = (origin_of(link.body) - there) + position_of(link.point) - position_of(link.other_point);
    let a = prediction_of(link.point);
    let b = prediction_of(link.other_point);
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
            let mending = bias_velocity(-length(error), length(before.force) * h * inverse_mass, FAR);
            impulse = -(free + direction(error) * mending) / inverse_mass;
        }
        if link.rest_length > 0.0 {
            impulse = along * dot(impulse, along);
        }
    }
    set_warm_start(memory, WarmStart(impulse / h, true));
    add_impulse(link.point, inverse_mass_of(link.point), impulse, 1.0);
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
