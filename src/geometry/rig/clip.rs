//! Keyframed animation, interpolated as appendix C of the glTF 2.0 specification says.

use std::ops::Range;

use glam::{DQuat, DVec3, DVec4};

use super::posture::Posture;
use crate::geometry::easing::smoothstep;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Interpolation {
    Step,
    Linear,
    /// A cubic Hermite spline.
    Cubic,
}

/// What a channel changes.
#[derive(Debug, Clone, PartialEq)]
pub enum Property {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    /// Of these morph targets.
    Weights(Range<usize>),
}

impl Property {
    /// The numbers in one value.
    pub fn width(&self) -> usize {
        match self {
            Self::Translation(_) | Self::Scale(_) => 3,
            Self::Rotation(_) => 4,
            Self::Weights(morphs) => morphs.len(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Channel {
    pub property: Property,
    pub interpolation: Interpolation,
    /// s. There is at least one, and they never fall.
    pub times: Vec<f32>,
    /// A value for each time. On a spline, the slope into it comes before it, and the slope out of it after.
    pub values: Vec<f32>,
}

#[derive(Debug, Clone)]
pub struct Clip {
    /// It may be empty.
    pub name: String,
    pub channels: Vec<Channel>,
}

impl Channel {
    /// One of the runs of numbers in `values`.
    fn run(&self, index: usize) -> impl Iterator<Item = f64> {
        let width = self.property.width();
        self.values[index * width..][..width].iter().map(|&number| number.into())
    }

    fn value(&self, key: usize) -> Vec<f64> {
        self.run(if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key }).collect()
    }

    /// It holds its first value before its first key, and its last after its last.
    fn at(&self, time: f64) -> Vec<f64> {
        // Compared as the file's own floats, so that a step at 0.1 s has been taken at 0.1 s.
        let next = self.times.partition_point(|&key| key <= time as f32);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return self.value(next.saturating_sub(1));
        }
        let (from, to) = (self.value(next - 1), self.value(next));
        let span = f64::from(self.times[next] - self.times[next - 1]);
        let t = ((time - f64::from(self.times[next - 1])) / span).clamp(0.0, 1.0);
        if self.interpolation == Interpolation::Cubic {
            let eased = smoothstep(t);
            let (leaving, arriving) = (span * t * (1.0 - t) * (1.0 - t), span * t * t * (t - 1.0));
            let slopes = self.run(3 * next - 1).zip(self.run(3 * next)).map(|(a, b)| a * leaving + b * arriving);
            return from.iter().zip(to).zip(slopes).map(|((a, b), slope)| a + (b - a) * eased + slope).collect();
        }
        match self.property {
            Property::Rotation(_) => rotation(&from).slerp(rotation(&to), t).to_array().into(),
            _ => from.iter().zip(to).map(|(a, b)| a + (b - a) * t).collect(),
        }
    }
}

fn rotation(numbers: &[f64]) -> DQuat {
    DVec4::from_slice(numbers).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

impl Clip {
    /// The time of its last key, s.
    pub fn duration(&self) -> f64 {
        self.channels.iter().filter_map(|channel| channel.times.last()).fold(0.0, |a, &b| f64::from(b).max(a))
    }

    /// `rest` with what it changes, at a time in seconds.
    pub fn at(&self, rest: &Posture, time: f64) -> Posture {
        let mut posture = rest.clone();
        for channel in &self.channels {
            let value = channel.at(time);
            match &channel.property {
                Property::Translation(node) => posture.nodes[*node].translation = DVec3::from_slice(&value),
                Property::Rotation(node) => posture.nodes[*node].rotation = rotation(&value),
                Property::Scale(node) => posture.nodes[*node].scale = DVec3::from_slice(&value),
                Property::Weights(morphs) => {
                    posture.weights[morphs.clone()].iter_mut().zip(value).for_each(|(own, new)| *own = new as f32);
                }
            }
        }
        posture
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weight(interpolation: Interpolation, values: &[f32], time: f64) -> f64 {
        let (times, values) = (vec![1.0, 3.0], values.into());
        Channel { property: Property::Weights(0..1), interpolation, times, values }.at(time)[0]
    }

    #[test]
    fn each_interpolation_follows_its_curve_and_holds_its_ends() {
        let times = [0.0, 1.0, 1.5, 3.0, 9.0];
        assert_eq!(times.map(|t| weight(Interpolation::Step, &[2.0, 6.0], t)), [2.0, 2.0, 2.0, 6.0, 6.0]);
        assert_eq!(times.map(|t| weight(Interpolation::Linear, &[2.0, 6.0], t)), [2.0, 2.0, 3.0, 6.0, 6.0]);
        // The values and slopes of t³, which a cubic spline gives exactly. The outer slopes do not count.
        let cube = [99.0, 1.0, 3.0, 27.0, 27.0, 99.0];
        assert_eq!(times.map(|t| weight(Interpolation::Cubic, &cube, t)), [1.0, 1.0, 3.375, 27.0, 27.0]);
    }

    #[test]
    fn a_rotation_takes_the_short_way_at_a_steady_rate() {
        let end = -DQuat::from_rotation_y(2.0).as_quat();
        let (times, values) = (vec![0.0, 1.0], [[0.0, 0.0, 0.0, 1.0], end.to_array()].concat());
        let channel = Channel { property: Property::Rotation(0), interpolation: Interpolation::Linear, times, values };
        assert!(rotation(&channel.at(0.25)).angle_between(DQuat::from_rotation_y(0.5)) < 1e-6);
    }
}
