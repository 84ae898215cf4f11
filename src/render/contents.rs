//! What there is to draw. It is made again whenever something has come into the world or gone.

use std::sync::Arc;

use super::draw::{Draw, Layer};
use super::meshes::{self, Textures};
use super::overlays::Overlays;
use super::pipelines::Pipelines;
use super::placements::Placements;
use super::strokes::Strokes;
use super::{letters, network, outlines};
use crate::cook::CookedCollider;
use crate::simulation::Simulation;

pub struct Contents {
    /// The simulation's, when this was made.
    pub version: u64,
    pub placements: Placements,
    pub outlines: Vec<(Layer, Strokes)>,
    pub overlays: Overlays,
    /// The draws of these colliders, which are kept while only bodies change.
    colliders: Vec<Arc<CookedCollider>>,
    scenery: Vec<Draw>,
    surfaces: Vec<Draw>,
    textures: Textures,
}

impl Contents {
    /// `size` is the diagonal of the scene, in m. What still holds is taken from `earlier`.
    pub fn new(simulation: &Simulation, pipelines: &Pipelines, size: f32, mut earlier: Option<&mut Self>) -> Self {
        let (world, device) = (simulation.world(), &pipelines.device);
        let colliders: Vec<_> = world.colliders().map(|collider| collider.cooked.clone()).collect();
        let mut textures = earlier.as_mut().map(|earlier| std::mem::take(&mut earlier.textures)).unwrap_or_default();
        let scenery = match earlier
            .filter(|earlier| earlier.colliders.iter().map(Arc::as_ptr).eq(colliders.iter().map(Arc::as_ptr)))
        {
            Some(earlier) => std::mem::take(&mut earlier.scenery),
            None => meshes::scenery_draws(simulation, pipelines, &mut textures),
        };
        let mut surfaces = meshes::surface_draws(simulation, pipelines, &mut textures);
        if !world.def.is_flat() {
            surfaces.extend(network::draws(device, world));
        }
        surfaces.extend(letters::draw(device, world));
        Self {
            version: simulation.mesh_version(),
            placements: Placements::new(device, colliders.len()),
            outlines: outlines::strokes(simulation, pipelines, size),
            overlays: Overlays::default(),
            colliders,
            scenery,
            surfaces,
            textures,
        }
    }

    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.scenery.iter().chain(&self.surfaces)
    }
}
