//! The energy stored in a body's springs, measured from its particles' positions.

use glam::{DMat2, DVec2, DVec3};

use super::director::Tuned;
use crate::geometry::corners;
use crate::model::{Body, Hinge, Lattice, SLACKNESS, Shell, Stiffness, Structure, cell_springs};
use crate::scene::Kind;

/// The square of a stretch, weighted down where cloth is slack.
fn slack_square(stretch: f64) -> f64 {
    stretch * stretch * if stretch < 0.0 { f64::from(SLACKNESS) } else { 1.0 }
}

fn lattice_energy(lattice: &Lattice, stiffness: &Stiffness, x: &[DVec3]) -> f64 {
    let size = lattice.cell.as_dvec3();
    let springs: Vec<([usize; 2], f64, f64)> = cell_springs()
        .map(|[a, b]| {
            let spans = DVec3::new(((a ^ b) & 1) as f64, ((a ^ b) >> 1 & 1) as f64, ((a ^ b) >> 2) as f64);
            let k =
                if (a ^ b).is_power_of_two() { stiffness.axis.dot(spans) } else { stiffness.diagonal.dot(1.0 - spans) };
            ([a, b], (size * spans).length(), k)
        })
        .collect();
    let back = if lattice.flat { DVec3::Z * size.z } else { DVec3::ZERO };
    let volume = size.element_product();
    let stored = lattice.cells.iter().map(|cell| {
        let c: [DVec3; 8] = std::array::from_fn(|k| x[cell.corner(k) as usize] + back * (k >> 2) as f64);
        let in_springs: f64 = springs.iter().map(|&([a, b], rest, k)| k * (c[a].distance(c[b]) - rest).powi(2)).sum();
        let edge = |bit: usize| (0..8).map(|k| if k & bit == 0 { -c[k] } else { c[k] }).sum::<DVec3>() / 4.0;
        let ratio = edge(1).dot(edge(2).cross(edge(4))) / volume;
        let squeeze = if stiffness.bulk < 0.0 { (1.0 - ratio).clamp(-0.2, 0.2) } else { 1.0 - ratio };
        let in_volume = stiffness.bulk * squeeze * (2.0 * (1.0 - ratio) - squeeze)
            + stiffness.barrier * (0.5 - ratio).max(0.0).powi(2);
        f64::from(cell.fill) * (in_springs + volume * in_volume) / 2.0
    });
    stored.sum()
}

fn shell_energy(shell: &Shell, body: &Body, stiffness: &Stiffness, x: &[DVec3]) -> f64 {
    let membranes = shell.triangles.iter().map(|&[a, b, c]| {
        let rest = Shell::flattened(corners(&body.rest, [a, b, c])).as_dvec3();
        let u = (x[b as usize] - x[a as usize]) / rest.x;
        let v = (x[c as usize] - x[a as usize] - u * rest.y) / rest.z;
        let squares = DMat2::from_cols(DVec2::new(u.dot(u), u.dot(v)), DVec2::new(u.dot(v), v.dot(v)));
        let mean = (squares.x_axis.x + squares.y_axis.y) / 2.0;
        let spread = (mean * mean - squares.determinant()).max(0.0).sqrt();
        rest.x * rest.z / 2.0
            * [mean + spread, mean - spread].map(|s| slack_square(s.max(0.0).sqrt() - 1.0)).iter().sum::<f64>()
    });
    let hinges = shell.hinges.iter().map(|hinge| {
        let angle = Hinge::measure(hinge.particles.map(|i| (x[i as usize] - x[0]).as_vec3())).0;
        let bent = (angle - hinge.rest_angle).abs();
        f64::from(hinge.weight * bent.min(std::f32::consts::TAU - bent).powi(2))
    });
    (stiffness.axis.x * membranes.sum::<f64>() + stiffness.bend * hinges.sum::<f64>()) / 2.0
}

fn sheet_energy(columns: usize, spacing: DVec2, stiffness: &Stiffness, x: &[DVec3]) -> f64 {
    let rows = x.len() / columns;
    let mut sum = 0.0;
    for i in 0..x.len() {
        let (column, row) = (i % columns, i / columns);
        // For each way that threads run: the place along, their length, the step, and their share.
        let width = |place: usize, count: usize| if place == 0 || place + 1 == count { 0.5 } else { 1.0 };
        let ways = [(column, columns, 1, width(row, rows)), (row, rows, columns, width(column, columns))];
        for (axis, (place, count, step, share)) in ways.into_iter().enumerate().filter(|(_, way)| way.0 + 1 < way.1) {
            sum += share * stiffness.axis[axis] * slack_square(x[i].distance(x[i + step]) - spacing[axis]);
            if place > 0 && count > 2 {
                let curvature = (x[i - step] - 2.0 * x[i] + x[i + step]) / spacing[axis].powi(2);
                sum += share * stiffness.bend * spacing.element_product() * curvature.length_squared();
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

/// Joules, at a substep of `h` seconds. A balloon's gas is not counted.
pub fn elastic(body: &Body, tuned: &Tuned, h: f64, x: &[DVec3]) -> f64 {
    let stiffness = &tuned.stiffness;
    let in_springs = |springs: &[crate::model::Spring]| {
        let stretch = |spring: &crate::model::Spring| {
            x[spring.ends[0] as usize].distance(x[spring.ends[1] as usize]) - f64::from(spring.rest)
        };
        springs.iter().map(|spring| f64::from(spring.stiffness) * stretch(spring).powi(2) / 2.0).sum::<f64>()
    };
    let asked = match &body.structure {
        Structure::Lattice(lattice) => lattice_energy(lattice, stiffness, x),
        Structure::Sheet { counts, spacing } => sheet_energy(counts.x as usize, spacing.as_dvec2(), stiffness, x),
        Structure::Shell(shell) => shell_energy(shell, body, stiffness, x),
        Structure::Springs(springs) => {
            let bent =
                x.windows(3).filter(|_| body.kind == Kind::Rope).map(|p| (p[0] - 2.0 * p[1] + p[2]).length_squared());
            stiffness.axis.x * in_springs(springs) + stiffness.bend * bent.sum::<f64>() / 2.0
        }
        Structure::Written(_) => return in_springs(&tuned.springs),
    };
    asked * stiffness.share(h)
}
