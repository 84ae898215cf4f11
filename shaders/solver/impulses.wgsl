// The sums that contacts leave on a point: a change of velocity and a share count, in fixed point.
//
// All contacts are solved at once, so each may use only its share of a particle's mass. A contact
// that is about to act adds its weight to the count, and acts from the next substep on.

const SPEED_STEPS = 524288.0;
const SHARE_STEPS = 1024.0;

// The share count, then the change of velocity.
fn impulse_steps(change: vec3<f32>, weight: f32) -> vec4<u32> {
    let steps = vec4(ceil(abs(weight) * SHARE_STEPS), clamp(change, vec3(-2000.0), vec3(2000.0)) * SPEED_STEPS);
    let coarse = nearest_integers(steps / 4096.0) << vec4(12u);
    return bitcast<vec4<u32>>(coarse + nearest_integers(steps - vec4<f32>(coarse)));
}

fn add_impulse(point: u32, inverse_mass: f32, impulse: vec3<f32>, weight: f32) {
    if weight != 0.0 && inverse_mass != 0.0 {
        add_steps(point, impulse_steps(impulse * (weight * inverse_mass), weight));
    }
}

fn summed_impulse(point: u32) -> vec4<f32> {
    let steps = bitcast<vec4<i32>>(steps_at(point));
    return vec4(vec3<f32>(steps.yzw) / SPEED_STEPS, f32(steps.x) / SHARE_STEPS);
}
