//! A simulation behind a lock, so that other Python threads run while it works.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use wobble::bridge;

use crate::errors::{InputError, Raise, warn_of};

/// Long work looks for Ctrl-C this often. Each look takes the GIL, which a busy thread holds for 5 ms.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

pub struct Running {
    /// Tells its things from another simulation's, in another process too.
    pub number: u64,
    pub is_flat: bool,
    /// Only ever locked without the GIL, or two threads could each hold what the other waits for.
    simulation: Mutex<wobble::Simulation>,
}

impl Running {
    pub fn start(py: Python, scene: &wobble::Scene, forces: bool, every_feature: bool) -> PyResult<Self> {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let started = py.detach(|| {
            let mut setup = bridge::shared_setup()?;
            (setup.forces, setup.every_feature) = (forces, every_feature);
            bridge::block_on(bridge::start(scene, &setup))
        });
        let mut simulation = started.raise()?;
        warn_of(py, simulation.take_warnings())?;
        let number = u64::from(std::process::id()) << 32 | STARTED.fetch_add(1, Ordering::Relaxed);
        Ok(Self { number, is_flat: bridge::is_flat(&simulation), simulation: Mutex::new(simulation) })
    }

    fn lock(&self) -> wobble::Result<MutexGuard<'_, wobble::Simulation>> {
        bridge::refuse_fork()?;
        let broken = "an earlier call failed inside wobble and left this simulation unsound; start another";
        self.simulation.lock().map_err(|_| wobble::Error::Device(broken.into()))
    }

    /// Does `work` without the GIL, and passes on its warnings.
    pub fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut wobble::Simulation) -> wobble::Result<T> + Send,
    ) -> PyResult<T> {
        let outcome = py.detach(|| {
            let mut simulation = self.lock()?;
            Ok((work(&mut simulation)?, simulation.take_warnings()))
        });
        let (value, warnings) = outcome.raise()?;
        warn_of(py, warnings).map(|()| value)
    }
}

/// Advances them all, and waits for the last frame. Ctrl-C stops them after the same number of whole frames.
pub fn step(py: Python, mut all: Vec<&Running>, frames: i64) -> PyResult<()> {
    if frames < 0 {
        return Err(InputError::new_err(format!("cannot step {frames} frames; to go back, use `save` and `restore`")));
    }
    // Every thread locks them in one order.
    all.sort_by_key(|running| running.number);
    all.dedup_by_key(|running| running.number);
    let mut left = frames;
    while left > 0 {
        let warnings = py.detach(|| step_for_a_while(&all, &mut left)).raise()?;
        warn_of(py, warnings)?;
        py.check_signals()?;
    }
    Ok(())
}

/// Returns the warnings.
fn step_for_a_while(all: &[&Running], left: &mut i64) -> wobble::Result<Vec<String>> {
    let began = Instant::now();
    let mut locked = all.iter().map(|running| running.lock()).collect::<wobble::Result<Vec<_>>>()?;
    loop {
        bridge::step_together(locked.iter_mut().map(|simulation| &mut **simulation).collect())?;
        *left -= 1;
        if *left == 0 || began.elapsed() > SIGNAL_INTERVAL {
            break;
        }
    }
    // Events and forces are then those of the last frame, however fast the GPU is.
    locked.iter_mut().try_for_each(|simulation| simulation.finish())?;
    Ok(locked.iter_mut().flat_map(|simulation| simulation.take_warnings()).collect())
}
