//! Decodes each texture once. One of a mesh's own that cannot be read is a warning.

use std::io::Cursor;
use std::sync::Arc;

use image::{ImageFormat, ImageReader, RgbaImage};
use rustc_hash::FxHashMap;

use super::source::Source;
use crate::geometry::Files;
use crate::{Error, Result};

/// In pixels: a larger texture is scaled down to this, which every adapter can hold.
const MAX_SIDE: u32 = 4096;

#[derive(Default)]
pub(super) struct Textures(FxHashMap<String, Option<Arc<RgbaImage>>>);

impl Textures {
    /// The image in the file that `referrer` calls `name`.
    pub fn file(&mut self, source: &mut Source, referrer: &str, name: &str) -> Option<Arc<RgbaImage>> {
        self.get(source, name, |source| Ok(source.read_beside(referrer, name)?.1.into_owned()))
    }

    /// The image that `read` gives, known by `name`.
    pub fn get(
        &mut self,
        source: &mut Source,
        name: &str,
        read: impl FnOnce(&mut Source) -> Result<Vec<u8>>,
    ) -> Option<Arc<RgbaImage>> {
        let entry = self.0.entry(name.to_owned()).or_insert_with(|| {
            let decoded = read(source).and_then(|bytes| decode(name, &bytes));
            decoded.map_err(|cause| source.warn(format!("a texture is left out: {cause}"))).ok().map(Arc::new)
        });
        entry.clone()
    }
}

/// Reads a picture that has at least one pixel.
pub fn load_texture(files: &Files, path: &str) -> Result<RgbaImage> {
    let image = decode(path, &files.read(path)?)?;
    if image.is_empty() {
        return Err(Error::Input(format!("{path} has no pixels; save the picture again")));
    }
    Ok(image)
}

fn decode(name: &str, bytes: &[u8]) -> Result<RgbaImage> {
    let explain =
        |error| Error::Input(format!("cannot decode {name} ({error}); save it as PNG, JPEG, WebP, BMP or TGA"));
    // The contents decide, as extensions often lie. Only TGA has no signature.
    let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
    let image = ImageReader::with_format(Cursor::new(bytes), format).decode().map_err(explain)?.into_rgba8();
    let shrink = image.width().max(image.height()).div_ceil(MAX_SIDE);
    Ok(match shrink {
        0 | 1 => image,
        _ => image::imageops::thumbnail(&image, image.width().div_ceil(shrink), image.height().div_ceil(shrink)),
    })
}
