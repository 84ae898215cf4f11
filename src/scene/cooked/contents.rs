//! What a cooked scene holds, the order in which that is made, and how to find things in it.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;

use super::planned::{Planned, SceneBody, SceneCollider, copies};
use crate::Result;
use crate::cook::{Cooker, Stiffness};
use crate::def::Fault;
use crate::geometry::Panorama;
use crate::scene::contents::Scene;
use crate::scene::entry::Life;
use crate::scene::target::Target;
use crate::world::{FRAME_ROUNDING, NewAttachment, NewBody, NewSkin, Probe};

/// The things have the first ids of a simulation, in the order of these lists, so a body's is its index.
pub struct CookedScene {
    pub scene: Scene,
    pub bodies: Vec<SceneBody>,
    pub skins: Vec<Planned<NewSkin>>,
    pub colliders: Vec<SceneCollider>,
    pub attachments: Vec<Planned<NewAttachment>>,
    pub probes: Vec<Probe>,
    pub environment: Option<Arc<Panorama>>,
    /// The scene's values for bodies that were cooked with others, before an edit.
    pub tuned: Vec<(Target, DVec3)>,
    /// With the shapes and files that it has, for things that are added later.
    pub cooker: Cooker,
    /// For each of the file's bodies, with the values that it has at time 0.
    pub stiffnesses: Vec<Stiffness>,
    /// What the stiffest body needs at those values.
    pub substeps: u32,
    pub warnings: Vec<String>,
}

impl CookedScene {
    /// `cooker` is for this scene, and may have read its files already.
    ///
    /// If it was made by editing `earlier` ones, each thing comes from the first of those that has it unchanged.
    pub fn new(scene: Scene, mut cooker: Cooker, earlier: &[&Self]) -> Result<Self> {
        let skins = scene.skins.iter().filter_map(|skin| scene.pick_body(skin.body.name())).map(|it| it.copies.len());
        let bodies = scene.bodies.iter().map(|table| table.count());
        let first_collider: usize = bodies.chain(skins).sum();
        cooker.things = first_collider + scene.colliders.iter().map(|table| table.count()).sum::<usize>();
        let mut cooked = Self {
            cooker,
            bodies: Vec::new(),
            skins: Vec::new(),
            colliders: Vec::new(),
            attachments: Vec::new(),
            probes: Vec::new(),
            environment: None,
            tuned: Vec::new(),
            stiffnesses: Vec::new(),
            substeps: 0,
            warnings: scene.warnings.clone(),
            scene,
        };
        // Worn bodies need their characters.
        cooked.cook_colliders(first_collider, earlier)?;
        cooked.cook_bodies(earlier)?;
        cooked.cook_skins(earlier)?;
        (0..cooked.scene.attachments.len()).try_for_each(|entry| cooked.cook_attachment(entry))?;
        cooked.find_probes()?;
        if let Some(path) = &cooked.scene.stage.environment {
            let known = earlier.iter().find(|it| it.scene.stage.environment.as_ref() == Some(path));
            let read = || Panorama::load(&cooked.scene.files, path).map(Arc::new);
            let panorama = known.and_then(|it| it.environment.clone()).map_or_else(read, Ok);
            cooked.environment = Some(panorama.map_err(|cause| cooked.scene.error("stage.environment", cause))?);
        }
        cooked.review();
        Ok(cooked)
    }

    /// The first id that none of its things has.
    pub fn next_id(&self) -> u64 {
        (self.bodies.len() + self.skins.len() + self.colliders.len() + self.attachments.len()) as u64
    }

    /// For each collider, its parent's place among them.
    pub fn collider_parents(&self) -> Vec<Option<usize>> {
        let first = (self.bodies.len() + self.skins.len()) as u64;
        self.colliders.iter().map(|collider| collider.new.parent.map(|id| (id.0 - first) as usize)).collect()
    }

    /// The mesh, material and texture files that were read from disk.
    pub fn files(&self) -> &[PathBuf] {
        &self.cooker.assets.files
    }

    /// The ids of the bodies that one of its cuts is for, or `None` if it is for all.
    pub fn bodies_to_cut(&self, cut: usize) -> Option<std::ops::RangeInclusive<u64>> {
        let bodies = copies(&self.bodies, &self.scene.pick_body(self.scene.cuts[cut].body.as_ref()?)?);
        Some(bodies.first()?.new.id.0..=bodies.last()?.new.id.0)
    }

    /// The warning for a cut that has found nothing.
    pub fn missed_cut(&self, cut: usize) -> String {
        let remedy = "move its `corners` or its time, or if a solid has over 49,000 particles lower its `resolution`";
        self.scene.warning(format_args!("cut.{cut}"), Fault::new("", format!("this cut nothing; {remedy}")))
    }

    /// Whether anything comes, goes or comes apart.
    pub fn changes(&self) -> bool {
        let lives = self.bodies.iter().map(|body| body.life).chain(self.colliders.iter().map(|it| it.life));
        lives.chain(self.attachments.iter().map(|it| it.life)).any(|life| life != Life::ALWAYS) || self.may_part()
    }

    /// Whether anything in it may tear or be cut.
    pub fn may_part(&self) -> bool {
        !self.scene.cuts.is_empty() || self.scene.bodies.iter().any(|body| body.can_tear())
    }

    /// The frames since time 0 after which a thing with this life is in the world.
    pub fn frames_of(&self, life: Life) -> std::ops::Range<u64> {
        let frame = |time: f64| (time * self.scene.world.frame_rate - FRAME_ROUNDING).ceil() as u64;
        frame(life.from)..frame(life.until).max(frame(life.from))
    }

    /// Whether anything in the scene has this name, at any time.
    pub fn has_name(&self, name: &str) -> bool {
        let is_copy = self.scene.pick_body(name).is_some() || self.scene.pick_collider(name).is_some();
        is_copy || self.scene.has_name(name) || self.skins.iter().any(|skin| skin.new.name == name)
    }

    /// The body of this name, or the first copy of a repeated one.
    pub fn body_called(&self, name: &str) -> Option<&SceneBody> {
        self.scene.pick_body(name).map(|picked| &copies(&self.bodies, &picked)[0])
    }

    /// The same for a collider.
    pub fn collider_called(&self, name: &str) -> Option<&SceneCollider> {
        self.scene.pick_collider(name).map(|picked| &copies(&self.colliders, &picked)[0])
    }

    /// Whether it has this body of another scene, in the same shape and place. Only an edit shares the surface.
    pub fn has_same(&self, body: &NewBody) -> bool {
        self.body_called(&body.name).is_some_and(|own| {
            Arc::ptr_eq(&own.new.cooked.surface, &body.cooked.surface) && own.new.transform == body.transform
        })
    }
}
