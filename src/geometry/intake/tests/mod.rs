mod gltf;
mod obj;
mod stl;

use proptest::test_runner::{Config, RngSeed};

use super::{Loaded, load};
use crate::Result;
use crate::geometry::{ABSENT, DrawMesh, Files, Mesh, weld};

/// Saves files in a new folder and loads the first.
fn load_files(files: &[(&str, &[u8])]) -> Result<Loaded> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    load(&Files::Folder(folder.path().into()), files[0].0)
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    let message = load_files(&[(name, bytes)]).unwrap_err().to_string();
    assert!(message.starts_with(name), "{message}");
    message
}

fn png() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(2, 3, [0, 200, 0, 255].into()).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The same cases on every run. `PROPTEST_CASES` asks for more.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

/// A damaged file is refused by name, or gives a mesh that the rest of the program can trust.
fn assert_refused_or_sound(name: &str, bytes: &[u8]) {
    match load_files(&[(name, bytes)]) {
        Err(error) => assert!(error.to_string().starts_with(name), "{error}"),
        Ok(loaded) => assert_sound(&loaded.mesh),
    }
}

fn assert_sound(mesh: &Mesh) {
    let count = mesh.triangles.len();
    assert!(mesh.origin.is_finite() && mesh.positions.iter().chain(&mesh.colors).all(|value| value.is_finite()));
    assert!(mesh.uvs.iter().all(|uv| uv.is_finite()));
    assert!([0, mesh.positions.len()].contains(&mesh.colors.len()));
    for length in [mesh.corner_uvs.len(), mesh.corner_smoothing.len(), mesh.triangle_materials.len()] {
        assert!([0, count].contains(&length));
    }
    assert!(mesh.triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < mesh.positions.len()));
    assert!(mesh.corner_uvs.as_flattened().iter().all(|&uv| uv == ABSENT || (uv as usize) < mesh.uvs.len()));
    assert!(mesh.triangle_materials.iter().all(|&material| (material as usize) < mesh.materials.len()));
    assert!(mesh.groups.iter().flat_map(|group| &group.triangles).all(|run| run.end as usize <= count));
    assert_eq!(DrawMesh::new(mesh).triangles.len(), weld(mesh).triangles.len());
}
