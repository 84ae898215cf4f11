use proptest::prelude::*;

use super::{CUBE, Scene, assert_refused, scene};

const POINTS: &str = "[[body]]\nname = \"p\"\nshape = { points = [[0, 0, 0], [1, 0, 0]] }\n";
const FLAT: &str = "[world]\ndimensions = 2\n[[body]]\n";

/// Each line of `cases` is `text to append => words | of the | message`; `;` is a line break.
#[track_caller]
fn assert_all_refused(start: &str, cases: &str) {
    for case in cases.trim().lines() {
        let (text, words) = case.trim().split_once(" => ").unwrap();
        let text = format!("{start}{}\n", text.replace("; ", "\n"));
        assert_refused(Scene::parse(&text), &words.split(" | ").collect::<Vec<_>>());
    }
}

#[test]
fn a_message_shows_the_file_line_key_and_a_suggestion() {
    let error = Scene::parse(&format!("{CUBE}positon = [0, 1, 0]\n")).unwrap_err();
    let expected =
        ["scene:4: cube.positon: unknown key; did you mean `position`?", "  4 | positon = [0, 1, 0]", "    | ^^^^^^^"];
    assert_eq!(error.to_string(), expected.join("\n"));
}

#[test]
fn wrong_keys_types_and_ranges_are_named() {
    assert_all_refused(
        CUBE,
        r##"
        position = "up" => :4: cube.position | expected [x, y, z]
        position = [0, 1] => dimensions = 2
        position = [0, nan, 0] => cube.position.1 | finite
        friction = inf => cube.friction | finite
        friction = "0.5" => no quotes
        material = { young = -5 } => :4: cube.material.young | at least 0.001, not -5
        material = { poisson = 0.5 } => at most 0.499
        material = "jely" => did you mean `jelly`
        young = 5 => belongs in a body's `material
        gravity = [0, 0, 0] => belongs under `[world]`
        resolution = 100000 => cube.resolution | at most 4096
        resolution = 2.5 => a whole number
        velocity = [1e8, 0, 0] => cube.velocity | at most
        scale = [1, 0, 1] => cube.scale | at least
        colour = "red" => did you mean `color`
        color = "rde" => did you mean `red`
        color = "#12345" => six hex digits
        color = [255, 0, 0] => divide by 255
        pin = { indices = [0] } => square brackets
        pin = [{ indices = [-1] }] => cube.pin.0.indices.0 | at least 0
        [collider]; shape = "plane" => `[[collider]]`
        [[world]] => `[world]`
        [[collider]] => :4: | `shape` is missing
        [[collider]]; shape = "sphere" => { sphere = ... }
        [[collider]]; shape = "rock.obj" => { mesh = "rock.obj" }
        [[collider]]; shape = { shpere = 1 } => did you mean `sphere`
        [[collider]]; shape = { sphere = 1, box = [1, 1, 1] } => exactly one key
        [[collider]]; shape = { box = [1, 0, 1] } => collider1.shape.box | at least
        [[collider]]; shape = { capsule = { radius = 1, height = 1 } } => twice `radius`
        [world]; substeps = "atuo" => did you mean `auto`
        [world]; substeps = 0 => world.substeps | at least 1
        [world]; dimensions = 4 => world.dimensions | at most 3
        [world]; bounds = { min = [0, 0, 0], max = [1, 0, 1] } => below `max`
    "##,
    );
}

#[test]
fn keys_that_would_do_nothing_are_refused() {
    assert_all_refused(
        CUBE,
        r#"
        inflation = 2 => cube.inflation | only for balloons
        kind = "cloth"; material = { young = 1e5 } => does nothing to a cloth | stretch_stiffness
        kind = "rope" => cannot be a rope
        kind = "balloon"; inflation = 2; pressure = 9 => cube.pressure | with `inflation`
        size = 1; scale = 2 => with `size`
        up = "z" => mesh files
        fill = false => flat scenes
        pin = [{ group = "feet" }] => mesh file
        pin = [{ min = [0, 0, 0] }] => `min` and `max`
        [[collider]]; shape = { circle = 1 } => dimensions = 2
        [[collider]]; shape = { rope = {} } => only for a [[body]]
        [[body]]; shape = "plane" => for colliders
    "#,
    );
    assert_all_refused(
        POINTS,
        r#"
        masses = [1, 2, 3] => 3 values for 2 points
        masses = 0 => p.masses | at least
        springs = [{ ends = [0, 2] }] => p.springs.0.ends | no point 2
        springs = [{ ends = [1, 1] }] => same point
        springs = [{ ends = [0, 1], damping = 1, drag = 0.1 }] => with `damping`
        pin = [{ indices = [5] }] => no point 5
    "#,
    );
    assert_all_refused(
        FLAT,
        r#"
        shape = { sphere = 1 } => use `circle`
        shape = { box = [1, 1, 1] } => expected [x, y]
        shape = { circle = 1 }; rotation = [0, 0, 9] => one angle
        shape = { text = { string = "a", depth = 1 } } => no depth
    "#,
    );
}

