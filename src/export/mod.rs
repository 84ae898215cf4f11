//! Files for other programs: pictures, clips, baked meshes and tables.

pub mod bake;
mod csv;
mod distinct;
pub mod film;
mod json;
mod numbered;
mod staging;

use std::path::{Path, PathBuf};

pub use csv::CsvTable;
use distinct::Distinct;
pub use json::JsonLines;
use numbered::Numbered;
pub use staging::{Staging, Written};

use crate::scene::CookedScene;

/// The files that a scene was read from, which no output may replace.
pub fn inputs(cooked: &CookedScene) -> Vec<PathBuf> {
    [cooked.scene.watched_files(), cooked.files().to_vec()].concat()
}

/// A path's extension in lower case, or nothing.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
