//! Saving a moment of a simulation, and going back to it.

use std::sync::Arc;

use super::director::Director;
use super::engine::Simulation;
use super::events::Log;
use crate::scene::CookedScene;
use crate::solver::Buffers;
use crate::{Error, Result};

/// What the CPU's half of a state takes for each body, skin and collider, with some to spare.
const BYTES_FOR_A_THING: u64 = 4096;

/// One moment of a simulation: what is in the world, how it moves, what touches what, and the values
/// that were set. It takes about as much of the GPU's memory as the simulation does.
pub struct State {
    identity: Arc<()>,
    director: Director,
    log: Log,
    buffers: Buffers,
}

impl State {
    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.director.time()
    }

    pub(crate) fn cooked(&self) -> &Arc<CookedScene> {
        &self.director.cooked
    }
}

impl std::fmt::Debug for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("State").field("time", &self.time()).finish_non_exhaustive()
    }
}

impl Simulation {
    /// About the most memory that a state would take if it were saved now.
    pub(crate) fn state_bytes(&self) -> u64 {
        self.runner.solver.buffers().bytes() + BYTES_FOR_A_THING * self.world().names().count() as u64
    }

    /// Waits for the frames so far, and keeps a copy of everything.
    pub fn save(&mut self) -> Result<State> {
        self.finish()?;
        let (gpu, mut encoder) = (self.gpu(), self.gpu().encoder());
        let buffers = gpu.guard(|| self.runner.solver.save(&mut encoder))?;
        gpu.guard(|| gpu.queue.submit([encoder.finish()]))?;
        Ok(State { identity: self.identity.clone(), director: self.director.clone(), log: self.log.clone(), buffers })
    }

    /// Goes back, or forward, to a state that this simulation saved. The same calls then give the same
    /// bits as they did. The ids of what was in the world then are good again, and those of things
    /// that were added since are stale. Events that were not taken are dropped.
    pub fn restore(&mut self, state: &State) -> Result<()> {
        if !Arc::ptr_eq(&state.identity, &self.identity) {
            return Err(Error::Input("this state was saved by another simulation; restore it in that one".into()));
        }
        self.go_back(state.director.clone(), state.log.clone(), Some(&state.buffers))
    }
}
