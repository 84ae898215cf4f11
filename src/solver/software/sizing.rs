//! How much work a software driver's threads and workgroups take.

use crate::Result;
use crate::gpu::{Gpu, ScheduleKind, WIDE_FEATURES, is_software};
use crate::solver::features::Features;
use crate::solver::schedule::Schedule;

/// Mesa 22 ends a thread's loops after 65,535 rounds in all. The estimates here aim at half of that.
const MAX_ROUNDS: usize = 1 << 15;
/// The first Mesa that is known to have no such limit.
const UNLIMITED_MESA: u32 = 26;
/// The most particles that a thread takes. Longer runs save no more loads, and leave cores idle.
const MAX_DEPTH: usize = 32;
/// The most particles in a body, and in a sheet, that is not worth sharing out among processor cores.
const SMALL_BODY: usize = 1200;
const SMALL_SHEET: usize = 5000;
/// The same for the points of a whole world: on one or two cores, and on more.
const SMALL_SCENE_ON_FEW_CORES: u32 = 12_000;
const SMALL_SCENE: u32 = 1000;
/// This many rounds in a list of neighbours take about as long as a lattice particle.
const ROUNDS_IN_PARTICLE: usize = 8;

/// What a body costs in a substep.
#[derive(Debug, Clone, Copy)]
pub struct BodyLoad {
    pub particles: usize,
    /// The rounds that it spends in lists of neighbours.
    pub gathers: usize,
    /// Whether each of its particles repels all the others.
    pub repels: bool,
    pub is_sheet: bool,
}

impl BodyLoad {
    fn repelled(&self) -> usize {
        if self.repels { self.particles } else { 0 }
    }
}

/// The rounds that a particle may spend in the loops over colliders.
fn rounds_each(colliders: usize) -> usize {
    8 + 4 * colliders
}

fn has_unlimited_loops(info: &wgpu::AdapterInfo) -> bool {
    let major = info.driver_info.strip_prefix("Mesa ").and_then(|version| version.split('.').next()?.parse().ok());
    major.is_some_and(|major: u32| major >= UNLIMITED_MESA)
}

impl Schedule {
    /// The one that was asked for, or else the faster of the two on this adapter.
    pub fn of(gpu: &Gpu) -> Result<Self> {
        let suiting = if is_software(&gpu.info) { ScheduleKind::Software } else { ScheduleKind::Gpu };
        let asked = if gpu.schedule.is_some() { gpu.schedule } else { ScheduleKind::from_env()? };
        Ok(match asked.unwrap_or(suiting) {
            ScheduleKind::Gpu => Self::GPU,
            ScheduleKind::Software => Self::software(gpu),
        })
    }

    /// As much of a software driver's schedule as this adapter can run.
    pub fn software(gpu: &Gpu) -> Self {
        let has_cores = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 2);
        let small_scene = if has_cores { SMALL_SCENE } else { SMALL_SCENE_ON_FEW_CORES };
        Self {
            long: true,
            wide: gpu.device.features().contains(WIDE_FEATURES)
                && gpu.device.limits().max_storage_buffers_per_shader_stage > 8,
            max_solo: if has_unlimited_loops(&gpu.info) { small_scene } else { 0 },
        }
    }

    /// How many particles, or rows of a sheet, a thread takes.
    pub fn depth(self, colliders: usize) -> u32 {
        // Only a driver that cuts long loops short, and so runs nothing solo, has to allow for them all being near.
        let colliders = if self.max_solo > 0 { 0 } else { colliders };
        if self.long { (MAX_ROUNDS / 4 / rounds_each(colliders)).clamp(1, MAX_DEPTH) as u32 } else { 1 }
    }

    /// Whether one workgroup runs the whole of a world with this many particles and contact points.
    pub fn is_solo(self, bodies: &[BodyLoad], points: u32) -> bool {
        let rounds: usize = bodies.iter().map(|body| body.gathers + body.particles * body.repelled()).sum();
        self.wide && self.max_solo > 0 && points as usize + rounds / ROUNDS_IN_PARTICLE <= self.max_solo as usize
    }

    /// Each way in which [`Self::is_solo`] and [`Self::batch`] can merge the passes of a world.
    pub fn mergers(self, features: Features) -> impl Iterator<Item = (bool, u32)> {
        let max_batch = if self.long { 2 - u32::from(features.refines()) } else { 0 };
        let solos = [false, true].into_iter().filter(move |&solo| !solo || (self.wide && self.max_solo > 0));
        solos.flat_map(move |solo| (0..=max_batch).map(move |batch| (solo, batch)))
    }

    /// If every body can be one task: for how many substeps one dispatch can then go on.
    pub fn batch(self, bodies: &[BodyLoad], colliders: usize) -> Option<u32> {
        let rounds = |body: &BodyLoad| {
            if body.particles > if body.is_sheet { SMALL_SHEET } else { SMALL_BODY } {
                return usize::MAX;
            }
            // One lane may have a whole strip more than the others.
            let extra = if body.is_sheet { 2 * self.depth(colliders) as usize } else { 1 };
            let each = body.particles / self.task_lanes() as usize + extra;
            body.gathers + each * (rounds_each(colliders) + body.repelled())
        };
        let max = bodies.iter().map(rounds).max()?;
        (self.long && max <= MAX_ROUNDS).then_some((MAX_ROUNDS / max) as u32)
    }
}
