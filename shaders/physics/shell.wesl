// Cloth and balloons made of any triangles. Each particle gathers the triangles around it.
//
// A triangle's energy is  K A ((s1 - 1)^2 + (s2 - 1)^2) / 2  in its principal stretches, which
// does not depend on how the surface is cut. With C = F'F, the stress is F (a I + b C), where a
// and b give each principal direction its  K (s - 1) / s.
//
// Its bending is in `plates.wesl`. A fabric gets only its air and its gas here, and the rest from `fabric.wesl`.

import package::common::buffers::bodies;
import package::common::clock::is_slow_step;
import package::common::math::{ZERO, square};
import package::common::particles::{particle_at, position_of, velocity_of};
import package::common::slots::{AREA, FORCE, HELD_FORCE, gathered, read_short, slot_of, write_full, write_short};
import package::common::topology::{duo_at, list_of, reals_at};
import package::physics::air::air_on_cloth;
import package::physics::gas::add_volume;
import package::shared::{COMPRESSION_SHARE, ENCLOSES, FAN_WORDS};

// Keeps the stress of a triangle that has collapsed to a line finite.
const MIN_STRETCH = 0.05;
// Where the two stretches are equal, the principal directions are 0 / 0.
const MIN_SPREAD = 1e-9;

fn tension_over_stretch(stretch: f32) -> f32 {
    return max(stretch - 1.0, (stretch - 1.0) * COMPRESSION_SHARE) / max(stretch, MIN_STRETCH);
}

// The force on a triangle's first corner, for a unit stiffness. At rest that corner is at the
// origin, and the others at (rest.x, 0) and rest.yz.
fn membrane_force(edges: mat2x3<f32>, rates: mat2x3<f32>, rest: vec3<f32>, damping: f32) -> vec3<f32> {
    let inverse = mat2x2(1.0 / rest.x, 0.0, -rest.y / (rest.x * rest.z), 1.0 / rest.z);
    let f = edges * inverse;
    let flow = rates * inverse;
    let c = vec3(square(f[0]), square(f[1]), dot(f[0], f[1]));
    let mean = 0.5 * (c.x + c.y);
    let spread = length(vec2(0.5 * (c.x - c.y), c.z));
    let major = tension_over_stretch(sqrt(mean + spread));
    let minor = tension_over_stretch(sqrt(max(mean - spread, 0.0)));
    let slope = 0.5 * (major - minor) / max(spread, MIN_SPREAD);
    let rate = vec3(dot(f[0], flow[0]), dot(f[1], flow[1]), 0.5 * (dot(f[0], flow[1]) + dot(f[1], flow[0])));
    let stress = vec3(1.0, 1.0, 0.0) * (0.5 * (major + minor))
        + vec3(c.x - mean, c.y - mean, c.z) * slope
        + rate * (damping / max(1.0, mean + spread));
    let gradient = vec2(inverse[0].x, inverse[1].x + inverse[1].y);
    return f * (mat2x2(stress.x, stress.z, stress.z, stress.y) * gradient) * (0.5 * rest.x * rest.z);
}

fn shell_forces(body: u32, local: u32) {
    let i = bodies[body].first + local;
    let x = position_of(i);
    let v = velocity_of(i);
    var force = ZERO;
    var area = ZERO;
    var closed_area = ZERO;
    let fan = list_of(bodies[body].elements, local);
    for (var word = fan.x; word < fan.y; word += FAN_WORDS) {
        let others = bodies[body].first + duo_at(word);
        let b = particle_at(others.x);
        let c = particle_at(others.y);
        let rest = reals_at(word + 2u).xyz;
        let edges = mat2x3(b.position - x, c.position - x);
        let face = cross(edges[0], edges[1]) / 6.0;
        closed_area += face;
        // Triangles that close a hole have no membrane, and those over a vent hold no pressure.
        area += select(ZERO, face, rest.x > 0.0);
        if rest.z > 0.0 {
            force += membrane_force(edges, mat2x3(b.velocity - v, c.velocity - v), rest, bodies[body].damping);
        }
    }
    if (bodies[body].flags & ENCLOSES) != 0u {
        write_full(body, i, AREA, area);
        add_volume(body, local, dot(x, closed_area) / 3.0);
    }
    if is_slow_step(body) {
        write_short(slot_of(body, i, HELD_FORCE), air_on_cloth(body, i, area));
    }
    write_full(body, i, FORCE, force * bodies[body].axis.x);
}

// What acts slowly on a particle. On a slow step its slot has only the air, and the triangles' bending is added.
fn held_shell_force(body: u32, i: u32) -> vec3<f32> {
    var held = read_short(slot_of(body, i, HELD_FORCE));
    if is_slow_step(body) {
        held += gathered(body, bodies[body].bend_starts, i);
        write_short(slot_of(body, i, HELD_FORCE), held);
    }
    return held;
}
