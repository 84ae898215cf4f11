//! Makes a [`Scene`] from a file, a string, an example or a bare mesh.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::contents::Scene;
use super::entry::Entry;
use super::file::{FORMAT, File};
use super::source::Source;
use super::tree::read_tree;
use super::{gallery, strict};
use crate::def::{CharacterDef, ColliderDef, WorldDef, check, suggest};
use crate::geometry::{Bundle, Files, decode_text};
use crate::{Error, Result};

/// The largest scene file, in bytes. Parsing takes many times a file's size in memory.
const LARGEST_FILE: u64 = 32 << 20;

/// Files with these extensions go to the mesh reader, which explains those that it cannot read.
const MESH_EXTENSIONS: [&str; 14] =
    ["obj", "stl", "gltf", "glb", "fbx", "ply", "dae", "3ds", "3mf", "off", "blend", "usd", "usda", "usdz"];

impl Scene {
    /// Reads a scene file. The path of a mesh gives a scene that throws it down a staircase, and
    /// the name of an example, where no file has that name, gives the example.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &[])
    }

    /// As [`Scene::load`], with overrides such as `"cube.material.young=2e4"`, applied in order.
    pub fn load_with(path: impl AsRef<Path>, overrides: &[String]) -> Result<Self> {
        let (mut source, files, path_on_disk) = open(path.as_ref())?;
        apply_all(&mut source, overrides)?;
        Self::read(source, files, path_on_disk)
    }

    /// A glTF file on a floor, playing the clip with this number.
    #[cfg(feature = "viewer")]
    pub(crate) fn playing(path: &Path, clip: usize) -> Result<Self> {
        /// A model that is longer than this, m, is taken to be in centimetres, or in a smaller unit yet.
        const MAX_LENGTH: f64 = 20.0;
        let (files, file_name) = (files_beside(path), path.file_name().unwrap_or_default().to_string_lossy());
        let (low, high) = crate::geometry::load(&files, &file_name)?.mesh.bounds();
        let length = (high - low).max_element();
        let scale = [1.0, 1e-2].into_iter().find(|scale| length * scale <= MAX_LENGTH).unwrap_or(1e-3);
        Self::read(Source::around_character(&path.display().to_string(), &file_name, clip, scale)?, files, None)
    }

    /// The scene that the same file would be with this text.
    pub(super) fn with_text(&self, text: String, overrides: &[String]) -> Result<Self> {
        let mut source = self.source.with_text(text)?;
        apply_all(&mut source, overrides)?;
        Self::read(source, self.files.clone(), self.path_on_disk.clone())
    }

    /// A floor and a camera, to build a scene on.
    pub(crate) fn empty_stage(flat: bool, overrides: &[String]) -> Result<Self> {
        let text =
            if flat { include_str!("../../assets/empty-flat.toml") } else { include_str!("../../assets/empty.toml") };
        Self::parse(text)?.with_text(text.into(), overrides)
    }

    /// Reads a scene from TOML. The paths in it start from the working directory.
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(Source::parse("scene", decode_text(text.as_bytes()))?, Files::default(), None)
    }

    /// Reads a scene from TOML, with its files in memory. Messages call it `name`.
    #[cfg(target_family = "wasm")]
    pub(crate) fn bundled(name: &str, text: &str, bundle: &Bundle) -> Result<Self> {
        Self::read(Source::parse(name, decode_text(text.as_bytes()))?, gallery::files_behind(bundle), None)
    }

    /// As [`Scene::load`] does with a mesh, for one of the `bundle`.
    pub(crate) fn around_bundled_mesh(path: &str, bundle: &Bundle) -> Result<Self> {
        Self::read(Source::around_mesh(path, path)?, gallery::files_behind(bundle), None)
    }

    /// The same scene, with its files looked for in a bundle.
    #[cfg(target_family = "wasm")]
    pub(crate) fn with_bundle(self, bundle: &Bundle) -> Self {
        Self { files: gallery::files_behind(bundle), ..self }
    }

    /// Without its overrides.
    #[cfg(target_family = "wasm")]
    pub(crate) fn text(&self) -> &str {
        self.source.text()
    }

    /// One of the scenes that are built in, such as `"staircase"`.
    pub fn example(name: &str) -> Result<Self> {
        Self::read(Source::parse(name, gallery::find(name)?.text())?, gallery::files(), None)
    }

    /// The scene whose file would have these values.
    pub(crate) fn of_tree(mut tree: Value) -> Result<Self> {
        let Some(keys) = tree.as_object_mut() else {
            return Err(Error::Input("a scene is a table of keys, such as `body` and `collider`; give one".into()));
        };
        // A blank file is a mistake, but a program may start from nothing.
        keys.entry("format").or_insert(FORMAT.into());
        Self::read(Source::of_tree("scene", tree)?, Files::default(), None)
    }

    /// Its values, with overrides and default names.
    pub(crate) fn tree(&self) -> &Value {
        self.source.tree()
    }

    /// For a world that a program fills.
    pub(crate) fn empty(world: &WorldDef) -> Result<Self> {
        check::world(world).map_err(|fault| fault.into_error("world"))?;
        Ok(Self { world: world.clone(), warnings: Vec::new(), ..Self::parse(&format!("format = {FORMAT}"))? })
    }

    /// Replaces or adds the value at a path such as `"cube.material.young"` or `"body.1"`. The
    /// value is TOML; a string needs no quotes. After an error the scene is as it was.
    pub fn set(&mut self, path: &str, value: &str) -> Result<()> {
        let mut source = self.source.clone();
        source.set(path, value)?;
        *self = Self::read(source, self.files.clone(), self.path_on_disk.clone())?;
        Ok(())
    }

    /// The same for several values from a program.
    pub(crate) fn set_trees(&mut self, values: impl IntoIterator<Item = (String, Value)>) -> Result<()> {
        let mut source = self.source.clone();
        values.into_iter().try_for_each(|(path, value)| source.set_tree(&path, value))?;
        *self = Self::read(source, self.files.clone(), self.path_on_disk.clone())?;
        Ok(())
    }

    /// The meshes, fonts and pictures that the scene names, as it writes them.
    #[cfg(feature = "export")]
    pub(crate) fn named_files(&self) -> impl Iterator<Item = &str> {
        use crate::def::{MeshSource, Shape};
        let of_bodies = self.bodies.iter().flat_map(|body| [&body.placement, body.visible_placement()]);
        let of_colliders = self.colliders.iter().map(|collider| &collider.placement);
        let placements = of_bodies.chain(of_colliders).chain(self.skins.iter().map(|skin| &skin.placement));
        let shapes = placements.filter_map(|placement| match &placement.shape {
            Shape::Mesh(MeshSource::File(path)) => Some(path.as_str()),
            Shape::Text(text) => text.font.as_deref(),
            _ => None,
        });
        let looks = self.bodies.iter().map(|it| &it.look).chain(self.colliders.iter().map(|it| &it.look));
        let textures = looks.chain(self.skins.iter().map(|it| &it.look)).filter_map(|look| look.texture.as_deref());
        shapes.chain(textures).chain(self.stage.environment.as_deref())
    }

    /// The files on disk that the scene is made from, itself included.
    #[cfg(feature = "export")]
    pub(crate) fn watched_files(&self) -> Vec<PathBuf> {
        let named = self.named_files().filter_map(|path| self.files.on_disk(path));
        let mut paths: Vec<PathBuf> = self.path_on_disk.clone().into_iter().chain(named).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    fn read(source: Source, files: Files, path_on_disk: Option<PathBuf>) -> Result<Self> {
        // A newer file would otherwise be blamed for the first key that is new.
        if let Some(format) = source.tree()["format"].as_u64().filter(|&f| f > FORMAT.into()) {
            let message = format!(
                "the file has format {format}, and this version of wobble reads up to {FORMAT}; install a newer wobble"
            );
            return Err(source.error("format", message));
        }
        strict::check(&source)?;
        let file: File = read_tree(source.tree()).map_err(|fault| source.error(&fault.key, fault.message))?;
        debug_assert!(file.format <= FORMAT);
        let as_collider =
            |it: Entry<CharacterDef>| Entry { def: ColliderDef::of_character(&it.def), presence: it.presence };
        let mut scene = Self {
            world: file.world,
            camera: file.camera,
            stage: file.stage,
            bodies: file.body,
            colliders: file.collider.into_iter().chain(file.character.into_iter().map(as_collider)).collect(),
            skins: file.skin,
            attachments: file.attachment,
            cuts: file.cut,
            probes: file.probe,
            tracks: Vec::new(),
            track_places: Default::default(),
            files,
            warnings: Vec::new(),
            path_on_disk,
            source,
        };
        scene.dress();
        scene.validate()?;
        for (index, animate) in file.animate.iter().enumerate() {
            let track = scene.read_track(index, animate)?;
            scene.track_places.insert(track.target, index);
            scene.tracks.push(track);
        }
        scene.warnings = scene.doubts();
        Ok(scene)
    }
}

