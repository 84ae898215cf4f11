//! `[[animate]]`: values that change with time.

use std::f64::consts::TAU;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Scene;
use super::target::Target;
use super::vector::Numbers;
use crate::Result;

/// Changes one value with time, through keys or as a wave.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Animate {
    /// The path of the value, such as `"plate.position"` or `"world.wind"`.
    pub target: String,
    /// The times of the keys, s, rising. The value is held before the first and after the last.
    #[serde(default)]
    #[schemars(inner(range(min = -1e9, max = 1e9)))]
    pub times: Vec<f64>,
    /// The value at each of `times`, in the target's unit. Angles are not wrapped, so 0 to 720 is
    /// two turns.
    #[serde(default)]
    pub values: Vec<Numbers>,
    /// `true` starts again from the first key on reaching the last.
    #[serde(default, rename = "loop")]
    pub looped: bool,
    /// `"smooth"` slows to a stop at each key.
    #[serde(default)]
    pub ease: Ease,
    /// A sine wave, in place of `times` and `values`.
    pub wave: Option<Wave>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ease {
    #[default]
    Linear,
    Smooth,
}

/// center + amplitude · sin(360° · t / period + phase).
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Wave {
    /// The greatest distance from `center`, in the target's unit.
    pub amplitude: Numbers,
    /// The time of one cycle, s. Below a few frames, raise `world.frame_rate`.
    #[serde(default = "one_second")]
    #[schemars(range(min = 1e-4, max = 1e9))]
    pub period: f64,
    /// Degrees.
    #[serde(default)]
    #[schemars(range(min = -1e6, max = 1e6))]
    pub phase: f64,
    /// The middle value. Default: the value that the scene gives the target.
    pub center: Option<Numbers>,
}

fn one_second() -> f64 {
    1.0
}

/// A value as a function of time.
#[derive(Debug, Clone)]
pub struct Track {
    pub target: Target,
    curve: Curve,
}

#[derive(Debug, Clone)]
enum Curve {
    /// At least one key, with rising times.
    Keys { times: Vec<f64>, values: Vec<DVec3>, looped: bool, ease: Ease },
    /// The phase is in radians.
    Wave { center: DVec3, amplitude: DVec3, period: f64, phase: f64 },
}

impl Track {
    /// The value at `time`, s.
    pub fn at(&self, time: f64) -> DVec3 {
        match &self.curve {
            Curve::Wave { center, amplitude, period, phase } => {
                *center + *amplitude * (TAU * time / period + phase).sin()
            }
            Curve::Keys { times, values, looped, ease } => {
                let (first, last) = (times[0], times[times.len() - 1]);
                let wraps = *looped && time > last;
                let time = if wraps { first + (time - first) % (last - first) } else { time };
                let next = times.partition_point(|key| *key <= time);
                if next == 0 || next == times.len() {
                    return values[next.saturating_sub(1)];
                }
                let share = (time - times[next - 1]) / (times[next] - times[next - 1]);
                let eased = match ease {
                    Ease::Linear => share,
                    Ease::Smooth => share * share * (3.0 - 2.0 * share),
                };
                values[next - 1].lerp(values[next], eased)
            }
        }
    }
}

impl Scene {
    /// The track that drives this value, if one does.
    pub(crate) fn track(&self, target: Target) -> Option<&Track> {
        self.tracks.iter().find(|track| track.target == target)
    }

    /// Checks the `index`th `[[animate]]` and makes its track.
    pub(super) fn read_track(&self, index: usize, animate: &Animate) -> Result<Track> {
        let key = format!("animate.{index}");
        let target_key = format!("{key}.target");
        let target = self.find_target(&animate.target).map_err(|e| self.error(&target_key, e))?;
        if self.track(target).is_some() {
            let message = "an earlier track has the same target; join the two into one";
            return Err(self.error(&target_key, message));
        }
        let curve = match &animate.wave {
            Some(wave) => self.read_wave(&key, target, wave)?,
            None => self.read_keys(&key, target, animate)?,
        };
        Ok(Track { target, curve })
    }

    fn read_keys(&self, key: &str, target: Target, animate: &Animate) -> Result<Curve> {
        let Animate { times, looped, ease, .. } = animate.clone();
        if times.is_empty() {
            return Err(self.error(key, "a track needs `times` and `values`, or a `wave`"));
        }
        if times.len() != animate.values.len() {
            let (times, values) = (times.len(), animate.values.len());
            let message = format!("`times` has {times} and `values` {values}; give one for each");
            return Err(self.error(&format!("{key}.values"), message));
        }
        if let Some(i) = (1..times.len()).find(|&i| times[i] <= times[i - 1]) {
            let message = format!("times must rise, but {} follows {}", times[i], times[i - 1]);
            return Err(self.error(&format!("{key}.times.{i}"), message));
        }
        if looped && times.len() < 2 {
            return Err(self.error(&format!("{key}.loop"), "a loop needs at least two keys"));
        }
        let read = |(i, numbers)| {
            let value = self.read_value(target, numbers);
            let checked = value.and_then(|value| self.value_fault(target, value).map(|()| value));
            checked.map_err(|fault| self.error(&format!("{key}.values.{i}"), fault))
        };
        let values = animate.values.iter().enumerate().map(read).collect::<Result<_>>()?;
        Ok(Curve::Keys { times, values, looped, ease })
    }

    fn read_wave(&self, key: &str, target: Target, wave: &Wave) -> Result<Curve> {
        let reason = "belongs to a track of keys; remove it or the `wave`";
        self.forbid(key, &["times", "values", "loop", "ease"], reason)?;
        let key = format!("{key}.wave");
        let read = |name: &str, numbers| {
            let value = self.read_value(target, numbers);
            value.map_err(|fault| self.error(&format!("{key}.{name}"), fault))
        };
        let amplitude = read("amplitude", &wave.amplitude)?;
        let is_automatic = (target == Target::CameraPosition && self.camera.position.is_none())
            || (target == Target::CameraTarget && self.camera.target.is_none())
            || (target == Target::CameraHeight && self.camera.height.is_none());
        let center = match &wave.center {
            Some(center) => read("center", center)?,
            None if is_automatic => {
                let message = format!("give a `center`, or set {}", self.path(target));
                return Err(self.error(&key, message));
            }
            None => self.value(target),
        };
        for extreme in [center - amplitude, center + amplitude] {
            self.value_fault(target, extreme)
                .map_err(|fault| self.error(&key, format!("the wave swings too far: the value {fault}")))?;
        }
        Ok(Curve::Wave { center, amplitude, period: wave.period, phase: wave.phase.to_radians() })
    }
}
