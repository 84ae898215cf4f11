//! Saving a moment of a simulation, and going back to it.

use std::sync::Arc;

use super::director::Director;
use super::engine::Simulation;
use super::events::Log;
use crate::scene::CookedScene;
use crate::solver::Buffers;
use crate::{Error, Result};

/// What the CPU's half of a checkpoint takes for each body, skin and collider, with some to spare.
const BYTES_FOR_A_THING: u64 = 4096;

/// One moment of a simulation: what is in the world, how it moves, what touches what, and the values
/// that were set. It takes about as much of the GPU's memory as the simulation does.
pub struct Checkpoint {
    identity: Arc<()>,
    director: Director,
    log: Log,
    buffers: Buffers,
}

impl Checkpoint {
    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.director.time()
    }

    pub(crate) fn cooked(&self) -> &Arc<CookedScene> {
        &self.director.cooked
    }
}

/// A browser frees a buffer only when it next collects garbage, and a timeline drops several checkpoints a second.
#[cfg(target_family = "wasm")]
impl Drop for Checkpoint {
    fn drop(&mut self) {
        self.buffers.destroy();
    }
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checkpoint").field("time", &self.time()).finish_non_exhaustive()
    }
}

impl Simulation {
    /// About the most memory that a checkpoint would take if it were saved now.
    pub(crate) fn checkpoint_bytes(&self) -> u64 {
        self.runner.solver.buffers().bytes() + BYTES_FOR_A_THING * self.world().names().count() as u64
    }

    #[doc(hidden)]
    pub async fn save_async(&mut self) -> Result<Checkpoint> {
        self.finish_async().await?;
        let (gpu, mut encoder) = (self.gpu(), self.gpu().encoder());
        let buffers = gpu.guard(|| self.runner.solver.save(&mut encoder))?;
        gpu.guard(|| gpu.queue.submit([encoder.finish()]))?;
        Ok(Checkpoint {
            identity: self.identity.clone(),
            director: self.director.clone(),
            log: self.log.clone(),
            buffers,
        })
    }

    #[doc(hidden)]
    pub async fn restore_async(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        if !Arc::ptr_eq(&checkpoint.identity, &self.identity) {
            return Err(Error::Input("this checkpoint was saved by another simulation; restore it in that one".into()));
        }
        self.go_back(checkpoint.director.clone(), checkpoint.log.clone(), Some(&checkpoint.buffers)).await
    }
}
