//! Starting and stepping simulations.

use glam::{DQuat, DVec3};

use crate::def::{WorldDef, angles_of, orientation};
use crate::gpu::side_by_side;
use crate::simulation::{EventKind, Setup, Simulation};
use crate::{Result, Scene};

/// As [`Simulation::start`], with no warning over a scene that has no body, since the program may add some.
pub async fn start(scene: &Scene, setup: &Setup) -> Result<Simulation> {
    Simulation::start_async(&scene.clone().awaiting_bodies(), setup).await
}

/// Advances each by one frame, recording them on several threads.
#[cfg(not(target_family = "wasm"))]
pub fn step_together(simulations: Vec<&mut Simulation>) -> Result<()> {
    let Some(device) = simulations.first().map(|first| first.gpu().device.clone()) else { return Ok(()) };
    side_by_side(&device, simulations, Simulation::step).into_iter().collect()
}

/// Adds to what [`Simulation::take_warnings`] will give.
pub fn warn(simulation: &mut Simulation, warnings: &[String]) {
    simulation.warnings.extend_from_slice(warnings);
}

/// What its scene's `[world]` says, without the values that were set since.
pub fn world_of(simulation: &Simulation) -> &WorldDef {
    &simulation.scene().world
}

pub fn is_flat(simulation: &Simulation) -> bool {
    world_of(simulation).is_flat()
}

/// What a `rotation` key with these degrees means.
pub fn angles_to_rotation(degrees: DVec3) -> DQuat {
    orientation(degrees)
}

/// The degrees of the `rotation` key that means this turn.
pub fn rotation_to_angles(rotation: DQuat) -> DVec3 {
    angles_of(rotation, false)
}

/// As `wobble run --json` spells it.
pub fn event_word(kind: EventKind) -> &'static str {
    kind.word()
}
