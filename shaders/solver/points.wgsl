// The contact points that are not particles: those of a skin, which ride on a body's particles,
// and those of a collider.

fn point_binding(index: u32) -> Binding {
    return load_binding(at.bindings + index * BINDING_WORDS);
}

fn place_on_mover(point: u32, binding: Binding) {
    let mover = binding.particles.x;
    let pose = pose_of(mover, now());
    let arm = rotate(pose.rotation, binding.place);
    let velocity = movers[mover].velocity + cross(movers[mover].spin, arm);
    store_particle(point, Particle(pose.position + arm, velocity, 0.0, 0.0, 0u));
    set_scratch(at.forecasts + point, vec4(velocity, 0.0));
}

// Before a search for pairs: where the points are and how they move.
fn place_point(index: u32) {
    let point = at.particle_count + index;
    let binding = point_binding(index);
    if binding_kind(binding) == ON_MOVER {
        place_on_mover(point, binding);
        return;
    }
    var particle = particle_at(point);
    particle.position = bound_position(binding);
    particle.velocity = ZERO;
    for (var k = 0u; k < carrier_count(binding); k++) {
        particle.velocity += velocity_of(carrier(binding, k)) * carrier_weight(binding, k);
    }
    store_particle(point, particle);
}

@compute @workgroup_size(LANES)
fn place_points(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if thread_index(group, lane) < frame.moving_points && !halted() {
        place_point(thread_index(group, lane));
    }
}

// In every substep: the points' forecasts, and their contact with the colliders.
fn collide_point(index: u32) {
    let point = at.particle_count + index;
    let binding = point_binding(index);
    if binding_kind(binding) == ON_MOVER {
        place_on_mover(point, binding);
        return;
    }
    var forecast = vec4(0.0);
    for (var k = 0u; k < carrier_count(binding); k++) {
        let weight = carrier_weight(binding, k);
        forecast += scratch_at(at.forecasts + carrier(binding, k)) * vec4(vec3(weight), abs(weight));
    }
    set_scratch(at.forecasts + point, forecast);
    var particle = particle_at(point);
    let x = bound_position(binding);
    var steps = vec4(0u);
    if index < at.colliding_points {
        // The impulse from the colliders, with w = 1 once it has a share. Then the last place
        // outside, with w = 1 if anything touched the point.
        let memory = at.point_memory + index * 2u;
        let before = scratch_at(memory);
        let outside = scratch_at(memory + 1u).xyz;
        particle.clearance -= max(distance(x, particle.position), distance(x, outside)) + frame.h * frame.collider_speed;
        var after = vec4(0.0);
        var escape = ZERO;
        let foresight = select(2.0 * frame.h, frame.duration, substep() == 0u);
        if HAS_COLLIDERS && particle.clearance <= foresight * (length(forecast.xyz) + frame.collider_speed) {
            let surface = surface_at(binding_owner(binding));
            let carried = before.xyz * forecast.w;
            let free = forecast.xyz - carried;
            let sweep = collide(binding_owner(binding), surface, Probe(x, free, outside, carried, true));
            particle.clearance = sweep.clearance - surface.tolerance;
            escape = sweep.escape;
            if sweep.near {
                let acts = before.w != 0.0 && forecast.w > 0.0;
                after = vec4(select(ZERO, (sweep.velocity - free) / max(forecast.w, 1e-20), acts), 1.0);
                steps = impulse_steps(after.xyz * particle.inverse_mass, 1.0);
            }
        }
        set_scratch(memory, after);
        set_scratch(memory + 1u, vec4(x + escape, f32(summed_impulse(point).w > 0.0)));
    }
    set_steps(point, steps);
    particle.position = x;
    store_particle(point, particle);
}

@compute @workgroup_size(LANES)
fn collide_points(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if thread_index(group, lane) < frame.moving_points && !halted() {
        collide_point(thread_index(group, lane));
    }
}
