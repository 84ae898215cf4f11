//! The storage buffers, which grow without moving anything within its section.

use std::ops::Range;

use super::sections::{BUFFERS, Buffer, Section, Sizes};
use super::shared::{self, Layout};
use crate::gpu::Gpu;

/// No buffer is shorter, so that each holds at least one of its records.
const MIN_BYTES: u64 = size_of::<shared::Body>() as u64;

pub struct Buffers {
    all: [wgpu::Buffer; BUFFERS],
    sizes: Sizes,
}

fn create(gpu: &Gpu, buffer: Buffer, sizes: &Sizes) -> wgpu::Buffer {
    use wgpu::BufferUsages as Usage;
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(&format!("{buffer:?}")),
        size: sizes.bytes(buffer).max(MIN_BYTES),
        usage: Usage::STORAGE | Usage::VERTEX | Usage::COPY_SRC | Usage::COPY_DST,
        mapped_at_creation: false,
    })
}

/// Every buffer, in order.
fn buffers() -> impl Iterator<Item = Buffer> {
    let mut all: Vec<Buffer> = Section::all().map(Section::buffer).collect();
    all.dedup();
    all.into_iter()
}

fn sections_of(buffer: Buffer) -> impl Iterator<Item = Section> + Clone {
    Section::all().filter(move |section| section.buffer() == buffer)
}

impl Buffers {
    /// Of zeros.
    pub fn new(gpu: &Gpu, sizes: Sizes) -> Self {
        let all: Vec<wgpu::Buffer> = buffers().map(|buffer| create(gpu, buffer, &sizes)).collect();
        Self { all: all.try_into().expect("each buffer's sections stand together in the table"), sizes }
    }

    pub fn get(&self, buffer: Buffer) -> &wgpu::Buffer {
        &self.all[buffer as usize]
    }

    #[cfg(target_family = "wasm")]
    pub fn destroy(&self) {
        self.all.iter().for_each(wgpu::Buffer::destroy);
    }

    pub fn sizes(&self) -> &Sizes {
        &self.sizes
    }

    pub fn bytes(&self) -> u64 {
        self.all.iter().map(wgpu::Buffer::size).sum()
    }

    /// The buffer and the bytes of a section's first `entries`.
    pub fn part(&self, section: Section, entries: u32) -> (&wgpu::Buffer, Range<u64>) {
        let start = 4 * self.sizes.start(section);
        (self.get(section.buffer()), start..start + 4 * u64::from(entries) * section.stride())
    }

    /// Makes every section at least as long as `needed`, and returns whether a buffer was replaced.
    pub fn grow(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, needed: &Sizes) -> bool {
        let is_short = |sizes: &Sizes, section: Section| sizes.of(section) < needed.of(section);
        if !Section::all().any(|section| is_short(&self.sizes, section)) {
            return false;
        }
        let old = Self { all: self.all.clone(), sizes: self.sizes };
        for buffer in buffers().filter(|&buffer| sections_of(buffer).any(|section| is_short(&old.sizes, section))) {
            // Half as much again, so that a world that keeps growing is seldom copied.
            for section in sections_of(buffer).filter(|&section| is_short(&old.sizes, section)) {
                self.sizes.set(section, needed.of(section).max(old.sizes.of(section) * 3 / 2));
            }
            if self.sizes.bytes(buffer) > gpu.largest_binding() {
                sections_of(buffer).for_each(|section| self.sizes.set(section, needed.of(section)));
            }
            self.all[buffer as usize] = create(gpu, buffer, &self.sizes);
            self.copy_sections(encoder, &old, buffer);
        }
        true
    }

    fn copy_sections(&self, encoder: &mut wgpu::CommandEncoder, source: &Self, buffer: Buffer) {
        for section in sections_of(buffer) {
            let [from, to] = [source, self].map(|buffers| 4 * buffers.sizes.start(section));
            let bytes = 4 * source.sizes.of(section).min(self.sizes.of(section));
            if bytes > 0 {
                encoder.copy_buffer_to_buffer(source.get(buffer), from, self.get(buffer), to, bytes);
            }
        }
    }

    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        self.all.iter().for_each(|buffer| encoder.clear_buffer(buffer, 0, None));
    }

    pub fn copy_from(&self, encoder: &mut wgpu::CommandEncoder, source: &Self) {
        buffers().for_each(|buffer| self.copy_sections(encoder, source, buffer));
    }

    /// Adds the sections' offsets to a layout, each in the units in which the shaders index its buffer.
    pub fn locate(&self, counts: &Layout) -> Layout {
        let word = |section| self.sizes.start(section) as u32;
        let quad = |section| word(section) / 4;
        Layout {
            second_copy: word(Section::SecondCopy) / Section::Points.stride() as u32,
            info: word(Section::Info),
            anchors: word(Section::Anchors),
            faces: word(Section::Faces),
            rest: word(Section::Rest),
            reactions: quad(Section::Reactions),
            moments: quad(Section::Moments),
            predictions: quad(Section::Predictions),
            warm_starts: quad(Section::WarmStarts),
            boxes: quad(Section::Boxes),
            paths: quad(Section::Paths),
            round: quad(Section::Round),
            rigid_states: quad(Section::RigidStates),
            poses: quad(Section::Poses),
            targets: quad(Section::Targets),
            element_states: quad(Section::ElementStates),
            constraints: quad(Section::Constraints),
            rigid_sums: word(Section::RigidSums),
            wrenches: word(Section::Wrenches),
            troubles: word(Section::Troubles),
            rest_marks: word(Section::RestMarks),
            islands: word(Section::Islands),
            surveys: word(Section::Surveys),
            near_colliders: word(Section::NearColliders),
            sinks: word(Section::Sinks),
            cuts: word(Section::Cuts),
            touching: word(Section::Touching),
            volumes: word(Section::Volumes),
            coupled: word(Section::Coupled),
            tangled: word(Section::Tangled),
            neighbors: word(Section::Neighbors),
            heads: word(Section::Heads),
            ..*counts
        }
    }
}
