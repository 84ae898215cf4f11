//! Light from a panorama. Its brightest part becomes the lamp, which casts shadows. The rest is blurred
//! for surfaces of each roughness.

use std::f32::consts::PI;

use glam::{Vec3, Vec4};
use rayon::prelude::*;
use wgpu::util::DeviceExt;

use super::paint::luminance;
use super::shared::{MATT_LEVEL, SUN_STRENGTH};
use crate::geometry::Panorama;

/// The power of the cosine over which each level after the first is blurred. The last is a matt surface's.
/// A texel of the second level is already as wide as its blur.
const LOBES: [Option<i32>; MATT_LEVEL] = [None, Some(300), Some(40), Some(8), Some(1)];
/// The width in texels at which the panorama is summed for a blur.
const SUMMED_WIDTH: usize = 128;
/// The lamp is what lies within this cosine of the brightest place, and is this many times as bright as the mean.
const LAMP_COSINE: f32 = 0.92;
const LAMP_CONTRAST: f32 = 2.0;
/// The tangent of its angular radius. Below this the shadow maps' texels show, and above it their taps.
const LAMP_SIZES: (f32, f32) = (0.02, 0.35);
/// What a white floor returns under the built-in studio. Panoramas come in any unit, and are exposed to match.
const USUAL_LIGHT: f32 = 1.12;

#[derive(Debug, Clone, Copy)]
pub struct Lamp {
    pub direction: Vec3,
    /// As a multiple of the usual lamp.
    pub color: Vec3,
    /// The tangent of its angular radius.
    pub size: f32,
}

pub struct Environment {
    pub lamp: Lamp,
    levels: Vec<Panorama>,
}

impl Environment {
    pub fn new(panorama: &Panorama) -> Self {
        let mut rest = panorama.clone();
        let mut lamp = take_lamp(&mut rest);
        let summed = rest.resized(SUMMED_WIDTH);
        let from_lamp = SUN_STRENGTH * lamp.color * lamp.direction.y.max(0.5);
        let exposure = USUAL_LIGHT / luminance(from_lamp + gathered(&texels(&summed), Vec3::Y, 1)).max(1e-9);
        lamp.color *= exposure;
        let sources = texels(&summed);
        let blurred = LOBES.iter().zip(1..).map(|(lobe, level)| {
            let mut smaller = rest.resized(rest.width >> level);
            if let Some(power) = *lobe {
                let rays: Vec<Vec3> = (0..smaller.colors.len()).map(|texel| smaller.direction(texel)).collect();
                smaller.colors = rays.par_iter().map(|ray| gathered(&sources, *ray, power)).collect();
            }
            smaller
        });
        let mut levels: Vec<Panorama> = std::iter::once(rest.clone()).chain(blurred).collect();
        levels.iter_mut().flat_map(|level| &mut level.colors).for_each(|color| *color *= exposure);
        Self { lamp, levels }
    }

    pub fn upload(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
        let width = self.levels[0].width as u32;
        let colors = self.levels.iter().flat_map(|level| &level.colors);
        let channels = colors.flat_map(|color| color.extend(1.0).min(Vec4::splat(half::f16::MAX.into())).to_array());
        let bytes: Vec<u8> = channels.flat_map(|channel| half::f16::from_f32(channel).to_le_bytes()).collect();
        let descriptor = wgpu::TextureDescriptor {
            label: Some("environment"),
            size: wgpu::Extent3d { width, height: width / 2, depth_or_array_layers: 1 },
            mip_level_count: self.levels.len() as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba16Float,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        device.create_texture_with_data(queue, &descriptor, Default::default(), &bytes).create_view(&Default::default())
    }
}

struct Texel {
    direction: Vec3,
    solid_angle: f32,
    color: Vec3,
}

fn texels(panorama: &Panorama) -> Vec<Texel> {
    let texel = |(index, &color)| Texel {
        direction: panorama.direction(index),
        solid_angle: panorama.solid_angle(index),
        color,
    };
    panorama.colors.iter().enumerate().map(texel).collect()
}

/// The mean light round `ray`, weighted by a power of the cosine.
fn gathered(texels: &[Texel], ray: Vec3, power: i32) -> Vec3 {
    // Beyond this the weights are too small to count, and slow to work out.
    let least = 1e-4_f32.powf((power as f32).recip());
    let near = texels.iter().map(|texel| (texel, texel.direction.dot(ray))).filter(|(_, cosine)| *cosine > least);
    let sum: Vec4 = near.map(|(texel, cosine)| texel.color.extend(1.0) * texel.solid_angle * cosine.powi(power)).sum();
    sum.truncate() / sum.w
}

/// Takes the brightest light above the horizon out of a panorama.
fn take_lamp(panorama: &mut Panorama) -> Lamp {
    let all = texels(panorama);
    let mean = all.iter().map(|texel| luminance(texel.color) * texel.solid_angle).sum::<f32>() / (4.0 * PI);
    // At this size a wide window outweighs a small bulb that gives less light.
    let coarse = texels(&panorama.resized(32));
    let above = coarse.iter().filter(|texel| texel.direction.y > 0.0);
    let brightest = above.max_by(|a, b| luminance(a.color).total_cmp(&luminance(b.color)));
    let middle = brightest.map_or(Vec3::Y, |texel| texel.direction);

    let (mut light, mut pull) = (Vec3::ZERO, Vec3::ZERO);
    for (texel, color) in all.iter().zip(&mut panorama.colors) {
        if texel.direction.dot(middle) > LAMP_COSINE && luminance(texel.color) > LAMP_CONTRAST * mean {
            *color *= LAMP_CONTRAST * mean / luminance(texel.color);
            let taken = (texel.color - *color) * texel.solid_angle;
            light += taken;
            pull += luminance(taken) * texel.direction;
        }
    }
    // Over a disc of angular radius r, the mean direction has the length 1 - r²/4.
    let size = 2.0 * (1.0 - pull.length() / luminance(light).max(1e-30)).max(0.0).sqrt();
    Lamp {
        direction: pull.normalize_or(middle),
        color: light / (PI * SUN_STRENGTH),
        size: size.clamp(LAMP_SIZES.0, LAMP_SIZES.1),
    }
}
