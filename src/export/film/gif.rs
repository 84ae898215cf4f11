//! Looping GIFs that store only what changes.
//!
//! The palette depends on every frame, so the frames wait on disk and are encoded at the end.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use super::palette::{ColorSample, Palette, UNCHANGED};
use crate::{Error, Result};

/// An ordered dither, in levels of 255. It breaks up bands where the palette is sparse; unlike error
/// diffusion it is the same in every frame, so that still parts stay still and compress.
const DITHER: [[i8; 4]; 4] = [[-2, 0, -1, 1], [1, -1, 2, 0], [-1, 1, -2, 0], [2, 0, 1, -1]];

/// A pixel is drawn again once a channel has drifted further than this, in levels of 255.
const TOLERANCE: u8 = 2;

pub struct Gif {
    spool: File,
    size: [u16; 2],
    fps: f64,
    frames: usize,
    previous: Vec<[u8; 3]>,
    /// Sampled apart, so that neither a long clip nor a large backdrop starves the other.
    backdrop: ColorSample,
    moving: ColorSample,
}

impl Gif {
    pub fn new(spool: File, size: [u32; 2], fps: f64) -> Result<Self> {
        let [Ok(width), Ok(height)] = size.map(u16::try_from) else {
            let message = "a GIF is at most 65535 pixels a side: choose a smaller --size";
            return Err(Error::Input(message.into()));
        };
        Ok(Self {
            spool,
            size: [width, height],
            fps,
            frames: 0,
            previous: Vec::new(),
            backdrop: ColorSample::new(),
            moving: ColorSample::new(),
        })
    }

    pub fn push(&mut self, colors: Vec<[u8; 3]>) -> io::Result<()> {
        self.spool.write_all(colors.as_flattened())?;
        for (pixel, &color) in colors.iter().enumerate() {
            match self.previous.get(pixel) {
                None => self.backdrop.offer(color),
                Some(&before) if differs(before, color) => self.moving.offer(color),
                Some(_) => {}
            }
        }
        self.previous = colors;
        self.frames += 1;
        Ok(())
    }

    pub fn encode(mut self, file: impl Write) -> io::Result<()> {
        let samples = [self.backdrop.into_colors(), self.moving.into_colors()].concat();
        let mut canvas = Canvas {
            palette: Palette::fit(&samples),
            width: self.size[0].into(),
            drawn: vec![None; self.previous.len()],
        };
        let mut encoder =
            gif::Encoder::new(file, self.size[0], self.size[1], &canvas.palette.bytes()).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        // Delays are whole hundredths of a second; rounding the clock keeps the duration right.
        let clock = |frame: usize| (frame as f64 * 100.0 / self.fps).round();
        let mut colors = self.previous;
        self.spool.rewind()?;
        for index in 0..self.frames {
            self.spool.read_exact(colors.as_flattened_mut())?;
            let mut frame = canvas.update(&colors);
            frame.delay = (clock(index + 1) - clock(index)) as u16;
            encoder.write_frame(&frame).map_err(io::Error::other)?;
        }
        encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}

/// What a player shows so far.
struct Canvas {
    palette: Palette,
    width: usize,
    /// The true colour that each pixel was last drawn for, and the index that it got.
    drawn: Vec<Option<([u8; 3], u8)>>,
}

impl Canvas {
    /// The smallest rectangle that brings the canvas up to `colors`.
    fn update(&mut self, colors: &[[u8; 3]]) -> gif::Frame<'static> {
        let mut indices = vec![UNCHANGED; colors.len()];
        let mut changed: Option<[usize; 4]> = None;
        for (pixel, (&color, drawn)) in colors.iter().zip(&mut self.drawn).enumerate() {
            if drawn.is_some_and(|(before, _)| !differs(before, color)) {
                continue;
            }
            let (x, y) = (pixel % self.width, pixel / self.width);
            let mut index = self.palette.index(color);
            if !self.palette.is_close(index, color) {
                index = self.palette.index(color.map(|level| level.saturating_add_signed(DITHER[y % 4][x % 4])));
            }
            if drawn.replace((color, index)).map(|(_, shown)| shown) != Some(index) {
                indices[pixel] = index;
                let [left, top, right, _] = changed.unwrap_or([x, y, x, y]);
                changed = Some([left.min(x), top, right.max(x), y]);
            }
        }
        let [left, top, right, bottom] = changed.unwrap_or_default();
        let rows = (top..=bottom).flat_map(|y| &indices[y * self.width..][left..=right]);
        gif::Frame {
            left: left as u16,
            top: top as u16,
            width: (right - left + 1) as u16,
            height: (bottom - top + 1) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: rows.copied().collect(),
            ..Default::default()
        }
    }
}

fn differs(a: [u8; 3], b: [u8; 3]) -> bool {
    a.iter().zip(b).any(|(a, b)| a.abs_diff(b) > TOLERANCE)
}

#[cfg(test)]
mod tests {
    use image::AnimationDecoder;

    use super::*;

    /// A grey gradient, with a green spot that appears after the first frame and moves.
    fn picture(frame: u32) -> Vec<[u8; 3]> {
        let color = |pixel: u32| match (pixel % 96, pixel / 96) {
            (x, 30..36) if frame > 0 && x / 3 == frame => [20, 220, 40],
            (x, y) => [(60 + x + y) as u8; 3],
        };
        (0..96 * 64).map(color).collect()
    }

    fn clip(frames: u32) -> Vec<u8> {
        let mut gif = Gif::new(tempfile::tempfile().unwrap(), [96, 64], 30.0).unwrap();
        (0..frames).for_each(|frame| gif.push(picture(frame)).unwrap());
        let mut bytes = Vec::new();
        gif.encode(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn a_player_shows_every_frame_in_its_colours_and_on_time() {
        let decoder = image::codecs::gif::GifDecoder::new(io::Cursor::new(clip(30))).unwrap();
        let frames = decoder.into_frames().collect_frames().unwrap();
        let milliseconds: u32 = frames.iter().map(|f| f.delay().numer_denom_ms().0).sum();
        assert_eq!((frames.len(), milliseconds), (30, 1000));
        for (index, frame) in frames.iter().enumerate() {
            for (shown, meant) in frame.buffer().pixels().zip(picture(index as u32)) {
                let error = (0..3).map(|c| shown[c].abs_diff(meant[c])).max().unwrap();
                assert!(error <= 6 && shown[3] == 255, "{shown:?} for {meant:?}");
            }
        }
    }

    #[test]
    fn a_still_backdrop_is_stored_once() {
        assert!(clip(30).len() < 2 * clip(1).len());
    }
}
