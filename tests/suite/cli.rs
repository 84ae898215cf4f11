//! The commands that need no adapter.

use crate::harness::{Sandbox, assert_says};

#[test]
fn help_has_examples() {
    let help = Sandbox::new().wobble(&["--help"]).stdout;
    assert_says(&help, &["Jelly, cloth", "Examples:", "--set", "--backend", "--adapter"]);
}

#[test]
fn a_misspelt_command_gets_a_suggestion() {
    let message = Sandbox::new().refusal(&["exampels", "--seconds", "1"]);
    assert_says(&message, &["`wobble examples`"]);
}

#[test]
fn every_example_is_listed_with_a_description_and_can_be_copied() {
    let sandbox = Sandbox::new();
    let listing = sandbox.wobble(&["examples"]).stdout;
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenes");
    assert_eq!(listing.lines().count(), std::fs::read_dir(folder).unwrap().count());
    for line in listing.lines() {
        let (name, description) = line.split_once(' ').unwrap();
        assert!(description.trim().ends_with('.'), "{line}");
        sandbox.wobble(&["new", name]);
        assert!(!sandbox.read(&format!("{name}.toml")).contains("\"../"));
        wobble::Scene::load(sandbox.path(format!("{name}.toml"))).unwrap();
    }
}

#[test]
fn new_never_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.write("staircase.toml", "mine");
    assert_says(&sandbox.refusal(&["new", "staircase"]), &["staircase.toml exists"]);
    assert_eq!(sandbox.read("staircase.toml"), "mine");
    assert!(!sandbox.path("meshes").exists());

    sandbox.write("meshes/gummy-bear.obj", "my bear");
    assert_says(&sandbox.refusal(&["new", "staircase", "other.toml"]), &["gummy-bear.obj exists"]);
    assert_eq!(sandbox.read("meshes/gummy-bear.obj"), "my bear");
    assert!(!sandbox.path("other.toml").exists());

    sandbox.wobble(&["new", "staircase", "copy"]);
    assert!(sandbox.path("copy/meshes/gummy-bear.obj").is_file());
    assert_says(&sandbox.refusal(&["new", "stairs"]), &["did you mean `staircase`"]);
}

#[test]
fn the_schema_is_json_with_units_defaults_and_ranges() {
    let schema: serde_json::Value = serde_json::from_str(&Sandbox::new().wobble(&["schema"]).stdout).unwrap();
    let world = &schema["$defs"]["World"];
    assert_eq!(world["additionalProperties"], false);
    let air = &world["properties"]["air_density"];
    assert_eq!((&air["default"], &air["minimum"]), (&1.2.into(), &0.into()));
    assert_says(air["description"].as_str().unwrap(), &["kg/m³"]);
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_says(&Sandbox::new().wobble(&["completions", shell]).stdout, &["examples", "adapter"]);
    }
}
