//! The meshes, fonts and textures that descriptions name by path, each read once. Cooking itself reads no file.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;

use image::RgbaImage;
use rustc_hash::FxHashMap;

use crate::def::{Checked, Fault, LookDef, MeshSource, Placement, Shape, require, suggest};
use crate::geometry::{self, Files, Mesh};

#[derive(Clone, Default)]
pub struct Assets {
    source: Files,
    /// By the path, and the parts that were picked from it.
    meshes: BTreeMap<(String, Option<Vec<String>>), Arc<Mesh>>,
    fonts: FxHashMap<String, Arc<[u8]>>,
    textures: FxHashMap<String, Arc<RgbaImage>>,
    /// What the readers had to say, for the caller to take.
    pub warnings: Vec<String>,
    /// The mesh, material and texture files that were read from disk.
    pub files: Vec<PathBuf>,
}

impl Assets {
    /// Paths start from `source`.
    pub fn new(source: Files) -> Self {
        Self { source, ..Self::default() }
    }

    /// Reads the file that a shape names, if it names one that has not been read.
    pub fn load(&mut self, placement: &Placement) -> Checked {
        let explain = |cause| Fault::new("shape", cause);
        match &placement.shape {
            Shape::Mesh(MeshSource::File(path)) => {
                let whole = self.whole_mesh(path).map_err(explain)?;
                if let Some(parts) = &placement.parts
                    && let Entry::Vacant(entry) = self.meshes.entry((path.clone(), Some(parts.clone())))
                {
                    entry.insert(pick_parts(&whole, path, parts)?.into());
                }
            }
            Shape::Text(text) => {
                if let Some(path) = text.font.as_ref().filter(|path| !self.fonts.contains_key(*path)) {
                    self.fonts.insert(path.clone(), self.source.read(path).map_err(explain)?.into());
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The same for the picture that a look names.
    pub fn load_texture(&mut self, look: &LookDef) -> Checked {
        if let Some(path) = look.texture.as_ref().filter(|path| !self.textures.contains_key(*path)) {
            let image = geometry::load_texture(&self.source, path).map_err(|cause| Fault::new("texture", cause))?;
            self.textures.insert(path.clone(), image.into());
        }
        Ok(())
    }

    fn whole_mesh(&mut self, path: &str) -> crate::Result<Arc<Mesh>> {
        if let Some(mesh) = self.meshes.get(&(path.into(), None)) {
            return Ok(mesh.clone());
        }
        let mut loaded = geometry::load(&self.source, path)?;
        geometry::orient(&mut loaded.mesh);
        self.warnings.append(&mut loaded.warnings);
        self.files.append(&mut loaded.files);
        Ok(self.meshes.entry((path.into(), None)).or_insert(loaded.mesh.into()).clone())
    }

    /// What a shape that was [loaded](Self::load) takes from its file.
    pub fn mesh(&self, path: &str, placement: &Placement) -> &Mesh {
        &self.meshes[&(path.into(), placement.parts.clone())]
    }

    /// Each mesh file that was read, by its path.
    pub fn mesh_files(&self) -> impl Iterator<Item = (&str, &Mesh)> {
        self.meshes.iter().filter(|((_, parts), _)| parts.is_none()).map(|((path, _), mesh)| (path.as_str(), &**mesh))
    }

    /// Of a shape that was [loaded](Self::load).
    pub fn font(&self, path: &str) -> &[u8] {
        &self.fonts[path]
    }

    /// Of a look that was [loaded](Self::load_texture).
    pub fn texture(&self, path: &str) -> Arc<RgbaImage> {
        self.textures[path].clone()
    }
}

fn pick_parts(whole: &Mesh, path: &str, parts: &[String]) -> Checked<Mesh> {
    let names = || whole.groups.iter().map(|group| group.name.as_str());
    if let Some(unknown) = parts.iter().find(|part| !names().any(|name| name == *part)) {
        let remedy = match whole.groups.is_empty() {
            true => "nothing in it has a name, so name its objects and export it again".into(),
            false => suggest::hint(unknown, names()),
        };
        return Err(Fault::new("parts", format!("{path} has no part called {unknown:?}; {remedy}")));
    }
    let mut mesh = geometry::only_parts(whole, parts);
    require(mesh.area() > 0.0, "parts", "none of these parts' faces has any area; pick others")?;
    // The wall of a cavity faces inward, and by itself is a shape like any other.
    geometry::orient(&mut mesh);
    Ok(mesh)
}
