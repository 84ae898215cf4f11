//! Running frames, and hearing what they did.

use super::engine::Simulation;
use super::forces::Forces;
use super::runner::{Job, Outcome};
use crate::Result;
use crate::gpu::block_on;
use crate::solver::Input;

/// `step` waits once this many frames are unfinished. Fewer leave the GPU idle, and more add lag.
const MAX_IN_FLIGHT: usize = 3;

impl Simulation {
    /// The next frame. The world is left with what is in it after that frame.
    pub(super) fn next_job(&mut self) -> Job {
        let input = self.director.next();
        self.warnings.append(&mut self.director.take_warnings());
        let watch = self.next_watch();
        let job = Job { watch, ..self.job_for(input) };
        self.deferred = self.deferred.take().or(self.director.keep_appointments().err());
        job
    }

    /// A job that only takes the world's changes to the GPU.
    pub(super) fn catching_up(&mut self) -> Job {
        let input = self.director.world.catch_up();
        self.job_for(input)
    }

    fn job_for(&self, input: Input) -> Job {
        let gathers = self.world().bodies().map(|body| body.resident.elements.load.gathers as u64).sum();
        Job { input, time: self.time(), roster: self.world().roster().clone(), gathers, watch: None }
    }

    pub(super) fn catch_up(&mut self, encoder: wgpu::CommandEncoder) -> Result<()> {
        let (gpu, job) = (self.gpu().clone(), self.catching_up());
        gpu.guard(|| self.runner.submit(encoder, job, None))
    }

    #[doc(hidden)]
    pub async fn step_async(&mut self) -> Result<()> {
        let (gpu, job) = (self.gpu().clone(), self.next_job());
        gpu.guard(|| self.runner.submit(gpu.encoder(), job, None))?;
        self.wait_until_below(if self.world().may_tear() { 1 } else { MAX_IN_FLIGHT }).await
    }

    /// Records one frame into your encoder. Until that is submitted you may record more, and add, remove
    /// and set things, but call nothing that steps, polls or waits. Then call [`poll`](Self::poll).
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let job = self.next_job();
        // A device that has failed says so at the next poll.
        let _ = self.gpu().clone().guard(|| self.runner.record(encoder, job));
    }

    /// Takes in whatever the GPU has finished: events, and the watched state. It waits only to open a tear or to make
    /// one of the scene's cuts.
    pub fn poll(&mut self) -> Result<()> {
        block_on(self.poll_async())
    }

    pub(crate) async fn poll_async(&mut self) -> Result<()> {
        self.take_outcomes()?;
        if self.is_parting_due() {
            while self.frames_in_flight() > 0 {
                self.runner.await_oldest().await?;
                self.take_outcomes()?;
            }
            self.part().await?;
        }
        self.deferred.take().map_or(Ok(()), Err)
    }

    fn take_outcomes(&mut self) -> Result<()> {
        let gpu = self.gpu().clone();
        gpu.poll(wgpu::PollType::Poll)?;
        while let Some(outcome) = gpu.guard(|| self.runner.take_outcome())?? {
            self.hear(outcome);
        }
        Ok(())
    }

    #[doc(hidden)]
    pub async fn finish_async(&mut self) -> Result<()> {
        self.wait_until_below(1).await
    }

    async fn wait_until_below(&mut self, frames: usize) -> Result<()> {
        self.poll_async().await?;
        while self.frames_in_flight() >= frames {
            self.runner.await_oldest().await?;
            self.poll_async().await?;
        }
        Ok(())
    }

    fn hear(&mut self, outcome: Outcome) {
        let (report, Job { time, roster, .. }) = (outcome.report(), &outcome.job);
        // What touches at the end of settling is reported as beginning in the first frame.
        if *time > 0.0 {
            self.events.extend(self.log.events(&report, roster, *time, self.director.world.def.frame_rate));
        }
        self.warnings.extend(self.log.mishaps.warnings(&report, roster, &outcome.job.input.bodies, *time));
        let overstrained = roster.bodies.iter().filter(|(slot, ..)| {
            let troubles = report.troubles(*slot);
            troubles.is_overstrained && !troubles.is_non_finite
        });
        self.log.overstrained.extend(overstrained.map(|(_, id, _)| *id));
        let frame = &outcome.job.input.frame;
        if frame.measures_forces != 0 {
            let duration = self.frame_time();
            self.warnings.extend(self.log.forces.hear(&report, roster, frame.number, duration));
        } else {
            self.log.forces = Forces::default();
        }
        self.note_watched(outcome.job, outcome.observation);
    }

    /// How many frames have been recorded and not yet heard from.
    pub fn frames_in_flight(&self) -> usize {
        self.runner.frames_in_flight()
    }
}
