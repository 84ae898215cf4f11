//! MP4 clips, encoded by an installed ffmpeg.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::export::Staging;
use crate::{Error, Result};

/// Most players need 4:2:0 colour, which needs even sides; they guess the colours wrongly unless
/// the matrix is both applied and named.
const FILTER: &str = "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709:out_range=tv,format=yuv420p";
const ENCODING: &str = "-c:v libx264 -crf 17 -colorspace bt709 -color_primaries bt709 \
                        -color_trc iec61966-2-1 -movflags +faststart -f mp4";

/// A running ffmpeg that takes raw RGB frames.
pub struct Mp4 {
    ffmpeg: Child,
    /// A file, since a pipe that nobody reads would fill up and stall ffmpeg.
    messages: File,
    /// Where the clip is written until it is whole.
    waiting: PathBuf,
}

impl Mp4 {
    pub fn start(staging: &mut Staging, path: &Path, size: [u32; 2], fps: f64) -> Result<Self> {
        let (_, waiting) = staging.reserve(path)?;
        let messages = staging.scratch()?;
        let ffmpeg = Command::new("ffmpeg")
            .args("-y -loglevel error -f rawvideo -pixel_format rgb24".split(' '))
            .args(["-video_size", &format!("{}x{}", size[0], size[1])])
            .args(["-framerate", &fps.to_string(), "-i", "-", "-vf", FILTER])
            .args(ENCODING.split_whitespace())
            .arg(&waiting)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(messages.try_clone().map_err(|e| staging.failed(&e))?)
            .spawn()
            .map_err(|error| {
                let cause = match error.kind() {
                    io::ErrorKind::NotFound => "is not on the PATH".to_owned(),
                    _ => format!("did not start ({error})"),
                };
                Error::Output(format!(
                    "an .mp4 needs ffmpeg, which {cause}. Install it (`apt install ffmpeg`, `brew \
                     install ffmpeg` or `winget install ffmpeg`), or write a .gif or .png instead."
                ))
            })?;
        Ok(Self { ffmpeg, messages, waiting })
    }

    pub fn push(&mut self, rgb: &[u8]) -> Result<()> {
        let input = self.ffmpeg.stdin.as_mut();
        match input.map(|input| input.write_all(rgb)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.failure()),
        }
    }

    /// Ends a clip that was given this many frames.
    pub fn finish(&mut self, staging: &Staging, frames: usize) -> Result<()> {
        // `wait` closes ffmpeg's input, which ends the clip.
        if !self.ffmpeg.wait().is_ok_and(|status| status.success()) {
            return Err(self.failure());
        }
        // Some versions of ffmpeg report success though the disk was full.
        match frames_in(&self.waiting) {
            found if found == frames => Ok(()),
            found => Err(staging.failed(&format!("only {found} of the clip's {frames} frames can be read back"))),
        }
    }

    fn failure(&mut self) -> Error {
        let _ = self.ffmpeg.wait();
        let mut said = Vec::new();
        let _ = self.messages.rewind();
        let _ = self.messages.read_to_end(&mut said);
        Error::Output(format!(
            "ffmpeg could not write the clip. Check that it has the libx264 encoder and that the \
             disk has room, or write a .gif or .png instead. It said:\n{}",
            String::from_utf8_lossy(&said).trim()
        ))
    }
}

/// How many frames a clip holds; none if it is damaged.
fn frames_in(clip: &Path) -> usize {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-loglevel", "error", "-xerror", "-i"]).arg(clip).args(["-c", "copy", "-f", "framecrc", "-"]);
    let listing = ffmpeg.output().ok().filter(|output| output.status.success());
    // A line for each frame follows some comments.
    listing.map_or(0, |it| String::from_utf8_lossy(&it.stdout).lines().filter(|line| !line.starts_with('#')).count())
}

impl Drop for Mp4 {
    fn drop(&mut self) {
        let _ = self.ffmpeg.kill();
        let _ = self.ffmpeg.wait();
    }
}
