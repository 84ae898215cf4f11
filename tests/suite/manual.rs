//! Runs every scene and `wobble` command that the README and the pages in `docs/` show.
//!
//! Each page gets a folder of its own. A scene that starts with a comment such as `# jelly.toml` is
//! saved under that name, and one without a body, or without the hero that it names, is added to the page's last.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::devices::shared_setup;
use crate::harness::Sandbox;
use crate::trial::Trial;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// What `scene.toml` holds until a page shows a scene.
const FIRST_SCENE: &str = "[[body]]\nname = 'jelly'\nshape = { box = [0.2, 0.2, 0.2] }\nresolution = 2\n";

fn pages() -> Vec<PathBuf> {
    let folders = [ROOT.into(), Path::new(ROOT).join("docs")];
    let files = folders.into_iter().flat_map(|folder: PathBuf| folder.read_dir().unwrap());
    let paths = files.map(|file| file.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

/// The arguments of each `wobble` command in a block, as a shell splits them.
fn commands(block: &str, sandbox: &Sandbox) -> Vec<Vec<String>> {
    let block = block.replace("\\\n", " ");
    let is_ours = |line: &&str| line.split_whitespace().next() == Some("wobble") || line.contains("; do wobble ");
    let lines: Vec<&str> = block.lines().filter(is_ours).map(|line| line.split(" | ").next().unwrap()).collect();
    let script = format!("exec 3>&1\nwobble() {{ printf '%s\\t' wobble \"$@\" >&3; echo >&3; }}\n{}", lines.join("\n"));
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script]).current_dir(sandbox.path("")).env("HOME", sandbox.path(""));
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{script}\n{output:?}");
    let words = |line: &str| line.split_terminator('\t').skip(1).map(String::from).collect();
    String::from_utf8(output.stdout).unwrap().lines().map(words).collect()
}

/// Gives an option this value, whether or not it had one.
fn replace<'a>(args: &mut Vec<&'a str>, option: &'a str, value: &'a str) {
    match args.iter().position(|arg| *arg == option) {
        Some(place) => args[place + 1] = value,
        None => args.extend([option, value]),
    }
}

/// Runs a command for a few frames. A window is stood in for by a check of its scene.
fn run_briefly(mut args: Vec<&str>, sandbox: &Sandbox) {
    // Arguments are parsed in order, so a wrong one is refused before help is given.
    sandbox.wobble(&[&args, &["--help"][..]].concat());
    let first = args.first().copied().unwrap_or("staircase");
    let has_file = args.get(1).is_some_and(|arg| !arg.starts_with('-'));
    match first {
        // With no file it runs every benchmark.
        "bench" if !has_file => return,
        "run" | "bake" | "bench" => replace(&mut args, "--seconds", "0.15"),
        "render" => replace(&mut args, "--size", "64x48"),
        "check" | "new" | "examples" | "schema" | "info" | "completions" => {}
        _ if first.starts_with('-') => return,
        _ => args = vec!["check", first],
    }
    for (option, value) in [("--seconds", "0.15"), ("--at", "0.05"), ("--start", "0.05")] {
        if args.contains(&option) {
            replace(&mut args, option, value);
        }
    }
    sandbox.wobble(&args);
}

fn follow(page: &str) -> usize {
    let sandbox = Sandbox::with_scene(FIRST_SCENE);
    std::os::unix::fs::symlink(Path::new(ROOT).join("assets"), sandbox.path("assets")).unwrap();
    for name in ["model.obj", "bear.obj"] {
        sandbox.write(name, include_str!("../../assets/meshes/gummy-bear.obj"));
    }
    sandbox.write("hero.glb", include_bytes!("../../assets/meshes/runner.glb"));
    // One shader then serves all the scenes, each of which runs for only three frames.
    let mut setup = shared_setup();
    setup.every_feature = true;
    let (mut file, mut count) = ("scene.toml", 0);
    for (language, block) in page.split("```").skip(1).step_by(2).filter_map(|fenced| fenced.split_once('\n')) {
        if language == "toml" && !block.contains("[dependencies]") {
            let title = block.lines().next().and_then(|line| line.strip_prefix("# "));
            file = title.filter(|title| title.ends_with(".toml")).unwrap_or(file);
            let stands_alone =
                block.contains("[[character]]") || (block.contains("[[body]]") && !block.contains("hero"));
            let earlier = if stands_alone { String::new() } else { sandbox.read(file) };
            let scene = wobble::Scene::load(sandbox.write(file, earlier + block));
            let mut trial = Trial(scene.and_then(|scene| wobble::Simulation::start(&scene, &setup)).unwrap());
            trial.at(0.05);
            assert_eq!(trial.0.take_warnings(), [""; 0], "{block}");
            count += 1;
        } else if language == "sh" {
            for args in commands(block, &sandbox) {
                run_briefly(args.iter().map(String::as_str).collect(), &sandbox);
                count += 1;
            }
        }
    }
    count
}

#[test]
fn every_scene_and_command_in_the_manual_works() {
    let mut count = 0;
    for page in pages() {
        println!("{}", page.display());
        count += follow(&std::fs::read_to_string(page).unwrap());
    }
    assert!(count > 30, "only {count} were found");
}
