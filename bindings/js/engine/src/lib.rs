//! The engine of the JavaScript package. Only the TypeScript beside it calls this, and that is the package's face.

mod arguments;
mod call;
mod device;
mod records;
mod scene;
mod simulation;

type Outcome<T> = Result<T, wasm_bindgen::JsValue>;
