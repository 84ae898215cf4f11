//! Times the frames of one simulation.

use std::collections::BTreeMap;
use std::time::Instant;

use serde::Serialize;

use crate::Result;
use crate::simulation::Simulation;

/// What a scene costs.
#[derive(Debug, Serialize)]
pub struct Timing {
    /// The mean, with the GPU's work finished and without the set-up.
    pub ms_per_frame: f64,
    pub frames: u64,
    pub bodies: usize,
    pub particles: usize,
    pub springs: usize,
    pub substeps: u32,
    pub dispatches_per_substep: usize,
    pub spring_updates_per_second: f64,
    /// The device's buffers.
    pub memory_bytes: u64,
    /// The least that the solver must read and write.
    pub traffic_bytes_per_second: f64,
    /// The milliseconds of each pass in one further frame; empty without timestamp queries.
    pub passes: BTreeMap<&'static str, f64>,
}

/// Runs a frame and goes back, since drivers compile a shader when it first runs.
pub fn warm_up(simulation: &mut Simulation) -> Result<()> {
    simulation.step()?;
    simulation.finish()?;
    simulation.reset()?;
    simulation.finish()
}

/// How many seconds the next `frames` frames take.
pub fn time_frames(simulation: &mut Simulation, frames: u64, stepped: &dyn Fn()) -> Result<f64> {
    let clock = Instant::now();
    for _ in 0..frames {
        simulation.step()?;
        stepped();
    }
    simulation.finish()?;
    Ok(clock.elapsed().as_secs_f64())
}

impl Timing {
    /// Describes a simulation whose `frames` frames took `seconds`, and profiles one more.
    pub fn of(simulation: &mut Simulation, frames: u64, seconds: f64) -> Result<Self> {
        let has_timestamps = simulation.gpu().device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let passes = if has_timestamps { simulation.profile_frame()? } else { Vec::new() };
        let model = simulation.model();
        let frames_per_second = frames as f64 / seconds;
        let updates = model.spring_count() as f64 * f64::from(simulation.substeps());
        Ok(Self {
            ms_per_frame: 1e3 / frames_per_second,
            frames,
            bodies: model.bodies.len(),
            particles: model.bodies.iter().map(|body| body.particles.len()).sum(),
            springs: model.spring_count(),
            substeps: simulation.substeps(),
            dispatches_per_substep: simulation.dispatches_per_substep(),
            spring_updates_per_second: updates * frames_per_second,
            memory_bytes: simulation.memory_bytes(),
            traffic_bytes_per_second: simulation.traffic_bytes() as f64 * frames_per_second,
            passes: passes.into_iter().collect(),
        })
    }
}
