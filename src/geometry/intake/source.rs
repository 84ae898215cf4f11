//! The file that is being read: its neighbours, its messages and the limits on its size.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::geometry::Files;
use crate::{Error, Result};

/// The most triangles in one file.
pub const MAX_TRIANGLES: usize = 10_000_000;
/// The most vertices in one file: enough for triangles that share none.
pub const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;

/// The file being read, and the notes made on the way.
pub struct Source<'a> {
    pub files: &'a Files,
    pub path: &'a str,
    pub warnings: Vec<String>,
    pub watched: Vec<PathBuf>,
}

impl Source<'_> {
    pub fn read(&mut self, path: &str) -> Result<Cow<'static, [u8]>> {
        let on_disk = self.files.on_disk(path).filter(|path| !self.watched.contains(path));
        self.watched.extend(on_disk);
        self.files.read(path)
    }

    /// Reads a file that `referrer` names, and gives the path that worked. Exporters often write
    /// the path on their own machine, so the bare name is tried too.
    pub fn read_beside(&mut self, referrer: &str, name: &str) -> Result<(String, Cow<'static, [u8]>)> {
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

    pub fn error(&self, cause: impl Display) -> Error {
        Error::Input(format!("{}: {cause}", self.path))
    }

    pub fn error_at(&self, line: usize, cause: impl Display) -> Error {
        Error::Input(format!("{}:{line}: {cause}", self.path))
    }

    pub fn warn(&mut self, message: impl Display) {
        self.warnings.push(format!("{}: {message}", self.path));
    }

    pub fn check_limits(&self, vertices: usize, triangles: usize) -> Result<()> {
        let refuse = |excess| Err(self.error(format!("it has {excess}; decimate it in a modelling program")));
        limit_passed(vertices, triangles).map_or(Ok(()), refuse)
    }
}

/// Says which count is too high, if one is.
pub fn limit_passed(vertices: usize, triangles: usize) -> Option<String> {
    let counts = [(triangles, MAX_TRIANGLES, "triangles"), (vertices, MAX_VERTICES, "vertices")];
    let (count, limit, what) = counts.into_iter().find(|(count, limit, _)| count > limit)?;
    Some(format!("{count} {what} and the limit is {limit}"))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
