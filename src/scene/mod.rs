//! Scene files: one client of the engine, which turns TOML into descriptions, a timetable and tracks,
//! with errors that point into the file.
//!
//! A file is parsed into a tree, overridden, checked against the schema that the types generate, read
//! into those types, and last checked for what a schema cannot say.

mod contents;
mod cooked;
mod cut;
#[cfg(feature = "viewer")]
mod deletion;
#[cfg(feature = "viewer")]
mod edit;
mod entry;
mod file;
pub mod gallery;
mod load;
mod loads;
mod names;
mod overrides;
mod path;
#[cfg(feature = "viewer")]
mod placing;
mod probe;
mod read_track;
mod reuse;
#[cfg(feature = "viewer")]
mod rewrite;
#[cfg(feature = "viewer")]
mod save;
pub mod schema;
mod source;
#[cfg(feature = "viewer")]
mod spell;
mod strict;
mod target;
#[cfg(test)]
mod tests;
mod track;
mod tree;
mod validate;
mod view;
mod wearing;

pub use contents::Scene;
pub use cooked::{CookedScene, Planned, SceneBody, SceneCollider, copies_of};
#[cfg(feature = "viewer")]
pub use edit::Edit;
pub use entry::{Item, Life, Variation};
pub use load::is_mesh_name;
pub use path::{join as join_path, split as split_path};
pub use reuse::is_same_collider;
#[cfg(feature = "viewer")]
pub use save::{SceneFile, create_file};
#[cfg(feature = "viewer")]
pub use spell::written;
pub use strict::check_table;
pub use target::Target;
pub use tree::{as_in_a_file, read_tree};
pub use view::{Camera, Stage};
