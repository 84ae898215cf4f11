//! Loads a scene on another thread, so that the window stays alive.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use winit::event_loop::EventLoopProxy;

use super::message::{Message, Progress};
use super::stamps::Stamps;
use crate::cook::Meshes;
use crate::gpu::Gpu;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::simulation::{Simulation, cook_for};
use crate::{Error, Result};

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
    /// An example, even if a file has the same name.
    Gallery(&'static str),
}

impl Source {
    pub(super) fn read(&self) -> Result<Scene> {
        match self {
            Self::Named(path, overrides) => Scene::load_with(path, overrides),
            Self::Gallery(name) => Scene::example(name),
        }
    }

    /// Short enough for a title.
    pub(super) fn name(&self) -> String {
        match self {
            Self::Named(path, _) => path.file_name().unwrap_or_default().to_string_lossy().into(),
            Self::Gallery(name) => (*name).into(),
        }
    }
}

/// A load that is under way.
pub struct Loading {
    /// Tells its messages from those of a load that it replaced.
    pub number: u64,
    pub source: Source,
    pub stage: usize,
    pub started: Instant,
}

impl Loading {
    pub fn start(
        number: u64,
        source: Source,
        (gpu, format): (Gpu, wgpu::TextureFormat),
        messages: EventLoopProxy<Message>,
    ) -> Self {
        let loading = Self { number, source: source.clone(), stage: 0, started: Instant::now() };
        std::thread::spawn(move || {
            // Sending fails only once the window has closed.
            let report = |progress| drop(messages.send_event(Message::Loading(number, progress)));
            let mut stamps = Stamps::default();
            let attempt = || load(&source, gpu, format, &mut stamps, |at| report(Progress::Stage(at)));
            let outcome = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| {
                Err(Error::Device("loading failed unexpectedly; the terminal has the details".into()))
            });
            report(Progress::Done(stamps, outcome));
        });
        loading
    }
}

fn load(
    source: &Source,
    gpu: Gpu,
    format: wgpu::TextureFormat,
    stamps: &mut Stamps,
    reach: impl Fn(usize),
) -> Result<Box<(Simulation, Renderer)>> {
    if let Source::Named(path, _) = source {
        stamps.add([path.clone()]);
    }
    let scene = source.read()?;
    stamps.add(scene.watched_files());
    reach(1);
    let cooked = cook_for(scene, Meshes::Refined, Some(&gpu))?;
    // Materials and textures are known only once their mesh has been read.
    stamps.add(cooked.files().to_vec());
    reach(if cooked.scene.world.settle > 0.0 { 3 } else { 2 });
    let mut simulation = Simulation::from_cooked(Arc::new(cooked), gpu)?;
    // Some drivers compile a shader when it first runs, which is better done behind the progress bar.
    if simulation.scene().world.settle == 0.0 {
        simulation.step()?;
        simulation.reset()?;
    }
    reach(4);
    let renderer = Renderer::new(&simulation, format, [1, 1]);
    Ok(Box::new((simulation, renderer)))
}
