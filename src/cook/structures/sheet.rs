//! A woven sheet: a grid of stiff threads, soft diagonals and plate bending (Provot 1995,
//! "Deformation constraints in a mass-spring model to describe rigid cloth behavior").

use glam::{DVec3, UVec2, Vec2, Vec3};

use super::elastic::{Elastic, kink, slack_square};
use crate::cook::particles::Particles;
use crate::cook::stiffness::{Live, MAX_LOAD, SLACKNESS, Stiffness};
use crate::geometry;

/// The stiffness of the diagonals, as a share of the threads'. More and it drapes like paper.
const SHEAR: f64 = 0.01;
/// The shear stiffness that they make, as a share of the threads' too. One is pulled, and the other is slack.
pub const SHEAR_MODULUS: f64 = SHEAR * (1.0 + SLACKNESS as f64) / 2.0;

/// A grid of `counts` particles, listed row by row.
#[derive(Clone)]
pub struct Sheet {
    pub counts: UVec2,
    pub spacing: Vec2,
}

impl Elastic for Sheet {
    fn edges(&self, diagonals: bool) -> Vec<[u32; 2]> {
        let counts = self.counts;
        let mut edges = Vec::new();
        for i in 0..counts.element_product() {
            let (east, south) = (i % counts.x + 1 < counts.x, i / counts.x + 1 < counts.y);
            edges.extend(east.then_some([i, i + 1]));
            edges.extend(south.then_some([i, i + counts.x]));
            if diagonals && east && south {
                edges.extend([[i, i + counts.x + 1], [i + 1, i + counts.x]]);
            }
        }
        edges
    }

    fn triangles(&self) -> Vec<[u32; 3]> {
        geometry::sheet(Vec2::ONE, self.counts - 1).triangles
    }

    fn fit(&self, _: &Particles, live: &Live, s: &mut Stiffness) {
        let (m, [a, b]) = (&live.material, self.spacing.as_dvec2().to_array());
        s.axis = DVec3::new(b / a, a / b, 0.0) * m.stretch_stiffness;
        s.diagonal = DVec3::splat(SHEAR * m.stretch_stiffness);
        s.bend = m.bend_stiffness;
        s.spring_rate = 4.0 * (s.axis.x + s.axis.y + 2.0 * s.diagonal.z) / (m.area_density * a * b);
        s.slow_rate = 16.0 * s.bend * (a.powi(-2) + b.powi(-2)).powi(2) / m.area_density;
        s.aim = MAX_LOAD;
    }

    fn energy(&self, _: &[Vec3], stiffness: &Stiffness, x: &[DVec3], pinned: &[bool]) -> f64 {
        let (columns, spacing) = (self.counts.x as usize, self.spacing.as_dvec2());
        let rows = x.len() / columns;
        let mut sum = 0.0;
        for i in 0..x.len() {
            let (column, row) = (i % columns, i / columns);
            // For each way that threads run: the place along, their length, the step, and their share.
            let width = |place: usize, count: usize| if place == 0 || place + 1 == count { 0.5 } else { 1.0 };
            let ways = [(column, columns, 1, width(row, rows)), (row, rows, columns, width(column, columns))];
            for (axis, (place, count, step, share)) in ways.into_iter().enumerate().filter(|(_, way)| way.0 + 1 < way.1)
            {
                sum += share * stiffness.axis[axis] * slack_square(x[i].distance(x[i + step]) - spacing[axis]);
                if place > 0 && count > 2 {
                    let squared_curvature = kink(x, pinned, i, step) / spacing[axis].powi(4);
                    sum += share * stiffness.bend * spacing.element_product() * squared_curvature;
                }
            }
            if column + 1 < columns && row + 1 < rows {
                let [a, b, c, d] = [i, i + 1, i + columns, i + columns + 1].map(|i| x[i]);
                sum += stiffness.diagonal.z
                    * (slack_square(a.distance(d) - spacing.length()) + slack_square(b.distance(c) - spacing.length()));
                sum += 2.0 * stiffness.bend * (a + d - b - c).length_squared() / spacing.element_product();
            }
        }
        sum / 2.0
    }
}
