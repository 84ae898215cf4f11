//! Lines and dots between points that stay on the GPU.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::draw::{Slot, filled};
use super::paint::{byte, rgba};
use super::pipelines::Pipelines;

/// The kinds that `strokes.wesl` describes.
#[derive(Debug, Clone, Copy)]
pub enum Kind {
    Plain,
    Spring,
    Link,
    Particle,
    Contact,
    Hull,
    Pin,
    Tether,
    Arrow,
    ArrowRim,
}

/// `Stroke` in `strokes.wesl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Stroke {
    pub ends: [u32; 2],
    pub rest_length: f32,
    pub width: f32,
    pub anchor: Vec3,
    pub color: [u8; 4],
    pub kind: u32,
    pub cell: f32,
    pub pitch: f32,
    pub fade: f32,
}

impl Stroke {
    /// A stroke of this width (m) and linear colour that has no ends yet.
    pub fn pen(kind: Kind, width: f32, color: Vec3) -> Self {
        Self { width, color: rgba(color, 1.0), kind: kind as u32, ..Self::zeroed() }
    }

    pub fn with_opacity(mut self, opacity: f32) -> Self {
        self.color[3] = byte(opacity);
        self
    }

    pub fn between(self, ends: [u32; 2]) -> Self {
        Self { ends, ..self }
    }
}

/// Strokes over one buffer of points, ready to draw.
pub struct Strokes {
    pub slot: Slot,
    pub bindings: wgpu::BindGroup,
    pub count: u32,
}

impl Strokes {
    /// As many as one binding holds.
    fn most(device: &wgpu::Device) -> usize {
        let limits = device.limits();
        let bytes = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
        (bytes.min(1 << 28) as usize) / size_of::<Stroke>()
    }

    /// `points` holds 16 bytes a point. Gives `None` for an empty list.
    pub fn new(pipelines: &Pipelines, slot: Slot, points: &wgpu::Buffer, strokes: &[Stroke]) -> Option<Self> {
        // More than that are also more than a picture has pixels: an even share is shown.
        let stride = strokes.len().div_ceil(Self::most(&pipelines.device)).max(1);
        let strokes: Cow<[Stroke]> = match stride {
            1 => strokes.into(),
            _ => strokes.iter().copied().step_by(stride).collect(),
        };
        (!strokes.is_empty()).then(|| {
            let buffer = filled(&pipelines.device, "strokes", wgpu::BufferUsages::STORAGE, &strokes);
            Self { slot, bindings: pipelines.strokes(points, &buffer), count: strokes.len() as u32 }
        })
    }
}
