//! The generators of the meshes in `assets/meshes`.
//!
//! The test fails when a file differs from what its generator makes. To write the files again:
//! `WOBBLE_WRITE_MESHES=1 cargo test --lib figures`.

mod bear;
mod dishes;
mod mascot;
mod runner;
mod sculpt;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::{Files, Mesh, Report, load, load_rig};

/// A mesh as OBJ text. `colors` are in sRGB, as the format has them.
fn obj_text(title: &str, mesh: &Mesh, colors: &[Vec3]) -> String {
    let mut text = format!("# {title}\n# Made by src/geometry/figures. Change the generator, not this file.\n");
    for (index, position) in mesh.positions.iter().enumerate() {
        write!(text, "v {:.5} {:.5} {:.5}", position.x, position.y, position.z).unwrap();
        if let Some(color) = colors.get(index) {
            write!(text, " {:.2} {:.2} {:.2}", color.x, color.y, color.z).unwrap();
        }
        text.push('\n');
    }
    text.push_str("s 1\n");
    for [a, b, c] in &mesh.triangles {
        writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1).unwrap();
    }
    text
}

/// The folder of the meshes, once this one has been written there if that is asked for.
fn saved(name: &str, contents: &[u8]) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/meshes");
    if std::env::var_os("WOBBLE_WRITE_MESHES").is_some() {
        std::fs::write(folder.join(name), contents).unwrap();
    }
    folder
}

fn check(name: &str, text: &str) {
    let folder = saved(name, text.as_bytes());
    let saved = std::fs::read_to_string(folder.join(name)).unwrap();
    // Platforms round sines differently in the last place.
    let alike = |(saved, made): (&str, &str)| match (saved.parse::<f32>(), made.parse::<f32>()) {
        (Ok(saved), Ok(made)) => (saved - made).abs() < 1e-4,
        _ => saved == made,
    };
    assert!(
        saved.lines().count() == text.lines().count()
            && saved.split_whitespace().zip(text.split_whitespace()).all(alike),
        "{name} is stale: run WOBBLE_WRITE_MESHES=1 cargo test --lib figures"
    );
    let report = Report::new(&load(&Files::Folder(folder), name).unwrap().mesh);
    assert!(report.closed && report.pieces == 1 && report.volume > 0.0, "{name}: {report}");
}

#[test]
fn the_gummy_bear_matches_its_generator() {
    check("gummy-bear.obj", &obj_text("A gummy bear, 1 tall, standing on y = 0 and facing +z.", &bear::mesh(), &[]));
}

#[test]
fn the_mascot_matches_its_generator() {
    let (mesh, colors) = mascot::mesh();
    check(
        "mascot.obj",
        &obj_text("An inflatable ghost, 1 tall, with a flat base on y = 0, facing +z.", &mesh, &colors),
    );
}

#[test]
fn the_runner_matches_its_generator() {
    let (bytes, scratch) = (runner::glb(), tempfile::tempdir().unwrap());
    std::fs::write(scratch.path().join("runner.glb"), &bytes).unwrap();
    let [saved, made] = [saved("runner.glb", &bytes), scratch.path().into()].map(|folder| {
        let rig = load_rig(&Files::Folder(folder), "runner.glb").unwrap().unwrap();
        let of_vertices = rig
            .vertices
            .iter()
            .flat_map(|it| it.position.extend(it.weights.iter().map(|it| it.1).product()).to_array());
        let of_clips = rig.clips.iter().flat_map(|clip| &clip.channels).flat_map(|channel| channel.values.clone());
        of_vertices.chain(of_clips).collect::<Vec<f32>>()
    });
    let is_alike = saved.len() == made.len() && saved.iter().zip(made).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(is_alike, "runner.glb is stale: run WOBBLE_WRITE_MESHES=1 cargo test --lib figures");
}

#[test]
fn the_dishes_match_their_generators() {
    check("bowl.obj", &obj_text("A bowl, 1 wide, standing on y = 0.", &dishes::bowl(), &[]));
    check("plate.obj", &obj_text("A plate, 1 wide, standing on y = 0.", &dishes::plate(), &[]));
}
