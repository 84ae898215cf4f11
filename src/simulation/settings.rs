//! The values that can change while a scene runs: from the file, from tracks, or set by a program.

use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::def::{Gusts, PoseSetting, WorldSetting};
use crate::geometry::smoothstep;
use crate::scene::{CookedScene, Target, copies_of};
use crate::world::Setting;

/// Gusts are two layers of noise. The finer has this share of their strength, and changes this much
/// faster, which is no whole number so that the two never fall into step.
const FINE_GUST_SHARE: f64 = 0.25;
const FINE_GUST_RATE: f64 = 3.7;

#[derive(Clone)]
pub struct Settings {
    cooked: Arc<CookedScene>,
    /// For the scene's tables. These win over the file and over tracks.
    given: FxHashMap<Target, DVec3>,
    /// For single things. These win over all.
    own: FxHashMap<Setting, DVec3>,
}

/// Smooth noise from -1 to 1 along each axis, with a new value at every whole `phase`.
fn noise(seed: u32, phase: f64) -> DVec3 {
    let at = |step: f64| {
        let mut random =
            fastrand::Rng::with_seed((u64::from(seed) << 32 ^ step as i64 as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0
    };
    let t = phase - phase.floor();
    at(phase.floor()).lerp(at(phase.floor() + 1.0), smoothstep(t))
}

impl Settings {
    pub fn new(cooked: Arc<CookedScene>) -> Self {
        Self { cooked, given: FxHashMap::default(), own: FxHashMap::default() }
    }

    /// What a value of one of the scene's tables means for each of its copies.
    pub fn for_copies(&self, target: Target, value: DVec3) -> Vec<(Setting, DVec3)> {
        match target {
            Target::Body(entry, setting) => copies_of(&self.cooked.bodies, entry)
                .iter()
                .map(|it| (Setting::Body(it.new.id, setting), value))
                .collect(),
            Target::Collider(entry, setting) => {
                let copies = copies_of(&self.cooked.colliders, entry).iter();
                let is_position = setting == PoseSetting::Position;
                copies
                    .map(|it| {
                        (
                            Setting::Collider(it.new.id, setting),
                            value + if is_position { it.copy.offset } else { it.copy.angles },
                        )
                    })
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn set_target(&mut self, target: Target, value: DVec3) {
        for (setting, _) in self.for_copies(target, value) {
            self.own.remove(&setting);
        }
        self.given.insert(target, value);
    }

    pub fn set_own(&mut self, setting: Setting, value: DVec3) {
        self.own.insert(setting, value);
    }

    /// Everything that differs from its description. Where a setting is listed twice, the later counts.
    pub fn driven(&self, time: f64) -> Vec<(Setting, DVec3)> {
        // Tracks hold their start while a scene settles.
        let tracked = self.cooked.scene.tracks.iter().map(|track| (track.target, track.at(time.max(0.0))));
        let given = self.given.iter().map(|(target, value)| (*target, *value));
        let of_tables = self.cooked.tuned.iter().copied().chain(tracked).chain(given);
        let of_copies = of_tables.flat_map(|(target, value)| self.for_copies(target, value));
        of_copies.chain(self.own.iter().map(|(setting, value)| (*setting, *value))).collect()
    }

    pub fn at(&self, target: Target, time: f64) -> DVec3 {
        let scene = &self.cooked.scene;
        let tracked = || scene.track(target).map(|track| track.at(time.max(0.0)));
        self.given.get(&target).copied().or_else(tracked).unwrap_or_else(|| scene.value(target))
    }

    pub fn of_world(&self, setting: WorldSetting, time: f64) -> DVec3 {
        self.at(Target::World(setting), time)
    }

    /// The wind with its gusts, which are strongest along it.
    pub fn wind(&self, time: f64) -> DVec3 {
        let steady = self.of_world(WorldSetting::Wind, time);
        let Some(Gusts { strength, period, seed }) = self.cooked.scene.world.gusts else { return steady };
        let phase = 2.0 * time / period;
        let gust =
            (1.0 - FINE_GUST_SHARE) * noise(seed, phase) + FINE_GUST_SHARE * noise(!seed, FINE_GUST_RATE * phase);
        let along = gust.project_onto_normalized(steady.normalize_or_zero());
        steady + (along + gust) * (0.5 * strength * steady.length())
    }
}
