//! `wobble new`.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Options, output};
use crate::scene::{create_file, gallery};
use crate::{Error, Result, Scene};

/// Write an editable copy of a built-in scene, with its meshes. Never overwrites
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wobble new flag                    writes flag.toml
  wobble new staircase mine.toml     writes mine.toml and meshes/gummy-bear.obj")]
pub struct Args {
    /// A name that `wobble examples` lists
    name: String,
    /// The scene file to write, or a folder for it [default: NAME.toml]
    path: Option<PathBuf>,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    if !options.set.is_empty() {
        return Err(Error::Input("`new` copies the scene as it is; edit the copy in place of --set".into()));
    }
    let name = args.name.strip_suffix(".toml").unwrap_or(&args.name);
    let text = gallery::find(name)?.text();
    let path = match args.path.unwrap_or_default() {
        path if path.extension().is_some() && !path.is_dir() => path,
        folder => folder.join(format!("{name}.toml")),
    };
    if path.symlink_metadata().is_ok() {
        let path = path.display();
        return Err(Error::Input(format!(
            "{path} exists already; give another name, as in `wobble new {name} my-{name}.toml`"
        )));
    }

    let mut files = missing_files(name, path.parent().unwrap_or(Path::new("")))?;
    // The scene goes last, so that it is never there without its meshes.
    files.push((path.clone(), text.replace("\"../", "\"").into_bytes().into()));
    for (path, bytes) in &files {
        create_file(path, bytes).map_err(|error| Error::Output(format!("cannot write {}: {error}", path.display())))?;
        output::print(path.display())?;
    }
    output::note(format_args!("Run `wobble {}`; it reloads each time you save.", path.display()));
    Ok(())
}

/// The example's meshes and textures that `folder` does not have yet. An earlier copy is shared if unchanged.
fn missing_files(name: &str, folder: &Path) -> Result<Vec<(PathBuf, Cow<'static, [u8]>)>> {
    let scene = Scene::example(name)?;
    let mut missing = Vec::new();
    for file in scene.named_files() {
        let bytes = scene.files.read(file)?;
        let path = folder.join(file.trim_start_matches("../"));
        if path.symlink_metadata().is_err() {
            missing.push((path, bytes));
        } else if !fs::read(&path).is_ok_and(|existing| existing == *bytes) {
            let path = path.display();
            return Err(Error::Input(format!(
                "{path} exists and is not the example's; give another folder, as in `wobble new {name} my-{name}/`"
            )));
        }
    }
    missing.sort();
    missing.dedup();
    Ok(missing)
}
