//! A model in storage buffers, and the compute passes that step it.

mod buffers;
mod declare;
mod pack;
mod pack_contact;
mod passes;
mod program;
pub mod shared;
mod skinning;
mod source;
#[cfg(test)]
mod tests;
mod tree;
pub mod tuning;
mod words;

use std::ops::Range;
use std::sync::Arc;

pub use pack::{Packed, SPARE_ANCHORS, first_holder, written_ends};
pub use passes::Dispatch;

use crate::Result;
use crate::gpu::Gpu;
use crate::model::Model;
use buffers::Buffers;
use passes::{Plan, SEARCH_PASSES};
use program::{Access, Allocator, Program};
use shared::{FOLD, LANES};
use skinning::Skinning;

/// Bytes between the entries of the table of substep numbers.
const TICK_STRIDE: u32 = 256;

const ACCESSES: [Access; 11] = {
    use Access::{Read, Tick, Uniform, Write};
    [Uniform, Uniform, Tick, Write, Read, Read, Read, Write, Write, Write, Write]
};

/// Words that replace part of `topology`, and where.
pub type Patch = (u32, Arc<Vec<u32>>);

/// All that the GPU is told for one frame. It is kept until the frame is known to have run.
#[derive(Debug, Clone, Default)]
pub struct Input {
    pub frame: shared::Frame,
    pub substeps: u32,
    pub bodies: Vec<shared::Body>,
    pub movers: Vec<shared::Mover>,
    pub patches: Vec<Patch>,
}

/// The bind groups, which differ in their last buffer.
struct Groups {
    stepping: wgpu::BindGroup,
    searching: wgpu::BindGroup,
    particle_marks: wgpu::BindGroup,
    contact_marks: wgpu::BindGroup,
}

impl Groups {
    fn new(program: &Program, b: &Buffers) -> Self {
        let bind = |own| {
            program.bind(&[
                &b.layout,
                &b.frame,
                &b.ticks,
                &b.particles,
                &b.topology,
                &b.bodies,
                &b.movers,
                &b.scratch,
                &b.counters,
                &b.pairs,
                own,
            ])
        };
        Self {
            stepping: bind(&b.forces),
            searching: bind(&b.candidates),
            particle_marks: bind(&b.particle_marks),
            contact_marks: bind(&b.contact_marks),
        }
    }
}

pub struct Solver {
    gpu: Gpu,
    pub packed: Packed,
    pub buffers: Buffers,
    pub skinning: Skinning,
    program: Program,
    groups: Groups,
    belt: wgpu::util::StagingBelt,
    /// The patches that the GPU has, so that one which has not changed is not sent again.
    applied: Vec<Patch>,
    /// The candidates and pairs of a recent search. They size dispatches, and change no result.
    pub workload: [u32; 2],
}

impl Solver {
    /// `room` is the number of contact pairs to start with space for.
    pub fn new(gpu: &Gpu, model: &Model, room: Option<u32>) -> Result<Self> {
        Skinning::check(gpu, model)?;
        let (packed, topology) = pack::pack(model);
        let buffers = Buffers::new(gpu, model, &packed, &topology.0, room.unwrap_or(packed.at.soft_faces.max(1024)))?;
        let program = Program::new(gpu, source::solver(packed.features), &ACCESSES);
        let solver = Self {
            skinning: Skinning::new(gpu, model, &buffers.particles, &buffers.scratch),
            groups: Groups::new(&program, &buffers),
            belt: wgpu::util::StagingBelt::new(gpu.device.clone(), 1 << 16),
            gpu: gpu.clone(),
            applied: Vec::new(),
            workload: [packed.at.soft_faces; 2],
            packed,
            buffers,
            program,
        };
        solver.buffers.restart(gpu, model, &solver.packed);
        gpu.check().map(|()| solver)
    }

    /// Sends a frame's input through the encoder, so that frames recorded together each see their own.
    pub fn upload(&mut self, encoder: &mut wgpu::CommandEncoder, input: &mut Input) {
        let threads = |items: u32| items.div_ceil(LANES).clamp(4, FOLD) * LANES;
        input.frame.search_every = passes::search_every(&self.packed, input);
        input.frame.search_span = input.frame.search_every as f32 * input.frame.h;
        (input.frame.candidate_room, input.frame.pair_room) = self.buffers.room();
        input.frame.candidate_threads = threads(self.workload[0].max(input.frame.candidate_room / 64));
        input.frame.pair_threads =
            threads((self.workload[1] + self.packed.at.link_count).max(input.frame.pair_room / 256));
        let mut write = |buffer: &wgpu::Buffer, offset: u32, bytes: &[u8]| {
            if let Some(size) = wgpu::BufferSize::new(bytes.len() as u64) {
                self.belt.write_buffer(encoder, buffer, 4 * u64::from(offset), size).copy_from_slice(bytes);
            }
        };
        write(&self.buffers.frame, 0, bytemuck::bytes_of(&input.frame));
        write(&self.buffers.bodies, 0, bytemuck::cast_slice(&input.bodies));
        write(&self.buffers.movers, 0, bytemuck::cast_slice(&input.movers));
        for (index, (offset, words)) in input.patches.iter().enumerate() {
            if !self.applied.get(index).is_some_and(|(_, had)| Arc::ptr_eq(had, words)) {
                write(&self.buffers.topology, *offset, bytemuck::cast_slice(words));
            }
        }
        self.applied.clone_from(&input.patches);
        self.belt.finish_and_recall_on_submit(encoder);
    }

    pub fn plan(&self, input: &Input, substeps: Range<u32>, resumed: Option<u32>) -> Vec<Dispatch> {
        Plan::of(&self.packed, input, substeps, resumed)
    }

    pub fn dispatch(&mut self, compute: &mut wgpu::ComputePass, dispatches: &[Dispatch]) {
        for dispatch in dispatches {
            let group =
                if SEARCH_PASSES.contains(&dispatch.pass) { &self.groups.searching } else { &self.groups.stepping };
            compute.set_bind_group(0, group, &[dispatch.tick * TICK_STRIDE]);
            self.program.dispatch(compute, dispatch.pass, dispatch.groups);
        }
    }

    /// Makes room for a search that overflowed, and lets the passes run again.
    pub fn grow(&mut self, encoder: &mut wgpu::CommandEncoder, candidates: u32, pairs: u32) -> Result<()> {
        self.buffers.grow(&Allocator { gpu: &self.gpu }, encoder, candidates, pairs)?;
        self.groups = Groups::new(&self.program, &self.buffers);
        self.workload = [candidates, pairs];
        encoder.clear_buffer(&self.buffers.counters, 4 * u64::from(shared::HALTED), Some(4));
        Ok(())
    }

    /// Fills the buffers that are drawn.
    pub fn record_surfaces(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let mut compute = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        self.skinning.record(&mut compute, true);
        compute.set_bind_group(0, &self.groups.particle_marks, &[0]);
        self.program.dispatch(&mut compute, "mark_particles", self.packed.at.particle_task_count);
        compute.set_bind_group(0, &self.groups.contact_marks, &[0]);
        self.program.dispatch(&mut compute, "mark_contacts", self.packed.at.listed_count.div_ceil(LANES));
    }
}
