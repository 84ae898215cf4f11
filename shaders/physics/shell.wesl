// Cloth and balloons made of any triangles. Each particle gathers the triangles around it.
//
// A triangle's energy is  K A ((s1 - 1)^2 + (s2 - 1)^2) / 2  in its principal stretches, which
// does not depend on how the surface is cut. With C = F'F, the stress is F (a I + b C), where a
// and b give each principal direction its  K (s - 1) / s.
//
// A hinge's energy is  k (angle - rest)^2 / 2  (Grinspun et al. 2003, "Discrete Shells").

import package::common::buffers::bodies;
import package::common::clock::is_slow_step;
import package::common::math::{TINY, ZERO, direction, square};
import package::common::particles::{particle_at, position_of, velocity_of};
import package::common::slots::{AREA, FORCE, HELD_FORCE, read_short, slot_of, write_full, write_short};
import package::common::topology::{duo_at, list_of, quad_at, reals_at, word_at};
import package::physics::air::air_on_cloth;
import package::physics::bending::ahead;
import package::physics::gas::add_volume;
import package::shared::{COMPRESSION_SHARE, ENCLOSES, FAN_WORDS};

// Keeps the stress of a triangle that has collapsed to a line finite.
const MIN_STRETCH = 0.05;
// Where the two stretches are equal, the principal directions are 0 / 0.
const MIN_SPREAD = 1e-9;
// The squared sine and cosine of a hinge add up to 1, or to 0 if a wing has no area and so no normal.
const COLLAPSED_WING = 0.5;
// Keeps `atan2` off a cosine of exactly zero, where WGSL promises no accuracy.
const ATAN_NUDGE = 1e-7;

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

// `role` is the particle's place among the hinge's two edge ends and two wing tips.
fn hinge_force(body: u32, word: u32, role: u32) -> vec3<f32> {
    let points = bodies[body].first + quad_at(word);
    // The angle at rest, the weight and the reach of the levers.
    let rest = reals_at(word + 4u);
    let start = ahead(body, points.x);
    let edge = ahead(body, points.y) - start;
    let left = ahead(body, points.z) - start;
    let right = ahead(body, points.w) - start;
    let along = direction(edge);
    let left_area = cross(along, left);
    let right_area = cross(right, along);
    let n1 = direction(left_area);
    let n2 = direction(right_area);
    let turn = vec2(dot(cross(n2, n1), along), dot(n1, n2));
    if dot(turn, turn) < COLLAPSED_WING {
        return ZERO;
    }
    let bent = atan2(turn.x, turn.y + select(0.0, ATAN_NUDGE, turn.y == 0.0)) - rest.x;
    // The short way round, or a curved hinge would gain energy by folding through itself.
    let angle = bent - radians(360.0) * round(bent / radians(360.0));
    let tips = vec2(dot(left, edge), dot(right, edge)) / max(square(edge), TINY);
    let heights = vec2(length(left_area), length(right_area));
    let levers = vec4(tips.x - 1.0, -tips.x, 1.0, 0.0)[role] / heights.x * n1
        + vec4(tips.y - 1.0, -tips.y, 0.0, 1.0)[role] / heights.y * n2;
    // A crumpled wing is a short lever, and would be stiffer than the substep allows.
    let reach = (abs(tips.x - 1.0) + abs(tips.x) + 1.0) / heights.x
        + (abs(tips.y - 1.0) + abs(tips.y) + 1.0) / heights.y;
    let ease = min(1.0, rest.z / reach);
    return levers * (-angle * rest.y * ease * ease);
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
        // Triangles that close a hole have no cloth, and those over a vent hold no pressure.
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
        var bending = ZERO;
        let hinges = list_of(bodies[body].hinges, local);
        for (var entry = hinges.x; entry < hinges.y; entry++) {
            let hinge = word_at(entry);
            bending += hinge_force(body, bodies[body].elements + (hinge >> 2u), hinge & 3u);
        }
        write_short(slot_of(body, i, HELD_FORCE), bending * bodies[body].bend + air_on_cloth(body, i, area));
    }
    write_full(body, i, FORCE, force * bodies[body].axis.x + read_short(slot_of(body, i, HELD_FORCE)));
}
