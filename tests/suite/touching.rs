//! What touches what: colliders of each shape, groups, thickness, skins, sensors and events.

use wobble::{Event, EventKind};

use crate::trial::*;

const FLOOR: &str = "collider = [{ shape = 'plane' }]";
/// One square, 1 m across, that faces up.
const SQUARE: (&str, &str) = ("square.obj", "v -0.5 0 -0.5\nv -0.5 0 0.5\nv 0.5 0 0.5\nv 0.5 0 -0.5\nf 1 2 3 4\n");

/// The kinds and times of the events between two things.
fn between(events: &[Event], names: [&str; 2]) -> Vec<(EventKind, f64)> {
    let theirs = events.iter().filter(|event| names.iter().all(|name| event.between.iter().any(|other| other == name)));
    theirs.map(|event| (event.kind, event.time)).collect()
}

/// Asserts that they met once, within a frame or two of falling the first distance, and parted
/// after the second.
#[track_caller]
fn assert_passed(events: &[Event], names: [&str; 2], distances: [f64; 2]) {
    let [(EventKind::Begin, met), (EventKind::End, parted)] = between(events, names)[..] else {
        panic!("{names:?} did not meet once in {events:?}");
    };
    for (time, distance) in [met, parted].into_iter().zip(distances) {
        assert_near(time, (2.0 * distance / GRAVITY).sqrt() + 0.01, 0.03);
    }
}

#[test]
fn a_body_rests_on_each_shape_of_collider() {
    // Each has its top at y = 0.
    let shapes = [
        "shape = { box = [0.5, 0.2, 0.5] }\nposition = [X, -0.1, 0]",
        "shape = { cylinder = { radius = 0.3, height = 0.2 } }\nposition = [X, -0.1, 0]",
        "shape = { cylinder = { radius = 0.3, height = 1 } }\nposition = [X, -0.3, 0]\nrotation = [90, 0, 0]",
        "shape = { capsule = { radius = 0.3, height = 1.5 } }\nposition = [X, -0.3, 0]\nrotation = [0, 0, 90]",
        "shape = { sphere = 0.5 }\nposition = [X, -0.5, 0]",
        "shape = { mesh = 'post.obj' }\nscale = [5, 1, 5]\nposition = [X, -0.4, 0]",
        "shape = { mesh = 'square.obj' }\nposition = [X, 0, 0]",
        "shape = { mesh = 'square.obj' }\nposition = [X, 0, 0]\nrotation = [180, 0, 0]",
    ];
    let pair = |(i, shape): (usize, &&str)| {
        format!("[[collider]]\n{shape}\n[[body]]\n{APART}\n{CUBE}\nposition = [X, 0.15, 0]\n")
            .replace('X', &(3 * i).to_string())
    };
    let scene: String = shapes.iter().enumerate().map(pair).collect();
    let end = Trial::with_files(
        &format!("world = {{ velocity_decay = 6 }}\n{scene}"),
        &[crate::parts::POST, &[SQUARE]].concat(),
    )
    .at(0.8);
    for (body, shape) in end.bodies.iter().zip(shapes) {
        assert!(
            (body.center.y - 0.096).abs() < 0.012 && body.velocity.length() < 0.03,
            "{} at {} on {shape}",
            body.center,
            body.velocity
        );
    }
}

#[test]
fn things_touch_only_when_each_allows_the_others_group() {
    let point =
        |keys| format!("[[body]]\nshape = {{ points = [[0, 0.2, 0]] }}\nradius = 0.05\nself_contact = false\n{keys}\n");
    let bodies = [
        "group = 'guest'\ntouches = ['ground']",
        "group = 'stranger'\ntouches = ['ground']",
        "group = 'guest'\ntouches = []",
    ];
    let floor = "collider = [{ shape = 'plane', group = 'ground', touches = ['guest'] }]\n";
    let end = Trial::new(&(floor.to_owned() + &bodies.map(point).concat())).at(0.5);
    assert_near(end.bodies[0].center.y, 0.05, 0.002);
    assert!(end.bodies[1..].iter().all(|body| body.center.y < -0.9));
}

#[test]
fn thickness_sets_how_far_off_a_cloth_lies() {
    let sheet = |thickness| {
        format!(
            "[[body]]\n{APART}\nshape = {{ sheet = [0.4, 0.4] }}\nresolution = 4\nposition = [0, 0.06, 0]\nthickness = {thickness}\n"
        )
    };
    let end = Trial::new(&format!("{FLOOR}\n{}{}", sheet(0.004), sheet(0.05))).at(0.5);
    assert_near(end.bodies[0].center.y, 0.002, 5e-4);
    assert_near(end.bodies[1].center.y, 0.025, 5e-4);
}

