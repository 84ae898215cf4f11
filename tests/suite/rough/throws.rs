//! Seeded scenes in which one body is thrown down at something, with default settings.

use std::ops::Range;

use fastrand::Rng;
use glam::{DQuat, DVec3};

use crate::crossings::Skin;

/// The thrown body's size, m, and its speed, m/s.
const SIZES: Range<f64> = 0.005..50.0;
const SPEEDS: Range<f64> = 1.0..30.0;
/// Of two bodies' masses, either way round.
pub const MAX_MASS_RATIO: f64 = 1e5;
/// Larger things are weightless, since they would only slump.
const MAX_FALLING_SIZE: f64 = 1.0;
/// A wall is this many times as wide as what is thrown at it.
const WALL: f64 = 3.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Cube,
    Ball,
    Network,
    Cloth,
    MeshCloth,
    Balloon,
    Rope,
}

const KINDS: [Kind; 7] =
    [Kind::Cube, Kind::Ball, Kind::Network, Kind::Cloth, Kind::MeshCloth, Kind::Balloon, Kind::Rope];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target {
    /// Another body, in mid-air.
    Body,
    /// Another body, which lies on a mesh.
    BodyOnMesh,
    /// A cloth that is pinned all round.
    Trampoline,
    /// A mesh with no thickness, with a ridge or a furrow across it.
    Mesh,
    /// A thin box, a ball, a rod or stairs, on a plane.
    Formula,
}

pub const TARGETS: [Target; 5] = [Target::Body, Target::BodyOnMesh, Target::Trampoline, Target::Mesh, Target::Formula];

pub struct Body {
    pub kind: Kind,
    pub size: f64,
    pub resolution: u32,
    /// kg, roughly.
    mass: f64,
    /// Its table, without its material.
    keys: String,
    preset: &'static str,
    /// kg/m³ or kg/m².
    density: f64,
}

pub struct Throw {
    pub target: Target,
    pub gravity: f64,
    pub seconds: f64,
    /// The thrown one first.
    pub bodies: Vec<Body>,
    /// Their tables.
    pub colliders: Vec<String>,
    /// The first collider, if it is a mesh or a box.
    pub obstacle: Skin,
}

fn between(random: &mut Rng, range: Range<f64>) -> f64 {
    range.start + random.f64() * (range.end - range.start)
}

/// As likely in one decade as in another.
fn across(random: &mut Rng, range: Range<f64>) -> f64 {
    between(random, range.start.ln()..range.end.ln()).exp()
}

fn vector(random: &mut Rng, reach: f64) -> [f64; 3] {
    [(); 3].map(|()| between(random, -reach..reach))
}

fn pick<T: Copy>(random: &mut Rng, all: &[T]) -> T {
    all[random.usize(..all.len())]
}

