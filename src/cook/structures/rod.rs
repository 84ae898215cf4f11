//! A line of springs that also bends towards straight, as an Euler-Bernoulli beam does.

use std::f64::consts::PI;

use glam::{DVec3, Mat3, Vec3};

use super::elastic::{Elastic, kink};
use super::network::Network;
use crate::cook::binding::{Binding, nearest_particle};
use crate::cook::particles::Particles;
use crate::cook::stiffness::{Live, Spring, Stiffness};

/// The first mode of a free beam, 22.4, times a round section's radius of gyration, a half.
const FIRST_MODE: f64 = 11.2;

#[derive(Clone)]
pub struct Rod {
    pub stretching: Network,
    /// The highest squared frequency of bending for a modulus of 1 Pa.
    pub bending_rate: f64,
    /// m.
    pub radius: f64,
    /// Whether it is at rest as it starts, and not when it is straight.
    pub is_curved: bool,
}

impl Rod {
    /// Whether the next segment goes on from this one. Where it has snapped, one is missing.
    pub fn is_joined_ahead(&self, segment: usize) -> bool {
        let springs = &self.stretching.springs;
        springs.get(segment + 1).is_some_and(|next| next.ends[0] == springs[segment].ends[1])
    }

    /// The first and the last particle of each of its pieces.
    pub fn stretches(&self) -> impl Iterator<Item = [u32; 2]> {
        let pieces = self.stretching.springs.chunk_by(|a, b| a.ends[1] == b.ends[0]);
        pieces.map(|piece| [piece[0].ends[0], piece[piece.len() - 1].ends[1]])
    }
}

impl Elastic for Rod {
    fn edges(&self, diagonals: bool) -> Vec<[u32; 2]> {
        self.stretching.edges(diagonals)
    }

    fn listed(&self) -> Option<&[Spring]> {
        self.stretching.listed()
    }

    fn fit(&self, body: &Particles, live: &Live, s: &mut Stiffness) {
        self.stretching.fit(body, live, s);
        let (m, spacing) = (&live.material, f64::from(body.spacing));
        let span = spacing * (body.rest.len() - 1) as f64;
        let in_bending = m.young / f64::from(m.law.strands);
        s.bend = in_bending * PI * self.radius.powi(4) / 4.0 / spacing.powi(3);
        s.slow_rate = self.bending_rate * in_bending * s.inverse_mass_scale;
        s.slowest = FIRST_MODE * self.radius * (in_bending / m.density).sqrt() / span.powi(2);
    }

    fn energy(&self, rest: &[Vec3], stiffness: &Stiffness, x: &[DVec3], pinned: &[bool]) -> f64 {
        let bent = (1..x.len() - 1).map(|middle| kink(x, pinned, middle, 1));
        self.stretching.energy(rest, stiffness, x, pinned) + stiffness.bend * bent.sum::<f64>() / 2.0
    }

    fn bind(&self, body: &Particles, part: Option<&[u32]>, points: &[Vec3]) -> Vec<Binding> {
        let of_piece = |[first, last]: [u32; 2]| frames(&body.rest[first as usize..=last as usize]);
        let (frames, among) = (self.stretches().flat_map(of_piece).collect::<Vec<_>>(), body.among(part));
        let beside = |&point: &Vec3| {
            let i = nearest_particle(body.rest, &among, point);
            Binding::Rope(i, frames[i as usize].transpose() * (point - body.rest[i as usize]))
        };
        points.iter().map(beside).collect()
    }

    fn sites(&self, body: &Particles) -> Vec<Binding> {
        body.among(None).into_iter().map(|i| Binding::Rope(i, Vec3::ZERO)).collect()
    }
}

/// At each particle: the tangent and two directions across it, carried along without twist
/// (parallel transport). The skinning shader does the same.
pub fn frames(points: &[Vec3]) -> Vec<Mat3> {
    let (mut along, mut across) = (Vec3::X, Vec3::Z);
    let frame = |i: usize| {
        let tangent = (points[(i + 1).min(points.len() - 1)] - points[i.max(1) - 1]).normalize_or_zero();
        across -= (along + tangent) * (across.dot(tangent) / (1.0 + along.dot(tangent)).max(1e-4));
        across = (across - tangent * across.dot(tangent)).normalize_or_zero();
        along = tangent;
        Mat3::from_cols(along, across.cross(along), across)
    };
    (0..points.len()).map(frame).collect()
}
