//! The world's contents, and the ways to look at them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DAffine3;

use super::ancestry::inherited;
use super::attachment::Attachment;
use super::body::{Body, Skin};
use super::character::Character;
use super::collider::Collider;
use super::hand::Hand;
use super::kinematic::When;
use super::new::Thing;
use super::shares::Shared;
use crate::cook::Surface;
use crate::def::{AttachmentId, BodyId, BodySetting, ColliderId, Form, Look, PoseSetting, SkinId, WorldDef};
use crate::geometry::Part;
use crate::solver::resident::{ResidentMesh, ResidentSurface};
use crate::solver::shared::{self, Frame, KinematicFrame};
use crate::solver::{Memory, Pool, Tables};

#[derive(Clone)]
pub struct World {
    pub def: WorldDef,
    /// At the end of the last frame, s.
    pub(super) time: f64,
    pub(super) memory: Memory,
    pub(super) shared: Shared,
    pub(super) bodies: BTreeMap<BodyId, Body>,
    pub(super) skins: BTreeMap<SkinId, Skin>,
    /// With the walls of `bounds`.
    pub(super) colliders: BTreeMap<ColliderId, Collider>,
    pub(super) attachments: BTreeMap<AttachmentId, Attachment>,
    pub(super) surfaces: BTreeMap<Thing, ResidentSurface>,
    pub(super) hand: Hand,
    /// The bodies whose anchors or embedded points have changed since their words were written.
    pub(super) unwired: BTreeSet<BodyId>,
    /// The lists of work, and whether something has come or gone since they were made.
    pub(super) tables: Arc<Tables>,
    pub(super) roster: Arc<Roster>,
    pub(super) is_unlisted: bool,
    /// How often a thing has come or gone.
    pub(super) version: u64,
    pub(super) listed_version: u64,
    /// The frames that it has had, and the substeps in the last.
    pub(super) frames: u32,
    pub(super) substeps: u32,
    /// How the colliders and holders moved in the last frame, by their slots.
    pub(super) last_kinematics: Vec<KinematicFrame>,
    /// What else the GPU was told for it, unless a collider has gone since.
    pub(super) last_frame: Option<(Frame, Arc<[shared::Body]>)>,
    /// Whether the lists of work have been made again since.
    pub(super) is_relisted: bool,
    /// For how many more frames the colliders' points must be placed.
    pub(super) restless: u32,
    pub(super) has_new_colliders: bool,
    /// Whether a character has jumped since the last input.
    pub(super) has_new_poses: bool,
    pub(super) measures_forces: bool,
}

/// Who was in which slot, to read a frame's report by when the world has moved on.
#[derive(Default)]
pub struct Roster {
    /// By the slots of their surfaces.
    pub things: BTreeMap<usize, (Thing, String)>,
    pub bodies: Vec<(u32, BodyId, String)>,
    /// The slot of each body, and of each skin's body.
    pub carriers: BTreeMap<Thing, u32>,
    pub sensors: BTreeSet<Thing>,
}

/// A value of one thing that can change while it runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Setting {
    Body(BodyId, BodySetting),
    Collider(ColliderId, PoseSetting),
}

impl Setting {
    pub fn thing(self) -> Thing {
        match self {
            Self::Body(id, _) => Thing::Body(id),
            Self::Collider(id, _) => Thing::Collider(id),
        }
    }

    pub fn form(self) -> Form {
        match self {
            Self::Body(_, setting) => setting.form(),
            Self::Collider(_, setting) => setting.form(),
        }
    }
}

/// A mesh that a body carries: its own, or a skin.
#[derive(Clone, Copy)]
pub struct Visible<'a> {
    pub thing: Thing,
    pub name: &'a str,
    pub body: &'a Body,
    pub surface: &'a Surface,
    pub mesh: &'a ResidentMesh,
    skin: Option<&'a Skin>,
}

impl Visible<'_> {
    pub fn is_skin(&self) -> bool {
        self.skin.is_some()
    }

    pub fn is_sensor(&self) -> bool {
        self.skin.is_some_and(|skin| skin.cooked.def.sensor)
    }

    pub fn look(&self) -> Look {
        self.skin.map_or_else(|| self.body.look(), |skin| Look::of_skin(&skin.cooked.def, skin.id))
    }

    /// That of a part of its mesh, which may lie in a region with a look of its own.
    pub fn look_of(&self, part: &Part) -> Look {
        self.look()
            .of_material(part.material.map(|it| &self.surface.mesh.materials[it as usize]), &self.body.cooked.def)
    }
}

impl World {
    /// With nothing in it, not even its walls, at this time in seconds.
    pub fn new(def: WorldDef, memory: Memory, time: f64) -> Self {
        Self {
            substeps: def.substeps_for(1.0),
            def,
            time,
            memory,
            shared: Shared::default(),
            bodies: BTreeMap::new(),
            skins: BTreeMap::new(),
            colliders: BTreeMap::new(),
            attachments: BTreeMap::new(),
            surfaces: BTreeMap::new(),
            hand: Hand::default(),
            unwired: BTreeSet::new(),
            tables: Arc::default(),
            roster: Arc::default(),
            is_unlisted: true,
            version: 0,
            listed_version: 0,
            frames: 0,
            last_kinematics: Vec::new(),
            last_frame: None,
            is_relisted: false,
            restless: 1,
            has_new_colliders: false,
            has_new_poses: false,
            measures_forces: false,
        }
    }

