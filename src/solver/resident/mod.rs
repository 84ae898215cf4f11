//! Cooked things as they lie in the buffers. Each takes its ranges from a [`Memory`](super::Memory),
//! writes them, and gives them back with `free`.

mod body;
mod character;
mod elements;
mod finite;
mod holds;
mod mesh;
mod points;
mod shares;
mod shell;
mod surface;
mod tiles;

pub use body::{Motion, ResidentBody, Wiring};
pub use character::{ResidentCharacter, ResidentGarment, Skinning};
pub use elements::{Elements, as_elements, structure_of};
pub use holds::{Anchors, FarEnd, Joint, Links, NearEnd, capture_anchors};
pub use mesh::{MeshData, ResidentMesh};
pub use points::Points;
pub use shares::Shares;
pub use surface::{ResidentSurface, body_surface, collider_surface};
