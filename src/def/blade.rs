//! A blade, which cuts bodies.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::vector::{LONGEST, Vectors};

/// The flat area that a blade sweeps in one stroke. It cuts the solids, cloth, balloons and ropes that cross it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Blade {
    /// Three or more, in order round a flat convex area in the world, m.
    #[serde(with = "Vectors")]
    pub corners: Vec<DVec3>,
    /// The gap that it leaves in a solid, m, up to a cell. No mass is lost.
    #[serde(default)]
    #[schemars(range(min = 0, max = LONGEST))]
    pub width: f64,
}

impl Blade {
    /// Over the area with these corners.
    pub fn new(corners: impl Into<Vec<DVec3>>) -> Self {
        Self { corners: corners.into(), width: 0.0 }
    }

    /// An edge from `heel` to `tip` that is moved by `stroke`.
    pub fn swept(heel: DVec3, tip: DVec3, stroke: DVec3) -> Self {
        Self::new([heel, tip, tip + stroke, heel + stroke])
    }

    /// Its sides, in order.
    pub(crate) fn sides(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    /// Of unit length, or zero if it has no area.
    pub(crate) fn normal(&self) -> DVec3 {
        let area: DVec3 = self.sides().map(|(a, b)| (a - self.corners[0]).cross(b - self.corners[0])).sum();
        area.normalize_or_zero()
    }
}
