//! The options that every command takes, and the loading that they steer.

use std::path::Path;
use std::sync::Arc;

use super::output;
use crate::cook::Meshes;
use crate::gpu::{Choice, Gpu, ScheduleKind, block_on};
use crate::scene::CookedScene;
use crate::simulation::{Setup, Simulation, cook_for};
use crate::{Error, Result, Scene};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Options for every command", about = None, long_about = None)]
pub struct Options {
    /// Override a value of the scene, such as cube.material.young=2e4; may be repeated
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// The graphics API: vulkan, metal, dx12 or gl
    #[arg(long, global = true, value_name = "NAME")]
    backend: Option<String>,
    /// The device, by part of its name; `wobble info` lists them
    #[arg(long, global = true, value_name = "NAME")]
    adapter: Option<String>,
    /// How the solver shares out its work: gpu or software [default: the one that suits the adapter]
    #[arg(long, global = true, value_name = "NAME")]
    schedule: Option<ScheduleKind>,
}

impl Options {
    pub fn choice(&self) -> Choice {
        Choice { backend: self.backend.clone(), adapter: self.adapter.clone(), schedule: self.schedule }
    }

    /// Builds a scene, a mesh or an example with the overrides, and prints its warnings.
    pub fn load(&self, file: &Path) -> Result<CookedScene> {
        cook(Scene::load_with(file, &self.set)?, Meshes::AsGiven, None)
    }

    /// As [`Self::load`], and puts it on the chosen adapter with the features of `setup`.
    pub fn simulate(&self, file: &Path, meshes: Meshes, setup: &Setup) -> Result<Simulation> {
        let scene = Scene::load_with(file, &self.set)?;
        let gpu = Gpu::open(&self.choice());
        gpu.iter().filter_map(Gpu::slow_start).for_each(|why| output::note(format_args!("note: {why}")));
        let cooked = cook(scene, meshes, gpu.as_ref().ok())?;
        block_on(Simulation::from_cooked_with(Arc::new(cooked), gpu?, setup))
    }

    /// Given a global option on both sides of the command, clap keeps only the later side.
    pub fn check_none_is_lost(&self) -> Result<()> {
        let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
        let options = words.take_while(|word| word != "--");
        let given = options.filter(|word| word == "--set" || word.starts_with("--set="));
        if given.count() > self.set.len() {
            return Err(Error::Input("put every --set after the command's name".into()));
        }
        Ok(())
    }
}

fn cook(scene: Scene, meshes: Meshes, gpu: Option<&Gpu>) -> Result<CookedScene> {
    let cooked = cook_for(scene, meshes, gpu)?;
    cooked.warnings.iter().for_each(output::warn);
    Ok(cooked)
}
