//! Experiments with closed-form answers. The tests hold these same ones to their tolerances.

use std::cell::RefCell;
use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use wobble::glam::DVec3;
use wobble::{BodyState, Detail, Result, Scene, Setup, Simulation, Snapshot};

pub const GRAVITY: f64 = 9.81;
const DENSITY: f64 = 1000.0;
/// Keeps a body from touching itself and the others like it, which share its scene and its place.
pub const APART: &str = "self_contact = false\ngroup = 'apart'\ntouches = ['default']";

/// One number, as simulated and as it should be.
#[derive(Debug, Clone, Copy)]
pub struct Figure {
    pub measured: f64,
    pub exact: f64,
}

impl Figure {
    /// Signed, as a share of the exact value.
    pub fn error(self) -> f64 {
        self.measured / self.exact - 1.0
    }
}

/// Figures along a time or a distance.
#[derive(Debug, Clone)]
pub struct Curve(pub Vec<(f64, Figure)>);

impl Curve {
    pub fn last(&self) -> Figure {
        self.0[self.0.len() - 1].1
    }

    /// The worst difference, as a share of the largest exact value.
    pub fn error(&self) -> f64 {
        let largest =
            |size: fn(&Figure) -> f64| self.0.iter().map(|(_, figure)| size(figure).abs()).fold(0.0, f64::max);
        largest(|figure| figure.measured - figure.exact) / largest(|figure| figure.exact)
    }
}

/// The start, and then every `every`th of `frames` frames.
pub fn record(scene: &str, frames: u32, every: u32) -> Result<Vec<Snapshot>> {
    // The experiments of a thread share a device and its shaders. Threads that shared one would wait for each other.
    thread_local!(static SETUP: RefCell<Setup> = RefCell::default());
    let mut simulation = Simulation::start(&Scene::parse(scene)?, &SETUP.take())?;
    SETUP.set(simulation.shared_setup());
    let mut states = vec![simulation.read(Detail::Full)?];
    for frame in 1..=frames {
        simulation.step()?;
        if frame % every == 0 {
            states.push(simulation.read(Detail::Full)?);
        }
    }
    Ok(states)
}

/// The only body, at the start and after `frames` frames.
fn before_and_after(scene: &str, frames: u32) -> Result<[BodyState; 2]> {
    let states = record(scene, frames, frames)?;
    Ok([0, 1].map(|i| states[i].bodies[0].clone()))
}

/// The mean travel of the particles that start where `picked` says.
fn travel([before, after]: &[BodyState; 2], picked: impl Fn(DVec3) -> bool) -> DVec3 {
    let pairs = before.particles.iter().zip(&after.particles);
    let moves: Vec<DVec3> = pairs.filter(|(was, _)| picked(**was)).map(|(was, is)| is - was).collect();
    moves.iter().sum::<DVec3>() / moves.len() as f64
}

/// The weight of [`oscillators`], kg, and its spring, N/m.
pub const BOB: f64 = 0.5;
pub const SPRING: f64 = 45.0;

/// A weight on a spring, let go 0.2 m out and followed for 2 s, once for each of `springs`: the
/// keys that describe it, and the damping ratio that those should give.
pub fn oscillators(world: &str, springs: &[(String, f64)]) -> Result<Vec<Curve>> {
    let mut scene = format!("[world]\ngravity = [0, 0, 0]\n{world}\n");
    for (keys, _) in springs {
        scene += &format!(
            "[[body]]\n{APART}\nshape = {{ points = [[0, 0, 0], [1.2, 0, 0]] }}\nmasses = {BOB}
             pin = [{{ indices = [0] }}]\nsprings = [{{ ends = [0, 1], length = 1, {keys} }}]\n"
        );
    }
    let states = record(&scene, 120, 2)?;
    let omega = (SPRING / BOB).sqrt();
    let exact = |ratio: f64, t: f64| {
        let (decay, beat) = (ratio * omega, omega * (1.0 - ratio * ratio).abs().sqrt());
        let swing = match ratio {
            ..1.0 => (beat * t).cos() + decay / beat * (beat * t).sin(),
            1.0 => 1.0 + decay * t,
            _ => (beat * t).cosh() + decay / beat * (beat * t).sinh(),
        };
        0.2 * (-decay * t).exp() * swing
    };
    let curve = |(body, (_, ratio)): (usize, &(String, f64))| {
        let point = |state: &Snapshot| {
            let measured = state.bodies[body].particles[1].x - 1.0;
            (state.time, Figure { measured, exact: exact(*ratio, state.time) })
        };
        Curve(states.iter().map(point).collect())
    };
    Ok(springs.iter().enumerate().map(curve).collect())
}

