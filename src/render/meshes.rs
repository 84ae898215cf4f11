//! Turns the surfaces of bodies and the colliders into as few draws as their looks allow.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};
use wgpu::BufferUsages;

use super::draw::{Draw, Finish, Layer, Slot, filled};
use super::paint::{self, Paint};
use super::pipelines::Pipelines;
use super::shading::Geometry;
use super::vertices::Vertex;
use crate::cook::Structure;
use crate::def::Look;
use crate::geometry::{DrawMesh, Mesh, Part, Texture};
use crate::simulation::Simulation;
use crate::world::{Character, World};

/// Up to this translucency light only glows through a thing, and nothing shows through it.
const MAX_OPAQUE: f32 = 0.2;
const BOUNDS_FLOOR: [u8; 3] = [217, 219, 224];

/// What the triangles of one draw have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    layer: Layer,
    slot: Slot,
    finish: Finish,
}

/// Triangles over one vertex buffer, sorted into batches and then by texture.
#[derive(Default)]
struct Batches<'a> {
    paint: Vec<Paint>,
    textures: Vec<&'a Texture>,
    indices: BTreeMap<(Batch, Option<usize>), Vec<u32>>,
}

/// The pictures that have been uploaded, so that a body's coming or going does not send them all again.
#[derive(Default)]
pub struct Textures(Vec<(Texture, wgpu::BindGroup)>);

impl Textures {
    fn get(&mut self, simulation: &Simulation, pipelines: &Pipelines, picture: &Texture) -> wgpu::BindGroup {
        let known = self.0.iter().position(|(other, _)| other.is(picture)).unwrap_or_else(|| {
            let texture = paint::upload(&simulation.gpu().device, &simulation.gpu().queue, &picture.image);
            self.0.push((picture.clone(), pipelines.albedo(&texture, picture.sampler)));
            self.0.len() - 1
        });
        self.0[known].1.clone()
    }
}

/// The draws of the bodies, skins and characters that are to be seen.
pub fn surface_draws(simulation: &Simulation, pipelines: &Pipelines, textures: &mut Textures) -> Vec<Draw> {
    let mut batches = Batches::default();
    for visible in simulation.world().visibles() {
        let (surface, look) = (visible.surface, visible.look());
        let slot = if visible.is_sensor() { Slot::Sensors } else { Slot::Bodies };
        let has_inside = surface.closed && !simulation.world().def.is_flat();
        let mut is_clear = false;
        for part in &surface.draw.parts {
            let look = visible.look_of(part);
            // A region's border inside a jelly is refracted as a skin there is.
            let is_inner = part.material.is_some_and(|material| surface.mesh.materials[material as usize].is_inner);
            let layer = if visible.is_skin() || is_inner { Layer::Skins } else { Layer::Bodies };
            let batch = Batch { layer, slot, finish: finish(&look, visible.is_sensor(), has_inside) };
            batches.add_part(batch, visible.mesh.vertices.start, (&surface.mesh, &surface.draw), part, &look);
            is_clear |= look.translucency > 0.0;
        }
        if has_inside && look.visible && look.fill && !surface.draw.parts.is_empty() {
            let thickness = if is_clear { thickness(&surface.mesh) } else { 0.0 };
            let is_filled = matches!(visible.body.cooked.shape.structure, Structure::Lattice(_) | Structure::Rigid(_));
            let own = &mut batches.paint[visible.mesh.vertices.start as usize..][..surface.draw.sources.len()];
            own.iter_mut().for_each(|paint| paint.set_inside(thickness, is_filled));
        }
    }
    for (collider, Character { cooked, resident, .. }) in simulation.world().characters() {
        let look = Look::of_collider(&collider.cooked.def, false);
        let batch = Batch { layer: Layer::Scenery, slot: Slot::World, finish: finish(&look, false, false) };
        batches.add(batch, resident.mesh.vertices.start, &cooked.mesh, &cooked.draw, &look);
    }
    batches.into_draws(simulation, pipelines, textures, simulation.vertex_buffer())
}

/// The same for the colliders and the ground.
pub fn scenery_draws(simulation: &Simulation, pipelines: &Pipelines, textures: &mut Textures) -> Vec<Draw> {
    let (vertices, batches) = scenery(simulation.world());
    let still = filled(&simulation.gpu().device, "colliders", BufferUsages::VERTEX, &vertices);
    batches.into_draws(simulation, pipelines, textures, &still)
}

fn finish(look: &Look, is_sensor: bool, is_closed: bool) -> Finish {
    match (is_sensor, look.translucency > MAX_OPAQUE, is_closed) {
        (true, ..) => Finish::Sensor,
        (_, false, _) => Finish::Opaque,
        (_, _, true) => Finish::Jelly,
        (_, _, false) => Finish::Film,
    }
}

