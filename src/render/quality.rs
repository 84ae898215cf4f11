//! How much work goes into a picture. Every quality has the same passes; they differ in sizes, taps and shortcuts.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::shading::Tier;

/// Each turn by this share of a circle lands in the largest gap that the earlier ones have left.
const GOLDEN_TURN: f64 = 0.381_966_011_250_105;
/// The same for points in a square (the R2 sequence).
const GOLDEN_STEP: DVec2 = DVec2::new(0.754_877_666_246_693, 0.569_840_290_998_053);
/// Pixels over which the samples move the picture. More, on top of multisampling, would blur it.
const JITTER: f64 = 0.7;
/// The directions of the sky that one sample has shadow maps for.
pub const SKY_MAPS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    /// Grainier and quicker, for a window on a software driver.
    Draft,
    Standard,
    /// One of many pictures whose mean is the final one.
    Sample(Sample),
}

/// Each sample has the lamp, the sky and the pixels' centres in slightly different places.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sample {
    pub index: u32,
    pub count: u32,
}

impl Quality {
    /// The taps that find the casters of a shadow, that soften it, that look for a horizon, and that blur.
    pub(super) fn taps(self) -> [i32; 4] {
        match self {
            Self::Draft => [4, 8, 2, 2],
            Self::Standard => [16, 48, 8, 10],
            Self::Sample(_) => [4, 6, 3, 3],
        }
    }

    /// How many pixels of the picture lie along one of the layers that are drawn before it.
    pub(super) fn coarseness(self) -> u32 {
        if self == Self::Draft { 2 } else { 1 }
    }

    pub(super) fn tier(self) -> Tier {
        match self {
            Self::Draft => Tier::Draft,
            Self::Standard => Tier::Standard,
            Self::Sample(_) => Tier::Sampled,
        }
    }

    pub(super) fn sample(self) -> Option<Sample> {
        if let Self::Sample(sample) = self { Some(sample) } else { None }
    }
}

impl Sample {
    /// From 0 to 1, evenly over the samples.
    fn share(self) -> f64 {
        (f64::from(self.index) + 0.5) / f64::from(self.count)
    }

    /// From 0 to 1, and far from that of the samples before.
    pub(super) fn turn(self) -> f64 {
        (f64::from(self.index) * GOLDEN_TURN).fract()
    }

    /// In pixels.
    pub(super) fn jitter(self) -> DVec2 {
        JITTER * ((0.5 + f64::from(self.index) * GOLDEN_STEP).fract() - 0.5)
    }

    /// Towards a point of a lamp whose angular radius has the tangent `size`.
    pub(super) fn on_lamp(self, to_lamp: DVec3, size: f64) -> DVec3 {
        let (across, along) = to_lamp.any_orthonormal_pair();
        let offset = size * self.share().sqrt() * DVec2::from_angle(TAU * self.turn());
        (to_lamp + offset.x * across + offset.y * along).normalize()
    }

    /// One direction from each band of the sky. Bands of equal height have equal areas.
    pub(super) fn on_sky(self) -> [DVec3; SKY_MAPS] {
        std::array::from_fn(|band| {
            let height = (band as f64 + self.share()) / SKY_MAPS as f64;
            let way = DVec2::from_angle(TAU * (self.turn() + band as f64 * GOLDEN_TURN));
            let level = way * (1.0 - height * height).sqrt();
            DVec3::new(level.x, height, level.y)
        })
    }
}
