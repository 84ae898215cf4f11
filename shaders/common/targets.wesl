// Targets: where plain skinning puts a worn particle, or a point of a character's surface. They are skinned once a
// frame and go steadily through it, so that no substep gets a kick.

import package::common::buffers::{at, frame};
import package::common::scratch::{scratch_at, set_scratch};
import package::common::skeletons::Travel;

struct Target {
    // At the end of the frame, relative to the origin of its body or its character.
    end: vec3<f32>,
    // How far a particle may stray from it, m.
    reach: f32,
    velocity: vec3<f32>,
}

fn target_of(point: u32) -> Target {
    let place = scratch_at(at.targets + 2u * point);
    return Target(place.xyz, place.w, scratch_at(at.targets + 2u * point + 1u).xyz);
}

// `shift` leads from the coordinates of the `travel` to the target's own.
fn aim(point: u32, travel: Travel, shift: vec3<f32>) {
    set_scratch(at.targets + 2u * point, vec4(travel.end + shift, target_of(point).reach));
    set_scratch(at.targets + 2u * point + 1u, vec4((travel.end - travel.start) / frame.duration, 0.0));
}

// `time` is the seconds into the frame.
fn place_at(it: Target, time: f32) -> vec3<f32> {
    return it.end - it.velocity * (frame.duration - time);
}
