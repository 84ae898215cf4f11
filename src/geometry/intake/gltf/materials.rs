//! A glTF material's colour and texture.

use glam::{Affine2, Vec3};
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Image, Index, Material};

use super::document::{Document, Sound, extension, read_uri};
use crate::Error;
use crate::geometry::intake::source::Source;
use crate::geometry::intake::textures::Textures;
use crate::geometry::{Sampler, SurfaceMaterial, Texture, Wrap};

pub const WEBP: &str = "EXT_texture_webp";

/// What the triangles with one material need of it.
#[derive(Default)]
pub struct Coat {
    pub material: SurfaceMaterial,
    /// The set of UVs that its texture uses, and how they are moved.
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

pub fn read(document: &Document, material: &Material, source: &mut Source, textures: &mut Textures) -> Coat {
    let (surface, extensions) = (&material.pbr_metallic_roughness, material.extensions.as_ref());
    let ([red, green, blue, _], info) = match extensions.and_then(|all| all.pbr_specular_glossiness.as_ref()) {
        Some(older) => (older.diffuse_factor.0, &older.diffuse_texture),
        None => (surface.base_color_factor.0, &surface.base_color_texture),
    };
    let mut coat = Coat::default();
    coat.material.name = material.name.clone().unwrap_or_default();
    coat.material.color = Some(unit_color(Vec3::new(red, green, blue)));
    let Some(info) = info else { return coat };
    coat.material.texture = texture(document, info, source, textures).unwrap_or_else(|fault| {
        source.warn(format!("a texture is left out: the file has {fault}"));
        None
    });
    coat.uv_set = info.tex_coord;
    if let Some(moved) = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref()) {
        coat.uv_set = moved.tex_coord.unwrap_or(info.tex_coord);
        // The angle is anticlockwise in a picture whose v runs down.
        coat.uv_transform =
            Affine2::from_scale_angle_translation(moved.scale.0.into(), -moved.rotation.0, moved.offset.0.into());
    }
    coat
}

pub fn unit_color(color: Vec3) -> Vec3 {
    color.map(|value| if value.is_nan() { 1.0 } else { value.clamp(0.0, 1.0) })
}

/// How an extension gives a texture another image.
#[derive(serde::Deserialize)]
struct Alternative {
    source: Index<Image>,
}

/// `None` if the image could not be read, of which there has been a warning.
fn texture(document: &Document, info: &Info, source: &mut Source, textures: &mut Textures) -> Sound<Option<Texture>> {
    let texture = document.get(info.index)?;
    let extensions = texture.extensions.as_ref().map(|all| &all.others);
    let index = match extension::<Alternative>(extensions, WEBP)? {
        _ if document.get(texture.source).is_ok() => texture.source,
        Some(webp) => webp.source,
        None => {
            let other = extensions.and_then(|all| all.keys().next());
            return Err(other.map_or("no image for it".into(), |name| {
                format!("it only as {}; export it with PNG, JPEG or WebP textures", name.escape_debug())
            }));
        }
    };
    let image = document.get(index)?;
    let embedded = image.buffer_view.map(|view| document.view(view)).transpose()?;
    let read = |source: &mut Source| match (embedded, &image.uri) {
        (Some(bytes), _) => Ok(bytes.to_vec()),
        (None, Some(uri)) => read_uri(source, uri),
        (None, None) => Err(Error::Input(format!("image {index} has no data"))),
    };
    let sampler = texture.sampler.map(|index| document.get(index)).transpose()?.map(|sampler| Sampler {
        wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        is_pixelated: sampler.mag_filter == Some(Valid(MagFilter::Nearest)),
    });
    let image = textures.get(source, &format!("image {index}"), read);
    Ok(image.map(|image| Texture { image, sampler: sampler.unwrap_or_default() }))
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
