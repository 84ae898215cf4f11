//! The meshes, fonts and textures that descriptions name by path, each read once. Cooking itself reads no file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use image::RgbaImage;
use rustc_hash::FxHashMap;

use crate::def::{Checked, Fault, LookDef, MeshSource, Placement, Shape, require, suggest};
use crate::geometry::{self, Files, Mesh, Rig};

/// A triangle belongs to a bone if that, and the bones beneath it, carry more than this share of it.
const BONE_SHARE: f32 = 0.5;

#[derive(Clone, Default)]
pub struct Assets {
    source: Files,
    /// By the path, and the parts that were picked from it.
    meshes: BTreeMap<(String, Option<Vec<String>>), Arc<Mesh>>,
    rigs: BTreeMap<String, Arc<Rig>>,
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
                let key = (path.clone(), placement.parts.clone());
                if let Some(parts) = placement.parts.as_ref().filter(|_| !self.meshes.contains_key(&key)) {
                    // Any other name may be a bone's.
                    if !parts.iter().all(|part| has_group(&whole, part)) {
                        self.load_rig(path).map_err(explain)?;
                    }
                    let mesh = pick_parts(&whole, &self.triangles_in(path, parts, "parts")?)?;
                    self.meshes.insert(key, mesh.into());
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

    /// Reads a mesh and what animates it, if that is a glTF file.
    pub fn load_rig(&mut self, path: &str) -> crate::Result<Option<Arc<Rig>>> {
        let mesh = self.whole_mesh(path)?;
        if !self.rigs.contains_key(path)
            && let Some(rig) = geometry::load_rig(&self.source, path)?
        {
            if rig.vertices.len() != mesh.positions.len() {
                return Err(crate::Error::Input(format!("{path} changed while it was being read; try again")));
            }
            self.rigs.insert(path.into(), rig.into());
        }
        Ok(self.rigs.get(path).cloned())
    }

    /// Of a glTF file that was [loaded](Self::load_rig).
    pub fn rig(&self, path: &str) -> &Arc<Rig> {
        &self.rigs[path]
    }

    /// For each triangle of a file, whether it belongs to a part or a bone with one of the `names` at `key`.
    pub fn triangles_in(&self, path: &str, names: &[String], key: &str) -> Checked<Vec<bool>> {
        let (whole, rig) = (&self.meshes[&(path.into(), None)], self.rigs.get(path));
        let mut is_in = geometry::triangles_in_groups(whole, names);
        for name in names.iter().filter(|name| !has_group(whole, name)) {
            let Some(shares) = rig.and_then(|rig| Some(rig.shares_of(rig.node_called(name)?))) else {
                let bones = rig.iter().flat_map(|rig| rig.skins.iter().flatten().map(|it| &rig.nodes[it.node].name));
                let mut known = whole.groups.iter().map(|group| &group.name).chain(bones).peekable();
                let remedy = match known.peek() {
                    None => "nothing in it has a name, so name its objects and export it again".into(),
                    Some(_) => suggest::hint(name, known.map(String::as_str)),
                };
                return Err(Fault::new(key, format!("{path} has no part called {name:?}; {remedy}")));
            };
            for (is_in, triangle) in is_in.iter_mut().zip(&whole.triangles) {
                *is_in |= triangle.iter().map(|&vertex| shares[vertex as usize]).sum::<f32>() / 3.0 > BONE_SHARE;
            }
        }
        Ok(is_in)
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

fn has_group(mesh: &Mesh, name: &str) -> bool {
    mesh.groups.iter().any(|group| group.name == name)
}

fn pick_parts(whole: &Mesh, is_kept: &[bool]) -> Checked<Mesh> {
    let mut mesh = geometry::without_unused(geometry::only_triangles(whole, is_kept));
    require(mesh.area() > 0.0, "parts", "none of these parts' faces has any area; pick others")?;
    // The wall of a cavity faces inward, and by itself is a shape like any other.
    geometry::orient(&mut mesh);
    Ok(mesh)
}
