//! The runner's meshes, with their colours and skin weights.

use std::f32::consts::PI;

use glam::{Quat, UVec2, Vec2, Vec3};

use super::{ANKLE, CHEST, ELBOW, HIP, HIPS, KNEE, NECK, SHOULDER, SIDES, SPINE, WRIST};
use crate::geometry::{Mesh, lathe, sheet, sphere};

/// In sRGB.
pub const COLORS: [(&str, [f32; 3]); 7] = [
    ("suit", [0.13, 0.42, 0.85]),
    ("stripe", [1.0, 0.97, 0.9]),
    ("gold", [1.0, 0.74, 0.13]),
    ("skin", [0.91, 0.68, 0.52]),
    ("dark", [0.1, 0.12, 0.25]),
    ("cloak", [0.88, 0.14, 0.17]),
    ("hair", [0.33, 0.18, 0.1]),
];

/// One or two bones by their names, and the share of the second.
pub type Blend = ([String; 2], f32);

pub struct Piece {
    pub mesh: Mesh,
    /// For each triangle.
    pub colors: Vec<&'static str>,
    /// For each vertex.
    pub blends: Vec<Blend>,
}

impl Piece {
    fn new(mesh: Mesh, color: impl Fn(Vec3) -> &'static str, blend: impl Fn(Vec3) -> Blend) -> Self {
        let middle = |triangle: &[u32; 3]| triangle.iter().map(|&i| mesh.positions[i as usize]).sum::<Vec3>() / 3.0;
        let colors = mesh.triangles.iter().map(|triangle| color(middle(triangle))).collect();
        Self { colors, blends: mesh.positions.iter().map(|&point| blend(point)).collect(), mesh }
    }
}

fn only(bone: &str) -> Blend {
    ([bone.into(), bone.into()], 0.0)
}

/// From one bone to the next, over `width` either side of the joint between them. `past` is how far beyond that
/// a point lies.
fn across(bones: [&str; 2], past: f32, width: f32) -> Blend {
    let t = (0.5 + 0.5 * past / width).clamp(0.0, 1.0);
    (bones.map(String::from), t * t * (3.0 - 2.0 * t))
}

fn moved(mut mesh: Mesh, change: impl Fn(Vec3) -> Vec3) -> Mesh {
    mesh.positions.iter_mut().for_each(|point| *point = change(*point));
    mesh
}

fn ball(center: Vec3, radii: [f32; 3], cells: u32, color: &'static str, bone: &str) -> Piece {
    Piece::new(moved(sphere(1.0, cells), |point| center + point * Vec3::from(radii)), |_| color, |_| only(bone))
}

/// A closed rod with round ends, whose radius goes from the first to the second.
fn rod(from: Vec3, to: Vec3, radii: [f32; 2], rows: u32) -> Mesh {
    const CAP_ROWS: u32 = 4;
    let length = from.distance(to);
    let arc = |row: u32| Vec2::from_angle(PI / 2.0 * (row as f32 / CAP_ROWS as f32 - 1.0));
    let mut profile = vec![Vec2::new(0.0, -radii[0])];
    profile.extend((1..CAP_ROWS).map(|row| arc(row) * radii[0]));
    profile.extend(
        (0..=rows).map(|row| Vec2::X * radii[0] + Vec2::new(radii[1] - radii[0], length) * row as f32 / rows as f32),
    );
    profile.extend((CAP_ROWS + 1..2 * CAP_ROWS).map(|row| arc(row) * radii[1] + Vec2::Y * length));
    profile.push(Vec2::new(0.0, length + radii[1]));
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from) / length);
    moved(lathe(&profile, 16), |point| from + turn * point)
}

