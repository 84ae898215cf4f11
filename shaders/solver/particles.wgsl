// Integration:  v += h (f / m + g),  then pins and colliders,  then  x += h v.
//
// A particle that a contact pair may push stops half way, with a forecast of its velocity for the
// contact passes, and `finish` moves it once they have spoken. The others move at once.

// How eagerly a grabbed particle follows the cursor, in 1/s, and its top speed in m/s.
const GRAB_RATE = 25.0;
const GRAB_SPEED = 12.0;

fn is_coupled(body: u32, info: u32) -> bool {
    let in_contact = counter(at.coupled + body) == counter(SEARCHES) + 1u;
    return (info & CONTACTED) != 0u && (in_contact || (bodies[body].flags & CARRIES_POINTS) != 0u);
}

fn internal_force(body: u32, i: u32) -> vec3<f32> {
    var force = read_slot(body, i, FORCE);
    if HAS_LATTICE && bodies[body].structure == LATTICE {
        force += read_slot(body, i, 1u) + read_slot(body, i, 2u) + read_slot(body, i, 3u) + read_slot(body, i, 4u)
            + read_slot(body, i, 5u) + read_slot(body, i, 6u) + read_slot(body, i, 7u);
    }
    force *= bodies[body].ramp + bodies[body].ramp_rate * now();
    if (HAS_SHELL || HAS_SPRINGS) && (bodies[body].flags & ENCLOSES) != 0u {
        // A light gas presses harder at the top than the air outside does: that is its buoyancy.
        let height = particles[i].position - scratch[body * BODY_STATE + CENTER].xyz;
        force += read_slot(body, i, AREA) * (pressure_at(body, i) - bodies[body].buoyancy * dot(gravity(), height));
        if i == bodies[body].first {
            advance_gas(body);
        }
    }
    return force;
}

struct Held {
    velocity: vec3<f32>,
    // Where a pinned particle ends the substep.
    position: vec3<f32>,
    pinned: bool,
}

fn hold(body: u32, info: u32, x: vec3<f32>, v: vec3<f32>) -> Held {
    var held = Held(v, x, false);
    let number = info & ANCHOR_BITS;
    // Tethers and grabs act on slow steps only, and look that much further ahead.
    if number == 0u || ((info & PINNED) == 0u && !is_slow_step()) {
        return held;
    }
    var span = frame.h * f32(frame.slow_every);
    let anchor = load_anchor(at.anchors + (number - 1u) * ANCHOR_WORDS);
    if now() >= movers[anchor.mover].release {
        return held;
    }
    let pose = pose_of(anchor.mover, now() + frame.h);
    let arm = rotate(pose.rotation, anchor.place);
    let goal = (movers[anchor.mover].base - origin_of(body)) + pose.position + arm;
    if anchor.kind == PIN {
        span = frame.h;
        held = Held(movers[anchor.mover].velocity + cross(movers[anchor.mover].spin, arm), goal, true);
    } else if anchor.kind == TETHER {
        let away = x + v * span - goal;
        let excess = max(length(away) - anchor.reach * bodies[body].tether_stretch, 0.0);
        held.velocity -= direction(away) * (excess / span);
    } else {
        // For a grab, `reach` is the most acceleration that the body can take without tearing.
        let wanted = shorten((goal - x) * GRAB_RATE, GRAB_SPEED);
        held.velocity += shorten((wanted - v) * 0.5, anchor.reach * span);
    }
    scratch[at.reactions + number - 1u] = vec4((held.velocity - v) / span, 0.0);
    return held;
}

fn travel(v: vec3<f32>) -> f32 {
    return frame.h * (length(v) + frame.collider_speed);
}

fn advance(body: u32, i: u32, info: u32, free: vec3<f32>) {
    let x = particles[i].position;
    let held = hold(body, info, x, shorten(free, bodies[body].max_speed));
    var v = held.velocity;
    var next = held.position;
    if !held.pinned {
        if (info & COLLIDES) != 0u {
            // Colliders are looked at again only once the particle may have used up its distance.
            var clearance = particles[i].clearance - travel(v);
            if clearance <= 0.0 {
                let surface = surface_at(body);
                let sweep = collide(body, surface, origin_of(body), Probe(x, v, x, ZERO, false));
                v = sweep.velocity;
                next += shorten(sweep.escape, surface.parting_limit * frame.h);
                clearance = sweep.clearance - surface.tolerance - travel(v);
            }
            particles[i].clearance = clearance;
        }
        next += v * frame.h;
    }
    if is_sound(free) && is_sound(v) && is_sound(next) {
        particles[i].position = next * frame.freedom;
        particles[i].velocity = v * frame.freedom;
    } else {
        particles[i].velocity = ZERO;
        atomicStore(&counters[at.broken + body], 1u);
    }
}

// The velocity that a particle will have if its contacts push as they did in the last substep,
// and in w its inverse mass times the number of contacts that share it.
fn forecast(body: u32, i: u32, info: u32, free: vec3<f32>, inverse_mass: f32) -> vec4<f32> {
    let x = particles[i].position;
    let pushed = scratch[at.forecasts + i];
    let held = hold(body, info, x, free + pushed.xyz);
    var v = held.velocity;
    if !held.pinned && pushed.w > 0.0 && (info & COLLIDES) != 0u && particles[i].clearance <= travel(v) {
        v = collide(body, surface_at(body), origin_of(body), Probe(x, v, x, ZERO, false)).velocity;
    }
    return vec4(select(ZERO, v, is_sound(v)), select(inverse_mass * pushed.w, 0.0, held.pinned));
}

@compute @workgroup_size(LANES)
fn integrate(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if group_index(group) >= at.particle_task_count || halted() {
        return;
    }
    let task = task_at(at.particle_tasks, group_index(group));
    let body = task.body;
    if lane >= task.count || is_frozen(body) {
        return;
    }
    let i = task.first + lane;
    let info = topology[at.info + i];
    let inverse_mass = particles[i].inverse_mass * bodies[body].lightness;
    let acceleration = internal_force(body, i) * inverse_mass + gravity();
    let free = (particles[i].velocity + acceleration * frame.h) * frame.velocity_kept * frame.freedom;
    if HAS_CONTACT && is_coupled(body, info) {
        particles[i].velocity = free;
        scratch[at.forecasts + i] = forecast(body, i, info, free, inverse_mass);
    } else {
        advance(body, i, info, free);
    }
}

@compute @workgroup_size(LANES)
fn finish(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if group_index(group) >= at.particle_task_count || halted() {
        return;
    }
    let task = task_at(at.particle_tasks, group_index(group));
    let body = task.body;
    if lane >= task.count || is_frozen(body) || !is_coupled(body, CONTACTED) {
        return;
    }
    let i = task.first + lane;
    let info = topology[at.info + i];
    if (info & CONTACTED) == 0u {
        return;
    }
    var pushed = summed_impulse(i);
    clear_impulse(i);
    if (bodies[body].flags & CARRIES_POINTS) != 0u {
        let riders = bodies[body].riders + i - bodies[body].first;
        let last = topology[riders + 1u];
        for (var word = topology[riders]; word < last; word += RIDER_WORDS) {
            let sum = summed_impulse(topology[word]);
            if sum.w > 0.0 {
                pushed += vec4(sum.xyz * real(word + 1u), sum.w * real(word + 2u));
            }
        }
    }
    pushed = vec4(pushed.xyz * bodies[body].lightness, pushed.w);
    scratch[at.forecasts + i] = pushed;
    advance(body, i, info, particles[i].velocity + pushed.xyz);
}
