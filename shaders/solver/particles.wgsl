// Integration:  v += h (f / m + g),  then pins and colliders,  then  x += h v.
//
// A particle that a contact pair may push stops half way, with a forecast of its velocity for the
// contact passes, and `finish` moves it once they have spoken. The others move at once.

// How eagerly a grabbed particle follows the cursor, in 1/s, and its top speed in m/s.
const GRAB_RATE = 25.0;
const GRAB_SPEED = 12.0;

// What every particle of a body needs in a substep, read once.
struct Pace {
    body: u32,
    h: f32,
    // The change of velocity that gravity makes, and that a force makes over the inverse mass.
    fall: vec3<f32>,
    give: f32,
    // The share of a velocity that is kept along each axis.
    kept: vec3<f32>,
    freedom: vec3<f32>,
    lightness: f32,
    // Zero for none.
    max_speed: f32,
    collider_speed: f32,
    // For how many substeps a particle's clearance has to last, or be measured again.
    foresight: f32,
    // The flags that call for `hold`, and that make a particle wait for `finish`.
    held: u32,
    carrying: u32,
    // Which of the tables that take turns the latest search filled.
    side: u32,
}

fn pace_of(body: u32) -> Pace {
    return Pace(
        body,
        frame.h,
        gravity() * frame.h,
        bodies[body].lightness * frame.h,
        frame.velocity_kept * frame.freedom,
        frame.freedom,
        bodies[body].lightness,
        bodies[body].max_speed,
        frame.collider_speed,
        // Neighbours that measure at the same time keep their lanes in step.
        select(0.0, frame.duration / frame.h, substep() == 0u),
        // Tethers and grabs act on slow steps only.
        select(PINNED, ANCHORED, is_slow_step()),
        select(0u, CONTACTED, (bodies[body].flags & CARRIES_POINTS) != 0u),
        select(0u, counter(SEARCHES) & 1u, HAS_CONTACT),
    );
}

fn coupled_word(i: u32, side: u32) -> u32 {
    return at.coupled + i / COUPLED_IN_WORD * 2u + side;
}

fn coupled_bit(i: u32) -> u32 {
    return 1u << (i / 8u % 32u);
}

// The last of those words that this thread read, and what was in it.
var<private> coupled_seen: vec2<u32>;

fn is_coupled(pace: Pace, i: u32, flags: u32) -> bool {
    if !HAS_CONTACT {
        return false;
    }
    if coupled_seen.x != coupled_word(i, pace.side) {
        coupled_seen = vec2(coupled_word(i, pace.side), counter(coupled_word(i, pace.side)));
    }
    return ((flags & pace.carrying) | (coupled_seen.y & coupled_bit(i))) != 0u;
}

// Where a body's forces come from, also read once.
struct Source {
    structure: u32,
    // Added to a particle's index, its first slot; and the step from there to its next.
    slots: u32,
    stride: u32,
    split: bool,
    ramp: f32,
}

fn source_of(body: u32) -> Source {
    let ramp = bodies[body].ramp + bodies[body].ramp_rate * now();
    return Source(bodies[body].structure, slot_of(body, 0u, 0u), bodies[body].count, (bodies[body].flags & SPLIT_RUNS) != 0u, ramp);
}

