//! Each thing that the specification lets a file do, on one triangle.

use base64::prelude::*;
use glam::{DVec3, Vec2, Vec3};
use serde_json::{Value, json};

use super::super::{Loaded, load_files, png, refusal};
use crate::geometry::{Mesh, Sampler, Wrap, only_triangles, triangles_in_groups, without_unused};

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const FLOAT: u32 = 5126;
/// About z, as a quaternion.
const QUARTER_TURN: [f32; 4] = [0.0, 0.0, std::f32::consts::FRAC_1_SQRT_2, std::f32::consts::FRAC_1_SQRT_2];

pub struct Model(pub Value);

impl Model {
    /// A triangle with its corners at the origin, x and y.
    fn new() -> Self {
        let mut model = Self(json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "buffers": [], "bufferViews": [], "accessors": [],
        }));
        model.floats("VEC3", &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        model
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.0[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let buffer = self.push("buffers", json!({ "byteLength": bytes.len(), "uri": data_uri(bytes) }));
        self.push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
    }

    fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "type": shape, "componentType": component, "count": count }))
    }

    fn floats<const N: usize>(&mut self, shape: &str, items: &[[f32; N]]) -> usize {
        self.accessor(shape, FLOAT, items.len(), bytemuck::cast_slice(items.as_flattened()))
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn load(&self) -> Loaded {
        load_files(&[("a.gltf", self.0.to_string().as_bytes())]).unwrap()
    }

    /// Of a file that gives no warning.
    #[track_caller]
    fn mesh(&self) -> Mesh {
        let loaded = self.load();
        assert_eq!(loaded.warnings, [""; 0]);
        loaded.mesh
    }

    #[track_caller]
    fn assert_points(&self, expected: &[[f64; 3]]) {
        let mesh = self.mesh();
        let found: Vec<DVec3> = mesh.positions.iter().map(|point| mesh.origin + point.as_dvec3()).collect();
        let are_near = found.iter().zip(expected).all(|(found, &expected)| found.distance(expected.into()) < 1e-5);
        assert!(are_near && found.len() == expected.len(), "{found:?}");
    }

    /// With one morph target, which moves the second corner by z, through a sparse accessor with no view.
    fn morphed(mut self) -> Self {
        let (places, offsets) = (self.view(&[1]), self.view(bytemuck::cast_slice(&[0.0_f32, 0.0, 1.0])));
        let indices = json!({ "bufferView": places, "componentType": UNSIGNED_BYTE });
        let sparse = json!({ "count": 1, "indices": indices, "values": { "bufferView": offsets } });
        let target =
            self.push("accessors", json!({ "type": "VEC3", "componentType": FLOAT, "count": 3, "sparse": sparse }));
        self.primitive()["targets"] = json!([{ "POSITION": target }]);
        self.0["meshes"][0]["weights"] = json!([0.5]);
        self
    }

    /// On two joints that are in no scene. The first doubles lengths; the second is its child, bound at x and turned.
    fn skinned(mut self) -> Self {
        self.0["nodes"] = json!([
            { "mesh": 0, "skin": 0, "translation": [100, 0, 0] },
            { "scale": [2, 2, 2], "children": [2] },
            { "translation": [1, 0, 0], "rotation": QUARTER_TURN },
        ]);
        let inverses = [glam::Mat4::IDENTITY, glam::Mat4::from_translation(Vec3::NEG_X)].map(|it| it.to_cols_array());
        self.0["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": self.floats("MAT4", &inverses) }]);
        // The first corner is all on the second joint, the next has no weights, and the last has half on each.
        for (set, joint, weights) in [(0, 0, [0.0, 0.0, 0.3]), (1, 1, [0.9, 0.0, 0.3])] {
            let joints = self.accessor("VEC4", UNSIGNED_BYTE, 3, &[joint; 12]);
            let weights = self.floats("VEC4", &weights.map(|weight| [weight, 0.0, 0.0, 0.0]));
            self.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
            self.primitive()["attributes"][format!("WEIGHTS_{set}")] = weights.into();
        }
        self
    }

    /// Twice: as it is, and lifted, turned and mirrored.
    fn instanced(mut self) -> Self {
        let attributes = json!({
            "TRANSLATION": self.floats("VEC3", &[[0.0; 3], [0.0, 0.0, 1.0]]),
            "ROTATION": self.floats("VEC4", &[[0.0, 0.0, 0.0, 1.0], QUARTER_TURN]),
            "SCALE": self.floats("VEC3", &[[1.0; 3], [-1.0, 1.0, 1.0]]),
        });
        self.0["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
        self
    }

    fn textured(mut self) -> Self {
        self.primitive()["attributes"]["TEXCOORD_0"] =
            self.floats("VEC2", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]).into();
        self.primitive()["material"] = 0.into();
        self.0["materials"] =
            json!([{ "name": "paint", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
        self.0["textures"] = json!([{ "source": 0 }]);
        self.0["images"] = json!([{ "uri": data_uri(&png()) }]);
        self
    }

    pub fn with_everything() -> Self {
        Self::new().morphed().skinned().instanced().textured()
    }
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

#[test]
fn a_skin_is_placed_by_its_joints_after_its_morph_targets() {
    let mut model = Model::new().morphed().skinned();
    model.assert_points(&[[2.0, -2.0, 0.0], [2.0, 0.0, 1.0], [0.0, 0.0, 0.0]]);
    model.0["skins"][0].as_object_mut().unwrap().remove("inverseBindMatrices");
    model.assert_points(&[[2.0, 0.0, 0.0], [2.0, 0.0, 1.0], [0.0, 1.0, 0.0]]);
}

#[test]
fn a_nodes_morph_weights_win_over_its_meshs() {
    let mut model = Model::new().morphed();
    model.assert_points(&[[0.0; 3], [1.0, 0.0, 0.5], [0.0, 1.0, 0.0]]);
    model.0["nodes"][0]["weights"] = json!([-2]);
    model.assert_points(&[[0.0; 3], [1.0, 0.0, -2.0], [0.0, 1.0, 0.0]]);
    model.0["accessors"][1].as_object_mut().unwrap().remove("sparse");
    model.assert_points(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
}

#[test]
fn instances_are_placed_within_their_node_and_face_the_same_way() {
    let mut model = Model::new().instanced();
    model.0["nodes"][0]["scale"] = json!([1, 1, 3]);
    model.assert_points(&[
        [0.0; 3],
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [0.0, 0.0, 3.0],
        [0.0, -1.0, 3.0],
        [-1.0, 0.0, 3.0],
    ]);
    assert_eq!(model.mesh().triangles, [[0, 1, 2], [3, 5, 4]]);
}

#[test]
fn integers_are_scaled_only_if_they_are_normalized() {
    let mut model = Model::new();
    let positions = model.accessor("VEC3", BYTE, 3, &[0, 0, 0, 9, 127, 0, 0, 9, 0, 128, 0]);
    model.0["bufferViews"][positions]["byteStride"] = 4.into();
    model.primitive()["attributes"]["POSITION"] = positions.into();
    model.assert_points(&[[0.0; 3], [127.0, 0.0, 0.0], [0.0, -128.0, 0.0]]);
    model.0["accessors"][positions]["normalized"] = true.into();
    model.assert_points(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]]);
}

#[test]
fn valid_spellings_read_alike() {
    let changes = [
        json!({ "scene": 0, "scenes": [{ "name": "Empty" }, { "nodes": [0] }] }),
        json!({ "scenes": [] }),
        json!({ "scenes": [{ "nodes": [0.0, 1e0] }], "nodes": [{ "mesh": 0.0 }, { "camera": 0 }], "cameras": [{}] }),
        json!({ "scenes": [], "nodes": [] }),
        json!({ "animations": [{ "channels": [{ "sampler": 0, "target": { "path": "pointer" } }], "samplers": [] }] }),
        json!({ "scenes": [{ "nodes": [0, 1] }], "nodes": [
            { "mesh": 0 }, { "children": [2], "extensions": { "KHR_node_visibility": { "visible": false } } }, { "mesh": 0 },
        ] }),
        json!({ "nodes": [{ "translation": [5e6 + 0.1, 0, 0], "children": [1] }, { "translation": [-5e6 + 0.1, 0, 0], "children": [2] },
            { "translation": [-0.2, 0, 0], "mesh": 0 }] }),
    ];
    for change in changes {
        let mut model = Model::new();
        model.0.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        model.assert_points(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    }
}

#[test]
fn an_older_material_a_webp_image_and_a_sampler_are_read() {
    let mut model = Model::new().textured();
    let mut webp = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(5, 1).write_to(&mut webp, image::ImageFormat::WebP).unwrap();
    model.0["images"][0]["uri"] = data_uri(webp.get_ref()).into();
    model.0["textures"][0] = json!({ "sampler": 0, "extensions": { "EXT_texture_webp": { "source": 0 } } });
    model.0["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 }]);
    let moved = json!({ "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 2] } });
    let older = json!({ "diffuseFactor": [0.2, 0.2, 0.2, 1], "diffuseTexture": { "index": 0, "extensions": moved } });
    model.0["materials"][0] = json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": older } });

    let mesh = model.mesh();
    let texture = mesh.materials[0].texture.as_ref().unwrap();
    assert_eq!((texture.image.dimensions(), mesh.materials[0].color), ((5, 1), Some(Vec3::splat(0.2))));
    assert_eq!(texture.sampler, Sampler { wrap: [Wrap::Clamp, Wrap::Mirror], is_pixelated: true });
    assert_eq!(mesh.uvs[1], Vec2::new(2.5, 0.0));
}

#[test]
fn what_is_left_out_is_named() {
    let lines = json!({ "name": "wire", "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 3 }] });
    let cases = [
        (
            "/materials/0",
            json!({ "name": "paint", "normalTexture": { "index": 0 } }),
            "normal map of material \"paint\"",
        ),
        (
            "/materials/0",
            json!({ "alphaMode": "MASK", "emissiveFactor": [0, 1, 0] }),
            "cut-out, emission of material 0",
        ),
        ("/textures/0", json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } }), "KHR_texture_basisu"),
        ("/accessors/1/count", json!(2), "TEXCOORD_0 is left out"),
        ("/meshes/0/primitives/0/attributes", json!({ "POSITION": 0 }), "without TEXCOORD_0, in mesh 0"),
        ("/extensionsUsed", json!(["KHR_materials_sheen"]), "KHR_materials_sheen"),
        ("/extensionsUsed", json!(["ACME_bend", "KHR_lights_punctual"]), "ACME_bend is not read"),
        ("/scenes", json!([{ "nodes": [0, 1] }]), "lines are left out, in mesh \"wire\""),
        ("/scenes", json!([{ "nodes": [0] }, { "name": "attic", "nodes": [1] }]), "scene \"attic\" is left out"),
    ];
    for (place, value, words) in cases {
        let mut model = Model::new().textured();
        let wire = model.push("meshes", lines.clone());
        model.push("nodes", json!({ "mesh": wire }));
        model.0["extensionsUsed"] = json!([]);
        *model.0.pointer_mut(place).unwrap() = value;
        let warnings = model.load().warnings.join("\n");
        assert!(warnings.contains(words) && !warnings.contains("lights"), "{words}: {warnings}");
    }
}

#[test]
fn a_damaged_skin_or_morph_target_is_left_out_with_a_warning() {
    for (place, value, words) in [
        ("/skins/0/joints", json!([1]), "a skin is left out: the file has a vertex on a joint that"),
        ("/skins/0/joints", json!([1, 9]), "a skin is left out: the file has no node 9"),
        ("/accessors/1/count", json!(2), "morph targets are left out"),
    ] {
        let mut model = Model::new().morphed().skinned();
        *model.0.pointer_mut(place).unwrap() = value;
        let warnings = model.load().warnings;
        assert!(matches!(&warnings[..], [warning] if warning.contains(words)), "{warnings:?}");
    }
}

#[test]
fn a_fault_in_the_geometry_is_refused_by_name() {
    for (place, value, words) in [
        ("/asset/version", json!("1.0"), "its version is \"1.0\""),
        ("/nodes/0/mesh", json!(7), "no mesh 7"),
        ("/accessors/0/count", json!(4), "past the end of view 0"),
    ] {
        let mut model = Model::new().skinned();
        *model.0.pointer_mut(place).unwrap() = value;
        let message = refusal("a.gltf", model.0.to_string().as_bytes());
        assert!(message.contains(words), "{message}");
    }
    let mut packed = Model::new();
    packed.0["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    packed.0["extensionsRequired"] = json!(["ACME_packing"]);
    assert!(refusal("a.gltf", packed.0.to_string().as_bytes()).contains("ACME_packing"));
}

#[test]
fn a_node_without_a_mesh_names_all_beneath_it() {
    let mut model = Model::new();
    model.0["meshes"][0]["name"] = "leaf".into();
    model.0["nodes"] = json!([
        { "name": "tree", "children": [1, 3] },
        { "name": "trunk", "mesh": 0, "children": [2] },
        { "mesh": 0, "translation": [0, 2, 0] },
        { "name": "branch", "children": [4] },
        { "name": "apple", "mesh": 0, "translation": [0, 4, 0] },
    ]);
    let mesh = model.mesh();
    let groups: Vec<_> = mesh.groups.iter().map(|group| (&*group.name, group.triangles[0].clone())).collect();
    assert_eq!(groups, [("tree", 0..3), ("trunk", 0..1), ("leaf", 1..2), ("branch", 2..3), ("apple", 2..3)]);

    let picked = without_unused(only_triangles(&mesh, &triangles_in_groups(&mesh, &["branch".into(), "trunk".into()])));
    assert_eq!((picked.triangles, picked.positions[3]), (vec![[0, 1, 2], [3, 4, 5]], Vec3::Y * 4.0));
    let groups: Vec<_> = picked.groups.iter().map(|group| (&*group.name, group.triangles[0].clone())).collect();
    assert_eq!(groups, [("tree", 0..2), ("trunk", 0..1), ("branch", 1..2), ("apple", 1..2)]);
}
