//! Writes a scene into its file, or into a new one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Item, KeyMut, Value};

use super::contents::Scene;
use super::rewrite::Rewrite;
use crate::geometry::Files;
use crate::{Error, Result};

/// The keys whose values are the paths that [`Scene::named_files`] gives.
const FILE_KEYS: [&str; 4] = ["mesh", "font", "texture", "environment"];

/// A scene file, as this program last read or wrote it.
#[derive(Clone)]
pub struct SceneFile {
    pub path: PathBuf,
    bytes: Arc<[u8]>,
}

impl SceneFile {
    /// The file that a scene was loaded from, if it has one.
    pub fn of(scene: &Scene) -> Option<Self> {
        Some(Self { path: scene.path_on_disk.clone()?, bytes: scene.source.on_disk.clone() })
    }

    /// Writes a scene into a new file, with paths that lead to its meshes from there. It never overwrites.
    /// Gives the file, and the scene as that has it.
    pub fn create(path: &Path, scene: &Scene) -> Result<(Self, Scene)> {
        let refuse = |cause: String| Error::Output(format!("cannot save {}: {cause}", path.display()));
        if path.symlink_metadata().is_ok() {
            return Err(refuse("it exists already; give another name".into()));
        }
        let saved = moved_to(path, scene)?;
        let bytes = encode_like(&scene.source.on_disk, saved.source.text());
        create_file(path, &bytes).map_err(|error| refuse(format!("{error}; give another folder")))?;
        Ok((Self { path: path.into(), bytes: bytes.into() }, saved))
    }

    /// Keeps the file's line ends and encoding, and refuses if something else has changed it. Gives the scene as
    /// the file has it, with the overrides that are still not in it.
    pub fn save(&mut self, scene: &Scene) -> Result<Scene> {
        let path = &self.path;
        let refuse = |cause: String| {
            Error::Output(format!("cannot save {}: {cause}; use Save as to keep your edits", path.display()))
        };
        if fs::read(path).map_err(|error| refuse(error.to_string()))? != *self.bytes {
            return Err(refuse("the file has changed since it was loaded".into()));
        }
        let saved = if scene.path_on_disk.as_ref() == Some(path) { scene.clone() } else { moved_to(path, scene)? };
        let text = saved.source.text();
        // Overrides can make a value fit the running scene that does not fit the file.
        Scene::parse(text).map_err(|error| refuse(format!("without --set it would no longer load: {error}")))?;
        let bytes = encode_like(&self.bytes, text);
        replace_file(path, &bytes).map_err(|error| refuse(error.to_string()))?;
        self.bytes = bytes.into();
        Ok(saved)
    }
}

/// The scene as a file at `path` has to have it, overrides and all. Built-in meshes are copied beside that.
fn moved_to(path: &Path, scene: &Scene) -> Result<Scene> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let is_at_home = matches!(&scene.files, Files::Folder(own) if resolved(own) == resolved(folder));
    let mut paths = Vec::new();
    for named in scene.named_files().filter(|_| !is_at_home) {
        let new = match scene.files.on_disk(named) {
            Some(file) => shortest_path(&file, folder)?,
            None => copy_built_in(scene, named, folder)?,
        };
        paths.push((named, new));
    }
    let mut text = Rewrite::of(scene);
    text.write_overrides();
    Repath(paths).visit_document_mut(&mut text.document);
    text.finish()
}

/// Gives the copy's path from `folder`. An earlier copy is shared if it is unchanged.
fn copy_built_in(scene: &Scene, named: &str, folder: &Path) -> Result<String> {
    let (bytes, relative) = (scene.files.read(named)?, named.trim_start_matches("../"));
    let path = folder.join(relative);
    if !fs::read(&path).is_ok_and(|existing| existing == *bytes) {
        create_file(&path, &bytes).map_err(|error| {
            Error::Output(format!("cannot write the scene's file {}: {error}; give another folder", path.display()))
        })?;
    }
    Ok(relative.into())
}

/// Replaces each path that is the first of a pair with the second.
struct Repath<'a>(Vec<(&'a str, String)>);

impl VisitMut for Repath<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
        let new = self.0.iter().find(|(old, _)| FILE_KEYS.contains(&key.get()) && item.as_str() == Some(old));
        match (new, item) {
            (Some((_, new)), Item::Value(value)) => {
                let decor = value.decor().clone();
                *value = Value::from(new);
                *value.decor_mut() = decor;
            }
            (_, item) => visit_mut::visit_table_like_kv_mut(self, key, item),
        }
    }
}

/// Absolute, and without links or `..` if the folder exists.
fn resolved(folder: &Path) -> PathBuf {
    let folder = Path::new(".").join(folder);
    folder.canonicalize().or_else(|_| std::path::absolute(&folder)).unwrap_or(folder)
}

/// How a scene in `folder` names a file: from there if the file lies within it, and otherwise in full.
pub fn shortest_path(file: &Path, folder: &Path) -> Result<String> {
    let full = resolved(file.parent().unwrap_or(Path::new(""))).join(file.file_name().unwrap_or_default());
    let path = match full.strip_prefix(resolved(folder)) {
        Ok(within) => within.to_str().map(|path| path.replace(std::path::MAIN_SEPARATOR, "/")),
        Err(_) => full.to_str().map(String::from),
    };
    path.ok_or_else(|| Error::Input(format!("the path {} is not valid Unicode; rename it", full.display())))
}

/// Fails if the file exists, and leaves no part of it after a failure.
pub fn create_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let written = File::create_new(path)?.write_all(bytes);
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

/// `text`, with the byte-order mark, UTF-16 and line ends that `original` has.
fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let text = if original.contains(&b'\r') { text.replace('\n', "\r\n") } else { text.to_owned() };
    let marked = format!("\u{feff}{text}");
    match original {
        [0xef, 0xbb, 0xbf, ..] => marked.into_bytes(),
        [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}

/// Replaces the file in one step, through any link, with its permissions kept.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = path.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(bytes)?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
