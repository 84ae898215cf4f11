//! Watching frames, so that a recent state can be read without a wait.

use std::sync::OnceLock;

use glam::DVec3;

use super::engine::Simulation;
use super::latest::{Latest, Watching};
use super::measure::Surroundings;
use super::observer::{Method, Observation, Watch};
use super::reading::{Extents, Reading};
use super::runner::Job;
use super::snapshot::{Detail, Hit, Snapshot};

impl Simulation {
    /// Keeps [`latest`](Self::latest) fresh with this much detail, or stops doing so.
    ///
    /// A summary is summed on the GPU, in 32-bit floats, and the first call for one compiles a shader.
    pub fn watch(&mut self, detail: Option<Detail>) {
        self.set_watching(detail.map(|detail| Watching::new(detail, true)));
    }

    /// As watching a summary, without the copies that [`cast_ray_latest`](Self::cast_ray_latest) needs.
    pub(crate) fn watch_figures(&mut self) {
        self.set_watching(Some(Watching::new(Detail::Summary, false)));
    }

    fn set_watching(&mut self, watching: Option<Watching>) {
        let wishes = |watching: &Option<Watching>| watching.as_ref().map(|it| (it.detail, it.has_rays));
        if wishes(&watching) == wishes(&self.watching) {
            return;
        }
        // A frame that is on its way was asked for something else.
        self.runner.stop_watching();
        if watching.as_ref().is_some_and(|watching| watching.detail == Detail::Summary) {
            // A device that has failed says so at the next poll.
            let _ = self.gpu().clone().guard(|| self.runner.observer.gauge.compile_summaries());
        }
        self.watching = watching;
    }

    /// The newest state that has come back since [`watch`](Self::watch) was turned on. It is a few
    /// frames old, and costs no wait.
    pub fn latest(&self) -> Option<&Snapshot> {
        self.latest.as_ref().map(|latest| &latest.snapshot)
    }

    /// As [`cast_ray`](Self::cast_ray), but against the state of [`latest`](Self::latest). It finds
    /// nothing until a watched state has come back.
    ///
    /// A program that calls it at least once in every simulated second never waits. After a longer pause
    /// with only a summary watched, it waits for the GPU to hand over the positions, for that state and
    /// for one that was already on its way.
    pub fn cast_ray_latest(&self, origin: DVec3, direction: DVec3) -> Option<Hit> {
        self.watching.iter().for_each(|watching| watching.note_ray(self.world().def.frame_rate));
        self.latest.as_ref()?.cast_ray(self.gpu(), origin, direction.try_normalize()?)
    }

    /// How to watch the frame whose input the world has just turned out. One is watched at a time.
    pub(super) fn next_watch(&mut self) -> Option<Watch> {
        let watching = self.watching.as_mut()?;
        let (detail, positions) = (watching.detail, watching.next_positions());
        if self.runner.is_watching() {
            return None;
        }
        let census = self.runner.observer.census(&self.director.world);
        // A device that has failed says so at the next poll.
        let survey = if detail == Detail::Summary { self.survey().ok()? } else { None };
        let world = self.world();
        let method = match survey {
            Some(survey) => Method::Gauge(survey, positions),
            None => Method::Cpu(Box::new(world.clone()), detail),
        };
        Some(Watch { method, census, extents: Extents::of(world), substep: world.substep() })
    }

    /// Makes a frame's state the latest, if it was watched.
    pub(super) fn note_watched(&mut self, job: Job, Observation { figures, state, kept }: Observation<Vec<u32>>) {
        let Some(Watch { method, census, extents, substep }) = job.watch else { return };
        let surroundings = Surroundings::new(&self.director.settings, job.time, substep);
        let snapshot = match (method, &figures, &state) {
            (Method::Gauge(survey, _), Some(words), _) => survey.snapshot(words, &job.input.bodies, &surroundings),
            (Method::Cpu(world, detail), _, Some(words)) => {
                Reading::new(extents, words).snapshot(&world, &self.cooked().probes, &surroundings, detail)
            }
            _ => return,
        };
        let snapshot = self.with_forces(snapshot);
        let words = state.map_or_else(OnceLock::new, |words| Some(words).into());
        let earlier = self.latest.replace(Latest { snapshot, census, extents, words, kept });
        self.runner.observer.spare_copy = earlier.and_then(|earlier| earlier.kept);
    }
}
