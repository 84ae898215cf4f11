//! A blade, as one body sees it.

use glam::{DVec3, Vec3};

use crate::def::Blade;

pub struct Knife {
    point: Vec3,
    normal: Vec3,
    /// A point on each side, and the way inward from there.
    sides: Vec<(Vec3, Vec3)>,
    /// m.
    pub width: f32,
}

impl Knife {
    /// For a body whose positions count from `origin`.
    pub fn new(blade: &Blade, origin: DVec3) -> Self {
        let normal = blade.normal();
        // The nearest points to the body, since a blade may be far larger than it.
        let nearest = |on: DVec3, across: DVec3| (across * across.dot(on - origin)).as_vec3();
        let side = |(a, b): (DVec3, DVec3)| {
            let inward = normal.cross(b - a).normalize_or_zero();
            (nearest(a, inward), inward.as_vec3())
        };
        let (point, sides) = (nearest(blade.corners[0], normal), blade.sides().map(side).collect());
        Self { point, normal: normal.as_vec3(), sides, width: blade.width as f32 }
    }

    /// How far in front of its plane a point is, m.
    pub fn level(&self, point: Vec3) -> f32 {
        self.normal.dot(point - self.point)
    }

    /// Whether a point lies over its area, or within `reach` of that.
    pub fn covers(&self, point: Vec3, reach: f32) -> bool {
        self.sides.iter().all(|(on, inward)| inward.dot(point - *on) >= -reach)
    }

    /// Whether it may go through a body with these particles, which are this far apart.
    pub fn is_near(&self, x: &[Vec3], spacing: f32) -> bool {
        let has_side = |is_front: bool| x.iter().any(|&point| (self.level(point) >= 0.0) == is_front);
        has_side(true) && has_side(false) && x.iter().any(|&point| self.covers(point, 2.0 * spacing))
    }
}
