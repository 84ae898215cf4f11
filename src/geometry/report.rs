//! What a mesh turned out to be.

use std::fmt;

use glam::DVec3;

use super::orient::orient_welded;
use super::voxels::oriented_volume;
use super::{Mesh, boundary_loops, pieces, weld};

/// A summary of a mesh, for the person who brought it.
#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    /// As the file counts them.
    pub vertices: usize,
    pub triangles: usize,
    /// Connected pieces, after welding.
    pub pieces: usize,
    pub holes: usize,
    /// What the surface encloses, in m³.
    pub volume: f64,
    /// The sides of the bounding box, in m.
    pub size: DVec3,
    /// Whether there is a surface and it has no hole.
    pub closed: bool,
}

impl Report {
    /// Measures a mesh.
    pub fn new(mesh: &Mesh) -> Self {
        let mut welded = weld(mesh);
        orient_welded(&welded.positions, &mut welded.triangles);
        let holes = boundary_loops(&welded.triangles).len();
        let (min, max) = mesh.bounds();
        Self {
            vertices: mesh.positions.len(),
            triangles: mesh.triangles.len(),
            pieces: pieces(welded.positions.len(), &welded.triangles).1,
            holes,
            volume: oriented_volume(&welded.positions, &welded.triangles),
            size: max - min,
            closed: holes == 0 && !welded.triangles.is_empty(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let holes = if self.closed { "closed".into() } else { counted(self.holes, "hole") };
        let [x, y, z] = self.size.to_array().map(three_digits);
        write!(
            out,
            "{} vertices, {}, {}, {holes}, size {x} x {y} x {z} m, volume {} m³",
            self.vertices,
            counted(self.triangles, "triangle"),
            counted(self.pieces, "piece"),
            three_digits(self.volume),
        )
    }
}

fn three_digits(value: f64) -> String {
    let scientific = format!("{value:.2e}");
    match scientific.parse::<f64>() {
        Ok(rounded) if rounded == 0.0 || (1e-4..1e6).contains(&rounded) => rounded.to_string(),
        _ => scientific,
    }
}
