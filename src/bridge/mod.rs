//! What the packages in `bindings/` need beyond the library's face: descriptions as trees of keys, ids as numbers,
//! meshes on the CPU, and the work of `wobble render` and `wobble bake`.
//!
//! They are built from the same checkout, so none of this is a promise to anyone else.

#[cfg(feature = "export")]
mod baking;
#[cfg(all(feature = "export", target_family = "wasm"))]
mod browser;
mod device;
mod ids;
mod keys;
mod meshes;
#[cfg(feature = "export")]
mod pictures;
mod running;
mod space;

#[cfg(feature = "export")]
pub use baking::{bake, bake_in_memory};
#[cfg(all(feature = "export", target_family = "wasm"))]
pub use browser::{browser_setup, device_of, prefab, request_files, scene_in_bundle, scene_of_file, with_bundle};
pub use device::{refuse_fork, shared_setup};
pub use ids::{Bits, Kind, name_of};
pub use keys::{Described, add_to_scene, describe, examples, path_of, scene_of, schema, set_in_scene};
pub use meshes::{Structure, Surface, Vertex, structure, submit_surfaces, surfaces};
#[cfg(feature = "export")]
pub use pictures::{Picture, Studio, write_clip};
#[cfg(not(target_family = "wasm"))]
pub use running::step_together;
pub use running::{angles_to_rotation, event_word, is_flat, rotation_to_angles, start, warn, world_of};
pub use space::Space;

#[cfg(feature = "export")]
pub use crate::export::bake::Progress;
pub use crate::geometry::Bundle;
pub use crate::gpu::block_on;
