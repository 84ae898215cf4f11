//! How the solver's work is shared out among an adapter's threads. The physics is the same either way.

use super::shared::LANES;

/// The threads that fill a processor's vector.
const VECTOR_LANES: u32 = 8;
/// The threads that keep a large GPU busy.
const FULL_GPU: u32 = 1 << 18;
const MAX_TASK_ROUNDS: u32 = 4;

/// `software::sizing` chooses one for an adapter.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Schedule {
    /// Whether few threads each take many cells or particles, and so load fewer words for each.
    /// That suits a few processor cores; a GPU wants as many threads as it can get.
    pub long: bool,
    /// Whether buffers are read and written as 64-bit integers. It takes `long`.
    pub wide: bool,
    /// The most particles and contact points in a scene that one workgroup runs alone. It takes `wide`.
    pub max_solo: u32,
}

impl Schedule {
    pub const GPU: Self = Self { long: false, wide: false, max_solo: 0 };

    /// As `--schedule` spells it.
    pub fn word(self) -> &'static str {
        if self == Self::GPU { "gpu" } else { "software" }
    }

    /// How many usual tasks' worth of a body with this many particles a workgroup takes. Once one body
    /// fills a GPU, that spares it from reading the clock and the material so often.
    pub fn rounds(self, particles: u32) -> u32 {
        if self.long { 1 } else { (particles / FULL_GPU).clamp(1, MAX_TASK_ROUNDS) }
    }

    /// The threads that share a task.
    pub fn task_lanes(self) -> u32 {
        if self.long { VECTOR_LANES } else { LANES }
    }
}
