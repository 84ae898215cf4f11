//! What keeps a body awake for a frame, as far as the CPU can tell: anything that acts on it has changed.
//!
//! That costs a body at rest only the one frame. Whether the change has set it moving is then for the GPU to
//! see, as are the moving colliders and bodies that come near it.

use glam::Vec3;

use super::state::World;
use crate::solver::Block;
use crate::solver::shared::{self, FOLLOWS, Frame, KinematicFrame, STIRRED, STOPPED, TURNED};

/// What acts on every body.
fn weather(frame: &Frame) -> impl PartialEq {
    (frame.gravity, frame.gravity_rate, frame.wind, frame.wind_rate, frame.air_density, frame.velocity_kept)
}

impl World {
    /// Marks the `records` of those bodies, and returns whether there was any change. The frame ends at `end`, s.
    pub(super) fn stir(
        &mut self,
        frame: &Frame,
        records: &mut [shared::Body],
        kinematics: &[KinematicFrame],
        end: f64,
    ) -> bool {
        let last = self.last_frame.replace((*frame, Vec::from(&*records).into()));
        let Some((_, last_records)) = last.filter(|(last, _)| weather(last) == weather(frame)) else {
            records.iter_mut().for_each(|record| record.flags |= STIRRED);
            return true;
        };
        let has_moved = |slot: Block| {
            let pose = |it: &KinematicFrame| (it.base, it.position, it.rotation, it.velocity, it.spin);
            self.last_kinematics.get(slot.start as usize).map(pose) != Some(pose(&kinematics[slot.start as usize]))
        };
        let attachments = self.attachments.values();
        let attachments =
            attachments.filter(|it| it.kinematic.is_some_and(has_moved) || it.release.is_some_and(|at| at <= end));
        let grips = self.hand.pins.iter().chain(&self.hand.grip).filter(|grip| has_moved(grip.kinematic));
        let mut stirred: Vec<_> = attachments.map(|it| it.body).chain(grips.map(|grip| grip.body)).collect();
        for body in self.bodies.values_mut() {
            let slot = body.resident.slot.start as usize;
            let (record, has_new_springs) = (&records[slot], std::mem::take(&mut body.material.has_new_springs));
            // The same push in every frame leaves the record as it was.
            let is_pushed = record.kick != Vec3::ZERO || record.flags & (STOPPED | TURNED | FOLLOWS) != 0;
            let is_dragged = body.pins.iter().any(|pin| has_moved(pin.kinematic));
            if *record != last_records[slot] || is_pushed || is_dragged || has_new_springs {
                stirred.push(body.id);
            }
        }
        stirred.iter().for_each(|id| records[self.bodies[id].resident.slot.start as usize].flags |= STIRRED);
        !stirred.is_empty()
    }
}
