//! Fits a clip to a few rigid bones with skin weights (Le and Deng 2012, "Smooth skinning decomposition with rigid
//! bones").
//!
//! The vertices are first sorted into clusters that each move nearly rigidly. Then the weights and the bones' motions
//! are improved in turn, each by least squares with the other held.

use glam::{Affine3A, DMat3, DQuat, DVec3, Quat, Vec3, Vec3A};
use rayon::prelude::*;

use super::rotation::best_rotation;
use crate::geometry::outer;

/// The bones that carry one vertex. Every engine takes this many.
pub const MAX_WEIGHTS: usize = 4;
/// Rounds of sorting after each split of the clusters, and of improving at the end. More gain little.
const SORTING_ROUNDS: usize = 3;
const FITTING_ROUNDS: usize = 12;
/// Sweeps over the pairs of a vertex's bones.
const WEIGHT_SWEEPS: usize = 16;
/// A bone's rotation is found to this many radians.
const SETTLED: f64 = 1e-5;

/// A vertex's bones, with weights that sum to 1.
pub type Weights = Vec<(usize, f32)>;

pub struct Skeleton {
    /// For each vertex.
    pub weights: Vec<Weights>,
    /// For each frame and bone: what it does to the vertices at rest.
    pub motions: Vec<Vec<Affine3A>>,
}

/// The vertices at rest, and in each frame.
pub struct Samples<'a> {
    pub rest: &'a [Vec3],
    pub frames: &'a [Vec<Vec3>],
}

impl Skeleton {
    /// With at most this many bones.
    pub fn fit(samples: &Samples, bones: usize) -> Self {
        let weights = vec![vec![(0, 1.0)]; samples.rest.len()];
        let mut skeleton = Self { weights, motions: vec![vec![Affine3A::IDENTITY]; samples.frames.len()] };
        skeleton.move_bones(samples);
        while skeleton.count() < bones && skeleton.split(samples, bones) {
            for _ in 0..SORTING_ROUNDS {
                skeleton.move_bones(samples);
                skeleton.weigh(samples, 1);
            }
        }
        for _ in 0..FITTING_ROUNDS {
            skeleton.weigh(samples, MAX_WEIGHTS);
            skeleton.move_bones(samples);
        }
        skeleton.drop_idle_bones();
        skeleton
    }

    pub fn count(&self) -> usize {
        self.motions[0].len()
    }

    /// How far each vertex is from its place in each frame.
    fn misses(&self, samples: &Samples, vertex: usize) -> impl Iterator<Item = f32> {
        let (rest, weights) = (samples.rest[vertex], &self.weights[vertex]);
        let frames = self.motions.iter().zip(samples.frames);
        frames.map(move |(motions, frame)| skinned(motions, weights, rest).distance(frame[vertex].into()))
    }

    /// The farthest that any vertex of any frame is from where the bones put it.
    pub fn worst_error(&self, samples: &Samples) -> f32 {
        let worst = |vertex| self.misses(samples, vertex).fold(0.0, f32::max);
        (0..samples.rest.len()).into_par_iter().map(worst).reduce(|| 0.0, f32::max)
    }

    /// The middle of what a bone carries, at rest.
    pub fn middle_of(&self, bone: usize, rest: &[Vec3]) -> Vec3 {
        let shares = self.weights.iter().zip(rest).filter_map(|(weights, point)| Some((share(weights, bone)?, *point)));
        let (total, sum) = shares.fold((0.0, Vec3::ZERO), |(total, sum), (share, p)| (total + share, sum + p * share));
        sum / total
    }

