//! What every structure can say of itself.

use glam::{DVec3, Vec3};

use crate::cook::binding::{Binding, nearest_particle, on_nearest_triangles};
use crate::cook::particles::Particles;
use crate::cook::stiffness::{Live, SLACKNESS, Spring, Stiffness};

/// The three particles that carry a point are at least this share of the spacing apart, and the
/// sine of the angle between them is at least this. Closer, their jitter would swing the point about.
const MIN_SPREAD: f32 = 0.4;
const MIN_SINE: f32 = 0.5;

/// The elements that hold a body's particles together.
pub trait Elastic {
    /// The ends of its springs, or the edges of its triangles.
    fn edges(&self, diagonals: bool) -> Vec<[u32; 2]>;

    /// Fills in its constants for this material, and a bound on their rate.
    fn fit(&self, body: &Particles, live: &Live, stiffness: &mut Stiffness);

    /// Joules stored with the particles at `x`, before any softening, and with these of them `pinned`.
    fn energy(&self, rest: &[Vec3], stiffness: &Stiffness, x: &[DVec3], pinned: &[bool]) -> f64;

    /// For each of its `count` particles, those at the other ends of its edges.
    fn neighbors(&self, count: usize, diagonals: bool) -> Vec<Vec<u32>> {
        let mut neighbors = vec![Vec::new(); count];
        for [a, b] in self.edges(diagonals) {
            neighbors[a as usize].push(b);
            neighbors[b as usize].push(a);
        }
        neighbors
    }

    fn spring_count(&self) -> usize {
        self.edges(true).len()
    }

    /// Its springs, if it lists them one by one.
    fn listed(&self) -> Option<&[Spring]> {
        None
    }

    /// Its triangles, if it is a surface.
    fn triangles(&self) -> Vec<[u32; 3]> {
        Vec::new()
    }

    /// Embeds points in the part of the body that `part` lists, or in all of it.
    fn bind(&self, body: &Particles, part: Option<&[u32]>, points: &[Vec3]) -> Vec<Binding> {
        let among = body.among(part);
        let mut triangles = self.triangles();
        triangles.retain(|triangle| triangle.iter().any(|i| among.binary_search(i).is_ok()));
        if !triangles.is_empty() {
            return on_nearest_triangles(body.rest, &triangles, points);
        }
        points
            .iter()
            .map(|&point| Binding::on_triangle(body.rest, spread_triangle(body, &among, point), point))
            .collect()
    }

    /// A point in the middle of each element. Something that takes hold of a running body is embedded
    /// in the nearest of these.
    fn sites(&self, body: &Particles) -> Vec<Binding> {
        let triangles = self.triangles();
        if !triangles.is_empty() {
            return triangles.into_iter().map(|t| Binding::Triangle(t, Vec3::new(1.0, 1.0, 0.0) / 3.0)).collect();
        }
        let mut neighbors = self.neighbors(body.rest.len(), true);
        (0..).zip(&mut neighbors).for_each(|(own, among)| among.insert(0, own));
        let site = |(among, &point): (&Vec<u32>, &Vec3)| match spread_triangle(body, among, point) {
            [particle, second, third] if second == third => Binding::at(particle),
            triangle => Binding::Triangle(triangle, Vec3::ZERO),
        };
        neighbors.iter().zip(body.rest).map(site).collect()
    }
}

/// Three particles near `point` that are well apart, for a body that has no triangles.
fn spread_triangle(body: &Particles, among: &[u32], point: Vec3) -> [u32; 3] {
    let first = nearest_particle(body.rest, among, point);
    let offset = |i: u32| body.rest[i as usize] - body.rest[first as usize];
    let apart: Vec<u32> = among.iter().copied().filter(|&i| offset(i).length() > MIN_SPREAD * body.spacing).collect();
    if apart.is_empty() {
        return [first; 3];
    }
    let second = nearest_particle(body.rest, &apart, point);
    let aside = |&i: &u32| offset(i).normalize().cross(offset(second).normalize()).length() > MIN_SINE;
    let aside: Vec<u32> = apart.into_iter().filter(aside).collect();
    [first, second, if aside.is_empty() { second } else { nearest_particle(body.rest, &aside, point) }]
}

/// The square of the second difference at a particle, whose neighbours on a line are `step` away. It counts twice at
/// the edge of a clamp, as `physics/bending.wesl` explains.
pub fn kink(x: &[DVec3], pinned: &[bool], middle: usize, step: usize) -> f64 {
    let is_clamped = pinned[middle] && (pinned[middle - step] || pinned[middle + step]);
    (x[middle - step] - 2.0 * x[middle] + x[middle + step]).length_squared() * if is_clamped { 2.0 } else { 1.0 }
}

/// The square of a stretch, weighted down where cloth is slack.
pub fn slack_square(stretch: f64) -> f64 {
    stretch * stretch * if stretch < 0.0 { f64::from(SLACKNESS) } else { 1.0 }
}
