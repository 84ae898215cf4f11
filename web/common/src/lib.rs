//! What the site's module and the package's both say to JavaScript.

use js_sys::Function;
use wasm_bindgen::prelude::*;
use wobble::bridge::{Bundle, Progress};
use wobble::{Error, Result};

pub trait Throw<T> {
    /// An error becomes JavaScript's, with the same message and its kind for a name.
    fn throw(self) -> Result<T, JsValue>;
}

impl<T> Throw<T> for Result<T> {
    fn throw(self) -> Result<T, JsValue> {
        self.map_err(|error| {
            let thrown = js_sys::Error::new(&error.to_string());
            thrown.set_name(match error {
                Error::Input(_) => "InputError",
                Error::NoAdapter(_) => "NoAdapterError",
                Error::Output(_) => "OutputError",
                _ => "DeviceError",
            });
            thrown.into()
        })
    }
}

/// Arguments come as JSON, so that they pass through the same checks as a scene file's keys.
pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| Error::Input(format!("an argument is wrong: {cause}; check its type")))
}

/// A panic stops the module for good, with no word of why, so `listener` is told first.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: Function) {
    thread_local! {
        static LISTENER: std::cell::Cell<Option<Function>> = const { std::cell::Cell::new(None) };
    }
    LISTENER.set(Some(listener));
    std::panic::set_hook(Box::new(|panic| {
        LISTENER.take().iter().for_each(|listener| drop(listener.call1(&JsValue::NULL, &panic.to_string().into())));
    }));
}

/// The meshes, fonts and pictures of a scene.
#[wasm_bindgen]
#[derive(Default)]
pub struct Files(#[wasm_bindgen(skip)] pub Bundle);

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// One whose files are found by their whole paths alone.
    pub fn exact() -> Self {
        Self(Bundle::exact())
    }

    pub fn insert(&self, path: &str, bytes: Vec<u8>) {
        self.0.insert(path, bytes);
    }

    /// The paths that were looked for in vain since the last call.
    #[wasm_bindgen(js_name = takeWanted)]
    pub fn take_wanted(&self) -> Vec<String> {
        self.0.take_wanted()
    }
}

/// Calls `listener(stage, share)` as a bake goes on. If that throws, the bake ends.
pub struct BakeProgress {
    listener: Function,
    stage: &'static str,
    steps: u64,
    done: u64,
    pub warnings: Vec<String>,
}

impl BakeProgress {
    pub fn new(listener: Function) -> Self {
        Self { listener, stage: "", steps: 1, done: 0, warnings: Vec::new() }
    }
}

impl Progress for BakeProgress {
    fn begin(&mut self, stage: &'static str, steps: u64) {
        self.stage = stage;
        self.steps = steps.max(1);
        self.done = 0;
    }

    fn advance(&mut self) -> Result<()> {
        self.done += 1;
        let share = (self.done as f64 / self.steps as f64).min(1.0);
        let heard = self.listener.call2(&JsValue::NULL, &self.stage.into(), &share.into());
        heard.map(drop).map_err(|_| Error::Output("the bake was cancelled".into()))
    }

    fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }
}

/// The bytes of a `.glb`, and what its bake had to say.
#[wasm_bindgen(getter_with_clone)]
pub struct Baked {
    pub glb: js_sys::Uint8Array,
    pub warnings: Vec<String>,
}

impl Baked {
    pub fn new(bytes: &[u8], progress: BakeProgress) -> Self {
        Self { glb: bytes.into(), warnings: progress.warnings }
    }
}
