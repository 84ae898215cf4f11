// The damping that springs cannot carry. `src/solver/damping.rs` works out the rates of an unloaded body.
//
// Every body's motion decays towards its rigid motion  v + omega x r,  which changes neither momentum
// nor spin (Mueller et al. 2007, "Position Based Dynamics", section 3.5).
//
// A body that is held also has wobbles which that misses, since it moves almost as a whole in them: a taut
// line swings, and a load bounces on a rope. Those are damped by a drag towards the motion of its holder.
//
// A wobble of mass M and stiffness k needs a damper of  2 ratio sqrt(k M).  The decay and the drag act
// on the body's own mass, about a third of which moves with a load at its end, so they grow with the load.

import package::common::body_state::{
    RigidMotion, body_entry, damped_at, rigid_motion_of, set_body_entry, set_rigid_motion,
};
import package::common::buffers::{bodies, frame};
import package::common::clock::{now, step_time, this_round};
import package::common::math::{NEAR_ZERO, ZERO, direction, square};
import package::common::pace::{is_asleep, take_turn};
import package::common::particles::{Particle, particle_at};
import package::common::refinement::wish_for_substeps;
import package::physics::moments::{Totals, mean_position, mean_spin, mean_velocity};
import package::shared::{CENTER, EXTRA_ROUND, HOLDER, HUNG, PINNED, SPANNED};

// Something bears a body if its velocity differs from free fall's by this share of the fall, plus an
// acceleration in m/s^2 that rounding does not reach.
const BORNE_SHARE = 0.2;
const BORNE_ACCELERATION = 0.06;
// Between these times it comes to be damped as a standing body, s. A bounce is shorter.
const STANDING_FROM = 0.3;
const STANDING_BY = 0.6;
const MAX_STANDING_TIME = 1.0;
// The decay acts once in a round, and can take no more than all of the wobble. So for this long into a hit, s,
// a body that needs more asks for shorter substeps, up to this many times.
const IMPACT_TIME = 0.05;
const MAX_IMPACT_REFINEMENT = 6.0;
// The share of a body's mass that moves with a load at its end (Rayleigh's, for a spring).
const MOVING_SHARE = 1.0 / 3.0;
// A hanging line's lowest point is this many times as deep as its centre of mass.
const SAG_OVER_DEPTH = 1.5;
// The heaviest load that counts, over the body's own mass. It keeps the rates finite.
const MAX_LOAD = 1e6;
const PI = radians(180.0);

// How the places at which a body is held move, taken as rigid.
struct Holder {
    middle: vec3<f32>,
    // Of the drag, 1/s.
    rate: f32,
    velocity: vec3<f32>,
    spin: vec3<f32>,
}

fn holder_of(body: u32) -> Holder {
    let place = body_entry(body, HOLDER);
    return Holder(place.xyz, place.w, body_entry(body, HOLDER + 1u).xyz, body_entry(body, HOLDER + 2u).xyz);
}

// The angular frequency of the slowest swing of a body between two holds, with its centre of mass at
// `offset` from their middle. It is that of a stretched string and of a pendulum together.
fn swing_frequency(body: u32, span: f32, offset: vec3<f32>, load: f32) -> f32 {
    let speed = bodies[body].wave_speed;
    let strain = max(span / bodies[body].span - 1.0, 0.0);
    let taut = PI * PI * speed * speed * strain / max(span * span, NEAR_ZERO);
    // Until it has sagged, it is taken to have the sag that its weight will give it.
    let g = length(frame.gravity);
    let stretch = (load + 0.5) * g * bodies[body].span / (speed * speed);
    let least_sag = 0.5 * bodies[body].span * pow(max(stretch, NEAR_ZERO), 1.0 / 3.0);
    return sqrt(taut + g / max(SAG_OVER_DEPTH * dot(offset, direction(frame.gravity)), least_sag));
}

// `shift` is how far the body's origin is about to move.
fn fit_holder(body: u32, center: vec3<f32>, shift: vec3<f32>, load: f32) {
    let a = particle_at(bodies[body].witnesses.x);
    let b = particle_at(bodies[body].witnesses.y);
    let c = particle_at(bodies[body].witnesses.z);
    let line = b.position - a.position;
    let middle = a.position + 0.5 * line;
    var spin = cross(line, b.velocity - a.velocity) / max(square(line), NEAR_ZERO);
    let across = cross(direction(line), c.position - a.position);
    let unexplained = c.velocity - a.velocity - cross(spin, c.position - a.position);
    spin += direction(line) * (dot(unexplained, across) / max(square(across), NEAR_ZERO));

    let heaviness = 1.0 + load / MOVING_SHARE;
    // Only the load's part of the stretching counts: a slack rope has to fall freely.
    var omega = bodies[body].wave_speed / (bodies[body].reach * sqrt(MOVING_SHARE)) * (sqrt(heaviness) - 1.0);
    if (bodies[body].flags & SPANNED) != 0u {
        omega = swing_frequency(body, length(line), center - middle, load) * heaviness;
    }
    set_body_entry(body, HOLDER, vec4(middle - shift, 2.0 * bodies[body].damping_ratio * omega));
    set_body_entry(body, HOLDER + 1u, vec4(0.5 * (a.velocity + b.velocity), 0.0));
    set_body_entry(body, HOLDER + 2u, vec4(spin, 0.0));
}

