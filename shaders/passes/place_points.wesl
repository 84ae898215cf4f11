// Works out where the contact points are and how they move, for collision detection.

import package::common::dispatch::Task;
import package::common::embedding::{bound_position, node_count, node_of, node_weight};
import package::common::math::ZERO;
import package::common::pace::is_surface_asleep;
import package::common::particles::{particle_at, velocity_of};
import package::common::points::{place_on_kinematic, place_on_rigid, place_on_skeleton, point_binding, store_point};
import package::common::surfaces::surface_at;
import package::config::TASK_LANES;
import package::shared::{Binding, NONE, ON_KINEMATIC, ON_RIGID, ON_SKELETON};

fn place_point(point: u32, binding: Binding) {
    if binding.kind == ON_KINEMATIC {
        place_on_kinematic(point, binding);
        return;
    }
    @if(characters)
    if binding.kind == ON_SKELETON {
        place_on_skeleton(point);
        return;
    }
    @if(rigid)
    if binding.kind == ON_RIGID {
        place_on_rigid(point, binding);
        return;
    }
    var particle = particle_at(point);
    particle.position = bound_position(binding);
    particle.velocity = ZERO;
    for (var k = 0u; k < node_count(binding); k++) {
        particle.velocity += velocity_of(node_of(binding, k)) * node_weight(binding, k);
    }
    store_point(point, particle);
}

fn run(task: Task, lane: u32) {
    if task.owner != NONE && is_surface_asleep(surface_at(task.owner)) {
        return;
    }
    for (var point = task.first + lane; point < task.first + task.count; point += TASK_LANES) {
        place_point(point, point_binding(task, point));
    }
}
