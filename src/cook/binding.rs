//! Embedded points: how a vertex or a contact point follows a body's particles, its nodes.

use std::iter::Sum;
use std::ops::Mul;

use glam::Vec3;

use crate::geometry::{Bvh, corners};

/// A weight, or a height as a share of an edge, that is only rounding.
const NEGLIGIBLE: f32 = 1e-4;
/// The squared sine of an angle that leaves a triangle too thin to have a normal.
const SLIVER: f32 = 1e-6;

/// Particle indices count from the body's first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Binding {
    /// At a fixed offset from a particle.
    Particle(u32, Vec3),
    /// The first particles of a cell's four rows, and the place in the cell from 0 to 1.
    Cell([u32; 4], Vec3),
    /// The same with all eight corners, for a cell that a crack has parted from its rows.
    LooseCell([u16; 8], Vec3),
    /// Shares of the two edges from the first corner, and a height along the normal.
    Triangle([u32; 3], Vec3),
    /// The same for a visible vertex, with the tip of the triangle beyond the first edge, whose normal
    /// counts for this many 255ths.
    Hinge([u32; 4], Vec3, u8),
    /// An offset from a rope's particle: along the rope, and two ways across it.
    Rope(u32, Vec3),
    /// An offset from a rigid body's centre of mass, along its principal axes.
    Rigid(Vec3),
}

impl Binding {
    pub fn at(particle: u32) -> Self {
        Self::Particle(particle, Vec3::ZERO)
    }

    /// The particle that it is, if it is one.
    pub fn particle(self) -> Option<u32> {
        match self {
            Self::Particle(particle, offset) if offset == Vec3::ZERO => Some(particle),
            _ => None,
        }
    }

    /// The particles that move it, with their weights.
    pub fn nodes(self) -> impl Iterator<Item = (u32, f32)> {
        (0..8).filter_map(move |k: usize| match self {
            Self::Cell(rows, t) => Some((rows[k >> 1] + (k as u32 & 1), trilinear(k, t))),
            Self::LooseCell(corners, t) => Some((corners[k].into(), trilinear(k, t))),
            Self::Triangle(corners, t) => Some((*corners.get(k)?, [1.0 - t.x - t.y, t.x, t.y][k])),
            Self::Hinge(corners, t, _) => Some((*corners[..3].get(k)?, [1.0 - t.x - t.y, t.x, t.y][k])),
            Self::Particle(particle, _) | Self::Rope(particle, _) => (k == 0).then_some((particle, 1.0)),
            Self::Rigid(_) => (k == 0).then_some((0, 1.0)),
        })
    }

    /// What it gets of a value that each particle has.
    pub fn blend<T: Copy + Mul<f32, Output = T> + Sum>(self, values: &[T]) -> T {
        self.nodes().map(|(i, weight)| values[i as usize] * weight).sum()
    }

    /// The node that moves it most.
    pub fn main_node(self) -> u32 {
        self.nodes().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(particle, _)| particle)
    }

    /// How far it has gone when the particles have gone from `rest` to `now`.
    pub fn displacement(self, rest: &[Vec3], now: &[Vec3]) -> Vec3 {
        self.nodes().map(|(i, weight)| (now[i as usize] - rest[i as usize]) * weight).sum()
    }

    /// The same binding as a plain particle where one carries all of it.
    pub fn simplified(self) -> Self {
        let lifted = match self {
            Self::Triangle(_, place) => place.z != 0.0,
            Self::Cell(..) | Self::LooseCell(..) => false,
            _ => return self,
        };
        let mut nodes = self.nodes().filter(|(_, weight)| weight.abs() > NEGLIGIBLE);
        match (nodes.next(), nodes.next()) {
            (Some((particle, _)), None) if !lifted => Self::at(particle),
            _ => self,
        }
    }

    /// Binds `point` to a triangle of particles, exactly, wherever it lies.
    pub fn on_triangle(rest: &[Vec3], triangle: [u32; 3], point: Vec3) -> Self {
        let [a, b, c] = corners(rest, triangle);
        let (ab, ac, ap) = (b - a, c - a, point - a);
        let normal = ab.cross(ac);
        let area = normal.length_squared();
        if area <= SLIVER * ab.length_squared() * ac.length_squared() {
            return Self::Particle(triangle[0], ap);
        }
        let height = ap.dot(normal) / area.sqrt();
        let height = if height.abs() < NEGLIGIBLE * ab.length() { 0.0 } else { height };
        let place = Vec3::new(ap.cross(ac).dot(normal) / area, ab.cross(ap).dot(normal) / area, height);
        Self::Triangle(triangle, place).simplified()
    }
}

/// The weight of a cell's corner at a place in it.
fn trilinear(corner: usize, place: Vec3) -> f32 {
    let side = |bit: usize, t: f32| if corner & bit == 0 { 1.0 - t } else { t };
    side(1, place.x) * side(2, place.y) * side(4, place.z)
}

/// Binds each point to the nearest triangle of particles.
pub fn on_nearest_triangles(rest: &[Vec3], triangles: &[[u32; 3]], points: &[Vec3]) -> Vec<Binding> {
    let tree = Bvh::new(rest, triangles);
    points.iter().map(|&p| Binding::on_triangle(rest, triangles[tree.closest(p).triangle as usize], p)).collect()
}

/// The one of `among` that is nearest to `point`.
pub fn nearest_particle(rest: &[Vec3], among: &[u32], point: Vec3) -> u32 {
    let distance = |&i: &u32| rest[i as usize].distance_squared(point);
    among.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}
