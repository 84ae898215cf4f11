//! The scenes of the suite, each at a ladder of sizes.
//!
//! Within a ladder the spacing and the material stay the same, so that only the amount of work
//! differs. Every body starts out moving, so that none can rest.

use std::f32::consts::TAU;
use std::io::{self, Write};

/// One kind of scene, from small to large.
pub struct Ladder {
    pub name: &'static str,
    /// Particles along a side, or bodies.
    pub sizes: &'static [u32],
    /// The work grows as the size to this power.
    pub exponent: i32,
    pub substeps: u32,
    /// The `[[body]]` tables.
    bodies: fn(u32) -> String,
}

pub const LADDERS: [Ladder; 3] = [
    Ladder {
        name: "lattice",
        sizes: &[10, 22, 46, 64, 100, 128, 160, 216, 272, 342],
        exponent: 3,
        substeps: 64,
        bodies: lattice,
    },
    Ladder { name: "cloth", sizes: &[32, 64, 128, 256, 512, 1024], exponent: 2, substeps: 64, bodies: cloth },
    Ladder { name: "pile", sizes: &[10, 100, 1000], exponent: 1, substeps: 16, bodies: pile },
];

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

/// Piles of ten cubes, in two leaning stacks that touch from the first frames on. In one larger
/// pile each cube would have more neighbours, and so more work.
fn pile(bodies: u32) -> String {
    const PITCH: f64 = 0.205;
    const PILES_APART: f64 = 3.0;
    let piles_a_row = f64::from(bodies / 10).sqrt().ceil() as u32;
    let cube = |index: u32| {
        let (pile, stack, level) = (index / 10, f64::from(index / 5 % 2), f64::from(index % 5));
        let x = f64::from(pile % piles_a_row) * PILES_APART + stack * PITCH + level * 0.03;
        let z = f64::from(pile / piles_a_row) * PILES_APART + level * 0.02;
        format!(
            "[[body]]
            shape = {{ box = [0.2, 0.2, 0.2] }}
            resolution = 4
            material = {{ young = 5e4, poisson = 0.3, density = 1000 }}
            position = [{x}, {}, {z}]
            velocity = [0, -1, 0]
            self_contact = false\n",
            (level + 0.5) * PITCH
        )
    };
    (0..bodies).map(cube).collect()
}

/// Writes a torus of `4 * rings * rings` triangles as an OBJ file.
pub fn write_torus(rings: u32, file: &mut impl Write) -> io::Result<()> {
    let (around, across) = (2 * rings, rings);
    for (i, j) in (0..around).flat_map(|i| (0..across).map(move |j| (i, j))) {
        let (u, v) = (TAU * i as f32 / around as f32, TAU * j as f32 / across as f32);
        let radius = 0.35 + 0.15 * v.cos();
        let [x, y, z] = [radius * u.cos(), 0.15 * v.sin(), radius * u.sin()];
        writeln!(file, "v {x:.6} {y:.6} {z:.6}")?;
    }
    let vertex = |i: u32, j: u32| (i % around) * across + j % across + 1;
    for (i, j) in (0..around).flat_map(|i| (0..across).map(move |j| (i, j))) {
        let [a, b, c, d] = [(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)].map(|(i, j)| vertex(i, j));
        writeln!(file, "f {a} {b} {c}\nf {a} {c} {d}")?;
    }
    file.flush()
}
