//! What goes to the GPU for a frame, and what comes back.

use std::sync::Arc;

use glam::{DVec3, UVec3};

use super::memory::Edit;
use super::sections::Sizes;
use super::shared::{self, *};
use super::tables::Tables;

/// All that the GPU is told for one frame. It is kept until the frame is known to have run. One with
/// no substeps only brings the buffers up to date.
#[derive(Debug, Clone)]
pub struct Input {
    pub sizes: Sizes,
    pub edits: Vec<Edit>,
    pub tables: Arc<Tables>,
    pub frame: shared::Frame,
    pub bodies: Vec<shared::Body>,
    pub kinematics: Vec<shared::KinematicFrame>,
    pub poses: Vec<[f32; 4]>,
}

/// How much a collision detection found.
#[derive(Debug, Clone, Copy, Default)]
pub struct Workload {
    /// The length of each list of candidates.
    pub lists: UVec3,
    pub pairs: u32,
}

/// Where the GPU has stopped in a frame, to wait for the CPU.
#[derive(Debug, Clone, Copy)]
pub struct Halt {
    /// The round that could not run.
    pub round: u32,
    /// Whether its contacts did not fit. Otherwise it had not been recorded.
    pub has_overflowed: bool,
    /// At their present length.
    pub substeps_left: u32,
}

/// How a body gave way in a frame.
#[derive(Debug, Clone, Copy)]
pub struct Troubles {
    /// This lasts until it is placed again.
    pub is_non_finite: bool,
    /// Whether some cell was inside out.
    pub is_inverted: bool,
    /// The slot of a surface that it passed through, which may be its own.
    pub cuts: Option<usize>,
    /// Whether one of the two had just been placed so.
    pub has_started_cut: bool,
    /// Whether some element has passed its tear strain.
    pub is_overstrained: bool,
}

/// The counters at the end of a frame.
pub struct Report<'a> {
    status: &'a [u32],
    troubles: &'a [u32],
    touching: &'a [u32],
    wrenches: &'a [u32],
    row_words: usize,
}

/// What one surface did to another through a frame.
pub struct Wrench {
    /// The slots of the one that was pushed, and of the one that pushed.
    pub surfaces: [usize; 2],
    /// N·s, and its moment about the world's origin, N·m·s.
    pub impulse: DVec3,
    pub moment: DVec3,
    /// The sizes of its parts added up, and the sum of their places times those.
    pub weight: f64,
    pub weighted_place: DVec3,
}

impl Wrench {
    /// What the other one got.
    pub fn reversed(self) -> Self {
        Self { surfaces: [self.surfaces[1], self.surfaces[0]], impulse: -self.impulse, moment: -self.moment, ..self }
    }

    /// From an entry of the table, which `common/wrenches.wesl` fills.
    fn new(entry: &[u32]) -> Option<Self> {
        let key = entry[0].checked_sub(1)? as usize;
        let word = |index: u32| entry[index as usize];
        let float = |index: u32| f64::from(f32::from_bits(word(index)));
        let sum = |index: u32| {
            let [fraction, whole] = [index, index + 1].map(|index| f64::from(word(index).cast_signed()));
            (whole + fraction / 2_f64.powi(32)) * float(WRENCH_UNIT)
        };
        let vector = |index: u32| DVec3::new(sum(index), sum(index + 2), sum(index + 4));
        let origin = DVec3::from([0, 1, 2].map(|axis| float(WRENCH_ORIGIN + axis)));
        let (impulse, weight) = (vector(WRENCH_IMPULSE), sum(WRENCH_WEIGHT));
        Some(Self {
            surfaces: [key & 0xffff, key >> 16],
            impulse,
            moment: vector(WRENCH_MOMENT) + origin.cross(impulse),
            weight,
            weighted_place: vector(WRENCH_PLACE) + origin * weight,
        })
    }
}

impl<'a> Report<'a> {
    /// From the words of [`Solver::report_parts`](super::Solver::report_parts).
    pub fn new(words: &'a [u32], tables: &Tables) -> Self {
        let (status, rest) = words.split_at(STATUS_WORDS as usize);
        let (troubles, rest) = rest.split_at((TROUBLE_WORDS * tables.at.body_count) as usize);
        let (touching, wrenches) = rest.split_at((tables.at.soft_rows * tables.at.row_words) as usize);
        Self { status, troubles, touching, wrenches, row_words: tables.at.row_words as usize }
    }

    pub fn halt(&self) -> Option<Halt> {
        let round = self.status[HALTED as usize].checked_sub(1)?;
        let has_overflowed = self.status[OVERFLOWED as usize] != 0;
        Some(Halt { round, has_overflowed, substeps_left: self.status[SUBSTEPS_LEFT as usize] })
    }

    /// How many the frame has had.
    pub fn rounds(&self) -> u32 {
        self.status[ROUNDS_DONE as usize]
    }

    /// Whether every body slept through the frame, and nothing else moved.
    pub fn was_idle(&self) -> bool {
        self.rounds() == 0 && self.halt().is_none()
    }

    /// Whether `max_refinement` kept the substeps longer than was asked for.
    pub fn was_rationed(&self) -> bool {
        self.status[RATIONED as usize] != 0
    }

    pub fn workload(&self) -> Workload {
        let pairs = self.status[NEW_BUSY_PAIRS as usize] + self.status[NEW_IDLE_PAIRS as usize];
        Workload { lists: UVec3::from_slice(&self.status[FOUND as usize..]), pairs }
    }

    /// Of the body in this slot.
    pub fn troubles(&self, body: u32) -> Troubles {
        let words = &self.troubles[(TROUBLE_WORDS * body) as usize..];
        Troubles {
            is_non_finite: words[0] & NON_FINITE != 0,
            is_inverted: words[0] & INVERTED != 0,
            cuts: words[1].checked_sub(1).map(|surface| surface as usize),
            has_started_cut: words[0] & STARTED_CUT != 0,
            is_overstrained: words[0] & OVERSTRAINED != 0,
        }
    }

    /// Whether the body in this slot was asleep as the frame opened.
    pub fn was_asleep(&self, body: u32) -> bool {
        self.troubles[(TROUBLE_WORDS * body) as usize] & SLEEPING != 0
    }

    /// In any order. Two surfaces may have one each way round.
    pub fn wrenches(&self) -> impl Iterator<Item = Wrench> {
        self.wrenches.chunks_exact(WRENCH_WORDS as usize).filter_map(Wrench::new)
    }

    /// Whether some did not fit their table in the frame with this number.
    pub fn has_lost_wrenches(&self, frame: u32) -> bool {
        self.status[LOST_WRENCH as usize] == frame
    }

    /// The slots of surfaces that touched. Two may be listed both ways round.
    pub fn touches(&self) -> impl Iterator<Item = [usize; 2]> {
        let words = self.touching.iter().enumerate().filter(|(_, word)| **word != 0);
        words.flat_map(move |(index, word)| {
            let bits = (0..32).filter(move |bit| word >> bit & 1 == 1);
            bits.map(move |bit| [index / self.row_words, index % self.row_words * 32 + bit])
        })
    }
}