/// How much a column of 0.1 x 0.2 x 0.1 m shortens on a slippery floor: rho g L^2 / 2E.
pub fn column(kind: &str, resolution: u32, poisson: f64) -> Result<Figure> {
    let (height, young) = (0.2, 1e5);
    let scene = format!(
        "world = {{ velocity_decay = 100 }}\ncollider = [{{ shape = 'plane', friction = 0 }}]
         [[body]]\n{APART}\nkind = '{kind}'\nresolution = {resolution}
         shape = {{ box = [0.1, {height}, 0.1] }}\nposition = [0, 0.1, 0]\nthickness = 0
         material = {{ young = {young}, poisson = {poisson}, density = {DENSITY} }}"
    );
    let body = before_and_after(&scene, 24)?;
    Ok(Figure {
        measured: travel(&body, |p| p.y < 1e-4).y - travel(&body, |p| p.y > height - 1e-4).y,
        exact: DENSITY * GRAVITY * height * height / (2.0 * young),
    })
}

/// The sag along a clamped beam of 0.4 x 0.1 x 0.1 m, against Timoshenko's. Gravity is weak, so
/// that it sags little enough for the formula.
pub fn cantilever(kind: &str, cells_across: u32) -> Result<Curve> {
    let (length, side, young, poisson, gravity) = (0.4, 0.1_f64, 4e5, 0.25, 1.0);
    let scene = format!(
        "world = {{ gravity = [0, -{gravity}, 0], velocity_decay = 22, air_density = 0 }}
         [[body]]\n{APART}\nkind = '{kind}'\nresolution = {}
         shape = {{ box = [{length}, {side}, {side}] }}\nposition = [0.2, 0, 0]
         material = {{ young = {young}, poisson = {poisson}, density = {DENSITY}, damping_ratio = 0 }}
         pin = [{{ min = [-1, -1, -1], max = [1e-4, 1, 1] }}]",
        4 * cells_across
    );
    let body = before_and_after(&scene, 54)?;
    let load = DENSITY * gravity * side * side;
    let bending = young * side.powi(4) / 12.0;
    let shearing = 5.0 / 6.0 * young / (2.0 * (1.0 + poisson)) * side * side;
    let point = |eighth: u32| {
        let x = length * f64::from(eighth) / 8.0;
        let bent = x * x * (6.0 * length * length - 4.0 * length * x + x * x) / (24.0 * bending);
        let sheared = x * (2.0 * length - x) / (2.0 * shearing);
        let measured = travel(&body, |p| (p.x - x).abs() < 1e-4).y;
        (x, Figure { measured, exact: -load * (bent + sheared) })
    };
    Ok(Curve((0..=8).map(point).collect()))
}

/// The frequency at which a free bar of 0.4 x 0.05 x 0.05 m rings along its length: c / 2L.
pub fn bar(kind: &str, resolution: u32, frame_rate: u32) -> Result<Figure> {
    let (length, young) = (0.4, 2500.0);
    let scene = format!(
        "world = {{ gravity = [0, 0, 0], air_density = 0, frame_rate = {frame_rate} }}
         [[body]]\n{APART}\nkind = '{kind}'\nresolution = {resolution}
         shape = {{ box = [{length}, 0.05, 0.05] }}\nstart_scale = [1.02, 0.995, 0.995]
         material = {{ young = {young}, poisson = 0.25, density = {DENSITY}, damping_ratio = 0.02 }}"
    );
    let states = record(&scene, 3 * frame_rate / 2, 1)?;
    // Weighting the speeds by the first mode's shape leaves out the overtones.
    let mode = |state: &Snapshot| {
        let (start, now) = (&states[0].bodies[0], &state.bodies[0]);
        let weighted = start.particles.iter().zip(&now.velocities);
        weighted.map(|(p, v)| (PI * p.x / length).sin() * v.x).sum::<f64>()
    };
    let crossing = |pair: &[Snapshot]| {
        let (a, b) = (mode(&pair[0]), mode(&pair[1]));
        (a * b < 0.0).then(|| pair[0].time + (pair[1].time - pair[0].time) * a / (a - b))
    };
    let turns: Vec<f64> = states[1..].windows(2).filter_map(crossing).collect();
    Ok(Figure {
        measured: turns.len() as f64 / (2.0 * turns.last().unwrap_or(&f64::NAN)),
        exact: (young / DENSITY).sqrt() / (2.0 * length),
    })
}

