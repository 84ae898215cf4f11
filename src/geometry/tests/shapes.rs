use std::f64::consts::PI;

use glam::{UVec2, UVec3, Vec2, Vec3};

use super::{assert_near, cube, edge_range, signed_volume};
use crate::geometry::topology::Sides;
use crate::geometry::*;

fn points(list: &[[f32; 2]]) -> Vec<Vec2> {
    list.iter().copied().map(Vec2::from).collect()
}

#[track_caller]
fn assert_watertight(mesh: &Mesh) {
    let sides = Sides::new(&mesh.triangles);
    assert!(sides.balanced() && sides.by_edge().all(|edge| edge.len() == 2));
    assert!(mesh.triangles.iter().all(|&triangle| area_vector(corners(&mesh.positions, triangle)).length() > 0.0));
}

#[test]
fn solids_are_watertight_and_face_outward() {
    let ell = polygon(&points(&[
        [0.0, 0.0],
        [0.0, 2.0],
        [1.0, 2.0],
        [1.0, 1.0],
        [2.0, 1.0],
        [2.0, 0.0],
        [1.0, 0.0],
        [0.0, 0.0],
    ]));
    let cases = [
        (cuboid(Vec3::new(1.0, 2.0, 3.0), UVec3::new(1, 2, 5)), 6.0),
        (sphere(1.0, 24), 4.0 * PI / 3.0),
        (stairs(3, 0.5, 1.0, 2.0), 6.0),
        (cylinder(1.0, 2.0, 64), 2.0 * PI),
        (capsule(1.0, 3.0, 64), 7.0 * PI / 3.0),
        (capsule(1.0, 2.0, 64), 4.0 * PI / 3.0),
        (tube(1.0, 0.0, 3.0, 0.1, true, true), PI),
        (tube(1.0, 1.0, 1.0, 0.1, true, true), PI),
        (ell.unwrap().extrude(0.5, 0.2), 1.5),
        (circle(1.0, 64).extrude(1.0, 0.3), PI),
        (subdivide(&cube(1.0), 0.2), 1.0),
    ];
    for (mesh, volume) in cases {
        assert_watertight(&mesh);
        assert_near(signed_volume(&mesh), volume, 0.01);
    }
}

#[test]
fn surfaces_have_even_edges_and_the_holes_they_should() {
    for (mesh, holes) in
        [(sphere(1.0, 20), 0), (tube(0.5, 0.3, 2.0, 0.1, false, false), 2), (tube(0.5, 0.5, 2.0, 0.1, false, true), 1)]
    {
        let (shortest, longest) = edge_range(&mesh);
        assert!(shortest > 0.07 && longest < 0.14, "{shortest} to {longest}");
        assert_eq!(boundary_loops(&mesh.triangles).len(), holes);
    }
    let page = sheet(Vec2::new(2.0, 1.0), UVec2::new(2, 1));
    assert_eq!(page.positions[1], Vec3::new(0.0, 0.0, -0.5));
    assert!(DrawMesh::new(&page).normals.iter().all(|&normal| normal == Vec3::Y));
    let band = strip(&points(&[[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [1.0, 1.0]]), 0.1);
    assert_near(band.area(), 0.2, 1e-5);
    assert!(DrawMesh::new(&band).normals.iter().all(|&normal| normal.z > 0.999));
}

#[test]
fn subdividing_keeps_seams_and_hard_edges() {
    let fine = subdivide(&cube(1.0), 0.2);
    assert!(edge_range(&fine).1 <= 0.2);
    assert_eq!(fine.corner_uvs.len(), fine.triangles.len());
    assert_eq!(DrawMesh::new(&fine).sources.len(), 6 * 9 * 9);
}

#[test]
fn bad_polygons_are_refused() {
    let refusal = |list: &[[f32; 2]]| polygon(&points(list)).unwrap_err().to_string();
    assert!(refusal(&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]).contains("point 0 meets the side from point 2"));
    assert!(refusal(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]).contains("no area"));
    assert!(refusal(&[[0.0, 0.0], [1.0, 1.0], [0.0, 0.0]]).contains("at least 3"));
}

#[test]
fn random_outlines_repeat_and_never_cross_themselves() {
    for seed in 0..20 {
        let outline = random_outline(1.0, 5 + 3 * seed as u32, 1.0, seed);
        assert_eq!(outline.loops, random_outline(1.0, 5 + 3 * seed as u32, 1.0, seed).loops);
        assert_watertight(&polygon(&outline.loops[0]).unwrap().extrude(0.3, 0.3));
    }
    assert_ne!(random_outline(1.0, 9, 0.5, 1).loops, random_outline(1.0, 9, 0.5, 2).loops);
}

#[test]
fn letters_keep_their_holes_and_extrude_watertight() {
    let face = text("Be i", 1.0, None).unwrap().fill(0.1);
    let report = Report::new(&face);
    assert_eq!((report.pieces, report.holes), (4, 4 + 3));
    assert!(edge_range(&face).1 <= 0.1);
    assert_near(Report::new(&text("H", 2.0, None).unwrap().fill(f32::INFINITY)).size.y, 2.0, 0.01);
    let alphabet: String = ('!'..='~').collect();
    for font in [None, Some(epaint_default_fonts::HACK_REGULAR)] {
        assert_watertight(&text(&alphabet, 1.0, font).unwrap().extrude(0.2, 0.3));
    }
    assert!(text("字", 1.0, None).unwrap_err().to_string().contains('字'));
    assert!(text(" ", 1.0, None).is_err() && text("a", 1.0, Some(b"no font")).is_err());
}
