//! A running body's material, gas and springs, which go steadily to new values in the course of a frame.

use std::collections::BTreeMap;

use crate::cook::{CookedBody, Live, Spring, Stiffness, Support};
use crate::def::{BodySetting, Gas};
use crate::solver::Memory;
use crate::solver::resident::ResidentBody;
use crate::solver::shared;
use crate::solver::tuning::{self, Pace, Tuning};

/// Gas that came all at once would throw the skin through itself. A balloon starts with at most this many
/// times what its shape encloses, and what it holds then at most doubles in this time, s.
const MAX_FIRST_INFLATION: f64 = 1.25;
const DOUBLING_TIME: f64 = 0.05;

#[derive(Clone)]
pub struct Material {
    /// At the start and the end of the last frame, and at the end of the next.
    before: Live,
    now: Live,
    wanted: Live,
    /// What `stiffness` was worked out for.
    fitted: Live,
    support: Support,
    /// The most that a sealed balloon can hold by now, over its volume at rest.
    max_inflation: f64,
    pub stiffness: Stiffness,
    /// The rest lengths that have been set, by their springs: now, and wanted.
    lengths: BTreeMap<usize, [f32; 2]>,
    /// The substep that its explicit springs were last written for, if they are still good.
    written_for: Option<f64>,
    /// Whether its explicit springs have changed since this was last taken.
    pub has_new_springs: bool,
    /// Whether it has been said to be softer than asked.
    pub is_reported: bool,
}

impl Material {
    pub fn new(body: &CookedBody) -> Self {
        let (live, support) = (Live::of(&body.def), body.support(std::iter::empty()));
        Self {
            before: live,
            now: live,
            wanted: live,
            fitted: live,
            support,
            max_inflation: 1.0,
            stiffness: body.stiffness(&live, support.is_clamped()),
            lengths: BTreeMap::new(),
            written_for: None,
            has_new_springs: false,
            is_reported: false,
        }
    }

    pub fn set(&mut self, setting: BodySetting, value: f64) {
        if let BodySetting::SpringLength(spring) = setting {
            let [_, wanted] = self.lengths.entry(spring).or_insert([self.stiffness.explicit[spring].rest; 2]);
            self.has_new_springs |= std::mem::replace(wanted, value as f32) != value as f32;
        }
        self.wanted.set(setting, value);
    }

    /// Takes the wanted values at once.
    pub fn arrive(&mut self, body: &CookedBody) {
        self.now = self.wanted;
        self.lengths.values_mut().for_each(|[now, wanted]| *now = *wanted);
        self.fit(body, self.now, self.support);
    }

    pub fn set_support(&mut self, body: &CookedBody, support: Support) {
        self.fit(body, self.fitted, support);
    }

    /// For a body that has been cooked again.
    pub fn refit(&mut self, body: &CookedBody) {
        self.stiffness = body.stiffness(&self.fitted, self.support.is_clamped());
    }

    pub fn wave_speed(&self) -> f64 {
        self.fitted.wave_speed()
    }

    fn fit(&mut self, body: &CookedBody, live: Live, support: Support) {
        if (live, support) != (self.fitted, self.support) {
            (self.fitted, self.support, self.written_for) = (live, support, None);
            self.stiffness = body.stiffness(&live, support.is_clamped());
        }
    }

    /// Goes on to the next frame, whose substeps must suit the stiffer of its two ends.
    pub fn advance(&mut self, body: &CookedBody) {
        (self.before, self.now) = (self.now, self.wanted);
        let (mut stiffer, earlier) = (self.now, self.before.material);
        stiffer.material.young = stiffer.material.young.max(earlier.young);
        stiffer.material.stretch_stiffness = stiffer.material.stretch_stiffness.max(earlier.stretch_stiffness);
        self.fit(body, stiffer, self.support);
    }

    /// Its explicit springs as they act at a substep of `h` seconds.
    pub fn springs(&self, body: &CookedBody, h: f64) -> Vec<Spring> {
        let mut springs = tuning::soften(body, &self.stiffness, h);
        self.lengths.iter().for_each(|(&spring, &[now, _])| springs[spring].rest = now);
        springs
    }

    /// For a body that has just been placed, and encloses this share of its volume at rest.
    pub fn start_filling(&mut self, swelling: f64) {
        self.max_inflation = MAX_FIRST_INFLATION * swelling.max(0.0);
    }

    /// What a sealed balloon holds at the two ends of a frame of this many seconds.
    fn fill(&mut self, duration: f64) -> [f64; 2] {
        let [from, to] = [self.before, self.now].map(|live| match live.gas {
            Some(Gas::Inflation(inflation)) => inflation,
            _ => 1.0,
        });
        let from = from.min(self.max_inflation);
        self.max_inflation = to.min(from + from.max(1.0) * ((duration / DOUBLING_TIME).exp2() - 1.0));
        [from, self.max_inflation]
    }

    /// Fills in a body's record for the frame that [`Self::advance`] went on to.
    pub fn apply(&mut self, memory: &mut Memory, resident: &ResidentBody, pace: Pace, record: &mut shared::Body) {
        let body = &resident.cooked;
        let inflation = self.fill(pace.duration);
        let Self { before, now: after, stiffness, support, .. } = &*self;
        Tuning { body, before, after, stiffness, support: *support, inflation, pace }.apply(record);
        if body.shape.structure.is_explicit() && (self.written_for != Some(pace.h) || !self.lengths.is_empty()) {
            let (springs, duration) = (self.springs(body, pace.h), pace.duration as f32);
            let mut growth = vec![0.0; springs.len()];
            for (&spring, [now, wanted]) in &mut self.lengths {
                growth[spring] = (*wanted - *now) / duration;
                *now += growth[spring] * duration;
            }
            resident.write_springs(memory, &springs, &growth);
            self.has_new_springs |= self.written_for.replace(pace.h) != Some(pace.h);
        }
    }
}
