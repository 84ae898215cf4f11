//! A shell of any triangles: each is a membrane, and bends as a plate.

use glam::{DMat2, DVec2, DVec3, Vec3};

use super::elastic::{Elastic, slack_square};
use super::network::even_out;
use super::plate::Plate;
use crate::cook::particles::Particles;
use crate::cook::stiffness::{Live, Stiffness};
use crate::geometry::{self, corners};

/// The load that `"auto"` aims for. The rate is a looser bound than a lattice's.
const AIMED_LOAD: f64 = 0.7;

#[derive(Clone)]
pub struct Shell {
    pub triangles: Vec<[u32; 3]>,
    /// One for each.
    pub plates: Vec<Plate>,
    /// Around a tube: its rings of particles, each in order.
    pub rings: Vec<Vec<u32>>,
    /// The highest squared frequency of the membranes, and of the plates, for a unit stiffness.
    stretching_rate: f64,
    bending_rate: f64,
}

impl Shell {
    /// Evens out the `masses` as it goes.
    pub fn new(rest: &[Vec3], triangles: Vec<[u32; 3]>, rings: Vec<Vec<u32>>, masses: &mut [f32]) -> Self {
        let stretching_rate = even_out(masses, &membrane_stiffness(rest, &triangles, |_| 1.0));
        let plates = Plate::all(rest, &triangles, |_| 1.0);
        let mut shell = Self { triangles, plates, rings, stretching_rate, bending_rate: 0.0 };
        shell.bending_rate = shell.rates(rest, masses, |_| [0.0, 1.0])[1];
        shell
    }

    /// For finite elements, whose rates follow from their mixtures. `rigidity` is as for [`Plate::all`].
    pub fn of_elements(
        rest: &[Vec3],
        triangles: Vec<[u32; 3]>,
        rings: Vec<Vec<u32>>,
        rigidity: impl Fn(usize) -> f32,
    ) -> Self {
        Self {
            plates: Plate::all(rest, &triangles, rigidity),
            triangles,
            rings,
            stretching_rate: 0.0,
            bending_rate: 0.0,
        }
    }

    /// The highest squared frequencies of stretching and of bending, given each triangle's stiffness in those.
    pub fn rates(&self, rest: &[Vec3], masses: &[f32], stiffness: impl Fn(usize) -> [f64; 2]) -> [f64; 2] {
        let mut bending = vec![0.0; rest.len()];
        for (index, (plate, &triangle)) in self.plates.iter().zip(&self.triangles).enumerate() {
            plate.add_stiffness(rest, triangle, stiffness(index)[1], &mut bending);
        }
        let stretching = membrane_stiffness(rest, &self.triangles, |index| stiffness(index)[0]);
        [stretching, bending].map(|sums| sums.iter().zip(masses).map(|(k, &m)| k / f64::from(m)).fold(0.0, f64::max))
    }

    /// A triangle laid flat with its first corner at the origin: the x of its second corner, then
    /// the x and y of its third.
    pub fn flattened([a, b, c]: [Vec3; 3]) -> Vec3 {
        let along = (b - a).normalize_or_zero();
        Vec3::new(a.distance(b), along.dot(c - a), along.cross(c - a).length())
    }
}

impl Elastic for Shell {
    fn edges(&self, _: bool) -> Vec<[u32; 2]> {
        geometry::edges(&self.triangles)
    }

    fn triangles(&self) -> Vec<[u32; 3]> {
        self.triangles.clone()
    }

    fn fit(&self, _: &Particles, live: &Live, s: &mut Stiffness) {
        s.axis.x = live.material.stretch_stiffness;
        s.bend = live.material.bend_stiffness;
        s.aim = AIMED_LOAD;
        s.spring_rate = self.stretching_rate * s.axis.x * s.inverse_mass_scale;
        s.slow_rate = self.bending_rate * s.bend * s.inverse_mass_scale;
    }

    fn energy(&self, rest: &[Vec3], stiffness: &Stiffness, x: &[DVec3], pinned: &[bool]) -> f64 {
        let membranes = self.triangles.iter().map(|&[a, b, c]| {
            let rest = Shell::flattened(corners(rest, [a, b, c])).as_dvec3();
            let u = (x[b as usize] - x[a as usize]) / rest.x;
            let v = (x[c as usize] - x[a as usize] - u * rest.y) / rest.z;
            let squares = DMat2::from_cols(DVec2::new(u.dot(u), u.dot(v)), DVec2::new(u.dot(v), v.dot(v)));
            let mean = (squares.x_axis.x + squares.y_axis.y) / 2.0;
            let spread = (mean * mean - squares.determinant()).max(0.0).sqrt();
            rest.x * rest.z / 2.0
                * [mean + spread, mean - spread].map(|s| slack_square(s.max(0.0).sqrt() - 1.0)).iter().sum::<f64>()
        });
        let plates = self.plates.iter().zip(&self.triangles).map(|(plate, &triangle)| {
            plate.energy(triangle, |i| (x[i as usize] - x[triangle[0] as usize]).as_vec3(), pinned)
        });
        stiffness.axis.x * membranes.sum::<f64>() / 2.0 + stiffness.bend * plates.sum::<f64>()
    }
}

/// For each particle, a bound on the stiffness that its triangles give it. `modulus` is each one's, N/m.
pub fn membrane_stiffness(rest: &[Vec3], triangles: &[[u32; 3]], modulus: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; rest.len()];
    for (index, &triangle) in triangles.iter().enumerate() {
        let shape = Shell::flattened(corners(rest, triangle)).as_dvec3();
        let area = shape.x * shape.z / 2.0;
        let squares = shape.x.powi(2) + shape.y.powi(2) + (shape.x - shape.y).powi(2) + 2.0 * shape.z.powi(2);
        // The larger eigenvalue of the triangle's Laplacian, whose two eigenvalues multiply to 3/4.
        let half_trace = squares / (8.0 * area);
        let largest = half_trace + (half_trace.powi(2) - 0.75).max(0.0).sqrt();
        triangle.iter().for_each(|&i| sums[i as usize] += largest * modulus(index));
    }
    sums
}
