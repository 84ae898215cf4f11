//! The skeleton of a collider that is a character: its poses, and the part of its motion that is carried.
//!
//! A *carry* is a rigid jump as a frame starts, which the character and all that it wears make together. Nothing
//! feels it. A teleport is one, and so are a loop's way back to its start and the motion beyond `max_felt_speed`.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::kinematic::{Motion, Posed, When};
use crate::cook::{ClipCue, CookedCharacter, Pose};
use crate::solver::resident::ResidentCharacter;

#[derive(Clone)]
pub struct Character {
    pub cooked: Arc<CookedCharacter>,
    pub resident: ResidentCharacter,
    /// What its vertices were relative to in the last input.
    pub origin: Vec3,
    /// `None` once a program poses it.
    pub(super) cue: Option<ClipCue>,
    /// The laps of its clip, and the time in that, at `When::Next`.
    moment: (f64, f64),
    poses: [Arc<Pose>; 2],
    /// Since the last frame.
    pub(super) carry: DAffine3,
    /// The fastest that any of it moved in the last frame and in the one before, m/s.
    speeds: [f64; 2],
}

impl Character {
    /// As it is at this time of the world.
    pub(super) fn new(cooked: Arc<CookedCharacter>, resident: ResidentCharacter, cue: ClipCue, time: f64) -> Self {
        let moment = cooked.playback.moment(cue, time);
        let pose = Arc::new(cooked.pose_at(moment.1));
        let (poses, carry) = ([pose.clone(), pose], DAffine3::IDENTITY);
        Self { cooked, resident, origin: Vec3::ZERO, cue: Some(cue), moment, poses, carry, speeds: [0.0; 2] }
    }

    pub fn pose(&self, when: When) -> &Pose {
        &self.poses[when as usize]
    }

    /// It takes the place of the clip for good, and is reached by the end of the next frame.
    pub(super) fn set_pose(&mut self, pose: Pose) {
        self.cue = None;
        self.poses[When::Next as usize] = Arc::new(pose);
    }

    /// Puts it in the pose that is wanted.
    pub(super) fn arrive(&mut self) {
        self.poses[When::Now as usize] = self.poses[When::Next as usize].clone();
    }

    /// Finds its pose at the `end` of a frame, and makes the carry with which that starts. At a cut it returns
    /// `false` instead.
    pub(super) fn animate(&mut self, posed: &mut Posed, end: f64, duration: f64) -> bool {
        let Some(stride) = self.play_on(end) else { return false };
        let [before, next] = [When::Now, When::Next].map(|when| posed.pose(when, DVec3::ZERO));
        let mut now = before;
        now.translation -= before.matrix3 * stride;
        if let Some(limit) = self.cooked.def.max_felt_spin {
            let spin = Motion::new(|when| [before, next][when as usize], duration).spin();
            let unfelt = spin - spin.clamp_length_max(limit.to_radians());
            now.matrix3 = DAffine3::from_quat(DQuat::from_scaled_axis(unfelt * duration)).matrix3 * now.matrix3;
        }
        if let Some(limit) = self.cooked.def.max_felt_speed {
            let middle = |frame: DAffine3, when| frame.transform_point3(self.cooked.middle(self.pose(when)));
            let travel = middle(next, When::Next) - middle(now, When::Now);
            now.translation += travel - travel.clamp_length_max(limit * duration);
        }
        if now != before {
            posed.jump_to(now);
            self.carry = posed.pose(When::Now, DVec3::ZERO) * before.inverse() * self.carry;
        }
        let moved = self.cooked.farthest([(now, self.pose(When::Now)), (next, self.pose(When::Next))]);
        self.speeds = [moved / duration, self.speeds[0]];
        true
    }

    /// Returns the travel within its clip that it has gone back on by coming round, in its own frame, or
    /// `None` at a cut.
    fn play_on(&mut self, time: f64) -> Option<DVec3> {
        let Some(cue) = self.cue else { return Some(DVec3::ZERO) };
        let (cooked, moment) = (&self.cooked, self.cooked.playback.moment(cue, time));
        let before = std::mem::replace(&mut self.moment, moment);
        if moment != before {
            self.poses[When::Next as usize] = Arc::new(cooked.pose_at(moment.1));
        }
        let laps = moment.0 - before.0;
        if laps == 0.0 { Some(DVec3::ZERO) } else { cooked.stride.map(|stride| stride * laps) }
    }

    /// In the frame that it was last animated for, m/s.
    pub(super) fn speed(&self) -> f64 {
        self.speeds[0]
    }

    pub(super) fn is_carried(&self) -> bool {
        self.carry != DAffine3::IDENTITY
    }

    /// Whether the targets of what it wears move in that frame, or have just stopped.
    pub(super) fn stirs(&self) -> bool {
        self.speeds != [0.0; 2] || self.is_carried()
    }
}
