//! Lists the files of the gallery and the shaders, so that adding one needs no code.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    list("assets", &["scenes", "meshes", "textures"], "include_bytes", "gallery.rs")?;
    list("shaders", &["common", "gauge", "passes", "physics", "render", "software"], "include_str", "shaders.rs")
}

/// Writes a table of each file's path under `root`, and its contents as the macro `include` gives them.
fn list(root: &str, folders: &[&str], include: &str, output: &str) -> Outcome {
    println!("cargo::rerun-if-changed={root}");
    let mut paths = Vec::new();
    for folder in folders {
        for entry in fs::read_dir(Path::new(root).join(folder)).into_iter().flatten() {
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
        let file = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{root}/\", {path:?})");
        writeln!(table, "    ({path:?}, {include}!({file})),")?;
    }
    table.push(']');
    fs::write(Path::new(&env::var("OUT_DIR")?).join(output), table)?;
    Ok(())
}
