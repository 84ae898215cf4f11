//! A glTF figure whose every pose is known: an upright bar of 1 m that bends at half its height.

use glam::{DQuat, DVec3};
use serde_json::{Value, json};

use crate::harness::Sandbox;

pub const ELBOW: DVec3 = DVec3::new(0.0, 0.5, 0.0);
/// What its morph target does to every vertex of the bar.
pub const SWELLING: DVec3 = DVec3::new(0.0, 0.0, 0.3);
/// Of a triangle that hangs from the elbow's bone with no skin, and comes first among the vertices.
pub const FLAG: [[f64; 3]; 3] = [[0.0, 0.6, 0.0], [0.1, 0.6, 0.0], [0.0, 0.7, 0.0]];

/// Three rings of four, with the share of each vertex that the elbow's bone carries.
pub fn bar() -> Vec<(DVec3, f64)> {
    let corners = [[-0.1, -0.1], [-0.1, 0.1], [0.1, 0.1], [0.1, -0.1]];
    [0.0, 0.5, 1.0].into_iter().flat_map(|y| corners.map(|[x, z]| (DVec3::new(x, y, z), y))).collect()
}

/// Its vertices with the elbow turned about z, and this weight on the morph target.
pub fn posed(degrees: f64, weight: f64) -> Vec<DVec3> {
    let turned = |point: DVec3| ELBOW + DQuat::from_rotation_z(degrees.to_radians()) * (point - ELBOW);
    let skinned = |(point, share): (DVec3, f64)| {
        let point = point + SWELLING * weight;
        point.lerp(turned(point), share)
    };
    FLAG.iter().map(|&corner| turned(ELBOW + DVec3::from(corner))).chain(bar().into_iter().map(skinned)).collect()
}

#[derive(Default)]
struct Data {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Data {
    fn add(&mut self, kind: &str, component: u32, count: usize, bytes: Vec<u8>) -> usize {
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        self.bytes.extend(bytes);
        let view = self.accessors.len();
        self.accessors.push(json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }));
        view
    }

    fn floats<const N: usize>(&mut self, rows: impl IntoIterator<Item = [f64; N]>) -> usize {
        let bytes: Vec<u8> = rows.into_iter().flatten().flat_map(|number| (number as f32).to_le_bytes()).collect();
        let kind = [(1, "SCALAR"), (3, "VEC3"), (4, "VEC4"), (16, "MAT4")].iter().find(|it| it.0 == N).unwrap().1;
        self.add(kind, 5126, bytes.len() / (4 * N), bytes)
    }

    /// Of one second.
    fn clip(&mut self, name: &str, (node, path): (usize, &str), interpolation: &str, output: usize) -> Value {
        let sampler = json!({ "input": self.floats([[0.0], [1.0]]), "output": output, "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        json!({ "name": name, "samplers": [sampler], "channels": [channel] })
    }
}

/// Its clips: `bend` and `snap` turn the elbow by 90°, `swell` eases the morph target in, and `stride` goes 1 m along z.
pub fn write(sandbox: &Sandbox) {
    let mut data = Data::default();
    let sides = (0..8u32).map(|i| (i, i / 4 * 4 + (i + 1) % 4)).flat_map(|(a, b)| [a, b, b + 4, a, b + 4, a + 4]);
    let indices: Vec<u8> = sides.chain([0, 2, 1, 0, 3, 2, 8, 9, 10, 8, 10, 11]).flat_map(u32::to_le_bytes).collect();
    let primitive = json!({
        "indices": data.add("SCALAR", 5125, indices.len() / 4, indices),
        "attributes": {
            "POSITION": data.floats(bar().iter().map(|(point, _)| point.to_array())),
            "JOINTS_0": data.add("VEC4", 5121, 12, [0, 1, 0, 0].repeat(12)),
            "WEIGHTS_0": data.floats(bar().iter().map(|&(_, share)| [1.0 - share, share, 0.0, 0.0])),
        },
        "targets": [{ "POSITION": data.floats([SWELLING.to_array(); 12]) }],
    });
    let flag = json!({ "attributes": { "POSITION": data.floats(FLAG) } });
    let unbinding = data.floats([DVec3::ZERO, -ELBOW].map(|it| glam::DMat4::from_translation(it).to_cols_array()));
    let turns = data.floats([0.0, 90f64].map(|degrees| DQuat::from_rotation_z(degrees.to_radians()).to_array()));
    let (eased, steps) =
        (data.floats([0.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(|it| [it])), data.floats([[0.0; 3], [0.0, 0.0, 1.0]]));
    let animations = [
        data.clip("bend", (1, "rotation"), "LINEAR", turns),
        data.clip("snap", (1, "rotation"), "STEP", turns),
        data.clip("swell", (3, "weights"), "CUBICSPLINE", eased),
        data.clip("stride", (0, "translation"), "LINEAR", steps),
    ];
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 3] }],
        "nodes": [
            { "name": "shoulder", "children": [1] },
            { "name": "elbow", "translation": ELBOW.to_array(), "children": [2] },
            { "name": "Flag", "mesh": 1 },
            { "name": "Bar", "mesh": 0, "skin": 0 },
        ],
        "meshes": [{ "primitives": [primitive], "extras": { "targetNames": ["swollen"] } }, { "primitives": [flag] }],
        "skins": [{ "joints": [0, 1], "inverseBindMatrices": unbinding }],
        "animations": animations,
        "accessors": data.accessors,
        "bufferViews": data.views,
        "buffers": [{ "uri": "arm.bin", "byteLength": data.bytes.len() }],
    });
    sandbox.write("arm.gltf", document.to_string());
    sandbox.write("arm.bin", data.bytes);
}

/// A table for it, with these keys.
pub fn table(keys: &str) -> String {
    format!("[[character]]\nmesh = 'arm.gltf'\nresolution = 8\n{}\n", keys.replace("; ", "\n"))
}
