//! `wobble bake` holds what the simulation did. Other programs read its files in `tests/readers`.

use std::fs;

use glam::{DVec3, Vec3};

use crate::harness::{Outcome, Sandbox, assert_says, obj_vertices, vectors};

const SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/readers/scene.toml");

fn arguments(options: &str) -> Vec<&str> {
    ["bake", SCENE].into_iter().chain(options.split(' ')).collect()
}

fn bake(sandbox: &Sandbox, options: &str) -> Outcome {
    sandbox.wobble(&arguments(options))
}

/// The gem's vertices at each of the first frames.
fn simulated_gem(sandbox: &Sandbox, seconds: f64) -> Vec<Vec<DVec3>> {
    let frames = sandbox.run(SCENE, seconds, 1).frames.into_iter();
    frames.map(|f| vectors(&f["bodies"][0]["vertices"])).collect()
}

fn numbers(text: &str) -> Vec<DVec3> {
    let words = text.split([' ', ',', '(', ')']);
    let numbers: Vec<f64> = words.flat_map(str::parse).collect();
    numbers.chunks(3).map(DVec3::from_slice).collect()
}

fn center(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}

#[track_caller]
fn assert_same(found: &[DVec3], expected: &[DVec3]) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.distance(*expected) < 1e-5, "{found} for {expected}");
    }
}

#[test]
fn each_format_has_the_vertices_where_the_simulation_has_them() {
    let sandbox = Sandbox::new();
    let mut expected = simulated_gem(&sandbox, 0.4).pop().unwrap();
    for name in ["f.obj", "clip.usda", "clip.pc2"] {
        bake(&sandbox, &format!("-o {name} --body gem --start 0.2 --seconds 0.3 --fps 10"));
    }
    assert_same(&obj_vertices(&sandbox.read("f_0002.obj")), &expected);
    assert!(sandbox.path("f_0003.obj").exists() && !sandbox.path("f_0004.obj").exists());
    assert_says(&sandbox.read("f.mtl"), &["map_Kd f_texture1.png"]);

    let usda = sandbox.read("clip.usda");
    let samples = usda.split_once("points.timeSamples").unwrap().1;
    let frame = samples.lines().find_map(|line| line.trim().strip_prefix("2:"));
    assert_same(&numbers(frame.unwrap()), &expected);

    // No face uses the third vertex, so the cache and its OBJ leave it out.
    expected.remove(2);
    let cache = fs::read(sandbox.path("clip.pc2")).unwrap();
    let point = |bytes| bytemuck::pod_read_unaligned::<Vec3>(bytes).as_dvec3();
    let points: Vec<DVec3> = cache[32..].chunks(12).map(point).collect();
    assert_eq!(points.len(), 4 * 6);
    assert_same(&points[..6], &obj_vertices(&sandbox.read("clip.obj")));
    assert_same(&points[12..18], &expected);
}

#[test]
fn usd_points_have_widths_and_the_size_is_printed() {
    let sandbox = Sandbox::with_scene("[[body]]\nshape = { points = [[0, 0, 0], [1, 0, 0]] }\nradius = 0.25");
    let said = sandbox.wobble(&["bake", "scene.toml", "-o", "a.usda", "--seconds", "0.1"]).stderr;
    let usda = sandbox.read("a.usda");
    assert_says(&usda, &["float[] widths = [0.5, 0.5]", "0: [(-0.25, -0.25, -0.25), (1.25, 0.25, 0.25)]"]);
    assert_says(&said, &[&format!("wrote a.usda: {:.2} kB in 1 file", usda.len() as f64 / 1e3)]);
}

#[test]
fn a_frame_between_two_steps_blends_them() {
    let sandbox = Sandbox::new();
    let steps = simulated_gem(&sandbox, 0.05);
    bake(&sandbox, "-o f#.obj --body gem --seconds 0.05 --fps 240");
    let blend = steps[1].iter().zip(&steps[2]).map(|(a, b)| a.lerp(*b, 0.25));
    assert_same(&obj_vertices(&sandbox.read("f5.obj")), &blend.collect::<Vec<_>>());
}

#[test]
fn a_loop_keeps_its_start_and_its_speed_across_the_seam() {
    let sandbox = Sandbox::new();
    let steps = simulated_gem(&sandbox, 0.5);
    bake(&sandbox, "-o f#.obj --body gem --start 0.5 --seconds 0.5 --fps 60 --loop=0.4");
    let frame = |frame: u32| obj_vertices(&sandbox.read(&format!("f{frame}.obj")));
    assert_same(&frame(0), &steps[30]);
    assert_same(&frame(30), &steps[30]);
    let speed = center(&steps[30]).distance(center(&steps[29]));
    assert!(center(&frame(29)).distance(center(&steps[29])) < 0.5 * speed);
}

