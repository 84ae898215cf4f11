//! A shell's triangle as it bends; `shaders/physics/plates.wesl` has the method.

use glam::{Mat3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::geometry::{ABSENT, area_vector, corners, sides_of};

/// How much shorter a hinge's levers may get before it is eased.
const LEVER_MARGIN: f32 = 1.4;

/// Each value is for the side from one corner to the next.
#[derive(Debug, Clone, Copy)]
pub struct Plate {
    /// The tips of the triangles beyond its sides, or [`ABSENT`] at a border.
    pub wings: [u32; 3],
    /// Radians.
    pub rest_angles: Vec3,
    /// The most that an angle's gradients may add up to, 1/m.
    pub reaches: Vec3,
    /// How much of each angle is its own bend, and not its wing's.
    pub shares: Vec3,
    /// Times the bending stiffness: from those three bends to three moments.
    pub stiffness: Mat3,
}

/// The angle between a hinge's wings, and the length of its gradient at each particle.
fn measure([start, end, left, right]: [Vec3; 4]) -> (f32, [f32; 4]) {
    let (edge, left, right) = (end - start, left - start, right - start);
    let along = edge.normalize_or_zero();
    let (a, b) = (along.cross(left), right.cross(along));
    let tips = Vec2::new(left.dot(edge), right.dot(edge)) / edge.length_squared();
    let levers = Vec2::new(a.length(), b.length()).recip();
    let angle = b.cross(a).dot(along).atan2(a.dot(b));
    (angle, [(tips - 1.0).abs().dot(levers), tips.abs().dot(levers), levers.x, levers.y])
}

/// With bends b, the curvature is the sum over the sides of b l / A along each one's normal. This is A times its
/// square.
fn stiffness_of([a, b, c]: [Vec3; 3]) -> Mat3 {
    let (sides, area) = ([b - a, c - b, a - c], area_vector([a, b, c]).length());
    let entry = |i: usize, j: usize| sides[i].dot(sides[j]).powi(2) / (sides[i].length() * sides[j].length() * area);
    Mat3::from_cols_array_2d(&[0, 1, 2].map(|i| [0, 1, 2].map(|j| entry(i, j))))
}

impl Plate {
    /// One for each triangle. `rigidity` is a triangle's bending stiffness, in any unit.
    pub fn all(rest: &[Vec3], triangles: &[[u32; 3]], rigidity: impl Fn(usize) -> f32) -> Vec<Self> {
        let mut at_edges: FxHashMap<[u32; 2], Vec<(usize, u32)>> = FxHashMap::default();
        for (index, &triangle) in triangles.iter().enumerate() {
            for (k, [a, b]) in sides_of(triangle).into_iter().enumerate() {
                at_edges.entry([a.min(b), a.max(b)]).or_default().push((index, triangle[(k + 2) % 3]));
            }
        }
        let plate = |(index, &triangle): (usize, &[u32; 3])| {
            let stiffness = stiffness_of(corners(rest, triangle));
            let [rest_angles, reaches, shares] = [Vec3::ZERO; 3];
            let mut plate = Self { wings: [ABSENT; 3], rest_angles, reaches, shares, stiffness };
            for (k, [a, b]) in sides_of(triangle).into_iter().enumerate() {
                // Where more than two meet, each bends against the next.
                let (all, tip) = (&at_edges[&[a.min(b), a.max(b)]], triangle[(k + 2) % 3]);
                let own = all.iter().position(|&(other, _)| other == index).unwrap_or(0);
                let (other, wing) = all[(own + 1) % all.len()];
                if wing == tip {
                    // A border bears no moment, so it bends as it likes.
                    let column = plate.stiffness.col(k);
                    plate.stiffness -=
                        Mat3::from_cols(column * column.x, column * column.y, column * column.z) / column[k];
                    continue;
                }
                let (angle, gradients) = measure([a, b, tip, wing].map(|i| rest[i as usize]));
                // The two bend in series, so the taller and the softer takes more.
                let [own, other] = [(2, index), (3, other)].map(|(role, it)| gradients[role] * rigidity(it));
                plate.wings[k] = wing;
                plate.rest_angles[k] = angle;
                plate.reaches[k] = LEVER_MARGIN * gradients.iter().sum::<f32>();
                plate.shares[k] = if own + other > 0.0 { other / (own + other) } else { 0.5 };
            }
            plate
        };
        triangles.iter().enumerate().map(plate).collect()
    }

    /// Each side that has a wing, with the ends of its edge and the two tips.
    fn hinges(&self, triangle: [u32; 3]) -> impl Iterator<Item = (usize, [u32; 4])> {
        let hinge = move |k: usize| (k, [triangle[k], triangle[(k + 1) % 3], triangle[(k + 2) % 3], self.wings[k]]);
        (0..3).filter(|&k| self.wings[k] != ABSENT).map(hinge)
    }

    /// Adds to each particle a bound on the stiffness that this gives it, by Gershgorin's circle theorem.
    pub fn add_stiffness(&self, rest: &[Vec3], triangle: [u32; 3], rigidity: f64, sums: &mut [f64]) {
        for (k, particles) in self.hinges(triangle) {
            let moment = self.stiffness.col(k).abs().dot(self.shares * self.reaches) * self.shares[k];
            for (i, gradient) in particles.into_iter().zip(measure(particles.map(|i| rest[i as usize])).1) {
                sums[i as usize] += rigidity * f64::from(moment * gradient);
            }
        }
    }

    /// For a unit stiffness.
    pub fn energy(&self, triangle: [u32; 3], position: impl Fn(u32) -> Vec3, pinned: &[bool]) -> f64 {
        let mut bends = Vec3::ZERO;
        for (k, particles) in self.hinges(triangle) {
            let (angle, gradients) = measure(particles.map(&position));
            let bent = angle - self.rest_angles[k];
            let [start, end, tip, wing] = particles.map(|i| pinned[i as usize]);
            let share = if start && end && tip != wing { f32::from(wing) } else { self.shares[k] };
            let ease = (self.reaches[k] / gradients.iter().sum::<f32>()).min(1.0);
            bends[k] = (bent - std::f32::consts::TAU * (bent / std::f32::consts::TAU).round()) * share * ease;
        }
        f64::from(bends.dot(self.stiffness * bends)) / 2.0
    }
}
