//! The GPU's half of a simulation. It records inputs, hears back from them, and goes on with a frame
//! that has halted for want of space or of rounds.

use std::collections::VecDeque;
use std::sync::Arc;

use super::observer::{Observation, Observer, Watch};
use crate::gpu::{Download, Gpu, await_callback};
use crate::solver::plan::{self, Dispatch};
use crate::solver::{Buffer, Halt, Input, Phase, Report, Solver, Work, Workload};
use crate::world::Roster;
use crate::{Error, Result};

/// What a renderer binds.
const DRAWN: [Buffer; 3] = [Buffer::Vertices, Buffer::ParticleMarks, Buffer::ContactMarks];

/// An input, with what it takes to make sense of its outcome.
pub struct Job {
    pub input: Input,
    /// At its end, s.
    pub time: f64,
    pub roster: Arc<Roster>,
    /// The rounds that a substep spends in lists of neighbours.
    pub gathers: u64,
    pub watch: Option<Watch>,
}

/// A frame that has run.
pub struct Outcome {
    pub job: Job,
    report: Vec<u32>,
    /// Empty unless it was watched.
    pub observation: Observation<Vec<u32>>,
}

impl Outcome {
    pub fn report(&self) -> Report<'_> {
        Report::new(&self.report, &self.job.input.tables)
    }
}

/// A job that has been recorded, and not yet heard from.
struct Pending {
    job: Job,
    /// `None` for an input with no substeps, which is kept only in case a frame before it has to run again.
    report: Option<Download>,
    observation: Option<Observation<Download>>,
    submission: Option<wgpu::SubmissionIndex>,
}

impl Pending {
    fn is_back(&self) -> bool {
        self.report.iter().all(Download::has_arrived) && self.observation.iter().all(Observation::has_arrived)
    }
}

pub struct Runner {
    pub gpu: Gpu,
    pub solver: Solver,
    pub observer: Observer,
    pending: VecDeque<Pending>,
    spare_reports: Vec<Download>,
    /// What the last collision detection that was heard of found, unless it overflowed.
    workload: Option<Workload>,
    drawn: [wgpu::Buffer; 3],
    /// How often a buffer that is drawn from has been replaced by a larger one.
    pub replacements: u64,
}

impl Runner {
    pub fn new(gpu: Gpu, solver: Solver, observer: Observer) -> Self {
        let drawn = DRAWN.map(|buffer| solver.buffers().get(buffer).clone());
        Self {
            gpu,
            solver,
            observer,
            pending: VecDeque::new(),
            spare_reports: Vec::new(),
            workload: None,
            drawn,
            replacements: 0,
        }
    }

    /// The frames that have not been heard from.
    pub fn frames_in_flight(&self) -> usize {
        self.pending.iter().filter(|pending| pending.report.is_some()).count()
    }

    pub fn is_watching(&self) -> bool {
        self.pending.iter().any(|pending| pending.job.watch.is_some())
    }

    pub fn stop_watching(&mut self) {
        self.pending.iter_mut().for_each(|pending| (pending.job.watch, pending.observation) = (None, None));
        self.observer.spare_copy = None;
    }

    /// `resumed` is where its frame had stopped.
    pub fn send(&mut self, encoder: &mut wgpu::CommandEncoder, input: &mut Input, resumed: Option<Halt>) {
        self.solver.send(encoder, input, resumed);
        let drawn = DRAWN.map(|buffer| self.solver.buffers().get(buffer).clone());
        self.replacements += u64::from(drawn != self.drawn);
        self.drawn = drawn;
    }

    /// The dispatches of an input that has been sent, from this round on.
    pub fn plan(input: &Input, round: u32) -> Vec<Dispatch> {
        plan::rounds(&input.tables.counts(&input.frame), round..input.frame.rounds)
    }

