//! Writing to buffers through an encoder, and reading them back.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::Gpu;
use super::waiting::{await_callback, callback_has_run};
use crate::Result;

/// The size of a staging buffer. It holds a usual frame's input; a larger write gets its own.
const CHUNK_BYTES: u64 = 1 << 16;

/// Writes that take effect at their place in an encoder, unlike the queue's, which precede it.
///
/// On a device that has failed they do nothing, and the next [`Gpu::poll`] gives the error.
pub struct Upload {
    gpu: Gpu,
    belt: wgpu::util::StagingBelt,
}

impl Upload {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), belt: wgpu::util::StagingBelt::new(gpu.device.clone(), CHUNK_BYTES) }
    }

    /// `offset` and the length of `bytes` are multiples of four.
    pub fn write(&mut self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Buffer, offset: u64, bytes: &[u8]) {
        let Some(size) = wgpu::BufferSize::new(bytes.len() as u64).filter(|_| self.gpu.check().is_ok()) else {
            return;
        };
        // The belt's own `write_buffer` panics if the device is lost.
        let staged = self.belt.allocate(size, const { wgpu::BufferSize::new(wgpu::COPY_BUFFER_ALIGNMENT).unwrap() });
        match staged.get_mapped_range_mut() {
            Ok(mut view) => {
                view.copy_from_slice(bytes);
                encoder.copy_buffer_to_buffer(staged.buffer(), staged.offset(), target, offset, size.get());
            }
            Err(symptom) => drop(self.gpu.diagnose(symptom)),
        }
    }

    /// Closes the writes so far. It has to come before their encoder is submitted.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        let _ = self.gpu.guard(|| self.belt.finish_and_recall_on_submit(encoder));
    }
}

/// A buffer that receives copies of others, and can be used again once it has been read.
pub struct Download {
    buffer: wgpu::Buffer,
    /// How the mapping went, from when it ends until it is taken.
    arrival: Arc<Mutex<Option<Result<(), wgpu::BufferAsyncError>>>>,
    /// Made on a lost device. Mapping it would raise an error in whoever submits the encoder.
    is_void: bool,
}

impl Download {
    pub fn new(gpu: &Gpu, size: u64) -> Self {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let descriptor =
            wgpu::BufferDescriptor { label: Some("download"), size: size.max(4), usage, mapped_at_creation: false };
        let buffer = gpu.device.create_buffer(&descriptor);
        Self { buffer, arrival: Arc::default(), is_void: gpu.probe().is_err() }
    }

    /// One that is just large enough for these parts: a spare one if any is, or else a new one.
    pub fn fitting(gpu: &Gpu, spares: &mut Vec<Self>, parts: &[(&wgpu::Buffer, Range<u64>)]) -> Self {
        let size = parts.iter().map(|(_, range)| range.end - range.start).sum::<u64>().max(4);
        spares.retain(|spare| spare.buffer.size() == size);
        spares.pop().unwrap_or_else(|| Self::new(gpu, size))
    }

    /// Copies the parts one after another, and maps the copy when the encoder is submitted.
    pub fn request(&self, encoder: &mut wgpu::CommandEncoder, parts: &[(&wgpu::Buffer, Range<u64>)]) {
        if self.is_void {
            return;
        }
        let mut offset = 0;
        for (source, range) in parts.iter().filter(|(_, range)| !range.is_empty()) {
            encoder.copy_buffer_to_buffer(source, range.start, &self.buffer, offset, range.end - range.start);
            offset += range.end - range.start;
        }
        let arrival = self.arrival.clone();
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, .., move |outcome| {
            *arrival.lock().unwrap() = Some(outcome);
            callback_has_run();
        });
    }

    pub fn has_arrived(&self) -> bool {
        self.arrival.lock().unwrap().is_some()
    }

    /// Waits for a copy that has been submitted, and returns its words.
    pub async fn wait(&self, gpu: &Gpu) -> Result<Vec<u32>> {
        gpu.poll(wgpu::PollType::wait_indefinitely())?;
        if !self.is_void {
            await_callback(|| self.has_arrived()).await;
        }
        self.take(gpu)
    }

    /// The words that have arrived.
    pub fn take(&self, gpu: &Gpu) -> Result<Vec<u32>> {
        // A lost device unmaps nothing, so after a failure the range may still hold the last copy.
        let arrival = self.arrival.lock().unwrap().take();
        arrival.transpose().map_err(|cause| gpu.diagnose(cause))?;
        let view = self.buffer.get_mapped_range(..).map_err(|cause| gpu.diagnose(cause))?;
        let mut words = vec![0; view.len() / 4];
        bytemuck::cast_slice_mut(&mut words).copy_from_slice(&view);
        drop(view);
        gpu.guard(|| self.buffer.unmap())?;
        Ok(words)
    }
}

impl Gpu {
    /// A new buffer that holds `bytes`, whose length is a multiple of four.
    pub fn filled_buffer(&self, label: &str, usage: wgpu::BufferUsages, bytes: &[u8]) -> wgpu::Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size: bytes.len() as u64, usage, mapped_at_creation: true };
        let buffer = self.device.create_buffer(&descriptor);
        // wgpu's own `create_buffer_init` panics if the device is lost.
        match buffer.get_mapped_range_mut(..).map(|mut view| view.copy_from_slice(bytes)) {
            Ok(()) => buffer.unmap(),
            Err(symptom) => drop(self.diagnose(symptom)),
        }
        buffer
    }

    /// Waits for a range of a buffer, whose ends are multiples of four.
    pub async fn read_buffer(&self, buffer: &wgpu::Buffer, range: Range<u64>) -> Result<Vec<u8>> {
        Ok(bytemuck::cast_slice(&self.read_words(buffer, range).await?).to_vec())
    }

    /// The same as words.
    pub async fn read_words(&self, buffer: &wgpu::Buffer, range: Range<u64>) -> Result<Vec<u32>> {
        let download = Download::new(self, range.end - range.start);
        let mut encoder = self.encoder();
        download.request(&mut encoder, &[(buffer, range)]);
        self.queue.submit([encoder.finish()]);
        download.wait(self).await
    }
}