    /// Cuts the worst half of the clusters in two, up to `bones` in all. Returns whether it could cut any.
    fn split(&mut self, samples: &Samples, bones: usize) -> bool {
        let error = |vertex| self.misses(samples, vertex).map(|miss| miss * miss).sum();
        let errors: Vec<f32> = (0..samples.rest.len()).into_par_iter().map(error).collect();
        let (before, mut clusters) = (self.count(), vec![Vec::new(); self.count()]);
        self.weights.iter().enumerate().for_each(|(vertex, weights)| clusters[weights[0].0].push(vertex));
        let total = |cluster: &Vec<usize>| cluster.iter().map(|&vertex| errors[vertex]).sum::<f32>();
        clusters.sort_by(|a, b| total(b).total_cmp(&total(a)));
        for cluster in clusters.iter().take(before.div_ceil(2).min(bones - before)) {
            let Some(&worst) = cluster.iter().max_by(|&&a, &&b| errors[a].total_cmp(&errors[b])) else { continue };
            let distance = |vertex: usize| samples.rest[vertex].distance(samples.rest[worst]);
            let mean = cluster.iter().map(|&vertex| distance(vertex)).sum::<f32>() / cluster.len() as f32;
            if mean > 0.0 {
                let (old, new) = (self.weights[worst][0].0, self.count());
                cluster.iter().filter(|&&it| distance(it) < mean).for_each(|&it| self.weights[it] = vec![(new, 1.0)]);
                self.motions.iter_mut().for_each(|motions| motions.push(motions[old]));
            }
        }
        self.count() > before
    }

    /// Moves each bone in turn to where it best makes up for what the others leave.
    fn move_bones(&mut self, samples: &Samples) {
        let mut carried = vec![Vec::new(); self.count()];
        for (vertex, weights) in self.weights.iter().enumerate() {
            weights.iter().for_each(|&(bone, weight)| carried[bone].push((vertex, f64::from(weight))));
        }
        self.motions.par_iter_mut().zip(samples.frames).for_each(|(motions, frame)| {
            for (bone, carried) in carried.iter().enumerate().filter(|(_, carried)| !carried.is_empty()) {
                let (mut total, mut from, mut to, mut moments) = (0.0, DVec3::ZERO, DVec3::ZERO, DMat3::ZERO);
                for &(vertex, weight) in carried {
                    let rest = samples.rest[vertex];
                    let miss = Vec3A::from(frame[vertex]) - skinned(motions, &self.weights[vertex], rest);
                    let wanted = miss.as_dvec3() + motions[bone].transform_point3(rest).as_dvec3() * weight;
                    total += weight * weight;
                    from += rest.as_dvec3() * (weight * weight);
                    to += wanted * weight;
                    moments += outer(wanted * weight, rest.as_dvec3());
                }
                let guess = Quat::from_affine3a(&motions[bone]).as_dquat().normalize();
                let turn: DQuat = best_rotation(moments - outer(to, from / total), guess, SETTLED);
                motions[bone] =
                    Affine3A::from_rotation_translation(turn.as_quat(), ((to - turn * from) / total).as_vec3());
            }
        });
    }

    /// Gives each vertex the best weights that can be found greedily on at most `limit` bones.
    fn weigh(&mut self, samples: &Samples, limit: usize) {
        let (motions, count) = (&self.motions, self.count());
        self.weights.par_iter_mut().enumerate().for_each(|(vertex, weights)| {
            let rest = Vec3A::from(samples.rest[vertex]);
            let misses = |bone: usize| -> Vec<Vec3A> {
                let frames = motions.iter().zip(samples.frames);
                frames
                    .map(|(motions, frame)| motions[bone].transform_point3a(rest) - Vec3A::from(frame[vertex]))
                    .collect()
            };
            *weights = best_blend(&(0..count).map(misses).collect::<Vec<_>>(), limit);
        });
    }

    fn drop_idle_bones(&mut self) {
        let used: Vec<usize> =
            (0..self.count()).filter(|&bone| self.weights.iter().any(|it| share(it, bone).is_some())).collect();
        self.motions.iter_mut().for_each(|motions| *motions = used.iter().map(|&bone| motions[bone]).collect());
        self.weights.iter_mut().flatten().for_each(|(bone, _)| *bone = used.partition_point(|other| other < bone));
    }
}

fn share(weights: &Weights, bone: usize) -> Option<f32> {
    weights.iter().find(|(other, _)| *other == bone).map(|(_, weight)| *weight)
}

fn skinned(motions: &[Affine3A], weights: &Weights, rest: Vec3) -> Vec3A {
    weights.iter().map(|&(bone, weight)| motions[bone].transform_point3a(rest.into()) * weight).sum()
}

fn dot(a: &[Vec3A], b: &[Vec3A]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum()
}

