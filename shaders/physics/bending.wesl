// Bending of a line of particles, from its second differences. Sheets and ropes use it.

import package::common::buffers::bodies;
import package::common::math::ZERO;
import package::common::particles::particle_at;
import package::shared::PINNED;

// Where a particle will be part way through the time for which a slow force is held.
fn ahead(body: u32, point: u32) -> vec3<f32> {
    let particle = particle_at(point);
    return particle.position + particle.velocity * bodies[body].look_ahead;
}

// Minus the gradient of the summed squared second differences along a line of `count` particles,
// for the one at `place`. `around` has the two before it and the two after it.
fn line_bending(here: vec3<f32>, around: mat4x3<f32>, place: u32, count: u32) -> vec3<f32> {
    let d = around - mat4x3(here, here, here, here);
    return select(ZERO, 2.0 * (d[1] + d[2]), place >= 1u && place + 1u < count)
        - select(ZERO, d[0] - 2.0 * d[1], place >= 2u)
        - select(ZERO, d[3] - 2.0 * d[2], place + 2u < count);
}

// The places two and one before `place`, and one and two after it, on a line of `count`.
fn around(place: u32, count: u32) -> vec4<u32> {
    return min(max(vec4(place) + vec4(0u, 1u, 3u, 4u), vec4(2u)) - 2u, vec4(count - 1u));
}

// Where a particle will be after `time`, with a w of 1 if it is pinned.
fn ahead_and_pinned(point: u32, time: f32) -> vec4<f32> {
    let particle = particle_at(point);
    return vec4(particle.position + particle.velocity * time, f32((particle.flags & PINNED) != 0u));
}

// How much the second difference at the middle one of three particles counts. At the edge of a clamp the whole bend
// lies in the half segment outside it, which makes it twice as stiff.
fn kink_weight(before: f32, middle: f32, after: f32) -> f32 {
    return 1.0 + middle * max(before, after);
}

// What that adds to `line_bending` for a `point` on a line whose particles are `stride` apart. Few have a pin beside
// them, so it loads what it needs again.
fn clamp_bending(body: u32, point: u32, stride: u32, place: u32, count: u32) -> vec3<f32> {
    var force = ZERO;
    for (var kink = max(place, 2u) - 1u; kink <= place + 1u && kink + 1u < count; kink++) {
        let at_kink = point + kink * stride - place * stride;
        let middle = ahead_and_pinned(at_kink, bodies[body].look_ahead);
        if middle.w != 0.0 {
            let before = ahead_and_pinned(at_kink - stride, bodies[body].look_ahead);
            let after = ahead_and_pinned(at_kink + stride, bodies[body].look_ahead);
            let extra = kink_weight(before.w, middle.w, after.w) - 1.0;
            force += ((before - middle) + (after - middle)).xyz * (extra * select(-1.0, 2.0, kink == place));
        }
    }
    return force;
}
