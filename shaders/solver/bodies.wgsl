// Once a frame, for each body as a whole: find its rigid motion, damp what moves relative to that,
// and move its origin along with it.
//
// Damping towards the rigid motion  v + omega x r,  with  omega = I^-1 L,  changes neither the
// momentum nor the angular momentum.

// How eagerly a blob follows the cursor, in 1/s.
const FOLLOW_RATE = 6.0;

// Sums over particles of m (x, 1), m v, m x cross v, and the second moments of x.
// A clamped body sways about its pins, so their motion stands for its rigid motion.
fn moments_of(i: u32, clamped: bool) -> mat4x4<f32> {
    let particle = particle_at(i);
    let x = particle.position;
    let v = particle.velocity;
    let m = select(1.0, 1e-9, clamped && (word_at(at.info + i) & PINNED) == 0u) / particle.inverse_mass;
    return mat4x4(vec4(x, 1.0), vec4(v, x.y * x.z), vec4(cross(x, v), x.x * x.z), vec4(x * x, x.x * x.y)) * m;
}

fn sum_task(index: u32) {
    let task = task_at(at.particle_tasks, index);
    var sum = mat4x4<f32>();
    for (var i = task.first; i < task.first + task.count; i++) {
        sum += moments_of(i, (bodies[task.body].flags & CLAMPED) != 0u);
    }
    for (var k = 0u; k < 4u; k++) {
        set_scratch(at.moments + index * 4u + k, sum[k]);
    }
}

@compute @workgroup_size(LANES)
fn sum_moments(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if thread_index(group, lane) < at.particle_task_count && !halted() {
        sum_task(thread_index(group, lane));
    }
}

fn spin_of(sum: mat4x4<f32>, center: vec3<f32>, velocity: vec3<f32>) -> vec3<f32> {
    let mass = sum[0].w;
    let squares = sum[3].xyz / mass - center * center;
    let products = vec3(sum[1].w, sum[2].w, sum[3].w) / mass - center.yxx * center.zzy;
    let size = max(squares.x + squares.y + squares.z, 1e-20);
    // The small extra keeps a straight rope's inertia invertible.
    let diagonal = 1.00001 - squares / size;
    let off = -products / size;
    let r0 = vec3(diagonal.x, off.z, off.y);
    let r1 = vec3(off.z, diagonal.y, off.x);
    let r2 = vec3(off.y, off.x, diagonal.z);
    let momentum = (sum[2].xyz / mass - cross(center, velocity)) / size;
    return momentum * mat3x3(cross(r1, r2), cross(r2, r0), cross(r0, r1)) / max(dot(r0, cross(r1, r2)), 1e-7);
}

fn sum_of_tasks(body: u32, lane: u32) -> mat4x4<f32> {
    var sum = mat4x4<f32>();
    for (var task = lane; task * at.task_size < bodies[body].count; task += TASK_LANES) {
        let word = at.moments + (bodies[body].first_task + task) * 4u;
        sum += mat4x4(scratch_at(word), scratch_at(word + 1u), scratch_at(word + 2u), scratch_at(word + 3u));
    }
    return sum;
}

