// The elastic energy of each structure, in joules. Each function has its twin in `src/cook/structures`.

import package::common::buffers::bodies;
import package::common::math::{ZERO, square};
import package::common::particles::{four_at, position_of};
import package::common::scratch::scratch_at;
import package::common::tiles::{tile_at, tile_cell};
import package::common::topology::{duo_at, list_of, quad_at, real, reals_at, word_at};
import package::config::HAS_TILES;
import package::gauge::buffers::query;
import package::physics::bending::{ahead_and_pinned, kink_weight};
import package::physics::plates::{bends_of, plate_at};
import package::physics::volume::{mean_edges, volume_energy};
import package::shared::{
    CELL_WORDS, COMPRESSION_SHARE, END_WORDS, EXPLICIT_END_WORDS, EXPLICIT_SPRINGS, FAN_WORDS, LANES, LATTICE,
    RIGID_BODY, ROPE, RUN_WORDS, SHEET, SHELL,
};

// The summed squares of the stretches of four springs of one length.
fn four_stretches(a: vec3<f32>, b: vec3<f32>, c: vec3<f32>, d: vec3<f32>, rest: f32) -> f32 {
    let stretches = vec4(length(a), length(b), length(c), length(d)) - rest;
    return dot(stretches, stretches);
}

// `rows` are the particles of the cell's wall at low x, counted from the body's first.
fn cell_energy(body: u32, rows: vec4<u32>, fill: f32) -> f32 {
    let size = bodies[body].cell;
    // A flat world's cell uses the same four particles for its front and its back.
    let depth = vec3(0.0, 0.0, select(0.0, size.z, query.is_flat != 0u));
    let a = four_at(bodies[body].first + rows).x + mat4x3(ZERO, ZERO, depth, depth);
    let b = four_at(bodies[body].first + rows + 1u).x + mat4x3(ZERO, ZERO, depth, depth);
    let edges = vec3(
        four_stretches(b[0] - a[0], b[1] - a[1], b[2] - a[2], b[3] - a[3], size.x),
        four_stretches(a[1] - a[0], a[3] - a[2], b[1] - b[0], b[3] - b[2], size.y),
        four_stretches(a[2] - a[0], a[3] - a[1], b[2] - b[0], b[3] - b[1], size.z),
    );
    let diagonals = vec3(
        four_stretches(a[3] - a[0], a[2] - a[1], b[3] - b[0], b[2] - b[1], length(size.yz)),
        four_stretches(b[2] - a[0], b[3] - a[1], b[0] - a[2], b[1] - a[3], length(size.xz)),
        four_stretches(b[1] - a[0], b[0] - a[1], b[3] - a[2], b[2] - a[3], length(size.xy)),
    );
    let in_springs = dot(edges, bodies[body].axis) + dot(diagonals, bodies[body].diagonal);

    let volume = size.x * size.y * size.z;
    let mean = mean_edges(a, b);
    let ratio = dot(mean[0], cross(mean[1], mean[2])) / volume;
    return fill * (0.5 * in_springs + volume * volume_energy(bodies[body].bulk, bodies[body].barrier, ratio));
}

// Each tile counts as LANES items, however many cells it has.
fn tile_energy(body: u32, item: u32) -> f32 {
    let tile = tile_at(body, item / LANES);
    if item % LANES >= tile.cell_count {
        return 0.0;
    }
    let cell = tile_cell(tile, item % LANES);
    return cell_energy(body, cell.rows - bodies[body].first, cell.fill);
}

fn run_energy(body: u32, run: u32) -> f32 {
    let word = bodies[body].elements + run * RUN_WORDS;
    let rows = quad_at(word);
    let cells = duo_at(word + 4u);
    var energy = 0.0;
    for (var k = 0u; k < cells.y; k++) {
        energy += cell_energy(body, rows + k, real(bodies[body].elements + cells.x + k * CELL_WORDS));
    }
    return energy;
}

fn lattice_energy(body: u32, item: u32) -> f32 {
    if HAS_TILES {
        return tile_energy(body, item);
    }
    return run_energy(body, item);
}

// The square of a stretch, weighted down where cloth is slack.
fn slack_square(stretch: f32) -> f32 {
    return stretch * stretch * select(1.0, COMPRESSION_SHARE, stretch < 0.0);
}

// The weighted square of the second difference of three particles that are `stride` apart.
fn kink_at(middle: u32, stride: u32) -> f32 {
    let before = ahead_and_pinned(middle - stride, 0.0);
    let here = ahead_and_pinned(middle, 0.0);
    let after = ahead_and_pinned(middle + stride, 0.0);
    return kink_weight(before.w, here.w, after.w) * square(((before - here) + (after - here)).xyz);
}

// The thread from a particle to the next along one axis of a sheet, and the bend at that particle.
fn thread_energy(body: u32, particle: u32, stride: u32, has_bend: bool, spacing: f32, stiffness: f32) -> f32 {
    var energy = stiffness * slack_square(distance(position_of(particle), position_of(particle + stride)) - spacing);
    if has_bend {
        let area = bodies[body].cell.x * bodies[body].cell.y;
        energy += bodies[body].bend * area * kink_at(particle, stride) / (spacing * spacing * spacing * spacing);
    }
    return 0.5 * energy;
}