fn trunk() -> Piece {
    const ROWS: u32 = 36;
    const BOTTOM: f32 = 0.68;
    const HEIGHT: f32 = 0.72;
    let ring = |row: u32| {
        let share = row as f32 / ROWS as f32;
        let radius = (0.255 - 0.045 * share) * (1.0 - (2.0 * share - 1.0).powi(4)).sqrt();
        Vec2::new(radius, BOTTOM + HEIGHT * share)
    };
    let with_belly = |point: Vec3| {
        let swell = (-((point.y - 0.95) / 0.19).powi(2)).exp();
        point.with_z(point.z * if point.z > 0.0 { 0.8 + 0.65 * swell } else { 0.75 })
    };
    let color = |point: Vec3| match ((point.y - BOTTOM) / HEIGHT * ROWS as f32) as u32 {
        0..4 => "dark",
        4..6 => "gold",
        row @ 6..27 if row % 6 < 3 => "suit",
        6..27 => "stripe",
        _ => "suit",
    };
    let blend = |point: Vec3| match point.y < f32::midpoint(SPINE.y, CHEST.y) {
        true => across(["hips", "spine"], point.y - f32::midpoint(HIPS.y, SPINE.y), 0.1),
        false => across(["spine", "chest"], point.y - CHEST.y, 0.1),
    };
    Piece::new(moved(lathe(&(0..=ROWS).map(ring).collect::<Vec<_>>(), 32), with_belly), color, blend)
}

fn limbs(side: &str, mirror: Vec3) -> Vec<Piece> {
    let [shoulder, elbow, wrist, hip, knee, ankle] = [SHOULDER, ELBOW, WRIST, HIP, KNEE, ANKLE].map(|it| it * mirror);
    let [arm, forearm, hand, thigh, shin, foot] =
        ["arm", "forearm", "hand", "thigh", "shin", "foot"].map(|name| format!("{name}_{side}"));
    let outward = (wrist - shoulder).normalize();
    let past_elbow = |point: Vec3| (point - elbow).dot(outward);
    let boot_top = f32::midpoint(ankle.y, f32::midpoint(ankle.y, hip.y)) + 0.055;
    vec![
        Piece::new(
            rod(shoulder, wrist, [0.075, 0.048], 12),
            |_| "suit",
            |point| across([&arm, &forearm], past_elbow(point), 0.06),
        ),
        ball(wrist + 0.04 * outward, [0.065; 3], 6, "gold", &hand),
        Piece::new(
            rod(hip, ankle, [0.1, 0.055], 12),
            |point| if point.y < boot_top { "gold" } else { "dark" },
            |point| across([&thigh, &shin], knee.y - point.y, 0.07),
        ),
        ball(ankle + Vec3::new(0.0, -0.035, 0.05), [0.068, 0.055, 0.125], 7, "gold", &foot),
    ]
}

pub fn body() -> Vec<Piece> {
    SIDES.into_iter().flat_map(|(side, mirror)| limbs(side, mirror)).chain([trunk()]).collect()
}

/// It has no weights of its own, and hangs from its bone.
pub fn head() -> Vec<Piece> {
    let middle = NECK + Vec3::new(0.0, 0.14, 0.02);
    let mut pieces = vec![
        ball(middle, [0.15, 0.16, 0.15], 11, "skin", "head"),
        ball(middle + Vec3::new(0.0, 0.035, -0.03), [0.155, 0.145, 0.15], 11, "hair", "head"),
        ball(middle + Vec3::new(0.0, -0.015, 0.15), [0.032; 3], 5, "skin", "head"),
    ];
    for (_, mirror) in SIDES {
        pieces.push(ball(middle + Vec3::new(0.055, 0.035, 0.128) * mirror, [0.018, 0.026, 0.014], 4, "dark", "head"));
        pieces.push(ball(middle + Vec3::new(0.04, -0.055, 0.132) * mirror, [0.045, 0.018, 0.018], 5, "hair", "head"));
    }
    pieces
}

/// From the collar, over the shoulder blades, and down to the calves.
pub fn cloak() -> Vec<Piece> {
    let hang = |point: Vec3| {
        let down = point.z + 0.5;
        let flare = 1.0 - (-9.0 * down).exp();
        let radius = 0.17 + 0.07 * flare + 0.2 * down;
        let angle = point.x * (2.5 - 0.3 * flare);
        Vec3::new(-radius * angle.sin(), 1.395 - 0.9 * down, -0.85 * radius * angle.cos())
    };
    vec![Piece::new(moved(sheet(Vec2::ONE, UVec2::new(14, 20)), hang), |_| "cloak", |_| only("chest"))]
}
