//! Rigid bodies, their joints, and the forces between things.

mod contact;
mod files;
mod forces;
mod joints;
mod running;

use wobble::{BodyState, Scene, ScheduleKind, Simulation, Snapshot};

use crate::devices::shared_setup;
use crate::trial::Trial;

const FLOOR: &str = "world = { air_density = 0 }\n[[collider]]\nname = 'floor'\nshape = 'plane'\n";
const CRATE: &str = "shape = { box = [0.2, 0.2, 0.2] }\nmass = 2";
const BALL: &str = "shape = { sphere = 0.1 }\nmass = 1";

/// The table of a rigid body.
fn rigid(name: &str, what: &str, position: [f64; 3], more: &str) -> String {
    format!("[[body]]\nname = '{name}'\nkind = 'rigid'\n{what}\nposition = {position:?}\n{more}\n")
}

/// With every feature, so that all these tests share their shaders.
#[track_caller]
fn start_on(schedule: ScheduleKind, parts: &[&str]) -> Trial {
    let mut setup = shared_setup();
    (setup.every_feature, setup.schedule) = (true, Some(schedule));
    Trial(Simulation::start(&Scene::parse(&parts.join("\n")).unwrap(), &setup).unwrap())
}

#[track_caller]
fn start(parts: &[&str]) -> Trial {
    start_on(ScheduleKind::Gpu, parts)
}

#[track_caller]
fn body<'a>(state: &'a Snapshot, name: &str) -> &'a BodyState {
    state.body(name).unwrap()
}
