//! Meshes with no physics: reading, repairing, measuring and making them.

mod files;
mod mesh;

pub use files::{Files, decode_text};
pub use mesh::{ABSENT, DrawMesh, Group, Mesh, Part, SurfaceMaterial};
