//! A running simulation. One of its calls has to end before the next begins, which the package sees to.

use wasm_bindgen::prelude::*;
use wobble::Result;
use wobble::bridge::{self, Kind, Space, Studio};
use wobble_web::{Throw, from_json};

use crate::Outcome;
use crate::arguments::Arguments;
use crate::call::{added, call};
use crate::device::Device;
use crate::records::{self, each, record};
use crate::scene::Scene;

#[wasm_bindgen]
pub struct Checkpoint(wobble::Checkpoint);

#[wasm_bindgen]
pub struct Prefab(wobble::Prefab);

#[wasm_bindgen]
pub struct Simulation {
    simulation: wobble::Simulation,
    studio: Studio,
}

#[wasm_bindgen]
impl Simulation {
    pub async fn start(scene: Scene, device: &Device, forces: bool, every_feature: bool) -> Outcome<Self> {
        let mut setup = device.0.clone();
        setup.forces = forces;
        setup.every_feature = every_feature;
        Ok(Self { simulation: bridge::start(&scene.0, &setup).await.throw()?, studio: Studio::default() })
    }

    fn arguments(&self, json: &str) -> Result<Arguments> {
        Ok(Arguments { values: from_json(json)?, space: Space { is_flat: bridge::is_flat(&self.simulation) } })
    }

    /// Refuses a thing that has been removed.
    pub fn check(&self, kind: &str, name: &str, id: u64) -> Outcome<()> {
        let mut kinds = Kind::ALL.into_iter().filter(|it| it.word() == kind);
        kinds.try_for_each(|kind| kind.check(&self.simulation, name, id)).throw()
    }

    pub async fn call(&mut self, method: String, arguments: String) -> Outcome<JsValue> {
        let given = self.arguments(&arguments).throw()?;
        call(&mut self.simulation, &method, &given).await.throw()
    }

    /// Its clock, and the warnings since the last call.
    pub fn status(&mut self) -> JsValue {
        let it = &mut self.simulation;
        record! {
            time: it.time(),
            frame: it.frame() as f64,
            frameTime: it.frame_time(),
            substeps: it.substeps(),
            dimensions: if bridge::is_flat(it) { 2 } else { 3 },
            meshVersion: it.mesh_version() as f64,
            frozen: each(&it.frozen(), |name| name.into()),
            warnings: each(&it.take_warnings(), |warning| warning.into()),
        }
    }

    pub async fn save(&mut self) -> Outcome<Checkpoint> {
        self.simulation.save_async().await.map(Checkpoint).throw()
    }

    pub async fn restore(&mut self, checkpoint: &Checkpoint) -> Outcome<()> {
        self.simulation.restore_async(&checkpoint.0).await.throw()
    }

    pub fn prefab(&mut self, arguments: &str) -> Outcome<Prefab> {
        let def = self.arguments(arguments).and_then(|given| given.described()).throw()?;
        let prefab = bridge::prefab(&self.simulation, &def).throw()?;
        bridge::warn(&mut self.simulation, prefab.warnings());
        Ok(Prefab(prefab))
    }

    #[wasm_bindgen(js_name = addCopy)]
    pub fn add_copy(&mut self, prefab: &Prefab, arguments: &str) -> Outcome<JsValue> {
        let given = self.arguments(arguments).throw()?;
        let id = self.simulation.add_copy(&prefab.0, given.position().throw()?, given.rotation().throw()?).throw()?;
        Ok(added(Kind::Body, id, &self.simulation))
    }

    pub async fn render(&mut self, options: String) -> Outcome<JsValue> {
        let picture = self.studio.picture(&mut self.simulation, from_json(&options).throw()?).await.throw()?;
        Ok(records::picture(&picture))
    }

    /// Skins the meshes, and gives the buffer that has them.
    #[wasm_bindgen(js_name = vertexBuffer, unchecked_return_type = "GPUBuffer")]
    pub fn vertex_buffer(&mut self) -> JsValue {
        bridge::submit_surfaces(&mut self.simulation);
        self.simulation.vertex_buffer().as_webgpu().map_or(JsValue::NULL, JsValue::from)
    }
}
