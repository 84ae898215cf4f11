// Moves the vertices of the visible meshes with the particles that they are embedded in.

import package::common::dispatch::Task;
import package::common::embedding::bound_position;
import package::common::math::direction;
import package::common::meshes::{bindings, skinned};
import package::common::particles::position_of;
import package::config::TASK_LANES;
import package::records::load_mesh;
import package::shared::{Binding, ON_HINGE};

// As on a triangle, but along a blend of its normal and the next one's: see `src/cook/draping.rs`.
fn on_hinge(binding: Binding) -> vec3<f32> {
    let start = position_of(binding.particles.x);
    let edge = position_of(binding.particles.y) - start;
    let tip = position_of(binding.particles.z) - start;
    let wing = position_of(binding.particles.w) - start;
    let normal = mix(direction(cross(edge, tip)), direction(cross(wing, edge)), f32(binding.kind - ON_HINGE) / 255.0);
    return start + mat3x3(edge, tip, normal) * binding.place;
}

fn vertex_position(binding: Binding) -> vec3<f32> {
    if binding.kind >= ON_HINGE {
        return on_hinge(binding);
    }
    return bound_position(binding);
}

fn run(task: Task, lane: u32) {
    let mesh = load_mesh(task.record);
    for (var vertex = task.first + lane; vertex < task.first + task.count; vertex += TASK_LANES) {
        var binding = bindings[mesh.bindings + vertex];
        binding.particles += mesh.particles;
        skinned[mesh.skinned + vertex] = vec4(vertex_position(binding), 0.0);
    }
}
