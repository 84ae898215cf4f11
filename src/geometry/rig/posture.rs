//! The values that a clip animates.

use glam::{DAffine3, DQuat, DVec3};

/// A node's place in its parent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Trs {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Trs {
    /// A matrix that flattens everything has no rotation to find.
    pub fn of(matrix: DAffine3) -> Self {
        if matrix.matrix3.determinant() == 0.0 {
            return Self { translation: matrix.translation, rotation: DQuat::IDENTITY, scale: DVec3::ZERO };
        }
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self { translation, rotation: rotation.normalize(), scale }
    }

    pub fn matrix(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// All that a clip can change.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Posture {
    pub nodes: Vec<Trs>,
    /// Of the morph targets.
    pub weights: Vec<f32>,
}

impl Posture {
    /// The posture a `share` of the way to another.
    pub fn toward(&self, other: &Self, share: f64) -> Self {
        let node = |(from, to): (&Trs, &Trs)| Trs {
            translation: from.translation.lerp(to.translation, share),
            rotation: from.rotation.slerp(to.rotation, share).normalize(),
            scale: from.scale.lerp(to.scale, share),
        };
        let weight = |(from, to): (&f32, &f32)| from + (to - from) * share as f32;
        Self {
            nodes: self.nodes.iter().zip(&other.nodes).map(node).collect(),
            weights: self.weights.iter().zip(&other.weights).map(weight).collect(),
        }
    }
}
