//! `wobble bake`, with its flags as keys.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::device::shared_setup;
use crate::Result;
use crate::cook::Meshes;
use crate::export::bake::{Job, Progress, Report, Request};
use crate::gpu::block_on;
use crate::scene::{self, Scene};
use crate::simulation::{Setup, Simulation, cook_for};

/// Lets the caller stop a bake between two steps, and keeps the warnings.
struct Quiet<'a> {
    carry_on: &'a mut dyn FnMut() -> Result<()>,
    warnings: Vec<String>,
}

impl Progress for Quiet<'_> {
    fn begin(&mut self, _: &'static str, _: u64) {}

    fn advance(&mut self) -> Result<()> {
        (self.carry_on)()
    }

    fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }
}

/// Simulates a scene from its start, and writes the clip. An error from `carry_on` ends that, and leaves any earlier
/// file as it was. Returns the warnings.
pub fn bake(
    scene: &Scene,
    output: &Path,
    keys: Value,
    carry_on: &mut dyn FnMut() -> Result<()>,
) -> Result<Vec<String>> {
    let (job, setup) = (Job::new(request_of(keys)?, output)?, shared_setup()?);
    let mut quiet = Quiet { carry_on, warnings: Vec::new() };
    block_on(run(job, scene, &setup, &mut quiet))?;
    Ok(quiet.warnings)
}

/// The same into the bytes of a `.glb`. Its clip is called `name` unless the keys say.
pub async fn bake_in_memory(
    scene: &Scene,
    name: &str,
    keys: Value,
    setup: &Setup,
    progress: &mut dyn Progress,
) -> Result<Vec<u8>> {
    Ok(run(Job::in_memory(request_of(keys)?, name)?, scene, setup, progress).await?.bytes)
}

fn request_of(keys: Value) -> Result<Request> {
    scene::read_tree(&scene::as_in_a_file(keys)).map_err(|fault| fault.into_error("bake"))
}

async fn run(job: Job, scene: &Scene, setup: &Setup, progress: &mut dyn Progress) -> Result<Report> {
    let gpu = setup.open();
    let cooked = Arc::new(cook_for(scene.clone(), Meshes::Refined, gpu.as_ref().ok())?);
    cooked.warnings.iter().for_each(|warning| progress.warn(warning.clone()));
    job.run(&mut Simulation::from_cooked_with(cooked, gpu?, setup).await?, progress).await
}
