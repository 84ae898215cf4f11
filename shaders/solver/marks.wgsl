// Particles and contact points in world coordinates, for drawing.

@group(0) @binding(10) var<storage, read_write> marks: array<vec4<f32>>;

@compute @workgroup_size(LANES)
fn mark_particles(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if group_index(group) >= at.particle_task_count {
        return;
    }
    let task = task_at(at.particle_tasks, group_index(group));
    if lane < task.count {
        let i = task.first + lane;
        marks[i] = vec4(origin_of(task.body) + particles[i].position, f32((topology[at.info + i] & PINNED) != 0u));
    }
}

@compute @workgroup_size(LANES)
fn mark_contacts(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index >= at.listed_count {
        return;
    }
    let point = topology[at.listed + index * 2u];
    let surface = surface_at(topology[at.listed + index * 2u + 1u]);
    var touching = particles[point].clearance < 0.0;
    if point >= at.particle_count {
        touching = summed_impulse(point).w > 0.0;
    } else if HAS_CONTACT && is_coupled(surface.owner, CONTACTED) {
        touching = touching || any(scratch[at.forecasts + point].xyz != ZERO);
    }
    marks[index] = vec4(origin_of(surface.owner) + particles[point].position, f32(touching));
}
