//! Rigid frames that are moved from outside: colliders, pins and the hand. Each goes steadily from
//! where it is to where it is wanted in the course of one frame.

use glam::{DAffine3, DQuat, DVec3, Vec3};

use crate::def::{PoseSetting, angles_of, orientation};
use crate::solver::shared::KinematicFrame;

/// Stands for never, s.
pub const NEVER: f64 = 1e30;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum When {
    /// At the end of the last frame.
    Now,
    /// At the end of the next.
    Next,
}

/// A position, m, and a rotation, degrees.
#[derive(Clone, Copy)]
pub struct Posed([[DVec3; 2]; 2]);

impl Posed {
    pub fn new(position: DVec3, rotation: DVec3) -> Self {
        Self([[position, rotation]; 2])
    }

    pub fn set(&mut self, setting: PoseSetting, value: DVec3) {
        self.0[When::Next as usize][setting as usize] = value;
    }

    /// Puts it where it is wanted.
    pub fn arrive(&mut self) {
        self.0[When::Now as usize] = self.0[When::Next as usize];
    }

    /// Puts it somewhere else, from where it still goes to where it is wanted.
    pub fn jump_to(&mut self, pose: DAffine3) {
        let is_turned = pose.matrix3 != self.pose(When::Now, DVec3::ZERO).matrix3;
        let [position, rotation] = &mut self.0[When::Now as usize];
        *position = pose.translation;
        if is_turned {
            *rotation = angles_of(DQuat::from_mat3(&pose.matrix3), false);
        }
    }

    /// Of a frame whose position counts from `center`.
    pub fn pose(&self, when: When, center: DVec3) -> DAffine3 {
        let [position, rotation] = self.0[when as usize];
        DAffine3::from_rotation_translation(orientation(rotation), center + position)
    }
}

/// Steady motion through one frame.
pub struct Motion {
    start: DAffine3,
    rotation: DQuat,
    velocity: DVec3,
    spin: DVec3,
}

impl Motion {
    pub fn new(pose: impl Fn(When) -> DAffine3, duration: f64) -> Self {
        let (start, end) = (pose(When::Now), pose(When::Next));
        let [from, to] = [start, end].map(|pose| DQuat::from_mat3(&pose.matrix3).normalize());
        let turn = to * from.inverse();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let spin = turn.xyz().normalize_or_zero() * 2.0 * turn.xyz().length().atan2(turn.w) / duration;
        let spin = if start.matrix3 == end.matrix3 { DVec3::ZERO } else { spin };
        Self { start, rotation: from, velocity: (end.translation - start.translation) / duration, spin }
    }

    pub fn still(pose: DAffine3) -> Self {
        Self::new(|_| pose, 1.0)
    }

    /// rad/s.
    pub fn spin(&self) -> DVec3 {
        self.spin
    }

    /// The fastest that a point within `reach` of its origin moves, m/s.
    pub fn speed(&self, reach: f64) -> f64 {
        self.velocity.length() + self.spin.length() * reach
    }

    pub fn record(&self) -> KinematicFrame {
        self.record_from(self.start.translation.as_vec3())
    }

    /// With a `base` that is near it.
    pub fn record_from(&self, base: Vec3) -> KinematicFrame {
        KinematicFrame {
            base,
            position: (self.start.translation - base.as_dvec3()).as_vec3(),
            rotation: self.rotation.as_quat().to_array(),
            velocity: self.velocity.as_vec3(),
            spin: self.spin.as_vec3(),
            release: NEVER as f32,
            ..KinematicFrame::default()
        }
    }
}
