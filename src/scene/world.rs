//! `[world]`, `[camera]` and `[stage]`: the settings of the scene as a whole.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::look::Color;
use super::vector::Vector;

/// Gravity, air and the clock.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub struct World {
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
    /// Invisible walls that keep the bodies in. Default: none.
    pub bounds: Option<Bounds>,
}

impl Default for World {
    fn default() -> Self {
        Self {
            dimensions: 3,
            gravity: DVec3::new(0.0, -9.81, 0.0),
            frame_rate: 60.0,
            substeps: Substeps::Auto(Auto::Auto),
            max_substeps: 256,
            wind: DVec3::ZERO,
            gusts: None,
            air_density: 1.2,
            velocity_decay: 0.0,
            settle: 0.0,
            bounds: None,
        }
    }
}

impl World {
    /// Whether the scene is two-dimensional.
    pub fn is_flat(&self) -> bool {
        self.dimensions == 2
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Substeps {
    Auto(Auto),
    Fixed(#[schemars(range(min = 1, max = 100_000))] u32),
}

impl Substeps {
    /// The count that the scene asks for, or `None` for `"auto"`.
    pub fn fixed(self) -> Option<u32> {
        match self {
            Self::Auto(_) => None,
            Self::Fixed(count) => Some(count),
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Auto {
    Auto,
}

/// Seeded changes in the wind.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct Bounds {
    /// The lowest corner, m.
    #[serde(with = "Vector")]
    pub min: DVec3,
    /// The highest corner, m.
    #[serde(with = "Vector")]
    pub max: DVec3,
}

/// The view, for the window and for `render` alike.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Camera {
    /// Where the camera stands, m. Default: far enough to frame the scene.
    #[serde(with = "Vector")]
    pub position: Option<DVec3>,
    /// The point that it looks at, m. Default: the middle of the scene.
    #[serde(with = "Vector")]
    pub target: Option<DVec3>,
    /// Vertical field of view, degrees. Above about 70 the edges look stretched.
    #[schemars(range(min = 1, max = 170))]
    pub fov: f64,
    /// The name of a body that the camera moves with. Default: it stands still.
    pub follow: Option<String>,
    /// Flat scenes only: the height in view, m. Default: enough to frame the scene.
    #[schemars(range(min = 1e-6, max = 1e6))]
    pub height: Option<f64>,
}

impl Default for Camera {
    fn default() -> Self {
        Self { position: None, target: None, fov: 35.0, follow: None, height: None }
    }
}

/// Background and light.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Stage {
    /// The colour behind everything. Default: a light studio grey.
    pub background: Option<Color>,
    /// The direction in which the main light travels; its length does not matter.
    #[serde(with = "Vector")]
    pub light_direction: DVec3,
    /// The colour of the main light.
    pub light_color: Color,
    /// Brightness of the main light, as a multiple of the usual. Above about 3 colours wash out.
    #[schemars(range(min = 0, max = 100))]
    pub light_intensity: f64,
    /// Brightness of the light from all round, as a multiple of the usual. High values hide shadows.
    #[schemars(range(min = 0, max = 100))]
    pub ambient: f64,
    /// Draws a grid on planes, for a sense of scale.
    pub grid: bool,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            background: None,
            light_direction: DVec3::new(0.45, -1.0, -0.7),
            light_color: Color::WHITE,
            light_intensity: 1.0,
            ambient: 1.0,
            grid: true,
        }
    }
}
