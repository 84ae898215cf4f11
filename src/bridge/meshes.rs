//! What is drawn, and what a body is made of, for a program that cannot reach the GPU's buffers.

use std::ops::Range;

use glam::Vec2;

use crate::Result;
use crate::def::{BodyId, Reference};
use crate::simulation::{CharacterMesh, Mesh, Simulation};

/// An entry of the [`vertex_buffer`](Simulation::vertex_buffer).
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub strain: f32,
    pub normal: [f32; 3],
    unused: f32,
}

/// A [`Mesh`] or a [`CharacterMesh`], with the fields that they share.
#[derive(Debug, Clone, PartialEq)]
pub struct Surface {
    pub name: String,
    pub vertices: Range<u32>,
    pub indices: Vec<u32>,
    pub uvs: Vec<Vec2>,
    pub sources: Vec<u32>,
    pub materials: Vec<(String, Range<u32>)>,
    pub visible: bool,
}

/// The bodies' meshes, then the skins', then the characters'.
pub fn surfaces(simulation: &Simulation) -> Vec<Surface> {
    let carried = simulation.meshes().into_iter().map(|mesh| {
        let Mesh { name, vertices, indices, uvs, sources, materials, visible, .. } = mesh;
        Surface { name, vertices, indices, uvs, sources, materials, visible }
    });
    let characters = simulation.character_meshes().into_iter().map(|mesh| {
        let CharacterMesh { name, vertices, indices, uvs, sources, materials, visible, .. } = mesh;
        Surface { name, vertices, indices, uvs, sources, materials, visible }
    });
    carried.chain(characters).collect()
}

/// Brings the [`vertex_buffer`](Simulation::vertex_buffer) up to date.
pub fn submit_surfaces(simulation: &mut Simulation) {
    let mut encoder = simulation.gpu().encoder();
    simulation.record_surfaces(&mut encoder);
    simulation.gpu().queue.submit([encoder.finish()]);
}

impl Surface {
    /// Waits for the GPU, and returns every surface with its vertices as they are now.
    pub async fn read_all(simulation: &mut Simulation) -> Result<Vec<(Self, Vec<Vertex>)>> {
        // A tear may open while it waits, so the meshes are listed afterwards.
        simulation.finish_async().await?;
        let (gpu, all) = (simulation.gpu().clone(), surfaces(simulation));
        let count = all.iter().map(|surface| surface.vertices.end).max().unwrap_or(0);
        let words = gpu
            .guard_async(async {
                submit_surfaces(simulation);
                gpu.read_words(simulation.vertex_buffer(), 0..u64::from(count) * size_of::<Vertex>() as u64).await
            })
            .await?;
        let vertices: &[Vertex] = if count == 0 { &[] } else { bytemuck::cast_slice(&words) };
        let with_own = |surface: Self| {
            let own = vertices[surface.vertices.start as usize..surface.vertices.end as usize].to_vec();
            (surface, own)
        };
        Ok(all.into_iter().map(with_own).collect())
    }
}

/// The particles and springs of a body. They change only if it comes apart.
#[derive(Debug, Clone)]
pub struct Structure {
    /// Of each particle, kg.
    pub masses: Vec<f32>,
    /// The two particles at the ends of each.
    pub springs: Vec<[u32; 2]>,
}

pub fn structure(simulation: &Simulation, body: &Reference<BodyId>) -> Result<Structure> {
    let body = simulation.find_body(body)?;
    // A density that was set scales the masses that were cooked.
    let scale = body.material.stiffness.inverse_mass_scale as f32;
    Ok(Structure {
        masses: body.cooked.shape.masses.iter().map(|mass| mass / scale).collect(),
        springs: body.cooked.springs().into_iter().map(|(ends, _)| ends).collect(),
    })
}
