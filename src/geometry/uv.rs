//! Texture coordinates for a mesh: its own, or a projection. Seen from outside, a picture is never mirrored,
//! and its top is towards +y, or towards -z where a face looks up.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Mesh;
use super::triangle::{area_vector, bounds_of, corners};

/// A point this near the axis, as a share of the radius, has no longitude of its own.
const ON_AXIS: f32 = 1e-4;
/// A face of a cylinder is part of a cap if its normal has this much along the axis.
const CAP_NORMAL: f32 = 0.99999;

/// How often a picture repeats.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tiling {
    /// Across and down each side of the shape.
    Times(Vec2),
    /// The width and height of one copy.
    Metres(Vec2),
}

impl Tiling {
    /// Across and down a side of this size, m.
    pub fn times(self, side: Vec2) -> Vec2 {
        match self {
            Self::Times(times) => times,
            Self::Metres(tile) => side / tile,
        }
    }

    /// The same for a side that closes on itself, where part of a copy would leave a seam.
    fn times_around(self, side: Vec2) -> Vec2 {
        let times = self.times(side);
        if let Self::Metres(_) = self { times.with_x(times.x.round().max(1.0)) } else { times }
    }
}

/// How a picture is laid on a shape that has its axis along y.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Projection {
    /// Each face takes it from the side of the bounding box that it faces most.
    Box,
    /// Once round, with its middle towards +z, and flat on the caps. `taper` is the difference between
    /// the radii of the ends, over the larger.
    Cylinder { taper: f32 },
    /// Once round, and from pole to pole. The round ends are this share of the height: 1 for a sphere.
    Capsule { ends: f32 },
}

impl Mesh {
    /// Gives every corner new coordinates. `points` are the vertices in the shape's own frame.
    pub fn project_uvs(&mut self, points: &[Vec3], projection: Projection, tiling: Tiling) {
        let (low, high) = bounds_of(self.triangles.iter().flat_map(|&triangle| corners(points, triangle)));
        // A flat shape is only divided by its depth where no face looks along it.
        let size = (high - low).max(Vec3::splat(f32::MIN_POSITIVE));
        let radius = (size.x + size.z) / 4.0;
        let project = |&triangle: &[u32; 3]| {
            let face = corners(points, triangle);
            let normal = area_vector(face).normalize_or_zero();
            // From -1 to 1 across the bounding box.
            let face = face.map(|point| (point - low.midpoint(high)) / size * 2.0);
            match projection {
                Projection::Cylinder { taper } if normal.y.abs() < CAP_NORMAL => {
                    let side = Vec2::new(TAU * radius, size.y.hypot(taper * radius));
                    around(face, |point| 0.5 - 0.5 * point.y).map(|uv| uv * tiling.times_around(side))
                }
                Projection::Capsule { ends } => {
                    let straight = (1.0 - ends) * size.y;
                    let side = Vec2::new(TAU * radius, straight + PI * radius);
                    let down = |point: Vec3| {
                        let on_axis = point.y.clamp(ends - 1.0, 1.0 - ends);
                        let latitude = ((point.y - on_axis) / ends).atan2(point.xz().length());
                        0.5 - (on_axis * size.y / 2.0 + latitude * radius) / side.y
                    };
                    around(face, down).map(|uv| uv * tiling.times_around(side))
                }
                _ => {
                    let [right, down] = axes_facing(normal);
                    let times = tiling.times(Vec2::new(size.dot(right.abs()), size.dot(down.abs())));
                    face.map(|point| (0.5 + 0.5 * Vec2::new(point.dot(right), point.dot(down))) * times)
                }
            }
        };
        self.uvs = self.triangles.iter().flat_map(project).collect();
        self.corner_uvs = (0..self.triangles.len() as u32).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect();
    }

    /// The mean length on the surface of one unit of its own coordinates, or `None` if it has none that
    /// cover any of a picture.
    pub fn metres_per_uv(&self) -> Option<f32> {
        let (mut area, mut covered) = (0.0, 0.0);
        for (&triangle, uvs) in self.triangles.iter().zip(&self.corner_uvs) {
            if let [Some(a), Some(b), Some(c)] = uvs.map(|uv| self.uvs.get(uv as usize)) {
                area += f64::from(area_vector(corners(&self.positions, triangle)).length());
                covered += f64::from((b - a).perp_dot(c - a).abs() / 2.0);
            }
        }
        (covered > 0.0).then(|| (area / covered).sqrt() as f32)
    }
}

/// Right and down in the picture, on the side of a box that is nearest to facing along `normal`.
fn axes_facing(normal: Vec3) -> [Vec3; 2] {
    // Rounding must not decide for faces at 45°, or neighbours would differ.
    const PREFERENCE: Vec3 = Vec3::new(1.0, 1.001, 1.002);
    match (normal.abs() * PREFERENCE).max_position() {
        0 => [Vec3::NEG_Z * normal.x.signum(), Vec3::NEG_Y],
        1 => [Vec3::X, Vec3::Z * normal.y.signum()],
        _ => [Vec3::X * normal.z.signum(), Vec3::NEG_Y],
    }
}

/// The corners' turns about y, and how far `down` they are. A face across the seam overhangs the picture.
fn around(face: [Vec3; 3], down: impl Fn(Vec3) -> f32) -> [Vec2; 3] {
    let turn = |point: Vec3| 0.5 + point.x.atan2(point.z) / TAU;
    let middle = turn(face.into_iter().sum());
    face.map(|point| {
        let own = if point.xz().length() < ON_AXIS { middle } else { turn(point) };
        Vec2::new(own + (middle - own).round(), down(point))
    })
}
