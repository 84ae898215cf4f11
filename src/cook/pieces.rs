//! The connected pieces of a body.

use glam::{UVec3, Vec3};

use super::collision_mesh::CollisionMesh;
use super::structures::Structure;
use crate::geometry::{self, Sets};

/// Pieces are set apart on a grid with this many places along x and y.
const ROW: u32 = 8;

#[derive(Debug, Clone)]
pub struct Pieces {
    /// Each particle's, or none if there is only one.
    pub labels: Vec<u32>,
    pub count: usize,
}

impl Pieces {
    /// Of `count` particles, which a structure holds together, and also what is `sewn`.
    pub fn new(structure: &Structure, count: usize, sewn: impl Iterator<Item = [u32; 2]>) -> Self {
        let joined = match structure {
            Structure::Lattice(lattice) if !lattice.kept.is_empty() => {
                lattice.cells.iter().flat_map(|cell| cell.corners.map(|corner| [cell.corners[0], corner])).collect()
            }
            // These are made in one piece, and may be very large.
            Structure::Lattice(_) | Structure::Sheet(_) => return Self { labels: Vec::new(), count: 1 },
            Structure::Shell(shell) => shell.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [a, c]]).collect(),
            other => other.edges(true),
        };
        let mut sets = Sets::new(count);
        joined.into_iter().chain(sewn).for_each(|[a, b]| sets.join(a, b));
        let (labels, count) = sets.labels();
        Self { labels: if count > 1 { labels } else { Vec::new() }, count }
    }

    pub fn of(&self, particle: u32) -> u32 {
        self.labels.get(particle as usize).copied().unwrap_or(0)
    }

    /// Moves each piece of a body's collision mesh to a rest place of its own. Parts that are near at rest do not
    /// collide with each other, and the two faces of a crack have to.
    pub fn set_apart(&self, mesh: &mut CollisionMesh) {
        let (low, high) = geometry::bounds_of(mesh.rest.iter().copied());
        let pitch = Vec3::splat(2.0 * (high - low).max_element());
        for (point, binding) in mesh.rest.iter_mut().zip(&mesh.bindings) {
            let piece = self.of(binding.main_node());
            *point += UVec3::new(piece % ROW, piece / ROW % ROW, piece / ROW / ROW).as_vec3() * pitch;
        }
    }
}