#[test]
fn a_solids_limb_rests_on_its_own_foot_unless_self_contact_is_off() {
    // A letter C, held by its lower arm.
    let clamp = |z: u32, self_contact: bool| {
        format!(
            "[[body]]\nself_contact = {self_contact}\nposition = [0, 0, {z}]\nresolution = 8
             material = {{ young = 3e4, poisson = 0.3, density = 1000, damping_ratio = 0.3 }}
             pin = [{{ min = [-1, -1, -9], max = [1, 0.001, 9] }}]
             regions = [{{ name = 'tip', min = [0.39, 0.14, -9], max = [1, 0.16, 9] }}]
             shape.polygon = {{ depth = 0.1, points = [[0, 0], [0.4, 0], [0.4, 0.05], [0.05, 0.05], [0.05, 0.15], [0.4, 0.15], [0.4, 0.2], [0, 0.2]] }}\n"
        )
    };
    let states = Trial::new(&(clamp(0, true) + &clamp(2, false))).until(0.5);
    let lowest_tip =
        |body: usize| lowest(&states.iter().map(|state| state.bodies[body].regions[0].position).collect::<Vec<_>>());
    assert_near(lowest_tip(0), 0.05, 0.015);
    assert!(lowest_tip(1) < 0.0, "{}", lowest_tip(1));
}

#[test]
fn a_colliding_skin_carries_its_body_by_each_binding() {
    // The skin is a sole under the cube. It touches the floor, and the cube itself does not.
    let walker = |(i, bind): (usize, &str)| {
        format!(
            "[[body]]\nname = 'cube{i}'\n{CUBE}\nposition = [0, 0.16, 0]\nself_contact = false\ntouches = []
             [[skin]]\nbody = 'cube{i}'\nshape = {{ mesh = 'square.obj' }}\nscale = 0.2\nposition = [0, 0.04, 0]
             group = 'soles'\ntouches = ['default']\nthickness = 0.002\n{bind}\n"
        )
    };
    let binds = [
        "collide = true",
        "collide = true\nbind = { nearest = 0.03 }",
        "collide = true\nbind = { indices = [0, 18, 20, 2] }",
        "",
    ];
    let scene: String = binds.into_iter().enumerate().map(walker).collect();
    let end = Trial::with_files(&format!("{FLOOR}\n{scene}"), &[SQUARE]).at(0.7);
    for (body, skin) in end.bodies.iter().zip(&end.skins).take(3) {
        assert_near(lowest(&skin.vertices), 0.001, 0.004);
        assert_near(body.center.y, 0.105, 0.025);
    }
    assert!(end.bodies[3].center.y < -1.0, "a skin that is only shown stops nothing");
}

#[test]
fn sensors_report_a_passage_and_stop_nothing() {
    let sensor = |(name, bind): (&str, &str)| {
        format!(
            "[[skin]]\nname = '{name}'\nbody = 'frame'\nshape = {{ mesh = 'square.obj' }}\nposition = [0, -1.1, 0]\nsensor = true\nthickness = 0.002\n{bind}\n"
        )
    };
    let skins =
        [("cells", ""), ("nearest", "bind = { nearest = 0.2 }"), ("listed", "bind = { indices = [0, 1, 2, 3] }")];
    let mut trial = Trial::with_files(
        &format!(
            "world = {{ air_density = 0 }}
             collider = [{{ name = 'gate', shape = {{ box = [1, 0.2, 1] }}, position = [0, -0.4, 0], sensor = true }}]
             [[body]]\nname = 'cube'\n{CUBE}\nself_contact = false
             [[body]]\nname = 'frame'\nshape = {{ box = [1, 0.1, 1] }}\nresolution = 1\nposition = [0, -1.1, 0]
             pin = [{{}}]\ntouches = []\nself_contact = false\n{}",
            skins.map(sensor).concat()
        ),
        &[SQUARE],
    );
    assert_near(trial.at(0.7).bodies[0].velocity.y, -0.7 * GRAVITY, 1e-3);
    let events = trial.0.take_events();
    assert_passed(&events, ["cube", "gate"], [0.2, 0.6]);
    for (name, _) in skins {
        assert_passed(&events, ["cube", name], [1.0, 1.2]);
    }
    assert!(events.is_sorted_by(|a, b| a.time <= b.time) && trial.0.take_events().is_empty());
}

#[test]
fn a_resting_contact_begins_once_and_ends_when_the_body_leaves() {
    let mut trial = Trial::new(&format!("{FLOOR}\n[[body]]\nname = 'cube'\n{APART}\n{CUBE}\nposition = [0, 0.102, 0]"));
    trial.at(1.0);
    let events = trial.0.take_events();
    assert!(matches!(between(&events, ["cube", "floor"])[..], [(EventKind::Begin, ..0.05)]), "{events:?}");
    trial.0.push("cube", glam::DVec3::Y * 24.0).unwrap();
    trial.at(1.2);
    let events = trial.0.take_events();
    assert!(matches!(between(&events, ["cube", "floor"])[..], [(EventKind::End, 0.98..1.07)]), "{events:?}");
}
