// A body's mass, momentum and inertia, summed task by task and then over the body.

import package::common::body_state::center_of;
import package::common::buffers::{at, bodies, counter, frame};
import package::common::dispatch::Task;
import package::common::impulses::last_push;
import package::common::math::{NEAR_ZERO, square};
import package::common::pairs::{coupled_bit, coupled_word};
import package::common::particles::{Particle, particle_at};
import package::common::scratch::{scratch_at, set_scratch};
import package::common::topology::word_at;
import package::config::{HAS_CONTACT, TASK_LANES};
import package::physics::rest::{mark_scale, squared_drift};
import package::shared::{CLAMPED, CONTACTED, DETECTIONS, HAS_EMBEDDED_POINTS, PINNED, TOTALS_QUADS};

// The weight of a clamped body's free particles: negligible beside its pins, but never a total of zero.
const UNPINNED_WEIGHT = 1e-9;
// These keep the inertia of a straight rope invertible.
const PADDED_ONE = 1.00001;
const MIN_DETERMINANT = 1e-7;

// Sums over particles of m (x, 1), m v, m x cross v, and the second moments of x.
alias Moments = mat4x4<f32>;

// What is gathered from some of a body's particles.
struct Totals {
    moments: Moments,
    // The mass that rests or hangs on them, kg.
    borne: f32,
    // The squares of the highest speed, the furthest distance from where the centre last was, and the
    // furthest drift: see `rest.wesl`.
    peaks: vec3<f32>,
}

fn combined(a: Totals, b: Totals) -> Totals {
    return Totals(a.moments + b.moments, a.borne + b.borne, max(a.peaks, b.peaks));
}

// A clamped body sways about its pins, so their motion stands for its rigid motion.
fn moments_of(particle: Particle, i: u32, clamped: bool) -> Moments {
    let x = particle.position;
    let v = particle.velocity;
    let m = select(1.0, UNPINNED_WEIGHT, clamped && (word_at(at.info + i) & PINNED) == 0u) / particle.inverse_mass;
    return mat4x4(vec4(x, 1.0), vec4(v, x.y * x.z), vec4(cross(x, v), x.x * x.z), vec4(x * x, x.x * x.y)) * m;
}

// The mass whose weight would push a particle down as its contacts and attachments do, kg.
fn mass_borne_by(body: u32, particle: Particle, i: u32) -> f32 {
    let is_node = (bodies[body].flags & HAS_EMBEDDED_POINTS) != 0u && (particle.flags & CONTACTED) != 0u;
    if !is_node && (counter(coupled_word(i, counter(DETECTIONS) & 1u)) & coupled_bit(i)) == 0u {
        return 0.0;
    }
    let gravities = dot(last_push(i).change, frame.gravity) / max(square(frame.gravity), NEAR_ZERO);
    return max(gravities, 0.0) / (particle.inverse_mass * bodies[body].inverse_mass_scale);
}

// One lane's part of the sum over a task's particles.
fn gather_particles(task: Task, lane: u32) -> Totals {
    let center = center_of(task.owner);
    let scale = mark_scale(task.owner);
    var sum = Totals();
    for (var i = task.first + lane; i < task.first + task.count; i += TASK_LANES) {
        let particle = particle_at(i);
        sum.moments += moments_of(particle, i, (bodies[task.owner].flags & CLAMPED) != 0u);
        let drift = squared_drift(i, particle.position, scale);
        sum.peaks = max(sum.peaks, vec3(square(particle.velocity), square(particle.position - center), drift));
        if HAS_CONTACT {
            sum.borne += mass_borne_by(task.owner, particle, i);
        }
    }
    return sum;
}

fn set_task_totals(task: u32, sum: Totals) {
    let entry = at.moments + task * TOTALS_QUADS;
    set_scratch(entry, sum.moments[0]);
    set_scratch(entry + 1u, sum.moments[1]);
    set_scratch(entry + 2u, sum.moments[2]);
    set_scratch(entry + 3u, sum.moments[3]);
    set_scratch(entry + 4u, vec4(sum.peaks, sum.borne));
}

// One lane's part of the sum over a body's tasks.
fn gather_tasks(body: u32, lane: u32) -> Totals {
    var sum = Totals();
    for (var task = lane; task < bodies[body].task_count; task += TASK_LANES) {
        let entry = at.moments + (bodies[body].first_task + task) * TOTALS_QUADS;
        let moments = mat4x4(scratch_at(entry), scratch_at(entry + 1u), scratch_at(entry + 2u), scratch_at(entry + 3u));
        let rest = scratch_at(entry + 4u);
        sum = combined(sum, Totals(moments, rest.w, rest.xyz));
    }
    return sum;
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
