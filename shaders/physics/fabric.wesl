// A shell's triangles as finite elements. With stretches s, the tension across a unit width is
//
//   linear:       K (s - 1)  along each principal direction, as in `shell.wesl`
//   neo-Hookean:  K (s1 - 1 / (s1^3 s2^2)) / 3,  for a sheet that thins as it stretches
//   woven:        K (s - 1)  along warp and weft, and more once their crimp is out; and G times their shear
//
// Woven cloth bears next to no compression, since it would buckle between its particles (Choi and Ko 2002). If it
// did, triangles whose threads cannot shorten would lock, and it would drape like paper.

import package::common::buffers::bodies;
import package::common::clock::{is_slow_step, step_time};
import package::common::elements::{HARDENING, moduli_of, report, state_of};
import package::common::math::{NEAR_ZERO, ZERO, square};
import package::common::particles::particle_at;
import package::common::refinement::ask_for_substeps;
import package::common::scratch::{scratch_at, set_scratch};
import package::common::slots::write_short;
import package::common::topology::{quad_at, reals_at};
import package::physics::plates::{bends_of, plate_at, write_bending};
import package::physics::shell::{MIN_SPREAD, MIN_STRETCH};
import package::records::{MIXTURE_WORDS, load_mixture};
import package::shared::{COMPRESSION_SHARE, CRIMPED, FABRIC_WORDS, FULL_LOAD, Mixture, RUBBERY, WOVEN};

// Between these strains a thread's crimp is pulled out, and it comes to be this many times as stiff.
const CRIMP_FROM = 0.04;
const CRIMP_BY = 0.12;
const STRAIGHT_STIFFNESS = 9.0;
// A thread buckles at this many times its bending stiffness over the squared spacing: Euler's load for a fold eight
// cells wide. The triangles lock in narrower ones, so with more it stands too stiffly. With none, stiff cloth would
// shrink and not fold.
const BUCKLING = 0.15;
// After that it resists with this many times the shear stiffness. With less, cloth that is pushed bunches up flat.
const BUCKLED_STIFFNESS = 0.25;
// A triangle flows to at most about this many times its size.
const MAX_FLOW = 4.0;

// The squares and the product of a deformation's two columns.
fn squares_of(f: mat2x3<f32>) -> vec3<f32> {
    return vec3(square(f[0]), square(f[1]), dot(f[0], f[1]));
}

struct Principal {
    // The greater first.
    stretches: vec2<f32>,
    // The direction of that one, times itself: xx, yy and xy.
    major: vec3<f32>,
}

fn principal_of(c: vec3<f32>) -> Principal {
    let mean = 0.5 * (c.x + c.y);
    let spread = length(vec2(0.5 * (c.x - c.y), c.z));
    let major = vec3(0.5, 0.5, 0.0) + vec3(c.x - mean, c.y - mean, c.z) * (0.5 / max(spread, MIN_SPREAD));
    return Principal(sqrt(max(vec2(mean + spread, mean - spread), vec2(0.0))), major);
}

fn symmetric(m: vec3<f32>) -> mat2x2<f32> {
    return mat2x2(m.x, m.z, m.z, m.y);
}

// A second Piola-Kirchhoff stress (xx, yy, xy), and the energy in a unit area.
struct Membrane {
    stress: vec3<f32>,
    energy: f32,
}

fn isotropic(c: vec3<f32>, stiffness: f32, is_rubbery: bool) -> Membrane {
    let principal = principal_of(c);
    let s = max(principal.stretches, vec2(MIN_STRETCH));
    var tension = max(s - 1.0, (s - 1.0) * COMPRESSION_SHARE);
    var energy = 0.5 * dot(tension, s - 1.0);
    if is_rubbery && s.x > 1.0 {
        // Narrower than a pull alone would make it, it wrinkles.
        let natural = inverseSqrt(s.x);
        let taut = vec2(s.x, max(s.y, natural));
        let thickness = 1.0 / (taut.x * taut.y);
        let slack = min(s.y - natural, 0.0);
        tension = (taut - thickness * thickness / taut) / 3.0;
        tension += COMPRESSION_SHARE * slack * vec2(0.5 * natural / s.x, 1.0);
        energy = (dot(taut, taut) + thickness * thickness - 3.0) / 6.0 + 0.5 * COMPRESSION_SHARE * slack * slack;
    }
    let own = stiffness * tension / s;
    return Membrane(vec3(own.y, own.y, 0.0) + principal.major * (own.x - own.y), stiffness * energy);
}

