//! How the solver's work is cut up for an adapter. The physics is the same either way.

use super::shared::LANES;
use crate::gpu::{Gpu, WIDE_FEATURES};
use crate::model::{Body, Model, Structure};

/// Mesa 22 ends a thread's loops after 65,535 rounds in all. The estimates here aim at half of that.
pub const MOST_ROUNDS: usize = 1 << 15;
/// The most particles in a body that is not worth sharing out among processor cores. A sheet's
/// count for less.
const SMALL_BODY: [usize; 2] = [1200, 5000];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cut {
    /// Whether few threads each take many cells or particles, and so load fewer words for each.
    /// That suits a few processor cores; a GPU wants as many threads as it can get.
    pub long: bool,
    /// Whether buffers are read and written as 64-bit integers.
    pub wide: bool,
}

/// The rounds that a particle may spend in the loops over colliders.
fn rounds_each(model: &Model) -> usize {
    8 + 4 * (model.colliders.len() + model.walls.len())
}

impl Cut {
    pub fn suiting(gpu: &Gpu) -> Self {
        let software = gpu.info.device_type == wgpu::DeviceType::Cpu;
        Self { long: software, wide: software && gpu.device.features().contains(WIDE_FEATURES) }
    }

    /// The threads that share a task. Eight fill a processor's vector.
    pub fn task_lanes(self) -> u32 {
        if self.long { 8 } else { LANES }
    }

    /// How many particles, or items of a search, a thread takes.
    pub fn depth(self, model: &Model) -> u32 {
        if self.long { (MOST_ROUNDS / 4 / rounds_each(model)).clamp(1, 32) as u32 } else { 1 }
    }

    /// If every body can be one task: for how many substeps one dispatch can then go on.
    pub fn batch(self, model: &Model) -> Option<u32> {
        let rounds = |(index, body): (usize, &Body)| {
            let (count, lanes) = (body.rest.len(), self.task_lanes() as usize);
            let gathers = match &body.structure {
                Structure::Lattice(_) | Structure::Sheet { .. } => 0,
                Structure::Shell(shell) => (3 * shell.triangles.len() + 4 * shell.hinges.len()) / 2,
                Structure::Springs(springs) | Structure::Written(springs) => 2 * springs.len(),
            };
            let repels = if model.scene.bodies[index].repulsion.is_some() { count } else { 0 };
            let is_sheet = matches!(body.structure, Structure::Sheet { .. });
            // One lane may have a whole strip more than the others.
            let each = count / lanes + if is_sheet { 2 * self.depth(model) as usize } else { 1 };
            let small = count <= SMALL_BODY[usize::from(is_sheet)];
            if small { gathers + each * (rounds_each(model) + repels) } else { usize::MAX }
        };
        let most = model.bodies.iter().enumerate().map(rounds).max()?;
        (self.long && most <= MOST_ROUNDS).then_some((MOST_ROUNDS / most) as u32)
    }
}
