//! `wobble bake`, with its flags as keys.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::device::shared_setup;
use crate::Result;
use crate::cook::Meshes;
use crate::export::bake::{Job, Progress, Request};
use crate::scene::{self, Scene};
use crate::simulation::{Simulation, cook_for};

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
    let request: Request = scene::read_tree(&scene::as_in_a_file(keys)).map_err(|fault| fault.into_error("bake"))?;
    let job = Job::new(request, output)?;
    let setup = shared_setup()?;
    let gpu = setup.open();
    let cooked = Arc::new(cook_for(scene.clone(), Meshes::Refined, gpu.as_ref().ok())?);
    let mut quiet = Quiet { carry_on, warnings: cooked.warnings.clone() };
    job.run(&mut Simulation::from_cooked_with(cooked, gpu?, &setup)?, &mut quiet)?;
    Ok(quiet.warnings)
}
