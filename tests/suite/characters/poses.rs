//! A character stands where its clip has it.

use glam::{DQuat, DVec3};

use super::{arm, sandbox, start};
use crate::harness::{assert_says, vectors};
use crate::trial::farthest;

#[test]
fn every_interpolation_and_way_of_playing_gives_the_pose_that_gltf_defines() {
    let ease = |t: f64| t * t * (3.0 - 2.0 * t);
    // The keys, and the elbow's angle and the morph's weight at 0.25 s and at 1.25 s.
    let cases = [
        ("", [(0.0, 0.0), (0.0, 0.0)]),
        ("clip = 'bend'", [(22.5, 0.0), (90.0, 0.0)]),
        ("clip = 0; loop = true", [(22.5, 0.0), (22.5, 0.0)]),
        ("clip = 'bend'; loop = true; speed = 2; start = 0.1", [(54.0, 0.0), (54.0, 0.0)]),
        ("clip = 'bend'; loop = true; speed = -1", [(67.5, 0.0), (67.5, 0.0)]),
        ("clip = 'snap'", [(0.0, 0.0), (90.0, 0.0)]),
        ("clip = 'swell'", [(0.0, ease(0.25)), (0.0, 1.0)]),
    ];
    let mut trial = start(&cases.map(|(keys, _)| arm::table(keys)).concat());
    for (moment, time) in [0.25, 1.25].into_iter().enumerate() {
        for (character, (keys, poses)) in trial.at(time).characters.iter().zip(cases) {
            let miss = farthest(&character.vertices, &arm::posed(poses[moment].0, poses[moment].1));
            assert!(miss < 1e-5, "{keys:?} is {miss} m off at {time} s");
        }
    }
}

#[test]
fn copies_are_staggered_scaled_and_turned_and_travel_by_a_track() {
    let copies = "repeat = { count = 2, step = [3, 0, 0] }; stagger = 0.5; rotation = [0, 90, 0]; scale = 2";
    let track = "[[animate]]\ntarget = 'walker.position'\ntimes = [0, 1]\nvalues = [[0, 0, 0], [0, 4, 0]]";
    let scene = [arm::table(&format!("clip = 'bend'; {copies}")), arm::table("name = 'walker'"), track.into()];
    let state = start(&scene.concat()).at(0.25);
    let turn = DQuat::from_rotation_y(90f64.to_radians());
    for (copy, (x, degrees)) in [(0.0, 22.5), (3.0, 67.5)].into_iter().enumerate() {
        let wanted: Vec<_> = arm::posed(degrees, 0.0).iter().map(|&it| turn * it * 2.0 + DVec3::X * x).collect();
        assert!(farthest(&state.characters[copy].vertices, &wanted) < 1e-5, "copy {copy}");
    }
    let raised: Vec<_> = arm::posed(0.0, 0.0).iter().map(|it| it + DVec3::Y).collect();
    assert!(farthest(&state.characters[2].vertices, &raised) < 1e-5);
}

#[test]
fn the_commands_list_a_files_insides_and_leave_hidden_parts_out() {
    let sandbox = sandbox(&arm::table("clip = 'bend'; hide = ['Flag']"));
    let lists = ["\"Flag\", \"Bar\"", "\"shoulder\", \"elbow\"", "\"swollen\"", "\"bend\" (1 s), \"snap\" (1 s)"];
    for file in ["arm.gltf", "scene.toml"] {
        assert_says(&sandbox.wobble(&["check", file]).stdout, &lists);
    }
    let run = sandbox.run("scene.toml", 0.5, 30);
    assert_eq!(run.frames[0]["characters"][0]["triangles"].as_array().unwrap().len(), 20);
    assert!(farthest(&vectors(&run.frames[1]["characters"][0]["vertices"]), &arm::posed(45.0, 0.0)) < 1e-5);
}
