//! Scenes, whose files are in memory.

use js_sys::Function;
use wasm_bindgen::prelude::*;
use wobble::bridge;
use wobble_web::{BakeProgress, Baked, Files, Throw, from_json};

use crate::Outcome;
use crate::device::Device;

#[wasm_bindgen]
#[derive(Clone)]
pub struct Scene(#[wasm_bindgen(skip)] pub wobble::Scene);

#[wasm_bindgen]
impl Scene {
    #[wasm_bindgen(js_name = ofKeys)]
    pub fn of_keys(keys: &str, files: &Files) -> Outcome<Self> {
        let scene = from_json(keys).and_then(bridge::scene_of).throw()?;
        Ok(Self(bridge::with_bundle(scene, &files.0)))
    }

    pub fn parse(text: &str, files: &Files) -> Outcome<Self> {
        bridge::scene_in_bundle("scene", text, &files.0).map(Self).throw()
    }

    #[wasm_bindgen(js_name = ofFile)]
    pub fn of_file(name: &str, bytes: &[u8], files: &Files) -> Outcome<Self> {
        bridge::scene_of_file(name, bytes, &files.0).map(Self).throw()
    }

    pub fn example(name: &str, files: &Files) -> Outcome<Self> {
        Ok(Self(bridge::with_bundle(wobble::Scene::example(name).throw()?, &files.0)))
    }

    pub fn copy(&self) -> Self {
        self.clone()
    }

    /// From values by their paths.
    pub fn set(&mut self, values: &str) -> Outcome<()> {
        let values: serde_json::Map<_, _> = from_json(values).throw()?;
        bridge::set_in_scene(&mut self.0, values.into_iter().collect()).throw()
    }

    pub fn add(&mut self, list: &str, keys: &str) -> Outcome<Option<String>> {
        from_json(keys).and_then(|keys| bridge::add_to_scene(&mut self.0, list, keys)).throw()
    }

    /// Has `files` note what the scene lacks.
    #[wasm_bindgen(js_name = requestFiles)]
    pub fn request_files(&self, files: &Files) {
        bridge::request_files(Some(&self.0), &[], &files.0);
    }

    pub async fn bake(self, device: &Device, options: String, listener: Function) -> Outcome<Baked> {
        let (options, mut progress) = (from_json(&options).throw()?, BakeProgress::new(listener));
        let bytes = bridge::bake_in_memory(&self.0, "wobble", options, &device.0, &mut progress).await.throw()?;
        Ok(Baked::new(&bytes, progress))
    }
}

/// Has `files` note whether it lacks this one, or any that it names.
#[wasm_bindgen(js_name = requestFile)]
pub fn request_file(path: String, files: &Files) {
    bridge::request_files(None, &[path], &files.0);
}

#[wasm_bindgen]
pub fn examples() -> Vec<String> {
    bridge::examples().into_iter().map(String::from).collect()
}

#[wasm_bindgen]
pub fn schema() -> String {
    bridge::schema().to_string()
}
