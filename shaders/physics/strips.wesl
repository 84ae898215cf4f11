// A sheet's springs on the software schedule. A thread walks down a strip two particles wide and keeps
// the last row, so that it loads fewer neighbours than `sheet_force` does.

import package::common::buffers::{at, bodies};
import package::common::particles::{Particle, carry_over, four_at, particle_at};
import package::common::slots::{ForceSource, read_short};
import package::physics::integration::{StepContext, step_particle};
import package::physics::sheet::{diagonal_force, thread_force};

fn step_in_strip(context: StepContext, source: ForceSource, i: u32, x: vec3<f32>, v: vec3<f32>, force: vec3<f32>) {
    let stored = particle_at(i);
    step_particle(
        context,
        i,
        Particle(x, v, stored.inverse_mass, stored.clearance, stored.flags),
        (force + read_short(source.slots + i)) * source.ramp,
    );
}

fn step_strip(context: StepContext, source: ForceSource, strip: u32) {
    let body = context.body;
    let first = bodies[body].first;
    let columns = bodies[body].columns;
    let rows = bodies[body].count / columns;
    let strips_across = (columns + 1u) / 2u;
    let west = strip % strips_across * 2u;
    let top = strip / strips_across * at.strip_rows;
    let end = min(top + at.strip_rows, rows);
    // The strip's two columns and one on either side, and which of the three gaps between them exist.
    let places = min(vec4(max(west, 1u) - 1u, west, west + 1u, west + 2u), vec4(columns - 1u));
    let gaps = vec3<f32>(places.yzw - places.xyz);

    let size = bodies[body].cell.xy;
    let damping = bodies[body].damping;
    let weft = bodies[body].axis.x * gaps;
    // Threads on the border stand for half the width.
    let warp = bodies[body].axis.y * 0.5 * (gaps.xy + gaps.yz);
    let shear = bodies[body].diagonal.z * gaps;
    let diagonal = length(size);

    var here = four_at(first + (max(top, 1u) - 1u) * columns + places);
    // What the row above does to the two particles. A first round that moves nothing works it out.
    var from_above = mat2x3<f32>();
    for (var below = max(top, 1u); below <= end; below++) {
        let next = four_at(first + min(below, rows - 1u) * columns + places);
        let exists = f32(below < rows);
        let left = thread_force(next.x[1] - here.x[1], next.v[1] - here.v[1], vec3(size.y, warp.x * exists, damping));
        let right = thread_force(next.x[2] - here.x[2], next.v[2] - here.v[2], vec3(size.y, warp.y * exists, damping));
        let k = shear * exists;
        let falling = diagonal_force(next.x[2] - here.x[1], diagonal, k.y);
        let rising = diagonal_force(next.x[1] - here.x[2], diagonal, k.y);
        if below > top {
            let across = weft * (0.5 * (f32(below > 1u) + exists));
            let before = thread_force(here.x[0] - here.x[1], here.v[0] - here.v[1], vec3(size.x, across.x, damping));
            let between = thread_force(here.x[2] - here.x[1], here.v[2] - here.v[1], vec3(size.x, across.y, damping));
            let after = thread_force(here.x[3] - here.x[2], here.v[3] - here.v[2], vec3(size.x, across.z, damping));
            let i = first + (below - 1u) * columns + west;
            let on_left = from_above[0] + left + falling + diagonal_force(next.x[0] - here.x[1], diagonal, k.x)
                + before + between;
            step_in_strip(context, source, i, here.x[1], here.v[1], on_left);
            if gaps.y > 0.0 {
                let on_right = from_above[1] + right + rising + diagonal_force(next.x[3] - here.x[2], diagonal, k.z)
                    + after - between;
                step_in_strip(context, source, i + 1u, here.x[2], here.v[2], on_right);
            }
        }
        from_above = mat2x3(
            diagonal_force(here.x[0] - next.x[1], diagonal, k.x) - left - rising,
            diagonal_force(here.x[3] - next.x[2], diagonal, k.z) - right - falling,
        );
        here = next;
    }
}

fn carry_strip(body: u32, strip: u32) {
    let columns = bodies[body].columns;
    let strips_across = (columns + 1u) / 2u;
    let west = strip % strips_across * 2u;
    let top = strip / strips_across * at.strip_rows;
    for (var row = top; row < min(top + at.strip_rows, bodies[body].count / columns); row++) {
        carry_over(bodies[body].first + row * columns + west);
        carry_over(bodies[body].first + row * columns + min(west + 1u, columns - 1u));
    }
}
