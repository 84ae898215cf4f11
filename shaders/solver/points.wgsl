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
    particles[point].position = pose.position + arm;
    particles[point].velocity = velocity;
    scratch[at.forecasts + point] = vec4(velocity, 0.0);
}

// Before a search for pairs: where the points are and how they move.
@compute @workgroup_size(LANES)
fn place_points(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index >= frame.moving_points || halted() {
        return;
    }
    let point = at.particle_count + index;
    let binding = point_binding(index);
    if binding_kind(binding) == ON_MOVER {
        place_on_mover(point, binding);
        return;
    }
    var velocity = ZERO;
    for (var k = 0u; k < carrier_count(binding); k++) {
        velocity += particles[carrier(binding, k)].velocity * carrier_weight(binding, k);
    }
    particles[point].position = bound_position(binding);
    particles[point].velocity = velocity;
}

// In every substep: the points' forecasts, and their contact with the colliders.
@compute @workgroup_size(LANES)
fn collide_points(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(group, lane);
    if index >= frame.moving_points || halted() {
        return;
    }
    let point = at.particle_count + index;
    let binding = point_binding(index);
    if binding_kind(binding) == ON_MOVER {
        place_on_mover(point, binding);
        return;
    }
    var forecast = vec4(0.0);
    for (var k = 0u; k < carrier_count(binding); k++) {
        let weight = carrier_weight(binding, k);
        forecast += scratch[at.forecasts + carrier(binding, k)] * vec4(vec3(weight), abs(weight));
    }
    let x = bound_position(binding);
    let moved = distance(x, particles[point].position);
    particles[point].position = x;
    scratch[at.forecasts + point] = forecast;
    clear_impulse(point);
    if index >= at.colliding_points {
        return;
    }

    // The impulse from the colliders, with w = 1 once it has a share; then the last place outside.
    let memory = at.point_memory + index * 2u;
    let before = scratch[memory];
    let outside = scratch[memory + 1u].xyz;
    var clearance = particles[point].clearance - max(moved, distance(x, outside)) - frame.h * frame.collider_speed;
    var after = vec4(0.0);
    var escape = ZERO;
    if clearance <= 2.0 * frame.h * (length(forecast.xyz) + frame.collider_speed) {
        let surface = surface_at(binding_owner(binding));
        let carried = before.xyz * forecast.w;
        let free = forecast.xyz - carried;
        let sweep = collide(binding_owner(binding), surface, origin_of(surface.owner), Probe(x, free, outside, carried, true));
        clearance = sweep.clearance - surface.tolerance;
        escape = sweep.escape;
        if sweep.near {
            let acts = before.w != 0.0 && forecast.w > 0.0;
            after = vec4(select(ZERO, (sweep.velocity - free) / max(forecast.w, 1e-20), acts), 1.0);
            add_impulse(point, after.xyz, 1.0);
        }
    }
    particles[point].clearance = clearance;
    scratch[memory] = after;
    scratch[memory + 1u] = vec4(x + escape, 0.0);
}
