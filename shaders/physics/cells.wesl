// A lattice cell: springs along its 12 edges and 12 face diagonals, and a pressure that keeps its
// signed volume. The springs alone give Poisson's ratio 1/4; the pressure gives the others.
//
// A cell that is crushed or warped also meets the barriers of `barriers.wesl`.
//
// `tiles.wesl` goes through a body's cells, or on the software schedule `runs.wesl`.

import package::common::buffers::{bodies, frame};
import package::common::math::{TINY, direction, square};
import package::common::particles::Four;
import package::physics::air::relative_wind;
import package::physics::barriers::{MIN_EASE, may_be_folded, warp_of};
import package::physics::volume::{CellForces, cell_pressure, ease_within, mean_edges, shape_of, swelling_of};

// The force on a's corner `i` from b's corner `j`. `spring` is the rest length, the stiffness, and
// the damping as a time.
fn pull(a: Four, i: u32, b: Four, j: u32, spring: vec3<f32>) -> vec3<f32> {
    let rate = b.v[j] - a.v[i];
    let d = b.x[j] - a.x[i];
    let damped = spring.z * dot(rate, d);
    let inverse = inverseSqrt(square(d) + TINY);
    return d * (spring.y * ((square(d) + damped) * inverse - spring.x) * inverse);
}

// A body's material, read once for many cells.
struct CellMaterial {
    // The springs along x, y and z, and the diagonals of the faces across them, for a full cell.
    edges: mat3x3<f32>,
    diagonals: mat3x3<f32>,
    inverse_volume: f32,
    bulk: f32,
    barrier: f32,
    // The most stiffness that the usual substep leaves for its volume, N/m.
    max_stiffness: f32,
}

fn material_of(body: u32) -> CellMaterial {
    let damping = vec3(bodies[body].damping);
    return CellMaterial(
        transpose(mat3x3(bodies[body].cell, bodies[body].axis, damping)),
        transpose(mat3x3(bodies[body].spans, bodies[body].diagonal, damping)),
        bodies[body].inverse_volume,
        bodies[body].bulk,
        bodies[body].barrier,
        bodies[body].max_stiffness,
    );
}

fn pull_within(wall: Four, i: u32, j: u32, spring: vec3<f32>, forces: ptr<function, mat4x3<f32>>) {
    let force = pull(wall, i, wall, j, spring);
    (*forces)[i] += force;
    (*forces)[j] -= force;
}

// Adds the springs within a wall, whose particles are at (y, z) = (0, 0), (1, 0), (0, 1), (1, 1).
fn with_wall_springs(others: mat4x3<f32>, material: CellMaterial, wall: Four, fill: f32) -> mat4x3<f32> {
    let share = vec3(1.0, fill, 1.0);
    var forces = others;
    pull_within(wall, 0u, 1u, material.edges[1] * share, &forces);
    pull_within(wall, 2u, 3u, material.edges[1] * share, &forces);
    pull_within(wall, 0u, 2u, material.edges[2] * share, &forces);
    pull_within(wall, 1u, 3u, material.edges[2] * share, &forces);
    pull_within(wall, 0u, 3u, material.diagonals[0] * share, &forces);
    pull_within(wall, 1u, 2u, material.diagonals[0] * share, &forces);
    return forces;
}

fn pull_across(
    low: Four,
    i: u32,
    high: Four,
    j: u32,
    spring: vec3<f32>,
    on_high: ptr<function, mat4x3<f32>>,
) -> vec3<f32> {
    let force = pull(low, i, high, j, spring);
    (*on_high)[j] -= force;
    return force;
}

// Adds the springs from a corner of the low wall to the high one: along x, and across the y and z faces.
fn with_springs_across(
    others: vec3<f32>,
    low: Four,
    i: u32,
    high: Four,
    springs: mat3x3<f32>,
    on_high: ptr<function, mat4x3<f32>>,
) -> vec3<f32> {
    var force = others + pull_across(low, i, high, i, springs[0], on_high);
    force += pull_across(low, i, high, i ^ 1u, springs[1], on_high);
    return force + pull_across(low, i, high, i ^ 2u, springs[2], on_high);
}

// The wind on the cell's open faces of one axis; `open` has a bit for the low and the high one.
fn air_on_faces(wind: vec3<f32>, area: vec3<f32>, open: u32) -> vec3<f32> {
    let across = dot(wind, direction(area));
    return area * select(0.0, across, (open & select(2u, 1u, across > 0.0)) != 0u);
}

fn air_on_cell(body: u32, velocity: vec3<f32>, area: mat3x3<f32>, open: u32) -> vec3<f32> {
    let wind = relative_wind(velocity);
    let push = air_on_faces(wind, area[0], open) + air_on_faces(wind, area[1], open >> 2u)
        + air_on_faces(wind, area[2], open >> 4u);
    return push * min(0.5 * frame.air_density * length(wind), bodies[body].max_drag);
}

// What a cell's pressure and the air do to it.
struct Pressed {
    forces: CellForces,
    // Whether it also needs `resist_crushing`.
    is_strained: bool,
}

// `open` has a bit for each face with no cell beyond it.
fn press_cell(body: u32, material: CellMaterial, low: Four, high: Four, fill: f32, open: u32) -> Pressed {
    let warp = warp_of(low.x, high.x);
    let shape = shape_of(mean_edges(low.x, high.x), material.inverse_volume);
    let is_folded = may_be_folded(warp, shape, material.inverse_volume);
    let area = shape.area;
    let swelling = swelling_of(area, mean_edges(low.v, high.v)) * material.inverse_volume;
    let wanted = cell_pressure(material.bulk, material.barrier, shape, material.inverse_volume);
    let pressure = wanted.pressure - wanted.modulus * material.edges[0].z * swelling;
    let p = area * (0.25 * fill * pressure * ease_within(wanted.stiffness, material.max_stiffness));
    let is_too_stiff = MIN_EASE * wanted.own_stiffness > material.max_stiffness;
    var air = vec3(0.0);
    if frame.air_density > 0.0 && open != 0u {
        air = air_on_cell(body, 0.25 * (low.v[0] + low.v[3] + high.v[1] + high.v[2]), area, open) * (0.125 * fill);
    }
    let outward = mat4x3(air - p[1] - p[2], air + p[1] - p[2], air - p[1] + p[2], air + p[1] + p[2]);
    let apart = mat4x3(p[0], p[0], p[0], p[0]);
    return Pressed(CellForces(outward - apart, outward + apart), is_folded || is_too_stiff);
}

// The springs that `with_springs_across` takes.
fn springs_across(material: CellMaterial, fill: f32) -> mat3x3<f32> {
    let share = vec3(1.0, fill, 1.0);
    return mat3x3(material.edges[0] * share, material.diagonals[2] * share, material.diagonals[1] * share);
}
