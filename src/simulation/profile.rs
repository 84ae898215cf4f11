//! What a frame costs: time in each pass, memory, and traffic.

use super::engine::Simulation;
use super::runner::Runner;
use crate::solver::{Phase, Section, plan, shared};
use crate::{Error, Result};

/// Each takes two of the 4096 queries that a set may have.
const DISPATCHES_AT_ONCE: usize = 1024;

impl Simulation {
    /// Steps one frame with a timestamp around every dispatch, and returns the milliseconds in each pass.
    pub(crate) async fn profile_frame(&mut self) -> Result<Vec<(&'static str, f64)>> {
        let gpu = self.gpu().clone();
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::Device(format!("{} has no timestamp queries; try another --backend", gpu.info.name)));
        }
        self.finish_async().await?;
        let (mut job, mut encoder) = (self.next_job(), gpu.encoder());
        self.runner.send(&mut encoder, &mut job.input, None);
        let mut totals: Vec<(&'static str, f64)> = Vec::new();
        for dispatches in Runner::plan(&job.input, 0).chunks(DISPATCHES_AT_ONCE) {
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
                self.runner.solver.dispatch(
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
            for (dispatch, bytes) in dispatches.iter().zip(gpu.read_buffer(&stamps, 0..size).await?.chunks(16)) {
                let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(bytes);
                let milliseconds = end.saturating_sub(start) as f64 * f64::from(gpu.queue.get_timestamp_period()) / 1e6;
                match totals.iter_mut().find(|(pass, _)| *pass == dispatch.pass.name()) {
                    Some((_, total)) => *total += milliseconds,
                    None => totals.push((dispatch.pass.name(), milliseconds)),
                }
            }
        }
        self.runner.send_off(&mut encoder, job);
        gpu.queue.submit([encoder.finish()]);
        self.finish_async().await.map(|()| totals)
    }

    /// All the buffers of the solver and the skins.
    pub(crate) fn memory_bytes(&self) -> u64 {
        self.runner.solver.buffers().bytes()
    }

    /// The least that a frame's substeps read and write, contact aside: the particles read in each
    /// pass and written once, the force slots written and read, and the cells or springs read.
    pub(crate) fn traffic_bytes(&self) -> u64 {
        let per_substep = self.world().bodies().map(|body| {
            let elements = &body.resident.elements;
            let passes = if elements.record.structure == shared::SHEET { 1 } else { 2 };
            // A lattice in tiles also has its particles' first slots read in the second pass.
            let particle = (passes + 1) * size_of::<shared::Particle>() + if elements.is_tiled { 4 } else { 0 };
            let words = passes * elements.slots * Section::Slots.stride() as usize + elements.words_read;
            body.cooked.rest.len() * particle + 4 * words
        });
        per_substep.sum::<usize>() as u64 * u64::from(self.substeps())
    }

    /// The most in any substep, without the searches for contact pairs, which come a few times a frame.
    pub(crate) fn dispatches_per_substep(&self) -> usize {
        let tables = self.runner.solver.tables();
        let frame = shared::Frame {
            point_task_count: tables.at.soft_point_task_count,
            pair_threads: 1,
            slow_every: 1,
            ..Default::default()
        };
        plan::phase(&tables.counts(&frame), Phase::Substep).len().max(1)
    }
}
