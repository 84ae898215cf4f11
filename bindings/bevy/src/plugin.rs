//! Starts the simulation, and schedules the systems.

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy::render::mesh::allocator::allocate_and_free_meshes;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::create_surfaces;
use bevy::render::{Render, RenderApp, RenderSystems};
use wobble::{Scene, Setup, bridge, wgpu};

use crate::drawing::{self, Copier};
use crate::messages::{self, WobbleEvent};
use crate::resource::Wobble;
use crate::{following, surfaces, things};

/// The plugin's systems in [`PostUpdate`]. Move colliders and pins before them.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct WobbleSystems;

/// Runs one world by the game's virtual time, at that world's own `frame_rate`. Add it after `DefaultPlugins`.
#[non_exhaustive]
pub struct WobblePlugin {
    /// What the world starts with, and its gravity, air and rate. Default: empty, as on Earth.
    pub scene: Option<Scene>,
    /// Default: `every_feature`, so that spawning never waits for a shader. The device is Bevy's, if it renders.
    pub setup: Setup,
}

impl Default for WobblePlugin {
    fn default() -> Self {
        let mut setup = Setup::default();
        setup.every_feature = true;
        Self { scene: None, setup }
    }
}

impl WobblePlugin {
    /// Starts from a scene. A [`Surface`](crate::Surface) draws each of its bodies.
    pub fn new(scene: Scene) -> Self {
        Self { scene: Some(scene), ..default() }
    }

    /// Measures the forces between things.
    pub fn with_forces(mut self) -> Self {
        self.setup.forces = true;
        self
    }
}

impl Plugin for WobblePlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            things::keep_bodies,
            following::teleport_bodies,
            following::follow_bodies,
            things::keep_colliders,
            things::keep_pins,
            surfaces::keep_meshes.run_if(resource_exists::<RenderDevice>),
            messages::send,
            |mut wobble: ResMut<Wobble>, time: Res<Time>| wobble.owe(time.delta_secs_f64()),
        );
        let set = WobbleSystems
            .run_if(resource_exists::<Wobble>)
            .before(TransformSystems::Propagate)
            .before(AssetEventSystems);
        app.add_message::<WobbleEvent>()
            .configure_sets(PostUpdate, set)
            .add_systems(PostUpdate, systems.chain().in_set(WobbleSystems));
    }

    /// Bevy's device is there by now.
    fn finish(&self, app: &mut App) {
        let (mut setup, world) = (self.setup.clone(), app.world());
        let renderer = world.get_resource::<RenderDevice>().cloned().zip(world.get_resource::<RenderQueue>().cloned());
        if let Some((device, queue)) = &renderer {
            setup.device = Some((device.wgpu_device().clone(), wgpu::Queue::clone(queue)));
        }
        let scene = self.scene.clone().map_or_else(|| Scene::parse("format = 1"), Ok);
        match scene.and_then(|scene| bridge::block_on(bridge::start(&scene, &setup))) {
            Ok(simulation) => app.insert_resource(Wobble::new(simulation)),
            Err(error) => return error!("wobble cannot start: {error}"),
        };
        let Some(((device, queue), render_app)) = renderer.zip(app.get_sub_app_mut(RenderApp)) else {
            app.add_systems(Last, |mut wobble: ResMut<Wobble>| wobble.step_due());
            return;
        };
        let copy = drawing::copy_to_meshes.after(allocate_and_free_meshes).after(create_surfaces);
        render_app
            .insert_resource(Copier::new(&device, &queue))
            .add_systems(ExtractSchedule, drawing::simulate)
            .add_systems(Render, copy.before(RenderSystems::Render));
    }
}
