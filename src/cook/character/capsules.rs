//! Fits a capsule to the skin of each bone.

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::terms::Term;
use crate::geometry::{Rig, Spread};

/// A bone with less than this share of the surface, such as a finger, gives it to its parent.
const MIN_SHARE: f64 = 0.012;
const MIN_POINTS: usize = 6;
/// This share of a bone's points lie within its radius. With all of them, a flat chest would be a barrel.
const COVERED: f64 = 0.8;
/// The ends reach this many radii less far than the points, so that two capsules overlap at a joint.
const END_INSET: f64 = 0.7;

#[derive(Debug, Clone, Copy)]
pub struct Capsule {
    pub node: usize,
    /// In the character's frame and default pose. It lies along y.
    pub pose: DAffine3,
    pub radius: f32,
    pub half_length: f32,
}

/// `points` are spread evenly over the surface, and have these `terms`.
pub fn fit(rig: &Rig, points: &[Vec3], terms: &[Vec<Term>]) -> Vec<Capsule> {
    let mut owned = vec![Vec::new(); rig.nodes.len()];
    for (point, terms) in points.iter().zip(terms) {
        if let Some(heaviest) = terms.iter().max_by(|a, b| a.vector.w.total_cmp(&b.vector.w)) {
            owned[heaviest.node as usize].push(point.as_dvec3());
        }
    }
    let enough = MIN_POINTS.max((MIN_SHARE * points.len() as f64) as usize);
    let mut capsules = Vec::new();
    // Children come after their parents.
    for node in (0..owned.len()).rev() {
        let own = std::mem::take(&mut owned[node]);
        match rig.nodes[node].parent {
            _ if own.len() >= enough => capsules.push(around(node, &own)),
            Some(parent) => owned[parent].extend(own),
            None => capsules.extend((capsules.is_empty() && !own.is_empty()).then(|| around(node, &own))),
        }
    }
    capsules
}

fn around(node: usize, points: &[DVec3]) -> Capsule {
    let (axes, squares) = Spread::of_points(points.iter().copied()).principal_axes();
    let axis = axes * DVec3::AXES[squares.max_position()];
    let middle = points.iter().sum::<DVec3>() / points.len() as f64;
    let mut distances: Vec<f64> = points.iter().map(|p| (*p - middle).reject_from_normalized(axis).length()).collect();
    distances.sort_by(f64::total_cmp);
    let radius = distances[(COVERED * (points.len() - 1) as f64) as usize];
    let along = || points.iter().map(|point| (*point - middle).dot(axis));
    let (low, high) = (along().fold(0.0, f64::min), along().fold(0.0, f64::max));
    let center = middle + axis * f64::midpoint(low, high);
    Capsule {
        node,
        pose: DAffine3::from_rotation_translation(DQuat::from_rotation_arc(DVec3::Y, axis), center),
        radius: radius as f32,
        half_length: ((high - low) / 2.0 - END_INSET * radius).max(0.0) as f32,
    }
}