    /// By their ids, which is the scene's order and then the order in which they were added.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = &Body> + Clone {
        self.bodies.values()
    }

    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(&id)
    }

    pub fn collider(&self, id: ColliderId) -> Option<&Collider> {
        self.colliders.get(&id)
    }

    /// Those of the colliders that are characters.
    pub fn characters(&self) -> impl Iterator<Item = (&Collider, &Character)> + Clone {
        self.colliders.values().filter_map(|collider| Some((collider, collider.character.as_ref()?)))
    }

    /// With the characters, and without the walls.
    pub fn colliders(&self) -> impl Iterator<Item = &Collider> + Clone {
        self.colliders.values().filter(|collider| !collider.cooked.is_wall)
    }

    /// The bodies' own meshes, then the skins.
    pub fn visibles(&self) -> impl Iterator<Item = Visible<'_>> + Clone {
        let own = self.bodies.values().map(|body| {
            let (thing, surface) = (Thing::Body(body.id), &*body.cooked.surface);
            Visible { thing, name: &body.name, body, surface, mesh: &body.mesh, skin: None }
        });
        own.chain(self.skins.values().map(|skin| {
            let (thing, body, surface) = (Thing::Skin(skin.id), &self.bodies[&skin.body], &*skin.cooked.surface);
            Visible { thing, name: &skin.name, body, surface, mesh: &skin.mesh, skin: Some(skin) }
        }))
    }

    /// Every thing with its name, walls and all.
    pub fn names(&self) -> impl Iterator<Item = (Thing, &str)> + Clone {
        let colliders = self.colliders.values().map(|collider| (Thing::Collider(collider.id), collider.name.as_str()));
        self.visibles().map(|visible| (visible.thing, visible.name)).chain(colliders)
    }

    pub fn has(&self, thing: Thing) -> bool {
        match thing {
            Thing::Body(id) => self.bodies.contains_key(&id),
            Thing::Skin(id) => self.skins.contains_key(&id),
            Thing::Collider(id) => self.colliders.contains_key(&id),
        }
    }

    pub fn has_attachment(&self, id: AttachmentId) -> bool {
        self.attachments.contains_key(&id)
    }

    pub fn attachment_called(&self, name: &str) -> Option<AttachmentId> {
        self.attachments.iter().find(|(_, attachment)| attachment.name.as_deref() == Some(name)).map(|(id, _)| *id)
    }

    /// In the world, with its parents applied. It is there.
    pub fn collider_pose(&self, id: ColliderId, when: When) -> DAffine3 {
        let chain: Vec<&Collider> =
            std::iter::successors(Some(&self.colliders[&id]), |it| Some(&self.colliders[&it.parent?])).collect();
        chain.iter().rev().fold(None, |above, collider| Some(self.pose_on(collider, above, when))).unwrap_or_default()
    }

    /// The frame that a collider's own pose counts from. It is there.
    pub fn mount_of(&self, id: ColliderId, when: When) -> DAffine3 {
        self.collider_pose(id, when) * self.colliders[&id].own_pose(when).inverse()
    }

    /// For all the colliders, as [`Self::collider_pose`].
    pub fn collider_poses(&self, when: When) -> BTreeMap<ColliderId, DAffine3> {
        self.down_the_chains(|collider, above| self.pose_on(collider, above, when))
    }

    /// In the world, given its parent's.
    fn pose_on(&self, collider: &Collider, of_parent: Option<DAffine3>, when: When) -> DAffine3 {
        let mount =
            collider.parent.zip(of_parent).map(|(id, pose)| self.colliders[&id].mount(pose, collider.bone, when));
        mount.map_or_else(|| collider.own_pose(when), |mount| mount * collider.own_pose(when))
    }

    /// For each collider, what `inherit` makes of it and of what its parent got, if it has one that is there.
    pub(super) fn down_the_chains<T: Copy>(
        &self,
        inherit: impl Fn(&Collider, Option<T>) -> T,
    ) -> BTreeMap<ColliderId, T> {
        let all: Vec<&Collider> = self.colliders.values().collect();
        let place_of = |id: ColliderId| all.binary_search_by_key(&id, |collider| collider.id).ok();
        let parents: Vec<Option<usize>> = all.iter().map(|collider| collider.parent.and_then(place_of)).collect();
        let values = inherited(&parents, |place, above| inherit(all[place], above));
        all.iter().zip(values).filter_map(|(collider, value)| Some((collider.id, value?))).collect()
    }

    pub fn particle_count(&self) -> usize {
        self.bodies().map(|body| body.cooked.rest.len()).sum()
    }

    pub fn spring_count(&self) -> usize {
        self.bodies().map(|body| body.cooked.shape.spring_count).sum()
    }

    /// How many items of a pool there are, or were at any time.
    pub fn extent(&self, pool: Pool) -> u32 {
        self.memory.extent(pool)
    }

    pub fn measures_forces(&self) -> bool {
        self.measures_forces
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    /// In the last frame, or before the first, what that will need.
    pub fn substeps(&self) -> u32 {
        self.substeps
    }

    /// The length of one of those, s.
    pub fn substep(&self) -> f64 {
        self.def.frame_rate.recip() / f64::from(self.substeps)
    }

    /// What the stiffest body needs.
    pub(super) fn substeps_needed(&self) -> u32 {
        let needs = self.bodies().map(|body| body.material.stiffness.substeps(self.def.frame_rate.recip()));
        self.def.substeps_for(needs.fold(1.0, f64::max))
    }
}
