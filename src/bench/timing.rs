//! Times the frames of one simulation.

use std::collections::BTreeMap;

use serde::Serialize;
use web_time::Instant;

use crate::Result;
use crate::simulation::Simulation;

/// What a scene costs.
#[derive(Debug, Serialize)]
pub struct Timing {
    /// The mean, with the GPU's work finished and without the set-up.
    pub ms_per_frame: f64,
    pub frames: u64,
    /// These four are of the last frame among those with the most particles.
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
pub async fn warm_up(simulation: &mut Simulation) -> Result<()> {
    simulation.step_async().await?;
    simulation.finish_async().await?;
    simulation.reset_async().await?;
    simulation.finish_async().await
}

/// The work of the frames that were timed. It is summed frame by frame, since bodies may come and go.
#[derive(Default)]
pub struct Tally {
    pub frames: u64,
    pub seconds: f64,
    spring_updates: f64,
    traffic_bytes: f64,
    largest: Size,
}

/// What one frame had to step.
#[derive(Default)]
struct Size {
    bodies: usize,
    particles: usize,
    springs: usize,
    substeps: u32,
}

impl Tally {
    /// Runs and adds the next `frames` frames.
    pub async fn time_frames(&mut self, simulation: &mut Simulation, frames: u64, stepped: &dyn Fn()) -> Result<()> {
        let clock = Instant::now();
        for _ in 0..frames {
            self.step(simulation).await?;
            stepped();
        }
        simulation.finish_async().await?;
        self.seconds += clock.elapsed().as_secs_f64();
        Ok(())
    }

    async fn step(&mut self, simulation: &mut Simulation) -> Result<()> {
        // A frame steps what is there before it, but its substeps are only known afterwards.
        let world = simulation.world();
        let (bodies, particles, springs) = (world.bodies().len(), world.particle_count(), world.spring_count());
        let traffic_per_substep = simulation.traffic_bytes() as f64 / f64::from(simulation.substeps());
        simulation.step_async().await?;
        let substeps = simulation.substeps();
        self.frames += 1;
        self.spring_updates += springs as f64 * f64::from(substeps);
        self.traffic_bytes += traffic_per_substep * f64::from(substeps);
        if particles >= self.largest.particles {
            self.largest = Size { bodies, particles, springs, substeps };
        }
        Ok(())
    }
}

impl Timing {
    /// Describes a simulation whose frames were timed, and profiles one more.
    pub async fn of(simulation: &mut Simulation, tally: &Tally) -> Result<Self> {
        let has_timestamps = simulation.gpu().device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let passes = if has_timestamps { simulation.profile_frame().await? } else { Vec::new() };
        let Size { bodies, particles, springs, substeps } = tally.largest;
        Ok(Self {
            ms_per_frame: 1e3 * tally.seconds / tally.frames as f64,
            frames: tally.frames,
            bodies,
            particles,
            springs,
            substeps,
            dispatches_per_substep: simulation.dispatches_per_substep(),
            spring_updates_per_second: tally.spring_updates / tally.seconds,
            memory_bytes: simulation.memory_bytes(),
            traffic_bytes_per_second: tally.traffic_bytes / tally.seconds,
            passes: passes.into_iter().collect(),
        })
    }
}
