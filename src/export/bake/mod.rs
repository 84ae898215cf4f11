//! Animated meshes for other programs, in the format that the file's extension names.
//!
//! `job`, `selection` and `cast` know the scene and the simulation. The writers read a recording of named meshes.

mod bones;
mod budget;
mod cast;
mod clip;
mod figure;
mod fit;
mod glb;
mod job;
mod names;
mod obj;
mod output;
mod pc2;
mod recording;
mod rotation;
mod selection;
mod spool;
mod stages;
mod textures;
mod timing;
mod usda;

pub use job::{Job, Progress, Request};
pub use output::Report;
pub use timing::InPlace;
