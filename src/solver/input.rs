//! What goes to the GPU for a frame, and what comes back.

use std::sync::Arc;

use glam::UVec3;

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
}

/// The counters at the end of a frame.
pub struct Report<'a> {
    status: &'a [u32],
    troubles: &'a [u32],
    touching: &'a [u32],
    row_words: usize,
}

impl<'a> Report<'a> {
    /// From the words of [`Solver::report_parts`](super::Solver::report_parts).
    pub fn new(words: &'a [u32], tables: &Tables) -> Self {
        let (status, rest) = words.split_at(STATUS_WORDS as usize);
        let (troubles, touching) = rest.split_at((TROUBLE_WORDS * tables.at.body_count) as usize);
        Self { status, troubles, touching, row_words: tables.at.row_words as usize }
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
        }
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