#[test]
fn names_are_unique_and_references_exist() {
    assert_all_refused(
        CUBE,
        r#"
        [[collider]]; name = "cube"; shape = "plane" => :5: | used twice
        [[collider]]; name = "world"; shape = "plane" => collider.0.name | reserved
        [[collider]]; name = " "; shape = "plane" => blank
        [[collider]]; name = "a"; shape = "plane"; parent = "a" => lead back
        [camera]; follow = "cub" => camera.follow | did you mean `cube`
        touches = ["red"] => no contact group is called "red"
        pin = [{ region = "top" }] => no region
        regions = [{ name = "a", region = "a" }] => listed before
        [[skin]]; body = "ball"; shape = { sphere = 1 } => no body is called "ball"
        [[attachment]]; body = "cube"; to = "cube" => to itself
        [[attachment]]; body = "cube"; to = "wall" => no body or collider
        [[attachment]]; body = "cube"; to = [0, 1] => expected [x, y, z]
        [[probe]]; body = "cube" => exactly one
        [[probe]]; body = "cube"; pin = 0 => no pin 0
    "#,
    );
    let groups = (0..32).map(|i| format!("[[collider]]\nshape = 'plane'\ngroup = 'g{i}'\n"));
    let text = CUBE.to_owned() + &groups.collect::<String>();
    assert_refused(Scene::parse(&text), &["32 groups"]);
}

#[test]
fn broken_syntax_gets_its_likely_cause() {
    assert_all_refused(
        CUBE,
        r#"
        position = [0, 1 => scene:4: not valid TOML
        material = “jelly” => straight quotes
        ``` => Markdown
        friction = 0,5 => decimal point
        color = #ff0000 => in quotes
        [[collider]]; shape = { mesh = "C:\models\rock.obj" } => single quotes
    "#,
    );
}

#[test]
fn a_newer_format_is_refused_before_its_new_keys() {
    assert_refused(Scene::parse("format = 2\nfluid = 1\n"), &["scene:1", "newer wobble"]);
    assert_refused(Scene::parse(""), &["no body"]);
}

#[test]
fn default_names_avoid_those_that_are_given() {
    let plane = "[[collider]]\nshape = 'plane'\n";
    let ball = "[[body]]\nshape = { sphere = 1 }\n";
    let scene = scene(&format!("{plane}{plane}{ball}{ball}name = 'body1'\n"));
    let colliders = scene.colliders.iter().map(|collider| &collider.name);
    let names: Vec<_> = colliders.chain(scene.bodies.iter().map(|body| &body.name)).collect();
    assert_eq!(names, ["floor", "collider2", "body2", "body1"]);
}

#[test]
fn a_missing_file_suggests_a_neighbour_or_an_example() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("jelly.toml"), CUBE).unwrap();
    assert_refused(Scene::load(folder.path().join("jely.toml")), &["jelly.toml`?"]);
    assert_refused(Scene::load(folder.path().join("staircase.toml")), &["example `staircase`"]);
    assert_refused(Scene::load(folder.path()), &["a folder"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_scene_never_panics(
        at in any::<prop::sample::Index>(),
        removed in 0..12usize,
        inserted in "[-\\[\\]{}=.,\"' \n0-9é#a]{0,4}|nan|1e300|\\[\\]|\\{\\}",
    ) {
        let mut text: Vec<char> = super::format::SPELT_OUT.chars().collect();
        let start = at.index(text.len() - removed);
        text.splice(start..start + removed, inserted.chars());
        if let Err(error) = Scene::parse(&String::from_iter(text)) {
            prop_assert!(error.to_string().starts_with("scene"));
        }
    }
}
