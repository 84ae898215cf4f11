//! The solver's buffers: their sizes, their contents at the start, and their growth.

use super::pack::{Packed, first_holder, starting_particles};
use super::program::Allocator;
use super::shared::{self, BODY_STATE, Pair};
use crate::Result;
use crate::gpu::Gpu;
use crate::model::Model;

/// Bytes between the entries of the table of ticks.
const TICK_STRIDE: u32 = 256;
/// A slot holds a pair of this search and one of the last.
const PAIR_BYTES: u64 = 2 * size_of::<Pair>() as u64;
/// An entry in each of a search's lists.
const CANDIDATE_BYTES: u64 = 8 * shared::LISTS as u64;
pub const SLOT_BYTES: u64 = 8;

pub struct Buffers {
    pub layout: wgpu::Buffer,
    pub frame: wgpu::Buffer,
    pub ticks: wgpu::Buffer,
    pub particles: wgpu::Buffer,
    pub topology: wgpu::Buffer,
    pub bodies: wgpu::Buffer,
    pub movers: wgpu::Buffer,
    pub scratch: wgpu::Buffer,
    pub counters: wgpu::Buffer,
    pub pairs: wgpu::Buffer,
    pub candidates: wgpu::Buffer,
    pub forces: wgpu::Buffer,
    pub impulses: wgpu::Buffer,
    pub particle_marks: wgpu::Buffer,
    pub contact_marks: wgpu::Buffer,
}

impl Buffers {
    pub fn new(gpu: &Gpu, model: &Model, packed: &Packed, topology: &[u32], pairs: u32) -> Result<Self> {
        let (make, at, world) = (Allocator { gpu }, &packed.at, &model.scene.world);
        let particles = 32 * u64::from(packed.points.max(at.second_copy + at.particle_count));
        let largest =
            [particles, 4 * topology.len() as u64, SLOT_BYTES * packed.slots, 16 * packed.scratch, 4 * packed.counters];
        let remedy = "lower `resolution`, turn off `self_contact`, or use a collider mesh with fewer triangles";
        make.check(&format!("{} particles", at.particle_count), largest.into_iter().max().unwrap_or(0), remedy)?;

        // An entry for every substep, or level of a tree, that there can be, and each copy of the particles.
        let ticks = world.substeps.fixed().unwrap_or(world.max_substeps).max(32);
        let entry = |entry: u32| {
            let mut padded = [shared::Tick::default(); TICK_STRIDE as usize / size_of::<shared::Tick>()];
            padded[0] = shared::Tick { index: entry / packed.copies(), copy: entry % packed.copies() * at.second_copy };
            padded
        };
        let ticks: Vec<_> = (0..ticks * packed.copies()).flat_map(entry).collect();
        // The last two movers hold what is grabbed, and what is pinned while running.
        let movers = first_holder(model) as usize + model.holders.len() + 2;
        let pairs = if packed.features.pairs { u64::from(pairs.max(1)) } else { 1 };
        let within_limit = |records: u64, bytes: u64| records.min(gpu.largest_binding() / bytes) * bytes;
        Ok(Self {
            layout: make.uniform("layout", &[*at]),
            frame: make.uniform("frame", &[shared::Frame::default()]),
            ticks: make.uniform("ticks", &ticks),
            particles: make.zeros("particles", particles, 32),
            topology: make.filled("topology", topology),
            bodies: make.filled("bodies", &packed.bodies),
            movers: make.filled("movers", &vec![shared::Mover::default(); movers]),
            scratch: make.zeros("scratch", 16 * packed.scratch, 16),
            counters: make.zeros("counters", 4 * packed.counters, 4),
            pairs: make.zeros("pairs", within_limit(pairs, PAIR_BYTES), 0),
            candidates: make.zeros("candidates", within_limit(4 * pairs, CANDIDATE_BYTES), 0),
            forces: make.zeros("forces", SLOT_BYTES * packed.slots, 8),
            impulses: make.zeros(
                "impulses",
                if packed.features.contact { 16 * u64::from(packed.points) } else { 0 },
                16,
            ),
            particle_marks: make.zeros("particle marks", 16 * u64::from(at.particle_count), 16),
            contact_marks: make.zeros("contact marks", 16 * u64::from(at.listed_count), 16),
        })
    }

