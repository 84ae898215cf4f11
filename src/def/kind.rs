//! The kinds of body, and the shapes and materials that go with each.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::material::{MaterialField, Preset};
use super::shape::Shape;

/// How a shape is simulated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A lattice that fills the shape and carries it as a skin.
    Solid,
    /// A surface that stretches and bends.
    Cloth,
    /// Cloth with gas inside.
    Balloon,
    /// Particles joined by springs; on a mesh, its own vertices and a grid inside.
    Network,
    /// A line that stretches and bends.
    Rope,
    /// A ring that keeps its area, in a flat scene.
    Blob,
    /// It keeps its shape, and moves and turns as a whole.
    Rigid,
}

impl Kind {
    /// Its name in a file, its usual preset, and the fields of a material that act on it.
    fn profile(self) -> (&'static str, Preset, &'static [MaterialField]) {
        match self {
            Self::Solid => ("solid", Preset::Gummy, &MaterialField::BULK),
            Self::Cloth => ("cloth", Preset::Cotton, &MaterialField::SHEET),
            Self::Balloon => ("balloon", Preset::Latex, &MaterialField::SHEET),
            Self::Network => ("network", Preset::Gummy, &MaterialField::BULK),
            Self::Rope => ("rope", Preset::Gummy, &MaterialField::BULK),
            Self::Blob => ("blob", Preset::Jelly, &MaterialField::BULK),
            Self::Rigid => ("rigid", Preset::Rubber, &[MaterialField::Density]),
        }
    }

    /// The kinds that a shape can be, its usual one first.
    pub(crate) fn suiting(shape: &Shape, flat: bool) -> &'static [Self] {
        use Kind::*;
        match shape {
            Shape::Points(_) | Shape::Scaffold(_) => &[Network],
            Shape::Rope(_) => &[Rope],
            Shape::Blob(_) => &[Blob],
            Shape::Sheet(_) => &[Cloth, Solid, Network, Rigid],
            Shape::Tube(_) => &[Cloth, Solid, Balloon, Network, Rigid],
            _ if flat => &[Solid, Network, Rigid],
            _ => &[Solid, Cloth, Balloon, Network, Rigid],
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.profile().0
    }

    /// What a message calls a body of this kind.
    pub(crate) fn noun(self) -> &'static str {
        if self == Self::Rigid { "rigid body" } else { self.name() }
    }

    pub(crate) fn is_surface(self) -> bool {
        matches!(self, Self::Cloth | Self::Balloon)
    }

    pub(crate) fn preset(self) -> Preset {
        self.profile().1
    }

    pub(crate) fn material_fields(self) -> &'static [MaterialField] {
        self.profile().2
    }
}
