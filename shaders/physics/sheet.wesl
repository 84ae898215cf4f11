// A woven sheet: stiff springs along the threads, and soft ones across the diagonals (the structural
// and shear springs of Provot 1995). The grid says who the neighbours are, so no adjacency is stored.
//
// The springs are so cheap that `integrate` works them out itself. Only the slow forces come from
// `project_springs`.
//
// Bending has the thin-plate energy  B (|x_uu|^2 + 2 |x_uv|^2 + |x_vv|^2) / 2  per area, whose force
// is linear in the positions.

import package::common::buffers::{at, bodies};
import package::common::math::{NEAR_ZERO, ZERO, square};
import package::common::particles::{Particle, particle_at, position_of};
import package::common::slots::{HELD_FORCE, read_short, slot_of, write_short};
import package::physics::air::air_on_cloth;
import package::physics::bending::{ahead, around, clamp_bending, line_bending};
import package::shared::{COMPRESSION_SHARE, HAS_CLAMP, NONE};

// `spring` is the rest length, the stiffness, and the damping as a time.
fn thread_force(d: vec3<f32>, rate: vec3<f32>, spring: vec3<f32>) -> vec3<f32> {
    let inverse = inverseSqrt(square(d) + NEAR_ZERO);
    let stretch = square(d) * inverse - spring.x;
    return d * (spring.y * (max(stretch, stretch * COMPRESSION_SHARE) + spring.z * dot(rate, d) * inverse) * inverse);
}

// A diagonal is too soft to need damping.
fn diagonal_force(d: vec3<f32>, rest: f32, stiffness: f32) -> vec3<f32> {
    let strain = 1.0 - rest * inverseSqrt(square(d) + NEAR_ZERO);
    return d * (stiffness * max(strain, strain * COMPRESSION_SHARE));
}

fn thread_to(particle: Particle, other: u32, spring: vec3<f32>) -> vec3<f32> {
    let end = particle_at(other);
    return thread_force(end.position - particle.position, end.velocity - particle.velocity, spring);
}

// What its eight springs do to the particle `i`. One that would lead off the sheet has no stiffness.
fn sheet_force(body: u32, i: u32, particle: Particle) -> vec3<f32> {
    let columns = bodies[body].columns;
    let local = i - bodies[body].first;
    let column = local % columns;
    // The steps to the neighbours before and after it in its row, and in its column.
    let exists = vec4(column > 0u, column + 1u < columns, local >= columns, local + columns < bodies[body].count);
    let steps = select(vec4(0u), vec4(NONE, 1u, 0u - columns, columns), exists);
    let gaps = vec4<f32>(exists);

    let size = bodies[body].cell.xy;
    let damping = bodies[body].damping;
    // Threads on the border stand for half the width.
    let weft = bodies[body].axis.x * 0.5 * (gaps.z + gaps.w) * gaps.xy;
    let warp = bodies[body].axis.y * 0.5 * (gaps.x + gaps.y) * gaps.zw;
    let threads = thread_to(particle, i + steps.x, vec3(size.x, weft.x, damping))
        + thread_to(particle, i + steps.y, vec3(size.x, weft.y, damping))
        + thread_to(particle, i + steps.z, vec3(size.y, warp.x, damping))
        + thread_to(particle, i + steps.w, vec3(size.y, warp.y, damping));

    let corners = i + steps.xyxy + steps.zzww;
    let shear = bodies[body].diagonal.z * gaps.xyxy * gaps.zzww;
    let diagonal = length(size);
    return threads + diagonal_force(position_of(corners.x) - particle.position, diagonal, shear.x)
        + diagonal_force(position_of(corners.y) - particle.position, diagonal, shear.y)
        + diagonal_force(position_of(corners.z) - particle.position, diagonal, shear.z)
        + diagonal_force(position_of(corners.w) - particle.position, diagonal, shear.w);
}

// A thread walks down a strip one particle wide, and keeps the neighbours that it will need again.
fn slow_sheet_forces(body: u32, strip: u32) {
    let columns = bodies[body].columns;
    let rows = bodies[body].count / columns;
    let column = strip % columns;
    let top = strip / columns * at.strip_rows;
    let own = bodies[body].first + column;
    let sides = bodies[body].first + around(column, columns);
    let width = 0.5 * f32(sides.z - sides.y);
    let size = bodies[body].cell.xy;
    let stiffness = vec3(1.0 / (size * size * size * size), 2.0 / (size.x * size.x * size.y * size.y))
        * (bodies[body].bend * size.x * size.y);
    let held = slot_of(body, own, HELD_FORCE);

    let start = around(top, rows) * columns;
    var here = ahead(body, own + top * columns);
    var line = mat4x3(ahead(body, own + start.x), ahead(body, own + start.y), ahead(body, own + start.z), ZERO);
    var beside = mat2x3(ahead(body, sides.y + top * columns), ahead(body, sides.z + top * columns));
    var above = mat2x3(ahead(body, sides.y + start.y), ahead(body, sides.z + start.y));
    for (var row = top; row < min(top + at.strip_rows, rows); row++) {
        let near = around(row, rows);
        line[3] = ahead(body, own + near.w * columns);
        let below = mat2x3(ahead(body, sides.y + near.z * columns), ahead(body, sides.z + near.z * columns));
        let across = mat4x3(
            ahead(body, sides.x + row * columns),
            beside[0],
            beside[1],
            ahead(body, sides.w + row * columns),
        );
        let twist = (beside[0] - above[0]) + (beside[0] - below[0]) + (beside[1] - above[1]) + (beside[1] - below[1])
            + 2.0 * ((line[1] - here) + (line[2] - here));
        let bending = line_bending(here, across, column, columns) * (stiffness.x * 0.5 * f32(near.z - near.y))
            + line_bending(here, line, row, rows) * (stiffness.y * width)
            + twist * stiffness.z;
        let area = 0.25 * cross(line[2] - line[1], beside[1] - beside[0]);
        write_short(held + row * columns, bending + air_on_cloth(body, own + row * columns, area));
        let next = line[2];
        line = mat4x3(line[1], here, line[3], ZERO);
        here = next;
        above = beside;
        beside = below;
    }
    if (bodies[body].flags & HAS_CLAMP) == 0u {
        return;
    }
    for (var row = top; row < min(top + at.strip_rows, rows); row++) {
        let near = around(row, rows);
        let point = own + row * columns;
        let extra = clamp_bending(body, point, 1u, column, columns) * (stiffness.x * 0.5 * f32(near.z - near.y))
            + clamp_bending(body, point, columns, row, rows) * (stiffness.y * width);
        if any(extra != ZERO) {
            write_short(held + row * columns, read_short(held + row * columns) + extra);
        }
    }
}
