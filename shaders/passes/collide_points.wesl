// Predicts the velocities of the embedded points from their nodes', and meets them with the colliders.

import package::common::buffers::frame;
import package::common::clock::{is_first_step, step_time};
import package::common::dispatch::Task;
import package::common::embedding::{bound_position, node_count, node_of, node_weight};
import package::common::impulses::{
    Prediction, WarmStart, impulse_steps, prediction_of, set_prediction, set_warm_start, summed_impulse, warm_start_at,
};
import package::common::math::{NEAR_ZERO, ZERO};
import package::common::pace::take_turn;
import package::common::particles::particle_at;
import package::common::points::{
    last_outside, place_on_kinematic, place_on_rigid, place_on_skeleton, point_binding, point_memory, set_last_outside,
    store_point,
};
import package::common::refinement::ask_for_substeps;
import package::common::sums::set_steps;
import package::common::surfaces::surface_at;
import package::config::{HAS_COLLIDERS, TASK_LANES};
import package::physics::colliders::{NEAR_SUBSTEPS, Probe, collide};
import package::physics::contact::{FORGIVEN_DEPTH, rate_for_load, spacing_for};
import package::shared::{KINEMATIC, NONE, ON_KINEMATIC, ON_RIGID, ON_SKELETON};

fn collide_point(task: Task, point: u32) {
    let binding = point_binding(task, point);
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
    var predicted = Prediction();
    for (var k = 0u; k < node_count(binding); k++) {
        let weight = node_weight(binding, k);
        let node = prediction_of(node_of(binding, k));
        predicted.velocity += node.velocity * weight;
        predicted.split_inverse_mass += node.split_inverse_mass * abs(weight);
    }
    set_prediction(point, predicted);
    var particle = particle_at(point);
    let x = bound_position(binding);
    var steps = vec4(0u);
    if task.owner != NONE {
        let memory = point_memory(surface_at(task.owner), point);
        let before = warm_start_at(memory);
        let outside = last_outside(memory).position;
        particle.clearance -= max(distance(x, particle.position), distance(x, outside))
            + step_time() * frame.collider_speed;
        var after = WarmStart();
        var escape = ZERO;
        let foresight = select(NEAR_SUBSTEPS * step_time(), frame.duration, is_first_step());
        if HAS_COLLIDERS && particle.clearance <= foresight * (length(predicted.velocity) + frame.collider_speed) {
            let surface = surface_at(task.owner);
            let carried = before.force * (step_time() * predicted.split_inverse_mass);
            let free = predicted.velocity - carried;
            let acts = before.has_share && predicted.split_inverse_mass > 0.0;
            let mass = select(0.0, 1.0 / predicted.split_inverse_mass, acts);
            let sweep = collide(task.owner, surface, Probe(x, free, predicted.velocity, outside, carried, true, mass));
            particle.clearance = sweep.clearance - surface.tolerance;
            escape = sweep.escape;
            if sweep.near {
                let change = select(ZERO, sweep.velocity - free, acts);
                let impulse = change / max(predicted.split_inverse_mass, NEAR_ZERO);
                after = WarmStart(impulse / step_time(), true);
                steps = impulse_steps(impulse * particle.inverse_mass, 1.0);
                let cushion = FORGIVEN_DEPTH * spacing_for(surface.tolerance);
                ask_for_substeps(rate_for_load(length(change) / step_time(), sweep.clearance, cushion, true));
            }
        }
        set_warm_start(memory, after);
        set_last_outside(memory, x + escape, summed_impulse(point).shares > 0.0);
    }
    set_steps(point, steps);
    particle.position = x;
    store_point(point, particle);
}

// The body whose steps a task's points take, or NONE for the world's.
fn body_of(task: Task) -> u32 {
    if task.owner == NONE || (surface_at(task.owner).flags & KINEMATIC) != 0u {
        return NONE;
    }
    return surface_at(task.owner).owner;
}

fn run(task: Task, lane: u32) {
    if !take_turn(body_of(task)) {
        return;
    }
    for (var point = task.first + lane; point < task.first + task.count; point += TASK_LANES) {
        collide_point(task, point);
    }
}
