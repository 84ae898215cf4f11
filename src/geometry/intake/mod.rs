//! Mesh files as people really save them: OBJ, STL and glTF.

mod gltf;
mod gltf_document;
mod mtl;
mod obj;
mod obj_text;
mod statements;
mod stl;
#[cfg(test)]
mod tests;
mod textures;

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};

use super::{Files, Mesh};
use crate::{Error, Result};

/// The most triangles in one file.
const MAX_TRIANGLES: usize = 10_000_000;
/// The most vertices in one file: enough for triangles that share none.
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// The largest coordinate. Beyond it, products of lengths overflow f32.
const MAX_COORDINATE: f64 = 1e9;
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
    if mesh.triangles.is_empty() {
        return Err(source.error("it has no faces; export the surface, not only points or curves"));
    }
    if mesh.area() == 0.0 {
        return Err(source.error("none of its faces has any area; check the scale it was exported at"));
    }
    let Source { mut warnings, watched, .. } = source;
    if warnings.len() > MAX_WARNINGS {
        let more = warnings.drain(MAX_WARNINGS..).count();
        warnings.push(format!("{path}: {more} more warnings"));
    }
    Ok(Loaded { mesh, warnings, files: watched })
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

/// The file being read, and the notes made on the way.
struct Source<'a> {
    files: &'a Files,
    path: &'a str,
    warnings: Vec<String>,
    watched: Vec<PathBuf>,
}

impl Source<'_> {
    fn read(&mut self, path: &str) -> Result<Cow<'static, [u8]>> {
        let on_disk = self.files.on_disk(path).filter(|path| !self.watched.contains(path));
        self.watched.extend(on_disk);
        self.files.read(path)
    }

    /// Reads a file that `referrer` names, and gives the path that worked. Exporters often write
    /// the path on their own machine, so the bare name is tried too.
    fn read_beside(&mut self, referrer: &str, name: &str) -> Result<(String, Cow<'static, [u8]>)> {
        let folder = &referrer[..referrer.len() - file_name(referrer).len()];
        let written = if Path::new(name).is_absolute() { name.to_owned() } else { format!("{folder}{name}") };
        let error = match self.read(&written) {
            Ok(bytes) => return Ok((written, bytes)),
            Err(error) => error,
        };
        let guesses = ["", "textures/", "../textures/"].map(|place| format!("{folder}{place}{}", file_name(name)));
        let found = guesses.into_iter().find_map(|path| self.files.read(&path).ok().map(|bytes| (path, bytes)));
        let (path, bytes) = found.ok_or(error)?;
        self.watched.extend(self.files.on_disk(&path));
        Ok((path, bytes))
    }

    fn error(&self, cause: impl Display) -> Error {
        Error::Input(format!("{}: {cause}", self.path))
    }

    fn error_at(&self, line: usize, cause: impl Display) -> Error {
        Error::Input(format!("{}:{line}: {cause}", self.path))
    }

    fn warn(&mut self, message: impl Display) {
        self.warnings.push(format!("{}: {message}", self.path));
    }

    fn check_limits(&self, vertices: usize, triangles: usize) -> Result<()> {
        for (count, limit, what) in [(triangles, MAX_TRIANGLES, "triangles"), (vertices, MAX_VERTICES, "vertices")] {
            if count > limit {
                return Err(self.error(format!(
                    "it has {count} {what} and the limit is {limit}; decimate it in a modelling program"
                )));
            }
        }
        Ok(())
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn in_range(point: DVec3) -> bool {
    point.is_finite() && point.abs().max_element() <= MAX_COORDINATE
}

/// Zero, unless the points are so far away for their spread that f32 would blur them.
fn origin_for(points: impl Iterator<Item = DVec3>) -> DVec3 {
    let (min, max) = points.fold((DVec3::MAX, DVec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
    let center = min.midpoint(max);
    if center.abs().max_element() > 8.0 * (max - min).max_element() { center } else { DVec3::ZERO }
}

/// The smoothing number for a normal from a file: the same for normals within about a degree.
fn smoothing_number(normal: Vec3) -> u32 {
    normal.try_normalize().map_or(super::ABSENT, |normal| {
        let steps = ((normal + 1.0) * 64.0).round().as_uvec3();
        1 << 31 | steps.x << 16 | steps.y << 8 | steps.z
    })
}
