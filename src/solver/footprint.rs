//! What bodies that have only been estimated would take of the buffers. A test holds this to what they do take.

use super::features::Features;
use super::schedule::Schedule;
use super::sections::{POOLS, Pool, Sizes};
use super::shared::{CELL_WORDS, FAN_WORDS, SHEET, SIDE_WORDS};
use crate::cook::{Arrangement, Bound, Estimate};

/// A tree's leaves and branches for each of its faces, at least and at most.
const NODES_EACH: [f64; 2] = [1.2, 1.5];
/// For each particle of a lattice in tiles, at least and at most. Tiles that are alike share most of their words.
const TILE_SLOTS: [f64; 2] = [1.4, 2.5];
const TILE_WORDS: [f64; 2] = [1.0, 6.0];
/// Each particle of a shell lists six triangles, and stands for two, with three sides each. A side has two slots.
const SHELL_WORDS: f64 = (6 * (FAN_WORDS + SIDE_WORDS) + 2) as f64;
const SHELL_SLOTS: f64 = 12.0;
/// A point in a cell has a binding of eight words, and an entry of four with each of the cell's corners.
const EMBEDDED_WORDS: f64 = 8.0 + 4.0 * 8.0;

pub struct Footprint {
    schedule: Schedule,
    bound: Bound,
    extents: [f64; POOLS],
    features: Features,
}

impl Footprint {
    pub fn new(schedule: Schedule, bound: Bound) -> Self {
        Self { schedule, bound, extents: [0.0; POOLS], features: Features::default() }
    }

    /// Without `self_contact`, whether a body gets a tree depends on what else there is.
    pub fn add(&mut self, estimate: &Estimate, resolution: u32, copies: usize, self_contact: bool) {
        let counts = estimate.counts(resolution, self.bound);
        let is_upper = self.bound == Bound::Upper;
        let (slots_each, words_each) = match estimate.arrangement {
            Arrangement::Lattice if self.schedule.long => (4.0, f64::from(CELL_WORDS)),
            Arrangement::Lattice => (TILE_SLOTS[self.bound as usize], TILE_WORDS[self.bound as usize]),
            Arrangement::Sheet => (1.0, 0.0),
            Arrangement::Shell => (SHELL_SLOTS, SHELL_WORDS),
        };
        // The copies share their elements.
        self.extents[Pool::Words as usize] += words_each * counts.particles;
        let (faces, embedded) = if self_contact || is_upper { (counts.faces, counts.embedded) } else { (0.0, 0.0) };
        for (pool, each) in [
            (Pool::Points, counts.particles + embedded),
            (Pool::Words, EMBEDDED_WORDS * embedded),
            (Pool::Slots, slots_each * counts.particles),
            (Pool::Faces, faces),
            (Pool::Paths, faces),
            (Pool::Nodes, NODES_EACH[self.bound as usize] * faces),
        ] {
            self.extents[pool as usize] += each * copies as f64;
        }
        self.features.structures[SHEET as usize] |= estimate.arrangement == Arrangement::Sheet;
        self.features.self_contact |= self_contact;
        self.features.contact |= faces > 0.0;
        self.features.pairs |= faces > 0.0;
    }

    /// In bytes. The visible meshes are left out, since those that follow the resolution are never the largest.
    pub fn largest_buffer(&self) -> u64 {
        Sizes::new(self.extents.map(|extent| extent as u32), self.features).largest_buffer()
    }
}
