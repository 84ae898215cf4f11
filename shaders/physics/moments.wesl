// A body's mass, momentum and inertia, summed task by task and then over the body.

import package::common::buffers::{at, bodies, counter, counters, frame};
import package::common::dispatch::task_at;
import package::common::impulses::last_push;
import package::common::math::{NEAR_ZERO, square};
import package::common::pairs::{coupled_bit, coupled_word};
import package::common::particles::particle_at;
import package::common::scratch::{scratch_at, set_scratch};
import package::common::topology::word_at;
import package::config::{HAS_CONTACT, TASK_LANES};
import package::shared::{CLAMPED, CONTACTED, DETECTIONS, HAS_EMBEDDED_POINTS, PINNED};

// The weight of a clamped body's free particles: negligible beside its pins, but never a total of zero.
const UNPINNED_WEIGHT = 1e-9;
// These keep the inertia of a straight rope invertible.
const PADDED_ONE = 1.00001;
const MIN_DETERMINANT = 1e-7;
// The fixed-point steps in a load as heavy as the body itself, and the most such loads in one task.
const LOAD_STEPS = 1024.0;
const MAX_LOAD = 2e5;

// Sums over particles of m (x, 1), m v, m x cross v, and the second moments of x.
alias Moments = mat4x4<f32>;

// A clamped body sways about its pins, so their motion stands for its rigid motion.
fn moments_of(i: u32, clamped: bool) -> Moments {
    let particle = particle_at(i);
    let x = particle.position;
    let v = particle.velocity;
    let m = select(1.0, UNPINNED_WEIGHT, clamped && (word_at(at.info + i) & PINNED) == 0u) / particle.inverse_mass;
    return mat4x4(vec4(x, 1.0), vec4(v, x.y * x.z), vec4(cross(x, v), x.x * x.z), vec4(x * x, x.x * x.y)) * m;
}

// The mass whose weight would push a particle down as its contacts and attachments do, kg.
fn mass_borne_by(body: u32, i: u32) -> f32 {
    let particle = particle_at(i);
    let is_node = (bodies[body].flags & HAS_EMBEDDED_POINTS) != 0u && (particle.flags & CONTACTED) != 0u;
    if !is_node && (counter(coupled_word(i, counter(DETECTIONS) & 1u)) & coupled_bit(i)) == 0u {
        return 0.0;
    }
    let gravities = dot(last_push(i).change, frame.gravity) / max(square(frame.gravity), NEAR_ZERO);
    return max(gravities, 0.0) / (particle.inverse_mass * bodies[body].inverse_mass_scale);
}

fn sum_task(index: u32) {
    let task = task_at(at.particle_tasks, index);
    var sum = Moments();
    var borne = 0.0;
    for (var i = task.first; i < task.first + task.count; i++) {
        sum += moments_of(i, (bodies[task.owner].flags & CLAMPED) != 0u);
        if HAS_CONTACT {
            borne += mass_borne_by(task.owner, i);
        }
    }
    for (var k = 0u; k < 4u; k++) {
        set_scratch(at.moments + index * 4u + k, sum[k]);
    }
    if borne > 0.0 {
        atomicAdd(&counters[at.loads + task.owner], u32(min(borne / bodies[task.owner].mass, MAX_LOAD) * LOAD_STEPS));
    }
}

// One lane's part of the sum over a body's tasks.
fn gather_moments(body: u32, lane: u32) -> Moments {
    var sum = Moments();
    for (var task = lane; task * at.task_size < bodies[body].count; task += TASK_LANES) {
        let word = at.moments + (bodies[body].first_task + task) * 4u;
        sum += mat4x4(scratch_at(word), scratch_at(word + 1u), scratch_at(word + 2u), scratch_at(word + 3u));
    }
    return sum;
}

// What rests or hangs on a body, over its own mass. It can be taken once for each sum.
fn take_load(body: u32) -> f32 {
    return f32(atomicExchange(&counters[at.loads + body], 0u)) / LOAD_STEPS;
}

fn mean_position(sum: Moments) -> vec3<f32> {
    return sum[0].xyz / sum[0].w;
}

fn mean_velocity(sum: Moments) -> vec3<f32> {
    return sum[1].xyz / sum[0].w;
}

// The mean squared distance from the centre of mass along each axis.
fn spread_of(sum: Moments) -> vec3<f32> {
    return sum[3].xyz / sum[0].w - mean_position(sum) * mean_position(sum);
}

// The angular velocity  I^-1 L,  with the inertia scaled to a trace of 2 and inverted by cofactors.
// `angular` is L over the mass.
fn spin_of(sum: Moments, angular: vec3<f32>) -> vec3<f32> {
    let center = mean_position(sum);
    let squares = spread_of(sum);
    let products = vec3(sum[1].w, sum[2].w, sum[3].w) / sum[0].w - center.yxx * center.zzy;
    let size = max(squares.x + squares.y + squares.z, NEAR_ZERO);
    let diagonal = PADDED_ONE - squares / size;
    let off = -products / size;
    let r0 = vec3(diagonal.x, off.z, off.y);
    let r1 = vec3(off.z, diagonal.y, off.x);
    let r2 = vec3(off.y, off.x, diagonal.z);
    let momentum = angular / size;
    return momentum * mat3x3(cross(r1, r2), cross(r2, r0), cross(r0, r1))
        / max(dot(r0, cross(r1, r2)), MIN_DETERMINANT);
}

fn mean_spin(sum: Moments) -> vec3<f32> {
    return spin_of(sum, sum[2].xyz / sum[0].w - cross(mean_position(sum), mean_velocity(sum)));
}
