//! The viewer, as the site's worker calls it. One call of a [`Viewer`] has to end before the next begins.

use js_sys::{Array, Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::OffscreenCanvas;
use wobble::viewer::page::{self, Page};
use wobble::wgpu;
use wobble_web::{BakeProgress, Baked, Files, Throw, from_json};

type Outcome<T> = Result<T, JsValue>;

#[wasm_bindgen]
pub struct Viewer(Page);

#[wasm_bindgen]
pub struct Ready(page::Ready);

/// Loads scenes while the viewer plays.
#[wasm_bindgen]
pub struct Loader(page::Workshop);

#[wasm_bindgen]
impl Viewer {
    pub async fn open(canvas: OffscreenCanvas, adapter_name: String) -> Outcome<Self> {
        Page::open(move || wgpu::SurfaceTarget::OffscreenCanvas(canvas.clone()), &adapter_name).await.map(Self).throw()
    }

    pub fn loader(&self) -> Loader {
        Loader(self.0.workshop())
    }

    #[wasm_bindgen(unchecked_return_type = "GPUDevice")]
    pub fn device(&self) -> JsValue {
        self.0.workshop().device().as_webgpu().map_or(JsValue::NULL, JsValue::from)
    }

    pub async fn play(&mut self, ready: Ready, is_afresh: bool) -> Outcome<Vec<String>> {
        self.0.play(ready.0, is_afresh).await.throw()
    }

    /// From a list of events to the news, both as JSON.
    pub async fn turn(&mut self, inputs: String) -> Outcome<String> {
        let news = self.0.turn(from_json(&inputs).throw()?).await.throw()?;
        Ok(serde_json::json!(news).to_string())
    }

    #[wasm_bindgen(unchecked_return_type = "[string, Uint8Array][]")]
    pub fn files(&self) -> Array {
        let entry = |(path, bytes): (String, Vec<u8>)| Array::of2(&path.into(), &Uint8Array::from(bytes.as_slice()));
        self.0.files().into_iter().map(entry).collect()
    }

    pub async fn picture(&mut self) -> Outcome<Vec<u8>> {
        self.0.picture().await.throw()
    }

    pub async fn bake(&mut self, name: String, options: String, listener: Function) -> Outcome<Baked> {
        let (scene, mut progress) = (self.0.scene().throw()?, BakeProgress::new(listener));
        let bytes = self.0.workshop().bake(&scene, &name, from_json(&options).throw()?, &mut progress).await.throw()?;
        Ok(Baked::new(&bytes, progress))
    }

    /// Calls `listener(part)` as it goes. It gives nothing if `cancel` settles first.
    pub async fn benchmark(&self, listener: Function, cancel: Promise) -> Outcome<Option<String>> {
        let starting = |part: &str| drop(listener.call1(&JsValue::NULL, &part.into()));
        unless(cancel, self.0.workshop().benchmark(&starting)).await
    }
}

#[wasm_bindgen]
impl Loader {
    /// Calls `listener(stage, share)` as it goes. It gives nothing if `cancel` settles first.
    pub async fn load(
        &self,
        name: String,
        text: String,
        files: Files,
        listener: Function,
        cancel: Promise,
    ) -> Outcome<Option<Ready>> {
        let report = |stage: &str, share: f64| drop(listener.call2(&JsValue::NULL, &stage.into(), &share.into()));
        Ok(unless(cancel, self.0.load(name, text, files.0, report)).await?.map(Ready))
    }
}

#[wasm_bindgen(js_name = textOfFile)]
pub fn text_of_file(path: &str, bytes: &[u8]) -> Outcome<String> {
    page::text_of_file(path, bytes).throw()
}

/// Drops `work` at its next wait once `cancel` has settled.
async fn unless<T>(cancel: Promise, work: impl Future<Output = wobble::Result<T>>) -> Outcome<Option<T>> {
    let cancelled = async { JsFuture::from(cancel).await.map(|_| None) };
    futures_lite::future::or(cancelled, async { work.await.map(Some).throw() }).await
}