fn internal_force(body: u32, source: Source, i: u32) -> vec3<f32> {
    if HAS_LATTICE && (source.structure == LATTICE || !(HAS_SHELL || HAS_SPRINGS)) {
        return lattice_force(source, i) * source.ramp;
    }
    var force = read_full(body, i, FORCE) * source.ramp;
    if (bodies[body].flags & ENCLOSES) != 0u {
        // A light gas presses harder at the top than the air outside does: that is its buoyancy.
        let height = position_of(i) - scratch_at(body * BODY_STATE + CENTER).xyz;
        force += read_full(body, i, AREA) * (pressure_at(body, i) - bodies[body].buoyancy * dot(gravity(), height));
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

fn hold(body: u32, i: u32, x: vec3<f32>, v: vec3<f32>) -> Held {
    var held = Held(v, x, false);
    let number = word_at(at.info + i) & ANCHOR_BITS;
    // Tethers and grabs look ahead to the next slow step.
    var span = frame.h * f32(frame.slow_every);
    let anchor = load_anchor(at.anchors + (number - 1u) * ANCHOR_WORDS);
    let base = movers[anchor.mover].base - origin_of(body);
    if anchor.kind == TETHER {
        // Its pin stands still, and never lets go.
        let away = x + v * span - (base + movers[anchor.mover].position + rotate(movers[anchor.mover].rotation, anchor.place));
        let excess = max(length(away) - anchor.reach * bodies[body].tether_stretch, 0.0);
        held.velocity -= direction(away) * (excess / span);
    } else if now() < movers[anchor.mover].release {
        let pose = pose_of(anchor.mover, now() + frame.h);
        let arm = rotate(pose.rotation, anchor.place);
        let goal = base + pose.position + arm;
        if anchor.kind == PIN {
            span = frame.h;
            held = Held(movers[anchor.mover].velocity + cross(movers[anchor.mover].spin, arm), goal, true);
        } else {
            // For a grab, `reach` is the most acceleration that the body can take without tearing.
            let wanted = shorten((goal - x) * GRAB_RATE, GRAB_SPEED);
            held.velocity += shorten((wanted - v) * 0.5, anchor.reach * span);
        }
    }
    set_scratch(at.reactions + number - 1u, vec4((held.velocity - v) / span, 0.0));
    return held;
}

struct Outcome {
    particle: Particle,
    pinned: bool,
    sound: bool,
}

// Where a particle ends the substep if it wants to move at `free`, once pins and colliders have spoken.
fn constrain(pace: Pace, i: u32, particle: Particle, free: vec3<f32>, collides: bool) -> Outcome {
    let x = particle.position;
    var held = Held(free, x, false);
    if pace.max_speed > 0.0 {
        held.velocity = shorten(free, pace.max_speed);
    }
    if (particle.flags & pace.held) != 0u {
        held = hold(pace.body, i, x, held.velocity);
    }
    var v = held.velocity;
    var next = held.position;
    var clearance = particle.clearance;
    if HAS_COLLIDERS && (particle.flags & COLLIDES) != 0u && !held.pinned {
        // Colliders are looked at again only once the particle may have used up its distance.
        let travel = pace.h * (length(v) + pace.collider_speed);
        clearance -= travel;
        if collides && clearance <= travel * pace.foresight {
            let surface = surface_at(pace.body);
            let sweep = collide(pace.body, surface, Probe(x, v, x, ZERO, false));
            v = sweep.velocity;
            next += shorten(sweep.escape, surface.parting_limit * pace.h);
            clearance = sweep.clearance - surface.tolerance - pace.h * (length(v) + pace.collider_speed);
        }
    }
    next += v * select(pace.h, 0.0, held.pinned);
    let sound = is_sound(abs(v) + abs(next) + abs(free));
    let kept = select(ZERO, v * pace.freedom, sound);
    let moved = Particle(select(x, next * pace.freedom, sound), kept, particle.inverse_mass, clearance, particle.flags);
    return Outcome(moved, held.pinned, sound);
}

fn note_if_broken(body: u32, outcome: Outcome) {
    if !outcome.sound {
        atomicStore(&counters[at.broken + body], 1u);
    }
}

// A particle's forecast is the velocity that it will have if its contacts push as they did in the
// last substep, and in w its inverse mass times the number of contacts that share it.
fn step_particle(pace: Pace, i: u32, stored: Particle, force: vec3<f32>) {
    let free = (stored.velocity + force * (stored.inverse_mass * pace.give) + pace.fall) * pace.kept;
    var particle = stored;
    particle.velocity = free;
    let coupled = is_coupled(pace, i, stored.flags);
    var pushed = vec4(0.0);
    if coupled {
        pushed = scratch_at(at.forecasts + i);
    }
    let outcome = constrain(pace, i, particle, free + pushed.xyz, !coupled || pushed.w > 0.0);
    if coupled {
        let shared_mass = select(stored.inverse_mass * pace.lightness * pushed.w, 0.0, outcome.pinned);
        set_scratch(at.forecasts + i, vec4(outcome.particle.velocity, shared_mass));
    } else {
        particle = outcome.particle;
        note_if_broken(pace.body, outcome);
    }
    store_particle(other_home(i), particle);
}

fn move_particles(task: Task, lane: u32) {
    let body = task.body;
    if is_frozen(body) {
        return;
    }
    let pace = pace_of(body);
    let source = source_of(body);
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        if HAS_SHEET && source.structure == SHEET {
            step_strip(pace, source, i);
        } else if HAS_LATTICE || HAS_SHELL || HAS_SPRINGS {
            let particle = particle_at(i);
            step_particle(pace, i, particle, internal_force(body, source, i));
        }
    }
}

@compute @workgroup_size(TASK_LANES)
fn integrate(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if group_index(group) < at.motion_task_count && !halted() {
        move_particles(task_at(at.motion_tasks, group_index(group)), lane);
    }
}

fn finish_particle(pace: Pace, i: u32) {
    let body = pace.body;
    if pace.carrying == 0u && !is_coupled(pace, i, 0u) {
        return;
    }
    if pace.carrying != 0u && !is_coupled(pace, i, particle_at(i).flags) {
        return;
    }
    let particle = particle_at(i);
    var pushed = summed_impulse(i);
    set_steps(i, vec4(0u));
    if (particle.flags & pace.carrying) != 0u {
        let riders = bodies[body].riders + i - bodies[body].first;
        let last = word_at(riders + 1u);
        for (var word = word_at(riders); word < last; word += RIDER_WORDS) {
            let sum = summed_impulse(word_at(word));
            if sum.w > 0.0 {
                let parts = bitcast<vec2<f32>>(duo_at(word + 2u));
                pushed += vec4(sum.xyz * parts.x, sum.w * parts.y);
            }
        }
    }
    pushed = vec4(pushed.xyz * pace.lightness, pushed.w);
    set_scratch(at.forecasts + i, pushed);
    let outcome = constrain(pace, i, particle, particle.velocity + pushed.xyz, true);
    note_if_broken(body, outcome);
    store_particle(home(i), outcome.particle);
}

fn finish_task(task: Task, lane: u32) {
    if is_frozen(task.body) {
        return;
    }
    let pace = pace_of(task.body);
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        finish_particle(pace, i);
    }
}

@compute @workgroup_size(TASK_LANES)
fn finish(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if group_index(group) < at.particle_task_count && !halted() {
        finish_task(task_at(at.particle_tasks, group_index(group)), lane);
    }
}
