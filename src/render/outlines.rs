//! The lines that belong to a scene's look: the walls, and in 2D outlines, hulls and networks.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashSet;

use super::draw::{Layer, Slot, filled};
use super::framing::Span;
use super::network::{bare_bodies, node_radius};
use super::paint::linear;
use super::pipelines::Pipelines;
use super::strokes::{Kind, Stroke, Strokes};
use crate::def::Look;
use crate::geometry::Mesh;
use crate::simulation::Simulation;
use crate::world::World;

const WALLS: [u8; 3] = [74, 81, 99];
/// The width of an outline that gives none, as a share of the scene's size.
const USUAL_WIDTH: f32 = 0.0035;

/// `size` is the diagonal of the scene, in m.
pub fn strokes(simulation: &Simulation, pipelines: &Pipelines, size: f32) -> Vec<(Layer, Strokes)> {
    let world = simulation.world();
    let width = USUAL_WIDTH * size;
    let mut all = Vec::new();
    let mut add = |layer, slot, points: &wgpu::Buffer, strokes: &[Stroke]| {
        all.extend(Strokes::new(pipelines, slot, points, strokes).map(|strokes| (layer, strokes)));
    };
    let fixed = |points: &[Vec3]| {
        let padded: Vec<Vec4> = points.iter().map(|point| point.extend(0.0)).collect();
        filled(&pipelines.device, "outline points", wgpu::BufferUsages::STORAGE, &padded)
    };
    let is_flat = world.def.is_flat();
    if let Some(bounds) = world.def.bounds {
        let (corners, edges) = walls(Span::of(&[bounds.min, bounds.max]), is_flat, width);
        add(Layer::Scenery, Slot::World, &fixed(&corners), &edges);
    }
    if !is_flat {
        return all;
    }
    for (index, collider) in world.colliders().map(|collider| &collider.cooked).enumerate() {
        let Some(pen) = pen_for(&Look::of_collider(&collider.def, is_flat), collider.def.sensor, width) else {
            continue;
        };
        let (points, edges) = match &collider.mesh {
            Some(mesh) => (fixed(&mesh.positions), boundary(mesh)),
            None => (fixed(&[Vec3::NEG_X, Vec3::X]), vec![[0, 1]]),
        };
        let strokes: Vec<Stroke> = edges.into_iter().map(|ends| pen.between(ends)).collect();
        add(Layer::Scenery, Slot::Collider(index), &points, &strokes);
    }
    add(Layer::Bodies, Slot::World, simulation.vertex_buffer(), &rims(world, false, width));
    add(Layer::Bodies, Slot::World, simulation.particle_buffer(), &networks(world, width));
    add(Layer::Skins, Slot::World, simulation.vertex_buffer(), &rims(world, true, width));
    all
}

/// The corners and edges of `world.bounds`. In 2D the line lies outside, so bodies rest on it.
fn walls(span: Span, is_flat: bool, width: f32) -> (Vec<Vec3>, Vec<Stroke>) {
    let width = if is_flat { 1.5 * width } else { 0.0 };
    let outward = |corner: glam::DVec3| (corner - span.center()).signum().as_vec3() * width / 2.0;
    let corners = span.corners().map(|corner| corner.as_vec3() + outward(corner));
    let pen = Stroke::pen(Kind::Plain, width, linear(WALLS)).with_opacity(if is_flat { 1.0 } else { 0.3 });
    let count = if is_flat { 4 } else { 8 };
    let pairs = (0..count).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis]));
    let edges = pairs.filter(|[from, to]| from < to && *to < count).map(|ends| pen.between(ends));
    (corners.to_vec(), edges.collect())
}

/// What outlines a thing. Without a fill, or with only a faint one, it would not be seen otherwise.
fn pen_for(look: &Look, is_sensor: bool, usual_width: f32) -> Option<Stroke> {
    let needs_one = is_sensor || !look.fill;
    let darker = look.outline_width.map(|_| 0.3 * look.color);
    let color = look.outline.or(needs_one.then_some(look.color)).or(darker)?;
    let width = look.outline_width.unwrap_or(usual_width * if is_sensor { 0.5 } else { 1.0 });
    (look.visible && width > 0.0).then(|| Stroke::pen(Kind::Plain, width, color))
}

/// The outlines of the bodies' own surfaces, or of the skins.
fn rims(world: &World, of_skins: bool, width: f32) -> Vec<Stroke> {
    let mut strokes = Vec::new();
    for visible in world.visibles().filter(|visible| visible.is_skin() == of_skins) {
        let Some(pen) = pen_for(&visible.look(), visible.is_sensor(), width) else { continue };
        let surface = visible.surface;
        // A drawn vertex takes the room of two points.
        let mut points = vec![0; surface.mesh.positions.len()];
        for (drawn, source) in visible.mesh.vertices.clone().zip(&surface.draw.sources) {
            points[*source as usize] = 2 * drawn;
        }
        let edges = boundary(&surface.mesh).into_iter();
        strokes.extend(edges.map(|ends| pen.between(ends.map(|end| points[end as usize]))));
    }
    strokes
}

/// Hulls, then the springs and particles of the bodies that have no surface.
fn networks(world: &World, width: f32) -> Vec<Stroke> {
    let mut strokes = Vec::new();
    for body in world.bodies() {
        let (look, particles) = (body.look(), body.resident.particles());
        if body.cooked.def.hull && look.visible {
            let color = look.outline.unwrap_or(0.3 * look.color);
            let pen = Stroke::pen(Kind::Hull, look.outline_width.unwrap_or(width), color);
            let pen = Stroke { rest_length: particles.len() as f32, ..pen };
            strokes.extend(particles.clone().map(|own| pen.between([own, particles.start])));
        }
    }
    for body in bare_bodies(world) {
        let (look, radius, particles) = (body.look(), node_radius(body), body.resident.particles());
        let link = Stroke::pen(Kind::Link, (0.4 * radius).min(0.45 * width), look.color).with_opacity(0.65);
        strokes.extend(
            body.cooked.springs().into_iter().map(|(ends, rest_length)| Stroke {
                rest_length,
                ..link.between(ends.map(|end| particles.start + end))
            }),
        );
        let node = Stroke::pen(Kind::Particle, 2.0 * radius, look.color);
        strokes.extend(particles.clone().map(|particle| node.between([particle; 2])));
    }
    strokes
}

/// The edges that only one triangle has.
fn boundary(mesh: &Mesh) -> Vec<[u32; 2]> {
    let mut open = FxHashSet::default();
    for [a, b, c] in &mesh.triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let edge = [*from.min(to), *from.max(to)];
            if !open.remove(&edge) {
                open.insert(edge);
            }
        }
    }
    let mut edges: Vec<[u32; 2]> = open.into_iter().collect();
    edges.sort_unstable();
    edges
}