fn fit_body(body: u32, sum: mat4x4<f32>) {
    let center = sum[0].xyz / sum[0].w;
    let velocity = sum[1].xyz / sum[0].w;
    // The origin moves in steps of a power of two, so that differences of origins are exact.
    let grain = bodies[body].origin_grain;
    let shift = trunc(center / grain) * grain;
    var kick = bodies[body].kick;
    if (bodies[body].flags & FOLLOWS) != 0u {
        let wanted = (frame.cursor - origin_of(body) - center) * FOLLOW_RATE;
        kick += (wanted - velocity) * min(1.0, 3.0 * FOLLOW_RATE * frame.duration) - frame.gravity * frame.duration;
    }
    let state = body * BODY_STATE;
    // For how many seconds it has not been in free flight.
    let fall = frame.gravity * frame.duration;
    let borne = distance(velocity, scratch_at(state + VELOCITY).xyz + fall) > 0.2 * length(fall) + 1e-3;
    let standing = select(0.0, scratch_at(state + VELOCITY).w + frame.duration, borne);
    let decay = mix(bodies[body].free_decay, bodies[body].standing_decay, smoothstep(0.3, 0.6, standing));
    if HAS_COLLIDERS {
        // Few points lie further out than twice the radius of gyration.
        let radius = 2.0 * sqrt(max(dot(sum[3].xyz / sum[0].w - center * center, vec3(1.0)), 0.0));
        let reach = radius + 1.5 * frame.duration * (length(velocity) + frame.collider_speed);
        scratch[state + SURVEY] = to_quad(vec4(survey_colliders(origin_of(body), center, reach), 0u, 0u));
    }
    set_scratch(state + ORIGIN, vec4(origin_of(body) + shift, f32(counter(at.broken + body))));
    set_scratch(state + CENTER, vec4(center - shift, 0.0));
    set_scratch(state + THROAT, find_throat(body));
    set_scratch(state + VELOCITY, vec4(velocity, min(standing, 1.0)));
    set_scratch(state + SPIN, vec4(spin_of(sum, center, velocity), 1.0 - exp(-decay * frame.duration)));
    set_scratch(state + SHIFT, vec4(shift, 0.0));
    set_scratch(state + KICK, vec4(kick, 0.0));
}

var<workgroup> partial: array<mat4x4<f32>, TASK_LANES>;

@compute @workgroup_size(TASK_LANES)
fn fit_bodies(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    var sum = sum_of_tasks(group.x, lane);
    partial[lane] = sum;
    workgroupBarrier();
    if lane == 0u && !halted() {
        for (var k = 1u; k < TASK_LANES; k++) {
            sum += partial[k];
        }
        fit_body(group.x, sum);
    }
}

fn damp_task(task: Task, lane: u32) {
    let state = task.body * BODY_STATE;
    let shift = scratch_at(state + SHIFT).xyz;
    let center = scratch_at(state + CENTER).xyz;
    let velocity = scratch_at(state + VELOCITY).xyz;
    let spin = scratch_at(state + SPIN);
    let kick = scratch_at(state + KICK).xyz;
    let frozen = is_frozen(task.body);
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        var particle = particle_at(i);
        particle.position -= shift;
        let info = word_at(at.info + i);
        particle.flags = (info & ~ANCHOR_BITS) | select(0u, ANCHORED, (info & ANCHOR_BITS) != 0u);
        var v = particle.velocity;
        if spin.w > 0.0 && (info & PINNED) == 0u {
            v += (velocity + cross(spin.xyz, particle.position - center) - v) * spin.w;
        }
        v += kick;
        if !is_sound(v) {
            atomicStore(&counters[at.broken + task.body], 1u);
        }
        particle.velocity = select(ZERO, v, is_sound(v) && !frozen);
        store_particle(i, particle);
        // An odd number of substeps starts from the second copy, so as to end in the first.
        if HAS_SHEET {
            store_particle(other_home(i), particle);
        }
        if HAS_CONTACT && frozen {
            set_scratch(at.forecasts + i, vec4(0.0));
        }
    }
}

@compute @workgroup_size(TASK_LANES)
fn damp_bodies(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if group_index(group) < at.particle_task_count && !halted() {
        damp_task(task_at(at.particle_tasks, group_index(group)), lane);
    }
}

// Forgets what touched in the last frame, asks for a search, and follows the origins' shifts.
fn open_contacts(index: u32) {
    if index == 0u {
        atomicStore(&counters[STALE], 1u);
    }
    if index < at.first_collider * at.row_words {
        atomicStore(&counters[at.touching + index], 0u);
    }
    if index < at.colliding_points {
        let body = surface_at(binding_owner(point_binding(index))).owner;
        let outside = at.point_memory + index * 2u + 1u;
        set_scratch(outside, scratch_at(outside) - scratch_at(body * BODY_STATE + SHIFT));
    }
}

@compute @workgroup_size(LANES)
fn open_frame(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if !halted() {
        open_contacts(thread_index(group, lane));
    }
}
