// The sums that contacts leave on a point: a change of velocity and a share count, in fixed point.
//
// All contacts are solved at once, so each may use only its share of a particle's mass. A contact
// that is about to act adds its weight to the count, and acts from the next substep on.

const SPEED_STEPS = 524288.0;
const SHARE_STEPS = 1024.0;

fn add_impulse(point: u32, impulse: vec3<f32>, weight: f32) {
    let inverse_mass = particles[point].inverse_mass;
    if weight == 0.0 || inverse_mass == 0.0 {
        return;
    }
    let word = at.impulses + point * 4u;
    atomicAdd(&counters[word + 3u], u32(ceil(abs(weight) * SHARE_STEPS)));
    if any(impulse != ZERO) {
        let change = clamp(impulse * (weight * inverse_mass), vec3(-2000.0), vec3(2000.0));
        let steps = bitcast<vec3<u32>>(vec3<i32>(round(change * SPEED_STEPS)));
        atomicAdd(&counters[word], steps.x);
        atomicAdd(&counters[word + 1u], steps.y);
        atomicAdd(&counters[word + 2u], steps.z);
    }
}

fn summed_impulse(point: u32) -> vec4<f32> {
    let word = at.impulses + point * 4u;
    let shares = counter(word + 3u);
    if shares == 0u {
        return vec4(0.0);
    }
    let steps = bitcast<vec3<i32>>(vec3(counter(word), counter(word + 1u), counter(word + 2u)));
    return vec4(vec3<f32>(steps) / SPEED_STEPS, f32(shares) / SHARE_STEPS);
}

fn clear_impulse(point: u32) {
    let word = at.impulses + point * 4u;
    if counter(word + 3u) != 0u {
        atomicStore(&counters[word], 0u);
        atomicStore(&counters[word + 1u], 0u);
        atomicStore(&counters[word + 2u], 0u);
        atomicStore(&counters[word + 3u], 0u);
    }
}
