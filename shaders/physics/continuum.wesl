// A solid as finite elements: hexahedra with one point of integration and a stiffness against their hourglass modes
// (Flanagan and Belytschko 1981). That stiffness is chosen so that a beam bends rightly with any number of cells.
//
// With F the elastic part of the deformation and J the ratio of volumes, the energy in a unit volume is
//
//   linear:       nine springs along F's axes and diagonals, as in `cells.wesl`,  + (lambda - mu) (J - 1)^2 / 2
//   neo-Hookean:  mu (|F|^2 - 3) / 2 - mu (J - 1) + (lambda + mu) (J - 1)^2 / 2     (Smith et al. 2018)
//
// Yielding is von Mises's. The rest shape flows by a matrix whose determinant stays 1, and J goes by the original
// volume, so no volume is lost.

import package::common::body_state::is_recovering;
import package::common::buffers::{bodies, frame};
import package::common::elements::{moduli_of, report, state_of};
import package::common::math::{NEAR_ZERO, ZERO, direction, max_component, square, trace};
import package::common::particles::particle_at;
import package::common::scratch::{scratch_at, set_scratch};
import package::common::slots::{read_short, write_short};
import package::common::topology::{duo_at, quad_at, word_at};
import package::physics::barriers::{
    Cell, Demand, FOLDED, Tally, cell_of, claim, conclude, may_be_folded, open_corner, warp_of,
};
import package::physics::cells::air_on_cell;
import package::physics::volume::{cell_pressure, shape_of, swelling_of, volume_energy, wall_at};
import package::records::{MIXTURE_WORDS, load_mixture};
import package::shared::{BARRIER_MODULI, CONTINUUM_WORDS, RUBBERY};

