//! Experiments with rigid bodies that have closed-form answers. The tests hold these to their tolerances too.

use std::f64::consts::{PI, TAU};

use wobble::glam::DVec3;
use wobble::{Result, Snapshot};

use super::cases::{APART, Curve, Figure, GRAVITY, record};

const RADIUS: f64 = 0.1;

/// How far a ball, a cylinder and a capsule have rolled down a slope of 20 degrees, over a second:
/// g sin(a) t^2 / 2(1 + I / m r^2).
pub fn rolling() -> Result<Vec<(String, Curve)>> {
    let (sine, cosine) = (TAU * 20.0 / 360.0).sin_cos();
    // The capsule's shaft and its two ends have the same volume.
    let shapes = [
        ("ball", format!("sphere = {RADIUS}"), 0.4),
        ("cylinder", format!("cylinder = {{ radius = {RADIUS}, height = 0.3 }}"), 0.5),
        ("capsule", format!("capsule = {{ radius = {RADIUS}, height = {} }}", RADIUS * 10.0 / 3.0), 0.45),
    ];
    let mut scene =
        "world = { air_density = 0 }\ncollider = [{ shape = 'plane', rotation = [0, 0, -20] }]\n".to_owned();
    for (_, shape, _) in &shapes {
        scene += &format!(
            "[[body]]\n{APART}\nkind = 'rigid'\nshape = {{ {shape} }}\nrotation = [90, 0, 0]\nposition = [{}, {}, 0]\n",
            RADIUS * sine,
            RADIUS * cosine,
        );
    }
    let states = record(&scene, 60, 4)?;
    let curve = |(body, (name, _, inertia)): (usize, &(&str, String, f64))| {
        let point = |state: &Snapshot| {
            let measured =
                (state.bodies[body].center - states[0].bodies[body].center).dot(DVec3::new(cosine, -sine, 0.0));
            (state.time, Figure { measured, exact: GRAVITY * sine / (1.0 + inertia) * state.time.powi(2) / 2.0 })
        };
        (name.to_string(), Curve(states.iter().map(point).collect()))
    };
    Ok(shapes.iter().enumerate().map(curve).collect())
}

/// How high balls with these restitutions come back when dropped from 1 m: e^2 h.
pub fn bouncing(restitutions: &[f64]) -> Result<Vec<Figure>> {
    let mut scene = "world = { air_density = 0 }\ncollider = [{ shape = 'plane' }]\n".to_owned();
    for restitution in restitutions {
        scene += &format!(
            "[[body]]\n{APART}\nkind = 'rigid'\nshape = {{ sphere = {RADIUS} }}\nposition = [0, {}, 0]
             restitution = {restitution}\n",
            1.0 + RADIUS
        );
    }
    // They land after 0.45 s, and by their energy one can tell how high they will get.
    let after = record(&scene, 33, 33)?.remove(1);
    let height = |(ball, restitution): (&wobble::BodyState, &f64)| Figure {
        measured: ball.center.y - RADIUS + ball.velocity.y.powi(2) / (2.0 * GRAVITY),
        exact: restitution * restitution,
    };
    Ok(after.bodies.iter().zip(restitutions).map(height).collect())
}

/// The periods of bars of 1 x 0.04 x 0.04 m that hang by one end, and are let go at these angles, degrees:
/// 2 pi sqrt(I / m g d) over the arithmetic-geometric mean of 1 and cos(a / 2).
pub fn pendulums(angles: &[f64]) -> Result<Vec<Figure>> {
    let (length, side) = (1.0_f64, 0.04_f64);
    let mut scene = "world = { air_density = 0 }\n".to_owned();
    for angle in angles {
        let (sine, cosine) = angle.to_radians().sin_cos();
        scene += &format!(
            "[[body]]\n{APART}\nkind = 'rigid'\nshape = {{ box = [{side}, {length}, {side}] }}\nrotation = [0, 0, {angle}]
             position = [{}, {}, 0]\npin = [{{ min = [0, 0, 0], max = [0, 0, 0] }}]\n",
            sine * length / 2.0,
            -cosine * length / 2.0,
        );
    }
    let states = record(&scene, 120, 1)?;
    let inertia = length * length / 3.0 + side * side / 12.0;
    let period = |(body, angle): (usize, &f64)| {
        let crossing = |pair: &[Snapshot]| {
            let [a, b] = [0, 1].map(|i| pair[i].bodies[body].center.x);
            (a * b < 0.0).then(|| pair[0].time + (pair[1].time - pair[0].time) * a / (a - b))
        };
        let times: Vec<f64> = states.windows(2).filter_map(crossing).collect();
        let means = |(a, b): (f64, f64), _| (a.midpoint(b), (a * b).sqrt());
        let (mean, _) = (0..8).fold((1.0, (angle.to_radians() / 2.0).cos()), means);
        Figure {
            measured: times.last().map_or(f64::NAN, |last| 2.0 * (last - times[0]) / (times.len() - 1) as f64),
            exact: 2.0 * PI * (inertia / (GRAVITY * length / 2.0)).sqrt() / mean,
        }
    };
    Ok(angles.iter().enumerate().map(period).collect())
}

/// The force with which a slippery block of 0.2 x 0.1 x 0.2 m, of this many cells along, pushes back a rigid ball
/// that a pin presses into it, by the depth: 4 E sqrt(R d^3) / 3(1 - v^2), for a block without end. The series of
/// Dimitriadis et al. (2002) adds what the floor under this one does.
pub fn hertz(resolution: u32) -> Result<Curve> {
    let (radius, thickness, young, poisson, depth) = (0.1_f64, 0.1, 2e4, 0.3_f64, 0.008);
    let scene = format!(
        "world = {{ gravity = [0, 0, 0], air_density = 0, velocity_decay = 60, sleep = false }}
         probe = [{{ body = 'ball', contact = 'block' }}]
         animate = [{{ target = 'ball.pin.0.position', times = [0, 1], values = [[0, 0, 0], [0, -{depth}, 0]] }}]
         [[body]]\nname = 'ball'\nkind = 'rigid'\nshape = {{ sphere = {radius} }}\nposition = [0, {radius}, 0]
         friction = 0\npin = [{{ min = [-1, -1, -1], max = [1, 1, 1] }}]
         [[body]]\nname = 'block'\nshape = {{ box = [0.2, {thickness}, 0.2] }}\nposition = [0, -0.05, 0]
         resolution = {resolution}\nthickness = 0\nself_contact = false\npin = [{{ min = [-1, -1, -1], max = [1, -0.0999, 1] }}]
         material = {{ young = {young}, poisson = {poisson}, density = 1000 }}"
    );
    let v = poisson;
    let alpha = -(1.2876 - 1.4678 * v + 1.3442 * v * v) / (1.0 - v);
    let beta = (0.6387 - 1.0277 * v + 1.5164 * v * v) / (1.0 - v);
    let point = |state: &Snapshot| {
        let depth = (radius - state.bodies[0].center.y).max(0.0);
        let (x, a) = ((radius * depth).sqrt() / thickness, alpha / PI);
        let floor =
            1.0 - 2.0 * a * x + 4.0 * (a * x).powi(2) - 8.0 * (a.powi(3) + 4.0 * beta / (15.0 * PI)) * x.powi(3);
        let exact = 4.0 / 3.0 * young / (1.0 - v * v) * (radius * depth.powi(3)).sqrt() * floor;
        (1e3 * depth, Figure { measured: state.probes[0].values[1].1, exact })
    };
    Ok(Curve(record(&scene, 60, 5)?[1..].iter().map(point).collect()))
}
