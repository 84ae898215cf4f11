//! Lays records out among plain words. The shaders read two at a time, so whatever is appended starts
//! on an even word. Offsets are relative, so that the words can lie anywhere in a buffer.

use bytemuck::Pod;
use glam::UVec4;

use super::shared::{self, BESIDE_ROPE, IN_CELL, IN_LOOSE_CELL, NONE, ON_HINGE, ON_PARTICLE, ON_RIGID, ON_TRIANGLE};
use crate::cook::{Binding, CookedShape};

#[derive(Default)]
pub struct Words(pub Vec<u32>);

impl Words {
    /// Appends the records, and returns where they start.
    pub fn push<T: Pod>(&mut self, records: &[T]) -> u32 {
        let start = self.0.len() as u32;
        self.0.extend_from_slice(bytemuck::cast_slice(records));
        self.0.resize(self.0.len().next_multiple_of(2), 0);
        start
    }
}

/// A list of records for each of `count` owners, after a table of where each starts. The shaders
/// read it with `list_of`.
pub fn lists<const N: usize>(count: usize, entries: impl Iterator<Item = (u32, [u32; N])> + Clone) -> Vec<u32> {
    let mut next = vec![0; count + 1];
    entries.clone().for_each(|(owner, _)| next[owner as usize] += N);
    let mut end = next.len().next_multiple_of(2);
    for length in &mut next {
        end += std::mem::replace(length, end);
    }
    let mut words: Vec<u32> = next.iter().map(|&offset| offset as u32).collect();
    words.resize(end, 0);
    for (owner, record) in entries {
        let offset = &mut next[owner as usize];
        words[*offset..*offset + N].copy_from_slice(&record);
        *offset += N;
    }
    words
}

/// Gives each corner of some elements a force slot, so that those of each of `count` particles lie together. A corner
/// that is `NONE` gets `NONE`. `taken` counts the slots. Returns each particle's first too, and then their end.
pub fn assign_slots<const N: usize>(
    count: usize,
    elements: &[[u32; N]],
    taken: &mut usize,
) -> (Vec<u32>, Vec<[u32; N]>) {
    let mut starts = vec![0; count + 1];
    elements.as_flattened().iter().filter(|&&corner| corner != NONE).for_each(|&corner| starts[corner as usize] += 1);
    for start in &mut starts {
        *taken += std::mem::replace(start, *taken as u32) as usize;
    }
    let mut next = starts.clone();
    let mut slot_for =
        |corner: u32| next.get_mut(corner as usize).map_or(NONE, |next| std::mem::replace(next, *next + 1));
    (starts, elements.iter().map(|corners| corners.map(&mut slot_for)).collect())
}

/// For a body of this shape, whose particles start at `first`.
pub fn pack_binding(binding: Binding, first: u32, shape: &CookedShape) -> shared::Binding {
    let (kind, particles, place) = match binding {
        Binding::Particle(particle, offset) => (ON_PARTICLE, [particle; 4], offset),
        Binding::Cell(rows, place) => (IN_CELL, rows, place),
        Binding::LooseCell(corners, place) => {
            let particles = UVec4::from_array(bytemuck::cast(corners));
            return shared::Binding { particles, place, kind: IN_LOOSE_CELL.wrapping_add(first) };
        }
        Binding::Hinge(particles, place, blend) => (ON_HINGE + u32::from(blend), particles, place),
        Binding::Triangle([a, b, c], place) => (ON_TRIANGLE, [a, b, c, c], place),
        Binding::Rigid(place) => (ON_RIGID, [0; 4], place),
        Binding::Rope(particle, place) => {
            let [start, end] = shape.ends_of_rope(particle);
            (BESIDE_ROPE, [particle, start, end, 0], place)
        }
    };
    shared::Binding { particles: UVec4::from(particles).wrapping_add(UVec4::splat(first)), place, kind }
}
