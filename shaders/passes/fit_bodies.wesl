// Finds each body's rigid motion, moves its origin along with it, and does whatever else is done once
// a frame for a body as a whole.

import package::common::body_state::{
    MAX_INVERTED_TIME, RigidMotion, center_of, damped_at, inverted_time, is_recovering, origin_of, rigid_motion_of,
    set_body_entry, set_origin, set_rigid_motion, set_shift,
};
import package::common::buffers::{bodies, counters, frame};
import package::common::math::ZERO;
import package::common::pace::{ASLEEP, AWAKE, is_asleep, opens_asleep, pace_of, set_pace};
import package::common::refinement::wish_for_substeps;
import package::common::rigid::is_rigid;
import package::common::skeletons::carry_of;
import package::common::surfaces::surface_at;
import package::common::surveys::{needs_survey, set_reach, start_survey, take_outreach};
import package::common::troubles::{forget_troubles, has_given_way, note_trouble, troubles_of};
import package::physics::colliders::SURVEY_FRAMES;
import package::physics::contact::MAX_APPROACH;
import package::physics::damping::fit_motion;
import package::physics::gas::{find_throat, set_throat, start_gas};
import package::physics::moments::{
    Moments, Totals, combined, gather_tasks, mean_position, mean_velocity, spin_of, spread_of,
};
import package::physics::rest::judge_rest;
import package::physics::rigid_opening::{open_rigid, stop_rigid};
import package::shared::{
    ASLEEP_IN, AWAKE_IN, CARRIED, FLATTENED, FOLLOWS, INVERTED, KICK, NON_FINITE, PLACED, SLEEPING, SPIN_KICK, SQUASHED,
    TURNED,
};

// How eagerly a blob follows the cursor, in 1/s. Its velocity adapts FOLLOW_GAIN times as fast, so
// that it hardly overshoots.
const FOLLOW_RATE = 6.0;
const FOLLOW_GAIN = 3.0;
// Colliders are near within this many spacings of the ball around a body. A point that goes further
// only costs time: it looks at every collider.
const SURVEY_SPACINGS = 0.5;
// A body whose squared radius of gyration is under this many squared grains is a point, which cannot turn.
const MIN_GYRATION = 1e-6;

alias Sum = Totals;

fn is_wanted(body: u32) -> bool {
    return bodies[body].count > 0u;
}

fn gather(body: u32, lane: u32) -> Sum {
    if opens_asleep(body) {
        return Sum();
    }
    return gather_tasks(body, lane);
}

fn add(a: Sum, b: Sum) -> Sum {
    return combined(a, b);
}

// What this frame's pushes add to the spin, as they would to that of a rigid body.
fn spin_kick(body: u32, sum: Moments) -> vec3<f32> {
    let arm = (bodies[body].push_point - origin_of(body)) - mean_position(sum);
    let angular = bodies[body].twist + cross(arm, bodies[body].point_kick);
    let grain = bodies[body].origin_grain;
    let can_turn = dot(spread_of(sum), vec3(1.0)) > MIN_GYRATION * grain * grain;
    return bodies[body].spin_kick + select(ZERO, spin_of(sum, angular), can_turn);
}

fn fit_awake(body: u32, totals: Totals) {
    let sum = totals.moments;
    let flags = bodies[body].flags;
    let is_placed = (flags & PLACED) != 0u;
    let lasting = INVERTED | select(0u, FLATTENED, is_recovering(body));
    var inverted_for = select(0.0, inverted_time(body) + frame.duration, (troubles_of(body) & lasting) != 0u);
    if is_placed {
        inverted_for = select(0.0, MAX_INVERTED_TIME, (flags & SQUASHED) != 0u);
    }
    let is_troubled = is_placed || has_given_way(body) || inverted_for > 0.0;
    judge_rest(body, sqrt(totals.peaks.x), sqrt(totals.peaks.z), is_troubled);
    forget_troubles(body, is_placed);
    if is_placed {
        start_gas(body);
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
    _ = wish_for_substeps(sudden / (MAX_APPROACH * bodies[body].spacing), bodies[body].h);
    let radius = max(sqrt(totals.peaks.y), take_outreach(body)) + distance(center, center_of(body));
    let margin = SURVEY_SPACINGS * bodies[body].spacing + surface_at(bodies[body].surface).rest_offset;
    set_reach(body, radius + margin + SURVEY_FRAMES * frame.duration * length(velocity + kick));
    var origin = origin_of(body) + shift;
    @if(characters)
    if (flags & CARRIED) != 0u {
        origin += carry_of(bodies[body].pose, grain).of_origin;
    }
    set_origin(body, origin, (troubles_of(body) & NON_FINITE) != 0u);
    set_throat(body, find_throat(body));
    // One that has slept was standing all the while.
    let undamped = frame.duration - select(damped_at(body), 0.0, is_asleep(body));
    fit_motion(body, totals, shift, 0.0, select(undamped, 0.0, is_placed));
    set_shift(body, shift, inverted_for);
    set_body_entry(body, KICK, vec4(kick, 0.0));
}

fn run(body: u32, totals: Totals) {
    var pace = pace_of(body);
    if !opens_asleep(body) {
        if is_rigid(body) {
            open_rigid(body);
        } else {
            fit_awake(body, totals);
        }
        pace.state = AWAKE;
    } else if pace.state != ASLEEP {
        pace.state = ASLEEP;
        pace.asleep_since = frame.number;
        note_trouble(body, SLEEPING);
        if is_rigid(body) {
            stop_rigid(body);
        }
        set_shift(body, ZERO, 0.0);
        set_rigid_motion(body, RigidMotion(ZERO, rigid_motion_of(body).standing_time, ZERO, 0.0));
    }
    set_pace(body, pace);
    atomicStore(&counters[select(AWAKE_IN, ASLEEP_IN, pace.state == ASLEEP)], frame.number);
    if needs_survey(body) {
        start_survey(body);
    }
}
