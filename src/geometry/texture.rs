//! A picture that a surface is wrapped in.

use std::sync::Arc;

use image::RgbaImage;

#[derive(Debug, Clone, PartialEq)]
pub struct Texture {
    /// In sRGB.
    pub image: Arc<RgbaImage>,
    pub sampler: Sampler,
}

impl Texture {
    /// Whether the two are one, which is quicker to tell than whether they are equal.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image) && self.sampler == other.sampler
    }
}

/// How a colour is looked up in a picture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Sampler {
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// Seen from close by, its pixels are squares and are not blended.
    pub is_pixelated: bool,
}

/// What lies beyond a picture's edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    /// The colour of the edge.
    Clamp,
}
