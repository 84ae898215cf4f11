//! How a point rides on a body's particles.

use glam::Vec3;

use super::body::{Body, Structure};
use super::rope;
use crate::geometry::{Bvh, corners};
use crate::scene::Kind;

/// Particle indices count from the body's first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Binding {
    /// At a fixed offset from a particle.
    Particle(u32, Vec3),
    /// The first particles of a cell's four rows, and the place in the cell from 0 to 1.
    Cell([u32; 4], Vec3),
    /// Shares of the two edges from the first corner, and a height along the normal.
    Triangle([u32; 3], Vec3),
    /// An offset from a rope's particle: along the rope, and two ways across it.
    Rope(u32, Vec3),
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
    pub fn carriers(self) -> impl Iterator<Item = (u32, f32)> {
        (0..8).filter_map(move |k: usize| match self {
            Self::Cell(rows, t) => {
                let side = |bit: usize, t: f32| if k & bit == 0 { 1.0 - t } else { t };
                Some((rows[k >> 1] + (k as u32 & 1), side(1, t.x) * side(2, t.y) * side(4, t.z)))
            }
            Self::Triangle(corners, t) => Some((*corners.get(k)?, [1.0 - t.x - t.y, t.x, t.y][k])),
            Self::Particle(particle, _) | Self::Rope(particle, _) => (k == 0).then_some((particle, 1.0)),
        })
    }

    /// The same binding as a plain particle where one carries all of it.
    pub fn simplified(self) -> Self {
        let lifted = match self {
            Self::Triangle(_, place) => place.z != 0.0,
            Self::Cell(..) => false,
            _ => return self,
        };
        let mut carriers = self.carriers().filter(|(_, weight)| weight.abs() > 1e-4);
        match (carriers.next(), carriers.next()) {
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
        if area <= 1e-6 * ab.length_squared() * ac.length_squared() {
            return Self::Particle(triangle[0], ap);
        }
        let height = ap.dot(normal) / area.sqrt();
        let height = if height.abs() < 1e-4 * ab.length() { 0.0 } else { height };
        let place = Vec3::new(ap.cross(ac).dot(normal) / area, ab.cross(ap).dot(normal) / area, height);
        Self::Triangle(triangle, place).simplified()
    }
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

/// Binds points, given relative to the body's origin, to the part of it that `part` lists, or to
/// all of it.
pub fn bind(body: &Body, part: Option<&[u32]>, points: &[Vec3]) -> Vec<Binding> {
    let everything: Vec<u32> = (0..body.rest.len() as u32).collect();
    let among = part.unwrap_or(&everything);
    let chosen = |i: &u32| among.binary_search(i).is_ok();
    let triangles: Vec<[u32; 3]> = body.structure.triangles().into_iter().filter(|t| t.iter().any(chosen)).collect();
    match &body.structure {
        Structure::Lattice(lattice) => lattice.bind(part, points),
        _ if !triangles.is_empty() => on_nearest_triangles(&body.rest, &triangles, points),
        _ if body.kind == Kind::Rope => {
            let frames = rope::frames(&body.rest);
            let beside = |&point: &Vec3| {
                let i = nearest_particle(&body.rest, among, point);
                Binding::Rope(i, frames[i as usize].transpose() * (point - body.rest[i as usize]))
            };
            points.iter().map(beside).collect()
        }
        _ => {
            // One triangle for all the points keeps a small decoration in one piece.
            let middle = points.iter().sum::<Vec3>() / points.len().max(1) as f32;
            let shared = (body.kind == Kind::Blob).then(|| spread_triangle(body, among, middle));
            let triangle = |point| shared.unwrap_or_else(|| spread_triangle(body, among, point));
            points.iter().map(|&point| Binding::on_triangle(&body.rest, triangle(point), point)).collect()
        }
    }
}

/// Three particles near `point` that are well apart, for a body that has no triangles.
fn spread_triangle(body: &Body, among: &[u32], point: Vec3) -> [u32; 3] {
    let first = nearest_particle(&body.rest, among, point);
    if body.kind == Kind::Blob {
        let count = body.rest.len() as u32;
        return [first, (first + count / 3) % count, (first + count - count / 3) % count];
    }
    let offset = |i: u32| body.rest[i as usize] - body.rest[first as usize];
    let apart: Vec<u32> = among.iter().copied().filter(|&i| offset(i).length() > 0.4 * body.spacing).collect();
    if apart.is_empty() {
        return [first; 3];
    }
    let second = nearest_particle(&body.rest, &apart, point);
    let aside = |&i: &u32| offset(i).normalize().cross(offset(second).normalize()).length() > 0.5;
    let aside: Vec<u32> = apart.into_iter().filter(aside).collect();
    [first, second, if aside.is_empty() { second } else { nearest_particle(&body.rest, &aside, point) }]
}
