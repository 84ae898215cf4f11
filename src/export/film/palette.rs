//! One palette for a whole clip, so that colours do not flicker from frame to frame.

use color_quant::NeuQuant;
use glam::Vec3;
use rayon::prelude::*;

/// The index that leaves a pixel as the frame before drew it.
pub const UNCHANGED: u8 = 255;

const SAMPLES: usize = 1 << 16;
const REFINEMENTS: usize = 6;

/// An even sample of the colours offered, of a fixed size however many they are.
pub struct ColorSample {
    kept: Vec<[u8; 3]>,
    offered: u64,
    random: fastrand::Rng,
}

impl ColorSample {
    pub fn new() -> Self {
        Self {
            kept: Vec::new(),
            offered: 0,
            // A fixed seed: the same command gives the same file.
            random: fastrand::Rng::with_seed(1),
        }
    }

    pub fn offer(&mut self, color: [u8; 3]) {
        self.offered += 1;
        if self.kept.len() < SAMPLES {
            self.kept.push(color);
        } else if let Some(slot) = self.kept.get_mut(self.random.u64(..self.offered) as usize) {
            *slot = color;
        }
    }

    pub fn into_colors(self) -> Vec<[u8; 3]> {
        self.kept
    }
}

/// 255 colours, and the nearest of them to any other.
pub struct Palette {
    colors: Vec<Vec3>,
    /// For each 24-bit colour, its index plus one, or 0 until it is first asked for.
    known: Vec<u8>,
}

impl Palette {
    /// NeuQuant places the colours, and rounds of k-means then centre each on its own samples.
    pub fn fit(samples: &[[u8; 3]]) -> Self {
        let rgba: Vec<u8> = samples.iter().flat_map(|c| [c[0], c[1], c[2], 255]).collect();
        let first = NeuQuant::new(1, UNCHANGED.into(), &rgba).color_map_rgb();
        let mut colors: Vec<Vec3> = first.as_chunks().0.iter().copied().map(point).collect();
        let samples: Vec<Vec3> = samples.iter().copied().map(point).collect();
        for _ in 0..REFINEMENTS {
            refine(&mut colors, &samples);
        }
        Self { colors: colors.into_iter().map(Vec3::round).collect(), known: vec![0; 1 << 24] }
    }

    pub fn index(&mut self, color: [u8; 3]) -> u8 {
        let known = &mut self.known[u32::from_le_bytes([color[0], color[1], color[2], 0]) as usize];
        if *known == 0 {
            *known = nearest(&self.colors, point(color)).0 as u8 + 1;
        }
        *known - 1
    }

    /// Whether the colour at `index` is within a level of `color` in every channel.
    pub fn is_close(&self, index: u8, color: [u8; 3]) -> bool {
        self.colors[usize::from(index)].abs_diff_eq(point(color), 1.0)
    }

    /// Red, green and blue for all 256 indices.
    pub fn bytes(&self) -> Vec<u8> {
        let channels = self.colors.iter().flat_map(Vec3::to_array);
        channels.map(|value| value as u8).chain([0; 3]).collect()
    }
}

/// Moves each colour to the mean of its samples, and unused ones to the samples served worst.
fn refine(colors: &mut [Vec3], samples: &[Vec3]) {
    let mut matches: Vec<_> = samples.par_iter().map(|&sample| (nearest(colors, sample), sample)).collect();
    let mut sums = vec![(Vec3::ZERO, 0.0); colors.len()];
    for &((index, _), sample) in &matches {
        sums[index] = (sums[index].0 + sample, sums[index].1 + 1.0);
    }
    matches.sort_by(|a, b| b.0.1.total_cmp(&a.0.1));
    matches.dedup_by_key(|(_, sample)| *sample);
    let mut worst_served = matches.into_iter().map(|(_, sample)| sample);
    for (color, (sum, count)) in colors.iter_mut().zip(sums) {
        if count > 0.0 {
            *color = sum / count;
        } else if let Some(sample) = worst_served.next() {
            *color = sample;
        }
    }
}

fn point(color: [u8; 3]) -> Vec3 {
    Vec3::from_array(color.map(f32::from))
}

/// The index of the nearest colour, and its squared distance.
fn nearest(colors: &[Vec3], to: Vec3) -> (usize, f32) {
    let mut best = (0, f32::INFINITY);
    for (index, color) in colors.iter().enumerate() {
        let distance = color.distance_squared(to);
        if distance < best.1 {
            best = (index, distance);
        }
    }
    best
}
