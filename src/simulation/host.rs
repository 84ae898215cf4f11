//! What an application with its own renderer asks of a simulation. None of it waits for the GPU.

use std::ops::Range;

use glam::Vec2;

use super::engine::Simulation;
use crate::def::{BodyId, ColliderId};
use crate::geometry::{self, DrawMesh, Part};
use crate::solver::{Buffer, Phase};
use crate::world::{Character, Visible};

/// How to draw a body or a skin from the [`vertex_buffer`](Simulation::vertex_buffer).
///
/// Its vertices are those of its file, split at UV seams, hard edges and material borders.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Its name in the scene.
    pub name: String,
    /// The body that carries it, by its place among a snapshot's `bodies`.
    pub body: usize,
    /// That body's id.
    pub body_id: BodyId,
    /// Its place in the vertex buffer, counted in vertices.
    pub vertices: Range<u32>,
    /// Three for each triangle, anticlockwise seen from outside, counted from `vertices.start`.
    /// Empty for bare points.
    pub indices: Vec<u32>,
    /// For each vertex, with (0, 0) at the top left of the image; or empty.
    pub uvs: Vec<Vec2>,
    /// For each vertex, its index in the file and in a snapshot's `vertices`.
    pub sources: Vec<u32>,
    /// Each material of the file by name, with its run of `indices`. Triangles that have none
    /// come under `""`.
    pub materials: Vec<(String, Range<u32>)>,
    /// `false` if the scene hides it.
    pub visible: bool,
}

/// How to draw a character from the [`vertex_buffer`](Simulation::vertex_buffer). The fields are those of a [`Mesh`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CharacterMesh {
    /// Its name in the scene.
    pub name: String,
    /// The character's id.
    pub id: ColliderId,
    /// Its place in the vertex buffer, counted in vertices.
    pub vertices: Range<u32>,
    /// Three for each triangle that is not hidden.
    pub indices: Vec<u32>,
    /// For each vertex, or empty.
    pub uvs: Vec<Vec2>,
    /// For each vertex, its index in the file.
    pub sources: Vec<u32>,
    /// Each material of the file by name, with its run of `indices`.
    pub materials: Vec<(String, Range<u32>)>,
    /// `false` if the scene hides all of it.
    pub visible: bool,
}

fn materials(mesh: &geometry::Mesh, draw: &DrawMesh) -> Vec<(String, Range<u32>)> {
    let material = |part: &Part| {
        let name = part.material.map(|material| mesh.materials[material as usize].name.clone());
        (name.unwrap_or_default(), 3 * part.triangles.start..3 * part.triangles.end)
    };
    draw.parts.iter().map(material).collect()
}

impl Mesh {
    fn of(visible: Visible, body: usize) -> Self {
        let (surface, draw) = (visible.surface, &visible.surface.draw);
        Self {
            name: visible.name.into(),
            body,
            body_id: visible.body.id,
            vertices: visible.mesh.vertices.clone(),
            indices: draw.triangles.as_flattened().to_vec(),
            uvs: draw.uvs.clone(),
            sources: draw.sources.clone(),
            materials: materials(&surface.mesh, draw),
            visible: visible.look().visible,
        }
    }
}

impl Simulation {
    /// The bodies' meshes in a snapshot's order, then the skins'. They hold until the
    /// [`mesh_version`](Self::mesh_version) changes.
    pub fn meshes(&self) -> Vec<Mesh> {
        let ids: Vec<BodyId> = self.world().bodies().map(|body| body.id).collect();
        self.world()
            .visibles()
            .map(|visible| Mesh::of(visible, ids.partition_point(|id| *id < visible.body.id)))
            .collect()
    }

    /// The characters' meshes, with their jiggle. They hold as long.
    pub fn character_meshes(&self) -> Vec<CharacterMesh> {
        let meshes = self.world().characters().map(|(collider, Character { cooked, resident, .. })| CharacterMesh {
            name: collider.name.clone(),
            id: collider.id,
            vertices: resident.mesh.vertices.clone(),
            indices: cooked.draw.triangles.as_flattened().to_vec(),
            uvs: cooked.draw.uvs.clone(),
            sources: cooked.draw.sources.clone(),
            materials: materials(&cooked.mesh, &cooked.draw),
            visible: collider.cooked.def.look.visible,
        });
        meshes.collect()
    }

    /// Skins the visible meshes into the [`vertex_buffer`](Self::vertex_buffer). If things were added,
    /// removed or teleported since the last frame, the encoder also takes those changes to the GPU, and
    /// has to be submitted as one from [`record`](Self::record) has.
    pub fn record_surfaces(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let job = self.world().is_out_of_sight().then(|| self.catching_up());
        // A device that has failed says so at the next poll.
        let _ = self.gpu().clone().guard(|| {
            job.into_iter().for_each(|job| self.runner.record(encoder, job));
            self.runner.solver.record(encoder, &[Phase::Skinning, Phase::Drawing]);
        });
    }

    /// The skinned vertices, 32 bytes each: the world position and the normal as three `f32` at
    /// bytes 0 and 16, and the strain as one at byte 12. It is replaced only if things are added or torn, and
    /// then the [`mesh_version`](Self::mesh_version) changes.
    pub fn vertex_buffer(&self) -> &wgpu::Buffer {
        self.runner.solver.buffers().get(Buffer::Vertices)
    }

    /// A number that goes up whenever the [`meshes`](Self::meshes), the colliders or the
    /// [`vertex_buffer`](Self::vertex_buffer) are no longer what they were. Look at it after
    /// [`record_surfaces`](Self::record_surfaces). If nothing comes, goes or tears, it stays as it is.
    pub fn mesh_version(&self) -> u64 {
        self.earlier_versions.wrapping_add(self.world().version()) + self.runner.replacements
    }

    pub(crate) fn particle_buffer(&self) -> &wgpu::Buffer {
        self.runner.solver.buffers().get(Buffer::ParticleMarks)
    }

    pub(crate) fn contact_buffer(&self) -> &wgpu::Buffer {
        self.runner.solver.buffers().get(Buffer::ContactMarks)
    }
}
