//! Frames on their way through the GPU: recording them, hearing back, and running them again
//! after a contact buffer overflowed.

use std::ops::Range;

use super::measure::Reading;
use super::{Detail, Simulation, events};
use crate::Result;
use crate::gpu::Download;
use crate::solver::{Input, Workload, shared};

/// `step` waits once this many frames are unfinished.
const MOST_IN_FLIGHT: usize = 3;
/// The most particle substeps in one submission, so that none trips a driver's watchdog.
const MOST_WORK: u32 = 1 << 24;

/// A frame that has been recorded, and not yet heard from.
pub struct Flight {
    input: Input,
    /// The time at its end, s.
    time: f64,
    report: Download,
    /// Whether the watched state is on its way back with it.
    watched: bool,
    submission: Option<wgpu::SubmissionIndex>,
}

impl Simulation {
    pub(super) fn record_substeps(&mut self, encoder: &mut wgpu::CommandEncoder, input: &Input, substeps: Range<u32>) {
        let plan = self.solver.plan(input, substeps);
        self.solver.dispatch(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()), &plan);
    }

    /// Asks for the frame's report, and for the state if it is watched and none is on its way.
    pub(super) fn send_off(&mut self, encoder: &mut wgpu::CommandEncoder, input: Input, time: f64) {
        let bytes = 4 * u64::from(self.solver.packed.at.volumes);
        let report = self.spare_reports.pop().unwrap_or_else(|| Download::new(&self.gpu, bytes));
        report.request(encoder, &[(&self.solver.buffers.counters, 0..bytes)]);
        let watched = self.watcher.is_some() && !self.flights.iter().any(|flight| flight.watched);
        if let Some(watcher) = self.watcher.as_ref().filter(|_| watched) {
            self.solver
                .skinning
                .record(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()), false);
            watcher.request(encoder, &Reading::parts(&self.model, &self.solver));
        }
        self.flights.push_back(Flight { input, time, report, watched, submission: None });
    }

    /// Runs a frame from the substep `resumed`, or from its opening.
    fn submit(&mut self, mut encoder: wgpu::CommandEncoder, mut input: Input, time: f64, resumed: Option<u32>) {
        self.solver.upload(&mut encoder, &mut input, resumed);
        let stride = (MOST_WORK / self.model.particle_count().max(1)).clamp(1, 1024);
        for first in (resumed.unwrap_or(0)..input.frame.substeps).step_by(stride as usize) {
            let end = (first + stride).min(input.frame.substeps);
            self.record_substeps(&mut encoder, &input, first..end);
            if end < input.frame.substeps {
                self.gpu.queue.submit([std::mem::replace(&mut encoder, self.gpu.encoder()).finish()]);
            }
        }
        self.send_off(&mut encoder, input, time);
        let submission = self.gpu.queue.submit([encoder.finish()]);
        self.flights.back_mut().into_iter().for_each(|flight| flight.submission = Some(submission.clone()));
    }

    /// Advances by one frame. It returns once the work is submitted, unless several frames are
    /// already waiting.
    pub fn step(&mut self) -> Result<()> {
        let input = self.director.next(&self.solver.packed);
        self.submit(self.gpu.encoder(), input, self.director.time(), None);
        self.poll()?;
        while self.flights.len() >= MOST_IN_FLIGHT {
            self.await_oldest()?;
        }
        Ok(())
    }

    /// Records one frame into your encoder. Submit that before calling anything else here, except
    /// `record` and [`record_surfaces`](Self::record_surfaces); then call [`poll`](Self::poll).
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let mut input = self.director.next(&self.solver.packed);
        self.solver.upload(encoder, &mut input, None);
        self.record_substeps(encoder, &input, 0..input.frame.substeps);
        self.send_off(encoder, input, self.director.time());
    }

    /// Takes in whatever the GPU has finished: events, and the watched state. It never waits.
    pub fn poll(&mut self) -> Result<()> {
        self.gpu.poll(wgpu::PollType::Poll)?;
        let is_back = |flight: &mut Flight, watcher: &Option<Download>| {
            flight.report.has_arrived() && (!flight.watched || watcher.as_ref().is_none_or(Download::has_arrived))
        };
        while let Some(flight) = self.flights.pop_front_if(|flight| is_back(flight, &self.watcher)) {
            let report = flight.report.take(&self.gpu)?;
            let watched =
                self.watcher.as_ref().filter(|_| flight.watched).map(|watcher| watcher.take(&self.gpu)).transpose()?;
            if report[shared::HALTED as usize] != 0 {
                return self.replay(flight, &report);
            }
            self.hear(&report, flight.time);
            if let Some(words) = watched {
                self.latest =
                    Some(Reading::new(&self.model, &words).snapshot(&self.director, flight.time, self.watched_detail));
                self.latest_words = words;
            }
            self.spare_reports.push(flight.report);
        }
        Ok(())
    }

    /// Waits until every frame so far has run.
    pub fn finish(&mut self) -> Result<()> {
        while !self.flights.is_empty() {
            self.await_oldest()?;
        }
        Ok(())
    }

    fn await_oldest(&mut self) -> Result<()> {
        let submission_index = self.flights.front().and_then(|flight| flight.submission.clone());
        let unsure = submission_index.is_none();
        self.gpu.poll(wgpu::PollType::Wait { submission_index, timeout: None })?;
        if unsure && self.flights.front().is_some_and(|flight| !flight.report.has_arrived()) {
            return Err(crate::Error::Input(
                "a recorded frame was never submitted; submit its encoder before waiting for it".into(),
            ));
        }
        self.poll()
    }

    fn hear(&mut self, report: &[u32], time: f64) {
        let at = &self.solver.packed.at;
        self.solver.workload = Workload::of(report);
        // What touches at the end of settling is reported as beginning in the first frame.
        if time > 0.0 {
            let touching = &report[at.touching as usize..at.volumes as usize];
            self.touching.resize(touching.len(), 0);
            self.events.extend(events::between(&self.model, &self.touching, touching, at.row_words as usize, time));
            self.touching.copy_from_slice(touching);
        }
        for (body, _) in self.model.bodies.iter().zip(&report[at.broken as usize..]).filter(|(_, broken)| **broken != 0)
        {
            if !self.frozen.contains(&body.name) {
                let remedy = "check the scene for extreme speeds, forces or sizes";
                self.director
                    .warnings
                    .push(format!("\"{}\" went non-finite at {time:.3} s and is frozen; {remedy}", body.name));
                self.frozen.push(body.name.clone());
            }
        }
    }

    /// The GPU stopped in this frame and has done nothing since. Makes room, and goes on from there.
    fn replay(&mut self, halted: Flight, report: &[u32]) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        self.solver.grow(&mut encoder, Workload::of(report))?;
        let later: Vec<Flight> = self.flights.drain(..).collect();
        if later.iter().any(|flight| flight.watched) {
            self.watcher = Some(self.state_download());
        }
        self.submit(encoder, halted.input, halted.time, Some(report[shared::HALTED as usize] - 1));
        later.into_iter().for_each(|flight| self.submit(self.gpu.encoder(), flight.input, flight.time, None));
        Ok(())
    }

    pub(super) fn state_download(&self) -> Download {
        Download::new(
            &self.gpu,
            Reading::parts(&self.model, &self.solver).iter().map(|(_, range)| range.end - range.start).sum(),
        )
    }

    /// Keeps [`latest`](Self::latest) fresh with this much detail, or stops doing so.
    pub fn watch(&mut self, detail: Option<Detail>) {
        self.watched_detail = detail.unwrap_or(Detail::Summary);
        if detail.is_some() != self.watcher.is_some() {
            self.flights.iter_mut().for_each(|flight| flight.watched = false);
            self.watcher = detail.map(|_| self.state_download());
        }
    }

    /// How many frames have been recorded and not yet heard from.
    pub fn frames_in_flight(&self) -> usize {
        self.flights.len()
    }
}