/// The convex blend of at most `limit` of the bones' `misses` that is smallest.
fn best_blend(misses: &[Vec<Vec3A>], limit: usize) -> Weights {
    let squares: Vec<f32> = misses.iter().map(|miss| dot(miss, miss)).collect();
    let best =
        |gain: &dyn Fn(usize) -> f32| (0..misses.len()).map(|it| (it, gain(it))).max_by(|a, b| a.1.total_cmp(&b.1));
    let mut weights: Weights = best(&|bone| -squares[bone]).map(|(bone, _)| (bone, 1.0)).into_iter().collect();
    for _ in 1..limit {
        let blend = |frame: usize| weights.iter().map(|&(bone, weight)| misses[bone][frame] * weight).sum();
        let blend: Vec<Vec3A> = (0..misses[0].len()).map(blend).collect();
        let own = dot(&blend, &blend);
        // What the best step from the blend towards a bone takes off its square.
        let gain = |bone: usize| {
            let shared = dot(&blend, &misses[bone]);
            let gain = (own - shared).max(0.0).powi(2) / (own - 2.0 * shared + squares[bone]);
            if gain.is_finite() && share(&weights, bone).is_none() { gain } else { 0.0 }
        };
        let Some((bone, _)) = best(&gain).filter(|(_, gain)| *gain > 0.0) else { break };
        weights.push((bone, 0.0));
        trade(&mut weights, misses);
    }
    weights.retain(|(_, weight)| *weight > 0.0);
    weights
}

/// Moves weight between each two bones in turn, as far as that helps. The sum stays, and none falls below zero.
fn trade(weights: &mut Weights, misses: &[Vec<Vec3A>]) {
    let row = |&(a, _): &(usize, f32)| weights.iter().map(|&(b, _)| dot(&misses[a], &misses[b])).collect();
    let products: Vec<Vec<f32>> = weights.iter().map(row).collect();
    let pairs = (0..weights.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    for (a, b) in std::iter::repeat_n(pairs, WEIGHT_SWEEPS).flatten() {
        let slope: f32 = weights.iter().enumerate().map(|(k, it)| it.1 * (products[a][k] - products[b][k])).sum();
        let curvature = products[a][a] - 2.0 * products[a][b] + products[b][b];
        if curvature > 0.0 {
            let moved = (slope / curvature).clamp(-weights[b].1, weights[a].1);
            weights[a].1 -= moved;
            weights[b].1 += moved;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A bar along x, whose far half turns about its middle with a soft joint.
    fn elbow() -> (Vec<Vec3>, Vec<Vec<Vec3>>) {
        let point = |i: u32| Vec3::new((i / 4) as f32 / 20.0 - 1.0, (i & 1) as f32 * 0.2, (i & 2) as f32 * 0.1);
        let rest: Vec<Vec3> = (0..164).map(point).collect();
        let bent = |p: &Vec3, angle: f32| p.lerp(Quat::from_rotation_z(angle) * *p, (0.5 + 2.0 * p.x).clamp(0.0, 1.0));
        let frames = (0..12).map(|frame| rest.iter().map(|p| bent(p, 0.1 * frame as f32)).collect()).collect();
        (rest, frames)
    }

    #[test]
    fn an_elbow_is_found_again_as_two_bones() {
        let (rest, frames) = elbow();
        let samples = Samples { rest: &rest, frames: &frames };
        let [one, two] = [1, 2].map(|bones| Skeleton::fit(&samples, bones));
        assert!(one.worst_error(&samples) > 0.1);
        assert!(two.worst_error(&samples) < 0.005, "{}", two.worst_error(&samples));
        for weights in &Skeleton::fit(&samples, 9).weights {
            assert!((1..=MAX_WEIGHTS).contains(&weights.len()) && weights.iter().all(|(_, weight)| *weight > 0.0));
            assert!((weights.iter().map(|(_, weight)| weight).sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }

    #[test]
    fn more_bones_than_places_are_not_made() {
        let (rest, frames) = ([Vec3::X; 3], [vec![Vec3::Y; 3]]);
        let samples = Samples { rest: &rest, frames: &frames };
        let skeleton = Skeleton::fit(&samples, 8);
        assert_eq!((skeleton.count(), skeleton.worst_error(&samples)), (1, 0.0));
    }
}
