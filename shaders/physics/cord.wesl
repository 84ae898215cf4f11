// A rope's segments as finite elements: a Kirchhoff rod. Each segment carries a frame, whose x lies along it, so the
// rope can twist, and can keep a curve. Each joint is a spring on the turn from one frame to the next, as stiff about
// all three axes.
//
// A segment's thread works out both its joints, and so reads its neighbours' frames. It therefore leaves its own
// next frame in two spare entries, and `integrate` moves that over.

import package::common::buffers::bodies;
import package::common::clock::step_time;
import package::common::elements::{HARDENING, moduli_of, report, state_of};
import package::common::math::{NEAR_ZERO, ZERO, direction, rotate, square, turned};
import package::common::particles::particle_at;
import package::common::scratch::{scratch_at, set_scratch};
import package::common::slots::write_short;
import package::common::topology::{duo_at, quad_at};
import package::physics::air::{air_resistance, relative_wind};
import package::records::{MIXTURE_WORDS, load_mixture};
import package::shared::{CORD_WORDS, JOINED_AHEAD, JOINED_BEHIND, PINNED, RUBBERY};

// The entries of its state: its frame; the turn to the next at rest, with its own rate of twist in w; the same two
// for the next substep; and its plastic strain.
const FRAME = 1u;
const JOINT = 2u;
const NEXT = 2u;
const FLOWED = 5u;
const PI = radians(180.0);
// A segment that is squeezed shorter than this share is turned as if it were not. Its ends would get too hard a push.
const MIN_LEVER = 0.7;

