//! Fits a long clip to a few morph targets.
//!
//! The frames are rows of a matrix X, too large to hold. Subspace iteration finds the curves over
//! time W (orthonormal) that leave the least of it unexplained, reading X a row at a time; the
//! shapes that go with them are Wᵀ X, for positions and normals alike.
//!
//! Blender and Unity clamp weights to 0..1. So each curve is stretched to that range, and the first
//! target, always fully on, holds the mean shape and makes up for the shift.

use std::io;

use rayon::prelude::*;

const ITERATIONS: usize = 2;

/// Reads one frame, as offsets from the base shape.
pub type Frames<'a> = &'a dyn Fn(usize) -> io::Result<Vec<f32>>;

/// How to blend at most a given number of targets into each frame.
pub struct Fit {
    /// Orthonormal, each with a value a frame; the first is constant.
    curves: Vec<Vec<f32>>,
}

impl Fit {
    pub fn new(positions: Frames, frames: usize, targets: usize) -> io::Result<Self> {
        // A fixed seed: the same command gives the same file.
        let mut random = fastrand::Rng::with_seed(1);
        let noise = |_| (0..frames).map(|_| random.f32() - 0.5).collect();
        let mut fit = Self::spanning(frames, (1..targets).map(noise).collect());
        for _ in 0..ITERATIONS {
            let mut shapes = fit.project(positions)?;
            let mean = shapes.remove(0);
            let shapes = orthonormal(shapes);
            let mut curves = vec![vec![0.0; frames]; shapes.len()];
            for frame in 0..frames {
                let mut row = positions(frame)?;
                add(&mut row, -fit.curves[0][frame], &mean);
                let pairs = curves.par_iter_mut().zip(&shapes);
                pairs.for_each(|(curve, shape)| curve[frame] = dot(&row, shape));
            }
            fit = Self::spanning(frames, curves);
        }
        Ok(fit)
    }

    fn spanning(frames: usize, mut curves: Vec<Vec<f32>>) -> Self {
        curves.insert(0, vec![1.0; frames]);
        Self { curves: orthonormal(curves) }
    }

    /// Each target's weight in each frame, from 0 to 1.
    pub fn weights(&self) -> Vec<Vec<f32>> {
        let varying = self.curves[1..].iter().map(|curve| {
            let (least, span) = range(curve);
            curve.iter().map(|value| (value - least) / span).collect()
        });
        let constant = vec![1.0; self.curves[0].len()];
        std::iter::once(constant).chain(varying).collect()
    }

    /// The targets that, with [`Self::weights`], come nearest to `values`.
    pub fn targets(&self, values: Frames) -> io::Result<Vec<Vec<f32>>> {
        let mut shapes = self.project(values)?;
        let (base, others) = shapes.split_at_mut(1);
        scale(&mut base[0], self.curves[0][0]);
        for (shape, curve) in others.iter_mut().zip(&self.curves[1..]) {
            let (least, span) = range(curve);
            add(&mut base[0], least, shape);
            scale(shape, span);
        }
        Ok(shapes)
    }

    fn project(&self, values: Frames) -> io::Result<Vec<Vec<f32>>> {
        let mut shapes = vec![vec![0.0; values(0)?.len()]; self.curves.len()];
        for frame in 0..self.curves[0].len() {
            let row = values(frame)?;
            let pairs = shapes.par_iter_mut().zip(&self.curves);
            pairs.for_each(|(shape, curve)| add(shape, curve[frame], &row));
        }
        Ok(shapes)
    }
}

/// The farthest that any vertex of any frame is from where the targets put it, in metres.
pub fn worst_error(positions: Frames, targets: &[Vec<f32>], weights: &[Vec<f32>]) -> io::Result<f32> {
    let mut worst = 0.0_f32;
    for frame in 0..weights[0].len() {
        let mut miss = positions(frame)?;
        for (target, weights) in targets.iter().zip(weights) {
            add(&mut miss, -weights[frame], target);
        }
        let distances = miss.as_chunks().0.iter();
        worst = distances.fold(worst, |worst, &d| worst.max(glam::Vec3::from_array(d).length()));
    }
    Ok(worst)
}

/// Gram-Schmidt, twice over for accuracy in f32. Drops vectors that add nothing but rounding.
fn orthonormal(vectors: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
    let mut basis: Vec<Vec<f32>> = Vec::new();
    for mut vector in vectors {
        let before = dot(&vector, &vector).sqrt();
        for unit in basis.iter().chain(&basis) {
            let along = dot(&vector, unit);
            add(&mut vector, -along, unit);
        }
        let length = dot(&vector, &vector).sqrt();
        if length > (1e-6 * before).max(1e-15) {
            scale(&mut vector, 1.0 / length);
            basis.push(vector);
        }
    }
    basis
}

/// The least value, and how far the greatest is above it.
fn range(curve: &[f32]) -> (f32, f32) {
    let least = curve.iter().copied().fold(f32::INFINITY, f32::min);
    let greatest = curve.iter().copied().fold(least, f32::max);
    (least, (greatest - least).max(f32::MIN_POSITIVE))
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Eight separate sums, which the compiler can keep in vector registers.
    let mut sums = [0.0_f64; 8];
    for (a, b) in a.chunks(8).zip(b.chunks(8)) {
        for ((sum, a), b) in sums.iter_mut().zip(a).zip(b) {
            *sum += f64::from(a * b);
        }
    }
    sums.iter().sum::<f64>() as f32
}

fn add(sum: &mut [f32], times: f32, vector: &[f32]) {
    sum.iter_mut().zip(vector).for_each(|(s, v)| *s += times * v);
}

fn scale(vector: &mut [f32], by: f32) {
    vector.iter_mut().for_each(|value| *value *= by);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error_of(positions: Frames, targets: usize) -> f32 {
        let fit = Fit::new(positions, 300, targets).unwrap();
        let weights = fit.weights();
        assert!(weights.len() <= targets);
        assert!(weights.iter().flatten().all(|w| (0.0..=1.0).contains(w)));
        worst_error(positions, &fit.targets(positions).unwrap(), &weights).unwrap()
    }

    #[test]
    fn three_standing_waves_need_three_targets_and_the_mean() {
        let waves = |frame: usize| {
            let height = |x: f32, mode: f32| (x * mode).sin() * (frame as f32 * 0.1 * mode).cos();
            let sum = |x: f32| 0.3 + height(x, 1.0) + 0.1 * height(x, 2.0) + 0.01 * height(x, 3.0);
            Ok((0..90).map(|i| sum(i as f32 * 0.07)).collect())
        };
        let errors = [2, 3, 4, 20].map(|targets| error_of(&waves, targets));
        assert!((0.1..0.2).contains(&errors[0]), "{errors:?}");
        assert!((0.01..0.02).contains(&errors[1]), "{errors:?}");
        assert!(errors[2].max(errors[3]) < 1e-4, "{errors:?}");
    }

    #[test]
    fn a_body_that_never_deforms_fits_exactly() {
        assert_eq!(error_of(&|_| Ok(vec![0.0; 12]), 8), 0.0);
    }
}
