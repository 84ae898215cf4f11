//! The scenes of the suite, each at a ladder of sizes.
//!
//! Within a ladder the spacing and the material stay the same, so that only the amount of work
//! differs. Every body starts out moving, so that none can rest.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use glam::DVec3;

/// One kind of scene, from small to large.
pub struct Ladder {
    pub name: &'static str,
    /// Particles along a side, or bodies.
    pub sizes: &'static [u32],
    /// The work grows as the size to this power.
    pub exponent: i32,
    pub substeps: u32,
    /// How many frames from the start are timed.
    pub frames: RangeInclusive<u64>,
    /// The `[[body]]` tables.
    bodies: fn(u32) -> String,
}

/// As many as there is time for, up to the first second, while the bodies are lively.
pub const LIVELY: RangeInclusive<u64> = 2..=64;
/// Contact costs most on landing, so every size is timed over the same frames.
const LANDING: RangeInclusive<u64> = 8..=8;

pub const LADDERS: [Ladder; 4] = [
    Ladder {
        name: "lattice",
        sizes: &[10, 22, 46, 64, 100, 128, 160, 216, 272, 342],
        exponent: 3,
        substeps: 64,
        frames: LIVELY,
        bodies: lattice,
    },
    Ladder {
        name: "cloth",
        sizes: &[32, 64, 128, 256, 512, 1024],
        exponent: 2,
        substeps: 64,
        frames: LIVELY,
        bodies: cloth,
    },
    Ladder { name: "pile", sizes: &[10, 100, 1000], exponent: 1, substeps: 16, frames: LANDING, bodies: pile },
    Ladder { name: "heap", sizes: &[10, 100, 1000], exponent: 1, substeps: 16, frames: LANDING, bodies: heap },
];

/// The gallery's scenes for a GPU, and the frames that each is timed over: until its heap or its folds have formed.
pub const SHOWPIECES: [(&str, u64); 4] = [("avalanche", 360), ("silk-drape", 180), ("big-jelly", 180), ("parade", 120)];

impl Ladder {
    /// Such as `lattice 22x22x22`.
    pub fn label(&self, size: u32) -> String {
        let sides = vec![size.to_string(); self.exponent as usize];
        format!("{} {}", self.name, sides.join("x"))
    }

    pub fn scene(&self, size: u32, substeps: u32) -> String {
        format!(
            "[world]\nair_density = 0\nsubsteps = {substeps}\n[[collider]]\nshape = 'plane'\n{}",
            (self.bodies)(size)
        )
    }
}

const SPACING: f64 = 0.05;

fn lattice(particles: u32) -> String {
    let cells = particles - 1;
    let side = f64::from(cells) * SPACING;
    format!(
        "[[body]]
        shape = {{ box = [{side}, {side}, {side}] }}
        resolution = {cells}
        material = {{ young = 1e6, poisson = 0.3, density = 1000 }}
        position = [0, {}, 0]
        velocity = [0.5, -1, 0]
        self_contact = false",
        side / 2.0 + 0.01
    )
}

fn cloth(particles: u32) -> String {
    let cells = particles - 1;
    let side = f64::from(cells) * SPACING;
    format!(
        "[[body]]
        shape = {{ sheet = [{side}, {side}] }}
        resolution = {cells}
        material = 'cotton'
        position = [0, 2, 0]
        velocity = [0, -1, 0]
        pin = [{{ indices = [0, {cells}] }}]
        self_contact = false"
    )
}

/// Copies of the heap of ten, so that each cube has as many neighbours at every size.
fn pile(bodies: u32) -> String {
    const APART: f64 = 3.0;
    (0..bodies / 10).map(|copy| heap_at(10, on_grid(copy, bodies / 10) * APART)).collect()
}

/// One block of cubes. The larger it is, the more of them have neighbours on every side.
fn heap(bodies: u32) -> String {
    heap_at(bodies, DVec3::ZERO)
}

/// Leaning stacks of five cubes, close enough to touch from the first frames on.
fn heap_at(bodies: u32, corner: DVec3) -> String {
    const PITCH: f64 = 0.205;
    let cube = |index: u32| {
        let foot = corner + (on_grid(index / 5, bodies / 5) + DVec3::Y * 0.5) * PITCH;
        let position = foot + DVec3::new(0.03, PITCH, 0.02) * f64::from(index % 5);
        format!(
            "[[body]]
            shape = {{ box = [0.2, 0.2, 0.2] }}
            resolution = 4
            material = {{ young = 5e4, poisson = 0.3, density = 1000 }}
            position = {position}
            velocity = [0, -1, 0]
            self_contact = false\n"
        )
    };
    (0..bodies).map(cube).collect()
}

/// The place of one of `count` things in a square grid on the floor.
fn on_grid(index: u32, count: u32) -> DVec3 {
    let in_a_row = f64::from(count).sqrt().ceil() as u32;
    DVec3::new(f64::from(index % in_a_row), 0.0, f64::from(index / in_a_row))
}

/// A torus of `4 * rings * rings` triangles as an OBJ file.
pub fn torus(rings: u32) -> String {
    let mut text = String::new();
    let (around, across) = (2 * rings, rings);
    for (i, j) in (0..around).flat_map(|i| (0..across).map(move |j| (i, j))) {
        let (u, v) = (TAU * i as f32 / around as f32, TAU * j as f32 / across as f32);
        let radius = 0.35 + 0.15 * v.cos();
        let [x, y, z] = [radius * u.cos(), 0.15 * v.sin(), radius * u.sin()];
        text += &format!("v {x:.6} {y:.6} {z:.6}\n");
    }
    let vertex = |i: u32, j: u32| (i % around) * across + j % across + 1;
    for (i, j) in (0..around).flat_map(|i| (0..across).map(move |j| (i, j))) {
        let [a, b, c, d] = [(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)].map(|(i, j)| vertex(i, j));
        text += &format!("f {a} {b} {c}\nf {a} {c} {d}\n");
    }
    text
}
