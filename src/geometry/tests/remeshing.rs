use glam::{UVec2, UVec3, Vec2, Vec3};

use super::{assert_near, cube, edge_range, joined, signed_volume, soup, stretched};
use crate::geometry::triangle::quality;
use crate::geometry::*;

const CELL: f32 = 1.0 / 12.0;

fn contact(mesh: &Mesh) -> Mesh {
    let (positions, triangles) = contact_surface(&mesh.positions, &mesh.triangles, CELL);
    Mesh::new(positions, triangles)
}

fn cloth(mesh: &Mesh, edge: f32) -> Mesh {
    let (positions, triangles) = cloth_surface(&weld(mesh), edge);
    Mesh::new(positions, triangles)
}

#[test]
fn a_contact_surface_rests_where_its_mesh_would() {
    let bear = load(&Files::Folder(env!("CARGO_MANIFEST_DIR").into()), "assets/meshes/gummy-bear.obj").unwrap().mesh;
    let meshes = [
        bear,
        cube(1.0),
        cuboid(Vec3::new(1.0, 0.6, 0.01), UVec3::new(100, 60, 1)),
        soup(&stretched(sphere(0.5, 60), [1.0, 0.3, 0.5])),
        cylinder(0.3, 1.0, 500),
        tube(0.3, 0.0, 1.0, 0.02, false, false),
        sheet(Vec2::ONE, UVec2::splat(110)),
        joined(&cube(0.5), &cube(0.5), Vec3::new(0.5, 0.5, 0.0)),
    ];
    for (index, mesh) in meshes.iter().enumerate() {
        let coarse = contact(mesh);
        let reach = |mesh: &Mesh, direction: Vec3| {
            mesh.positions.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max)
        };
        for direction in sphere(1.0, 8).positions {
            let gap = reach(mesh, direction) - reach(&coarse, direction);
            assert!(gap.abs() < 0.005, "mesh {index} is {gap} off along {direction}");
        }
        let density = coarse.positions.len() as f64 * f64::from(CELL * CELL) / mesh.area();
        assert!((0.7..3.0).contains(&density), "mesh {index} has {density} vertices a cell");
        assert!(edge_range(&coarse).1 <= 1.5 * CELL);
    }
    for mesh in &meshes[..2] {
        assert!(boundary_loops(&contact(mesh).triangles).is_empty());
        assert_near(signed_volume(&contact(mesh)), signed_volume(mesh), 0.05);
    }
}

#[test]
fn loose_specks_are_thinned_but_not_lost() {
    let mut dust = soup(&sphere(0.5, 60));
    for face in dust.positions.chunks_mut(3) {
        face[0] = face[0].lerp(face[1], 0.1);
        face[1] = face[1].lerp(face[2], 0.1);
        face[2] = face[2].lerp(face[0], 0.1);
    }
    let count = contact(&dust).triangles.len();
    assert!((500..4000).contains(&count), "{count}");
}

#[test]
fn even_cloth_is_left_as_it_is() {
    for mesh in [sheet(Vec2::ONE, UVec2::splat(10)), sphere(1.0, 20)] {
        let copy = cloth(&mesh, 0.1);
        assert_eq!((copy.positions, copy.triangles), (mesh.positions, mesh.triangles));
    }
}

#[test]
fn ragged_cloth_loses_its_slivers_and_keeps_its_corners() {
    let mut ragged = sheet(Vec2::ONE, UVec2::splat(20));
    let mut random = fastrand::Rng::with_seed(2);
    for point in ragged.positions.iter_mut().filter(|point| point.abs().max_element() < 0.49) {
        *point += 0.03 * Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5);
    }
    ragged.triangles.push([0, 1, 2]);
    let grids = [[200, 2], [1, 1], [120, 120]].map(|cells| sheet(Vec2::ONE, cells.into()));
    for mesh in grids.iter().chain([&soup(&ragged)]) {
        let copy = cloth(mesh, 0.05);
        let worst =
            copy.triangles.iter().map(|&triangle| quality(corners(&copy.positions, triangle))).fold(1.0, f32::min);
        let (shortest, longest) = edge_range(&copy);
        assert!(worst > 0.45 && shortest > 0.02 && longest < 0.1, "quality {worst}, edges {shortest} to {longest}");
        assert_near(copy.area(), 1.0, 1e-3);
        assert_eq!(boundary_loops(&copy.triangles).len(), 1);
        assert!(copy.positions.contains(&Vec3::new(0.5, 0.0, -0.5)));
    }
}
