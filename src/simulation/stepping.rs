//! Running frames, and reading what they did.

use glam::DVec3;

use super::engine::{Latest, Simulation};
use super::reading::Reading;
use super::runner::{Job, Outcome};
use super::snapshot::{Detail, Hit, Snapshot};
use crate::Result;

/// `step` waits once this many frames are unfinished. Fewer leave the GPU idle, and more add lag.
const MAX_IN_FLIGHT: usize = 3;

impl Simulation {
    /// The next frame. The world is left with what is in it after that frame.
    pub(super) fn next_job(&mut self) -> Job {
        let input = self.director.next();
        self.warnings.append(&mut self.director.take_warnings());
        let is_watched = self.watched.is_some() && !self.runner.is_watching();
        let watched = is_watched.then(|| Box::new(self.world().clone()));
        let job = Job { input, time: self.time(), roster: self.world().roster().clone(), watched };
        self.deferred = self.deferred.take().or(self.director.keep_appointments().err());
        job
    }

    /// A job that only takes the world's changes to the GPU.
    pub(super) fn catching_up(&mut self) -> Job {
        let input = self.director.world.catch_up();
        Job { input, time: self.time(), roster: self.world().roster().clone(), watched: None }
    }

    pub(super) fn catch_up(&mut self, encoder: wgpu::CommandEncoder) -> Result<()> {
        let (gpu, job) = (self.gpu().clone(), self.catching_up());
        gpu.guard(|| self.runner.submit(encoder, job, None))
    }

    /// Advances by one frame. It returns once the work is submitted, unless several frames are
    /// already waiting.
    pub fn step(&mut self) -> Result<()> {
        let (gpu, job) = (self.gpu().clone(), self.next_job());
        gpu.guard(|| self.runner.submit(gpu.encoder(), job, None))?;
        self.wait_until_below(MAX_IN_FLIGHT)
    }

    /// Records one frame into your encoder. Until that is submitted you may record more, and add, remove
    /// and set things, but call nothing that steps, polls or waits. Then call [`poll`](Self::poll).
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let job = self.next_job();
        // A device that has failed says so at the next poll.
        let _ = self.gpu().clone().guard(|| self.runner.record(encoder, job));
    }

    /// Takes in whatever the GPU has finished: events, and the watched state. It never waits.
    pub fn poll(&mut self) -> Result<()> {
        let gpu = self.gpu().clone();
        gpu.poll(wgpu::PollType::Poll)?;
        while let Some(outcome) = gpu.guard(|| self.runner.take_outcome())?? {
            self.hear(outcome);
        }
        self.deferred.take().map_or(Ok(()), Err)
    }

    /// Waits until every frame so far has run.
    pub fn finish(&mut self) -> Result<()> {
        self.wait_until_below(1)
    }

    fn wait_until_below(&mut self, frames: usize) -> Result<()> {
        self.poll()?;
        while self.frames_in_flight() >= frames {
            self.runner.await_oldest()?;
            self.poll()?;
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
        if let (Some(world), Some(detail)) = (outcome.job.watched, self.watched) {
            let reading = Reading::new(&world, &outcome.state);
            let snapshot = reading.snapshot(&self.director.settings, &self.cooked().probes, outcome.job.time, detail);
            self.latest = Some(Latest { snapshot, world, words: outcome.state });
        }
    }

    /// How many frames have been recorded and not yet heard from.
    pub fn frames_in_flight(&self) -> usize {
        self.runner.frames_in_flight()
    }

    /// Keeps [`latest`](Self::latest) fresh with this much detail, or stops doing so.
    pub fn watch(&mut self, detail: Option<Detail>) {
        self.watched = detail;
        if detail.is_none() {
            self.runner.stop_watching();
        }
    }

    /// The newest state that has come back since [`watch`](Self::watch) was turned on. It is a few
    /// frames old, and costs no wait.
    pub fn latest(&self) -> Option<&Snapshot> {
        self.latest.as_ref().map(|latest| &latest.snapshot)
    }

    /// As [`cast_ray`](Self::cast_ray), but against the state of [`latest`](Self::latest), so it
    /// never waits. It finds nothing until a watched state has come back.
    pub fn cast_ray_latest(&self, origin: DVec3, direction: DVec3) -> Option<Hit> {
        let latest = self.latest.as_ref()?;
        Reading::new(&latest.world, &latest.words).cast_ray(origin, direction.try_normalize()?)
    }

    pub(super) fn read_words(&mut self) -> Result<Vec<u32>> {
        self.finish()?;
        if self.world().is_ahead() {
            self.catch_up(self.gpu().encoder())?;
        }
        self.gpu().clone().guard(|| self.runner.read(&self.director.world))?
    }

    /// Waits for the GPU, and measures the scene.
    pub fn read(&mut self, detail: Detail) -> Result<Snapshot> {
        let words = self.read_words()?;
        Ok(Reading::new(self.world(), &words).snapshot(
            &self.director.settings,
            &self.cooked().probes,
            self.time(),
            detail,
        ))
    }

    /// The first body along a ray. It waits for the GPU.
    pub fn cast_ray(&mut self, origin: DVec3, direction: DVec3) -> Result<Option<Hit>> {
        let words = self.read_words()?;
        Ok(direction
            .try_normalize()
            .and_then(|direction| Reading::new(self.world(), &words).cast_ray(origin, direction)))
    }
}
