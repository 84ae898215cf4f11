use glam::{UVec3, Vec3};
use proptest::prelude::*;
use proptest::sample::Index;

use super::{assert_refused_or_sound, load_files, refusal, seeded};
use crate::geometry::{Report, corners, cuboid};

fn faces() -> Vec<[Vec3; 3]> {
    let brick = cuboid(Vec3::new(1.0, 2.0, 3.0), UVec3::ONE);
    brick.triangles.iter().map(|&triangle| corners(&brick.positions, triangle)).collect()
}

fn binary() -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid brick").into_bytes();
    bytes.extend(12u32.to_le_bytes());
    for face in faces() {
        bytes.extend([0; 12]);
        bytes.extend(face.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
        bytes.extend([0; 2]);
    }
    bytes
}

fn text() -> String {
    let facet = |face: [Vec3; 3]| {
        let vertices = face.map(|at| format!("  vertex {} {} {}\n", at.x, at.y, at.z)).concat();
        format!("facet normal 0 0 0\n outer loop\n{vertices} endloop\nendfacet\n")
    };
    format!("solid brick\n{}endsolid\n", faces().into_iter().map(facet).collect::<String>())
}

#[test]
fn binary_and_text_read_alike() {
    let shouted = format!("\u{feff}{}", text().to_uppercase().replace('\n', "\r\n").replace('.', ","));
    for bytes in [binary(), [binary(), vec![0; 7]].concat(), text().into(), shouted.into()] {
        let report = Report::new(&load_files(&[("a.stl", &bytes)]).unwrap().mesh);
        assert_eq!((report.vertices, report.triangles, report.closed), (8, 12, true));
        assert!((report.volume - 6.0).abs() < 1e-6);
    }
}

#[test]
fn a_file_cut_short_is_refused() {
    assert!(refusal("a.stl", &binary()[..300]).contains("promises 12 triangles and holds 4"));
    let cut = text().lines().take(12).collect::<Vec<_>>().join("\n");
    assert!(refusal("a.stl", cut.as_bytes()).contains(":12: a facet needs 3 vertices"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_never_panics(as_text: bool, edits in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut bytes = if as_text { text().into_bytes() } else { binary() };
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        assert_refused_or_sound("a.stl", &bytes);
    }
}
