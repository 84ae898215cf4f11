//! `check`, `run` and `info`: what they print, and how they end.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use glam::DVec3;
use serde_json::Value;

use crate::harness::{Run, Sandbox, assert_says, number, run, vector, vectors};

const FALLING: &str = "
[world]
air_density = 0

[[body]]
name = 'cube'
shape = { box = [0.5, 0.5, 0.5] }
resolution = 2
material = { density = 1000 }
regions = [{ name = 'top', min = [-1, 0.2, -1], max = [1, 1, 1] }]

[[probe]]
name = 'corner'
body = 'cube'
particle = 0
";

#[test]
fn check_needs_no_adapter_and_gives_mass_and_counts() {
    let sandbox = Sandbox::with_scene(FALLING);
    let outcome = sandbox.wobble(&["check", "scene.toml", "--adapter", "no such device"]);
    assert_says(&outcome.stdout, &["27 particles", "cube", "solid", "125 kg", "Hz", "probes: corner"]);
    let heavier = sandbox.wobble(&["check", "scene.toml", "--set", "cube.material.density=2000"]);
    assert_says(&heavier.stdout, &["250 kg"]);
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::with_scene(FALLING);
    let clean = sandbox.wobble(&["check", "scene.toml"]).stdout;
    let windows = format!("\u{feff}{}", FALLING.replace('\n', "\r\n"));
    let spellings: [Vec<u8>; 4] = [
        windows.clone().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        FALLING.replace('\n', "\r").into(),
        [b"# gel\xe9e", FALLING.as_bytes()].concat(),
    ];
    for bytes in spellings {
        sandbox.write("scene.toml", bytes);
        assert_eq!(sandbox.wobble(&["check", "scene.toml"]).stdout, clean);
    }
}

#[test]
fn meshes_are_found_beside_the_scene_or_given_bare() {
    let sandbox = Sandbox::new();
    sandbox.wobble(&["new", "staircase", "far/away"]);
    let scene = sandbox.wobble(&["check", "far/away/staircase.toml"]);
    assert_says(&scene.stdout, &["mesh of bear", "closed"]);
    let bare = sandbox.wobble(&["check", "far/away/meshes/gummy-bear.obj"]);
    assert_says(&bare.stdout, &["mesh of mesh", "stairs"]);
}

#[test]
fn bad_arguments_are_bad_input() {
    let sandbox = Sandbox::with_scene(&FALLING.replace("resolution", "resolutoin"));
    let cases: [(&[&str], &str); 7] = [
        (&["check", "scene.toml"], "error: scene.toml:8: cube.resolutoin"),
        (&["check", "absent.toml"], "absent.toml: no such file"),
        (&["run", "shear", "--seconds", "-1"], "number of seconds"),
        (&["run", "shear", "--seconds", "nan"], "number of seconds"),
        (&["run", "shear", "--every", "0"], "--every"),
        (&["run", "shear", "--full"], "--json"),
        (&["--set", "world.settle=1", "check", "shear", "--set", "world.settle=2"], "every --set"),
    ];
    for (args, words) in cases {
        assert_says(&sandbox.refusal(args), &[words]);
    }
}

#[test]
fn json_has_the_start_every_nth_frame_and_the_last() {
    let run = run(FALLING, 0.25, 6);
    let frames: Vec<f64> = run.times().iter().map(|time| (time * 60.0).round()).collect();
    assert_eq!(frames, [0.0, 6.0, 12.0, 15.0]);
    assert_eq!(run.stderr, "");
    assert!((vector(&run.last(0)["velocity"]).y + 9.81 * 0.25).abs() < 1e-3);
    assert_eq!(vectors(&run.last(0)["particles"]).len(), 27);
    assert_eq!(run.last(0)["regions"][0]["name"], "top");
    assert_eq!(run.frames[0]["probes"][0]["name"], "corner");
    for key in ["masses", "springs", "triangles"] {
        assert!(run.first(0)[key].is_array() && run.last(0).get(key).is_none(), "{key}");
    }
}

