//! Shapes, and where they are put.

use glam::{DAffine3, DQuat, DVec2, DVec3, EulerRot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::mesh::MeshSource;
use super::shape_sizes::{Blob, Column, Polygon, RandomOutline, Rope, Scaffold, Stairs, Text, Tube};
use super::vector::{Angles, Factors, LONGEST, Outline, SHORTEST, Vector, Vectors};

/// A shape and its place. It is turned upright (`up`), sized, rotated and moved, in that order.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Placement {
    /// One of the shapes.
    pub shape: Shape,
    /// The names of the groups or nodes to use from a mesh file, which `wobble check` lists. They stay where the
    /// file has them. Default: the whole file.
    #[schemars(length(min = 1))]
    pub parts: Option<Vec<String>>,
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
    /// The shape as it is, at the origin.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            parts: None,
            size: None,
            scale: unit_scale(),
            up: Up::Y,
            position: DVec3::ZERO,
            rotation: DVec3::ZERO,
        }
    }

    /// Whether it is of a character's own file, with no place or size of its own.
    pub(crate) fn is_unplaced_part_of(&self, character: &Self) -> bool {
        *self == Self { parts: self.parts.clone(), ..Self::new(character.shape.clone()) }
    }

    /// What `rotation` and `position` do.
    pub(crate) fn pose(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(orientation(self.rotation), self.position)
    }

    /// From where it puts a thing to this other pose.
    pub(crate) fn transform_to(&self, rotation: DQuat, position: DVec3) -> DAffine3 {
        DAffine3::from_rotation_translation(rotation, position) * self.pose().inverse()
    }
}

/// The turn by these degrees about the fixed X, then Y, then Z axis.
pub fn orientation(degrees: DVec3) -> DQuat {
    DQuat::from_rotation_z(degrees.z.to_radians())
        * DQuat::from_rotation_y(degrees.y.to_radians())
        * DQuat::from_rotation_x(degrees.x.to_radians())
}

/// The reverse of [`orientation`]. A flat world takes only the turn about z.
pub fn angles_of(rotation: DQuat, flat: bool) -> DVec3 {
    let (z, y, x) = rotation.normalize().to_euler(EulerRot::ZYX);
    if flat { DVec3::Z * z } else { DVec3::new(x, y, z) }.map(f64::to_degrees)
}

/// The axis that points up in a mesh.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Up {
    /// As in wobble's own world.
    #[default]
    Y,
    /// As in Blender and most CAD programs.
    Z,
}

/// The form of a body, collider or skin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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
    /// An OBJ, STL or glTF file, relative to the scene file, or a table of arrays. 3D only.
    Mesh(MeshSource),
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
    pub(crate) fn name(&self) -> &'static str {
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
