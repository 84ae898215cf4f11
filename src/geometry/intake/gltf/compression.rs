//! The two compressions of glTF, through draco-gltf's decoders: meshopt of a view, and Draco of a primitive.

use std::collections::BTreeMap;

use draco_gltf::meshopt::decode_buffer_view;
use draco_gltf::{
    DecodeLimits, DracoPrimitiveContract, DracoPrimitiveExtension, JsonValue, MeshoptFilter, MeshoptMode,
};
use gltf::json::accessor::ComponentType;
use gltf::json::validation::USize64;
use gltf::json::{Index, buffer};
use serde::Deserialize;
use serde_json::Value;

use super::values::Values;
use crate::geometry::files::MAX_FILE_BYTES;
use crate::geometry::intake::source::{MAX_TRIANGLES, MAX_VERTICES};

pub const DRACO: &str = "KHR_draco_mesh_compression";
/// The two have the same keys.
pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Where a view's compressed bytes are, and how they were made.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Meshopt {
    pub buffer: usize,
    pub byte_offset: USize64,
    pub byte_length: USize64,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl Meshopt {
    pub fn decode(&self, compressed: &[u8]) -> Result<Vec<u8>, String> {
        let length = self.count.checked_mul(self.byte_stride).filter(|&length| length as u64 <= MAX_FILE_BYTES);
        let mut bytes = vec![0; length.ok_or("a compressed view that is larger than a file may be")?];
        let mut decode = || {
            let mode = MeshoptMode::from_name(&self.mode)?;
            let filter = self.filter.as_deref().map_or(Ok(MeshoptFilter::None), MeshoptFilter::from_name)?;
            decode_buffer_view(&mut bytes, compressed, mode, filter, self.count, self.byte_stride)
        };
        decode().map_err(|error| format!("damaged meshopt data ({error})"))?;
        Ok(bytes)
    }
}

/// A primitive's Draco stream, not yet decoded.
pub struct Draco(DracoPrimitiveExtension);

impl Draco {
    pub fn new(extension: &Value) -> Result<Self, String> {
        let json = JsonValue::parse(extension.to_string().as_bytes()).map_err(damaged)?;
        DracoPrimitiveExtension::from_json(&json).map(Self).map_err(damaged)
    }

    pub fn view(&self) -> Index<buffer::View> {
        Index::new(self.0.buffer_view().try_into().unwrap_or(u32::MAX))
    }

    /// The attributes that it holds by their names, none of them normalized, and the corners of its triangles.
    pub fn decode(&self, compressed: &[u8]) -> Result<(BTreeMap<String, Values>, Option<Values>), String> {
        let limits = DecodeLimits::default().with_max_points(MAX_VERTICES as u64).with_max_faces(MAX_TRIANGLES as u64);
        let geometry =
            self.0.decode(compressed, &DracoPrimitiveContract::new().with_limits(limits)).map_err(damaged)?;
        let mut attributes = BTreeMap::new();
        for attribute in geometry.attributes() {
            let values = unpacked(attribute.bytes(), attribute.component_type(), attribute.components())?;
            attributes.insert(attribute.semantic().to_owned(), values);
        }
        let indices = geometry.indices().map(|indices| unpacked(indices.bytes(), indices.component_type(), 1));
        Ok((attributes, indices.transpose()?))
    }
}

fn unpacked(bytes: &[u8], component: draco_gltf::ComponentType, width: u8) -> Result<Values, String> {
    use draco_gltf::ComponentType::*;
    let component = match component {
        I8 => ComponentType::I8,
        U8 => ComponentType::U8,
        I16 => ComponentType::I16,
        U16 => ComponentType::U16,
        U32 => ComponentType::U32,
        F32 => ComponentType::F32,
        other => return Err(damaged(format!("glTF 2.0 has no numbers of type {other:?}"))),
    };
    Ok(Values { bytes: bytes.to_vec(), component, width: width.into(), normalized: false })
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("damaged Draco data ({cause})")
}
