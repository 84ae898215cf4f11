//! What to draw, and what a body is made of.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use wobble::bridge::{self, Surface, Vertex};

use crate::arguments::output;
use crate::handles::{WobbleBody, WobbleSimulation};
use crate::status::{WobbleStatus, boundary};
use crate::store::Store;

/// 32 bytes, ready for a vertex buffer.
#[repr(C)]
pub struct WobbleVertex {
    /// In the world, m.
    pub position: [f32; 3],
    /// 0.1 is stretched by 10%.
    pub strain: f32,
    pub normal: [f32; 3],
    pub unused: f32,
}

const _: () = assert!(size_of::<WobbleVertex>() == size_of::<Vertex>());

/// The triangles that have one material of a mesh file. Those that have none come under "".
#[repr(C)]
pub struct WobbleSubmesh {
    pub material: *const c_char,
    pub first_triangle: usize,
    pub triangle_count: usize,
}

/// The surface of a body, a skin or a character. Its vertices are split at UV seams and hard edges.
#[repr(C)]
pub struct WobbleMesh {
    pub name: *const c_char,
    pub visible: bool,
    pub vertex_count: usize,
    pub vertices: *const WobbleVertex,
    /// Two for each vertex, with (0, 0) at the top left of the image; or null.
    pub uvs: *const f32,
    /// For each vertex, its index as it was given, and in a snapshot.
    pub sources: *const u32,
    pub triangle_count: usize,
    /// Three vertices each, anticlockwise seen from outside.
    pub triangles: *const u32,
    pub submesh_count: usize,
    pub submeshes: *const *const WobbleSubmesh,
}

#[repr(C)]
pub struct WobbleMeshes {
    pub count: usize,
    pub items: *const *const WobbleMesh,
}

/// What a body is made of. It changes when the body comes apart.
#[repr(C)]
pub struct WobbleStructure {
    pub particle_count: usize,
    pub masses: *const f32,
    pub spring_count: usize,
    /// The two particles at the ends of each.
    pub springs: *const u32,
}

fn mesh((surface, vertices): &(Surface, Vec<Vertex>), store: &Store) -> WobbleMesh {
    WobbleMesh {
        name: store.text(&surface.name),
        visible: surface.visible,
        vertex_count: vertices.len(),
        vertices: store.array(vertices).cast(),
        uvs: store.array(&surface.uvs).cast(),
        sources: store.array(&surface.sources),
        triangle_count: surface.indices.len() / 3,
        triangles: store.array(&surface.indices),
        submesh_count: surface.materials.len(),
        submeshes: store.list(&surface.materials, |(name, indices), store| WobbleSubmesh {
            material: store.text(name),
            first_triangle: indices.start as usize / 3,
            triangle_count: indices.len() / 3,
        }),
    }
}

/// Waits for the meshes as they are now: the bodies', then the skins', then the characters'.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_read_meshes(
    simulation: WobbleSimulation,
    meshes: Option<&mut MaybeUninit<*const WobbleMeshes>>,
) -> WobbleStatus {
    boundary(|| {
        let meshes = output("meshes", meshes)?;
        meshes.write(simulation.ask(|it, answers| {
            let (all, store) = (wobble::bridge::block_on(Surface::read_all(it))?, answers.meshes.renew());
            Ok(store.one(WobbleMeshes { count: all.len(), items: store.list(&all, mesh) }))
        })?);
        Ok(())
    })
}

/// A body's masses and springs.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_structure(
    body: WobbleBody,
    structure: Option<&mut MaybeUninit<*const WobbleStructure>>,
) -> WobbleStatus {
    boundary(|| {
        let structure = output("structure", structure)?;
        structure.write(body.simulation.ask(|it, answers| {
            let (found, store) = (bridge::structure(it, &body.id().into())?, answers.structure.renew());
            Ok(store.one(WobbleStructure {
                particle_count: found.masses.len(),
                masses: store.array(&found.masses),
                spring_count: found.springs.len(),
                springs: store.array(&found.springs).cast(),
            }))
        })?);
        Ok(())
    })
}
