//! A character: a collider whose surface a skeleton moves.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::contact::Contact;
use super::look::LookDef;
use super::mesh::MeshSource;
use super::shape::{Placement, Shape, Up, unit_scale};
use super::vector::{Angles, Factors, LONGEST, SHORTEST, Vector};

/// An animated glTF figure. It stops bodies as a collider does, and can wear them.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[schemars(rename = "Character")]
pub struct CharacterDef {
    /// Names it in `worn_by`, events, tracks and `--set`. Default: `character1`, `character2`, and so on.
    #[serde(default)]
    pub name: String,
    /// A glTF file, relative to the scene file.
    pub mesh: String,
    /// The name of the clip that it plays, or its number from 0; `wobble check` lists them. Default: it
    /// stands in its default pose.
    pub clip: Option<ClipChoice>,
    /// Multiplies the clip's pace. 0 holds one pose, and below that it plays backwards.
    #[serde(default = "usual_speed")]
    #[schemars(range(min = -100, max = 100))]
    pub speed: f64,
    /// The time in the clip at which it starts, s.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1e6))]
    pub start: f64,
    /// `true` plays the clip again and again. Otherwise it holds its last pose.
    #[serde(default, rename = "loop")]
    pub looped: bool,
    /// With `repeat`: each copy starts this much later in the clip than the one before, s.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1e6))]
    pub(crate) stagger: f64,
    /// The names of the only parts or bones that are there. Default: the whole file.
    #[schemars(length(min = 1))]
    pub parts: Option<Vec<String>>,
    /// The names of parts or bones that are neither seen nor felt.
    #[serde(default)]
    pub hide: Vec<String>,

    /// Centres its default pose on its bounding box and scales the longest side to this, m. Default: the file's
    /// own size and origin.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub size: Option<f64>,
    /// Multiplies the file's coordinates and keeps its origin; 0.01 reads centimetres. Not with `size`.
    #[serde(default = "unit_scale", with = "Factors")]
    pub scale: DVec3,
    /// The axis that points up in the file.
    #[serde(default)]
    pub up: Up,
    /// Where the file's origin goes, m.
    #[serde(default, with = "Vector")]
    pub position: DVec3,
    /// Degrees about X, then Y, then Z.
    #[serde(default, with = "Angles")]
    pub rotation: DVec3,

    /// What stops bodies: its deforming surface, or capsules that are fitted to its bones, which cost less.
    #[serde(default)]
    pub collide_with: CharacterCollideWith,
    /// Edges along its longest side in the surface that collides, or that the capsules are fitted to.
    #[serde(default = "usual_resolution")]
    #[schemars(range(min = 4, max = 256))]
    pub resolution: u32,
    /// What it wears feels its travel only up to this speed, m/s, and is carried along with the rest.
    /// Default: no limit.
    #[schemars(range(min = 0, max = 1e6))]
    pub max_felt_speed: Option<f64>,
    /// The same for changes of its `rotation`, degrees a second. Default: no limit.
    #[schemars(range(min = 0, max = 1e6))]
    pub max_felt_spin: Option<f64>,

    #[serde(flatten)]
    pub contact: Contact,
    #[serde(flatten)]
    pub look: LookDef,
}

fn usual_speed() -> f64 {
    1.0
}

fn usual_resolution() -> u32 {
    32
}

/// One of a file's clips.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(untagged)]
pub enum ClipChoice {
    /// By its name.
    Name(String),
    /// By its number, counted from 0.
    Index(u32),
}

impl From<&str> for ClipChoice {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

/// What a character collides through.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum CharacterCollideWith {
    /// An even copy of its skin.
    #[default]
    Surface,
    /// A capsule for each bone that carries enough of the skin.
    Capsules,
}

impl CharacterDef {
    /// The glTF file at the origin, in its default pose.
    pub fn new(mesh: impl Into<String>) -> Self {
        Self {
            name: String::new(),
            mesh: mesh.into(),
            clip: None,
            speed: usual_speed(),
            start: 0.0,
            looped: false,
            stagger: 0.0,
            parts: None,
            hide: Vec::new(),
            size: None,
            scale: unit_scale(),
            up: Up::Y,
            position: DVec3::ZERO,
            rotation: DVec3::ZERO,
            collide_with: CharacterCollideWith::default(),
            resolution: usual_resolution(),
            max_felt_speed: None,
            max_felt_spin: None,
            contact: Contact::default(),
            look: LookDef::default(),
        }
    }

    /// Of the whole file.
    pub(crate) fn placement(&self) -> Placement {
        let Self { size, scale, up, position, rotation, .. } = *self;
        let shape = Shape::Mesh(MeshSource::File(self.mesh.clone()));
        Placement { size, scale, up, position, rotation, ..Placement::new(shape) }
    }
}
