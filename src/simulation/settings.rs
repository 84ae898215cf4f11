//! The values that can change while a scene runs: from the file, from tracks, or set by hand.

use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::scene::{Gusts, Target};

#[derive(Clone)]
pub struct Settings {
    model: Arc<Model>,
    tracks: FxHashMap<Target, usize>,
    /// These win over the file and over tracks.
    given: FxHashMap<Target, DVec3>,
    /// For each body, whether a track or a given value may make it differ from the file.
    pub varies: Vec<bool>,
}

/// The body whose material, gas or springs a target belongs to.
fn body_of(target: Target) -> Option<usize> {
    use Target::*;
    match target {
        Material(body, _) | Inflation(body) | Pressure(body) | BlowerFlow(body) | BlowerPressure(body) => Some(body),
        Firmness(body) | SpringLength(body, _) => Some(body),
        _ => None,
    }
}

/// Smooth noise from -1 to 1 along each axis, with a new value at every whole `phase`.
fn noise(seed: u32, phase: f64) -> DVec3 {
    let at = |step: f64| {
        let mut random =
            fastrand::Rng::with_seed((u64::from(seed) << 32 ^ step as i64 as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0
    };
    let t = phase - phase.floor();
    at(phase.floor()).lerp(at(phase.floor() + 1.0), t * t * (3.0 - 2.0 * t))
}

impl Settings {
    pub fn new(model: Arc<Model>) -> Self {
        let tracks: FxHashMap<Target, usize> =
            model.scene.tracks.iter().enumerate().map(|(i, track)| (track.target, i)).collect();
        let mut varies = vec![false; model.bodies.len()];
        tracks.keys().filter_map(|&target| body_of(target)).for_each(|body| varies[body] = true);
        Self { model, tracks, given: FxHashMap::default(), varies }
    }

    pub fn set(&mut self, target: Target, value: DVec3) {
        self.given.insert(target, value);
        body_of(target).into_iter().for_each(|body| self.varies[body] = true);
    }

    /// The value, if it is not simply the file's. Tracks hold their start while a scene settles.
    pub fn given_or_tracked(&self, target: Target, time: f64) -> Option<DVec3> {
        let tracked = || self.tracks.get(&target).map(|&track| self.model.scene.tracks[track].at(time.max(0.0)));
        self.given.get(&target).copied().or_else(tracked)
    }

    pub fn at(&self, target: Target, time: f64) -> DVec3 {
        self.given_or_tracked(target, time).unwrap_or_else(|| self.model.scene.value(target))
    }

    /// The wind with its gusts, which are strongest along it.
    pub fn wind(&self, time: f64) -> DVec3 {
        let steady = self.at(Target::Wind, time);
        let Some(Gusts { strength, period, seed }) = self.model.scene.world.gusts else { return steady };
        let phase = 2.0 * time / period;
        let gust = 0.75 * noise(seed, phase) + 0.25 * noise(!seed, 3.7 * phase);
        let along = gust.project_onto_normalized(steady.normalize_or_zero());
        steady + (along + gust) * (0.5 * strength * steady.length())
    }
}
