//! A part of a rigid body is a point, a line or more, and holding it makes a ball joint, a hinge or a weld.

use glam::{DVec3, Vec3};

use super::particles::Selection;
use super::structures::Rigid;
use crate::geometry::{Spread, bounds_of};

/// A part has no extent in a direction in which it is under this share of the body's thinnest side. For a sheet,
/// that side counts as the second share of the longest.
const NEGLIGIBLE_SIDE: f32 = 0.5;
const MIN_THICKNESS: f32 = 0.01;
/// The points of a joint that does not give are at least this share of the body's radius from its middle.
const MIN_LEVER: f32 = 0.5;

impl Selection {
    /// What holding it makes, if it is a part of a rigid body.
    pub fn joint(&self) -> Option<&'static str> {
        match self.points.len() {
            0 => None,
            1 => Some("ball joint"),
            2 => Some("hinge"),
            _ => Some("weld"),
        }
    }
}

/// The part that these points outline.
pub fn spanned_by(points: &[Vec3], rigid: &Rigid) -> Selection {
    let axes = Spread::of_points(points.iter().map(|point| point.as_dvec3())).principal_axes().0.as_quat();
    let (low, high) = bounds_of(points.iter().map(|point| axes.inverse() * *point));
    let center = axes * low.midpoint(high);
    let negligible = NEGLIGIBLE_SIDE * rigid.sides.min_element().max(MIN_THICKNESS * rigid.sides.max_element());
    let halves = Vec3::AXES.map(|axis| axes * (axis * (high - low) / 2.0));
    let halves = halves.into_iter().filter(|half| 2.0 * half.length() > negligible);
    let points: Vec<Vec3> = halves.flat_map(|half| [center - half, center + half]).collect();
    Selection { particles: vec![0], center, points: if points.is_empty() { vec![center] } else { points } }
}

/// The corners of what two boxes have in common, or none.
pub fn overlap(a: (DVec3, DVec3), b: (DVec3, DVec3), margin: f64) -> Vec<DVec3> {
    let (low, high) = (a.0.max(b.0), a.1.min(b.1));
    let corner = |k: u32| DVec3::select(glam::BVec3::new(k & 1 != 0, k & 2 != 0, k & 4 != 0), high, low);
    (0..8).filter(|_| low.cmple(high + margin).all()).map(corner).collect()
}

/// The same joint with its points further apart. It allows the same motion, and resists turning sooner.
pub fn with_leverage(part: &Selection, rigid: &Rigid) -> Selection {
    let moved = |point: &Vec3| {
        let (direction, length) = (*point - part.center).normalize_and_length();
        if length > 0.0 { part.center + direction * length.max(MIN_LEVER * rigid.radius) } else { *point }
    };
    // Two axes are enough for a weld.
    Selection { points: part.points.iter().take(4).map(moved).collect(), ..part.clone() }
}
