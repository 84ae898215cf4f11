//! The values of the shapes that have several.

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::vector::{LONGEST, Outline, SHORTEST, Vectors};

/// Step i, from 0, fills x from i·run to (i + 1)·run and y from 0 to (steps − i)·rise.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct Stairs {
    /// The number of steps.
    #[schemars(range(min = 1, max = 1000))]
    pub steps: u32,
    /// Height of a step, m.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub rise: f64,
    /// Depth of a step, m.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub run: f64,
    /// Size along z, m.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub width: f64,
}

impl Default for Stairs {
    fn default() -> Self {
        Self { steps: 10, rise: 0.25, run: 0.5, width: 4.0 }
    }
}

/// The size of a cylinder or a capsule.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct Column {
    /// Radius, m.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub radius: f64,
    /// Full length, m, a capsule's round ends included.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub height: f64,
}

impl Default for Column {
    fn default() -> Self {
        Self { radius: 0.25, height: 1.0 }
    }
}

/// The size and ends of a tube.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct Tube {
    /// Radius at the bottom, m.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub radius: f64,
    /// Length, m.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub height: f64,
    /// Radius at the top, m. Default: `radius`.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub top_radius: Option<f64>,
    /// Which ends are closed.
    pub caps: Caps,
}

impl Default for Tube {
    fn default() -> Self {
        Self { radius: 0.25, height: 1.0, top_radius: None, caps: Caps::None }
    }
}

/// The ends of a tube that are closed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Caps {
    None,
    Bottom,
    Top,
    Both,
}

/// The path and thickness of a rope.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct Rope {
    /// Length of a straight rope along x, centred on the origin, m.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub length: f64,
    /// Points that the rope passes through, m, in place of `length`.
    #[serde(with = "Vectors")]
    pub points: Vec<DVec3>,
    /// Radius, m. Stiffness in bending grows with its fourth power.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub radius: f64,
    /// `true` makes its `points` its rest shape, as of a spring or a hook. Otherwise it would rather be straight.
    pub curved: bool,
}

impl Default for Rope {
    fn default() -> Self {
        Self { length: 1.0, points: Vec::new(), radius: 0.02, curved: false }
    }
}

impl Rope {
    /// The corners of the rope's centre line: at least two.
    pub(crate) fn path(&self) -> Vec<DVec3> {
        if self.points.is_empty() {
            vec![DVec3::X * -self.length / 2.0, DVec3::X * self.length / 2.0]
        } else {
            self.points.clone()
        }
    }
}

/// An extruded polygon.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Polygon {
    /// Three or more corners `[x, y]`, m, in either direction.
    #[serde(with = "Outline")]
    pub points: Vec<DVec2>,
    /// Size along z, m. A flat scene has none.
    #[serde(default = "usual_depth")]
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub depth: f64,
}

impl Polygon {
    /// With these corners, and the usual depth.
    pub fn new(points: Vec<DVec2>) -> Self {
        Self { points, depth: usual_depth() }
    }
}

pub(super) fn usual_depth() -> f64 {
    0.2
}

/// A seeded outline.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct RandomOutline {
    /// Mean radius, m.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub radius: f64,
    /// The number of points on the outline.
    #[schemars(range(min = 3, max = 10_000))]
    pub points: u32,
    /// 0 is a circle; near 1 the lobes are thin.
    #[schemars(range(min = 0, max = 1))]
    pub irregularity: f64,
    /// The same seed gives the same outline.
    pub seed: u32,
    /// Size along z, m. A flat scene has none.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub depth: f64,
}

impl Default for RandomOutline {
    fn default() -> Self {
        Self { radius: 0.5, points: 64, irregularity: 0.4, seed: 0, depth: usual_depth() }
    }
}

/// Extruded letters.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Text {
    /// What it says.
    pub string: String,
    /// Height of a capital letter, m.
    #[serde(default = "usual_text_height")]
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub height: f64,
    /// Size along z, m. A flat scene has none.
    #[serde(default = "usual_depth")]
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub depth: f64,
    /// A TrueType or OpenType file, relative to the scene file. Default: a built-in font.
    pub font: Option<String>,
}

impl Text {
    /// At the usual size, in the built-in font.
    pub fn new(string: impl Into<String>) -> Self {
        Self { string: string.into(), height: usual_text_height(), depth: usual_depth(), font: None }
    }
}

fn usual_text_height() -> f64 {
    0.5
}

/// A ring of particles.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct Blob {
    /// Radius, m.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub radius: f64,
    /// The number of particles. More give a smoother outline and need more substeps.
    #[schemars(range(min = 3, max = 10_000))]
    pub points: u32,
}

impl Default for Blob {
    fn default() -> Self {
        Self { radius: 0.5, points: 32 }
    }
}

/// A grid of particles, centred on the origin.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct Scaffold {
    /// The number of rows of particles.
    #[schemars(range(min = 1, max = 2000))]
    pub rows: u32,
    /// The number of particles in a row.
    #[schemars(range(min = 2, max = 2000))]
    pub columns: u32,
    /// `[width, height]`, m.
    #[schemars(inner(range(min = SHORTEST, max = LONGEST)))]
    pub size: [f64; 2],
    /// How the rows and columns are laid out.
    pub layout: Layout,
    /// Of each spring, N/m. Higher needs more substeps.
    #[schemars(range(min = 0, max = 1e12))]
    pub stiffness: f64,
    /// Of each spring, N·s/m. Too much makes it move as if in syrup.
    #[schemars(range(min = 0, max = 1e12))]
    pub damping: f64,
    /// Of each particle, kg.
    #[schemars(range(min = 1e-12, max = 1e12))]
    pub mass: f64,
    /// Each spring's stiffness differs at random by up to this share.
    #[schemars(range(min = 0, max = 1))]
    pub stiffness_variation: f64,
    /// The same seed gives the same stiffnesses.
    pub seed: u32,
}

impl Default for Scaffold {
    fn default() -> Self {
        Self {
            rows: 6,
            columns: 6,
            size: [1.0, 1.0],
            layout: Layout::Plain,
            stiffness: 200.0,
            damping: 0.2,
            mass: 0.05,
            stiffness_variation: 0.0,
            seed: 0,
        }
    }
}

/// How a scaffold's rows and columns lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    Plain,
    Graded,
    Radial,
    Spiral,
}
