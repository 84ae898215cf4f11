//! What the steps of dressing need to know of a body.

use glam::{DAffine3, Vec3};

use crate::cook::particles::{Particles, Selection};
use crate::cook::shape::CookedShape;
use crate::cook::surface::Surface;
use crate::def::BodyDef;

pub struct Worn<'a> {
    pub def: &'a BodyDef,
    pub shape: &'a CookedShape,
    pub particles: Particles<'a>,
    pub regions: &'a [Selection],
    pub surface: &'a Surface,
    /// From its own coordinates to the character's frame.
    pub to_wearer: DAffine3,
}

impl Worn<'_> {
    pub(super) fn in_wearer(&self, points: &[Vec3]) -> Vec<Vec3> {
        points.iter().map(|point| self.to_wearer.transform_point3(point.as_dvec3()).as_vec3()).collect()
    }
}
