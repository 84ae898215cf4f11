//! Saves what the window shows, without the panel.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::gpu::block_on;
use crate::render::Views;
use crate::viewer::player::Player;
use crate::{Error, Result};

/// Writes `SCENE-001.png` in the current folder, or the first such name that is free.
pub fn save(player: &mut Player, views: Views) -> Result<PathBuf> {
    let picture = block_on(player.picture(views))?;
    let name = player.source.name();
    let stem = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
    write_numbered(&stem, &picture).map_err(|error| {
        Error::Output(format!(
            "cannot save a screenshot in the current folder: {error}; start wobble in one that you can write to"
        ))
    })
}

fn write_numbered(stem: &str, picture: &image::RgbaImage) -> io::Result<PathBuf> {
    let mut png = io::Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png).map_err(io::Error::other)?;
    // Made like any other file: a plain temporary one is readable by its owner alone.
    let mut file = tempfile::Builder::new().make_in(".", |path| std::fs::File::create_new(path))?;
    file.write_all(png.get_ref())?;
    let mut number = 0;
    loop {
        number += 1;
        let path = PathBuf::from(format!("{stem}-{number:03}.png"));
        match file.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => file = taken.file,
            Err(failure) => return Err(failure.error),
        }
    }
}
