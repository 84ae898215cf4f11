//! How the solver's work is cut up for an adapter. The physics is the same either way.

use super::shared::LANES;
use crate::gpu::{Gpu, WIDE_FEATURES, is_software};
use crate::model::{Body, Model, Structure};

/// Mesa 22 ends a thread's loops after 65,535 rounds in all. The estimates here aim at half of that.
pub const MOST_ROUNDS: usize = 1 << 15;
/// The most particles in a body that is not worth sharing out among processor cores. A sheet's
/// count for less.
const SMALL_BODY: [usize; 2] = [1200, 5000];
/// The same for the points of a whole scene: on one or two cores, and on more.
const SMALL_SCENE: [u32; 2] = [12_000, 1000];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cut {
    /// Whether few threads each take many cells or particles, and so load fewer words for each.
    /// That suits a few processor cores; a GPU wants as many threads as it can get.
    pub long: bool,
    /// Whether buffers are read and written as 64-bit integers.
    pub wide: bool,
    /// The most particles and contact points in a scene that one workgroup runs alone. It takes `wide`.
    pub most_solo: u32,
}

/// The rounds that a particle may spend in the loops over colliders.
fn rounds_each(model: &Model) -> usize {
    8 + 4 * (model.colliders.len() + model.walls.len())
}

/// The rounds that a body spends in lists of neighbours.
fn gathers(body: &Body) -> usize {
    match &body.structure {
        Structure::Lattice(_) | Structure::Sheet { .. } => 0,
        Structure::Shell(shell) => (3 * shell.triangles.len() + 4 * shell.hinges.len()) / 2,
        Structure::Springs(springs) | Structure::Written(springs) => 2 * springs.len(),
    }
}

/// How many others each of a body's particles repels.
fn repelled(model: &Model, body: usize) -> usize {
    if model.scene.bodies[body].repulsion.is_some() { model.bodies[body].rest.len() } else { 0 }
}

/// Whether the driver is a Mesa that is known to let loops run on.
fn has_long_loops(info: &wgpu::AdapterInfo) -> bool {
    let major = info.driver_info.strip_prefix("Mesa ").and_then(|version| version.split('.').next()?.parse().ok());
    major.is_some_and(|major: u32| major >= 26)
}

impl Cut {
    pub const GPU: Self = Self { long: false, wide: false, most_solo: 0 };

    pub fn suiting(gpu: &Gpu) -> Self {
        if !is_software(&gpu.info) {
            return Self::GPU;
        }
        let has_cores = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 2);
        Self {
            long: true,
            wide: gpu.device.features().contains(WIDE_FEATURES)
                && gpu.device.limits().max_storage_buffers_per_shader_stage > 8,
            most_solo: if has_long_loops(&gpu.info) { SMALL_SCENE[usize::from(has_cores)] } else { 0 },
        }
    }

    /// The threads that share a task. Eight fill a processor's vector.
    pub fn task_lanes(self) -> u32 {
        if self.long { 8 } else { LANES }
    }

    /// How many particles, or items of a search, a thread takes.
    pub fn depth(self, model: &Model) -> u32 {
        if self.long { (MOST_ROUNDS / 4 / rounds_each(model)).clamp(1, 32) as u32 } else { 1 }
    }

    /// Whether one workgroup runs the whole of a scene with this many particles and contact points.
    pub fn is_solo(self, model: &Model, points: u32) -> bool {
        let rounds = |(index, body): (usize, &Body)| gathers(body) + body.rest.len() * repelled(model, index);
        // Eight rounds in a list take about as long as a lattice particle.
        let lists = model.bodies.iter().enumerate().map(rounds).sum::<usize>() / 8;
        self.wide && points as usize + lists <= self.most_solo as usize
    }

    /// If every body can be one task: for how many substeps one dispatch can then go on.
    pub fn batch(self, model: &Model) -> Option<u32> {
        let rounds = |(index, body): (usize, &Body)| {
            let (count, lanes) = (body.rest.len(), self.task_lanes() as usize);
            let is_sheet = matches!(body.structure, Structure::Sheet { .. });
            // One lane may have a whole strip more than the others.
            let each = count / lanes + if is_sheet { 2 * self.depth(model) as usize } else { 1 };
            let small = count <= SMALL_BODY[usize::from(is_sheet)];
            if small { gathers(body) + each * (rounds_each(model) + repelled(model, index)) } else { usize::MAX }
        };
        let most = model.bodies.iter().enumerate().map(rounds).max()?;
        (self.long && most <= MOST_ROUNDS).then_some((MOST_ROUNDS / most) as u32)
    }
}
