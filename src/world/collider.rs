//! A collider or a character in the world.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::character::Character;
use super::kinematic::{Motion, Posed, When};
use super::new::NewCollider;
use super::shares::Shared;
use crate::cook::{Capsule, CookedCollider, Formula};
use crate::def::ColliderId;
use crate::geometry::corners;
use crate::solver::resident::ResidentCharacter;
use crate::solver::shared::{self, KinematicFrame, Surface};
use crate::solver::{Block, Memory, Pool};

#[derive(Clone)]
pub struct Collider {
    pub id: ColliderId,
    pub name: String,
    pub cooked: Arc<CookedCollider>,
    pub parent: Option<ColliderId>,
    /// The node of that parent that it rides on.
    pub bone: Option<usize>,
    pub character: Option<Character>,
    /// In the parent's frame.
    pub(super) posed: Posed,
    pub(super) kinematic: Block,
}

impl Collider {
    /// As it is at this time of the world.
    pub(super) fn new(memory: &mut Memory, shared: &mut Shared, new: NewCollider, time: f64) -> Self {
        let NewCollider { id, name, cooked, parent, position, rotation, bone, cue } = new;
        let character = cooked.character.clone().map(|cooked| {
            let resident = ResidentCharacter::new(memory, &mut shared.meshes, &mut shared.skinnings, &cooked);
            Character::new(cooked, resident, cue, time)
        });
        Self {
            id,
            name,
            cooked,
            parent,
            bone,
            character,
            posed: Posed::new(position, rotation),
            kinematic: memory.take(Pool::Kinematics, 1),
        }
    }

    /// In the frame that it rides on, which for a character is the world.
    pub(super) fn own_pose(&self, when: When) -> DAffine3 {
        self.posed.pose(when, DVec3::ZERO)
    }

    /// The frame that something rides on, given this one's `pose`: that itself, or the frame on a bone.
    pub(super) fn mount(&self, pose: DAffine3, bone: Option<usize>, when: When) -> DAffine3 {
        let on_bone = self.character.as_ref().zip(bone).map(|(it, bone)| it.cooked.frame_on(bone, it.pose(when)));
        on_bone.map_or(pose, |frame| pose * frame)
    }

    /// The corners of what is drawn, in its own frame and a character's latest pose. A plane has none.
    pub fn triangles(&self) -> Box<dyn Iterator<Item = [DVec3; 3]> + '_> {
        match &self.character {
            Some(character) => Box::new(character.cooked.triangles(character.pose(When::Next))),
            None => Box::new(self.cooked.mesh.iter().flat_map(|mesh| {
                let place = |corner: Vec3| mesh.origin + corner.as_dvec3();
                mesh.triangles.iter().map(move |&triangle| corners(&mesh.positions, triangle).map(place))
            })),
        }
    }

    /// The lowest and highest corner of the box round those, given its `pose`.
    pub fn bounds(&self, pose: DAffine3) -> Option<(DVec3, DVec3)> {
        let corners = self.triangles().flatten().map(|corner| pose.transform_point3(corner));
        corners.map(|corner| (corner, corner)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// Ends a frame.
    pub(super) fn arrive(&mut self) {
        self.posed.arrive();
        if let Some(character) = &mut self.character {
            character.arrive();
            character.carry = DAffine3::IDENTITY;
        }
    }

    /// Puts it where it is wanted, with no speed.
    pub(super) fn jump(&mut self) {
        let [now, next] = [When::Now, When::Next].map(|when| self.own_pose(when));
        if let Some(character) = self.character.as_mut().filter(|_| now != next) {
            character.carry = next * now.inverse() * character.carry;
        }
        self.posed.arrive();
    }

    /// The records of a character's capsules, which are like its `own` but for their shapes and motions.
    pub(super) fn capsules(&self, own: KinematicFrame, duration: f64) -> impl Iterator<Item = (u32, KinematicFrame)> {
        self.character.iter().flat_map(move |character| {
            let record = move |capsule: &Capsule| {
                let frame = |when| self.own_pose(when) * character.cooked.frame_of(capsule, character.pose(when));
                let motion = Motion::new(frame, duration);
                // Pairs take a surface to have one origin.
                let KinematicFrame { position, rotation, velocity, spin, .. } = motion.record_from(own.base);
                let speed = motion.speed((capsule.radius + capsule.half_length).into()) as f32;
                let size = Vec3::new(capsule.radius, capsule.half_length, capsule.radius);
                KinematicFrame { shape: shared::CAPSULE, size, position, rotation, velocity, spin, speed, ..own }
            };
            (character.resident.capsules.start..).zip(character.cooked.capsules.iter().map(record))
        })
    }

    pub(super) fn free(self, memory: &mut Memory, shared: &mut Shared) {
        memory.free(self.kinematic);
        if let Some(character) = self.character {
            character.resident.free(memory, &mut shared.meshes, &mut shared.skinnings);
        }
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
