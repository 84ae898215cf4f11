//! Pictures and clips, in the format that the file's extension names.

mod gif;
mod mp4;
mod palette;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use image::ExtendedColorType::{self, Rgb8, Rgba8};
use image::RgbaImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use self::gif::Gif;
use self::mp4::Mp4;
use super::{Numbered, Staging};
use crate::{Error, Result};

/// What `wobble render` can write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Picture,
    NumberedPictures,
    Gif,
    Mp4,
}

impl Format {
    /// A PNG is a sequence when it has a duration or its name plainly asks for numbers.
    pub fn of(path: &Path, has_duration: bool) -> Result<Self> {
        match super::extension(path).as_str() {
            "png" if has_duration || Numbered::new(path).asks_for_numbers => Ok(Self::NumberedPictures),
            "png" => Ok(Self::Picture),
            "gif" => Ok(Self::Gif),
            "mp4" => Ok(Self::Mp4),
            _ => Err(Error::Input(format!(
                "cannot render to {}: end the name in .png, .gif or .mp4. For meshes, use `wobble \
                 bake`.",
                path.display()
            ))),
        }
    }

    /// Refuses a frame rate that players would not honour.
    pub fn check_fps(self, fps: f64) -> Result<()> {
        /// Browsers slow a delay under 2/100 s down to 10/100 s.
        const MAX_GIF_FPS: f64 = 50.0;
        if self == Self::Gif && fps > MAX_GIF_FPS {
            return Err(Error::Input(format!(
                "players show a GIF at no more than {MAX_GIF_FPS} frames a second: lower --fps, or write an .mp4"
            )));
        }
        Ok(())
    }

    /// Refuses a transparent background that it would lose.
    pub fn check_alpha(self, is_transparent: bool) -> Result<()> {
        if is_transparent && matches!(self, Self::Gif | Self::Mp4) {
            return Err(Error::Input(
                "only a PNG keeps a transparent background; for a clip, write numbered ones, as in `-o f_####.png`"
                    .into(),
            ));
        }
        Ok(())
    }
}

enum Encoder {
    Picture(PathBuf),
    Numbered(Numbered),
    Gif(Gif, PathBuf),
    Mp4(Mp4),
}

/// Takes pictures of one size, and on [`Self::finish`] replaces the output with them.
pub struct Film {
    // Declared first: ffmpeg must end before its folder is removed.
    encoder: Encoder,
    staging: Staging,
    frames: usize,
    /// Whether PNGs get an alpha channel.
    pub keeps_alpha: bool,
}

impl Film {
    pub fn create(path: &Path, format: Format, size: [u32; 2], fps: f64, inputs: &[PathBuf]) -> Result<Self> {
        let mut staging = Staging::beside(path, inputs)?;
        if format != Format::NumberedPictures {
            staging.check(path)?;
        }
        let encoder = match format {
            Format::Picture => Encoder::Picture(path.to_owned()),
            Format::NumberedPictures => Encoder::Numbered(Numbered::new(path)),
            Format::Gif => Encoder::Gif(Gif::new(staging.scratch()?, size, fps)?, path.to_owned()),
            Format::Mp4 => Encoder::Mp4(Mp4::start(&mut staging, path, size, fps)?),
        };
        Ok(Self { encoder, staging, frames: 0, keeps_alpha: false })
    }

    pub fn push(&mut self, picture: &RgbaImage) -> Result<()> {
        let colors: Vec<[u8; 3]> = picture.pixels().map(|p| [p[0], p[1], p[2]]).collect();
        let staging = &mut self.staging;
        let (bytes, layout) =
            if self.keeps_alpha { (&picture.as_raw()[..], Rgba8) } else { (colors.as_flattened(), Rgb8) };
        let png = |file: &mut io::BufWriter<_>| write_png(file, bytes, layout, picture.dimensions());
        match &mut self.encoder {
            Encoder::Picture(path) => staging.write(path, png)?,
            Encoder::Numbered(names) => staging.write(&names.path(self.frames), png)?,
            Encoder::Gif(gif, _) => gif.push(colors).map_err(|error| staging.failed(&error))?,
            Encoder::Mp4(mp4) => mp4.push(colors.as_flattened())?,
        }
        self.frames += 1;
        Ok(())
    }

    /// Puts the files in place and returns any warnings.
    pub fn finish(mut self) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        match self.encoder {
            Encoder::Picture(_) => {}
            Encoder::Numbered(names) => warnings.extend(names.leftovers(self.frames)),
            Encoder::Gif(gif, path) => self.staging.write(&path, |file| gif.encode(file))?,
            Encoder::Mp4(mut mp4) => mp4.finish(&self.staging, self.frames)?,
        }
        self.staging.commit()?;
        Ok(warnings)
    }
}

fn write_png(file: impl Write, bytes: &[u8], layout: ExtendedColorType, (width, height): (u32, u32)) -> io::Result<()> {
    let encoder = PngEncoder::new_with_quality(file, CompressionType::Default, FilterType::Adaptive);
    image::ImageEncoder::write_image(encoder, bytes, width, height, layout).map_err(io::Error::other)
}
