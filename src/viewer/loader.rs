//! Where a scene comes from, and the steps from there to its first picture.

use std::path::PathBuf;
use std::sync::Arc;

use web_time::Instant;

use super::document::Document;
use super::take::Take;
use crate::Result;
use crate::cook::Meshes;
use crate::geometry::load_skeleton;
use crate::gpu::{Gpu, is_software};
use crate::render::Renderer;
use crate::scene::{Scene, is_mesh_name};
use crate::simulation::{Simulation, cook_for};

/// The steps of a load.
pub const STAGES: [&str; 5] = [
    "Reading the scene",
    "Building the bodies",
    "Starting the solver",
    "Letting the scene settle",
    "Preparing the picture",
];

/// Where a scene comes from.
#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    /// A scene, a bare mesh or an example, as a command line names it, with `KEY=VALUE` overrides.
    Named(PathBuf, Vec<String>),
    /// A model, playing the clip with this number.
    Playing(PathBuf, usize),
    /// An example, even if a file has the same name.
    Gallery(&'static str),
    /// A floor to build on, with overrides.
    Empty { is_flat: bool, overrides: Vec<String> },
    /// What a page's editor holds.
    #[cfg(target_family = "wasm")]
    Text { name: String, text: String, files: crate::geometry::Bundle },
}

/// What a load makes of the scene that is open.
pub enum Start {
    /// Nothing: another takes its place.
    Afresh,
    /// Its files are read again, and its unsaved edits are made again.
    Reloading(Document),
    /// It starts again as it is.
    Again(Document),
}

impl Source {
    pub(super) fn read(&self) -> Result<Scene> {
        match self {
            Self::Named(path, overrides) => Scene::load_with(path, overrides),
            Self::Playing(path, clip) => Scene::playing(path, *clip),
            Self::Gallery(name) => Scene::example(name),
            Self::Empty { is_flat, overrides } => Scene::empty_stage(*is_flat, overrides),
            #[cfg(target_family = "wasm")]
            Self::Text { name, text, files } => Scene::bundled(name, text, files),
        }
    }

    /// Short enough for a title.
    pub(super) fn name(&self) -> String {
        match self {
            Self::Named(path, _) | Self::Playing(path, _) => {
                path.file_name().unwrap_or_default().to_string_lossy().into()
            }
            Self::Gallery(name) => (*name).into(),
            Self::Empty { .. } => "untitled".into(),
            #[cfg(target_family = "wasm")]
            Self::Text { name, .. } => name.clone(),
        }
    }
}

/// A load that is under way.
pub struct Loading {
    pub source: Source,
    pub is_afresh: bool,
    pub stage: usize,
    pub started: Instant,
}

pub struct Loaded {
    pub take: Take,
    pub renderer: Renderer,
    /// The unsaved edits that did not survive a reload, each with the cause.
    pub losses: Vec<String>,
}

/// `reading` hears of the files on disk that go into it, as early as it can, and `reach` of each of the [`STAGES`].
pub async fn load(
    source: &Source,
    start: Start,
    (gpu, format): (Gpu, wgpu::TextureFormat),
    mut reading: impl FnMut(Vec<PathBuf>),
    reach: impl Fn(usize),
) -> Result<Loaded> {
    if let Source::Named(path, _) | Source::Playing(path, _) = source {
        reading(vec![path.clone()]);
    }
    let (document, losses) = match start {
        Start::Afresh => (Document::new(source.read()?), Vec::new()),
        Start::Reloading(earlier) => earlier.carried_over(source.read()?),
        Start::Again(document) => (document, Vec::new()),
    };
    let scene = document.scene().clone();
    reading(scene.watched_files());
    reach(1);
    let meshes = if is_software(&gpu.info) { Meshes::Refined } else { Meshes::Smooth };
    let cooked = cook_for(scene, meshes, Some(&gpu))?;
    // Materials and textures are known only once their mesh has been read.
    reading(cooked.files().to_vec());
    reach(if cooked.scene.world.settle > 0.0 { 3 } else { 2 });
    let mut simulation = Simulation::from_cooked(Arc::new(cooked), gpu).await?;
    // Some drivers compile a shader when it first runs, which is better done behind the progress bar.
    if simulation.scene().world.settle == 0.0 {
        simulation.step_async().await?;
        simulation.reset_async().await?;
    }
    reach(4);
    let renderer = Renderer::new(&simulation, format).prepared();
    let take = Take { clips: clips_of(source, document.scene()), ..Take::new(simulation, document) };
    Ok(Loaded { take, renderer, losses })
}

/// Those of a model that was opened by itself. One whose clips cannot be read still falls down the stairs.
fn clips_of(source: &Source, scene: &Scene) -> Vec<String> {
    let is_model = matches!(source, Source::Named(path, _) if is_mesh_name(path));
    let rig = is_model.then(|| load_skeleton(&scene.files, &source.name()).ok()?).flatten();
    rig.map(|rig| rig.clip_titles()).unwrap_or_default()
}