impl Body {
    fn new(random: &mut Rng, kind: Kind, size: f64) -> Self {
        let radius = size / 2.0;
        let sphere = format!("{{ sphere = {radius} }}");
        // Each with its volume or area, over that of a cube or a square.
        let (name, shape, resolutions, fill) = match kind {
            Kind::Cube => ("solid", format!("{{ box = [{size}, {size}, {size}] }}"), 2..=5, 1.0),
            Kind::Ball => ("solid", sphere, 3..=5, 0.52),
            Kind::Network => ("network", sphere, 3..=4, 0.5),
            Kind::Cloth => ("cloth", format!("{{ sheet = [{size}, {size}] }}"), 6..=12, 1.0),
            Kind::MeshCloth => {
                ("cloth", format!("{{ tube = {{ radius = {}, height = {size} }} }}", size / 4.0), 4..=6, 1.6)
            }
            Kind::Balloon => ("balloon", sphere, 3..=5, 3.1),
            Kind::Rope => {
                ("rope", format!("{{ rope = {{ length = {size}, radius = {} }} }}", size / 50.0), 8..=16, 1.3e-3)
            }
        };
        let is_thin = matches!(kind, Kind::Cloth | Kind::MeshCloth | Kind::Balloon);
        let (preset, density) = if is_thin {
            pick(random, &[("cotton", 0.15), ("silk", 0.05), ("denim", 0.45), ("latex", 0.25)])
        } else {
            pick(random, &[("jelly", 1050.0), ("gummy", 1300.0), ("rubber", 1100.0), ("foam", 50.0)])
        };
        let (resolution, friction) = (random.u32(resolutions), between(random, 0.0..1.0));
        let keys = format!("kind = '{name}'\nshape = {shape}\nresolution = {resolution}\nfriction = {friction}\n");
        let mass = density * fill * size.powi(if is_thin { 2 } else { 3 });
        Self { kind, size, resolution, mass, keys, preset, density }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.kind, Kind::Cube | Kind::Ball | Kind::Network | Kind::Balloon)
    }

    pub fn is_thin(&self) -> bool {
        matches!(self.kind, Kind::Cloth | Kind::MeshCloth | Kind::Balloon)
    }

    /// Half its height as it is made.
    fn half_height(&self) -> f64 {
        self.size * if matches!(self.kind, Kind::Cloth | Kind::Rope) { 0.025 } else { 0.505 }
    }

    pub fn table(&self) -> String {
        let density = if self.is_thin() { "area_density" } else { "density" };
        format!("{}material = {{ preset = '{}', {density} = {} }}\n", self.keys, self.preset, self.density)
    }
}

/// A square of this side round the origin, folded along z so that its middle is `ridge` above its sides.
fn folded_square(side: f64, ridge: f64) -> Skin {
    let place = |i: u32| DVec3::new(f64::from(i % 3) - 1.0, 0.0, f64::from(i / 3) - 1.0) * side / 2.0;
    let top = ridge.max(0.0);
    let points = (0..9).map(|i| place(i).with_y(if i % 3 == 1 { ridge - top } else { -top })).collect();
    Skin::new(points, [0, 1, 3, 4].into_iter().flat_map(|i| [[i, i + 3, i + 4], [i, i + 4, i + 1]]).collect())
}

fn mesh_table(mesh: &Skin) -> String {
    let positions: Vec<[f64; 3]> = mesh.points.iter().map(DVec3::to_array).collect();
    format!("shape.mesh = {{ positions = {positions:?}, triangles = {:?} }}\n", mesh.triangles)
}

impl Throw {
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let target = TARGETS[seed as usize % TARGETS.len()];
        // Half of them are of the sizes that most scenes have.
        let size = if random.bool() { across(random, SIZES) } else { across(random, 0.05..1.0) };
        let speed = between(random, SPEEDS);
        let kind = pick(random, &KINDS);
        let gravity = if size < MAX_FALLING_SIZE && random.bool() { 9.81 } else { 0.0 };
        let seconds = (4.0 * size / speed).clamp(0.05, 4.0) + (0.5 * size).min(0.2);
        let bodies = vec![Body::new(random, kind, size)];
        let mut throw = Self { target, gravity, seconds, bodies, colliders: Vec::new(), obstacle: Skin::default() };
        let top = throw.add_target(random, size);