// Asks for the substeps that a material needs which has become `times` as stiff. Returns the share of that gain which
// this one can carry.
fn stiffen(body: u32, times: f32) -> f32 {
    let rate = 0.25 * bodies[body].spring_rate;
    let damping = rate * bodies[body].damping;
    ask_for_substeps((damping + sqrt(damping * damping + FULL_LOAD * rate * times)) / FULL_LOAD);
    let h = step_time();
    return saturate(((FULL_LOAD - 2.0 * h * damping) / (h * h * rate) - 1.0) / max(times - 1.0, NEAR_ZERO));
}

fn woven(body: u32, c: vec3<f32>, moduli: vec3<f32>, is_crimped: bool) -> Membrane {
    let s = max(sqrt(c.xy), vec2(MIN_STRETCH));
    let pulled = max(s - 1.0, vec2(0.0));
    let pushed = max(1.0 - s, vec2(0.0));
    let firm = COMPRESSION_SHARE * moduli.x;
    var unbuckled = pushed;
    var tension = moduli.x * pulled;
    var energy = 0.5 * tension * pulled;
    if is_crimped {
        let spacing = bodies[body].spacing;
        unbuckled = min(pushed, vec2(BUCKLING * moduli.z / (spacing * spacing * firm)));
        let limp = min(BUCKLED_STIFFNESS * moduli.y, firm);
        let buckled = pushed - unbuckled;
        tension -= limp * buckled;
        energy += buckled * (firm * unbuckled + 0.5 * limp * buckled);
    }
    tension -= firm * unbuckled;
    energy += 0.5 * firm * unbuckled * unbuckled;
    if is_crimped && max(pulled.x, pulled.y) > CRIMP_FROM {
        const WIDTH = CRIMP_BY - CRIMP_FROM;
        let part = saturate((pulled - CRIMP_FROM) / WIDTH);
        let past = max(pulled - CRIMP_BY, vec2(0.0));
        let carried = stiffen(body, 1.0 + (STRAIGHT_STIFFNESS - 1.0) * max(part.x, part.y));
        let gain = moduli.x * (STRAIGHT_STIFFNESS - 1.0) * carried;
        tension += gain * (0.5 * WIDTH * part * part + past);
        energy += gain * (WIDTH * WIDTH * part * part * part / 6.0 + 0.5 * past * (WIDTH + past));
    }
    // The cosine between the threads, which a stretch along them leaves alone.
    let shear = c.z / (s.x * s.y);
    let stress = vec3(tension / s - moduli.y * shear * shear / (s * s), moduli.y * shear / (s.x * s.y));
    return Membrane(stress, energy.x + energy.y + 0.5 * moduli.y * shear * shear);
}

// Lets the rest shape follow a stretch past the yield strain. Returns the way from that shape back to the original.
fn flow(state: u32, f: mat2x3<f32>, mixture: Mixture) -> mat2x2<f32> {
    let kept = scratch_at(state + 1u) + vec4(1.0, 0.0, 0.0, 1.0);
    let before = mat2x2(kept.xy, kept.zw);
    let c = squares_of(f * before);
    var principal = principal_of(c);
    if (mixture.law & WOVEN) != 0u {
        principal = Principal(sqrt(c.xy), vec3(1.0, 0.0, 0.0));
    }
    // It hardens a little faster than it thins. Otherwise all the flow would gather in one row of triangles.
    let limit = mixture.yield_strain * pow(determinant(before), -1.0 - HARDENING);
    let left = min((1.0 + limit) / max(principal.stretches, vec2(MIN_STRETCH)), vec2(1.0));
    let back = before * symmetric(vec3(left.y, left.y, 0.0) + principal.major * (left.x - left.y));
    if all(left == vec2(1.0)) || determinant(back) < 1.0 / MAX_FLOW {
        return before;
    }
    set_scratch(state + 1u, vec4(back[0], back[1]) - vec4(1.0, 0.0, 0.0, 1.0));
    return back;
}

