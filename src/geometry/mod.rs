//! Meshes with no physics: reading, repairing, measuring and making them.

mod mesh;

pub use mesh::{ABSENT, DrawMesh, Group, Mesh, Part, SurfaceMaterial};