fn scenery(world: &World) -> (Vec<Vertex>, Batches<'_>) {
    let is_flat = world.def.is_flat();
    let mut vertices = Vec::new();
    let mut batches = Batches::default();
    let mut planes = Vec::new();
    let colliders = world.colliders().map(|collider| &collider.cooked).enumerate();
    for (index, collider) in colliders.filter(|(_, collider)| collider.character.is_none()) {
        let (look, is_sensor) = (Look::of_collider(&collider.def, is_flat), collider.def.sensor);
        let (layer, slot) = (Layer::Scenery, Slot::Collider(index));
        let Some(mesh) = &collider.mesh else {
            let solid = if is_flat { Finish::Opaque } else { Finish::Plane };
            let finish = if is_sensor { Finish::Sensor } else { solid };
            planes.push((Batch { layer, slot, finish }, look, collider.texturing.as_ref()));
            continue;
        };
        let draw = DrawMesh::new(mesh);
        let batch = Batch { layer, slot, finish: finish(&look, is_sensor, false) };
        batches.add(batch, vertices.len() as u32, mesh, &draw, &look);
        vertices.extend(draw.sources.iter().zip(&draw.normals).map(|(source, normal)| Vertex {
            position_and_strain: mesh.positions[*source as usize].extend(0.0),
            normal: normal.extend(0.0),
        }));
    }
    let floor = Look {
        color: paint::linear(BOUNDS_FLOOR),
        color_given: true,
        roughness: 0.9,
        sheen: 0.0,
        translucency: 0.0,
        visible: true,
        outline: None,
        outline_width: None,
        fill: true,
    };
    if is_flat {
        planes.push((Batch { layer: Layer::Paper, slot: Slot::Paper, finish: Finish::Plane }, floor, None));
    } else if world.def.bounds.is_some() && planes.is_empty() {
        planes.push((Batch { layer: Layer::Scenery, slot: Slot::Floor, finish: Finish::Plane }, floor, None));
    }
    for (batch, look, texturing) in planes.into_iter().filter(|(_, look, _)| look.visible && look.fill) {
        let first = vertices.len() as u32;
        batches.paint.resize(vertices.len(), Paint::default());
        for uv in [Vec2::NEG_ONE, Vec2::new(-1.0, 1.0), Vec2::ONE, Vec2::new(1.0, -1.0)] {
            // Seen edge-on in a 2D world, a plane is all that lies below it.
            let is_edge_on = is_flat && batch.finish != Finish::Plane;
            let position = if is_edge_on { Vec3::new(uv.x, uv.y - 1.0, 0.0) } else { Vec3::new(uv.x, 0.0, uv.y) };
            vertices.push(Vertex { position_and_strain: position.extend(0.0), normal: Vec4::Y });
            let mut paint = Paint::plain(&look);
            paint.uv = uv;
            if let Some(texturing) = texturing {
                paint = Paint::textured(&Look { color: texturing.tint, ..look }, uv * texturing.times_per_metre());
            }
            batches.paint.push(paint);
        }
        let texture = texturing.map(|texturing| batches.place_of(&texturing.texture));
        batches.indices.insert((batch, texture), [0, 1, 2, 0, 2, 3].map(|i| first + i).to_vec());
    }
    (vertices, batches)
}

impl<'a> Batches<'a> {
    fn add(&mut self, batch: Batch, first: u32, mesh: &'a Mesh, draw: &DrawMesh, look: &Look) {
        draw.parts.iter().for_each(|part| self.add_part(batch, first, (mesh, draw), part, look));
    }

    fn add_part(&mut self, batch: Batch, first: u32, (mesh, draw): (&'a Mesh, &DrawMesh), part: &Part, look: &Look) {
        let own = first as usize..first as usize + draw.sources.len();
        self.paint.resize(own.end.max(self.paint.len()), Paint::default());
        if !look.visible || !look.fill {
            return;
        }
        Paint::part(&mut self.paint[own.clone()], mesh, draw, part, look);
        let texture = paint::texture_of(mesh, draw, part, look).map(|picture| self.place_of(picture));
        let range = part.triangles.start as usize..part.triangles.end as usize;
        let indices = draw.triangles[range].as_flattened().iter().map(|index| first + index);
        self.indices.entry((batch, texture)).or_default().extend(indices);
    }

    fn place_of(&mut self, picture: &'a Texture) -> usize {
        self.textures.iter().position(|other| other.is(picture)).unwrap_or_else(|| {
            self.textures.push(picture);
            self.textures.len() - 1
        })
    }

    fn into_draws(
        self,
        simulation: &Simulation,
        pipelines: &Pipelines,
        uploaded: &mut Textures,
        vertices: &wgpu::Buffer,
    ) -> Vec<Draw> {
        let gpu = simulation.gpu();
        let paint = filled(&gpu.device, "paint", BufferUsages::VERTEX, &self.paint);
        let textures: Vec<_> =
            self.textures.iter().map(|picture| uploaded.get(simulation, pipelines, picture)).collect();
        let batches = self.indices.into_iter().filter(|(_, indices)| !indices.is_empty());
        batches
            .map(|((Batch { layer, slot, finish }, texture), indices)| Draw {
                geometry: if finish == Finish::Plane { Geometry::Plane } else { Geometry::Mesh },
                finish,
                layer,
                slot: Some(slot),
                buffers: vec![vertices.clone(), paint.clone()],
                indices: filled(&gpu.device, "triangles", BufferUsages::INDEX, &indices),
                instances: 1,
                texture: texture.map(|index| textures[index].clone()),
            })
            .collect()
    }
}

/// The mean length of a straight path through a closed mesh: four times volume over area (Cauchy).
fn thickness(mesh: &Mesh) -> f32 {
    let (mut volume, mut area) = (0.0, 0.0);
    let apex = mesh.positions.first().copied().unwrap_or_default();
    for triangle in mesh.outer_triangles().iter() {
        let [a, b, c] = triangle.map(|index| (mesh.positions[index as usize] - apex).as_dvec3());
        volume += a.dot(b.cross(c)) / 6.0;
        area += (b - a).cross(c - a).length() / 2.0;
    }
    (4.0 * volume.abs() / area).max(0.05 * area.sqrt()) as f32
}
