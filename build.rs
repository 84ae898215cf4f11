//! Lists the files of the gallery, so that adding a scene or a mesh needs no code.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=assets");
    let mut paths = Vec::new();
    for folder in ["scenes", "meshes"] {
        for entry in fs::read_dir(Path::new("assets").join(folder)).into_iter().flatten() {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_editor_litter = name.starts_with(['.', '#']) || name.ends_with('~');
            if entry.path().is_file() && !is_editor_litter {
                paths.push(format!("{folder}/{name}"));
            }
        }
    }
    paths.sort();

    let mut table = String::from("&[\n");
    for path in paths {
        let file = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/assets/\", {path:?})");
        writeln!(table, "    ({path:?}, include_bytes!({file})),")?;
    }
    table.push(']');
    fs::write(Path::new(&env::var("OUT_DIR")?).join("gallery.rs"), table)?;
    Ok(())
}
