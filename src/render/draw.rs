//! One draw call, and what it stands for in the scene.

use bytemuck::Pod;

use super::shading::Geometry;

/// How something is shaded in 3D.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    Opaque,
    /// Clear, with an inside.
    Jelly,
    /// Clear and thin.
    Film,
    Plane,
    Sensor,
    /// Letters, which take no light.
    Ink,
    /// What any body turns into while what is under its skin is on show.
    Section,
}

impl Finish {
    /// Whether it stops the light. A plane has nothing behind it to shade.
    pub fn is_opaque(self) -> bool {
        matches!(self, Self::Opaque | Self::Section)
    }

    pub fn is_clear(self) -> bool {
        matches!(self, Self::Jelly | Self::Film)
    }
}

/// What something belongs to. A 2D world is painted in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Paper,
    Scenery,
    Bodies,
    Skins,
    Letters,
}

/// Names one placement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    /// The world, for the surfaces of bodies.
    Bodies,
    /// The same, in pale colours that lines stand out on.
    Pale,
    /// The world, for skins that are sensors.
    Sensors,
    /// The world, with no styling.
    World,
    /// The sheet behind a 2D world.
    Paper,
    /// The floor of `world.bounds`.
    Floor,
    Collider(usize),
}

/// Indexed triangles with everything that drawing them takes.
pub struct Draw {
    pub geometry: Geometry,
    pub finish: Finish,
    pub layer: Layer,
    /// `None` for geometry that stands on the particles.
    pub slot: Option<Slot>,
    /// The vertex buffers before the placement's.
    pub buffers: Vec<wgpu::Buffer>,
    pub indices: wgpu::Buffer,
    pub instances: u32,
    pub texture: Option<wgpu::BindGroup>,
}

/// A buffer that holds `items` for good. It is never empty, because that could not be bound.
pub fn filled<T: Pod>(device: &wgpu::Device, label: &str, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
    let filler = [T::zeroed()];
    let contents: &[u8] = bytemuck::cast_slice(if items.is_empty() { &filler } else { items });
    let size = (contents.len() as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
    let buffer =
        device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: true });
    // `create_buffer_init` would panic on a device that is lost or full. The device reports both.
    if let Ok(mut view) = buffer.get_mapped_range_mut(..) {
        view.slice(..contents.len()).copy_from_slice(contents);
        drop(view);
        buffer.unmap();
    }
    buffer
}
