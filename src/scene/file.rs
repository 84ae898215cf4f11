//! The top of a scene file.

use schemars::JsonSchema;
use serde::Deserialize;

use super::cut::Cut;
use super::entry::{AttachmentEntry, Entry};
use super::probe::Probe;
use super::track::Animate;
use super::view::{Camera, Stage};
use crate::def::{BodyDef, CharacterDef, ColliderDef, SkinDef, WorldDef};

/// The newest version of the file format that this program reads.
pub const FORMAT: u32 = 1;

/// A wobble scene. Units are metres, kilograms, seconds and degrees; Y is up.
#[derive(Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(title = "wobble scene")]
pub struct File {
    /// The version of the file format. A newer one than the program knows is refused.
    #[schemars(range(min = 1, max = FORMAT))]
    pub format: u32,
    /// Gravity, air and the clock.
    pub world: WorldDef,
    /// The view.
    pub camera: Camera,
    /// Background and light.
    pub stage: Stage,
    /// The bodies, soft and rigid.
    pub body: Vec<Entry<BodyDef>>,
    /// Obstacles, which bodies do not move. There is no floor unless one of these is a plane.
    pub collider: Vec<Entry<ColliderDef>>,
    /// Animated figures, which can wear bodies.
    pub character: Vec<Entry<CharacterDef>>,
    /// Massless meshes that ride on bodies.
    pub skin: Vec<SkinDef>,
    /// Joints from bodies to other things.
    pub attachment: Vec<AttachmentEntry>,
    /// Strokes of a blade.
    pub cut: Vec<Cut>,
    /// Measurements.
    pub probe: Vec<Probe>,
    /// Values that change with time.
    pub animate: Vec<Animate>,
}

impl Default for File {
    fn default() -> Self {
        Self {
            format: FORMAT,
            world: WorldDef::default(),
            camera: Camera::default(),
            stage: Stage::default(),
            body: Vec::new(),
            collider: Vec::new(),
            character: Vec::new(),
            skin: Vec::new(),
            attachment: Vec::new(),
            cut: Vec::new(),
            probe: Vec::new(),
            animate: Vec::new(),
        }
    }
}
