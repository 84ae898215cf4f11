//! What the user wrote: types, units, defaults, presets, and errors that point into the file.
//!
//! A file is parsed into a tree, overridden, checked against the schema that the types here
//! generate, read into those types, and last checked for what a schema cannot say.

mod attachment;
mod body;
mod contact;
#[cfg(feature = "app")]
mod finish;
pub mod gallery;
mod load;
mod look;
mod material;
mod overrides;
mod path;
mod probe;
mod region;
#[cfg(feature = "app")]
mod save;
pub mod schema;
mod shape;
mod source;
mod spring;
mod strict;
pub mod suggest;
mod target;
#[cfg(test)]
mod tests;
mod track;
mod validate;
mod validate_body;
mod validate_shape;
mod vector;
mod world;

use std::fmt::Display;
use std::path::PathBuf;

pub use attachment::*;
pub use body::*;
pub use contact::*;
#[cfg(feature = "app")]
pub use finish::Look;
#[cfg(any(test, feature = "app"))]
pub use look::*;
pub use material::*;
pub use probe::*;
pub use region::*;
#[cfg(feature = "app")]
pub use save::save_values;
pub use shape::*;
pub use spring::*;
pub use target::*;
pub use track::*;
pub use world::*;

use crate::geometry::Files;
use crate::{Error, Result};
use source::Source;

/// The description of a scene: its bodies, colliders and settings, checked and ready to simulate.
///
/// It is written in TOML, in a file or a string, and any value can then be changed by its path.
///
/// ```
/// let mut scene = wobble::Scene::parse(
///     r#"
///     [[body]]
///     name = "cube"
///     shape = { box = [0.2, 0.2, 0.2] }
///     material = "jelly"
///     "#,
/// )?;
/// scene.set("cube.material.young", "20e3")?;
/// # Ok::<(), wobble::Error>(())
/// ```
#[derive(Clone)]
pub struct Scene {
    pub(crate) world: World,
    pub(crate) camera: Camera,
    pub(crate) stage: Stage,
    pub(crate) bodies: Vec<Body>,
    pub(crate) colliders: Vec<Collider>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) probes: Vec<Probe>,
    pub(crate) tracks: Vec<Track>,
    /// Reads the meshes and fonts that the scene names.
    pub(crate) files: Files,
    /// Without the `warning: ` in front.
    pub(crate) warnings: Vec<String>,
    /// The scene file; `None` for text, an example or a bare mesh.
    pub(crate) path_on_disk: Option<PathBuf>,
    source: Source,
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene").field("name", &self.name()).finish_non_exhaustive()
    }
}

impl Scene {
    /// What messages call the scene: its path, or the name of an example.
    pub(crate) fn name(&self) -> &str {
        self.source.name()
    }

    /// An error that shows the file, line and key. `key` goes by index, as in `body.0.pin.1`; if
    /// the file does not have it, the line is that of its nearest ancestor.
    pub(crate) fn error(&self, key: &str, message: impl Display) -> Error {
        self.source.error(key, message)
    }

    /// One line that gives the file, line and key, like [`Scene::error`].
    pub(crate) fn warning(&self, key: &str, message: impl Display) -> String {
        self.source.headline(key, message)
    }

    pub(crate) fn body_index(&self, name: &str) -> Option<usize> {
        self.bodies.iter().position(|body| body.name == name)
    }

    pub(crate) fn collider_index(&self, name: &str) -> Option<usize> {
        self.colliders.iter().position(|collider| collider.name == name)
    }

    /// The body that `key` names, or an error with a suggestion.
    fn find_body(&self, key: &str, name: &str) -> Result<usize> {
        let names = self.bodies.iter().map(|body| body.name.as_str());
        self.body_index(name).ok_or_else(|| self.unknown(key, "body", name, names))
    }

    /// The index of a body whose name was checked on loading.
    fn checked_body(&self, name: &str) -> usize {
        self.body_index(name).expect("loading checks every name of a body")
    }
}
