//! What a world does for its characters, and for the bodies that they wear.

use std::collections::BTreeSet;

use glam::DVec3;

use super::character::Character;
use super::kinematic::When;
use super::new::Thing;
use super::state::World;
use crate::cook::Pose;
use crate::def::{BodyId, ColliderId};
use crate::geometry::smoothstep;
use crate::solver::Pool;
use crate::solver::shared::{self, CARRIED, ROUSED, STIRRED, WEIGHTLESS, WORN};

/// A body that has just been put on gets its reach in the course of this time, s. Its first pose may stretch it, or
/// put it into the skin, and it would spring from there.
const EASING_TIME: f64 = 0.25;

impl World {
    pub fn character(&self, id: ColliderId) -> Option<&Character> {
        self.colliders.get(&id)?.character.as_ref()
    }

    /// The bodies that a character wears.
    pub fn worn_by(&self, id: ColliderId) -> Vec<BodyId> {
        self.bodies().filter(|body| body.wearer() == Some(id)).map(|body| body.id).collect()
    }

    /// Takes the place of its clip. It is reached by the end of the next frame.
    pub fn set_skeleton(&mut self, id: ColliderId, pose: Pose) {
        if let Some(character) = self.colliders.get_mut(&id).and_then(|it| it.character.as_mut()) {
            character.set_pose(pose);
        }
    }

    /// Makes a character take its place and its pose at once, and puts on again all that it wears.
    pub fn reset_character(&mut self, id: ColliderId) {
        self.colliders.get_mut(&id).and_then(|it| it.character.as_mut()).into_iter().for_each(Character::arrive);
        self.arrive(&BTreeSet::from([Thing::Collider(id)]));
        self.worn_by(id).into_iter().for_each(|body| self.put_on(body));
    }

    /// Puts a worn body at its targets.
    pub(super) fn put_on(&mut self, id: BodyId) {
        let Some(body) = self.bodies.get_mut(&id) else { return };
        let Some(wearer) = body.wearer() else { return };
        body.put_on(&mut self.memory, &self.colliders[&wearer]);
        self.forget_contacts(id);
    }

    /// After a character has jumped. What it wears is carried along with the next frame, unless it has had none yet.
    pub(super) fn follow_jump(&mut self, wearer: ColliderId) {
        self.has_new_poses = true;
        for id in self.worn_by(wearer) {
            if self.bodies[&id].start.is_some() { self.put_on(id) } else { self.forget_contacts(id) }
        }
    }

    /// Goes on to the frame that ends at `end`, s.
    pub(super) fn animate(&mut self, end: f64, duration: f64) {
        let (mut carried, mut cut) = (Vec::new(), Vec::new());
        for collider in self.colliders.values_mut() {
            if let Some(character) = &mut collider.character {
                let goes_on = character.animate(&mut collider.posed, end, duration);
                cut.extend((!goes_on).then_some(collider.id));
                carried.extend(character.is_carried().then_some(collider.id));
            }
        }
        self.has_new_colliders |= !carried.is_empty();
        cut.into_iter().for_each(|id| self.reset_character(id));
        // What has had no frame yet is not carried, but put on where the character has got to.
        for body in self.bodies.values_mut().filter(|body| body.start.is_some()) {
            if let Some(wearer) = body.wearer().filter(|wearer| carried.contains(wearer)) {
                body.put_on(&mut self.memory, &self.colliders[&wearer]);
            }
        }
    }

    /// Fills in the records of the worn bodies for that frame.
    pub(super) fn dress(&mut self, records: &mut [shared::Body], duration: f64) {
        for body in self.bodies.values_mut() {
            let (Some(worn), Some(garment)) = (&mut body.worn, &body.cooked.garment) else { continue };
            let Some(character) = &self.colliders[&worn.wearer].character else { continue };
            let record = &mut records[body.resident.slot.start as usize];
            let is_borne = body.cooked.shape.traits.filled && garment.follow_rate > 0.0;
            record.flags |= WORN | if is_borne { WEIGHTLESS } else { 0 };
            record.flags |= if character.is_carried() && worn.age > 0.0 { CARRIED } else { 0 };
            record.flags |= if character.stirs() { STIRRED | ROUSED } else { 0 };
            worn.age += duration;
            record.slack = smoothstep((worn.age / EASING_TIME).min(1.0)) as f32;
            record.follow_rate = garment.follow_rate;
            record.terms = worn.resident.terms();
            record.pose = character.resident.pose.start;
        }
    }

    /// The section of the poses, for a frame in which they go from where they are now to where they are `until`.
    pub(super) fn poses(&mut self, until: When) -> Vec<[f32; 4]> {
        self.has_new_poses = false;
        let mut poses = vec![[0.0; 4]; self.extent(Pool::Poses) as usize];
        for collider in self.colliders.values_mut() {
            let Some(character) = &mut collider.character else { continue };
            character.origin = collider.posed.pose(When::Now, DVec3::ZERO).translation.as_vec3();
            let ends = [When::Now, until].map(|when| (collider.posed.pose(when, DVec3::ZERO), character.pose(when)));
            character.resident.write_pose(&mut poses, character.origin, ends, character.carry);
        }
        poses
    }
}