/// The strip of [`strip`] as an OBJ file, with its inner vertices and its diagonals at random.
pub fn ragged_strip(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let (columns, rows, mut obj) = (6, 15, String::new());
    let mut line = |text: String| writeln!(obj, "{text}").expect("a string takes any text");
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let mut place = |i: u32, last: u32| {
            let shift = if i == 0 || i == last { 0.0 } else { 0.6 * (random.f64() - 0.5) };
            (f64::from(i) + shift) / f64::from(last) - 0.5
        };
        line(format!("v {} 0 {}", 0.2 * place(column, columns), 0.5 * place(row, rows)));
    }
    for corner in (0..rows * (columns + 1)).filter(|corner| corner % (columns + 1) != columns) {
        let mut quad = [1, columns + 2, columns + 3, 2].map(|step| corner + step);
        quad.rotate_left(random.usize(0..2));
        let [a, b, c, d] = quad;
        line(format!("f {a} {b} {c}\nf {a} {c} {d}"));
    }
    obj
}

/// How much a strip of cloth of 0.2 x 0.5 m lengthens when hung by one end: sigma g L^2 / 2K.
/// `keys` give its shape.
pub fn strip(keys: &str) -> Result<Figure> {
    let (length, stiffness, density) = (0.5, 50.0, 0.5);
    let scene = format!(
        "world = {{ velocity_decay = 50, air_density = 0 }}
         [[body]]\n{APART}\nkind = 'cloth'\n{keys}\nrotation = [90, 0, 0]\nposition = [0, -0.25, 0]
         material = {{ stretch_stiffness = {stiffness}, area_density = {density} }}
         pin = [{{ min = [-1, -1e-4, -1], max = [1, 1, 1] }}]"
    );
    let body = before_and_after(&scene, 30)?;
    Ok(Figure {
        measured: -travel(&body, |p| p.y < 1e-4 - length).y,
        exact: density * GRAVITY * length * length / (2.0 * stiffness),
    })
}

/// How far blocks with these frictions have slid down a slope of 25 degrees, over a second.
pub fn slope(frictions: &[f64]) -> Result<Vec<Curve>> {
    let (sine, cosine) = (TAU * 25.0 / 360.0).sin_cos();
    let mut scene = "world = { air_density = 0 }
        collider = [{ shape = 'plane', rotation = [0, 0, -25], friction = 1 }]\n"
        .to_owned();
    for friction in frictions {
        // Two frictions combine as their geometric mean.
        scene += &format!(
            "[[body]]\n{APART}\nshape = {{ box = [0.2, 0.05, 0.2] }}\nresolution = 4\nthickness = 0
             rotation = [0, 0, -25]\nposition = [{}, {}, 0]\nfriction = {}\n",
            0.025 * sine,
            0.025 * cosine,
            friction * friction
        );
    }
    let states = record(&scene, 60, 4)?;
    let curve = |(body, friction): (usize, &f64)| {
        let acceleration = GRAVITY * (sine - friction * cosine).max(0.0);
        let point = |state: &Snapshot| {
            let moved = state.bodies[body].center - states[0].bodies[body].center;
            let measured = moved.dot(DVec3::new(cosine, -sine, 0.0));
            (state.time, Figure { measured, exact: acceleration * state.time.powi(2) / 2.0 })
        };
        Curve(states.iter().map(point).collect())
    };
    Ok(frictions.iter().enumerate().map(curve).collect())
}

/// The strain e of a spherical balloon at a fixed pressure, where 2 K e = p r (1 + e)^2.
pub fn balloon(resolution: u32) -> Result<Figure> {
    let (radius, stiffness, pressure) = (0.2, 100.0, 50.0);
    let scene = format!(
        "world = {{ gravity = [0, 0, 0], velocity_decay = 100 }}
         [[body]]\n{APART}\nkind = 'balloon'\nshape = {{ sphere = {radius} }}\nresolution = {resolution}
         pressure = {pressure}\nmaterial = {{ stretch_stiffness = {stiffness}, area_density = 0.5 }}"
    );
    let [before, after] = before_and_after(&scene, 20)?;
    let refine = |strain: f64, _| pressure * radius * (1.0 + strain).powi(2) / (2.0 * stiffness);
    Ok(Figure { measured: (after.volume / before.volume).cbrt() - 1.0, exact: (0..50).fold(0.0, refine) })
}

/// The distance that a cube falls in a second, from this far out along each axis.
pub fn free_fall(distance: f64, substeps: u32) -> Result<Figure> {
    let scene = format!(
        "world = {{ air_density = 0, substeps = {substeps} }}
         [[body]]\n{APART}\nshape = {{ box = [0.1, 0.1, 0.1] }}\nresolution = 1\nmaterial = 'jelly'
         position = [{distance}, {distance}, {distance}]"
    );
    let [before, after] = before_and_after(&scene, 60)?;
    Ok(Figure { measured: before.center.y - after.center.y, exact: GRAVITY / 2.0 })
}
