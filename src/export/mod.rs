//! Files for other programs: pictures, clips, baked meshes and tables.

pub mod bake;
pub mod clip;
mod csv;
mod distinct;
pub mod film;
mod inputs;
mod json;
mod numbered;
mod staging;

use std::path::Path;

pub use csv::CsvTable;
use distinct::Distinct;
pub use inputs::inputs;
pub use json::JsonLines;
use numbered::Numbered;
pub use staging::{Staging, Written};

/// A path's extension in lower case, or nothing.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
