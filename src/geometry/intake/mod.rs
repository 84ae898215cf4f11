//! Mesh files as people really save them: OBJ, STL and glTF.

mod coordinates;
mod gltf;
mod mtl;
mod obj;
mod obj_text;
mod source;
mod statements;
mod stl;
#[cfg(test)]
mod tests;
mod textures;

use std::path::{Path, PathBuf};

use super::{Files, Mesh, Rig};
use crate::Result;
use source::Source;
pub use textures::load_texture;

/// Warnings after this many are only counted.
const MAX_WARNINGS: usize = 20;

/// A mesh and what was noticed while reading it.
#[derive(Debug, Clone)]
pub struct Loaded {
    /// As the file has it: not yet oriented.
    pub mesh: Mesh,
    pub warnings: Vec<String>,
    /// The files on disk that it was read from, or would have been had they existed.
    pub files: Vec<PathBuf>,
}

/// Whether a path ends as the mesh files that [`load`] reads do.
pub fn is_mesh_path(path: &Path) -> bool {
    matches!(extension(path).as_str(), "obj" | "stl" | "gltf" | "glb")
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Reads a mesh with its materials and textures. A missing material or texture is a warning.
pub fn load(files: &Files, path: &str) -> Result<Loaded> {
    let mut source = Source { files, path, warnings: Vec::new(), watched: Vec::new() };
    let bytes = source.read(path)?;
    if let Some(cause) = not_a_mesh(&bytes) {
        return Err(source.error(cause));
    }
    let mesh = match extension(Path::new(path)).as_str() {
        "obj" => obj::read(&mut source, bytes),
        "stl" => stl::read(&source, bytes),
        "gltf" | "glb" => gltf::read(&mut source, &bytes),
        _ => Err(source.error("this kind of file is not read; export it as .obj, .stl, .gltf or .glb")),
    }?;
    if mesh.area() == 0.0 {
        let cause = match mesh.triangles.is_empty() {
            true => "it has no faces; export the surface, not only points or curves",
            false => "none of its faces has any area; check the scale it was exported at",
        };
        // What was left out may well be why.
        let notes = source.warnings.iter().take(MAX_WARNINGS).map(|warning| format!(" ({warning})"));
        return Err(source.error(format!("{cause}{}", String::from_iter(notes))));
    }
    let Source { mut warnings, watched, .. } = source;
    if warnings.len() > MAX_WARNINGS {
        let more = warnings.drain(MAX_WARNINGS..).count();
        warnings.push(format!("{path}: {more} more warnings"));
    }
    Ok(Loaded { mesh, warnings, files: watched })
}

/// Reads what animates a mesh that [`load`] has read. Only glTF files have any of that.
pub fn load_rig(files: &Files, path: &str) -> Result<Option<Rig>> {
    rig(files, path, true)
}

/// The same without its parts and vertices, to see what it offers.
pub fn load_skeleton(files: &Files, path: &str) -> Result<Option<Rig>> {
    rig(files, path, false)
}

fn rig(files: &Files, path: &str, with_vertices: bool) -> Result<Option<Rig>> {
    if !matches!(extension(Path::new(path)).as_str(), "gltf" | "glb") {
        return Ok(None);
    }
    let mut source = Source { files, path, warnings: Vec::new(), watched: Vec::new() };
    let bytes = source.read(path)?;
    gltf::read_rig(&mut source, &bytes, with_vertices).map(Some)
}

/// Recognises what is often found in place of a mesh.
fn not_a_mesh(bytes: &[u8]) -> Option<&'static str> {
    let start = super::decode_text(&bytes[..bytes.len().min(256)]).trim_start().to_lowercase();
    if start.is_empty() && bytes.len() <= 256 {
        Some("the file is empty; export it again")
    } else if start.starts_with("version https://git-lfs") {
        Some("it is a Git LFS pointer, not the file itself; run `git lfs pull`")
    } else if start.starts_with("<!doctype html") || start.starts_with("<html") {
        Some("it is a web page; download the raw file instead")
    } else if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\x1f\x8b\x08") {
        Some("it is a compressed archive; unpack it first")
    } else {
        None
    }
}
