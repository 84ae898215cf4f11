mod remeshing;
mod repair;
mod shapes;
mod uvs;

use glam::{DAffine3, DVec3, UVec3, Vec3};

use super::triangle::cone_volume;
use super::{Mesh, corners, cuboid, edges};

fn cube(side: f32) -> Mesh {
    cuboid(Vec3::splat(side), UVec3::splat(2))
}

/// Both meshes in one, the second moved by `offset`.
fn joined(first: &Mesh, second: &Mesh, offset: Vec3) -> Mesh {
    let positions = first.positions.iter().copied().chain(second.positions.iter().map(|&point| point + offset));
    let moved = second.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + first.positions.len() as u32));
    Mesh::new(positions.collect(), first.triangles.iter().copied().chain(moved).collect())
}

/// The same triangles, sharing no vertices.
fn soup(mesh: &Mesh) -> Mesh {
    let positions = mesh.triangles.iter().flat_map(|&triangle| corners(&mesh.positions, triangle)).collect();
    Mesh::new(
        positions,
        (0..mesh.triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect(),
    )
}

fn inside_out(mut mesh: Mesh) -> Mesh {
    (0..mesh.triangles.len()).for_each(|triangle| mesh.flip(triangle));
    mesh
}

fn stretched(mut mesh: Mesh, scale: [f64; 3]) -> Mesh {
    mesh.transform(DAffine3::from_scale(DVec3::from(scale)));
    mesh
}

fn signed_volume(mesh: &Mesh) -> f64 {
    mesh.triangles.iter().map(|&triangle| cone_volume(Vec3::ZERO, corners(&mesh.positions, triangle))).sum()
}

/// The shortest and the longest edge.
fn edge_range(mesh: &Mesh) -> (f32, f32) {
    let length = |[a, b]: [u32; 2]| mesh.positions[a as usize].distance(mesh.positions[b as usize]);
    edges(&mesh.triangles)
        .into_iter()
        .map(length)
        .fold((f32::MAX, 0.0), |(min, max), length| (min.min(length), max.max(length)))
}

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value / expected - 1.0).abs() <= share, "{value} is not within {share} of {expected}");
}
