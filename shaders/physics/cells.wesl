// A lattice cell: springs along its 12 edges and 12 face diagonals, and a pressure that keeps its
// signed volume. The springs alone give Poisson's ratio 1/4; the pressure gives the others.
//
// A cell that is crushed or warped also meets the barriers of `barriers.wesl`.
//
// A thread walks a run of cells along x, from wall to wall, so that neighbours share the wall
// between them. A particle has a slot for each of the four runs beside it, and where the runs are
// split into single cells, four more for those that start at it.

import package::common::body_state::is_recovering;
import package::common::buffers::{bodies, frame};
import package::common::math::{TINY, ZERO, direction, square};
import package::common::particles::{Four, four_at};
import package::common::slots::{ForceSource, read_short, slot_of, write_short};
import package::common::topology::{duo_at, quad_at};
import package::physics::air::relative_wind;
import package::physics::barriers::{MIN_EASE, may_be_folded, resist_crushing};
import package::physics::volume::{
    cell_pressure, ease_within, mean_edges, shape_of, swelling_of, usual_max_stiffness,
};
import package::shared::{CELL_WORDS, RUN_WORDS, SPLIT_RUNS};

// The force on a's corner `i` from b's corner `j`. `spring` is the rest length, the stiffness, and
// the damping as a time.
fn pull(a: Four, i: u32, b: Four, j: u32, spring: vec3<f32>) -> vec3<f32> {
    let rate = b.v[j] - a.v[i];
    let d = b.x[j] - a.x[i];
    let damped = spring.z * dot(rate, d);
    let inverse = inverseSqrt(square(d) + TINY);
    return d * (spring.y * ((square(d) + damped) * inverse - spring.x) * inverse);
}

// A body's material, read once for the whole run.
struct CellMaterial {
    // The springs along x, y and z, and the diagonals of the faces across them, for a full cell.
    edges: mat3x3<f32>,
    diagonals: mat3x3<f32>,
    inverse_volume: f32,
    bulk: f32,
    barrier: f32,
    // The most stiffness that the usual substep leaves for its volume, N/m.
    max_stiffness: f32,
    has_depth: f32,
}

fn material_of(body: u32) -> CellMaterial {
    let size = bodies[body].cell;
    let damping = vec3(bodies[body].damping);
    let spans = vec3(length(size.yz), length(size.xz), length(size.xy));
    return CellMaterial(
        transpose(mat3x3(size, bodies[body].axis, damping)),
        transpose(mat3x3(spans, bodies[body].diagonal, damping)),
        1.0 / (size.x * size.y * size.z),
        bodies[body].bulk,
        bodies[body].barrier,
        usual_max_stiffness(body),
        frame.freedom.z,
    );
}

// The springs within a wall, whose particles are at (y, z) = (0, 0), (1, 0), (0, 1), (1, 1).
fn wall_springs(material: CellMaterial, wall: Four, fill: f32) -> mat4x3<f32> {
    let share = vec3(1.0, fill, 1.0);
    let y0 = pull(wall, 0u, wall, 1u, material.edges[1] * share);
    let y1 = pull(wall, 2u, wall, 3u, material.edges[1] * share);
    let z0 = pull(wall, 0u, wall, 2u, material.edges[2] * share);
    let z1 = pull(wall, 1u, wall, 3u, material.edges[2] * share);
    let rising = pull(wall, 0u, wall, 3u, material.diagonals[0] * share);
    let falling = pull(wall, 1u, wall, 2u, material.diagonals[0] * share);
    return mat4x3(y0 + z0 + rising, z1 + falling - y0, y1 - z0 - falling, -(y1 + z1 + rising));
}

