//! Animated characters, and what they wear.

mod arm;
mod bones;
mod game;
mod mistakes;
mod poses;
mod worn;

use wobble::{Scene, ScheduleKind, Simulation, Snapshot};

use crate::crossings::Skin;
use crate::devices::shared_setup;
use crate::harness::Sandbox;
use crate::trial::Trial;

const HERO: &str = "[[character]]\nname = 'hero'\nmesh = 'hero.glb'\nloop = true\n";
const CLOAK: &str = "[[body]]
name = 'cloak'
worn_by = 'hero'
kind = 'cloth'
shape.mesh = 'hero.glb'
parts = ['Cloak']
resolution = 10\n";

/// With the gallery's runner as `hero.glb`, and [`arm`] as `arm.gltf`.
fn sandbox(scene: &str) -> Sandbox {
    let sandbox = Sandbox::with_scene(scene);
    sandbox.write("hero.glb", include_bytes!("../../../assets/meshes/runner.glb"));
    arm::write(&sandbox);
    sandbox
}

/// With every feature, so that all these tests share their shaders.
#[track_caller]
fn start_in(sandbox: &Sandbox, schedule: ScheduleKind) -> Trial {
    let mut setup = shared_setup();
    (setup.every_feature, setup.schedule) = (true, Some(schedule));
    let started = Scene::load(sandbox.path("scene.toml")).and_then(|scene| Simulation::start(&scene, &setup));
    Trial(started.unwrap_or_else(|error| panic!("{error}")))
}

#[track_caller]
fn start(scene: &str) -> Trial {
    start_in(&sandbox(scene), ScheduleKind::Gpu)
}

/// The share of the first body's edges that pass through the first character.
fn poking(trial: &Trial, state: &Snapshot) -> f64 {
    let figure = trial.0.character_meshes().remove(0);
    let triangles = figure.indices.as_chunks().0.iter().map(|t| t.map(|i| figure.sources[i as usize] as usize));
    let figure = Skin::new(state.characters[0].vertices.clone(), triangles.collect());
    let cloth = Skin::drawn(&state.bodies[0], &trial.0.meshes()[0]);
    cloth.edges_through(&figure) as f64 / (1.5 * cloth.triangles.len() as f64)
}
