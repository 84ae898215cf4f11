// A woven sheet: stiff springs along the threads, soft ones across the diagonals. The grid says
// who the neighbours are, so no adjacency is stored.
//
// Bending has the energy  B (|x_uu|^2 + 2 |x_uv|^2 + |x_vv|^2) / 2  per area, whose force is
// linear in the positions.

// The spring to a neighbour. Off the edge, `other` is the particle itself and there is no force.
fn thread_force(x: vec3<f32>, v: vec3<f32>, other: u32, rest: f32, stiffness: f32, damping: f32) -> vec3<f32> {
    let d = particles[other].position - x;
    let inverse = inverseSqrt(max(square(d), 1e-20));
    let stretch = square(d) * inverse - rest;
    let rate = dot(particles[other].velocity - v, d) * inverse;
    return d * (stiffness * (max(stretch, stretch * SLACKNESS) + damping * rate) * inverse);
}

// A diagonal is too soft to need damping, so its velocity is not read.
fn bias_force(x: vec3<f32>, other: u32, rest: f32) -> vec3<f32> {
    let d = particles[other].position - x;
    let stretch = length(d) - rest;
    return direction(d) * max(stretch, stretch * SLACKNESS);
}

// Where a particle will be part way through the time for which a slow force is held.
fn ahead(body: u32, particle: u32) -> vec3<f32> {
    return particles[particle].position + particles[particle].velocity * bodies[body].look_ahead;
}

// Minus the gradient of the summed squared second differences along a line of `count` particles,
// `stride` apart, for the one at `place`.
fn line_bending(body: u32, i: u32, place: u32, count: u32, stride: u32) -> vec3<f32> {
    let here = ahead(body, i);
    let back2 = ahead(body, i - stride * min(place, 2u)) - here;
    let back = ahead(body, i - stride * min(place, 1u)) - here;
    let on = ahead(body, i + stride * min(count - 1u - place, 1u)) - here;
    let on2 = ahead(body, i + stride * min(count - 1u - place, 2u)) - here;
    return select(ZERO, 2.0 * (back + on), place >= 1u && place + 1u < count)
        - select(ZERO, back2 - 2.0 * back, place >= 2u)
        - select(ZERO, on2 - 2.0 * on, place + 2u < count);
}

fn sheet_forces(body: u32, local: u32) {
    let i = bodies[body].first + local;
    let columns = bodies[body].columns;
    let rows = bodies[body].count / columns;
    let column = local % columns;
    let row = local / columns;
    // The steps to the four sides; zero at an edge.
    let west = u32(column > 0u);
    let east = u32(column + 1u < columns);
    let north = u32(row > 0u) * columns;
    let south = u32(row + 1u < rows) * columns;
    // Threads on the border stand for half the width.
    let share = 0.5 * vec2(f32(min(north, 1u) + min(south, 1u)), f32(west + east));

    let x = particles[i].position;
    let v = particles[i].velocity;
    let size = bodies[body].cell.xy;
    let k = bodies[body].axis.xy * share;
    let damping = bodies[body].damping;
    let bias = length(size);
    let shear = bodies[body].diagonal.z;
    let force = thread_force(x, v, i - west, size.x, k.x, damping)
        + thread_force(x, v, i + east, size.x, k.x, damping)
        + thread_force(x, v, i - north, size.y, k.y, damping)
        + thread_force(x, v, i + south, size.y, k.y, damping)
        + bias_force(x, i - west - north, bias) * (shear * f32(min(west, north)))
        + bias_force(x, i + east - north, bias) * (shear * f32(min(east, north)))
        + bias_force(x, i - west + south, bias) * (shear * f32(min(west, south)))
        + bias_force(x, i + east + south, bias) * (shear * f32(min(east, south)));

    if is_slow_step() {
        let here = ahead(body, i);
        let w = ahead(body, i - west) - here;
        let e = ahead(body, i + east) - here;
        let n = ahead(body, i - north) - here;
        let s = ahead(body, i + south) - here;
        let corners = (ahead(body, i - west - north) - here) + (ahead(body, i + east - north) - here)
            + (ahead(body, i - west + south) - here) + (ahead(body, i + east + south) - here);
        let twist = 2.0 * (w + e + n + s) - corners;
        let area = 0.25 * cross(s - n, e - w);
        let squared = size * size;
        let bending = line_bending(body, i, column, columns, 1u) * (share.x / (squared.x * squared.x))
            + line_bending(body, i, row, rows, columns) * (share.y / (squared.y * squared.y))
            + twist * (2.0 / (squared.x * squared.y));
        write_slot(body, i, HELD_FORCE, bending * (bodies[body].bend * size.x * size.y) + air_on_cloth(body, i, area));
    }
    write_slot(body, i, FORCE, force + read_slot(body, i, HELD_FORCE));
}
