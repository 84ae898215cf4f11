//! What the solver cannot do, it says: beforehand where that can be known, and otherwise as it happens.

use super::{PLATE, WEIGHTLESS, play};
use crate::harness::{Sandbox, assert_says};

fn check(text: &str) -> String {
    Sandbox::with_scene(text).wobble(&["check", "scene.toml"]).stderr
}

#[test]
fn check_names_a_pressure_that_the_skin_cannot_hold() {
    // Laplace's law gives out at 1000 N/m over 0.4 m.
    let balloon = "[[body]]\nname = 'tyre'\nkind = 'balloon'\nshape.sphere = 0.2\nmaterial.stretch_stiffness = 1000\n";
    assert_eq!(check(&format!("{balloon}pressure = 2300")), "");
    assert_says(
        &check(&format!("{balloon}pressure = 2700")),
        &["warning", "\"tyre\"", "2700 Pa", "`stretch_stiffness`"],
    );
    let track = "[[animate]]\ntarget = 'tyre.pressure'\ntimes = [0, 9]\nvalues = [0, 5000]";
    assert_says(&check(&format!("{balloon}pressure = 10\n{track}")), &["5000 Pa"]);
}

#[test]
fn check_names_a_load_that_overstretches_a_rope_and_lets_two_ropes_share_it() {
    // Each has an E A of 314 N, and 20 kg would stretch one by 62%.
    let rope = |name: &str| {
        format!(
            "[[body]]\nname = '{name}'\nshape.rope = {{ points = [[0, 1, 0], [0, 0, 0]], radius = 0.01 }}
            resolution = 4\nmaterial.young = 1e6\npin = [{{ indices = [0] }}]
            [[attachment]]\nbody = '{name}'\nindices = [4]\nto = 'load'\n"
        )
    };
    let load = "[[body]]\nname = 'load'\nshape.box = [0.2, 0.2, 0.2]\nmaterial = { young = 1e5, density = 2500 }\n";
    assert_says(&check(&format!("{load}{}", rope("cord"))), &["warning", "20.0 kg", "\"cord\"", "young = "]);
    assert_eq!(check(&format!("{load}{}{}", rope("cord"), rope("twine"))), "");
}

#[test]
fn a_body_that_gives_way_is_named_once_with_the_time_and_the_remedy() {
    let cube = "[[body]]\nname = 'shot'\nshape.box = [0.1, 0.1, 0.1]\nresolution = 3\nposition = [0, 0.2, 0]";
    let throw = "velocity = [3, -30, 0]\nrotation = [9, 0, 20]";
    let run = play(&format!("{WEIGHTLESS}max_refinement = 1\n{PLATE}{cube}\n{throw}"), 0.2);
    let said: Vec<&String> = run.warnings.iter().filter(|warning| warning.contains("inside out")).collect();
    assert_eq!(said.len(), 1, "{:?}", run.warnings);
    assert_says(said[0], &["\"shot\"", "at 0.017 s", "`world.max_refinement`"]);
    play(&format!("{WEIGHTLESS}{PLATE}{cube}\n{throw}"), 0.2).assert_quiet();
}

#[test]
fn cloths_that_pins_keep_through_each_other_are_named() {
    let sheet = |name: &str| format!("[[body]]\nname = '{name}'\nshape.sheet = [1, 1]\nresolution = 3\npin = [{{}}]\n");
    let run = play(&format!("{}{}rotation = [70, 20, 0]\nposition = [0.05, 0.1, 0]", sheet("one"), sheet("two")), 2.2);
    assert_says(&run.warnings.concat(), &["\"one\" started through \"two\"", "move them apart"]);
}
