//! `bindgen MODULE FOLDER NAME` writes a WebAssembly module with its JavaScript glue and types.
//!
//! It is the library behind the `wasm-bindgen` command. That has to match the `wasm-bindgen` crate to the last digit,
//! which one lock file sees to, and the whole command takes minutes longer to build.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, name] = arguments.as_slice() else { return Err("usage: bindgen MODULE FOLDER NAME".into()) };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.typescript(true).omit_default_module_path(false);
    bindgen.remove_name_section(true).remove_producers_section(true);
    Ok(bindgen.generate(folder)?)
}
