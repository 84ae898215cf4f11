//! One model through other people's encoders; `tests/fixtures/gltf` says how.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::super::{assert_refused_or_sound, load_files, seeded};
use crate::geometry::{Mesh, area_vector, corners};

const PACKED: [&str; 3] = ["draco", "meshopt", "quantize"];

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/gltf/{name}.glb", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Each triangle's middle, area vector, and mean UV and colour. Encoders reorder triangles and their corners.
fn triangles(mesh: &Mesh) -> Vec<Vec<f32>> {
    let describe = |&triangle: &[u32; 3]| {
        let points = corners(&mesh.positions, triangle);
        let uv = triangle.iter().map(|&vertex| mesh.uvs[vertex as usize]).sum::<glam::Vec2>().extend(0.0);
        let color = corners(&mesh.colors, triangle).iter().sum();
        [points.iter().sum(), area_vector(points), uv, color].iter().flat_map(|it| (it / 3.0).to_array()).collect()
    };
    mesh.triangles.iter().map(describe).collect()
}

#[test]
fn every_compression_gives_the_plain_mesh() {
    let plain = triangles(&load_files(&[("a.glb", &fixture("plain"))]).unwrap().mesh);
    for name in PACKED {
        let loaded = load_files(&[("a.glb", &fixture(name))]).unwrap();
        assert_eq!((loaded.mesh.triangles.len(), loaded.warnings), (plain.len(), vec![]), "{name}");
        let found = triangles(&loaded.mesh);
        for wanted in &plain {
            let is_near = |other: &Vec<f32>| wanted.iter().zip(other).all(|(a, b)| (a - b).abs() < 5e-3);
            assert!(found.iter().any(is_near), "{name} lacks {wanted:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damaged_streams_never_panic(name in select(&PACKED[..2]), place: Index, byte: u8) {
        let mut bytes = fixture(name);
        let json_end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        *place.get_mut(&mut bytes[json_end..]) = byte;
        assert_refused_or_sound("a.glb", &bytes);
    }
}
