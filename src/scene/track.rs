//! `[[animate]]`: values that change with time.

use std::f64::consts::TAU;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::target::Target;
use crate::def::Numbers;
use crate::geometry::smoothstep;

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
    pub(super) curve: Curve,
}

#[derive(Debug, Clone)]
pub(super) enum Curve {
    /// At least one key, with rising times.
    Keys { times: Vec<f64>, values: Vec<DVec3>, looped: bool, ease: Ease },
    /// The phase is in radians.
    Wave { center: DVec3, amplitude: DVec3, period: f64, phase: f64 },
}

impl Track {
    /// The most that a single number reaches.
    pub fn highest(&self) -> f64 {
        match &self.curve {
            Curve::Wave { center, amplitude, .. } => center.x + amplitude.x.abs(),
            Curve::Keys { values, .. } => values.iter().map(|value| value.x).fold(f64::MIN, f64::max),
        }
    }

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
                    Ease::Smooth => smoothstep(share),
                };
                values[next - 1].lerp(values[next], eased)
            }
        }
    }
}
