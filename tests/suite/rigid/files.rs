//! Rigid bodies in scene files, and in what the commands write.

use glam::DVec3;
use serde_json::Value;

use super::{CRATE, FLOOR, rigid};
use crate::harness::{Sandbox, assert_says, number, obj_vertices, vector, vectors};
use crate::trial::{CUBE, GRAVITY, assert_at, assert_near, farthest};

#[test]
fn keys_that_do_not_suit_a_kind_are_refused_with_the_remedy() {
    let crate_with = |more| rigid("crate", CRATE, [0.0; 3], more);
    let soft = format!("[[body]]\nname = 'jelly'\n{CUBE}\n");
    for (scene, words) in [
        (crate_with("material = { young = 1e5 }"), ["material.young", "density"]),
        (crate_with("material = { density = 5 }"), ["mass", "material.density"]),
        (crate_with("restitution = 1.5"), ["restitution", "1"]),
        (crate_with("start_scale = 2"), ["start_scale", "soft bodies"]),
        (crate_with("[[probe]]\nbody = 'crate'\ncontact = 'crat'"), ["contact", "crate"]),
        (soft.clone() + "mass = 2", ["mass", "kind = \"rigid\""]),
        (soft + "[[attachment]]\nbody = 'jelly'\nto = [0, 0, 0]\ncollide = false", ["collide", "touches"]),
    ] {
        assert_says(&Sandbox::with_scene(&scene).refusal(&["check", "scene.toml"]), &words);
    }
}

#[test]
fn a_mesh_with_a_face_missing_has_the_mass_of_the_whole_and_check_names_its_joint() {
    let sandbox = Sandbox::with_scene(
        "body = [{ name = 'door', kind = 'rigid', shape = { mesh = 'box.obj' }, material = { density = 500 } }]
         attachment = [{ body = 'door', indices = [0, 1], to = [0, 0, 0.5] }]",
    );
    let corners: String = (0..8).map(|k| format!("v {} {} {}\n", k >> 2, k >> 1 & 1, k & 1)).collect();
    sandbox.write("box.obj", corners + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\n");
    let report = sandbox.wobble(&["check", "scene.toml"]).stdout;
    let row = report.lines().find(|line| line.starts_with("door")).unwrap();
    assert_near(row.split_whitespace().nth(2).unwrap().parse().unwrap(), 500.0, 25.0);
    assert_says(&report, &["door to a point (hinge)"]);
}

#[test]
fn run_reports_poses_and_forces_and_a_bake_has_only_node_tracks() {
    let spinner = rigid("spinner", CRATE, [1.0, 2.0, 0.0], "rotation = [10, 20, 30]\nspin = [100, 0, 300]");
    let extras = "[[skin]]\nbody = 'spinner'\nshape = { box = [0.1, 0.1, 0.1] }\nposition = [1, 2.3, 0]
         [[probe]]\nname = 'felt'\nbody = 'crate'\ncontact = true";
    let sandbox = Sandbox::with_scene(&[FLOOR, &rigid("crate", CRATE, [0.0, 0.1, 0.0], ""), &spinner, extras].concat());
    let run = sandbox.run("scene.toml", 0.2, 12);
    let contact = &run.frames[1]["contacts"][0];
    assert_eq!(contact["between"], serde_json::json!(["crate", "floor"]));
    assert_at(vector(&contact["force"]), [0.0, 2.0 * GRAVITY, 0.0], 0.1);
    assert_at(vector(&contact["point"]), DVec3::ZERO, 2e-3);
    assert_at(vector(&run.last(1)["spin"]), [100.0, 0.0, 300.0], 0.1);
    assert_near(number(&run.frames[1]["probes"][0]["fy"]), 2.0 * GRAVITY, 0.1);
    let csv = sandbox.wobble(&["run", "scene.toml", "--seconds", "0.05", "--csv"]).stdout;
    assert_says(&csv, &["spinner.orientation.w", "spinner.spin.z", "felt.fy", "felt.tz"]);

    let bake = |options: &str| {
        let command = format!("bake scene.toml --body spinner --seconds 0.2 --fps 10 {options}");
        sandbox.wobble(&command.split(' ').collect::<Vec<_>>());
    };
    let simulated = [vectors(&run.last(1)["vertices"]), vectors(&run.frames[1]["skins"][0]["vertices"])].concat();
    bake("-o f#.obj --in-place");
    let fall = vector(&run.last(1)["center"]) - vector(&run.first(1)["center"]);
    let baked: Vec<DVec3> = obj_vertices(&sandbox.read("f2.obj")).iter().map(|it| it + fall).collect();
    assert!(farthest(&baked, &simulated) < 1e-5);

    bake("-o clip.glb");
    let glb = std::fs::read(sandbox.path("clip.glb")).unwrap();
    let json: Value = serde_json::Deserializer::from_slice(&glb[20..]).into_iter().next().unwrap().unwrap();
    let channels = json["animations"][0]["channels"].as_array().unwrap();
    let paths: Vec<_> = channels.iter().map(|channel| channel["target"]["path"].as_str().unwrap()).collect();
    assert_eq!(paths, ["translation", "rotation", "translation", "rotation"]);
    assert!(!json.to_string().contains("targets"));
    assert_at(vector(&json["nodes"][0]["translation"]), [1.0, 2.0, 0.0], 1e-6);
}
