//! Shapes, and where they are put.

use glam::{DQuat, DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::vector::{Angles, Factors, Outline, Vector, Vectors};

/// The least and the greatest length of a shape, m.
pub const SHORTEST: f64 = 1e-6;
pub const LONGEST: f64 = 1e6;

/// A shape and its place. It is turned upright (`up`), sized, rotated and moved, in that order.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Placement {
    /// One of the shapes.
    pub shape: Shape,
    /// Centres the shape on its bounding box and scales its longest side to this, m. Default: the
    /// shape's own size and origin.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub size: Option<f64>,
    /// Multiplies the shape's coordinates and keeps its origin; 0.001 reads millimetres. Not with
    /// `size`.
    #[serde(default = "unit_scale", with = "Factors")]
    pub scale: DVec3,
    /// The axis that points up in a mesh file.
    #[serde(default)]
    pub up: Up,
    /// Where the shape's origin goes, m.
    #[serde(default, with = "Vector")]
    pub position: DVec3,
    /// Degrees about X, then Y, then Z; in a flat scene one angle, anticlockwise.
    #[serde(default, with = "Angles")]
    pub rotation: DVec3,
}

pub(super) fn unit_scale() -> DVec3 {
    DVec3::ONE
}

impl Placement {
    /// `rotation` as a quaternion.
    pub fn orientation(&self) -> DQuat {
        orientation(self.rotation)
    }
}

/// The turn by these degrees about the fixed X, then Y, then Z axis.
pub fn orientation(degrees: DVec3) -> DQuat {
    DQuat::from_rotation_z(degrees.z.to_radians())
        * DQuat::from_rotation_y(degrees.y.to_radians())
        * DQuat::from_rotation_x(degrees.x.to_radians())
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Up {
    #[default]
    Y,
    Z,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// Solid below y = 0, without end. Colliders only.
    Plane,
    /// Full side lengths, m; centred on the origin.
    Box(#[serde(with = "Vector")] DVec3),
    /// Radius, m; centred on the origin. 3D only.
    Sphere(#[schemars(range(min = SHORTEST, max = LONGEST))] f64),
    /// Side lengths `[x, z]`, m; horizontal and centred on the origin. 3D only.
    Sheet(#[schemars(inner(range(min = SHORTEST, max = LONGEST)))] [f64; 2]),
    /// Descends along +x from x = 0, stands on y = 0 and is centred in z. 3D only.
    Stairs(Stairs),
    /// Along y, centred on the origin. 3D only.
    Cylinder(Column),
    /// A cylinder with round ends, along y, centred on the origin. 3D only.
    Capsule(Column),
    /// A surface round the y axis, centred on the origin. 3D only.
    Tube(Tube),
    /// An OBJ, STL or glTF file, relative to the scene file. 3D only.
    Mesh(String),
    /// These particles, in this order, m. Bodies only.
    Points(#[serde(with = "Vectors")] Vec<DVec3>),
    /// A line of particles that resists bending. Bodies only.
    Rope(Rope),
    /// An outline in the xy plane, extruded along z.
    Polygon(Polygon),
    /// A seeded, rounded outline in the xy plane, extruded along z.
    RandomOutline(RandomOutline),
    /// A line of text in the xy plane, extruded along z.
    Text(Text),
    /// Radius, m; centred on the origin. Flat scenes only.
    Circle(#[schemars(range(min = SHORTEST, max = LONGEST))] f64),
    /// An open line through these points, m. Colliders and skins of flat scenes only.
    Polyline(#[serde(with = "Outline")] Vec<DVec2>),
    /// A ring of particles that keeps its area. Bodies of flat scenes only.
    Blob(Blob),
    /// Rows and columns of particles with diagonal springs. Bodies of flat scenes only.
    Scaffold(Scaffold),
}

impl Shape {
    /// The key that names this shape in a file.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Plane => "plane",
            Self::Box(_) => "box",
            Self::Sphere(_) => "sphere",
            Self::Sheet(_) => "sheet",
            Self::Stairs(_) => "stairs",
            Self::Cylinder(_) => "cylinder",
            Self::Capsule(_) => "capsule",
            Self::Tube(_) => "tube",
            Self::Mesh(_) => "mesh",
            Self::Points(_) => "points",
            Self::Rope(_) => "rope",
            Self::Polygon(_) => "polygon",
            Self::RandomOutline(_) => "random_outline",
            Self::Text(_) => "text",
            Self::Circle(_) => "circle",
            Self::Polyline(_) => "polyline",
            Self::Blob(_) => "blob",
            Self::Scaffold(_) => "scaffold",
        }
    }
}

/// Step i, from 0, fills x from i·run to (i + 1)·run and y from 0 to (steps − i)·rise.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Caps {
    None,
    Bottom,
    Top,
    Both,
}

/// The path and thickness of a rope.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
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
}

impl Default for Rope {
    fn default() -> Self {
        Self { length: 1.0, points: Vec::new(), radius: 0.02 }
    }
}

impl Rope {
    /// The corners of the rope's centre line: at least two.
    pub fn path(&self) -> Vec<DVec3> {
        if self.points.is_empty() {
            vec![DVec3::X * -self.length / 2.0, DVec3::X * self.length / 2.0]
        } else {
            self.points.clone()
        }
    }
}

/// An extruded polygon.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Polygon {
    /// Three or more corners `[x, y]`, m, in either direction.
    #[serde(with = "Outline")]
    pub points: Vec<DVec2>,
    /// Size along z, m. A flat scene has none.
    #[serde(default = "usual_depth")]
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub depth: f64,
}

fn usual_depth() -> f64 {
    0.2
}

/// A seeded outline.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, Deserialize, JsonSchema)]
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

fn usual_text_height() -> f64 {
    0.5
}

/// A ring of particles.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    Plain,
    Graded,
    Radial,
    Spiral,
}
