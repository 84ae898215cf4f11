//! Lays records out in a buffer of plain words. The shaders read two at a time, so whatever is
//! appended starts on an even word.

use bytemuck::Pod;
use glam::UVec4;

use super::shared::{self, BESIDE_ROPE, IN_CELL, ON_PARTICLE, ON_TRIANGLE};
use crate::model::{Binding, Body};

#[derive(Default)]
pub struct Words(pub Vec<u32>);

impl Words {
    pub fn end(&self) -> u32 {
        self.0.len() as u32
    }

    /// Appends the records, and returns where they start.
    pub fn push<T: Pod>(&mut self, records: &[T]) -> u32 {
        let start = self.end();
        self.0.extend_from_slice(bytemuck::cast_slice(records));
        self.0.resize(self.0.len().next_multiple_of(2), 0);
        start
    }

    /// Appends a list of records for each of `count` owners, after a table of where each starts.
    pub fn push_lists<const N: usize>(
        &mut self,
        count: usize,
        entries: impl Iterator<Item = (u32, [u32; N])> + Clone,
    ) -> u32 {
        self.push(&lists(self.end(), count, entries))
    }
}

/// The length of the table that comes before the lists of `count` owners.
pub fn table_words(count: usize) -> usize {
    (count + 1).next_multiple_of(2)
}

/// The words of [`Words::push_lists`], for a table that lies at `start`.
pub fn lists<const N: usize>(
    start: u32,
    count: usize,
    entries: impl Iterator<Item = (u32, [u32; N])> + Clone,
) -> Vec<u32> {
    let mut next = vec![0; count + 1];
    entries.clone().for_each(|(owner, _)| next[owner as usize] += N);
    let mut end = table_words(count);
    for length in &mut next {
        end += std::mem::replace(length, end);
    }
    let mut words: Vec<u32> = next.iter().map(|&offset| start.wrapping_add(offset as u32)).collect();
    words.resize(end, 0);
    for (owner, record) in entries {
        let offset = &mut next[owner as usize];
        words[*offset..*offset + N].copy_from_slice(&record);
        *offset += N;
    }
    words
}

/// Hands out ranges of a buffer that starts as zeros.
#[derive(Default)]
pub struct Room(pub u64);

impl Room {
    pub fn take(&mut self, count: usize) -> u32 {
        self.0 += count as u64;
        (self.0 - count as u64) as u32
    }
}

pub fn pack_binding(binding: Binding, body: &Body, owner: usize) -> shared::Binding {
    let (kind, particles, place) = match binding {
        Binding::Particle(particle, offset) => (ON_PARTICLE, [particle; 4], offset),
        Binding::Cell(rows, place) => (IN_CELL, rows, place),
        Binding::Triangle([a, b, c], place) => (ON_TRIANGLE, [a, b, c, c], place),
        Binding::Rope(particle, place) => (BESIDE_ROPE, [particle, 0, body.rest.len() as u32 - 1, 0], place),
    };
    shared::Binding { particles: UVec4::from(particles) + body.particles.start, place, tag: kind | (owner as u32) << 4 }
}
