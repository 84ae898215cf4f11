//! What the packages in `bindings/` need beyond the library's face: descriptions as trees of keys, ids as numbers,
//! meshes on the CPU, and the work of `wobble render` and `wobble bake`.
//!
//! They are built from the same checkout, so none of this is a promise to anyone else.

#[cfg(feature = "export")]
mod baking;
mod device;
mod ids;
mod keys;
mod meshes;
#[cfg(feature = "export")]
mod pictures;
mod running;

#[cfg(feature = "export")]
pub use baking::bake;
pub use device::{refuse_fork, shared_setup};
pub use ids::{Bits, name_of};
pub use keys::{Described, add_to_scene, describe, examples, path_of, scene_of, schema, set_in_scene};
pub use meshes::{Structure, Surface, Vertex, structure, surfaces};
#[cfg(feature = "export")]
pub use pictures::{Picture, Studio, write_clip};
pub use running::{angles_to_rotation, event_word, is_flat, rotation_to_angles, start, step_together, warn, world_of};