// What lies between a particle and the next column and row.
fn sheet_energy(body: u32, local: u32) -> f32 {
    let i = bodies[body].first + local;
    let columns = bodies[body].columns;
    let size = bodies[body].cell.xy;
    let place = vec2(local % columns, local / columns);
    let has_last = place > vec2(0u);
    let has_next = place + 1u < vec2(columns, bodies[body].count / columns);
    // Threads on the border stand for half the width.
    let width = select(vec2(0.5), vec2(1.0), has_last & has_next);
    var energy = 0.0;
    if has_next.x {
        energy += width.y * thread_energy(body, i, 1u, has_last.x, size.x, bodies[body].axis.x);
    }
    if has_next.y {
        energy += width.x * thread_energy(body, i, columns, has_last.y, size.y, bodies[body].axis.y);
    }
    if all(has_next) {
        let x = four_at(i + vec4(0u, 1u, columns, columns + 1u)).x;
        let shear = slack_square(distance(x[0], x[3]) - length(size))
            + slack_square(distance(x[1], x[2]) - length(size));
        let twist = square((x[0] - x[1]) + (x[3] - x[2])) / (size.x * size.y);
        energy += 0.5 * bodies[body].diagonal.z * shear + bodies[body].bend * twist;
    }
    return energy;
}

// For a unit stiffness. At rest the first corner is at the origin, and the others at (rest.x, 0) and rest.yz.
fn membrane_energy(edge: vec3<f32>, other_edge: vec3<f32>, rest: vec3<f32>) -> f32 {
    let u = edge / rest.x;
    let v = (other_edge - u * rest.y) / rest.z;
    let mean = 0.5 * (square(u) + square(v));
    let spread = length(vec2(0.5 * (square(u) - square(v)), dot(u, v)));
    let stretches = sqrt(max(vec2(mean + spread, mean - spread), vec2(0.0))) - 1.0;
    return 0.25 * rest.x * rest.z * (slack_square(stretches.x) + slack_square(stretches.y));
}

// The triangles whose lowest particle this is.
fn shell_energy(body: u32, local: u32) -> f32 {
    let first = bodies[body].first;
    let x = position_of(first + local);
    var membranes = 0.0;
    let fan = list_of(bodies[body].elements, local);
    for (var word = fan.x; word < fan.y; word += FAN_WORDS) {
        let others = duo_at(word);
        let rest = reals_at(word + 2u).xyz;
        // Triangles that close a hole have no cloth.
        if all(others > vec2(local)) && rest.z > 0.0 {
            membranes += membrane_energy(position_of(first + others.x) - x, position_of(first + others.y) - x, rest);
        }
    }
    return bodies[body].axis.x * membranes;
}

fn plate_energy(body: u32, triangle: u32) -> f32 {
    let plate = plate_at(body, triangle, 0.0);
    return 0.5 * bodies[body].bend * dot(bends_of(plate), plate.stiffness * bends_of(plate));
}

// Of the end of an explicit spring, at the end of the frame.
fn explicit_rest_length(word: u32) -> f32 {
    return real(word + 1u) + real(word + 4u) * query.duration;
}

// The springs from this particle to later ones, and a rope's bend at it.
fn spring_energy(body: u32, local: u32) -> f32 {
    let first = bodies[body].first;
    let x = position_of(first + local);
    let is_explicit = (bodies[body].flags & EXPLICIT_SPRINGS) != 0u;
    let ends = list_of(bodies[body].elements, local);
    var springs = 0.0;
    for (var word = ends.x; word < ends.y; word += select(END_WORDS, EXPLICIT_END_WORDS, is_explicit)) {
        if word_at(word) > local {
            var rest = real(word + 1u);
            if is_explicit {
                rest = explicit_rest_length(word);
            }
            let stretch = distance(position_of(first + word_at(word)), x) - rest;
            springs += real(word + 2u) * stretch * stretch;
        }
    }
    var energy = bodies[body].axis.x * springs;
    if (bodies[body].flags & ROPE) != 0u && local > 0u && local + 1u < bodies[body].count {
        energy += bodies[body].bend * kink_at(first + local, 1u);
    }
    return 0.5 * energy;
}

// The items of a lattice or a shell are those of the force pass, and finite elements keep their own energy. Any
// other body's items are its particles.
fn elastic_energy(body: u32, item: u32) -> f32 {
    let structure = bodies[body].structure;
    if structure == LATTICE {
        return lattice_energy(body, item);
    }
    if structure == SHEET {
        return sheet_energy(body, item);
    }
    if structure == SHELL && item < bodies[body].count {
        return shell_energy(body, item);
    }
    if structure == SHELL {
        return plate_energy(body, item - bodies[body].count);
    }
    if bodies[body].element_count > 0u {
        return scratch_at(query.element_states + bodies[body].states + item * bodies[body].state_size).w;
    }
    if structure == RIGID_BODY {
        return 0.0;
    }
    return spring_energy(body, item);
}
