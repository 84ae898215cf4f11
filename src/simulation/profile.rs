//! What a frame costs: time in each pass, memory, and traffic.

use super::Simulation;
use crate::model::Structure;
use crate::solver::{Input, SLOT_BYTES, shared, slots_each};
use crate::{Error, Result};

impl Simulation {
    /// Steps one frame with a timestamp around every dispatch, and returns the milliseconds in each pass.
    pub(crate) fn profile_frame(&mut self) -> Result<Vec<(&'static str, f64)>> {
        let gpu = self.gpu.clone();
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::Device(format!("{} has no timestamp queries; try another --backend", gpu.info.name)));
        }
        self.finish()?;
        let mut input = self.director.next(&self.solver.packed);
        let mut encoder = gpu.encoder();
        self.solver.upload(&mut encoder, &mut input, None);
        let mut totals: Vec<(&'static str, f64)> = Vec::new();
        for dispatches in self.solver.plan(&input, 0..input.frame.substeps).chunks(1024) {
            let count = 2 * dispatches.len() as u32;
            let query_set = gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count,
            });
            for (index, dispatch) in (0..).zip(dispatches) {
                let (beginning_of_pass_write_index, end_of_pass_write_index) = (Some(2 * index), Some(2 * index + 1));
                let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                    query_set: &query_set,
                    beginning_of_pass_write_index,
                    end_of_pass_write_index,
                });
                self.solver.dispatch(
                    &mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes }),
                    &[*dispatch],
                );
            }
            let (size, usage) =
                (8 * u64::from(count), wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
            let stamps = gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            });
            encoder.resolve_query_set(&query_set, 0..count, &stamps, 0);
            gpu.queue.submit([std::mem::replace(&mut encoder, gpu.encoder()).finish()]);
            for (dispatch, bytes) in dispatches.iter().zip(gpu.read_buffer(&stamps, 0..size)?.chunks(16)) {
                let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(bytes);
                let milliseconds = end.saturating_sub(start) as f64 * f64::from(gpu.queue.get_timestamp_period()) / 1e6;
                match totals.iter_mut().find(|(pass, _)| *pass == dispatch.pass) {
                    Some((_, total)) => *total += milliseconds,
                    None => totals.push((dispatch.pass, milliseconds)),
                }
            }
        }
        self.send_off(&mut encoder, input, self.director.time());
        gpu.queue.submit([encoder.finish()]);
        self.finish().map(|()| totals)
    }

    /// All the buffers of the solver and the skins.
    pub(crate) fn memory_bytes(&self) -> u64 {
        self.solver.buffers.bytes() + self.solver.skinning.bytes
    }

    /// The least that a frame's substeps read and write, contact aside: the particles read in each
    /// pass and written once, the force slots written and read, and the cells or springs read.
    pub(crate) fn traffic_bytes(&self) -> u64 {
        let per_substep = self.model.bodies.iter().zip(&self.solver.packed.bodies).map(|(body, packed)| {
            let (passes, elements) = match &body.structure {
                Structure::Lattice(lattice) => {
                    let run = if packed.flags & shared::SPLIT_RUNS != 0 { shared::RUN_WORDS } else { 0 };
                    (2, lattice.cells.len() * (shared::CELL_WORDS + run) as usize)
                }
                Structure::Sheet { .. } => (1, 0),
                Structure::Shell(shell) => (2, 3 * shell.triangles.len() * shared::FAN_WORDS as usize),
                Structure::Springs(springs) => (2, 2 * springs.len() * shared::END_WORDS as usize),
                Structure::Written(springs) => (2, 2 * springs.len() * shared::WRITTEN_END_WORDS as usize),
            };
            let slots = slots_each(packed) * SLOT_BYTES as usize;
            body.rest.len() * ((passes + 1) * size_of::<shared::Particle>() + passes * slots) + 4 * elements
        });
        per_substep.sum::<usize>() as u64 * u64::from(self.substeps())
    }

    /// The most in any substep, without the searches for contact pairs, which come a few times a frame.
    pub(crate) fn dispatches_per_substep(&self) -> usize {
        let frame = shared::Frame {
            moving_points: self.solver.packed.contact.riding_points,
            pair_threads: 1,
            substeps: 2,
            search_every: 2,
            slow_every: 1,
            ..Default::default()
        };
        // Where substeps go in batches, the second has no dispatch of its own.
        self.solver.plan(&Input { frame, ..Default::default() }, 1..2).len().max(1)
    }
}
