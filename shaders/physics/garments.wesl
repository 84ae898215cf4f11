// What keeps a worn particle near its target: a spring towards it, and a ball round it that it cannot leave.

import package::common::buffers::bodies;
import package::common::clock::{gravity, now, step_time};
import package::common::math::direction;
import package::common::targets::{place_at, target_of};
import package::shared::WEIGHTLESS;

// The velocity of a particle at `x` that wants to move at `wanted`.
fn follow(body: u32, i: u32, x: vec3<f32>, wanted: vec3<f32>) -> vec3<f32> {
    let h = step_time();
    let it = target_of(i);
    let away = x - place_at(it, now());
    var relative = wanted - it.velocity;
    if (bodies[body].flags & WEIGHTLESS) != 0u {
        relative -= gravity() * h;
    }
    // By implicit Euler, so that it holds at any rate.
    let rate = bodies[body].follow_rate;
    let phase = rate * h;
    relative = (relative - away * (rate * phase)) / (1.0 + phase * (2.0 * bodies[body].damping_ratio + phase));
    let later = away + relative * h;
    let excess = max(length(later) - it.reach * bodies[body].slack, 0.0);
    return it.velocity + relative - direction(later) * (excess / h);
}
