//! What wakes a body, as far as the CPU can tell. The GPU sees the bodies and the moving colliders that come near it.
//!
//! A body is *stirred* if anything that acts on it has changed, and then has to come to rest again. All are
//! *roused* for one frame when the lists of work change, since what sleepers keep in the buffers goes by those.

use glam::Vec3;

use super::state::World;
use crate::solver::Block;
use crate::solver::shared::{self, FOLLOWS, Frame, KinematicFrame, ROUSED, STIRRED, STOPPED, TURNED};

/// What acts on every body.
fn weather(frame: &Frame) -> impl PartialEq {
    (frame.gravity, frame.gravity_rate, frame.wind, frame.wind_rate, frame.air_density)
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
        let is_relisted = std::mem::take(&mut self.is_relisted);
        let last = last.filter(|(last, _)| weather(last) == weather(frame) && frame.has_new_colliders == 0);
        // Less decay does not move what is still, but may speed up what was creeping.
        let rouses_all = is_relisted || last.as_ref().is_none_or(|(last, _)| last.velocity_kept != frame.velocity_kept);
        let has_moved = |slot: Block| {
            let pose = |it: &KinematicFrame| (it.base, it.position, it.rotation, it.velocity, it.spin);
            self.last_kinematics.get(slot.start as usize).map(pose) != Some(pose(&kinematics[slot.start as usize]))
        };
        let attachments = self.attachments.values();
        let attachments =
            attachments.filter(|it| it.kinematic.is_some_and(has_moved) || it.release.is_some_and(|at| at <= end));
        let grips = self.hand.grips().filter(|grip| has_moved(grip.kinematic));
        let mut stirred: Vec<_> = attachments.map(|it| it.body).chain(grips.map(|grip| grip.body)).collect();
        for body in self.bodies.values_mut() {
            let slot = body.resident.slot.start as usize;
            let record = &records[slot];
            let is_rebuilt = std::mem::take(&mut body.material.has_new_springs) | std::mem::take(&mut body.is_rewired);
            let before = last.as_ref().and_then(|(_, records)| records.get(slot));
            let is_as_before =
                before.is_some_and(|before| *record == shared::Body { first_task: record.first_task, ..*before });
            // The same push in every frame leaves the record as it was.
            let is_pushed = record.kick != Vec3::ZERO || record.flags & (STOPPED | TURNED | FOLLOWS) != 0;
            let is_dragged = body.pins.iter().any(|pin| has_moved(pin.kinematic));
            if !is_as_before || record.flags & STIRRED != 0 || is_pushed || is_dragged || is_rebuilt {
                stirred.push(body.id);
            }
        }
        stirred.iter().for_each(|id| records[self.bodies[id].resident.slot.start as usize].flags |= STIRRED | ROUSED);
        if rouses_all {
            records.iter_mut().for_each(|record| record.flags |= ROUSED);
        }
        rouses_all || !stirred.is_empty()
    }
}
