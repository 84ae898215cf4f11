//! What was measured and what touched in a run, for the plots and the list of events.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::simulation::{Event, EventKind, ProbeState, Snapshot};

/// Simulated seconds that the plots reach back.
const SECONDS: f64 = 10.0;
/// A plot has no more points than this.
const MAX_PLOTTED: usize = 1200;
/// Past this many figures, of bodies and probes together, the older samples thin out. That is some 30 MB.
const MAX_FIGURES: usize = 300_000;
const MAX_EVENTS: usize = 20_000;
const MAX_LISTED: usize = 200;

pub struct Sample {
    pub time: f64,
    /// Of those that were in the world, by their keys.
    bodies: Vec<BodySample>,
    pub probes: Vec<ProbeState>,
}

/// Bodies go by their names, since an edit can change their ids.
fn key(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}

impl Sample {
    pub fn body(&self, name: &str) -> Option<&BodySample> {
        self.bodies.binary_search_by_key(&key(name), |body| body.key).ok().map(|index| &self.bodies[index])
    }

    pub fn probe(&self, name: &str) -> Option<&ProbeState> {
        self.probes.iter().find(|probe| probe.name == name)
    }
}

pub struct BodySample {
    key: u64,
    /// Kinetic, elastic and gravitational, J.
    pub energies: [f64; 3],
    /// m³, or m² in 2D.
    pub volume: f64,
}

#[derive(Default)]
pub struct History {
    samples: Vec<Sample>,
    /// Oldest first, each after the time of the frame that told of it.
    events: Vec<(f64, Event)>,
}

impl History {
    /// A state that is no newer than the last is left out.
    pub fn record(&mut self, state: &Snapshot) {
        if self.samples.last().is_some_and(|last| last.time >= state.time) {
            return;
        }
        let bodies = state.bodies.iter().map(|body| BodySample {
            key: key(&body.name),
            energies: [body.kinetic_energy, body.elastic_energy, body.gravitational_energy],
            volume: body.area.unwrap_or(body.volume),
        });
        let mut bodies: Vec<BodySample> = bodies.collect();
        bodies.sort_by_key(|body| body.key);
        let figures = 1 + bodies.len() + state.probes.len();
        self.samples.push(Sample { time: state.time, bodies, probes: state.probes.clone() });
        if self.samples.len() * figures > MAX_FIGURES {
            let (older, mut place) = (self.samples.len() / 2, 0);
            self.samples.retain(|_| {
                place += 1;
                place > older || place % 2 == 1
            });
        }
    }

    /// `step` is the length of a frame, s.
    pub fn add_events(&mut self, events: Vec<Event>, step: f64) {
        // An end has the time of the last frame in which the two touched. Half a frame less allows for rounding.
        let told = |event: &Event| event.time + step * if event.kind == EventKind::End { 0.5 } else { -0.5 };
        self.events.extend(events.into_iter().map(|event| (told(&event), event)));
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
    }

    /// Forgets what came after this time.
    pub fn cut(&mut self, time: f64) {
        self.samples.retain(|sample| sample.time <= time);
        self.events.retain(|(told, _)| *told <= time);
    }

    /// What the plots show at this time, oldest first.
    pub fn samples_until(&self, time: f64) -> Vec<&Sample> {
        let after = |time: f64| self.samples.partition_point(|sample| sample.time <= time);
        let recent = &self.samples[after(time - SECONDS)..after(time)];
        let mut samples: Vec<_> = recent.iter().rev().step_by(recent.len().div_ceil(MAX_PLOTTED).max(1)).collect();
        samples.reverse();
        samples
    }

    /// What the list shows at this time, newest first.
    pub fn events_until(&self, time: f64) -> Vec<&Event> {
        let known = self.events.iter().rev().filter(|(told, _)| *told <= time);
        known.map(|(_, event)| event).take(MAX_LISTED).collect()
    }
}
