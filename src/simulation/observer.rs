//! Brings back what is wanted of a watched frame: the gauge's figures, the whole state, or both.

use std::sync::Arc;

use super::census::Census;
use super::gauge::{Gauge, Survey};
use super::reading::Extents;
use super::snapshot::Detail;
use crate::Result;
use crate::gpu::{Download, Gpu};
use crate::solver::{Buffers, Schedule};
use crate::world::World;

/// How a frame is to be watched.
pub struct Watch {
    pub method: Method,
    pub census: Arc<Census>,
    pub extents: Extents,
    /// The length of the frame's substeps, s.
    pub substep: f64,
}

pub enum Method {
    /// Its figures are reduced on the GPU.
    Gauge(Arc<Survey>, Positions),
    /// Its whole state comes back, and is measured against the world at its end.
    Cpu(Box<World>, Detail),
}

/// What becomes of a frame's particles and vertices, which only rays need.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Positions {
    Dropped,
    /// A copy stays on the device, in case a ray comes.
    Kept,
    ReadBack,
}

/// What is on its way back from a watched frame, or has come.
#[derive(Default)]
pub struct Observation<T> {
    /// Of [`Gauge::summarize`].
    pub figures: Option<T>,
    /// Of [`Extents::parts`].
    pub state: Option<T>,
    /// The same on the device.
    pub kept: Option<wgpu::Buffer>,
}

impl Observation<Download> {
    pub fn has_arrived(&self) -> bool {
        self.figures.iter().chain(&self.state).all(Download::has_arrived)
    }
}

pub struct Observer {
    gpu: Gpu,
    pub gauge: Gauge,
    census: Option<Arc<Census>>,
    spare_figures: Vec<Download>,
    spare_states: Vec<Download>,
    /// Two take turns: one holds the latest state while the next is copied into the other.
    pub spare_copy: Option<wgpu::Buffer>,
    /// What has come back from watched frames.
    #[cfg(test)]
    pub bytes_read: usize,
}

impl Observer {
    pub fn new(gpu: &Gpu, schedule: Schedule) -> Self {
        Self {
            gpu: gpu.clone(),
            gauge: Gauge::new(gpu, schedule),
            census: None,
            spare_figures: Vec::new(),
            spare_states: Vec::new(),
            spare_copy: None,
            #[cfg(test)]
            bytes_read: 0,
        }
    }

    /// Of a world that has not changed since its last input.
    pub fn census(&mut self, world: &World) -> Arc<Census> {
        self.census.take_if(|census| !census.is_of(world));
        self.census.get_or_insert_with(|| Arc::new(Census::new(world))).clone()
    }

    /// Right after the frame and its skinning.
    pub fn request(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        watch: &Watch,
        buffers: &Buffers,
    ) -> Observation<Download> {
        let (figures, positions) = match &watch.method {
            Method::Gauge(survey, positions) => {
                let parts = [self.gauge.summarize(encoder, survey, buffers)];
                let download = Download::fitting(&self.gpu, &mut self.spare_figures, &parts);
                download.request(encoder, &parts);
                (Some(download), *positions)
            }
            Method::Cpu(..) => (None, Positions::ReadBack),
        };
        Observation {
            figures,
            state: (positions == Positions::ReadBack).then(|| self.request_state(encoder, watch.extents, buffers)),
            kept: (positions == Positions::Kept).then(|| self.keep_state(encoder, watch.extents, buffers)),
        }
    }

    fn request_state(&mut self, encoder: &mut wgpu::CommandEncoder, extents: Extents, buffers: &Buffers) -> Download {
        let parts = extents.parts(buffers);
        let download = Download::fitting(&self.gpu, &mut self.spare_states, &parts);
        download.request(encoder, &parts);
        download
    }

    fn keep_state(&mut self, encoder: &mut wgpu::CommandEncoder, extents: Extents, buffers: &Buffers) -> wgpu::Buffer {
        let (size, usage) = (extents.bytes(), wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST);
        let descriptor =
            wgpu::BufferDescriptor { label: Some("watched state"), size, usage, mapped_at_creation: false };
        let spare = self.spare_copy.take().filter(|spare| spare.size() == size);
        let copy = spare.unwrap_or_else(|| self.gpu.device.create_buffer(&descriptor));
        let mut offset = 0;
        for (source, range) in extents.parts(buffers).into_iter().filter(|(_, range)| !range.is_empty()) {
            encoder.copy_buffer_to_buffer(source, range.start, &copy, offset, range.end - range.start);
            offset += range.end - range.start;
        }
        copy
    }

    /// The words of what has arrived.
    pub fn take(
        &mut self,
        Observation { figures, state, kept }: Observation<Download>,
    ) -> Result<Observation<Vec<u32>>> {
        let words = |download: &Option<Download>| download.as_ref().map(|it| it.take(&self.gpu)).transpose();
        let taken = Observation { figures: words(&figures)?, state: words(&state)?, kept };
        self.spare_figures.extend(figures);
        self.spare_states.extend(state);
        #[cfg(test)]
        {
            self.bytes_read += taken.figures.iter().chain(&taken.state).map(|words| 4 * words.len()).sum::<usize>();
        }
        Ok(taken)
    }

    /// Submits an encoder that has skinned the meshes, and waits for the words of [`Extents::parts`].
    pub async fn read(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        extents: Extents,
        buffers: &Buffers,
    ) -> Result<Vec<u32>> {
        let download = self.request_state(&mut encoder, extents, buffers);
        self.gpu.queue.submit([encoder.finish()]);
        let words = download.wait(&self.gpu).await?;
        self.spare_states.push(download);
        Ok(words)
    }
}