    /// Puts everything that changes back as it is at the start.
    pub fn restart(&self, gpu: &Gpu, model: &Model, packed: &Packed) {
        let mut encoder = gpu.encoder();
        [&self.scratch, &self.counters, &self.forces, &self.impulses]
            .iter()
            .for_each(|buffer| encoder.clear_buffer(buffer, 0, None));
        gpu.queue.submit([encoder.finish()]);

        let at = &packed.at;
        let mut states = vec![[0.0_f32; 4]; BODY_STATE as usize * model.bodies.len()];
        let mut volumes = vec![0_i32; 3 * model.bodies.len()];
        for (index, (body, state)) in model.bodies.iter().zip(states.chunks_mut(BODY_STATE as usize)).enumerate() {
            state[shared::ORIGIN as usize] = body.origin.as_vec3().extend(0.0).into();
            if let Some(cavity) = &body.cavity {
                // The first substep takes the last of the three sums for the one before it.
                volumes[3 * index + 2] =
                    (cavity.starting_volume / cavity.volume * f64::from(shared::VOLUME_STEPS)) as i32;
            }
        }
        let points = &packed.contact.points[..at.colliding_points as usize];
        let memory: Vec<[[f32; 4]; 2]> =
            points.iter().map(|point| [[0.0; 4], point.position.extend(0.0).into()]).collect();
        let write = |buffer, offset: u64, bytes: &[u8]| gpu.queue.write_buffer(buffer, offset, bytes);
        write(&self.particles, 0, bytemuck::cast_slice(&starting_particles(model, packed)));
        write(&self.topology, 4 * u64::from(at.info), bytemuck::cast_slice(&packed.info));
        write(&self.scratch, 0, bytemuck::cast_slice(&states));
        write(&self.scratch, 16 * u64::from(at.point_memory), bytemuck::cast_slice(&memory));
        write(&self.counters, 4 * u64::from(at.volumes), bytemuck::cast_slice(&volumes));
        write(&self.counters, 4 * u64::from(at.heads), &vec![0xff; 8 * at.buckets as usize]);
        gpu.queue.submit([]);
    }

    pub fn tick(&self, entry: u32) -> wgpu::BufferBinding<'_> {
        let offset = u64::from(entry) * u64::from(TICK_STRIDE);
        wgpu::BufferBinding { buffer: &self.ticks, offset, size: wgpu::BufferSize::new(16) }
    }

    /// How many candidates and pairs fit.
    pub fn room(&self) -> (u32, u32) {
        ((self.candidates.size() / CANDIDATE_BYTES) as u32, (self.pairs.size() / PAIR_BYTES) as u32)
    }

    pub fn grow(
        &mut self,
        make: &Allocator,
        encoder: &mut wgpu::CommandEncoder,
        candidates: u32,
        pairs: u32,
    ) -> Result<()> {
        for (buffer, wanted, record) in
            [(&mut self.candidates, candidates, CANDIDATE_BYTES), (&mut self.pairs, pairs, PAIR_BYTES)]
        {
            let needed = u64::from(wanted) * record;
            if needed > buffer.size() {
                let remedy = "lower `resolution` or `thickness`, raise `world.frame_rate`, or turn off `self_contact`";
                make.check(&format!("{wanted} contacts"), needed, remedy)?;
                let larger =
                    make.zeros("contacts", (needed * 3 / 2).min(make.gpu.largest_binding()) / record * record, 0);
                encoder.copy_buffer_to_buffer(buffer, 0, &larger, 0, buffer.size());
                *buffer = larger;
            }
        }
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        let tables = [&self.layout, &self.frame, &self.ticks, &self.bodies, &self.movers, &self.topology];
        let state = [&self.particles, &self.scratch, &self.counters, &self.pairs, &self.candidates, &self.forces];
        tables
            .into_iter()
            .chain(state)
            .chain([&self.impulses, &self.particle_marks, &self.contact_marks])
            .map(wgpu::Buffer::size)
            .sum()
    }
}
