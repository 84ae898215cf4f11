//! The CPU's account of the buffers: what is taken, and what has still to be written. It holds nothing
//! of the GPU's, so a copy of it is all that a saved state or a change that may fail needs.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use super::arena::Arena;
use super::features::Features;
use super::schedule::Schedule;
use super::sections::{Buffer, POOLS, Pool, Section, Sizes};
use super::shared::{Binding, COUPLED_IN_WORD, Capture};
use crate::gpu::Gpu;
use crate::{Error, Result};

/// This many points in a row share the bit that says that one of them is in a contact pair.
const COUPLED_RUN: u32 = COUPLED_IN_WORD / 32;

/// A range of a pool.
#[derive(Debug, Clone, Copy, Default)]
pub struct Block {
    pool: Pool,
    pub start: u32,
    length: u32,
}

impl Block {
    pub fn end(self) -> u32 {
        self.start.saturating_add(self.length)
    }
}

/// A change to the buffers. They are made in order, before the next frame.
#[derive(Debug, Clone)]
pub enum Edit {
    /// `start` counts words from the start of the section, here and below.
    Write {
        section: Section,
        start: u64,
        words: Arc<Vec<u32>>,
    },
    Clear {
        section: Section,
        words: Range<u64>,
    },
    /// With the sites that the captures choose from.
    Capture(Arc<(Vec<Capture>, Vec<Binding>)>),
}

/// The largest buffer that an adapter can bind.
#[derive(Debug, Clone)]
pub struct Limit {
    pub bytes: u64,
    adapter: Arc<str>,
}

impl Limit {
    pub fn of(gpu: &Gpu) -> Self {
        Self { bytes: gpu.largest_binding(), adapter: gpu.info.name.as_str().into() }
    }

    /// Sizes in WGSL are 32-bit.
    pub fn of_any_adapter() -> Self {
        Self { bytes: u32::MAX.into(), adapter: "an adapter".into() }
    }

    /// `remedy` says which setting makes `what` smaller.
    pub fn check(&self, what: &str, bytes: u64, remedy: &str) -> Result<()> {
        self.excess(what, bytes).map_or(Ok(()), |excess| Err(Error::Input(format!("{excess}; {remedy}"))))
    }

    /// Says that `what` is too large, if it is.
    pub fn excess(&self, what: &str, bytes: u64) -> Option<String> {
        let [needed, max] = [bytes, self.bytes].map(|bytes| bytes.div_ceil(1 << 20));
        (bytes > self.bytes).then(|| format!("{what} need {needed} MiB, and {} binds at most {max} MiB", self.adapter))
    }
}

#[derive(Clone)]
pub struct Memory {
    pub schedule: Schedule,
    /// Things turn on what they need, and nothing turns it off: that would mean another shader.
    pub features: Features,
    /// Whether things may come beside the bodies that are taken in now, or go from there.
    pub is_changing: bool,
    limit: Limit,
    arenas: [Arena; POOLS],
    edits: Vec<Edit>,
}

impl Memory {
    pub fn new(limit: Limit, schedule: Schedule, features: Features) -> Self {
        Self { schedule, features, is_changing: false, limit, arenas: Default::default(), edits: Vec::new() }
    }

    pub fn extent(&self, pool: Pool) -> u32 {
        self.arenas[pool as usize].extent()
    }

    pub fn sizes(&self) -> Sizes {
        Sizes::new(self.arenas.each_ref().map(Arena::extent), self.features)
    }

    pub fn is_half_full(&self) -> bool {
        2 * self.sizes().largest_buffer() > self.limit.bytes
    }

    /// Refuses a world that the adapter cannot hold. It has this many particles.
    pub fn check(&self, particles: usize) -> Result<()> {
        let sizes = self.sizes();
        let largest = |is_visible: bool| {
            let buffers = Section::all().map(Section::buffer).filter(|&it| (it >= Buffer::Bindings) == is_visible);
            buffers.map(|buffer| sizes.bytes(buffer)).max().unwrap_or(0)
        };
        self.limit.check(
            "the visible meshes",
            largest(true),
            "use meshes with fewer vertices, or lower `resolution`",
        )?;
        let remedy = "lower `resolution`, turn off `self_contact`, or use a collider mesh with fewer triangles";
        self.limit.check(&format!("{particles} particles"), largest(false), remedy)
    }

    fn take_aligned(&mut self, pool: Pool, count: usize, alignment: u32) -> Block {
        let length = u32::try_from(count.next_multiple_of(alignment as usize)).unwrap_or(u32::MAX);
        Block { pool, start: self.arenas[pool as usize].take(length, alignment), length }
    }

    /// The items start as zeros in every section that passes write.
    pub fn take(&mut self, pool: Pool, count: usize) -> Block {
        let alignment = match pool {
            // Otherwise a newcomer's contacts would change how its neighbour in the buffer is stepped.
            Pool::Points => COUPLED_RUN,
            // The shaders read two words at a time.
            Pool::Words | Pool::Fans => 2,
            _ => 1,
        };
        self.take_aligned(pool, count, alignment)
    }

    /// The bodies of a world that starts as it will stay lie end to end.
    pub fn take_particles(&mut self, count: usize) -> Block {
        self.take_aligned(Pool::Points, count, if self.is_changing { COUPLED_RUN } else { 1 })
    }

    pub fn free(&mut self, block: Block) {
        self.arenas[block.pool as usize].give_back(block.start, block.length);
        let is_state = |buffer| {
            use Buffer::*;
            matches!(buffer, Particles | Scratch | Forces | Impulses | ParticleMarks | ContactMarks | Vertices)
        };
        // The poses are sent whole with each input, before its edits are made.
        let is_cleared = |section: &Section| is_state(section.buffer()) && *section != Section::Poses;
        for section in Section::all().filter(|section| section.pool() == Some(block.pool)).filter(is_cleared) {
            self.clear(section, block);
        }
    }

    pub fn clear(&mut self, section: Section, block: Block) {
        let start = u64::from(block.start) * section.stride();
        let words = start..start + u64::from(block.length) * section.stride();
        self.edits.extend((!words.is_empty()).then_some(Edit::Clear { section, words }));
    }

    /// Writes records from the start of a block's entries.
    pub fn write<T: Pod>(&mut self, section: Section, block: Block, records: &[T]) {
        self.write_at(section, block, 0, records);
    }

    /// Or from a later entry on.
    pub fn write_at<T: Pod>(&mut self, section: Section, block: Block, entry: u32, records: &[T]) {
        let block = Block { start: block.start.saturating_add(entry), length: block.length - entry, ..block };
        debug_assert!(section.pool() == Some(block.pool));
        debug_assert!(size_of_val(records) as u64 <= 4 * u64::from(block.length) * section.stride());
        let (start, words) = (u64::from(block.start) * section.stride(), bytemuck::cast_slice(records).to_vec());
        self.edits.extend((!words.is_empty()).then(|| Edit::Write { section, start, words: Arc::new(words) }));
    }

    /// Takes space for records in a section, and writes them there.
    pub fn store<T: Pod>(&mut self, section: Section, records: &[T]) -> Block {
        let pool = section.pool().expect("the section is an array over a pool");
        let block = self.take(pool, size_of_val(records) / 4 / section.stride() as usize);
        self.write(section, block, records);
        block
    }

    pub fn capture(&mut self, captures: Vec<Capture>, sites: Vec<Binding>) {
        self.edits.push(Edit::Capture(Arc::new((captures, sites))));
    }

    pub fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    pub fn take_edits(&mut self) -> Vec<Edit> {
        std::mem::take(&mut self.edits)
    }
}
