//! A body's particles at rest, as its structure needs to know them.

use glam::{Affine3A, Vec3};

/// A part of a body.
#[derive(Debug, Clone)]
pub struct Selection {
    /// Sorted, and counted from the body's first.
    pub particles: Vec<u32>,
    /// The middle of what was picked, relative to the body's origin.
    pub center: Vec3,
    /// Of a rigid body, whose one particle says nothing of the part: points that span it, likewise relative.
    /// One makes a ball joint, two a hinge, and more a weld.
    pub points: Vec<Vec3>,
}

#[derive(Clone, Copy)]
pub struct Particles<'a> {
    /// Relative to the body's origin, along the world's axes.
    pub rest: &'a [Vec3],
    /// At the description's own density, kg.
    pub masses: &'a [f32],
    pub mass: f64,
    /// What its surface encloses, m³, or m² in a flat world.
    pub volume: f64,
    /// The sides of a box with the same moments of inertia, m.
    pub extent: Vec3,
    /// The usual distance between particles, m.
    pub spacing: f32,
    pub pins: &'a [Selection],
    /// Undoes the body's rotation and position.
    pub to_shape: Affine3A,
}

impl Particles<'_> {
    /// 1/kg for each particle, and 0 where it is pinned.
    pub fn free_inverse_masses(&self) -> Vec<f64> {
        let mut inverse: Vec<f64> = self.masses.iter().map(|&mass| f64::from(mass).recip()).collect();
        self.pins.iter().flat_map(|pin| &pin.particles).for_each(|&i| inverse[i as usize] = 0.0);
        inverse
    }

    /// The particles of `part`, or all of them.
    pub fn among(&self, part: Option<&[u32]>) -> Vec<u32> {
        part.map_or_else(|| (0..self.rest.len() as u32).collect(), <[u32]>::to_vec)
    }
}