const IDENTITY = mat3x3(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
// The side of each of a wall's corners in y and in z.
const SIDE_Y = vec4(-1.0, 1.0, -1.0, 1.0);
const SIDE_Z = vec4(-1.0, -1.0, 1.0, 1.0);
// Nothing flows past about this plastic strain, which flattens a cell to a fifth. Thinner ones cost many substeps.
const MAX_FLOW = 2.5;
// A cell keeps a bend of at most this share of its edges, or its corners would be left folded.
const MAX_BEND = 0.35;
// A crushed cell does not flow, or it would keep whatever shape it was caught in.
const MIN_FLOWING_VOLUME = 0.5;
// A beam's whole section has yielded once a bend is this many times the edge times the yield strain.
const PLASTIC_HINGE = 3.0;
// The stiffness of the one mode that is no bend, as a share of the others'.
const TWIST_SHARE = 1.0 / 6.0;

// A cell's corners as a sum of modes, or their rates, or the gradients of its energy.
struct Modes {
    edges: mat3x3<f32>,
    // How it bends about x, y and z: the difference between two edges that were parallel.
    bends: mat3x3<f32>,
    twist: vec3<f32>,
}

fn modes_of(low: mat4x3<f32>, high: mat4x3<f32>) -> Modes {
    let d = high - low;
    let origin = mat4x3(low[0], low[0], low[0], low[0]);
    let s = (high - origin) + (low - origin);
    return Modes(
        mat3x3(d * vec4(1.0), s * SIDE_Y, s * SIDE_Z) * 0.25,
        mat3x3(s * (SIDE_Y * SIDE_Z), d * SIDE_Z, d * SIDE_Y) * 0.5,
        d * (SIDE_Y * SIDE_Z),
    );
}

fn squared_norm(m: mat3x3<f32>) -> f32 {
    return square(m[0]) + square(m[1]) + square(m[2]);
}

// What a cell has kept of its deformation.
struct Plastic {
    // From its rest shape as it is now to the original.
    back: mat3x3<f32>,
    // Its bends at rest, in units of its edges.
    bends: mat3x3<f32>,
}

fn plastic_of(state: u32) -> Plastic {
    let a = scratch_at(state + 1u);
    let b = scratch_at(state + 2u);
    let c = scratch_at(state + 3u);
    let bends = mat3x3(vec3(a.w, b.w, c.w), scratch_at(state + 4u).xyz, scratch_at(state + 5u).xyz);
    return Plastic(IDENTITY + mat3x3(a.xyz, b.xyz, c.xyz), bends);
}

fn set_plastic(state: u32, plastic: Plastic) {
    let change = plastic.back - IDENTITY;
    set_scratch(state + 1u, vec4(change[0], plastic.bends[0].x));
    set_scratch(state + 2u, vec4(change[1], plastic.bends[0].y));
    set_scratch(state + 3u, vec4(change[2], plastic.bends[0].z));
    set_scratch(state + 4u, vec4(plastic.bends[1], 0.0));
    set_scratch(state + 5u, vec4(plastic.bends[2], 0.0));
}

// From a cell's edges to the elastic part of its deformation.
fn gradient_of(size: vec3<f32>, back: mat3x3<f32>) -> mat3x3<f32> {
    return mat3x3(back[0] / size, back[1] / size, back[2] / size);
}

fn bend_after_flow(
    bend: vec3<f32>, kept: vec3<f32>, edges: mat3x3<f32>, inverse: mat3x3<f32>, limit: f32,
) -> vec3<f32> {
    let elastic = bend - edges * kept;
    let flowed = kept + inverse * elastic * max(1.0 - limit * inverseSqrt(square(elastic) + NEAR_ZERO), 0.0);
    return flowed * min(1.0, MAX_BEND * inverseSqrt(square(flowed) + NEAR_ZERO));
}

// Lets the rest shape follow as far as the strain is past the yield strain: a radial return.
fn flow(body: u32, state: u32, modes: Modes, yield_strain: f32, poisson: f32) -> Plastic {
    let size = bodies[body].cell;
    let shape = shape_of(modes.edges, bodies[body].inverse_volume);
    var plastic = plastic_of(state);
    if shape.ratio < MIN_FLOWING_VOLUME {
        return plastic;
    }
    let f = modes.edges * gradient_of(size, plastic.back);
    let squares = transpose(f) * f;
    let strain = (squares * (3.0 / trace(squares)) - IDENTITY) * 0.5;
    // It hardens just so that a bar's pull stays level as the bar thins. Otherwise it would neck at once.
    let so_far = sqrt(max(squared_norm(plastic.back) / 3.0 - 1.0, 0.0));
    let limit = yield_strain * (1.0 + so_far);
    let excess = 1.0 - limit * (1.0 + poisson) * inverseSqrt(1.5 * squared_norm(strain) + NEAR_ZERO);
    let back = plastic.back * (IDENTITY - strain * max(excess, 0.0));
    if excess > 0.0 && squared_norm(back) < 3.0 + 3.0 * MAX_FLOW * MAX_FLOW {
        plastic.back = back * pow(determinant(back), -1.0 / 3.0);
    }
    let inverse = transpose(shape.area) * (bodies[body].inverse_volume / shape.ratio);
    let hinge = PLASTIC_HINGE * limit * bodies[body].spacing;
    plastic.bends = mat3x3(
        bend_after_flow(modes.bends[0], plastic.bends[0], modes.edges, inverse, hinge),
        bend_after_flow(modes.bends[1], plastic.bends[1], modes.edges, inverse, hinge),
        bend_after_flow(modes.bends[2], plastic.bends[2], modes.edges, inverse, hinge),
    );
    set_plastic(state, plastic);
    return plastic;
}

// A first Piola-Kirchhoff stress and the energy in a unit volume, both over the shear modulus.
struct Stressed {
    stress: mat3x3<f32>,
    energy: f32,
}

// For a spring along `d` that has a length of 1 at rest: its tension, and its energy in w.
fn unit_spring(d: vec3<f32>) -> vec4<f32> {
    let stretch = length(d) - 1.0;
    return vec4(direction(d) * stretch, 0.5 * stretch * stretch);
}

fn add_diagonals(f: mat3x3<f32>, i: u32, j: u32, sum: ptr<function, Stressed>) {
    let rising = unit_spring((f[i] + f[j]) * sqrt(0.5));
    let falling = unit_spring((f[i] - f[j]) * sqrt(0.5));
    (*sum).stress[i] += (rising.xyz + falling.xyz) * sqrt(2.0);
    (*sum).stress[j] += (rising.xyz - falling.xyz) * sqrt(2.0);
    (*sum).energy += 2.0 * (rising.w + falling.w);
}

fn linear_stress(f: mat3x3<f32>) -> Stressed {
    let x = unit_spring(f[0]);
    let y = unit_spring(f[1]);
    let z = unit_spring(f[2]);
    var sum = Stressed(mat3x3(x.xyz, y.xyz, z.xyz), x.w + y.w + z.w);
    add_diagonals(f, 0u, 1u, &sum);
    add_diagonals(f, 1u, 2u, &sum);
    add_diagonals(f, 2u, 0u, &sum);
    return sum;
}

// As `report` takes it, for the whole deformation `f`.
fn overstrain_of(f: mat3x3<f32>, tear_strain: f32) -> vec3<f32> {
    let squares = transpose(f) * f;
    let mean = trace(squares) / 3.0;
    let deviator = squares - IDENTITY * mean;
    // No eigenvalue is further than this from their mean.
    let spread = sqrt(squared_norm(deviator) * (2.0 / 3.0));
    if mean + spread < (1.0 + tear_strain) * (1.0 + tear_strain) {
        return ZERO;
    }
    // A high power of it has the major eigenvector in every column.
    var power = deviator * (0.5 / (spread + NEAR_ZERO)) + IDENTITY * 0.5;
    power = power * power;
    power = power * power;
    power = power * power;
    power = power * power;
    let longer = select(power[0], power[1], power[1].y > power[0].x);
    let major = direction(select(longer, power[2], power[2].z > max(power[0].x, power[1].y)));
    let share = (length(f * major) - 1.0) / tear_strain;
    return select(ZERO, major * share, share > 1.0);
}

// Bit 0 of a corner's number is its side in x, bit 1 in y and bit 2 in z. A record has the low wall first.
fn place_in_record(k: u32) -> u32 {
    return (k >> 1u) + 4u * (k & 1u);
}

// The position and the velocity.
fn corner_at(body: u32, corners: u32, k: u32) -> mat2x3<f32> {
    let particle = particle_at(bodies[body].first + word_at(corners + place_in_record(k)));
    return mat2x3(particle.position + vec3(0.0, 0.0, select(0.0, bodies[body].flat_depth, k >= 4u)), particle.velocity);
}

fn add_to_corner(body: u32, corners: u32, k: u32, force: vec3<f32>) {
    let slot = bodies[body].slots + word_at(corners + 8u + place_in_record(k));
    write_short(slot, read_short(slot) + force);
}

// Adds the barriers of `barriers.wesl` to what is in the slots. Few cells come here, so it loads what it needs again.
fn resist_folding(body: u32, corners: u32, cell: Cell, area: mat3x3<f32>, tally: ptr<function, Tally>) {
    for (var k = 0u; k < 8u; k++) {
        let sides = select(vec3(1.0), vec3(-1.0), (vec3(k) & vec3(1u, 2u, 4u)) != vec3(0u));
        let corner = corner_at(body, corners, k);
        let x = (corner_at(body, corners, k ^ 1u) - corner) * sides.x;
        let y = (corner_at(body, corners, k ^ 2u) - corner) * sides.y;
        let z = (corner_at(body, corners, k ^ 4u) - corner) * sides.z;
        let push = open_corner(cell, mat3x3(x[0], y[0], z[0]), mat3x3(x[1], y[1], z[1]), tally);
        add_to_corner(body, corners, k ^ 1u, push[0] * sides.x);
        add_to_corner(body, corners, k ^ 2u, push[1] * sides.y);
        add_to_corner(body, corners, k ^ 4u, push[2] * sides.z);
        add_to_corner(body, corners, k, -(push * sides));
    }
    for (var k = 0u; k < 8u; k++) {
        let sides = select(vec3(-1.0), vec3(1.0), (vec3(k) & vec3(1u, 2u, 4u)) != vec3(0u));
        add_to_corner(body, corners, k, area * sides * (0.25 * (*tally).pressure * cell.fill));
    }
}

// The forces on the two corners at one place in the walls.
fn write_pair(low_slot: u32, high_slot: u32, slopes: Modes, y: f32, z: f32, air: vec3<f32>) {
    let alike = 0.25 * (slopes.edges[1] * y + slopes.edges[2] * z) + slopes.bends[0] * (0.5 * y * z);
    let apart = 0.25 * slopes.edges[0] + 0.5 * (slopes.bends[1] * z + slopes.bends[2] * y) + slopes.twist * (y * z);
    write_short(low_slot, air - alike + apart);
    write_short(high_slot, air - alike - apart);
}

fn continuum_forces(body: u32, index: u32) {
    let word = bodies[body].elements + index * CONTINUUM_WORDS;
    let corners = word + MIXTURE_WORDS;
    let mixture = load_mixture(word);
    let density_and_open = duo_at(corners + 16u);
    let moduli = moduli_of(body, mixture);
    let mu = moduli.x;
    let lambda = moduli.y;
    let poisson = 0.5 * lambda / (lambda + mu);
    let size = bodies[body].cell;
    let inverse_volume = bodies[body].inverse_volume;
    let state = state_of(body, index);

    let low = wall_at(body, bodies[body].first + quad_at(corners));
    let high = wall_at(body, bodies[body].first + quad_at(corners + 4u));
    let warp = warp_of(low.x, high.x);
    let velocity = 0.25 * (low.v[0] + low.v[3] + high.v[1] + high.v[2]);
    let modes = modes_of(low.x, high.x);
    let rates = modes_of(low.v, high.v);
    var plastic = Plastic(IDENTITY, mat3x3<f32>());
    if mixture.yield_strain > 0.0 {
        plastic = flow(body, state, modes, mixture.yield_strain, poisson);
    }

    // The hourglass modes.
    let damping = bodies[body].damping;
    let bending = size * (mu * (1.0 + poisson) / 6.0);
    let bends = modes.bends - modes.edges * plastic.bends;
    let damped = bends + (rates.bends - rates.edges * plastic.bends) * damping;
    let twisting = TWIST_SHARE * bending.x;
    var slopes = Modes();
    slopes.bends = mat3x3(damped[0] * bending.x, damped[1] * bending.y, damped[2] * bending.z);
    slopes.twist = (modes.twist + rates.twist * damping) * twisting;
    slopes.edges = slopes.bends * transpose(plastic.bends) * -1.0;
    var energy = 0.5 * dot(bending, vec3(square(bends[0]), square(bends[1]), square(bends[2])));
    energy += 0.5 * twisting * square(modes.twist);

    // The change of shape.
    let gradient = gradient_of(size, plastic.back);
    let f = modes.edges * gradient;
    let shape = shape_of(modes.edges, inverse_volume);
    let is_rubbery = (mixture.law & RUBBERY) != 0u;
    var stressed = Stressed(f, 0.5 * (squared_norm(f) - 3.0) - (shape.ratio - 1.0));
    if !is_rubbery {
        stressed = linear_stress(f);
    }
    let straining = transpose(f) * (rates.edges * gradient);
    let viscous = f * (straining + transpose(straining)) * (damping / max(1.0, squared_norm(f) - 2.0));
    slopes.edges += (stressed.stress + viscous) * transpose(gradient) * (mu / inverse_volume);

    // The change of volume.
    let bulk = select(lambda - mu, lambda + mu, is_rubbery);
    let barrier = BARRIER_MODULI * mu;
    let swelling = swelling_of(shape.area, rates.edges);
    let wanted = cell_pressure(bulk, barrier, shape, inverse_volume);
    let pressure = wanted.pressure + select(0.0, mu, is_rubbery) - wanted.modulus * damping * swelling * inverse_volume;
    slopes.edges -= shape.area * pressure;
    energy += (mu * stressed.energy + volume_energy(bulk, barrier, shape.ratio)) / inverse_volume;

    // A cell that has been flattened or stretched is stiffer. Until it has shorter substeps, it is eased off.
    let slopes_squared = gradient * transpose(gradient);
    let steepest = abs(slopes_squared[0]) + abs(slopes_squared[1]) + abs(slopes_squared[2]);
    let of_shape = 2.0 * max_component(steepest) + select(trace(slopes_squared), 0.0, is_rubbery);
    let stiffness = wanted.stiffness + of_shape * mu / inverse_volume;
    let mass = bodies[body].cell_mass * bitcast<f32>(density_and_open.x);
    let cell = cell_of(body, mass, mixture.weight, barrier, shape.ratio, swelling);
    var tally = Tally(Demand(), 0.0, FOLDED, 0.0);
    let share = mixture.weight * claim(cell, Demand(stiffness, stiffness * damping), &tally);
    slopes = Modes(slopes.edges * share, slopes.bends * share, slopes.twist * share);

    var air = ZERO;
    if frame.air_density > 0.0 && density_and_open.y != 0u {
        air = air_on_cell(body, velocity, shape.area, density_and_open.y) * (0.125 * mixture.weight);
    }
    let low_slots = bodies[body].slots + quad_at(corners + 8u);
    let high_slots = bodies[body].slots + quad_at(corners + 12u);
    write_pair(low_slots[0], high_slots[0], slopes, SIDE_Y[0], SIDE_Z[0], air);
    write_pair(low_slots[1], high_slots[1], slopes, SIDE_Y[1], SIDE_Z[1], air);
    write_pair(low_slots[2], high_slots[2], slopes, SIDE_Y[2], SIDE_Z[2], air);
    write_pair(low_slots[3], high_slots[3], slopes, SIDE_Y[3], SIDE_Z[3], air);

    var overstrain = ZERO;
    if mixture.tear_strain > 0.0 {
        overstrain = overstrain_of(modes.edges * gradient_of(size, IDENTITY), mixture.tear_strain);
    }
    report(body, state, overstrain, mixture.weight * energy);
    if may_be_folded(warp, shape, inverse_volume) || is_recovering(body) {
        resist_folding(body, corners, cell, shape.area, &tally);
    }
    conclude(body, cell, tally, 0.0);
}