#[test]
fn json_keeps_small_distances_far_from_the_origin() {
    let run = run("[[body]]\nshape = { points = [[0, 0, 0], [1e-5, 0, 0]] }\nposition = [1000, 0, 0]", 0.0, 1);
    let particles = vectors(&run.first(0)["particles"]);
    assert!((particles[1] - particles[0]).abs_diff_eq(DVec3::X * 1e-5, 1e-7), "{particles:?}");
}

#[test]
fn a_flat_scene_prints_two_numbers_a_vector_and_its_area() {
    let run = run("world.dimensions = 2\n[[body]]\nshape = { box = [1, 2] }\nresolution = 2", 0.0, 1);
    let body = run.first(0);
    for vector in [&body["center"], &body["bounds"]["min"], &body["vertices"][0]] {
        assert_eq!(vector.as_array().unwrap().len(), 2);
    }
    assert!((number(&body["area"]) - 2.0).abs() < 1e-4);
}

#[test]
fn csv_agrees_with_json_and_keeps_names_as_text() {
    let sandbox = Sandbox::with_scene(&FALLING.replace("'cube'", "'=SUM(1,\"2\");@x'"));
    let args = ["run", "scene.toml", "--seconds", "0.1", "--every", "3"];
    let json = Run::from(sandbox.wobble(&[&args[..], &["--json"]].concat()));
    assert!(json.last(0).get("particles").is_none());
    let text = sandbox.wobble(&[&args[..], &["--csv"]].concat()).stdout;
    let mut table = csv::Reader::from_reader(text.as_bytes());
    let headings = table.headers().unwrap().clone();
    let column = headings.iter().position(|h| h == "'=SUM(1,\"2\");'@x.center.y").unwrap();
    assert!(headings.iter().any(|heading| heading.starts_with("corner.")));
    let heights: Vec<f64> = table.records().map(|row| row.unwrap()[column].parse().unwrap()).collect();
    assert_eq!(heights.len(), 3);
    assert!((heights[2] - vector(&json.last(0)["center"]).y).abs() < 1e-12 && heights[2] < -0.04);
}

