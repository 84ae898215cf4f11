// The contact points that are not particles: those embedded in a body, and those of a collider.
// They come in tasks, whose owner is their surface, or NONE for the ends of an attachment.

import package::common::buffers::{at, kinematics, particles};
import package::common::clock::now;
import package::common::dispatch::Task;
import package::common::impulses::{Prediction, set_prediction};
import package::common::kinematics::pose_of;
import package::common::math::rotate;
import package::common::particles::{Particle, particle_at, rigid_spin_of, rotation_of, store_particle};
import package::common::scratch::{quad_of, scratch_at, set_scratch};
import package::common::targets::{place_at, target_of};
import package::config::HAS_SHEET;
import package::records::{BINDING_WORDS, load_binding};
import package::shared::{Binding, Surface};

fn point_binding(task: Task, point: u32) -> Binding {
    return load_binding(task.record + (point - task.first) * BINDING_WORDS);
}

// `integrate` does not carry these points over from one copy to the other, so both are written.
fn store_point(point: u32, particle: Particle) {
    store_particle(point, particle);
    if HAS_SHEET {
        store_particle(point + at.second_copy, particle);
    }
}

// A rigid body's particle, and what `rotation_of` and `rigid_spin_of` read beside it.
fn store_rigid(point: u32, center: Particle, rotation: vec4<f32>, spin: vec3<f32>) {
    store_point(point, center);
    particles[2u * point + 2u] = quad_of(rotation);
    particles[2u * point + 3u] = quad_of(vec4(spin, 0.0));
}

fn place_on_kinematic(point: u32, binding: Binding) {
    let kinematic = binding.particles.x;
    let pose = pose_of(kinematic, now());
    let arm = rotate(pose.rotation, binding.place);
    let velocity = kinematics[kinematic].velocity + cross(kinematics[kinematic].spin, arm);
    store_point(point, Particle(pose.position + arm, velocity, 0.0, 0.0, 0u));
    set_prediction(point, Prediction(velocity, 0.0));
}

fn place_on_skeleton(point: u32) {
    let it = target_of(point);
    store_point(point, Particle(place_at(it, now()), it.velocity, 0.0, 0.0, 0u));
    set_prediction(point, Prediction(it.velocity, 0.0));
}

// Its inverse mass is zero, since pairs and links push the body and not the point.
fn place_on_rigid(point: u32, binding: Binding) {
    let center = particle_at(binding.particles.x);
    let arm = rotate(rotation_of(binding.particles.x), binding.place);
    let velocity = center.velocity + cross(rigid_spin_of(binding.particles.x), arm);
    store_point(point, Particle(center.position + arm, velocity, 0.0, 0.0, 0u));
    set_prediction(point, Prediction(velocity, 0.0));
}

// The first of an embedded point's two entries in `scratch`: its warm start against the colliders.
fn point_memory(surface: Surface, point: u32) -> u32 {
    return at.warm_starts + surface.memory + 2u * point;
}

// Where an embedded point last was outside the colliders, which tells which side it belongs on.
struct LastOutside {
    position: vec3<f32>,
    // Zeros say that it is not known, as for a point of a body that has just been teleported.
    is_known: bool,
    // Whether anything touched it in the last substep.
    touched: bool,
}

fn last_outside(memory: u32) -> LastOutside {
    let entry = scratch_at(memory + 1u);
    return LastOutside(entry.xyz, entry.w > 0.0, entry.w > 1.0);
}

fn set_last_outside(memory: u32, position: vec3<f32>, touched: bool) {
    set_scratch(memory + 1u, vec4(position, 1.0 + f32(touched)));
}
