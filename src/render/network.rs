//! Draws bodies that are only points as balls, joined by coils or, when there are many, by rods.

use bytemuck::Zeroable;
use glam::{Vec2, Vec3};
use wgpu::BufferUsages;

use super::draw::{Draw, Finish, Layer, filled};
use super::paint::rgba;
use super::shading::Geometry;
use super::vertices::Piece;
use crate::world::{Body, World};

/// A body with more springs than this would be a tangle of coils.
const MAX_COILS: usize = 40;
const STEEL: Vec3 = Vec3::new(0.2, 0.22, 0.26);

/// The visible bodies that have no surface.
pub fn bare_bodies(world: &World) -> impl Iterator<Item = &Body> {
    world.bodies().filter(|body| body.cooked.surface.mesh.triangles.is_empty() && body.look().visible)
}

/// The radius that a body's particles are drawn with: large enough to carry a letter, if they do.
pub fn node_radius(body: &Body) -> f32 {
    let (cooked, radius) = (&body.cooked, body.cooked.drawn_radius());
    let for_letter = if cooked.def.labels.is_some() { 0.3 * cooked.shape.spacing } else { 0.0 };
    if cooked.def.radius.is_some() { radius } else { radius.max(for_letter) }
}

pub fn draws(device: &wgpu::Device, world: &World) -> Vec<Draw> {
    let (mut balls, mut coils, mut rods) = (Vec::new(), Vec::new(), Vec::new());
    for body in bare_bodies(world) {
        let (look, radius) = (body.look(), node_radius(body));
        balls.extend(body.resident.particles().map(|particle| Piece {
            ends: [particle; 2],
            radius,
            color_and_roughness: rgba(look.color, look.roughness),
            ..Piece::zeroed()
        }));
        let springs = body.cooked.springs();
        let is_coiled = springs.len() <= MAX_COILS;
        let pieces = springs.iter().map(|(ends, rest_length)| Piece {
            ends: ends.map(|end| body.resident.points.start + end),
            radius: radius * if is_coiled { 0.085 } else { 0.22 },
            coil_radius: if is_coiled { 0.55 * radius } else { 0.0 },
            turns: if is_coiled { (1.5 * rest_length / radius).round().clamp(4.0, 14.0) } else { 0.0 },
            rest_length: *rest_length,
            color_and_roughness: rgba(STEEL, 0.35),
        });
        if is_coiled { &mut coils } else { &mut rods }.extend(pieces);
    }
    let ball_grid = if balls.len() > 500 { [6, 10] } else { [16, 28] };
    let kinds = [(balls, ball_grid), (coils, [280, 8]), (rods, [1, 6])];
    let present = kinds.into_iter().filter(|(pieces, _)| !pieces.is_empty());
    present.map(|(pieces, cells)| instances(device, &pieces, cells)).collect()
}

/// Draws a grid of `[along, around]` cells once for each piece; the shader bends it into shape.
fn instances(device: &wgpu::Device, pieces: &[Piece], [along, around]: [u32; 2]) -> Draw {
    let cells = Vec2::new(along as f32, around as f32);
    let points = (0..=along).flat_map(|i| (0..=around).map(move |j| Vec2::new(i as f32, j as f32)));
    let grid: Vec<Vec2> = points.map(|point| point / cells).collect();
    let row = around + 1;
    let corners = (0..along).flat_map(|i| (0..around).map(move |j| i * row + j));
    let indices: Vec<u32> = corners.flat_map(|at| [at, at + 1, at + row, at + 1, at + row + 1, at + row]).collect();
    Draw {
        geometry: Geometry::Network,
        finish: Finish::Opaque,
        layer: Layer::Bodies,
        slot: None,
        buffers: vec![
            filled(device, "piece grid", BufferUsages::VERTEX, &grid),
            filled(device, "pieces", BufferUsages::VERTEX, pieces),
        ],
        indices: filled(device, "piece triangles", BufferUsages::INDEX, &indices),
        instances: pieces.len() as u32,
        texture: None,
    }
}
