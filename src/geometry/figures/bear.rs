//! The gummy bear: plump in front and flat behind, as it comes out of the mould.

use glam::Vec3;

use super::sculpt::{Fineness, blend, carve, ellipsoid, limb, surface};
use crate::geometry::Mesh;

pub fn mesh() -> Mesh {
    surface(distance, &Fineness { grain: 0.009, edge: 0.036, slack: 0.0013 })
}

fn distance(point: Vec3) -> f32 {
    let point = point.with_x(point.x.abs());
    let bear = blend(body(point), head(point), 0.035);
    let back = point.z + 0.125;
    let soles = point.y - 0.005;
    carve(carve(bear, back, 0.05), soles, 0.03)
}

fn head(point: Vec3) -> f32 {
    let skull = ellipsoid(point, [0.0, 0.765, -0.01], [0.222, 0.188, 0.175]);
    let ear = ellipsoid(point, [0.165, 0.918, -0.03], [0.082, 0.084, 0.07]);
    let ear = carve(ear, ellipsoid(point, [0.168, 0.926, 0.045], [0.04, 0.042, 0.04]), 0.025);
    let snout = ellipsoid(point, [0.0, 0.712, 0.13], [0.106, 0.08, 0.085]);
    let nose = ellipsoid(point, [0.0, 0.742, 0.197], [0.044, 0.031, 0.028]);
    let eye = ellipsoid(point, [0.09, 0.82, 0.128], [0.034, 0.037, 0.034]);
    let face = blend(blend(skull, ear, 0.025), snout, 0.022);
    blend(blend(face, nose, 0.012), eye, 0.009)
}

fn body(point: Vec3) -> f32 {
    let trunk = limb(point.with_z(point.z * 1.3), [0.0, 0.24, -0.02], [0.0, 0.46, -0.02], [0.222, 0.2]);
    let belly = ellipsoid(point, [0.0, 0.33, 0.075], [0.142, 0.165, 0.125]);
    let arm = limb(point, [0.175, 0.505, -0.02], [0.2, 0.475, 0.135], [0.085, 0.07]);
    let leg = limb(point, [0.155, 0.115, -0.03], [0.172, 0.1, 0.12], [0.112, 0.092]);
    let foot = ellipsoid(point, [0.175, 0.112, 0.165], [0.088, 0.108, 0.068]);
    let trunk = blend(trunk, belly, 0.02);
    blend(blend(trunk, arm, 0.025), blend(leg, foot, 0.02), 0.025)
}
