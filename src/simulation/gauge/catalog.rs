//! What the gauge needs of cooked things that the solver's buffers do not have: the members of regions,
//! and the triangles as they were given. Copies share one entry.

use std::any::Any;
use std::sync::{Arc, Weak};

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::cook::{CookedBody, Surface};
use crate::gpu::Gpu;
use crate::simulation::measure::{enclosed_at_rest, middle_at_rest};
use crate::world::World;

#[derive(Clone, Copy)]
pub struct MeshEntry {
    /// Of its triangles.
    pub word: u32,
    /// The volume that they enclose at rest, or in a flat world their area.
    pub enclosed: f64,
}

#[derive(Clone, Copy)]
pub struct RegionEntry {
    /// Of its members.
    pub word: u32,
    /// Of its particles at rest.
    pub middle: DVec3,
}

pub struct Catalog {
    pub buffer: wgpu::Buffer,
    /// By the addresses of what they were made from.
    meshes: FxHashMap<usize, MeshEntry>,
    regions: FxHashMap<usize, Vec<RegionEntry>>,
    /// They keep those addresses from being used again.
    _sources: Vec<Weak<dyn Any + Send + Sync>>,
}

fn address<T>(source: &Arc<T>) -> usize {
    Arc::as_ptr(source).addr()
}

fn with_regions(world: &World) -> impl Iterator<Item = &Arc<CookedBody>> {
    world.bodies().map(|body| &body.cooked).filter(|cooked| !cooked.regions.is_empty())
}

impl Catalog {
    /// For what is in the world, unless that takes more than `max_bytes`.
    pub fn new(gpu: &Gpu, world: &World, max_bytes: u64) -> Option<Self> {
        // An empty buffer cannot be bound.
        let mut words = vec![0];
        let fits = |words: &[u32]| size_of_val(words) as u64 <= max_bytes;
        let mut sources: Vec<Weak<dyn Any + Send + Sync>> = Vec::new();
        let mut meshes = FxHashMap::default();
        for surface in world.visibles().map(|visible| visible.surface) {
            meshes.entry(address(&surface.draw)).or_insert_with(|| {
                let word = words.len() as u32;
                words.extend(surface.mesh.outer_triangles().as_flattened());
                sources.push(Arc::downgrade(&surface.draw) as _);
                MeshEntry { word, enclosed: enclosed_at_rest(&surface.mesh, world.def.is_flat()) }
            });
            fits(&words).then_some(())?;
        }
        let mut regions = FxHashMap::default();
        for cooked in with_regions(world) {
            regions.entry(address(cooked)).or_insert_with(|| {
                sources.push(Arc::downgrade(cooked) as _);
                push_regions(&mut words, cooked)
            });
            fits(&words).then_some(())?;
        }
        let buffer = gpu.filled_buffer("catalog", wgpu::BufferUsages::STORAGE, bytemuck::cast_slice(&words));
        Some(Self { buffer, meshes, regions, _sources: sources })
    }

    pub fn covers(&self, world: &World) -> bool {
        world.visibles().all(|visible| self.meshes.contains_key(&address(&visible.surface.draw)))
            && with_regions(world).all(|cooked| self.regions.contains_key(&address(cooked)))
    }

    /// Of a world that it covers.
    pub fn mesh(&self, surface: &Surface) -> MeshEntry {
        self.meshes[&address(&surface.draw)]
    }

    pub fn regions(&self, cooked: &Arc<CookedBody>) -> &[RegionEntry] {
        self.regions.get(&address(cooked)).map_or(&[], Vec::as_slice)
    }
}

fn push_regions(words: &mut Vec<u32>, cooked: &CookedBody) -> Vec<RegionEntry> {
    let mut entries = Vec::new();
    for selection in &cooked.regions {
        let middle = middle_at_rest(cooked, selection);
        entries.push(RegionEntry { word: words.len() as u32, middle });
        for &particle in &selection.particles {
            words.push(particle);
            words.extend((cooked.rest[particle as usize].as_dvec3() - middle).as_vec3().to_array().map(f32::to_bits));
        }
    }
    entries
}
