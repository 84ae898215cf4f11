//! The length and rate of a clip, of pictures or of meshes.

use std::ops::RangeInclusive;

use crate::def::{Checked, Fault, schema::within};
use crate::{Error, Result};

/// Frames a second.
pub const FPS: RangeInclusive<f64> = 0.01..=1e4;
/// Any time or length, s.
pub const SECONDS: RangeInclusive<f64> = 0.0..=1e6;

pub fn check_fps(fps: f64) -> Checked {
    within(fps, *FPS.start(), *FPS.end()).map_err(|cause| Fault::new("fps", cause))
}

pub fn check_seconds(key: &str, seconds: f64) -> Checked {
    within(seconds, *SECONDS.start(), *SECONDS.end()).map_err(|cause| Fault::new(key, cause))
}

/// How many frames a clip lasts.
pub fn frames(seconds: f64, fps: f64) -> Result<u64> {
    match (seconds * fps).round() as u64 {
        0 => Err(Error::Input(format!(
            "{seconds} s at {fps} frames a second is less than a frame: raise --seconds or --fps"
        ))),
        frames => Ok(frames),
    }
}