fn product(a: vec4<f32>, b: vec4<f32>) -> vec4<f32> {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn conjugate(q: vec4<f32>) -> vec4<f32> {
    return vec4(-q.xyz, q.w);
}

struct Segment {
    frame: vec4<f32>,
    // From that to the next segment's, at rest.
    joint: vec4<f32>,
    spin: vec3<f32>,
    // How far half of it turns under a unit moment.
    compliance: f32,
}

fn segment_at(body: u32, index: u32) -> Segment {
    let word = bodies[body].elements + index * CORD_WORDS;
    let mixture = load_mixture(word);
    let ends = bodies[body].first + duo_at(word + MIXTURE_WORDS);
    let a = particle_at(ends.x);
    let b = particle_at(ends.y);
    let d = b.position - a.position;
    let along = direction(d);
    let stored = scratch_at(state_of(body, index) + FRAME);
    let joint = scratch_at(state_of(body, index) + JOINT);
    // The frame follows the segment by the smallest turn.
    let was = rotate(stored, vec3(1.0, 0.0, 0.0));
    let frame = normalize(product(vec4(cross(was, along), max(1.0 + dot(was, along), NEAR_ZERO)), stored));
    let spin = cross(along, b.velocity - a.velocity) / max(length(d), MIN_LEVER * mixture.weight) + along * joint.w;
    let radius = 0.5 * bodies[body].cell.y;
    let rigidity = moduli_of(body, mixture).y * (0.25 * PI * radius * radius * radius * radius);
    let is_clamped = (a.flags & b.flags & PINNED) != 0u;
    let rest = vec4(joint.xyz, sqrt(max(1.0 - square(joint.xyz), 0.0)));
    return Segment(frame, rest, spin, select(0.5 * mixture.weight / rigidity, 0.0, is_clamped));
}

// How far a joint is turned from rest, in the frame of the segment behind it.
fn bend_between(behind: Segment, ahead: Segment) -> vec3<f32> {
    let turn = product(product(conjugate(behind.frame), ahead.frame), conjugate(behind.joint));
    let half_sine = select(turn.xyz, -turn.xyz, turn.w < 0.0);
    return half_sine * (2.0 + square(half_sine) / 3.0);
}

fn stiffness_between(behind: Segment, ahead: Segment) -> f32 {
    let compliance = behind.compliance + ahead.compliance;
    return select(0.0, 1.0 / compliance, compliance > 0.0);
}

// On the segment behind.
fn moment_between(body: u32, behind: Segment, ahead: Segment) -> vec3<f32> {
    let bend = rotate(behind.frame, bend_between(behind, ahead)) + (ahead.spin - behind.spin) * bodies[body].damping;
    return bend * stiffness_between(behind, ahead);
}

fn cord_forces(body: u32, index: u32) {
    let word = bodies[body].elements + index * CORD_WORDS;
    let mixture = load_mixture(word);
    let moduli = moduli_of(body, mixture);
    let state = state_of(body, index);
    let ends_and_slots = quad_at(word + MIXTURE_WORDS);
    let a = particle_at(bodies[body].first + ends_and_slots.x);
    let b = particle_at(bodies[body].first + ends_and_slots.y);
    let along = direction(b.position - a.position);
    let size = distance(a.position, b.position);
    let radius = 0.5 * bodies[body].cell.y;

    var strain = size / mixture.weight - 1.0;
    let overstrain = select(0.0, strain / mixture.tear_strain, mixture.tear_strain > 0.0);
    if mixture.yield_strain > 0.0 {
        let flowed = scratch_at(state + FLOWED).x;
        let limit = mixture.yield_strain * (1.0 + HARDENING * abs(flowed));
        let elastic = clamp(strain - flowed, -limit, limit);
        set_scratch(state + FLOWED, vec4(strain - elastic));
        strain = elastic;
    }
    var stress = strain;
    var energy = 0.5 * strain * strain;
    if (mixture.law & RUBBERY) != 0u && strain > 0.0 {
        let s = 1.0 + strain;
        stress = (s - 1.0 / (s * s)) / 3.0;
        energy = (s * s + 2.0 / s - 3.0) / 6.0;
    }
    let rigidity = moduli.x * PI * radius * radius;
    stress += bodies[body].damping * dot(b.velocity - a.velocity, along) / mixture.weight;
    energy *= rigidity * mixture.weight;

    let own = segment_at(body, index);
    var moment = ZERO;
    var joint = own.joint;
    if (mixture.law & JOINED_BEHIND) != 0u {
        moment -= moment_between(body, segment_at(body, index - 1u), own);
    }
    if (mixture.law & JOINED_AHEAD) != 0u {
        let ahead = segment_at(body, index + 1u);
        moment += moment_between(body, own, ahead);
        let bend = bend_between(own, ahead);
        energy += 0.5 * stiffness_between(own, ahead) * square(bend);
        if mixture.yield_strain > 0.0 {
            // The strain is that at the surface of one strand.
            let strand = radius * sqrt(moduli.y / moduli.x);
            let span = mixture.weight * select(1.0, 0.5, min(own.compliance, ahead.compliance) == 0.0);
            let limit = mixture.yield_strain * span / strand;
            joint = turned(joint, bend * max(1.0 - limit * inverseSqrt(square(bend) + NEAR_ZERO), 0.0));
        }
    }

    // Twice the inertia of a real segment about its axis, which keeps twisting slower than stretching.
    let mass = (1.0 / a.inverse_mass + 1.0 / b.inverse_mass) / bodies[body].inverse_mass_scale;
    let inertia = 0.5 * mass * radius * radius;
    let twisting = select(dot(own.spin + moment * (step_time() / inertia), along), 0.0, own.compliance == 0.0);
    set_scratch(state + FRAME + NEXT, turned(own.frame, along * (twisting * step_time())));
    set_scratch(state + JOINT + NEXT, vec4(select(joint.xyz, -joint.xyz, joint.w < 0.0), twisting));

    let wind = relative_wind(0.5 * (a.velocity + b.velocity));
    let across = wind - along * dot(wind, along);
    let air = across * air_resistance(body, bodies[body].first + ends_and_slots.x, size * radius, length(across));
    let on_end = cross(moment, along) / max(size, MIN_LEVER * mixture.weight) - along * (rigidity * stress);
    write_short(bodies[body].slots + ends_and_slots.z, air - on_end);
    write_short(bodies[body].slots + ends_and_slots.w, air + on_end);
    report(body, state, vec3(select(0.0, overstrain, overstrain > 1.0), 0.0, 0.0), energy);
}

// A rope has fewer segments than particles, so each particle's thread can do this for one.
fn take_next_frame(body: u32, index: u32) {
    if index < bodies[body].element_count {
        let state = state_of(body, index);
        set_scratch(state + FRAME, scratch_at(state + FRAME + NEXT));
        set_scratch(state + JOINT, scratch_at(state + JOINT + NEXT));
    }
}
