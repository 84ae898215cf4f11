//! The settings of a world as a whole.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::vector::Vector;

/// m/s². It is the default, and what sets a scale where the scene's own gravity should not, since that may be none.
pub(crate) const EARTH_GRAVITY: f64 = 9.81;

/// Gravity, air and the clock.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
#[schemars(rename = "World")]
pub struct WorldDef {
    /// 3, or 2 for a flat scene, where vectors are `[x, y]` and a rotation is one angle.
    #[schemars(range(min = 2, max = 3))]
    pub dimensions: u32,
    /// Acceleration of free fall, m/s².
    #[serde(with = "Vector")]
    pub gravity: DVec3,
    /// Steps a second. It sets how often contacts are searched for and results are reported; the
    /// materials do not depend on it. Higher costs time.
    #[schemars(range(min = 1, max = 10_000))]
    pub frame_rate: f64,
    /// Solver steps within a frame. `"auto"` follows the stiffest body. Too few make a body softer
    /// than asked, with a warning; too many only cost time.
    pub substeps: Substeps,
    /// The ceiling on `substeps = "auto"`. Raise it for stiff or finely cut bodies; frame time
    /// grows in proportion.
    #[schemars(range(min = 1, max = 100_000))]
    pub max_substeps: u32,
    /// A hard hit or a heavy load makes the substeps shorter while it lasts, so that nothing passes
    /// through. A frame has at most this many times its usual substeps; 1 fixes its cost.
    #[schemars(range(min = 1, max = 10_000))]
    pub max_refinement: f64,
    /// Velocity of the air, m/s.
    #[serde(with = "Vector")]
    pub wind: DVec3,
    /// Makes the wind vary in time. Default: a steady wind.
    pub gusts: Option<Gusts>,
    /// kg/m³, for drag, lift and buoyancy. 0 is a vacuum; 1000 moves like water.
    #[schemars(range(min = 0, max = 20_000))]
    pub air_density: f64,
    /// Every velocity decays at this rate, 1/s. It finds a state of rest quickly; above about 1,
    /// falling looks slow.
    #[schemars(range(min = 0, max = 10_000))]
    pub velocity_decay: f64,
    /// Seconds simulated before time 0, so that the scene starts at rest. Each start waits for them.
    #[schemars(range(min = 0, max = 600))]
    pub settle: f64,
    /// Bodies that have come to rest cost next to nothing until something disturbs them. `false` keeps
    /// them awake, for a motion of under a hundredth of the particles' spacing in a second.
    pub sleep: bool,
    /// Invisible walls that keep the bodies in. Default: none.
    pub bounds: Option<Bounds>,
}

impl Default for WorldDef {
    fn default() -> Self {
        Self {
            dimensions: 3,
            gravity: DVec3::new(0.0, -EARTH_GRAVITY, 0.0),
            frame_rate: 60.0,
            substeps: Substeps::Auto,
            max_substeps: 256,
            max_refinement: 128.0,
            wind: DVec3::ZERO,
            gusts: None,
            air_density: 1.2,
            velocity_decay: 0.0,
            settle: 0.0,
            sleep: true,
            bounds: None,
        }
    }
}

impl WorldDef {
    /// Whether the scene is two-dimensional.
    pub(crate) fn is_flat(&self) -> bool {
        self.dimensions == 2
    }

    /// The substeps of a frame whose stiffest body needs `needed`.
    pub(crate) fn substeps_for(&self, needed: f64) -> u32 {
        self.substeps.fixed().unwrap_or((needed as u32).clamp(1, self.max_substeps.max(1)))
    }
}

/// How many solver steps a frame has.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Substeps {
    /// As many as the stiffest body needs.
    Auto,
    /// Always this many.
    #[serde(untagged)]
    Fixed(#[schemars(range(min = 1, max = 100_000))] u32),
}

impl Substeps {
    /// The count that the scene asks for, or `None` for `"auto"`.
    pub(crate) fn fixed(self) -> Option<u32> {
        match self {
            Self::Auto => None,
            Self::Fixed(count) => Some(count),
        }
    }
}

/// Seeded changes in the wind.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct Gusts {
    /// Size of a gust as a share of the wind's speed. Above 1 the wind sometimes blows backwards.
    #[schemars(range(min = 0, max = 10))]
    pub strength: f64,
    /// Typical time from one gust to the next, s.
    #[schemars(range(min = 0.01, max = 1e6))]
    pub period: f64,
    /// The same seed gives the same gusts.
    pub seed: u32,
}

impl Default for Gusts {
    fn default() -> Self {
        Self { strength: 0.3, period: 2.0, seed: 0 }
    }
}

/// A box in the world.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Bounds {
    /// The lowest corner, m.
    #[serde(with = "Vector")]
    pub min: DVec3,
    /// The highest corner, m.
    #[serde(with = "Vector")]
    pub max: DVec3,
}

impl Bounds {
    /// The box between these corners.
    pub fn new(min: DVec3, max: DVec3) -> Self {
        Self { min, max }
    }
}
