//! How a shape's mass is spread: its centre, its second moments and their principal axes.

use glam::{DMat3, DQuat, DVec3, UVec3};

use super::triangle::{bounds_of, corners};
use super::{Mesh, boundary_loops, voxelize, weld};

/// A mesh is clean if its signed volume is within this share of what it encloses.
const CLEAN: f64 = 2e-3;
/// Cells along each side of the grid on which any other is sampled.
const SAMPLES: u32 = 32;
/// Jacobi's method converges quadratically, and is exact to rounding after this many sweeps.
const SWEEPS: usize = 8;
/// Moments that differ by less than this share are equal, and leave the axes as they are.
const ROUNDING: f64 = 1e-9;

/// For a uniform density.
#[derive(Debug, Clone, Copy)]
pub struct Spread {
    pub center: DVec3,
    /// The mean of r rᵀ about the centre, m².
    pub covariance: DMat3,
}

/// The matrix a bᵀ.
pub fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

impl Spread {
    /// Of a shape that is symmetric about its axes, from its mean x², y² and z².
    pub fn along_axes(squares: DVec3) -> Self {
        Self { center: DVec3::ZERO, covariance: DMat3::from_diagonal(squares) }
    }

    /// Of points, triangles or tetrahedra, each with its weight. Returns the total weight too.
    fn of_simplices<const N: usize>(simplices: impl Iterator<Item = ([DVec3; N], f64)>) -> (Self, f64) {
        let (mut total, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for (corners, weight) in simplices {
            let sum: DVec3 = corners.iter().sum();
            total += weight;
            first += sum * (weight / N as f64);
            second +=
                corners.iter().fold(outer(sum, sum), |all, &p| all + outer(p, p)) * (weight / (N * (N + 1)) as f64);
        }
        let center = first / total;
        (Self { center, covariance: second / total - outer(center, center) }, total)
    }

    pub fn of_points(points: impl Iterator<Item = DVec3>) -> Self {
        Self::of_simplices(points.map(|point| ([point], 1.0))).0
    }

    /// Of a mesh's triangles, as a thin shell or a flat shape.
    pub fn of_surface(mesh: &Mesh) -> Self {
        Self::of_simplices(triangles(mesh).map(|[a, b, c]| ([a, b, c], (b - a).cross(c - a).length()))).0
    }

    /// Of what a mesh encloses, which is this `volume`. It is exact for a clean mesh. One with holes or
    /// overlapping pieces is sampled, and one with next to nothing inside is taken as a shell.
    pub fn of_solid(mesh: &Mesh, volume: f64) -> Self {
        let welded = weld(mesh);
        let cones = triangles(mesh).map(|[a, b, c]| ([DVec3::ZERO, a, b, c], a.dot(b.cross(c)) / 6.0));
        let (exact, signed) = Self::of_simplices(cones);
        if (signed.abs() / volume - 1.0).abs() < CLEAN && boundary_loops(&welded.triangles).is_empty() {
            return exact;
        }
        let (low, high) = bounds_of(welded.positions.iter().copied());
        let cell = (high - low) / SAMPLES as f32;
        if cell.min_element() <= 0.0 {
            return Self::of_surface(mesh);
        }
        let fill = voxelize(&welded.positions, &welded.triangles, low, cell, UVec3::splat(SAMPLES)).fill;
        let (low, cell) = (low.as_dvec3(), cell.as_dvec3());
        let sample = |(i, fill): (u32, f32)| {
            let place = UVec3::new(i % SAMPLES, i / SAMPLES % SAMPLES, i / SAMPLES / SAMPLES);
            ([low + (place.as_dvec3() + 0.5) * cell], f64::from(fill) * cell.element_product())
        };
        let (sampled, found) = Self::of_simplices((0..).zip(fill).map(sample));
        if found < volume / 2.0 { Self::of_surface(mesh) } else { sampled }
    }

    /// The rotation from the principal axes to the shape's, and the mean squares along those: the eigenvectors
    /// and eigenvalues of the covariance, by Jacobi's method.
    pub fn principal_axes(&self) -> (DQuat, DVec3) {
        let seen_from = |axes: DQuat| DMat3::from_quat(axes.inverse()) * self.covariance * DMat3::from_quat(axes);
        let mut axes = DQuat::IDENTITY;
        for axis in (0..3).cycle().take(3 * SWEEPS) {
            let (m, i, j) = (seen_from(axes), (axis + 1) % 3, (axis + 2) % 3);
            if m.col(i)[j].abs() > ROUNDING * (m.col(i)[i] + m.col(j)[j]) {
                let angle = 0.5 * (2.0 * m.col(i)[j] / (m.col(i)[i] - m.col(j)[j])).atan();
                axes = (axes * DQuat::from_axis_angle(DVec3::AXES[axis], angle)).normalize();
            }
        }
        let m = seen_from(axes);
        (axes, DVec3::new(m.x_axis.x, m.y_axis.y, m.z_axis.z).max(DVec3::ZERO))
    }
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [DVec3; 3]> {
    mesh.triangles.iter().map(|&triangle| corners(&mesh.positions, triangle).map(|corner| corner.as_dvec3()))
}

#[cfg(test)]
mod tests {
    use glam::{DAffine3, Vec3};

    use super::*;
    use crate::geometry::{cuboid, enclosed_volume};

    const SIDES: DVec3 = DVec3::new(0.5, 0.2, 0.9);

    fn sorted(squares: DVec3) -> DVec3 {
        let mut all = squares.to_array();
        all.sort_by(f64::total_cmp);
        all.into()
    }

    #[test]
    fn a_turned_box_has_its_own_moments_whether_it_is_clean_doubled_or_has_a_hole() {
        let mut clean = cuboid(SIDES.as_vec3(), UVec3::splat(4));
        clean.transform(DAffine3::from_quat(DQuat::from_scaled_axis(DVec3::new(0.3, -0.8, 0.5))));
        let holed = Mesh::new(clean.positions.clone(), clean.triangles[2..].to_vec());
        let inner = cuboid(Vec3::splat(0.1), UVec3::ONE);
        let mut doubled = Mesh::new([&clean.positions[..], &inner.positions].concat(), clean.triangles.clone());
        doubled.triangles.extend(inner.triangles.iter().map(|it| it.map(|i| i + clean.positions.len() as u32)));
        for (mesh, tolerance) in [(clean, 1e-6), (holed, 0.03), (doubled, 0.03)] {
            let spread = Spread::of_solid(&mesh, enclosed_volume(&mesh));
            let error = sorted(spread.principal_axes().1) / sorted(SIDES * SIDES / 12.0) - 1.0;
            assert!(error.abs().max_element() < tolerance && spread.center.length() < 0.1 * tolerance, "{error}");
        }
    }
}