    fn dispatch(&mut self, encoder: &mut wgpu::CommandEncoder, dispatches: &[Dispatch]) {
        self.solver.dispatch(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()), dispatches);
    }

    /// Asks for the outcome of a job whose passes have been recorded.
    pub fn send_off(&mut self, encoder: &mut wgpu::CommandEncoder, job: Job) {
        let is_frame = job.input.frame.substeps > 0;
        let report = is_frame.then(|| {
            let parts = self.solver.report_parts();
            let download = Download::fitting(&self.gpu, &mut self.spare_reports, &parts);
            download.request(encoder, &parts);
            download
        });
        let observation = job.watch.as_ref().map(|watch| {
            self.solver.record(encoder, &[Phase::Skinning]);
            self.observer.request(encoder, watch, self.solver.buffers())
        });
        if is_frame || !self.pending.is_empty() {
            self.pending.push_back(Pending { job, report, observation, submission: None });
        }
    }

    /// Into an encoder that someone else submits.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, mut job: Job) {
        self.send(encoder, &mut job.input, None);
        self.dispatch(encoder, &Self::plan(&job.input, 0));
        self.send_off(encoder, job);
    }

    /// Runs a job from where it had stopped, or from its edits, in as many submissions as it takes to keep
    /// each short.
    pub fn submit(&mut self, mut encoder: wgpu::CommandEncoder, mut job: Job, resumed: Option<Halt>) {
        self.send(&mut encoder, &mut job.input, resumed);
        let plan = Self::plan(&job.input, resumed.map_or(0, |halt| halt.round));
        let work = Work::new(&job.input, job.gathers, self.workload);
        for (index, dispatches) in work.submissions(&plan).iter().enumerate() {
            if index > 0 {
                self.gpu.queue.submit([std::mem::replace(&mut encoder, self.gpu.encoder()).finish()]);
            }
            self.dispatch(&mut encoder, dispatches);
        }
        self.send_off(&mut encoder, job);
        let submission = self.gpu.queue.submit([encoder.finish()]);
        self.pending.back_mut().into_iter().for_each(|pending| pending.submission = Some(submission.clone()));
    }

    /// The oldest frame, if it has been heard from. It never waits.
    pub fn take_outcome(&mut self) -> Result<Option<Outcome>> {
        while let Some(Pending { job, report, observation, .. }) =
            self.pending.pop_front_if(|pending| pending.is_back())
        {
            let Some(report) = report else { continue };
            let observation = observation.map(|it| self.observer.take(it)).transpose()?.unwrap_or_default();
            let outcome = Outcome { job, report: report.take(&self.gpu)?, observation };
            self.spare_reports.push(report);
            let (workload, halt) = (outcome.report().workload(), outcome.report().halt());
            self.solver.learn(&outcome.job.input.frame, &outcome.report());
            self.workload = Some(workload).filter(|_| halt.is_none_or(|halt| !halt.has_overflowed));
            if halt.is_none() {
                return Ok(Some(outcome));
            }
            // The GPU stopped in this frame and has done nothing since. It goes on from there.
            let (mut encoder, later) = (self.gpu.encoder(), std::mem::take(&mut self.pending));
            self.solver.recover(&mut encoder, workload)?;
            self.submit(encoder, outcome.job, halt);
            later.into_iter().for_each(|pending| self.submit(self.gpu.encoder(), pending.job, None));
        }
        Ok(None)
    }

    /// Waits until the oldest frame can be heard from.
    pub async fn await_oldest(&self) -> Result<()> {
        let Some(oldest) = self.pending.iter().find(|pending| pending.report.is_some()) else { return Ok(()) };
        self.gpu.poll(wgpu::PollType::Wait { submission_index: oldest.submission.clone(), timeout: None })?;
        if !await_callback(|| oldest.is_back()).await && oldest.submission.is_none() {
            return Err(Error::Input(
                "a recorded frame was never submitted; submit its encoder before waiting for it".into(),
            ));
        }
        Ok(())
    }
}