#[test]
fn no_two_csv_columns_have_one_heading() {
    let body = |name: &str| format!("[[body]]\nname = \"{name}\"\nshape = {{ points = [[0, 0, 0]] }}\n");
    let probe = "[[probe]]\nname = 'ball.center'\nbody = 'ball'\nparticle = 0";
    let sandbox = Sandbox::with_scene(&[body("ball"), body("=a"), body("'=a"), probe.into()].concat());
    let table = sandbox.wobble(&["run", "scene.toml", "--seconds", "0", "--csv"]).stdout;
    let headings: Vec<&str> = table.lines().next().unwrap().split(',').collect();
    assert_eq!(std::collections::BTreeSet::from_iter(&headings).len(), headings.len(), "{headings:?}");
    for heading in ["ball.center.x", "ball.center.x_2", "ball.center.vx", "'=a.mass", "'=a.mass_2"] {
        assert!(headings.contains(&heading), "{heading} in {headings:?}");
    }
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    for format in ["--json", "--csv"] {
        let sandbox = Sandbox::with_scene(FALLING);
        let mut command = sandbox.command(&["run", "scene.toml", "--seconds", "100000", format]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert_says(&first.unwrap().unwrap(), &["time"]);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
    }
}

#[test]
fn a_frozen_body_is_named_and_fails_the_run_while_the_rest_carry_on() {
    let burst = "
        [[body]]
        name = 'burst'
        kind = 'balloon'
        shape = { sphere = 0.1 }
        position = [5, 0, 0]
        resolution = 4
        pressure = 1e9
        material = { area_density = 1e-6, stretch_stiffness = 1e-6 }";
    let sandbox = Sandbox::with_scene(&format!("{FALLING}{burst}"));
    let outcome = sandbox.attempt(&["run", "scene.toml", "--seconds", "0.1", "--json"]);
    assert_eq!(outcome.status, Some(1), "{}", outcome.stderr);
    assert_says(&outcome.stderr, &["error: ", "frozen: burst"]);
    assert!(vector(&Run::from(outcome).last(0)["velocity"]).y < -0.9);
}

#[test]
fn overriding_an_animated_value_is_a_warning_on_stderr() {
    let track = "[[animate]]\ntarget = 'world.air_density'\ntimes = [0]\nvalues = [1]";
    let sandbox = Sandbox::with_scene(&format!("{FALLING}{track}"));
    let outcome = sandbox.wobble(&["check", "scene.toml", "--set", "world.air_density=2"]);
    assert!(outcome.stderr.starts_with("warning: ") && outcome.stderr.contains("animated"));
}

#[test]
fn info_marks_the_adapter_in_use_and_an_unknown_one_fails() {
    let sandbox = Sandbox::new();
    let listing = sandbox.wobble(&["info"]).stdout;
    assert_eq!(listing.lines().filter(|line| line.starts_with('*')).count(), 1, "{listing}");
    let outcome = sandbox.attempt(&["run", "springs", "--adapter", "no such device"]);
    assert!(matches!(outcome.status, Some(1 | 2)) && outcome.stdout.is_empty());
    assert_says(&outcome.stderr, &["no such device"]);
}

const CHANGING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/readers/changing.toml");

/// The names in a list of a JSON line, of those that have `key`.
fn names_with(list: &Value, key: &str) -> String {
    let items = list.as_array().unwrap().iter().filter(|item| item.get(key).is_some());
    items.map(|item| item["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The cells of the line of a printed table that starts with `name`.
fn row<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    let line = text.lines().find(|line| line.starts_with(name)).unwrap_or_else(|| panic!("no {name} in: {text}"));
    line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect()
}

#[test]
fn json_lists_what_is_there_and_gives_its_structure_once() {
    let frames = Sandbox::new().run(CHANGING, 0.8, 6).frames;
    let each = |list: &str, key: &str| frames.iter().map(|frame| names_with(&frame[list], key)).collect::<Vec<_>>();
    let present = ["", "drop_1", "drop_1", "drop_1 drop_2", "drop_2", "drop_2 drop_3", "drop_3", "drop_3", ""];
    let new = ["", "drop_1", "", "drop_2", "", "drop_3", "", "", ""];
    assert_eq!(each("bodies", "vertices"), present);
    for key in ["masses", "springs", "triangles"] {
        assert_eq!(each("bodies", key), new);
    }
    assert_eq!(each("skins", "vertices"), present.map(|names| names.replace("drop", "hat")));
    assert_eq!(each("skins", "triangles"), new.map(|names| names.replace("drop", "hat")));
    assert_eq!(each("probes", "x"), ["", "", "", "corner", "corner", "corner", "", "", ""]);
    assert!(vector(&frames[3]["bodies"][1]["center"]).distance(DVec3::new(1.0, 1.0, 0.0)) < 1e-5);
}

#[test]
fn csv_has_columns_for_all_that_will_come_and_leaves_them_empty_meanwhile() {
    let text = Sandbox::new().wobble(&["run", CHANGING, "--seconds", "0.6", "--every", "9", "--csv"]).stdout;
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    assert!(rows.iter().all(|row| row.len() == 1 + 3 * (11 + 7) + 11 + 6), "{text}");
    let column = |heading: &str| {
        let place = rows[0].iter().position(|known| *known == heading).unwrap();
        let rounded = |cell: &str| cell.parse().map_or(cell.into(), |value: f64| format!("{value:.2}"));
        rows[1..].iter().map(|row| rounded(row[place])).collect::<Vec<String>>()
    };
    assert_eq!(column("time"), ["0.00", "0.15", "0.30", "0.45", "0.60"]);
    assert_eq!(column("drop_1.mass"), ["", "8.00", "8.00", "", ""]);
    assert_eq!(column("drop_2.center.x"), ["", "", "1.00", "1.00", ""]);
    assert_eq!(column("drop_3.top.position.x"), ["", "", "", "", "2.00"]);
    assert_eq!(column("corner.x")[..3], ["", "", "0.90"]);
    assert_eq!(rows[1][1..].concat(), "");
    assert_eq!(column("late.volume").concat(), "");
}

#[test]
fn an_absent_probe_has_the_columns_that_it_will_fill() {
    let scene = "
        world = { dimensions = 2 }
        probe = [{ body = 'pair', particle = 1 }, { body = 'pair', spring = 0 }, { body = 'pair', pin = 0 }]
        [[body]]
        name = 'pair'
        shape = { points = [[0, 0], [0, -1]] }
        springs = [{ ends = [0, 1], stiffness = 200 }]
        pin = [{ indices = [0] }]";
    let sandbox = Sandbox::with_scene(scene);
    let [present, absent] = ["pair.spawn_at=0", "pair.spawn_at=1"]
        .map(|set| sandbox.wobble(&["run", "scene.toml", "--seconds", "0", "--csv", "--set", set]).stdout);
    assert_eq!(absent.lines().next(), present.lines().next());
    assert_says(&absent, &["pair.area", "probe1.vy", "probe2.force", "probe3.fy"]);
}

#[test]
fn the_summary_has_one_row_for_a_tables_copies() {
    let text = Sandbox::new().wobble(&["run", CHANGING, "--seconds", "0.3"]).stdout;
    let cells = row(&text, "drop");
    // One has just come, and the other has fallen for 0.2 s.
    assert_eq!(cells[..2], ["drop (2 of 3)", "16"]);
    assert!(cells[2].starts_with("[0.500, 0.90") && cells[3].starts_with("0.98"), "{text}");
    assert_says(&text, &["not there at the end: late\n"]);

    let text = Sandbox::new().wobble(&["run", CHANGING, "--seconds", "0.1"]).stdout;
    assert_eq!(row(&text, "drop")[4], "0.0064 (100.0%)");
}

#[test]
fn check_counts_the_copies_and_gives_each_table_one_row() {
    let text = Sandbox::new().wobble(&["check", CHANGING, "--set", "drop.repeat.count=300"]).stdout;
    assert_says(&text, &["2408 particles", "gate (box, from 0.2 to 0.4 s)", "hat (on drop, 300 copies, the first"]);
    assert_eq!(row(&text, "drop")[8..], ["300", "the first from 0.1 to 0.4 s, the last from 59.9 to 60.2 s"]);
    assert_eq!(row(&text, "late")[8..], ["1", "from 60 s"]);
    assert!(text.lines().count() < 12, "{text}");
}

#[test]
fn every_command_copes_with_a_world_that_has_no_body() {
    let sandbox = Sandbox::with_scene("[[collider]]\nname = 'floor'\nshape = 'plane'");
    let briefly = |words: &str| {
        let args = words.split(' ').chain(["scene.toml", "--seconds", "0.05"]);
        sandbox.wobble(&args.collect::<Vec<_>>()).stdout
    };
    assert_says(&sandbox.wobble(&["check", "scene.toml"]).stdout, &["0 particles", "floor (plane)"]);
    assert_says(&briefly("run"), &["3 frames"]);
    assert_eq!(briefly("run --every 3 --csv"), "time\n0.0\n0.05\n");
    assert_says(
        &briefly("run --json --full"),
        &[r#"{"time":0.05,"bodies":[],"skins":[],"characters":[],"probes":[],"contacts":[],"events":[]}"#],
    );
    assert_says(&briefly("bench --json"), &[r#""particles":0"#]);
    briefly("render -o clip.gif --size 32x32");
    briefly("bake --colliders -o f#.obj");
    assert_says(&sandbox.read("f0.obj"), &["\no floor\n"]);
    assert_says(&sandbox.refusal(&["bake", "scene.toml", "-o", "clip.glb"]), &["no body", "--colliders"]);
}

#[test]
fn the_schedule_can_be_chosen_and_is_reported() {
    let sandbox = Sandbox::with_scene(FALLING);
    for schedule in ["gpu", "software"] {
        assert_says(&sandbox.wobble(&["info", "--schedule", schedule]).stderr, &[&format!("the {schedule} schedule")]);
        let report = sandbox.wobble(&["bench", "scene.toml", "--seconds", "0", "--json", "--schedule", schedule]);
        assert_eq!(serde_json::from_str::<Value>(&report.stdout).unwrap()["schedule"], schedule);
    }
    assert_says(&sandbox.refusal(&["info", "--schedule", "fast"]), &["\"fast\"", "gpu or software"]);
}
