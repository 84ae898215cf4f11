//! A collider in the world.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::kinematic::{Motion, Posed, When};
use super::new::NewCollider;
use crate::cook::{CookedCollider, Formula};
use crate::def::ColliderId;
use crate::solver::shared::{self, KinematicFrame, Surface};
use crate::solver::{Block, Memory, Pool};

#[derive(Clone)]
pub struct Collider {
    pub id: ColliderId,
    pub name: String,
    pub cooked: Arc<CookedCollider>,
    pub parent: Option<ColliderId>,
    /// In the parent's frame.
    pub(super) posed: Posed,
    pub(super) kinematic: Block,
}

impl Collider {
    pub(super) fn new(memory: &mut Memory, new: NewCollider) -> Self {
        let NewCollider { id, name, cooked, parent, position, rotation } = new;
        Self {
            id,
            name,
            cooked,
            parent,
            posed: Posed::new(position, rotation),
            kinematic: memory.take(Pool::Kinematics, 1),
        }
    }

    /// In the world, given its parent's.
    pub(super) fn pose(&self, of_parent: Option<DAffine3>, when: When) -> DAffine3 {
        let own = self.posed.pose(when, DVec3::ZERO);
        of_parent.map_or(own, |parent| parent * own)
    }

    /// As the shaders read it. Its `surface` lies in `slot`.
    pub(super) fn record(&self, motion: &Motion, surface: &Surface, slot: u32) -> KinematicFrame {
        let (shape, size, steps) = match self.cooked.formula {
            Formula::Plane => (shared::PLANE, Vec3::ZERO, 0),
            Formula::Box(half) => (shared::BOX, half, 0),
            Formula::Capsule { radius, half_length } => (shared::CAPSULE, Vec3::new(radius, half_length, radius), 0),
            Formula::Cylinder { radius, half_length } => (shared::CYLINDER, Vec3::new(radius, half_length, radius), 0),
            Formula::Stairs { steps, run, rise, half_width } => {
                (shared::STAIRS, Vec3::new(run, rise, half_width), steps)
            }
            Formula::None => (shared::MESH, Vec3::ZERO, 0),
        };
        KinematicFrame {
            shape,
            size,
            steps,
            member: surface.member,
            touches: surface.touches,
            friction: surface.friction,
            senses: self.cooked.def.sensor.into(),
            rest_offset: self.cooked.collision.rest_offset,
            surface: slot,
            ..motion.record()
        }
    }
}
