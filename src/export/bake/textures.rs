//! Textures as PNG files, for the formats that cannot hold them.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use super::clip::{Actor, Coat};
use crate::Result;
use crate::export::Staging;

/// The file name of each distinct texture of a clip.
pub struct Textures(Vec<(Arc<RgbaImage>, String)>);

impl Textures {
    /// Writes them into `folder` as `STEM_texture1.png` and so on.
    pub fn write(actors: &[Actor], folder: &Path, stem: &str, staging: &mut Staging) -> Result<Self> {
        let mut textures = Self(Vec::new());
        for coat in actors.iter().flat_map(Actor::coats) {
            if let (Some(picture), None) = (coat.texture.map(|texture| &texture.image), textures.file_name(&coat)) {
                let name = format!("{stem}_texture{}.png", textures.0.len() + 1);
                staging.write(&folder.join(&name), |file| file.write_all(&png(picture)?))?;
                textures.0.push((Arc::clone(picture), name));
            }
        }
        Ok(textures)
    }

    pub fn file_name(&self, coat: &Coat) -> Option<&str> {
        let picture = &coat.texture?.image;
        let known = self.0.iter().find(|(known, _)| known == picture);
        known.map(|(_, name)| name.as_str())
    }
}

pub fn png(picture: &RgbaImage) -> io::Result<Vec<u8>> {
    let mut bytes = io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).map_err(io::Error::other)?;
    Ok(bytes.into_inner())
}
