//! The letters that ride on the particles of a body with `labels`.

use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use super::draw::{Draw, Finish, Layer, filled};
use super::network::node_radius;
use super::paint::{ink_on, rgba};
use super::shading::Geometry;
use super::vertices::Corner;
use crate::geometry::{self, Mesh};
use crate::world::World;

/// One letter a particle; a text that is too short starts again.
pub fn draw(device: &wgpu::Device, world: &World) -> Option<Draw> {
    let mut glyphs: FxHashMap<char, Option<Mesh>> = FxHashMap::default();
    let (mut corners, mut indices) = (Vec::new(), Vec::new());
    for body in world.bodies() {
        let (look, radius) = (body.look(), node_radius(body));
        let labels = body.cooked.def.labels.as_deref().filter(|_| look.visible);
        let color = rgba(ink_on(look.color), 1.0);
        for (particle, letter) in body.resident.particles().zip(labels.unwrap_or("").chars().cycle()) {
            let Some(glyph) = glyphs.entry(letter).or_insert_with(|| glyph(letter)) else {
                continue;
            };
            let first = corners.len() as u32;
            indices.extend(glyph.triangles.as_flattened().iter().map(|index| first + index));
            let offsets = glyph.positions.iter().map(|point| (1.1 * *point).with_z(1.05) * radius);
            corners.extend(offsets.map(|offset| Corner { offset, particle, color }));
        }
    }
    (!indices.is_empty()).then(|| Draw {
        geometry: Geometry::Letters,
        finish: Finish::Ink,
        layer: Layer::Letters,
        slot: None,
        buffers: vec![filled(device, "letters", BufferUsages::VERTEX, &corners)],
        indices: filled(device, "letter triangles", BufferUsages::INDEX, &indices),
        instances: 1,
        texture: None,
    })
}

/// A character of the built-in font, centred; `None` for a space or one that the font lacks.
fn glyph(letter: char) -> Option<Mesh> {
    Some(geometry::text(letter.encode_utf8(&mut [0; 4]), 1.0, None).ok()?.fill(f32::INFINITY))
}
