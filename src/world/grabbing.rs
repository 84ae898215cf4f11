//! A world's side of the hand: which grip is held, and which were left as pins.

use glam::{DVec3, Vec3};

use super::hand::Grip;
use super::state::World;
use crate::def::BodyId;

impl World {
    /// Takes hold of the particles around `point`, or of a pin that the hand left there. `positions` are
    /// all of that body's.
    pub fn grab(&mut self, body: BodyId, positions: &[DVec3], point: DVec3) {
        self.let_go();
        let mut near: Vec<(u32, DVec3)> = (0..).zip(positions.iter().map(|p| *p - point)).collect();
        near.sort_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
        let pinned =
            self.hand.pins.iter().position(|pin| pin.body == body && pin.anchors.particles.contains(&near[0].0));
        self.hand.grip = Some(match pinned {
            Some(index) => Grip { target: point, ..self.hand.pins.remove(index) },
            None => Grip::new(&mut self.memory, &self.bodies[&body], near, point),
        });
        self.unwired.insert(body);
    }

    /// The same for a rigid body, on which `point` lies at `place` along the principal axes.
    pub fn grab_rigid(&mut self, id: BodyId, place: Vec3, point: DVec3) {
        self.let_go();
        let body = &self.bodies[&id];
        let is_near = |(held, _): &(Vec3, _)| held.distance(place) < body.cooked.shape.spacing;
        let pinned = self.hand.pins.iter().position(|pin| pin.body == id && pin.joint.as_ref().is_some_and(is_near));
        self.hand.grip = Some(match pinned {
            Some(index) => Grip { target: point, ..self.hand.pins.remove(index) },
            None => Grip::on_rigid(&mut self.memory, body, place, point),
        });
        self.unwired.insert(id);
    }

    pub fn drag_to(&mut self, point: DVec3) {
        self.hand.grip.iter_mut().for_each(|grip| grip.target = point);
    }

    /// Makes the grip stay where it is let go, or undoes that.
    pub fn toggle_pin(&mut self) {
        self.hand.grip.iter_mut().for_each(|grip| grip.is_pinned = !grip.is_pinned);
    }

    pub fn let_go(&mut self) {
        let Some(grip) = self.hand.grip.take() else { return };
        self.unwired.insert(grip.body);
        if grip.is_pinned { self.hand.pins.push(grip) } else { grip.free(&mut self.memory) }
    }

    pub fn set_cursor(&mut self, point: Option<DVec3>) {
        self.hand.cursor = point;
    }

    /// Drops all that the hand holds of a body, pinned or not.
    pub(super) fn free_from_hand(&mut self, body: BodyId) {
        let grip = self.hand.grip.take_if(|grip| grip.body == body);
        self.hand.pins.extract_if(.., |pin| pin.body == body).chain(grip).for_each(|grip| grip.free(&mut self.memory));
        self.unwired.insert(body);
    }
}
