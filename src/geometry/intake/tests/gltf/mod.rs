mod compressed;
mod features;

use base64::Engine;
use glam::{DVec3, Vec2, Vec3};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::{assert_refused_or_sound, load_files, png, refusal, seeded};
use crate::geometry::DrawMesh;

/// A unit square as a strip: positions (also read as colours), UVs, indices and a picture.
fn buffer() -> Vec<u8> {
    let positions = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];
    let uvs = [0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0];
    positions.into_iter().chain(uvs).flat_map(f32::to_le_bytes).chain([0, 1, 2, 3]).chain(png()).collect()
}

/// The square twice: once scaled under a moved parent, and once mirrored.
fn document() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 2] }],
        "nodes": [
            { "translation": [0, 0, 1], "children": [1] },
            { "name": "big", "mesh": 0, "scale": [2, 2, 2] },
            { "name": "mirrored", "mesh": 0, "scale": [-1, 1, 1] },
        ],
        "meshes": [{ "primitives": [{
            "attributes": { "POSITION": 0, "COLOR_0": 0, "NORMAL": 0, "TEXCOORD_0": 1 },
            "indices": 2, "mode": 5, "material": 0,
        }] }],
        "materials": [{ "name": "paint", "pbrMetallicRoughness": {
            "baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": { "index": 0 },
        } }],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": 1, "mimeType": "image/png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2" },
            { "bufferView": 0, "byteOffset": 80, "componentType": 5121, "count": 4, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 84 }, { "buffer": 0, "byteOffset": 84, "byteLength": png().len() }],
        "buffers": [{ "byteLength": buffer().len() }],
    })
}

fn glb(document: &Value) -> Vec<u8> {
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: document.to_string().into_bytes().into(), bin: Some(buffer().into()) }.to_vec().unwrap()
}

fn with_uri(uri: &str) -> Vec<u8> {
    let mut document = document();
    document["buffers"][0]["uri"] = uri.into();
    format!("\u{feff}{document}").into()
}

#[test]
fn packed_embedded_and_separate_files_read_alike() {
    let embedded =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(buffer()));
    for (name, bytes) in
        [("a.glb", glb(&document())), ("a.gltf", with_uri(&embedded)), ("a.gltf", with_uri("my%20data.bin"))]
    {
        let mesh = load_files(&[(name, &bytes), ("my data.bin", &buffer())]).unwrap().mesh;
        assert_eq!(mesh.area(), 5.0);
        assert_eq!(mesh.bounds(), (DVec3::NEG_X, DVec3::new(2.0, 2.0, 1.0)));
        assert!(DrawMesh::new(&mesh).normals.iter().all(|&normal| normal == Vec3::Z));
        assert_eq!((&*mesh.groups[1].name, mesh.groups[1].triangles[0].clone()), ("mirrored", 2..4));
        assert_eq!((mesh.colors[5], mesh.uvs[5]), (Vec3::X, Vec2::ONE));
        assert_eq!(mesh.materials[0].color, Some(Vec3::new(1.0, 0.5, 0.0)));
        assert_eq!(mesh.materials[0].texture.as_ref().unwrap().image.dimensions(), (2, 3));
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    assert!(refusal("a.gltf", &with_uri("gone.bin")).contains("gone.bin"));
    assert!(refusal("a.glb", &glb(&document())[..100]).contains("cut short"));
    let mut huge = document();
    huge["accessors"][2]["count"] = json!(4_000_000_000u32);
    assert!(refusal("a.glb", &glb(&huge)).contains("the limit is"));
}

/// The JSON pointer of everything within a value.
fn pointers(value: &Value, path: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => return vec![path.into()],
    };
    children.into_iter().flat_map(|(key, item)| pointers(item, &format!("{path}/{key}"))).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_document_never_panics(
        is_plain: bool,
        edits in prop::collection::vec(
            (any::<Index>(), select(&["0", "1", "2", "3", "7", "5123", "4294967295", "1e39", "null", "\"MAT4\""][..])),
            1..3,
        ),
    ) {
        let mut document = if is_plain { document() } else { features::Model::with_everything().0 };
        let places = pointers(&document, "");
        for (place, value) in edits {
            *document.pointer_mut(place.get::<String>(&places)).unwrap() = value.parse().unwrap();
        }
        assert_refused_or_sound("a.glb", &glb(&document));
    }

    #[test]
    fn damaged_bytes_never_panic(place: Index, byte: u8) {
        let mut bytes = glb(&document());
        *place.get_mut(&mut bytes) = byte;
        assert_refused_or_sound("a.glb", &bytes);
    }
}
