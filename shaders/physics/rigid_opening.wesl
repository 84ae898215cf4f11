// What `fit_bodies` does for a rigid body: it moves the origin along, applies the pushes, and judges whether the
// body is at rest.

import package::common::body_state::{origin_of, set_body_entry, set_origin, set_shift};
import package::common::buffers::{bodies, frame};
import package::common::math::{NEAR_ZERO, ZERO};
import package::common::particles::{particle_at, rigid_spin_of, rotation_of};
import package::common::points::store_rigid;
import package::common::rigid::{MARK, MOBILITY, rigid_entry, set_rigid_entry, spin_from};
import package::common::surveys::{set_reach, take_outreach};
import package::common::troubles::{forget_troubles, has_given_way, troubles_of};
import package::physics::colliders::SURVEY_FRAMES;
import package::physics::rest::{WINDOW, judge_rest, rest_of, slow_speed};
import package::physics::tumbling::inertia_of;
import package::shared::{CENTER, NON_FINITE, PLACED, STOPPED};

// How far any of its points can be from where it was marked, over what a body at rest is allowed.
fn drift_of(body: u32) -> f32 {
    let first = bodies[body].first;
    let turn = 2.0 * distance(rotation_of(first), rigid_entry(body, MARK + 1u));
    let way = distance(particle_at(first).position, rigid_entry(body, MARK).xyz) + turn * inertia_of(body).radius;
    return way / max(WINDOW * slow_speed(body), NEAR_ZERO);
}

fn open_rigid(body: u32) {
    let first = bodies[body].first;
    let flags = bodies[body].flags;
    let inertia = inertia_of(body);
    let is_placed = (flags & PLACED) != 0u;
    var center = particle_at(first);
    var spin = rigid_spin_of(first);
    let speed = length(center.velocity) + length(spin) * inertia.radius;
    judge_rest(body, speed, drift_of(body), is_placed || has_given_way(body));
    forget_troubles(body, is_placed);
    let is_frozen = (troubles_of(body) & NON_FINITE) != 0u;
    let mass = bodies[body].mass;
    set_rigid_entry(body, MOBILITY, select(vec4(1.0 / inertia.moments, 1.0) / mass, vec4(0.0), is_frozen));

    let arm = (bodies[body].push_point - origin_of(body)) - center.position;
    let moment = mass * (bodies[body].twist + cross(arm, bodies[body].point_kick));
    let stops = (flags & STOPPED) != 0u;
    center.velocity = select(select(center.velocity, ZERO, stops) + bodies[body].kick, ZERO, is_frozen);
    spin = select(select(spin, ZERO, stops) + bodies[body].spin_kick + spin_from(body, moment), ZERO, is_frozen);

    let grain = bodies[body].origin_grain;
    let shift = trunc(center.position / grain) * grain;
    center.position -= shift;
    store_rigid(first, center, rotation_of(first), spin);
    set_origin(body, origin_of(body) + shift, is_frozen);
    set_shift(body, shift, 0.0);
    set_body_entry(body, CENTER, vec4(center.position, 0.0));
    if rest_of(body).time == 0.0 {
        set_rigid_entry(body, MARK, vec4(center.position, 0.0));
        set_rigid_entry(body, MARK + 1u, rotation_of(first));
    } else {
        set_rigid_entry(body, MARK, rigid_entry(body, MARK) - vec4(shift, 0.0));
    }
    let radius = max(inertia.radius, take_outreach(body)) + bodies[body].spacing;
    set_reach(body, radius + SURVEY_FRAMES * frame.duration * length(center.velocity));
}

// For one that falls asleep.
fn stop_rigid(body: u32) {
    let first = bodies[body].first;
    var center = particle_at(first);
    center.velocity = ZERO;
    store_rigid(first, center, rotation_of(first), ZERO);
}
