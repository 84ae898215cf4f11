//! Writes the runner as binary glTF.

use std::f32::consts::TAU;

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::clips::{CLIPS, Clip};
use super::parts::{self, COLORS, Piece};
use super::{Bone, skeleton};
use crate::geometry::{bounds_of, linear_from_srgb};

const FLOAT: u32 = 5126;
const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
/// The steps between the keys of a clip.
const STEPS: usize = 24;

#[derive(Default)]
struct Data {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Data {
    fn add<T: bytemuck::Pod>(&mut self, items: &[T], component: u32, shape: &str, target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(items) });
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.bytes.extend_from_slice(bytemuck::cast_slice(items));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        let (index, count) = (self.views.len(), items.len());
        self.accessors.push(json!({ "bufferView": index, "componentType": component, "count": count, "type": shape }));
        self.views.push(view);
        index
    }

    /// Its positions count from `origin`. With `bones`, it is skinned to them.
    fn mesh(&mut self, pieces: &[Piece], origin: Vec3, bones: Option<&[Bone]>) -> Value {
        let mut primitives = Vec::new();
        for (material, (color, _)) in COLORS.iter().enumerate() {
            let (mut positions, mut blends, mut indices) = (Vec::new(), Vec::new(), Vec::new());
            for piece in pieces {
                let mut numbers = vec![None; piece.blends.len()];
                let own = piece.mesh.triangles.iter().zip(&piece.colors).filter(|(_, own)| *own == color);
                for corner in own.flat_map(|(triangle, _)| triangle.map(|corner| corner as usize)) {
                    indices.push(*numbers[corner].get_or_insert_with(|| {
                        positions.push(piece.mesh.positions[corner] - origin);
                        blends.push(&piece.blends[corner]);
                        positions.len() as u16 - 1
                    }));
                }
            }
            if !indices.is_empty() {
                let attributes = self.attributes(&positions, &blends, bones);
                let indices = self.add(&indices, UNSIGNED_SHORT, "SCALAR", Some(INDICES));
                primitives.push(json!({ "attributes": attributes, "indices": indices, "material": material }));
            }
        }
        json!({ "primitives": primitives })
    }

    fn attributes(&mut self, positions: &[Vec3], blends: &[&parts::Blend], bones: Option<&[Bone]>) -> Value {
        let (place, (min, max)) = (self.add(positions, FLOAT, "VEC3", Some(VERTICES)), bounds_of(positions.to_vec()));
        self.accessors[place]["min"] = json!(min.to_array());
        self.accessors[place]["max"] = json!(max.to_array());
        let Some(bones) = bones else { return json!({ "POSITION": place }) };
        let weights: Vec<[f32; 4]> = blends.iter().map(|(_, share)| [1.0 - share, *share, 0.0, 0.0]).collect();
        let joint = |name: &String, weight: f32| {
            bones.iter().position(|bone| bone.name == *name).filter(|_| weight > 0.0).unwrap_or(0) as u8
        };
        let joints: Vec<_> =
            blends.iter().map(|([a, b], share)| [joint(a, 1.0 - share), joint(b, *share), 0, 0]).collect();
        let joints = self.add(&joints, UNSIGNED_BYTE, "VEC4", Some(VERTICES));
        json!({ "POSITION": place, "JOINTS_0": joints, "WEIGHTS_0": self.add(&weights, FLOAT, "VEC4", Some(VERTICES)) })
    }

    fn animation(&mut self, clip: &Clip, bones: &[Bone]) -> Value {
        let shares = || (0..=STEPS).map(|key| key as f32 / STEPS as f32);
        let input = self.add(&Vec::from_iter(shares().map(|share| share * clip.seconds)), FLOAT, "SCALAR", None);
        self.accessors[input]["min"] = json!([0.0]);
        self.accessors[input]["max"] = json!([clip.seconds]);
        let hips = Vec::from_iter(shares().map(|share| bones[0].joint + Vec3::Y * (clip.lift)(TAU * share)));
        let mut tracks = vec![(0, "translation", self.add(&hips, FLOAT, "VEC3", None))];
        for (node, bone) in bones.iter().enumerate() {
            let turns = Vec::from_iter(shares().map(|share| (clip.turn)(&bone.name, TAU * share)));
            tracks.push((node, "rotation", self.add(&turns, FLOAT, "VEC4", None)));
        }
        let channel = |(k, (node, path, _)): (usize, &(usize, &str, usize))| json!({ "sampler": k, "target": { "node": node, "path": path } });
        let samplers = tracks.iter().map(|(.., output)| json!({ "input": input, "output": output }));
        json!({
            "name": clip.name,
            "samplers": Vec::from_iter(samplers),
            "channels": Vec::from_iter(tracks.iter().enumerate().map(channel)),
        })
    }
}

pub fn glb() -> Vec<u8> {
    let (bones, mut data) = (skeleton(), Data::default());
    let head = bones.iter().position(|bone| bone.name == "head").unwrap();
    let meshes = [
        data.mesh(&parts::body(), Vec3::ZERO, Some(&bones)),
        data.mesh(&parts::cloak(), Vec3::ZERO, Some(&bones)),
        data.mesh(&parts::head(), bones[head].joint, None),
    ];
    let [body, cloak, face] = [0, 1, 2].map(|mesh| bones.len() + mesh);
    let node = |(index, bone): (usize, &Bone)| {
        let translation = bone.joint - bone.parent.map_or(Vec3::ZERO, |parent| bones[parent].joint);
        let mut node = json!({ "name": bone.name, "translation": translation.to_array() });
        let children = (0..bones.len()).filter(|&child| bones[child].parent == Some(index));
        let children: Vec<usize> = children.chain((index == head).then_some(face)).collect();
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        node
    };
    let mut nodes: Vec<Value> = bones.iter().enumerate().map(node).collect();
    nodes.push(json!({ "name": "Body", "mesh": 0, "skin": 0 }));
    nodes.push(json!({ "name": "Cloak", "mesh": 1, "skin": 0 }));
    nodes.push(json!({ "name": "Face", "mesh": 2 }));
    let inverses = Vec::from_iter(bones.iter().map(|bone| Mat4::from_translation(-bone.joint)));
    let inverses = data.add(&inverses, FLOAT, "MAT4", None);
    let animations = CLIPS.map(|clip| data.animation(&clip, &bones));
    let materials = COLORS.map(|(name, color)| {
        let color = linear_from_srgb(color.into()).extend(1.0).to_array();
        let surface = json!({ "baseColorFactor": color, "metallicFactor": 0 });
        json!({ "name": name, "pbrMetallicRoughness": surface, "doubleSided": name == "cloak" })
    });
    let root = json!({
        "asset": { "version": "2.0", "generator": "src/geometry/figures. Change the generator, not this file." },
        "scene": 0,
        "scenes": [{ "nodes": [0, body, cloak] }],
        "nodes": nodes,
        "skins": [{ "joints": Vec::from_iter(0..bones.len()), "inverseBindMatrices": inverses }],
        "meshes": meshes,
        "materials": materials,
        "animations": animations,
        "accessors": data.accessors,
        "bufferViews": data.views,
        "buffers": [{ "byteLength": data.bytes.len() }],
    });
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: root.to_string().into_bytes().into(), bin: Some(data.bytes.into()) }.to_vec().unwrap()
}