#[test]
#[ignore = "slow"]
fn a_body_kept_in_place_loses_only_the_travel_asked_for() {
    let sandbox = Sandbox::new();
    let steps = simulated_gem(&sandbox, 0.2);
    let (start, end) = (center(&steps[0]), center(&steps[12]));
    for (option, goal) in [("--in-place", start), ("--in-place=horizontal", start.with_y(end.y))] {
        bake(&sandbox, &format!("-o f#.obj --body gem --seconds 0.2 --fps 5 {option}"));
        let expected: Vec<DVec3> = steps[12].iter().map(|v| v - end + goal).collect();
        assert_same(&obj_vertices(&sandbox.read("f1.obj")), &expected);
    }
}

#[test]
fn a_name_with_quotes_and_a_backslash_stays_a_name() {
    let sandbox = Sandbox::new();
    for name in ["f.obj", "clip.usda", "clip.glb"] {
        bake(&sandbox, &format!("-o {name} --seconds 0.1 --fps 10"));
    }
    assert_says(&sandbox.read("f_0000.obj"), &["\no 1__flag_____é\n"]);
    assert_says(&sandbox.read("clip.usda"), &[r#"displayName = "1 \"flag\" \\ #é""#]);
    let glb = gltf::Gltf::from_slice(&fs::read(sandbox.path("clip.glb")).unwrap()).unwrap();
    let names: Vec<_> = glb.nodes().filter_map(|node| node.name()).collect();
    assert_eq!(names, ["gem", "1 \"flag\" \\ #é", "beads"]);
}

#[test]
fn more_than_256_targets_warn_and_fitting_reports_its_error() {
    let sandbox = Sandbox::new();
    let long = "-o clip.glb --body gem --seconds 0.5 --fps 600";
    assert_says(&bake(&sandbox, long).stderr, &["warning", "300", "--targets 256"]);
    let errors = [3, 24].map(|targets| {
        let said = bake(&sandbox, &format!("{long} --targets {targets}")).stderr;
        assert!(!said.contains("256"), "{said}");
        let glb = gltf::Gltf::from_slice(&fs::read(sandbox.path("clip.glb")).unwrap()).unwrap();
        let part = glb.meshes().next().unwrap().primitives().next().unwrap();
        assert!((2..=targets).contains(&part.morph_targets().len()));
        let figure = said.split_once("worst error ").unwrap().1.split(' ').next();
        figure.unwrap().parse::<f64>().unwrap()
    });
    assert!(errors[1] < 0.1 && errors[0] > errors[1], "{errors:?} mm");
}

#[test]
fn a_point_cache_replaces_its_own_obj_but_not_the_users() {
    let sandbox = Sandbox::new();
    let options = "-o model.pc2 --body gem --seconds 0.1";
    bake(&sandbox, options);
    bake(&sandbox, options);
    let cache = fs::read(sandbox.path("model.pc2")).unwrap();
    sandbox.write("model.obj", "v 1 2 3");
    assert_says(&sandbox.refusal(&arguments(options)), &["model.obj", "another name"]);
    assert_eq!(sandbox.read("model.obj"), "v 1 2 3");
    assert_eq!(fs::read(sandbox.path("model.pc2")).unwrap(), cache);
}

#[test]
fn mistaken_options_are_refused_with_a_remedy() {
    let sandbox = Sandbox::new();
    for (options, words) in [
        ("-o a.fbx", [".glb", ".usda"]),
        ("-o a.glb --body gen", ["gen", "gem"]),
        ("-o a.usda --targets 8", ["--targets", ".glb"]),
        ("-o a.glb --seconds 1 --loop=2", ["--loop", "--seconds"]),
        ("-o a.glb --seconds 9000", ["GB", "--targets"]),
        ("-o a.pc2", ["beads", "--body"]),
    ] {
        assert_says(&sandbox.refusal(&arguments(options)), &words);
    }
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

const CHANGING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/readers/changing.toml");

fn changing(options: &str) -> Vec<&str> {
    ["bake", CHANGING].into_iter().chain(options.split(' ')).collect()
}

/// The names of the objects in `f0.obj` and the frames after it.
fn obj_objects(sandbox: &Sandbox) -> Vec<String> {
    let texts = (0..).map_while(|frame| fs::read_to_string(sandbox.path(format!("f{frame}.obj"))).ok());
    texts.map(|text| text.lines().filter_map(|line| line.strip_prefix("o ")).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn an_obj_has_only_what_is_there_in_its_frame() {
    let sandbox = Sandbox::new();
    sandbox.wobble(&changing("-o f#.obj --seconds 0.4 --fps 10 --colliders"));
    let expected = ["", "drop_1 hat_1", "drop_1 hat_1 gate", "drop_1 drop_2 hat_1 hat_2 gate", "drop_2 hat_2"];
    assert_eq!(obj_objects(&sandbox), expected);
    let last = sandbox.run(CHANGING, 0.4, 99).frames.pop().unwrap();
    let simulated = ["bodies", "skins"].map(|list| vectors(&last[list][0]["vertices"]));
    assert_same(&obj_vertices(&sandbox.read("f4.obj")), &simulated.concat());
}

#[test]
fn a_tables_name_picks_its_copies_and_a_copys_name_picks_one() {
    for (name, expected) in [("drop", "drop_1 drop_2 hat_1 hat_2"), ("drop_2", "drop_2 hat_2"), ("hat", "hat_1 hat_2")]
    {
        let sandbox = Sandbox::new();
        sandbox.wobble(&changing(&format!("-o f#.obj --start 0.3 --seconds 0.1 --fps 10 --body {name}")));
        assert_eq!(obj_objects(&sandbox)[0], expected);
    }
}

#[test]
fn between_two_steps_a_body_is_there_if_it_was_after_the_first() {
    let sandbox = Sandbox::new();
    sandbox.wobble(&changing("-o f#.obj --start 0.095 --seconds 0.4 --fps 10 --body drop_1"));
    assert_eq!(obj_objects(&sandbox), ["", "drop_1 hat_1", "drop_1 hat_1", "drop_1 hat_1", ""]);
}

#[test]
fn usd_hides_what_is_absent_and_a_point_cache_shrinks_it_to_a_point() {
    let sandbox = Sandbox::new();
    for name in ["clip.usda", "clip.pc2", "f#.obj"] {
        sandbox.wobble(&changing(&format!("-o {name} --seconds 0.5 --fps 10 --body hat_1")));
    }
    let usda = sandbox.read("clip.usda").split_whitespace().collect::<Vec<_>>().join(" ");
    assert_says(&usda, &[r#"visibility.timeSamples = { 0: "invisible", 1: "inherited", 4: "invisible", }"#]);

    let [first, last] = ["f1.obj", "f3.obj"].map(|name| obj_vertices(&sandbox.read(name)));
    assert_same(&obj_vertices(&sandbox.read("clip.obj")), &first);
    let cache = fs::read(sandbox.path("clip.pc2")).unwrap();
    let point = |bytes| bytemuck::pod_read_unaligned::<Vec3>(bytes).as_dvec3();
    let points: Vec<DVec3> = cache[32..].chunks(12).map(point).collect();
    let frames: Vec<&[DVec3]> = points.chunks(first.len()).collect();
    assert_eq!(frames.len(), 6);
    assert_same(frames[0], &vec![center(&first); first.len()]);
    assert_same(frames[3], &last);
    assert_same(frames[5], &vec![center(&last); first.len()]);
}

#[test]
fn a_glb_spends_no_targets_on_the_frames_that_lack_a_body() {
    let sandbox = Sandbox::new();
    sandbox.wobble(&changing("-o clip.glb --seconds 0.5 --fps 10"));
    let glb = gltf::Gltf::from_slice(&fs::read(sandbox.path("clip.glb")).unwrap()).unwrap();
    let targets = |mesh: gltf::Mesh| mesh.primitives().next().unwrap().morph_targets().len();
    // The third drop is there for only the last frame, and the late body is left out.
    assert_eq!(glb.meshes().map(targets).collect::<Vec<_>>(), [2, 2, 0, 2, 2, 0]);
    assert!(glb.nodes().all(|node| node.transform().decomposed().2 == [0.0; 3]));

    // So the fit is as good as that of a clip which holds only the frames that have the body.
    let [whole, cut] = ["--seconds 1", "--start 0.1 --seconds 0.2833"].map(|span| {
        sandbox.wobble(&changing(&format!("-o clip.glb {span} --fps 60 --targets 2 --body drop_1"))).stderr
    });
    assert_says(&whole, &["\"drop_1\": worst error"]);
    assert_eq!(whole.split("wrote").next(), cut.split("wrote").next());
}

#[test]
fn a_loop_ends_with_the_things_that_it_starts_with() {
    let sandbox = Sandbox::new();
    sandbox.wobble(&changing("-o f#.obj --start 0.2 --seconds 0.5 --fps 10 --loop=0.2 --body hat"));
    assert_eq!(obj_objects(&sandbox), ["hat_1", "hat_1 hat_2", "hat_2", "hat_2 hat_3", "hat_1", "hat_1"]);
    assert_same(&obj_vertices(&sandbox.read("f5.obj")), &obj_vertices(&sandbox.read("f0.obj")));
}

#[test]
fn a_late_body_is_kept_in_the_place_where_it_appears() {
    let sandbox = Sandbox::new();
    sandbox.wobble(&changing("-o f#.obj --seconds 0.5 --fps 10 --in-place --body hat_2"));
    let [first, last] = ["f3.obj", "f5.obj"].map(|name| center(&obj_vertices(&sandbox.read(name))));
    assert_same(&[last], &[first]);
    assert!((first.x - 1.0).abs() < 1e-5, "{first}");
}

#[test]
fn a_clip_that_would_not_show_what_was_asked_for_is_refused() {
    let sandbox = Sandbox::new();
    for (options, words) in [
        ("-o a.glb --body drop --body late", ["\"late\" is not there", "--start"]),
        ("-o a.glb --start 1", ["no visible body", "--start"]),
        ("-o a.glb --body drop_4", ["drop_4", "`drop`"]),
    ] {
        assert_says(&sandbox.refusal(&changing(options)), &words);
    }
}
