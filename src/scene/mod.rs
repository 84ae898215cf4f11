//! Scene files: one client of the engine, which turns TOML into descriptions, a timetable and tracks,
//! with errors that point into the file.
//!
//! A file is parsed into a tree, overridden, checked against the schema that the types generate, read
//! into those types, and last checked for what a schema cannot say.

mod contents;
mod cooked;
mod entry;
mod file;
pub mod gallery;
mod load;
mod loads;
mod names;
mod overrides;
mod path;
mod probe;
mod read_track;
#[cfg(feature = "app")]
mod save;
pub mod schema;
mod source;
mod strict;
mod target;
#[cfg(test)]
mod tests;
mod track;
mod tree;
mod validate;
mod view;

pub use contents::Scene;
pub use cooked::{CookedScene, Planned, SceneBody, SceneCollider, copies_of};
pub use entry::Life;
pub use path::{join as join_path, split as split_path};
#[cfg(feature = "app")]
pub use save::save_values;
pub use target::Target;
