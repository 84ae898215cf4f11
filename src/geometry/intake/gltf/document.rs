//! A glTF file's JSON and buffers.
//!
//! The gltf crate's `Document` refuses a whole file for a fault in a part that nothing here reads, and
//! knows no compression. So only its JSON types are used, and each index is checked as it is followed.

use std::cell::OnceCell;

use base64::Engine;
use gltf::json::root::Get;
use gltf::json::validation::USize64;
use gltf::json::{Index, Root, buffer};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::compression::{MESHOPT, Meshopt};
use crate::geometry::decode_text;
use crate::geometry::intake::source::Source;
use crate::{Error, Result};

/// The error is what is wrong with the file, as words that can follow "it has".
pub type Sound<T> = std::result::Result<T, String>;

/// The header of a GLB file and that of its first chunk.
const MIN_GLB_BYTES: u32 = 20;

pub struct Document {
    pub root: Root,
    /// For what `root` has no place for.
    pub json: Value,
    /// Extensions give these shapes that the crate does not know, and only a character needs them to be sound.
    pub animations: Value,
    buffers: Vec<Vec<u8>>,
    /// For each view that is compressed, once it has been asked for.
    decoded: Vec<OnceCell<Sound<Vec<u8>>>>,
}

impl Document {
    pub fn open(source: &mut Source, bytes: &[u8]) -> Result<Self> {
        let broken = |cause: &dyn std::fmt::Display| {
            source.error(format!("it is not valid glTF 2.0 ({cause}); export it again as that"))
        };
        let (text, mut blob) = if bytes.starts_with(b"glTF") {
            let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |&length| u32::from_le_bytes(length));
            if length < MIN_GLB_BYTES || length as usize > bytes.len() {
                return Err(broken(&"it is cut short"));
            }
            let glb = gltf::Glb::from_slice(&bytes[..length as usize]).map_err(|error| broken(&error))?;
            (decode_text(&glb.json), glb.bin.map(|blob| blob.into_owned()))
        } else {
            (decode_text(bytes), None)
        };
        let mut json: Value = serde_json::from_str(text.trim_end_matches('\0')).map_err(|error| broken(&error))?;
        drop(text);
        if let Some(version) = json["asset"]["version"].as_str().filter(|version| !version.starts_with('2')) {
            return Err(broken(&format!("its version is {version:?}")));
        }
        respell(&mut json);
        let animations = json.as_object_mut().and_then(|root| root.remove("animations")).unwrap_or_default();
        let root: Root = serde_path_to_error::deserialize(&json).map_err(|error| broken(&error))?;

        let mut buffers = Vec::new();
        for (index, buffer) in root.buffers.iter().enumerate() {
            // A fallback holds what the compressed views do, for readers that cannot decode those.
            let is_fallback = MESHOPT.iter().any(|name| json["buffers"][index]["extensions"][name]["fallback"] == true);
            buffers.push(match &buffer.uri {
                _ if is_fallback => Vec::new(),
                Some(uri) => read_uri(source, uri).map_err(|error| source.error(error))?,
                None => blob.take().unwrap_or_default(),
            });
        }
        Ok(Self { decoded: vec![OnceCell::new(); root.buffer_views.len()], root, json, animations, buffers })
    }

    pub fn get<T>(&self, index: Index<T>) -> Sound<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| {
            let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
            format!("no {} {index}, though it names one", kind.to_lowercase())
        })
    }

    /// The bytes of a view, decompressed.
    pub fn view(&self, index: Index<buffer::View>) -> Sound<&[u8]> {
        let view = self.get(index)?;
        let extensions = view.extensions.as_ref().map(|extensions| &extensions.others);
        let Some(name) = MESHOPT.into_iter().find(|name| extensions.is_some_and(|all| all.contains_key(*name))) else {
            return self.range(view.buffer.value(), view.byte_offset.unwrap_or_default(), view.byte_length);
        };
        let decode = || {
            let stream: Meshopt = extension(extensions, name)?.unwrap_or_default();
            stream.decode(self.range(stream.buffer, stream.byte_offset, stream.byte_length)?)
        };
        self.decoded[index.value()].get_or_init(decode).as_deref().map_err(String::clone)
    }

    fn range(&self, buffer: usize, offset: USize64, length: USize64) -> Sound<&[u8]> {
        let bytes = self.buffers.get(buffer).and_then(|bytes| bytes.get(size(offset)..)?.get(..size(length)));
        bytes.ok_or_else(|| format!("a view that reaches past the end of buffer {buffer}"))
    }
}

/// A number too large for this machine is too large for every check as well.
pub fn size(number: USize64) -> usize {
    number.0.try_into().unwrap_or(usize::MAX)
}

/// One of an object's extensions, if it has that one.
pub fn extension<'a, T: Deserialize<'a>>(all: Option<&'a Map<String, Value>>, name: &str) -> Sound<Option<T>> {
    let read = |value| T::deserialize(value).map_err(|error| format!("a damaged {name} ({error})"));
    all.and_then(|all| all.get(name)).map(read).transpose()
}

/// Rewrites what the specification allows and the gltf crate's types do not.
fn respell(json: &mut Value) {
    let Some(root) = json.as_object_mut() else { return };
    // Nothing here reads these, and extensions give them shapes that the crate does not know.
    root.remove("cameras");
    for scene in root.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(scene) = scene.as_object_mut() {
            scene.entry("nodes").or_insert(Value::Array(Vec::new()));
        }
    }
    // An integer may be written as 3.0 or 3e0.
    let mut pending = vec![json];
    while let Some(value) = pending.pop() {
        let whole = value.as_f64().filter(|number| value.is_f64() && f64::from(*number as u32) == *number);
        match (value, whole) {
            (value, Some(whole)) => *value = (whole as u32).into(),
            (Value::Array(items), _) => pending.extend(items),
            (Value::Object(fields), _) => pending.extend(fields.values_mut()),
            _ => {}
        }
    }
}

/// Embedded data, or a file beside the glTF. Nothing is fetched from a network.
pub fn read_uri(source: &mut Source, uri: &str) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let encoded = data.split_once(";base64,").map_or(data, |(_, encoded)| encoded);
        let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
        return decoded
            .map_err(|error| Error::Input(format!("its embedded data is damaged ({error}); export it again")));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    Ok(source.read_beside(source.path, &name)?.1.into_owned())
}
