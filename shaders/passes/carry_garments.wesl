// Takes the worn bodies along with the part of a character's motion that they are not to feel: a teleport, or
// what is beyond its limits. `fit_bodies` moves their origins.

import package::common::body_state::origin_of;
import package::common::buffers::bodies;
import package::common::dispatch::Task;
import package::common::math::rotate;
import package::common::particles::{particle_at, store_particle};
import package::common::skeletons::carry_of;
import package::config::TASK_LANES;
import package::shared::CARRIED;

fn run(task: Task, lane: u32) {
    let body = task.owner;
    if (bodies[body].flags & CARRIED) == 0u {
        return;
    }
    let carry = carry_of(bodies[body].pose, bodies[body].origin_grain);
    let pivot = carry.pivot - origin_of(body);
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        var particle = particle_at(i);
        particle.position = rotate(carry.turn, particle.position - pivot) + pivot + carry.of_particles;
        particle.velocity = rotate(carry.turn, particle.velocity);
        store_particle(i, particle);
    }
}