fn apply_all(source: &mut Source, overrides: &[String]) -> Result<()> {
    overrides.iter().try_for_each(|text| {
        let (path, value) = split_override(text).ok_or_else(|| {
            let remedy = "write KEY=VALUE, such as world.wind=[5,0,0]";
            Error::Input(format!("cannot set {text:?}: {remedy}"))
        })?;
        source.set(path, value)
    })
}

/// Whether a file is taken for a mesh, and not for a scene.
pub fn is_mesh_name(path: &Path) -> bool {
    MESH_EXTENSIONS.contains(&path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str())
}

/// Splits at the first `=` that is not inside a quoted name.
fn split_override(text: &str) -> Option<(&str, &str)> {
    let mut splits = text.match_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
    splits.find(|(path, _)| super::path::split(path.trim()).is_ok()).or(text.split_once('='))
}

fn files_beside(path: &Path) -> Files {
    Files::Folder(path.parent().unwrap_or(Path::new("")).to_owned())
}

fn open(path: &Path) -> Result<(Source, Files, Option<PathBuf>)> {
    let name = path.display().to_string();
    if !path.is_file()
        && let Ok(example) = gallery::find(&name)
    {
        return Ok((Source::parse(&name, example.text())?, gallery::files(), None));
    }
    let refuse = |cause: String| Error::Input(format!("cannot read {name}: {cause}"));
    let metadata = std::fs::metadata(path).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => refuse(format!("no such file; {}", missing_hint(path))),
        _ => refuse(error.to_string()),
    })?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "not a regular file" };
        return Err(refuse(format!("it is {what}; give a scene (.toml) or a mesh")));
    }
    let files = files_beside(path);
    if is_mesh_name(path) {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        return Ok((Source::around_mesh(&name, &file_name)?, files, None));
    }
    if metadata.len() > LARGEST_FILE {
        return Err(refuse(format!(
            "a scene file can have {} MiB; put large shapes in an OBJ, STL or glTF file",
            LARGEST_FILE >> 20
        )));
    }
    let bytes = std::fs::read(path).map_err(|error| refuse(error.to_string()))?;
    let source = Source::parse(&name, decode_text(&bytes))?.saved_as(bytes);
    Ok((source, files, Some(path.to_owned())))
}

/// Looks for a neighbouring file or an example with nearly this name.
fn missing_hint(path: &Path) -> String {
    let folder = path.parent().unwrap_or(Path::new(""));
    let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let neighbours: Vec<String> = entries
        .filter(|entry| entry.path().is_file())
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if let Some(file) = suggest::nearest(&wanted, neighbours.iter().map(String::as_str)) {
        format!("did you mean `{}`?", folder.join(file).display())
    } else if let Some(example) = suggest::nearest(&stem, gallery::examples().map(|e| e.name)) {
        format!("did you mean the example `{example}`?")
    } else {
        "give a scene (.toml), a mesh, or a name that `wobble examples` lists".into()
    }
}
