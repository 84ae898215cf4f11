//! `wobble bench` reports the work that it timed. No test here judges a time.

use serde_json::Value;

use crate::harness::{Sandbox, assert_says, number};

const CUBE: &str = "
[world]
substeps = 8

[[body]]
shape = { box = [1, 1, 1] }
resolution = 1
";

#[test]
fn a_scene_is_reported_with_its_size_and_adapter() {
    let sandbox = Sandbox::with_scene(CUBE);
    let printed = sandbox.wobble(&["bench", "scene.toml", "--seconds", "0.1", "--json"]);
    let report: Value = serde_json::from_str(&printed.stdout).unwrap();
    let size = ["frames", "particles", "springs", "substeps"].map(|key| number(&report[key]));
    assert_eq!(size, [6.0, 8.0, 24.0, 8.0]);
    let updates = number(&report["spring_updates_per_second"]) * number(&report["ms_per_frame"]);
    assert!((updates / 1e3 - 24.0 * 8.0).abs() < 1e-6, "{report}");

    let table = sandbox.wobble(&["bench", "scene.toml", "--seconds", "0.1"]);
    let adapter = report["adapter"].as_str().unwrap();
    assert_says(&table.stdout, &[adapter, "| scene.toml |", "ms a frame"]);
}

#[test]
fn the_quick_suite_covers_every_kind_of_work() {
    let printed = Sandbox::new().wobble(&["bench", "--quick", "--json"]);
    let report: Value = serde_json::from_str(&printed.stdout).unwrap();
    let scenes = report["scenes"].as_array().unwrap();
    let names: Vec<_> = scenes.iter().map(|scene| &scene["name"]).collect();
    assert_eq!(names, ["staircase", "lattice 10x10x10", "cloth 32x32", "pile 10", "heap 10"]);
    let particles: Vec<_> = scenes[1..].iter().map(|s| number(&s["particles"])).collect();
    assert_eq!(particles, [1000.0, 1024.0, 1250.0, 1250.0]);
    for scene in scenes {
        assert!(number(&scene["share_of_copy"]) > 0.0 && number(&scene["memory_bytes"]) > 0.0);
    }
    assert_eq!(report["loading"]["triangles"], 10_000);
    assert!(number(&report["drawing"]["ms_per_frame"]) > 0.0);
}

#[test]
fn the_scenes_shared_with_rapier_have_their_stated_sizes() {
    for (name, particles) in [("cube", 8000), ("cloth", 4096), ("pile", 27 * 125)] {
        let path = format!("{}/benches/scenes/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let run = Sandbox::new().run(&path, 0.0, 1);
        let bodies = run.frames[0]["bodies"].as_array().unwrap().iter();
        let counts = bodies.map(|body| body["masses"].as_array().unwrap().len());
        assert_eq!(counts.sum::<usize>(), particles, "{name}");
    }
}

#[test]
fn a_body_counts_only_for_the_frames_that_it_is_there() {
    let sandbox = Sandbox::with_scene(&format!("{CUBE}spawn_at = 0.05\nremove_at = 0.1"));
    let printed = sandbox.wobble(&["bench", "scene.toml", "--seconds", "0.2", "--json"]);
    let report: Value = serde_json::from_str(&printed.stdout).unwrap();
    assert_eq!(["frames", "bodies", "particles"].map(|key| number(&report[key])), [12.0, 1.0, 8.0]);
    let updates = number(&report["spring_updates_per_second"]) * number(&report["ms_per_frame"]);
    assert!((updates / 1e3 - 24.0 * 8.0 * 3.0 / 12.0).abs() < 1e-6, "{report}");
}

#[test]
fn a_large_lattice_moves_under_140_bytes_a_particle_on_a_gpus_schedule() {
    let sandbox = Sandbox::with_scene(&CUBE.replace("resolution = 1", "resolution = 40\nself_contact = false"));
    let printed = sandbox.wobble(&["bench", "scene.toml", "--seconds", "0.01", "--json", "--schedule", "gpu"]);
    let report: Value = serde_json::from_str(&printed.stdout).unwrap();
    let bytes = number(&report["traffic_bytes_per_second"]) * number(&report["ms_per_frame"]) / 1e3;
    let each = bytes / number(&report["particles"]) / number(&report["substeps"]);
    assert!((120.0..140.0).contains(&each), "{each}");
}
