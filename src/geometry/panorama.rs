//! A picture of the light from every direction, laid out by longitude and latitude.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use image::ColorType;

use super::files::Files;
use super::srgb::linear_from_srgb;
use crate::{Error, Result};

/// The width that a panorama is kept at. Only reflections show it, and they are small.
const WIDTH: usize = 512;
/// Far above the sun in any unit, and low enough that sums of it stay finite.
const BRIGHTEST: f32 = 1e12;

/// Twice as wide as high. Its top row is straight up, and its middle looks along −z.
#[derive(Clone)]
pub struct Panorama {
    pub width: usize,
    /// Linear, row by row.
    pub colors: Vec<Vec3>,
}

impl Panorama {
    pub fn load(files: &Files, path: &str) -> Result<Self> {
        let picture = image::load_from_memory(&files.read(path)?).map_err(|error| {
            Error::Input(format!("cannot decode {path} ({error}); give a .hdr picture up to 8192 pixels wide"))
        })?;
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        if width.abs_diff(2 * height) > 1 + width / 50 {
            return Err(Error::Input(format!(
                "{path} has {width}x{height} pixels, so it is not a panorama; \
                 give an equirectangular one, twice as wide as high"
            )));
        }
        let is_linear = picture.color() == ColorType::Rgb32F;
        let picture = picture.into_rgb32f();
        let color = |x: usize, y: usize| {
            let stored = Vec3::from(picture.get_pixel(x as u32, y as u32).0);
            if is_linear { stored.min(Vec3::splat(BRIGHTEST)) } else { linear_from_srgb(stored) }
        };
        let panorama = Self::resampled(WIDTH, [width, height], color);
        match panorama.colors.iter().any(|color| *color != Vec3::ZERO) {
            true => Ok(panorama),
            false => Err(Error::Input(format!("{path} is black all over, so it gives no light; choose another"))),
        }
    }

    pub fn resized(&self, width: usize) -> Self {
        Self::resampled(width, [self.width, self.width / 2], |x, y| self.colors[y * self.width + x])
    }

    /// Each texel is the mean of the pixels under it. The image library's own resizing clamps light to 1.
    fn resampled(width: usize, size: [usize; 2], color: impl Fn(usize, usize) -> Vec3) -> Self {
        let under = |texel: usize, texels: usize, pixels: usize| {
            let first = texel * pixels / texels;
            first..((texel + 1) * pixels / texels).max(first + 1)
        };
        let mean = |texel: usize| {
            let (columns, rows) = (under(texel % width, width, size[0]), under(texel / width, width / 2, size[1]));
            let count = (columns.len() * rows.len()) as f32;
            rows.map(|y| columns.clone().map(|x| color(x, y)).sum::<Vec3>()).sum::<Vec3>() / count
        };
        Self { width, colors: (0..width * width / 2).map(mean).collect() }
    }

    /// The angle of a texel from straight up.
    fn polar_angle(&self, texel: usize) -> f32 {
        TAU * ((texel / self.width) as f32 + 0.5) / self.width as f32
    }

    pub fn direction(&self, texel: usize) -> Vec3 {
        let around = TAU * ((texel % self.width) as f32 + 0.5) / self.width as f32 - PI;
        let (level, height) = self.polar_angle(texel).sin_cos();
        Vec3::new(level * around.sin(), height, -level * around.cos())
    }

    pub fn solid_angle(&self, texel: usize) -> f32 {
        (TAU / self.width as f32).powi(2) * self.polar_angle(texel).sin()
    }
}
