//! A character that is baked with its skeleton.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use crate::cook::{ClipCue, CookedCharacter, Pose};
use crate::geometry::{Posture, RigPart, blend};

#[derive(Clone)]
pub struct Figure {
    pub cooked: Arc<CookedCharacter>,
    pub cue: ClipCue,
    /// The vertices that jiggle, in order.
    pub flesh: Vec<usize>,
}

impl Figure {
    /// At a time of the simulation.
    pub fn posture(&self, time: f64) -> Posture {
        let playback = &self.cooked.playback;
        playback.posture(&self.cooked.rig, playback.moment(self.cue, time).1)
    }

    pub fn pose(&self, posture: &Posture) -> Pose {
        Pose::new(&self.cooked.rig, posture, self.cooked.sizing)
    }

    /// From the coordinates that the file has for a vertex of a part to the character's frame.
    pub fn skinning(&self, pose: &Pose, part: &RigPart, vertex: usize) -> DAffine3 {
        let joints = self.cooked.rig.joints_of(part, vertex).into_iter();
        blend(joints.map(|(joint, weight)| (pose.nodes[joint.node] * joint.inverse_bind, weight.into())))
    }

    /// How far each vertex has jiggled, in the file's coordinates. They are at these places in the character's frame.
    pub fn jiggle(&self, pose: &Pose, vertices: &[DVec3]) -> Vec<Vec3> {
        let (parts, mut offsets) = (&self.cooked.rig.parts, vec![Vec3::ZERO; vertices.len()]);
        for &vertex in &self.flesh {
            let part = &parts[parts.partition_point(|part| part.vertices.end <= vertex)];
            let strayed = vertices[vertex] - pose.place(&self.cooked.vertices[vertex]);
            let offset = (self.skinning(pose, part, vertex).matrix3.inverse() * strayed).as_vec3();
            // A clip may scale a bone to nothing.
            offsets[vertex] = if offset.is_finite() { offset } else { Vec3::ZERO };
        }
        offsets
    }
}
