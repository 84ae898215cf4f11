//! Starting, stepping, saving and restoring simulations.

use std::mem::MaybeUninit;

use wobble::{Simulation, bridge};

use crate::arguments::output;
use crate::handles::{
    Answers, CHECKPOINTS, SCENES, SESSIONS, Session, WobbleCheckpoint, WobbleScene, WobbleSimulation,
};
use crate::status::{Failure, WobbleStatus, boundary};

/// A flag of `wobble_simulation_create`: measures the forces between things from the start.
pub const WOBBLE_MEASURE_FORCES: u32 = 1;
/// Another: compiles the shaders for every kind of body at the start, so that adding one never waits for that.
pub const WOBBLE_EVERY_FEATURE: u32 = 2;

/// Starts a scene on the best adapter, and returns once the shaders are compiled. `flags` is 0, or a sum of the two.
/// All simulations share one device, which stays open with its shaders until the program ends.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_simulation_create(
    scene: WobbleScene,
    flags: u32,
    simulation: Option<&mut MaybeUninit<WobbleSimulation>>,
) -> WobbleStatus {
    boundary(|| {
        let simulation = output("simulation", simulation)?;
        if flags & !(WOBBLE_MEASURE_FORCES | WOBBLE_EVERY_FEATURE) != 0 {
            return Err(Failure::input(format!("the flags {flags} are unknown; give 0, or those of wobble.h")));
        }
        let mut setup = bridge::shared_setup()?;
        setup.forces = flags & WOBBLE_MEASURE_FORCES != 0;
        setup.every_feature = flags & WOBBLE_EVERY_FEATURE != 0;
        let started = bridge::block_on(bridge::start(&SCENES.with(scene.opaque, |scene| Ok(scene.clone()))?, &setup))?;
        simulation.write(WobbleSimulation {
            opaque: SESSIONS.insert(Session { simulation: started, answers: Answers::default() }),
        });
        Ok(())
    })
}

/// Frees it, with all the answers that it has given. Its checkpoints have to be destroyed too.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_simulation_destroy(simulation: WobbleSimulation) -> WobbleStatus {
    boundary(|| SESSIONS.remove(simulation.opaque))
}

/// Advances, and waits for the last frame. With 0 frames it only waits.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_step(simulation: WobbleSimulation, frames: u32) -> WobbleStatus {
    boundary(|| simulation.with(|it| (0..frames).try_for_each(|_| it.step()).and_then(|()| it.finish())))
}

/// Advances by one frame, and waits only if three are unfinished or something can tear. Events, forces and
/// `wobble_latest` are then as many frames old as the GPU is behind.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_submit_step(simulation: WobbleSimulation) -> WobbleStatus {
    boundary(|| simulation.with(Simulation::step))
}

/// Goes back to time 0, without the things that were added. Values that were set stay.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_reset(simulation: WobbleSimulation) -> WobbleStatus {
    boundary(|| simulation.with(Simulation::reset))
}

/// Keeps a copy of everything, on the GPU.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_save(
    simulation: WobbleSimulation,
    checkpoint: Option<&mut MaybeUninit<WobbleCheckpoint>>,
) -> WobbleStatus {
    boundary(|| {
        let checkpoint = output("checkpoint", checkpoint)?;
        checkpoint.write(WobbleCheckpoint { opaque: CHECKPOINTS.insert(simulation.with(Simulation::save)?) });
        Ok(())
    })
}

/// Goes to a checkpoint that this simulation saved. The same calls then give the same bits.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_restore(simulation: WobbleSimulation, checkpoint: WobbleCheckpoint) -> WobbleStatus {
    boundary(|| CHECKPOINTS.with(checkpoint.opaque, |checkpoint| simulation.with(|it| it.restore(checkpoint))))
}

/// Frees the copy.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_checkpoint_destroy(checkpoint: WobbleCheckpoint) -> WobbleStatus {
    boundary(|| CHECKPOINTS.remove(checkpoint.opaque))
}
