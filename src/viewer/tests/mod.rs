//! Tests of what the window does, without a window.

mod characters;
mod controls;
mod documents;
mod running;

use std::sync::Arc;

use pollster::FutureExt;

use super::document::Document;
use super::take::Take;
use crate::cook::Meshes;
use crate::gpu::test_gpu;
use crate::scene::{Edit, Scene};
use crate::simulation::{Simulation, Travel, cook_for};

fn start(text: &str) -> Take {
    let (scene, gpu) = (Scene::parse(text).unwrap(), test_gpu());
    let cooked = cook_for(scene.clone(), Meshes::Refined, Some(&gpu)).unwrap();
    Take::new(Simulation::from_cooked(Arc::new(cooked), gpu).block_on().unwrap(), Document::new(scene))
}

/// Takes back one step.
fn undo(take: &mut Take, is_paused: bool) {
    let undo = |document: &mut Document| {
        document.undo();
        Ok(())
    };
    take.change(undo, Travel::Jump, is_paused).block_on().unwrap();
}

/// As one step to undo.
fn edit(take: &mut Take, edit: Edit, is_paused: bool) {
    take.change(|document| document.edit(edit), Travel::Jump, is_paused).block_on().unwrap();
    take.document.end_drag();
}
