//! A bowl and a plate, turned from profiles of (radius, y) that run from the foot to the well.

use glam::Vec2;

use crate::geometry::Mesh;
use crate::geometry::primitives::lathe;

pub fn bowl() -> Mesh {
    let outside = [(0.0, 0.0), (0.19, 0.0), (0.32, 0.07), (0.42, 0.18), (0.48, 0.3), (0.5, 0.41)];
    let inside =
        [(0.483, 0.425), (0.465, 0.41), (0.445, 0.305), (0.39, 0.2), (0.3, 0.105), (0.17, 0.045), (0.0, 0.035)];
    turn(&[&outside[..], &inside].concat(), 32)
}

pub fn plate() -> Mesh {
    let outside = [(0.0, 0.0), (0.33, 0.0), (0.41, 0.035), (0.5, 0.06)];
    let inside = [(0.494, 0.078), (0.4, 0.057), (0.34, 0.026), (0.31, 0.022), (0.0, 0.022)];
    turn(&[&outside[..], &inside].concat(), 40)
}

fn turn(profile: &[(f32, f32)], segments: u32) -> Mesh {
    lathe(&profile.iter().copied().map(Vec2::from).collect::<Vec<_>>(), segments)
}