// As `report` takes it. Only its threads count in woven cloth, which shears a long way unharmed.
fn overstrain_of(c: vec3<f32>, mixture: Mixture) -> vec3<f32> {
    var principal = principal_of(c);
    if (mixture.law & WOVEN) != 0u {
        principal = Principal(vec2(sqrt(max(c.x, c.y))), select(vec3(0.0, 1.0, 0.0), vec3(1.0, 0.0, 0.0), c.x > c.y));
    }
    let share = (principal.stretches.x - 1.0) / mixture.tear_strain;
    let along = sqrt(saturate(principal.major.xy)) * vec2(1.0, select(1.0, -1.0, principal.major.z < 0.0));
    return select(ZERO, vec3(along * share, 0.0), share > 1.0);
}

// The third entry of a triangle's state has the bends that it has kept, and the energy of the rest.
fn bend(body: u32, triangle: u32, mixture: Mixture, moduli: vec3<f32>) {
    let state = state_of(body, triangle) + 2u;
    let plate = plate_at(body, triangle, bodies[body].look_ahead);
    let bends = bends_of(plate);
    var elastic = bends - scratch_at(state).xyz;
    if mixture.yield_strain > 0.0 {
        // At the faces of a plate that is as thick as its two stiffnesses say.
        let squared_strain = dot(elastic, plate.stiffness * elastic) / mixture.weight * 3.0 * moduli.z / moduli.x;
        elastic *= min(1.0, mixture.yield_strain * inverseSqrt(max(squared_strain, NEAR_ZERO)));
    }
    let moments = plate.stiffness * elastic * moduli.z;
    write_bending(body, triangle, plate, moments);
    set_scratch(state, vec4(bends - elastic, 0.5 * dot(elastic, moments)));
}

fn fabric_forces(body: u32, triangle: u32) {
    let word = bodies[body].membranes + triangle * FABRIC_WORDS;
    let mixture = load_mixture(word);
    let moduli = moduli_of(body, mixture);
    if is_slow_step(body) {
        bend(body, triangle, mixture, moduli);
    }
    let state = state_of(body, triangle);
    let corners = bodies[body].first + quad_at(word + MIXTURE_WORDS).xyz;
    let a = particle_at(corners.x);
    let b = particle_at(corners.y);
    let c = particle_at(corners.z);
    let edges = mat2x3(b.position - a.position, c.position - a.position);
    // From its edges to its deformation along the threads.
    let rest = reals_at(word + MIXTURE_WORDS + 8u);
    var gradient = mat2x2(rest.xy, rest.zw);
    var overstrain = ZERO;
    if mixture.tear_strain > 0.0 {
        overstrain = overstrain_of(squares_of(edges * gradient), mixture);
    }
    if mixture.yield_strain > 0.0 {
        gradient = gradient * flow(state, edges * gradient, mixture);
    }
    let f = edges * gradient;
    let squares = squares_of(f);
    let rates = mat2x3(b.velocity - a.velocity, c.velocity - a.velocity) * gradient;
    let straining = vec3(dot(f[0], rates[0]), dot(f[1], rates[1]), 0.5 * (dot(f[0], rates[1]) + dot(f[1], rates[0])));
    var viscosity = vec3(moduli.x);
    var membrane: Membrane;
    if (mixture.law & WOVEN) != 0u {
        membrane = woven(body, squares, moduli, (mixture.law & CRIMPED) != 0u);
        viscosity.z = 2.0 * moduli.y;
    } else {
        membrane = isotropic(squares, moduli.x, (mixture.law & RUBBERY) != 0u);
    }
    let longest = max(1.0, max(squares.x, squares.y) + abs(squares.z));
    let stress = membrane.stress + straining * viscosity * (bodies[body].damping / longest);
    let pulls = f * symmetric(stress) * transpose(gradient) * mixture.weight;
    let slots = bodies[body].slots + quad_at(word + MIXTURE_WORDS + 4u).xyz;
    write_short(slots.x, pulls[0] + pulls[1]);
    write_short(slots.y, -pulls[0]);
    write_short(slots.z, -pulls[1]);
    report(body, state, overstrain, mixture.weight * membrane.energy + scratch_at(state + 2u).w);
}