// Whether a body is damped in the course of a frame at all. If so, the clock is then its own.
fn is_damped_often(body: u32) -> bool {
    if bodies[body].damp_every == 0u || is_asleep(body) {
        return false;
    }
    _ = take_turn(body);
    return true;
}

// Whether it takes this offer of damping, since the next would come too late. This sets the clock too.
fn is_damping_due(body: u32) -> bool {
    if !is_damped_often(body) {
        return false;
    }
    let elapsed = now() - damped_at(body);
    let to_next_offer = f32(frame.damp_every) * this_round.h;
    return elapsed > 0.5 * this_round.h && elapsed + to_next_offer > f32(bodies[body].damp_every) * step_time();
}

// Finds a body's rigid motion at this `time` in the frame, and how much of its other motion it loses for
// the last `elapsed` seconds.
fn fit_motion(body: u32, totals: Totals, shift: vec3<f32>, time: f32, elapsed: f32) {
    let sum = totals.moments;
    let before = rigid_motion_of(body);
    let velocity = mean_velocity(sum);
    let fall = frame.gravity * elapsed;
    let unexplained = distance(velocity, before.velocity + fall);
    let is_borne = unexplained > BORNE_SHARE * length(fall) + BORNE_ACCELERATION * elapsed;
    let standing = select(0.0, min(before.standing_time + elapsed, MAX_STANDING_TIME), is_borne);
    let settled = smoothstep(STANDING_FROM, STANDING_BY, standing);
    let borne_decay = mix(bodies[body].impact_decay, bodies[body].standing_decay, settled);
    var decay = select(bodies[body].free_decay, borne_decay, is_borne);
    if is_borne && standing < IMPACT_TIME && bodies[body].damp_every != 0u {
        _ = wish_for_substeps(min(f32(EXTRA_ROUND) * decay, MAX_IMPACT_REFINEMENT / bodies[body].h), bodies[body].h);
    }
    let load = min(totals.borne / bodies[body].mass, MAX_LOAD);
    if (bodies[body].flags & (HUNG | SPANNED)) != 0u {
        fit_holder(body, mean_position(sum), shift, load);
    } else if bodies[body].barrier > 0.0 {
        decay *= sqrt(1.0 + load / MOVING_SHARE);
    }
    set_body_entry(body, CENTER, vec4(mean_position(sum) - shift, time));
    set_rigid_motion(body, RigidMotion(velocity, standing, mean_spin(sum), 1.0 - exp(-decay * elapsed)));
}

fn decayed(particle: Particle, center: vec3<f32>, rigid: RigidMotion) -> vec3<f32> {
    let share = select(0.0, rigid.damped_share, (particle.flags & PINNED) == 0u);
    let as_rigid = rigid.velocity + cross(rigid.spin, particle.position - center);
    return particle.velocity + (as_rigid - particle.velocity) * share;
}

// The drag through one substep, by implicit Euler, so that it holds at any rate.
struct Drag {
    // The share of the velocity relative to the holder that it takes.
    share: f32,
    // Whether that is simply a share of the velocity.
    is_plain: bool,
}

fn drag_of(body: u32, h: f32) -> Drag {
    if (bodies[body].flags & (HUNG | SPANNED)) == 0u {
        return Drag(0.0, true);
    }
    let holder = holder_of(body);
    let is_still = all(holder.velocity == ZERO) && all(holder.spin == ZERO) && (bodies[body].flags & SPANNED) != 0u;
    return Drag(holder.rate * h / (1.0 + holder.rate * h), is_still || holder.rate == 0.0);
}

// `time` is the seconds since the holder was fitted. A hung body swings freely, and only its stretching is damped.
fn dragged(body: u32, share: f32, time: f32, x: vec3<f32>, v: vec3<f32>) -> vec3<f32> {
    let holder = holder_of(body);
    let arm = x - (holder.middle + holder.velocity * time);
    let relative = v - holder.velocity - cross(holder.spin, arm);
    let stretching = direction(arm) * dot(direction(arm), relative);
    return v - share * select(relative, stretching, (bodies[body].flags & HUNG) != 0u);
}
