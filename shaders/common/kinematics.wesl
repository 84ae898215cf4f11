// Kinematic frames: colliders and holders of pins, which move steadily through each frame.

import package::common::buffers::kinematics;
import package::common::math::turned;

struct Pose {
    // Relative to the kinematic frame's `base`.
    position: vec3<f32>,
    rotation: vec4<f32>,
}

// Where a kinematic frame is, `time` seconds into this frame.
fn pose_of(kinematic: u32, time: f32) -> Pose {
    let rotation = turned(kinematics[kinematic].rotation, kinematics[kinematic].spin * time);
    return Pose(kinematics[kinematic].position + kinematics[kinematic].velocity * time, rotation);
}
