// Skins the points of the characters' surfaces.

import package::common::dispatch::Task;
import package::common::math::ZERO;
import package::common::points::point_binding;
import package::common::skeletons::skinned_travel;
import package::common::targets::aim;
import package::config::TASK_LANES;
import package::shared::ON_SKELETON;

fn run(task: Task, lane: u32) {
    for (var point = task.first + lane; point < task.first + task.count; point += TASK_LANES) {
        let binding = point_binding(task, point);
        if binding.kind == ON_SKELETON {
            aim(point, skinned_travel(binding.particles.x, binding.particles.y, binding.particles.z), ZERO);
        }
    }
}
