//! Pictures without a window.

use image::RgbaImage;

use super::quality::Sample;
use super::{Camera, Quality, Renderer, Views};
use crate::simulation::Simulation;
use crate::{Error, Result};

/// The shaders encode to sRGB, so these bytes go into a file as they are.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// With fewer, the steps between the shadows of single samples show.
const HIGH_SAMPLES: u32 = 64;
pub const MAX_SAMPLES: u32 = 4096;

/// How much work goes into a picture.
#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// As a window on a software driver draws while the scene runs
    Draft,
    /// As the window draws
    Standard,
    /// The mean of many samples, with true soft shadows from the lamp and the sky
    High,
}

/// How a picture is finished.
#[derive(Debug, Clone, Copy, Default)]
pub struct Style {
    pub is_draft: bool,
    /// With a count, the picture is the mean of that many.
    pub samples: Option<u32>,
    pub is_transparent: bool,
}

impl Style {
    pub fn new(level: Level, samples: Option<u32>, is_transparent: bool) -> Self {
        let samples = samples.or((level == Level::High).then_some(HIGH_SAMPLES));
        Self { is_draft: level == Level::Draft, samples, is_transparent }
    }
}

/// Draws one simulation into pictures of one size.
pub struct Offscreen {
    pub style: Style,
    renderer: Renderer,
    texture: wgpu::Texture,
    /// The picture with its rows padded, as a copy from a texture needs.
    rows: wgpu::Buffer,
    row_bytes: u32,
}

impl Offscreen {
    /// Refuses a size that the adapter cannot draw.
    pub async fn new(simulation: &Simulation, [width, height]: [u32; 2]) -> Result<Self> {
        let device = &simulation.gpu().device;
        let limits = device.limits();
        let side = limits.max_texture_dimension_2d;
        let row_bytes = (4 * u64::from(width)).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT.into());
        let fits = [width, height].iter().all(|length| (1..=side).contains(length));
        if !fits || row_bytes * u64::from(height) > limits.max_buffer_size {
            return Err(Error::Input(format!(
                "cannot draw a picture of {width}x{height} pixels; \
                 on this adapter, give each side from 1 to {side}"
            )));
        }
        let memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let offscreen = Self {
            style: Style::default(),
            renderer: Renderer::new(simulation, FORMAT),
            texture: device.create_texture(&wgpu::TextureDescriptor {
                label: Some("picture"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
                view_formats: &[],
            }),
            rows: device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("picture rows"),
                size: row_bytes * u64::from(height),
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            }),
            row_bytes: row_bytes as u32,
        };
        check_memory(memory, [width, height]).await.map(|()| offscreen)
    }

    /// The simulation as it is once its submitted frames are done.
    pub async fn picture(&mut self, simulation: &mut Simulation, camera: &Camera, views: Views) -> Result<RgbaImage> {
        simulation.finish_async().await?;
        self.renderer.is_cut_out = self.style.is_transparent;
        let qualities: Vec<Quality> = match self.style.samples {
            Some(count) => (0..count).map(|index| Quality::Sample(Sample { index, count })).collect(),
            None => vec![if self.style.is_draft { Quality::Draft } else { Quality::Standard }],
        };
        let (width, height) = (self.texture.width(), self.texture.height());
        if let (&[quality], false) = (&qualities[..], self.style.is_transparent) {
            return self.draw(simulation, camera, views, quality).await;
        }
        let mut sums = vec![0_u32; 4 * width as usize * height as usize];
        for &quality in &qualities {
            let sample = self.draw(simulation, camera, views, quality).await?;
            sums.iter_mut().zip(sample.as_raw()).for_each(|(sum, byte)| *sum += u32::from(*byte));
        }
        let mut picture = RgbaImage::new(width, height);
        for (pixel, &[r, g, b, cover]) in picture.pixels_mut().zip(sums.as_chunks().0) {
            // The sums are premultiplied, and a PNG is not.
            let straight = |sum: u32| (255.0 * sum as f32 / cover.max(1) as f32).round() as u8;
            pixel.0 = [straight(r), straight(g), straight(b), (cover as f32 / qualities.len() as f32).round() as u8];
        }
        Ok(picture)
    }

    async fn draw(
        &mut self,
        simulation: &mut Simulation,
        camera: &Camera,
        views: Views,
        quality: Quality,
    ) -> Result<RgbaImage> {
        let gpu = simulation.gpu().clone();
        let size = self.texture.size();
        let mut encoder = gpu.encoder();
        self.renderer.quality = quality;
        let memory = gpu.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        self.renderer.record(&mut encoder, simulation, (&self.texture, [size.width, size.height]), camera, views);
        check_memory(memory, [size.width, size.height]).await?;
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.row_bytes), ..Default::default() };
        let rows = wgpu::TexelCopyBufferInfo { buffer: &self.rows, layout };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), rows, size);
        gpu.queue.submit([encoder.finish()]);
        let padded = gpu.read_buffer(&self.rows, 0..self.rows.size()).await?;
        let mut picture = RgbaImage::new(size.width, size.height);
        let width_bytes = 4 * size.width as usize;
        for (row, source) in picture.chunks_mut(width_bytes).zip(padded.chunks(self.row_bytes as usize)) {
            row.copy_from_slice(&source[..width_bytes]);
        }
        Ok(picture)
    }
}

async fn check_memory(scope: wgpu::ErrorScopeGuard, [width, height]: [u32; 2]) -> Result<()> {
    match scope.pop().await {
        None => Ok(()),
        Some(_) => Err(Error::Device(format!(
            "the adapter has no memory left for a picture of {width}x{height} pixels; ask for a smaller one"
        ))),
    }
}
