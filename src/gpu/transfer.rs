//! Reading buffers back.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Gpu;
use crate::Result;

/// A buffer that receives copies of others, and can be used again once it has been read.
pub struct Download {
    buffer: wgpu::Buffer,
    arrived: Arc<AtomicBool>,
}

impl Download {
    pub fn new(gpu: &Gpu, size: u64) -> Self {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let descriptor =
            wgpu::BufferDescriptor { label: Some("download"), size: size.max(4), usage, mapped_at_creation: false };
        Self { buffer: gpu.device.create_buffer(&descriptor), arrived: Arc::default() }
    }

    /// Copies the parts one after another, and maps the copy when the encoder is submitted.
    pub fn request(&self, encoder: &mut wgpu::CommandEncoder, parts: &[(&wgpu::Buffer, Range<u64>)]) {
        let mut offset = 0;
        for (source, range) in parts.iter().filter(|(_, range)| !range.is_empty()) {
            encoder.copy_buffer_to_buffer(source, range.start, &self.buffer, offset, range.end - range.start);
            offset += range.end - range.start;
        }
        let arrived = self.arrived.clone();
        // A failure shows when the range is read.
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, .., move |_| {
            arrived.store(true, Ordering::Release)
        });
    }

    pub fn has_arrived(&self) -> bool {
        self.arrived.load(Ordering::Acquire)
    }

    /// The words that have arrived.
    pub fn take(&self, gpu: &Gpu) -> Result<Vec<u32>> {
        let view = self.buffer.get_mapped_range(..).map_err(|cause| gpu.failure(cause))?;
        let mut words = vec![0; view.len() / 4];
        bytemuck::cast_slice_mut(&mut words).copy_from_slice(&view);
        drop(view);
        self.buffer.unmap();
        self.arrived.store(false, Ordering::Release);
        Ok(words)
    }
}

impl Gpu {
    /// Waits for a range of a buffer, whose ends are multiples of four.
    pub fn read_buffer(&self, buffer: &wgpu::Buffer, range: Range<u64>) -> Result<Vec<u8>> {
        let download = Download::new(self, range.end - range.start);
        let mut encoder = self.encoder();
        download.request(&mut encoder, &[(buffer, range)]);
        self.queue.submit([encoder.finish()]);
        self.wait()?;
        Ok(bytemuck::cast_slice(&download.take(self)?).to_vec())
    }
}
