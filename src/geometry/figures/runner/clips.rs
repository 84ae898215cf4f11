//! The runner's motions, each a loop in one place.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

pub struct Clip {
    pub name: &'static str,
    pub seconds: f32,
    /// At an angle round the loop: how far the hips have risen, m, and how a bone is turned.
    pub lift: fn(f32) -> f32,
    pub turn: fn(&str, f32) -> Quat,
}

pub const CLIPS: [Clip; 2] = [
    Clip { name: "run", seconds: 0.7, lift: |phase| -0.02 - 0.04 * (2.0 * phase - 0.5).cos(), turn: running },
    Clip { name: "twirl", seconds: 1.2, lift: |phase| 0.04 * (1.0 - (2.0 * phase).cos()), turn: twirling },
];

/// The kind of a bone, and 1 on the left, -1 on the right.
fn sided(bone: &str) -> (&str, f32) {
    bone.split_once('_').map_or((bone, 0.0), |(kind, side)| (kind, if side == "left" { 1.0 } else { -1.0 }))
}

fn running(bone: &str, phase: f32) -> Quat {
    let (kind, side) = sided(bone);
    // The right side is half a stride behind.
    let own = phase + if side < 0.0 { TAU / 2.0 } else { 0.0 };
    let [x, y, z] = [Quat::from_rotation_x, Quat::from_rotation_y, Quat::from_rotation_z];
    match kind {
        "hips" => y(0.1 * phase.sin()) * x(0.08),
        "spine" => x(0.06),
        "chest" => y(-0.26 * phase.sin()),
        "head" => y(0.16 * phase.sin()) * x(-0.1),
        "arm" => x(0.05 - 0.65 * own.sin()) * z(-0.42 * side),
        "forearm" => Quat::from_axis_angle(Vec3::new(-0.67, -0.74 * side, 0.0).normalize(), 1.4 + 0.2 * own.sin()),
        "thigh" => x(-0.22 + 0.62 * own.sin()),
        "shin" => x(0.9 + 0.68 * (own - 2.5).cos()),
        "foot" => x(0.05 + 0.3 * (own - 1.8).cos()),
        _ => Quat::IDENTITY,
    }
}

fn twirling(bone: &str, phase: f32) -> Quat {
    match sided(bone) {
        ("hips", _) => Quat::from_rotation_y(phase - 0.6 * phase.sin()),
        ("arm", side) => Quat::from_rotation_z(0.35 * side * (1.0 - phase.cos())),
        _ => Quat::IDENTITY,
    }
}
