// Particles and contact points in world coordinates, for drawing.

@group(0) @binding(9) var<storage, read_write> marks: array<vec4<f32>>;

@compute @workgroup_size(TASK_LANES)
fn mark_particles(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if group_index(group) >= at.particle_task_count {
        return;
    }
    let task = task_at(at.particle_tasks, group_index(group));
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        marks[i] = vec4(origin_of(task.body) + position_of(i), f32((word_at(at.info + i) & PINNED) != 0u));
    }
}

@compute @workgroup_size(LANES)
fn mark_contacts(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index >= at.listed_count {
        return;
    }
    let point = word_at(at.listed + index * 2u);
    let surface = surface_at(word_at(at.listed + index * 2u + 1u));
    var touching = particle_at(point).clearance < 0.0;
    if point >= at.particle_count {
        touching = scratch_at(at.point_memory + (point - at.particle_count) * 2u + 1u).w > 0.0;
    } else if is_coupled(pace_of(surface.owner), point, particle_at(point).flags) {
        touching = touching || any(scratch_at(at.forecasts + point).xyz != ZERO);
    }
    marks[index] = vec4(origin_of(surface.owner) + position_of(point), f32(touching));
}