// The springs from a corner of the low wall to the high one: along x, and across the y and z faces.
fn pull_across(low: Four, i: u32, high: Four, springs: mat3x3<f32>, on_high: ptr<function, mat4x3<f32>>) -> vec3<f32> {
    let along = pull(low, i, high, i, springs[0]);
    let up = pull(low, i, high, i ^ 1u, springs[1]);
    let across = pull(low, i, high, i ^ 2u, springs[2]);
    (*on_high)[i] -= along;
    (*on_high)[i ^ 1u] -= up;
    (*on_high)[i ^ 2u] -= across;
    return along + up + across;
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

fn lattice_forces(body: u32, run: u32) {
    // The particles of a row along x are neighbours in the buffer.
    let word = bodies[body].elements + run * RUN_WORDS;
    let rows = bodies[body].first + quad_at(word);
    let cells = duo_at(word + 4u) + vec2(bodies[body].elements, 0u);
    let material = material_of(body);
    let has_air = frame.air_density > 0.0;
    // A flat world's cell uses the same four particles for its front and its back.
    let depth = vec3(0.0, 0.0, bodies[body].cell.z * (1.0 - material.has_depth));
    let slots = rows + slot_of(body, 0u, 0u) + vec4(0u, 1u, 2u, 3u) * bodies[body].count;
    let starting_slots = select(0u, 4u * bodies[body].count, (bodies[body].flags & SPLIT_RUNS) != 0u);

    var low = four_at(rows);
    low.x += mat4x3(ZERO, ZERO, depth, depth);
    var force = mat4x3<f32>();
    var last_fill = 0.0;
    // The range of cells that need more than this loop gives them.
    var strained = vec2(cells.y, 0u);
    for (var k = 0u; k < cells.y; k++) {
        let cell = duo_at(cells.x + k * CELL_WORDS);
        let fill = bitcast<f32>(cell.x);
        force += wall_springs(material, low, last_fill + fill);
        var high = four_at(rows + (k + 1u));
        high.x += mat4x3(ZERO, ZERO, depth, depth);

        let share = vec3(1.0, fill, 1.0);
        let shape = shape_of(mean_edges(low.x, high.x), material.inverse_volume);
        let area = shape.area;
        let wanted = cell_pressure(material.bulk, material.barrier, shape, material.inverse_volume);
        let swelling = swelling_of(area, mean_edges(low.v, high.v)) * material.inverse_volume;
        let pressure = wanted.pressure - wanted.modulus * material.edges[0].z * swelling;
        let p = area * (0.25 * fill * pressure * ease_within(wanted.stiffness, material.max_stiffness));
        let is_too_stiff = MIN_EASE * wanted.own_stiffness > material.max_stiffness;
        if is_too_stiff || may_be_folded(low.x, high.x, shape, material.inverse_volume) {
            strained = vec2(min(strained.x, k), k + 1u);
        }
        var air = ZERO;
        if has_air && cell.y != 0u {
            air = air_on_cell(body, 0.25 * (low.v[0] + low.v[3] + high.v[1] + high.v[2]), area, cell.y)
                * (0.125 * fill);
        }
        let outward = mat4x3(air - p[1] - p[2], air + p[1] - p[2], air - p[1] + p[2], air + p[1] + p[2]);
        let apart = mat4x3(p[0], p[0], p[0], p[0]);
        force += outward - apart;
        var on_high = outward + apart;
        let springs = mat3x3(material.edges[0] * share, material.diagonals[2] * share, material.diagonals[1] * share);
        let here = slots + select(k, starting_slots, k == 0u);
        // One corner after another, which keeps few values alive at a time.
        write_short(here[0], force[0] + pull_across(low, 0u, high, springs, &on_high));
        write_short(here[1], force[1] + pull_across(low, 1u, high, springs, &on_high));
        write_short(here[2], force[2] + pull_across(low, 2u, high, springs, &on_high));
        write_short(here[3], force[3] + pull_across(low, 3u, high, springs, &on_high));
        force = on_high;
        low = high;
        last_fill = fill;
    }
    force += wall_springs(material, low, last_fill);
    write_short(slots[0] + cells.y, force[0]);
    write_short(slots[1] + cells.y, force[1]);
    write_short(slots[2] + cells.y, force[2]);
    write_short(slots[3] + cells.y, force[3]);

    // Apart from the loop above, so that the few cells which need it do not cost the others registers.
    strained = select(strained, vec2(0u, cells.y), is_recovering(body));
    for (var k = strained.x; k < strained.y && material.barrier > 0.0; k++) {
        let fill = bitcast<f32>(duo_at(cells.x + k * CELL_WORDS).x);
        resist_crushing(body, rows + k, fill, slots + select(k, starting_slots, k == 0u), slots + (k + 1u));
    }
}

fn sum_of_four(slot: u32, stride: u32) -> vec3<f32> {
    return (read_short(slot) + read_short(slot + stride))
        + (read_short(slot + 2u * stride) + read_short(slot + 3u * stride));
}

// The sum of what the runs beside a particle left in its slots.
fn summed_lattice_force(source: ForceSource, particle: u32) -> vec3<f32> {
    var force = sum_of_four(source.slots + particle, source.stride);
    if source.split {
        force += sum_of_four(source.slots + 4u * source.stride + particle, source.stride);
    }
    return force;
}
