//! Files for other programs: pictures, clips, baked meshes and tables.

mod csv;
mod json;

pub use csv::CsvTable;
pub use json::JsonLines;
