//! A browser's device, and scenes whose files are in memory.

use std::path::Path;

use crate::def::BodyDef;
use crate::geometry::{self, Bundle, decode_text};
use crate::gpu::Gpu;
use crate::scene::{Scene, gallery, is_mesh_name};
use crate::simulation::{Prefab, Setup, Simulation};
use crate::{Error, Result};

/// A setup on a new device. Messages call its adapter `name`.
pub async fn browser_setup(name: &str) -> Result<Setup> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    Ok(Setup { shared: Some(Gpu::open_in_browser(&instance, name).await?), ..Setup::default() })
}

/// That of a [`browser_setup`], unless it has failed.
pub fn device_of(setup: &Setup) -> Result<&wgpu::Device> {
    let gpu = setup.shared.as_ref().ok_or_else(|| Error::NoAdapter("no device has been opened".into()))?;
    gpu.check().map(|()| &gpu.device)
}

/// From TOML. Messages call it `name`.
pub fn scene_in_bundle(name: &str, text: &str, bundle: &Bundle) -> Result<Scene> {
    Scene::bundled(name, text, bundle)
}

/// As [`Scene::load`], for a file with this name and these bytes. A mesh joins the bundle.
pub fn scene_of_file(name: &str, bytes: &[u8], bundle: &Bundle) -> Result<Scene> {
    if !is_mesh_name(Path::new(name)) {
        return Scene::bundled(name, &decode_text(bytes), bundle);
    }
    bundle.insert(name, bytes);
    Scene::around_bundled_mesh(name, bundle)
}

pub fn with_bundle(scene: Scene, bundle: &Bundle) -> Scene {
    scene.with_bundle(bundle)
}

/// Looks for all that the `paths` and a scene name, down to their meshes' materials and textures, so that the bundle
/// knows what it [wants](Bundle::take_wanted). What is wrong with the files is said when they are cooked.
pub fn request_files(scene: Option<&Scene>, paths: &[String], bundle: &Bundle) {
    let files = gallery::files_behind(bundle);
    for path in scene.into_iter().flat_map(Scene::named_files).chain(paths.iter().map(String::as_str)) {
        match geometry::is_mesh_path(Path::new(path)) {
            true => drop(geometry::load(&files, path)),
            false => drop(files.read(path)),
        }
    }
}

/// As [`Prefab::new`], with the files of a simulation's scene.
pub fn prefab(simulation: &Simulation, def: &BodyDef) -> Result<Prefab> {
    Prefab::among(simulation.scene().files.clone(), def, &simulation.scene().world)
}
