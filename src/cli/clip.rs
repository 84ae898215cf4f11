//! The length and rate of a clip, for `render` and `bake`.

use crate::{Error, Result};

/// Reads an argument that is a number of frames a second.
pub fn fps(text: &str) -> Result<f64, String> {
    let fps = text.parse().ok().filter(|fps| (0.01..=1e4).contains(fps));
    fps.ok_or_else(|| "give a number of frames a second from 0.01 to 10000, such as 30".into())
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
