use glam::{UVec2, UVec3, Vec2, Vec3};

use super::{assert_near, cube, inside_out, joined, signed_volume, soup, stretched};
use crate::geometry::*;

#[test]
fn a_soup_welds_into_one_closed_surface() {
    let ball = sphere(1.0, 8);
    let mut mesh = soup(&joined(&ball, &ball, Vec3::splat(3e-7)));
    mesh.positions.push(Vec3::splat(50.0));
    mesh.triangles.push([0, 0, 1]);
    let welded = weld(&mesh);
    assert_eq!((welded.positions.len(), welded.triangles.len()), (ball.positions.len(), ball.triangles.len()));
    assert_eq!(welded.remap.last(), Some(&ABSENT));
    assert!(boundary_loops(&welded.triangles).is_empty());
}

#[test]
fn a_two_sided_sheet_keeps_one_side_and_a_shared_wall_none() {
    let page = sheet(Vec2::ONE, UVec2::splat(3));
    assert_eq!(weld(&joined(&page, &inside_out(page.clone()), Vec3::ZERO)).triangles, page.triangles);
    let pair = joined(&cube(1.0), &cube(1.0), Vec3::X);
    assert_eq!(weld(&pair).triangles.len(), 80);
    assert_near(enclosed_volume(&pair), 2.0, 1e-6);
}

#[test]
fn flipped_faces_and_pieces_turn_outward_and_cavities_stay() {
    let mut speckled = cube(1.0);
    (0..48).filter(|index| index % 3 != 0).for_each(|index| speckled.flip(index));
    let hollow = joined(&cube(2.0), &inside_out(cube(1.0)), Vec3::ZERO);
    let cases = [
        (soup(&speckled), 1.0),
        (stretched(cube(1.0), [-1.0, 1.0, 1.0]), 1.0),
        (joined(&cube(2.0), &inside_out(cube(1.0)), 3.0 * Vec3::X), 9.0),
        (joined(&inside_out(cube(2.0)), &cube(1.0), 3.0 * Vec3::X), 9.0),
        (inside_out(hollow.clone()), 7.0),
        (hollow, 7.0),
    ];
    for (mut mesh, volume) in cases {
        orient(&mut mesh);
        assert_near(signed_volume(&mesh), volume, 1e-6);
    }
}

#[test]
fn overlaps_count_once_and_holes_are_bridged() {
    assert_near(enclosed_volume(&joined(&cube(1.0), &cube(1.0), Vec3::splat(0.3))), 2.0 - 0.343, 0.005);
    let mut open = cube(1.0);
    open.triangles.truncate(40);
    assert_near(enclosed_volume(&open), 1.0, 0.02);
    assert_eq!(
        Report::new(&sheet(Vec2::new(2.0, 0.5), UVec2::ONE)).to_string(),
        "4 vertices, 2 triangles, 1 piece, 1 hole, size 2 x 0 x 0.5 m, volume 0 m³"
    );
}

#[test]
fn a_box_fills_and_touches_only_its_own_cells() {
    let (mut mesh, counts) = (cube(1.0), UVec3::splat(6));
    for triangles in [48, 47] {
        mesh.triangles.truncate(triangles);
        let voxels = voxelize(&mesh.positions, &mesh.triangles, Vec3::splat(-0.75), Vec3::splat(0.25), counts);
        assert_near(voxels.fill.iter().sum::<f32>().into(), 64.0, 0.01);
        assert_eq!(voxels.touched.iter().filter(|&&touched| touched).count(), 64 - 8);
    }
    let page = sheet(Vec2::ONE, UVec2::ONE);
    let voxels =
        voxelize(&page.positions, &page.triangles, Vec3::new(-0.5, 0.0, -0.5), Vec3::splat(0.25), UVec3::new(4, 1, 4));
    assert_eq!((voxels.touched, voxels.fill), (vec![true; 16], vec![0.0; 16]));
}

#[test]
fn the_tree_agrees_with_trying_every_triangle() {
    let mesh = sphere(1.0, 10);
    let tree = Bvh::new(&mesh.positions, &mesh.triangles);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let point = 3.0 * Vec3::new(random.f32(), random.f32(), random.f32()) - 1.5;
        let gap = |&triangle: &[u32; 3]| {
            crate::geometry::triangle::closest_on_triangle(point, corners(&mesh.positions, triangle)).0.distance(point)
        };
        let nearest = tree.closest(point);
        assert!((nearest.distance - mesh.triangles.iter().map(gap).fold(f32::MAX, f32::min)).abs() < 1e-6);
        assert!((nearest.distance - (point.length() - 1.0).abs()).abs() < 0.02);
        if nearest.distance > 0.02 {
            assert!((tree.winding(point) - f32::from(point.length() < 1.0)).abs() < 0.05);
        }
    }
}

#[test]
fn seams_are_smooth_and_creases_are_hard() {
    let ball = sphere(1.0, 6);
    let drawn = DrawMesh::new(&soup(&ball));
    assert_eq!(drawn.fans.iter().max(), Some(&(ball.positions.len() as u32 - 1)));
    let drawn = DrawMesh::new(&soup(&cube(1.0)));
    assert!(drawn.normals.iter().all(|normal| normal.abs().max_element() == 1.0));
}
