// Finds each body's rigid motion, moves its origin along with it, and does whatever else is done once
// a frame for a body as a whole.

import package::common::body_state::{
    MAX_INVERTED_TIME, inverted_time, is_recovering, origin_of, set_body_entry, set_origin, set_shift,
};
import package::common::buffers::{bodies, frame};
import package::common::clock::stored_round;
import package::common::math::ZERO;
import package::common::refinement::wish_for_substeps;
import package::common::troubles::{forget_troubles, troubles_of};
import package::config::HAS_COLLIDERS;
import package::physics::colliders::{set_survey, survey_colliders};
import package::physics::contact::MAX_APPROACH;
import package::physics::damping::fit_motion;
import package::physics::gas::{find_throat, set_throat, start_gas};
import package::physics::moments::{Moments, gather_moments, mean_position, mean_velocity, spin_of, spread_of};
import package::shared::{FLATTENED, FOLLOWS, INVERTED, KICK, NON_FINITE, PLACED, SPIN_KICK, SQUASHED, TURNED};

// How eagerly a blob follows the cursor, in 1/s. Its velocity adapts FOLLOW_GAIN times as fast, so
// that it hardly overshoots.
const FOLLOW_RATE = 6.0;
const FOLLOW_GAIN = 3.0;
// Colliders are near within this many radii of gyration, beyond which few points lie, plus this many
// frames' travel. A point that goes further only costs time: it looks at every collider.
const GYRATION_RADII = 2.0;
const SURVEY_FRAMES = 1.5;
// A body whose squared radius of gyration is under this many squared grains is a point, which cannot turn.
const MIN_GYRATION = 1e-6;

alias Sum = Moments;

fn gather(body: u32, lane: u32) -> Sum {
    return gather_moments(body, lane);
}

// What this frame's pushes add to the spin, as they would to that of a rigid body.
fn spin_kick(body: u32, sum: Sum) -> vec3<f32> {
    let arm = (bodies[body].push_point - origin_of(body)) - mean_position(sum);
    let angular = bodies[body].twist + cross(arm, bodies[body].point_kick);
    let grain = bodies[body].origin_grain;
    let can_turn = dot(spread_of(sum), vec3(1.0)) > MIN_GYRATION * grain * grain;
    return bodies[body].spin_kick + select(ZERO, spin_of(sum, angular), can_turn);
}

fn run(body: u32, sum: Sum) {
    if bodies[body].count == 0u {
        return;
    }
    let flags = bodies[body].flags;
    let is_placed = (flags & PLACED) != 0u;
    let last = stored_round();
    let lasting = INVERTED | select(0u, FLATTENED, is_recovering(body));
    var inverted_for = select(0.0, inverted_time(body) + frame.duration, (troubles_of(body) & lasting) != 0u);
    if is_placed {
        inverted_for = select(0.0, MAX_INVERTED_TIME, (flags & SQUASHED) != 0u);
    }
    forget_troubles(body, is_placed);
    if is_placed {
        start_gas(body, last.gas_turn);
    }
    let center = mean_position(sum);
    let velocity = mean_velocity(sum);
    // The origin moves in steps of a power of two, so that differences of origins are exact.
    let grain = bodies[body].origin_grain;
    let shift = trunc(center / grain) * grain;
    var kick = bodies[body].kick;
    if (flags & FOLLOWS) != 0u {
        let wanted = (frame.cursor - origin_of(body) - center) * FOLLOW_RATE;
        kick += (wanted - velocity) * min(1.0, FOLLOW_GAIN * FOLLOW_RATE * frame.duration)
            - frame.gravity * frame.duration;
    }
    if (flags & TURNED) != 0u {
        set_body_entry(body, SPIN_KICK, vec4(spin_kick(body, sum), 0.0));
    }
    // No contact has seen a sudden motion coming, so the frame starts with substeps that suit it.
    let sudden = frame.jolt + length(kick + select(ZERO, velocity, is_placed));
    _ = wish_for_substeps(sudden / (MAX_APPROACH * bodies[body].spacing));
    if HAS_COLLIDERS {
        let radius = GYRATION_RADII * sqrt(max(dot(spread_of(sum), vec3(1.0)), 0.0));
        let reach = radius + SURVEY_FRAMES * frame.duration * (length(velocity) + frame.collider_speed);
        set_survey(body, survey_colliders(origin_of(body), center, reach));
    }
    set_origin(body, origin_of(body) + shift, (troubles_of(body) & NON_FINITE) != 0u);
    set_throat(body, find_throat(body));
    fit_motion(body, sum, shift, select(last.undamped, 0.0, is_placed));
    set_shift(body, shift, inverted_for);
    set_body_entry(body, KICK, vec4(kick, 0.0));
}
