//! Runs scenes through the library, and compares what comes back.

use glam::DVec3;
use wobble::{BodyState, Detail, Error, Scene, Simulation, Snapshot};

use crate::devices::shared_setup;
use crate::harness::Sandbox;

pub const GRAVITY: f64 = 9.81;
/// A world with no gravity and no air.
pub const SPACE: &str = "world = { gravity = [0, 0, 0], air_density = 0 }";
/// Keeps a body from touching itself and the others like it, so that many cases can share a scene
/// and its shaders. It still touches colliders.
pub const APART: &str = "self_contact = false\ngroup = 'apart'\ntouches = ['default']";
/// A cube of 27 particles, 0.2 m across and 8 kg.
pub const CUBE: &str =
    "shape = { box = [0.2, 0.2, 0.2] }\nresolution = 2\nmaterial = { young = 5e4, poisson = 0.3, density = 1000 }";

pub struct Trial(pub Simulation);

fn load(text: &str, files: &[(&str, &str)]) -> wobble::Result<Simulation> {
    let sandbox = Sandbox::with_scene(text);
    for (name, contents) in files {
        sandbox.write(name, contents);
    }
    Simulation::start(&Scene::load(sandbox.path("scene.toml"))?, &shared_setup())
}

/// The message with which a scene is refused as bad input.
#[track_caller]
pub fn refusal(text: &str, files: &[(&str, &str)]) -> String {
    match load(text, files) {
        Err(Error::Input(message)) => message,
        other => panic!("{other:?} came of:\n{text}"),
    }
}

impl Trial {
    #[track_caller]
    pub fn new(text: &str) -> Self {
        Self::with_files(text, &[])
    }

    #[track_caller]
    pub fn with_files(text: &str, files: &[(&str, &str)]) -> Self {
        match load(text, files) {
            Ok(simulation) => Self(simulation),
            Err(error) => panic!("{error}"),
        }
    }

    pub fn now(&mut self) -> Snapshot {
        self.0.read(Detail::Full).unwrap()
    }

    fn is_before(&self, time: f64) -> bool {
        self.0.time() < time - self.0.frame_time() / 2.0
    }

    /// Runs on to the frame nearest this time, with no body frozen.
    #[track_caller]
    pub fn at(&mut self, time: f64) -> Snapshot {
        while self.is_before(time) {
            self.0.step().unwrap();
        }
        let state = self.now();
        assert_eq!(self.0.frozen(), [""; 0]);
        state
    }

    /// The present state, and every frame from here to this time.
    #[track_caller]
    pub fn until(&mut self, time: f64) -> Vec<Snapshot> {
        let mut states = vec![self.now()];
        while self.is_before(time) {
            states.push(self.at(self.0.time() + self.0.frame_time()));
        }
        states
    }
}

pub fn energy(body: &BodyState) -> f64 {
    body.kinetic_energy + body.elastic_energy + body.gravitational_energy
}

pub fn momentum(state: &Snapshot) -> DVec3 {
    state.bodies.iter().map(|body| body.velocity * body.mass).sum()
}

/// The greatest distance between matching points.
#[track_caller]
pub fn farthest(a: &[DVec3], b: &[DVec3]) -> f64 {
    assert!(a.len() == b.len() && !a.is_empty(), "{} and {} points", a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).max_by(f64::total_cmp).unwrap()
}

pub fn lowest(points: &[DVec3]) -> f64 {
    points.iter().map(|point| point.y).min_by(f64::total_cmp).unwrap()
}

#[track_caller]
pub fn probe(state: &Snapshot, name: &str, figure: &str) -> f64 {
    let probe = state.probes.iter().find(|probe| probe.name == name).unwrap();
    probe.values.iter().find(|(key, _)| *key == figure).unwrap().1
}

#[track_caller]
pub fn assert_near(value: f64, wanted: f64, tolerance: f64) {
    assert!((value - wanted).abs() <= tolerance, "{value} is not within {tolerance} of {wanted}");
}

#[track_caller]
pub fn assert_at(point: DVec3, wanted: impl Into<DVec3>, tolerance: f64) {
    let wanted = wanted.into();
    assert!(point.distance(wanted) <= tolerance, "{point} is not within {tolerance} of {wanted}");
}
