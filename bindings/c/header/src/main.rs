//! Prints `include/wobble.h`. From `bindings`:
//!
//! ```text
//! cargo run -p header > c/include/wobble.h
//! ```

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let config = cbindgen::Config::from_file(library.join("header/cbindgen.toml"))?;
    let header = cbindgen::Builder::new().with_config(config).with_src(library.join("src/lib.rs")).generate()?;
    header.write(std::io::stdout());
    Ok(())
}