        let ([x, _, z], [u, _, w]) = (vector(random, 0.25 * size), vector(random, 0.15 * speed));
        let (rotation, spin) = (vector(random, 180.0), vector(random, 0.1 * speed / size).map(f64::to_degrees));
        throw.bodies[0].keys += &format!(
            "name = 'thrown'\nposition = [{x}, {}, {z}]\nrotation = {rotation:?}\nvelocity = [{u}, -{speed}, {w}]\nspin = {spin:?}\n",
            top + size
        );
        throw.limit_mass_ratio();
        throw
    }

    /// Returns the height of its top.
    fn add_target(&mut self, random: &mut Rng, size: f64) -> f64 {
        let kind = pick(random, &KINDS);
        let other_size = (size * across(random, 0.25..4.0)).clamp(SIZES.start, SIZES.end);
        let mut other = Body::new(random, kind, other_size);
        match self.target {
            Target::Body | Target::BodyOnMesh => {
                let (height, turn) = (other.half_height(), between(random, 0.0..90.0));
                other.keys += &format!("name = 'target'\nposition = [0, {height}, 0]\nrotation = [0, {turn}, 0]\n");
                self.bodies.push(other);
                if self.target == Target::BodyOnMesh {
                    self.obstacle = folded_square(2.0 * WALL * size.max(other_size), 0.0);
                    self.colliders.push(mesh_table(&self.obstacle));
                }
                2.0 * height
            }
            Target::Trampoline => {
                let mut cloth = Body::new(random, Kind::Cloth, WALL * size);
                let rim = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].map(|side| {
                    let middle = side * cloth.size / 2.0;
                    let reach =
                        DQuat::from_rotation_y(std::f64::consts::FRAC_PI_2).mul_vec3(middle).abs() + 1e-3 * size;
                    format!("{{ min = {:?}, max = {:?} }}", (middle - reach).to_array(), (middle + reach).to_array())
                });
                cloth.keys += &format!("name = 'target'\npin = [{}]\n", rim.join(", "));
                self.bodies.push(cloth);
                0.0
            }
            Target::Mesh => {
                self.obstacle = folded_square(2.0 * WALL * size, between(random, -1.5..1.5) * size);
                self.colliders.push(mesh_table(&self.obstacle));
                0.0
            }
            Target::Formula => {
                let (thin, wide) = (size / 20.0, WALL * size);
                let shapes = [
                    format!("shape.box = [{thin}, {size}, {wide}]\nposition = [0, {}, 0]\n", -size / 2.0),
                    format!("shape.sphere = {}\nposition = [0, {}, 0]\n", size / 4.0, -size / 4.0),
                    format!(
                        "shape.capsule = {{ radius = {thin}, height = {wide} }}\nrotation = [90, 0, 0]\nposition = [0, -{thin}, 0]\n"
                    ),
                    format!(
                        "shape.stairs = {{ steps = 3, rise = {0}, run = {0}, width = {wide} }}\nposition = [-{0}, -{size}, 0]\n",
                        size / 3.0
                    ),
                ];
                let choice = random.usize(..shapes.len());
                self.obstacle = core_of(choice, size);
                self.colliders
                    .extend([shapes[choice].clone(), format!("shape = 'plane'\nposition = [0, -{size}, 0]\n")]);
                0.0
            }
        }
    }

    /// Makes the lighter of two bodies heavier, if they would be further apart than is promised.
    fn limit_mass_ratio(&mut self) {
        let least = self.bodies.iter().map(|body| body.mass).fold(0.0, f64::max) / MAX_MASS_RATIO;
        self.bodies.iter_mut().for_each(|body| body.density *= (least / body.mass).max(1.0));
    }

    /// As a file, to look at.
    pub fn scene(&self) -> String {
        let colliders = self.colliders.iter().map(|table| format!("[[collider]]\n{table}"));
        let bodies = self.bodies.iter().map(|body| format!("[[body]]\n{}", body.table()));
        let tables: String = colliders.chain(bodies).collect();
        format!("# Run it for {:.3} s.\n[world]\ngravity = [0, -{}, 0]\n{tables}", self.seconds, self.gravity)
    }
}

/// A sheet that lies well inside one of the shapes of [`Target::Formula`].
fn core_of(choice: usize, size: f64) -> Skin {
    // Its middle, and half its height and width.
    let (middle, height, width) = [
        (DVec3::new(0.0, -0.5, 0.0), 0.475, 1.45),
        (DVec3::new(0.0, -0.25, 0.0), 0.15, 0.15),
        (DVec3::new(0.0, -0.05, 0.0), 0.025, 1.4),
        (DVec3::new(-0.05, -0.5, 0.0), 0.45, 1.45),
    ][choice];
    let corner = |(y, z): (f64, f64)| (middle + DVec3::new(0.0, y * height, z * width)) * size;
    Skin::new([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).into(), vec![[0, 1, 2], [0, 2, 3]])
}
