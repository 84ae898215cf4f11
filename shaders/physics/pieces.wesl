// The pieces of a torn body. Each is damped towards a rigid motion of its own, or they would be dragged together.

import package::common::body_state::RigidMotion;
import package::common::buffers::{at, bodies};
import package::common::dispatch::task_at;
import package::common::elements::state_of;
import package::common::particles::{Particle, particle_at};
import package::common::scratch::{scratch_at, set_scratch};
import package::common::topology::word_at;
import package::config::TASK_LANES;
import package::physics::damping::decayed;
import package::physics::moments::{Moments, mean_position, mean_spin, mean_velocity, moments_of};
import package::shared::PIECE_STATE;

// A piece's task has the word of a list of its particles, and its number in place of a record.
fn body_of_piece(index: u32) -> u32 {
    return task_at(at.pieces, index).owner;
}

// The pieces' entries follow the elements'.
fn motion_entry(body: u32, piece: u32) -> u32 {
    return state_of(body, bodies[body].element_count) + piece * PIECE_STATE;
}

// Positions count from the piece's first particle, since it may be far from the body's origin.
fn reference_of(index: u32) -> vec3<f32> {
    let task = task_at(at.pieces, index);
    return particle_at(bodies[task.owner].first + word_at(task.first)).position;
}

fn gather_piece(index: u32, lane: u32) -> Moments {
    let task = task_at(at.pieces, index);
    let reference = reference_of(index);
    var sum = Moments();
    for (var word = task.first + lane; word < task.first + task.count; word += TASK_LANES) {
        let i = bodies[task.owner].first + word_at(word);
        var particle = particle_at(i);
        particle.position -= reference;
        // A piece of a clamped body may have too few pins to tell a spin by, so all its particles count.
        sum += moments_of(particle, i, false);
    }
    return sum;
}

// `shift` is how far the body's origin is about to move.
fn set_piece_motion(index: u32, sum: Moments, shift: vec3<f32>) {
    let task = task_at(at.pieces, index);
    let entry = motion_entry(task.owner, task.record);
    set_scratch(entry, vec4(reference_of(index) - shift + mean_position(sum), 0.0));
    set_scratch(entry + 1u, vec4(mean_velocity(sum), 0.0));
    set_scratch(entry + 2u, vec4(mean_spin(sum), 0.0));
}

// As `decayed`, for the particle `i` of a body that is in pieces.
fn decayed_in_piece(body: u32, i: u32, particle: Particle, share: f32) -> vec3<f32> {
    let entry = motion_entry(body, word_at(bodies[body].piece_labels + i - bodies[body].first));
    let motion = RigidMotion(scratch_at(entry + 1u).xyz, 0.0, scratch_at(entry + 2u).xyz, share);
    return decayed(particle, scratch_at(entry).xyz, motion);
}
