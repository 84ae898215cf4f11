// Skins the targets of the worn particles. A body that has just been put on sets off with them.

import package::common::body_state::origin_of;
import package::common::buffers::bodies;
import package::common::dispatch::Task;
import package::common::particles::{particle_at, store_particle};
import package::common::skeletons::{pose_origin, skinned_travel};
import package::common::targets::{aim, target_of};
import package::config::TASK_LANES;
import package::shared::{PLACED, WORN};

fn run(task: Task, lane: u32) {
    let body = task.owner;
    if (bodies[body].flags & WORN) == 0u {
        return;
    }
    let pose = bodies[body].pose;
    let shift = pose_origin(pose) - origin_of(body);
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        aim(i, skinned_travel(pose, bodies[body].terms, i - bodies[body].first), shift);
        if (bodies[body].flags & PLACED) != 0u {
            var particle = particle_at(i);
            particle.velocity = target_of(i).velocity;
            store_particle(i, particle);
        }
    }
}
