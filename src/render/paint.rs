//! Colours and textures, as the shaders get them.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use image::{RgbaImage, imageops};
use wgpu::util::DeviceExt;

use crate::def::{Color, Look};
use crate::geometry::{DrawMesh, Mesh, Part, Texture, srgb_from_linear};

/// What does not move in a drawn vertex. Keeping the look here lets one call draw many bodies.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Paint {
    pub uv: Vec2,
    /// sRGB, and translucency.
    color: [u8; 4],
    /// Roughness, whether a texture multiplies the colour, sheen, and whether a lattice fills it.
    finish: [u8; 4],
    /// How far light goes through it, m; 0 for a sheet.
    thickness: f32,
}

impl Paint {
    pub fn plain(look: &Look) -> Self {
        Self {
            color: rgba(look.color, look.translucency),
            finish: [look.roughness, 0.0, look.sheen, 0.0].map(byte),
            ..Self::default()
        }
    }

    /// The look's colour multiplies a texture.
    pub fn textured(look: &Look, uv: Vec2) -> Self {
        let mut paint = Self { uv, ..Self::plain(look) };
        paint.finish[1] = u8::MAX;
        paint
    }

    /// Paints the vertices of one part of a mesh. The file's colours win unless the scene gave one.
    pub fn part(out: &mut [Self], mesh: &Mesh, draw: &DrawMesh, part: &Part, look: &Look) {
        let own = !look.color_given;
        let material = part.material.map(|index| &mesh.materials[index as usize]);
        let textured = texture_of(mesh, draw, part, look).is_some();
        let has_colors = own && !mesh.colors.is_empty();
        let fallback = if textured || has_colors { Vec3::ONE } else { look.color };
        let base = material.and_then(|material| material.color).filter(|_| own).unwrap_or(fallback);
        let plain = Self::plain(&Look { color: base, ..*look });
        let triangles = &draw.triangles[part.triangles.start as usize..part.triangles.end as usize];
        for vertex in triangles.as_flattened().iter().map(|vertex| *vertex as usize) {
            let paint = &mut out[vertex];
            *paint = plain;
            if has_colors {
                let color = base * mesh.colors[draw.sources[vertex] as usize];
                paint.color = rgba(color, look.translucency);
            }
            if textured {
                paint.uv = draw.uvs[vertex];
                paint.finish[1] = u8::MAX;
            }
        }
    }

    pub fn set_inside(&mut self, thickness: f32, is_filled: bool) {
        self.thickness = thickness;
        self.finish[3] = byte(is_filled.into());
    }
}

/// The picture that a part is wrapped in, if any.
pub fn texture_of<'a>(mesh: &'a Mesh, draw: &DrawMesh, part: &Part, look: &Look) -> Option<&'a Texture> {
    let texture = mesh.materials[part.material? as usize].texture.as_ref()?;
    let is_usable = !draw.uvs.is_empty() && texture.image.width() > 0 && texture.image.height() > 0;
    (is_usable && !look.color_given).then_some(texture)
}

/// Uploads a picture with its mip levels, shrunk first if the device cannot hold it.
pub fn upload(device: &wgpu::Device, queue: &wgpu::Queue, picture: &RgbaImage) -> wgpu::Texture {
    let halved =
        |picture: &RgbaImage| imageops::thumbnail(picture, (picture.width() / 2).max(1), (picture.height() / 2).max(1));
    let mut level = Cow::Borrowed(picture);
    while level.width().max(level.height()) > device.limits().max_texture_dimension_2d {
        level = Cow::Owned(halved(&level));
    }
    let (width, height) = level.dimensions();
    let mip_level_count = width.max(height).ilog2() + 1;
    let mut texels = level.to_vec();
    for _ in 1..mip_level_count {
        level = Cow::Owned(halved(&level));
        texels.extend(level.as_raw());
    }
    let descriptor = wgpu::TextureDescriptor {
        label: Some("albedo"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    device.create_texture_with_data(queue, &descriptor, Default::default(), &texels)
}

pub fn linear(srgb: [u8; 3]) -> Vec3 {
    Color(Vec3::from(srgb.map(f32::from)) / 255.0).linear()
}

/// A linear colour as sRGB bytes, with a fourth value from 0 to 1.
pub fn rgba(linear: Vec3, fourth: f32) -> [u8; 4] {
    srgb_from_linear(linear).extend(fourth).to_array().map(byte)
}

pub fn luminance(linear: Vec3) -> f32 {
    linear.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// Black or white, whichever reads better on `color`.
pub fn ink_on(color: Vec3) -> Vec3 {
    if luminance(color) > 0.4 { Vec3::splat(0.012) } else { Vec3::ONE }
}

pub fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}
