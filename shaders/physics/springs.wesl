// Springs listed one by one: networks, ropes and blobs. A particle gathers its own ends, with
//   F = (k (length - rest) + c d(length)/dt) n.
// Where a substep cannot carry k and c, the CPU has scaled them alike at both ends, which turns
// the sweep into a Jacobi projection towards the rest length.

import package::common::buffers::bodies;
import package::common::clock::{is_slow_step, now};
import package::common::math::{ZERO, direction};
import package::common::particles::{particle_at, position_of, velocity_of};
import package::common::slots::{AREA, FORCE, HELD_FORCE, read_short, slot_of, write_full, write_short};
import package::common::topology::{list_of, real, word_at};
import package::physics::air::{air_resistance, relative_wind};
import package::physics::bending::{ahead, around, clamp_bending, line_bending};
import package::physics::gas::add_volume;
import package::shared::{ENCLOSES, END_WORDS, EXPLICIT_END_WORDS, EXPLICIT_SPRINGS, HAS_CLAMP, ROPE};

fn repulsion(body: u32, x: vec3<f32>) -> vec3<f32> {
    let reach = bodies[body].repulsion_distance;
    var force = ZERO;
    for (var other = 0u; other < bodies[body].count; other++) {
        let d = x - ahead(body, bodies[body].first + other);
        force += direction(d) * max(reach - length(d), 0.0);
    }
    return force * bodies[body].repulsion;
}

fn rope_forces(body: u32, local: u32) -> vec3<f32> {
    let i = bodies[body].first + local;
    let count = bodies[body].count;
    let span = 0.5 * (position_of(i + u32(local + 1u < count)) - position_of(i - min(local, 1u)));
    let wind = relative_wind(velocity_of(i));
    let across = wind - direction(span) * dot(wind, direction(span));
    let drag = air_resistance(body, i, length(span) * bodies[body].cell.y, length(across));
    let near = bodies[body].first + around(local, count);
    let line = mat4x3(ahead(body, near.x), ahead(body, near.y), ahead(body, near.z), ahead(body, near.w));
    var bending = line_bending(ahead(body, i), line, local, count);
    if (bodies[body].flags & HAS_CLAMP) != 0u {
        bending += clamp_bending(body, i, 1u, local, count);
    }
    return bending * bodies[body].bend + across * drag;
}

// A blob's ring runs anticlockwise, and stands for a slab one metre deep.
fn enclose_ring(body: u32, local: u32) {
    let first = bodies[body].first;
    let count = bodies[body].count;
    let span = position_of(first + (local + 1u) % count) - position_of(first + (local + count - 1u) % count);
    let area = 0.5 * vec3(span.y, -span.x, 0.0);
    write_full(body, first + local, AREA, area);
    add_volume(body, local, 0.5 * dot(position_of(first + local), area));
}

fn spring_forces(body: u32, local: u32) {
    let i = bodies[body].first + local;
    let flags = bodies[body].flags;
    let x = position_of(i);
    let v = velocity_of(i);
    // Explicit springs have a damper and a rate of growth each. The others share a damping.
    let is_explicit = (flags & EXPLICIT_SPRINGS) != 0u;
    let stride = select(END_WORDS, EXPLICIT_END_WORDS, is_explicit);
    let ends = list_of(bodies[body].elements, local);
    var force = ZERO;
    for (var word = ends.x; word < ends.y; word += stride) {
        let other = bodies[body].first + word_at(word);
        var rest = real(word + 1u);
        let stiffness = real(word + 2u) * bodies[body].axis.x;
        var damper = stiffness * bodies[body].damping;
        if is_explicit {
            damper = real(word + 3u);
            rest += real(word + 4u) * now();
        }
        let end = particle_at(other);
        let d = end.position - x;
        let n = direction(d);
        force += n * (stiffness * (dot(d, n) - rest) + damper * dot(end.velocity - v, n));
    }
    if (flags & ENCLOSES) != 0u {
        enclose_ring(body, local);
    }
    if is_slow_step(body) {
        var held = ZERO;
        if (flags & ROPE) != 0u {
            held = rope_forces(body, local);
        }
        if bodies[body].repulsion > 0.0 {
            held += repulsion(body, ahead(body, i));
        }
        write_short(slot_of(body, i, HELD_FORCE), held);
    }
    write_full(body, i, FORCE, force + read_short(slot_of(body, i, HELD_FORCE)));
}
