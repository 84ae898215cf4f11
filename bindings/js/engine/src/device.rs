//! The GPU that a page's simulations share.

use wasm_bindgen::prelude::*;
use wobble::{Setup, bridge};
use wobble_web::Throw;

use crate::Outcome;

#[wasm_bindgen]
pub struct Device(#[wasm_bindgen(skip)] pub Setup);

#[wasm_bindgen]
impl Device {
    pub async fn open(adapter_name: String) -> Outcome<Self> {
        bridge::browser_setup(&adapter_name).await.map(Self).throw()
    }

    /// It throws once the device has failed.
    #[wasm_bindgen(unchecked_return_type = "GPUDevice")]
    pub fn handle(&self) -> Outcome<JsValue> {
        Ok(bridge::device_of(&self.0).throw()?.as_webgpu().map_or(JsValue::NULL, JsValue::from))
    }
}
