//! Projected texture coordinates.

use glam::{UVec3, Vec2, Vec3};

use crate::geometry::{self, Mesh, Projection, Tiling, area_vector, corners};

fn projected(mut mesh: Mesh, projection: Projection, tiling: Tiling) -> Mesh {
    mesh.project_uvs(&mesh.positions.clone(), projection, tiling);
    mesh
}

fn shapes(tiling: Tiling) -> [Mesh; 6] {
    [
        (geometry::cuboid(Vec3::new(1.0, 2.0, 3.0), UVec3::splat(2)), Projection::Box),
        (geometry::stairs(3, 0.2, 0.3, 1.0), Projection::Box),
        (geometry::sphere(1.0, 12), Projection::Capsule { ends: 1.0 }),
        (geometry::capsule(0.5, 4.0, 32), Projection::Capsule { ends: 0.25 }),
        (geometry::cylinder(0.5, 2.0, 32), Projection::Cylinder { taper: 0.0 }),
        (geometry::tube(1.0, 0.5, 1.0, 0.1, true, true), Projection::Cylinder { taper: 0.5 }),
    ]
    .map(|(mesh, projection)| projected(mesh, projection, tiling))
}

#[test]
fn no_face_is_mirrored_upside_down_or_smeared_across_the_seam() {
    for (shape, mesh) in shapes(Tiling::Times(Vec2::ONE)).iter().enumerate() {
        for (&triangle, uvs) in mesh.triangles.iter().zip(&mesh.corner_uvs) {
            let ([a, b, c], face) = (uvs.map(|uv| mesh.uvs[uv as usize]), corners(&mesh.positions, triangle));
            // With v downward, what is anticlockwise from outside has a negative area.
            assert!((b - a).perp_dot(c - a) < 0.0, "shape {shape}: {a} {b} {c}");
            if area_vector(face).normalize().y.abs() < 0.9 {
                assert!((b.y - a.y) * (face[1].y - face[0].y) < 1e-6, "shape {shape}: {a} {b}");
            }
        }
    }
}

#[test]
fn a_picture_has_the_size_that_is_asked_for() {
    let [cuboid, stairs, _, _, cylinder, _] = shapes(Tiling::Metres(Vec2::splat(0.1)));
    for mesh in [cuboid, stairs, cylinder] {
        let metres = mesh.metres_per_uv().unwrap();
        assert!((metres - 0.1).abs() < 0.002, "{metres}");
    }
}

#[test]
fn a_whole_number_of_pictures_goes_round() {
    let open = geometry::lathe(&[Vec2::new(0.5, 0.0), Vec2::new(0.5, 1.0)], 32);
    let mesh = projected(open, Projection::Cylinder { taper: 0.0 }, Tiling::Metres(Vec2::ONE));
    let widest = mesh.uvs.iter().map(|uv| uv.x).fold(0.0, f32::max);
    assert!((widest - 3.0).abs() < 1e-4, "{widest}");
}
