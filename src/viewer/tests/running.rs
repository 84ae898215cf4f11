//! The scenes that run are all of solids and colliders, so that a driver can reuse the shaders that it has compiled.

use std::time::Duration;

use glam::DVec3;
use pollster::FutureExt;
use serde_json::json;

use super::{edit, start, undo};
use crate::def::{Blade, Look};
use crate::render::Camera;
use crate::scene::Edit;
use crate::simulation::{Detail, Snapshot};
use crate::viewer::catalog::{Addition, templates};
use crate::viewer::gizmo::Motion;
use crate::viewer::movable::Movable;
use crate::viewer::picking::pick;
use crate::viewer::take::Take;
use crate::viewer::timeline::{Action, Timeline};

/// Two cubes that land on a floor and never meet.
const CUBES: &str = r#"
    [[collider]]
    shape = "plane"
    [[body]]
    name = "left"
    shape = { box = [0.2, 0.2, 0.2] }
    resolution = 2
    position = [-1, 0.15, 0]
    material = "jelly"
    [[body]]
    name = "right"
    shape = { box = [0.2, 0.2, 0.2] }
    resolution = 2
    position = [1, 0.3, 0]
    material = "jelly"
    [[probe]]
    body = "right"
    particle = 0
"#;

fn state(take: &mut Take) -> Snapshot {
    take.simulation.read(Detail::Full).unwrap()
}

fn center(take: &mut Take, name: &str) -> DVec3 {
    state(take).body(name).unwrap().center
}

/// As the window does.
fn run(take: &mut Take, frames: u32) {
    for _ in 0..frames {
        take.run(1).block_on().unwrap();
        take.simulation.finish().unwrap();
        take.collect().block_on().unwrap();
    }
}

fn seek(take: &mut Take, frame: u64) -> Snapshot {
    take.seek(frame).block_on().unwrap();
    take.replay(Duration::MAX).block_on().unwrap();
    state(take)
}

fn third_cube() -> Edit {
    let table = json!({ "name": "third", "shape": { "box": [0.2, 0.2, 0.2] }, "resolution": 2, "material": "jelly", "position": [1, 0.5, 0] });
    Edit::Add { list: "body", table }
}

#[test]
fn every_frame_comes_back_bit_for_bit_within_the_budget() {
    let mut take = start(CUBES);
    run(&mut take, 1);
    take.reset().block_on().unwrap();
    let budget = 5 * take.simulation.checkpoint_bytes() + (1 << 18);
    take.timeline = Timeline::new(budget);
    let mut states = Vec::new();
    for frame in 0..90 {
        match frame {
            12 => {
                let hit = take.simulation.cast_ray(DVec3::new(1.0, 2.0, 0.0), DVec3::NEG_Y).unwrap().unwrap();
                take.act(Action::Grab(hit)).block_on().unwrap();
            }
            13..25 => take.act(Action::DragTo(DVec3::new(1.0, 0.02 * f64::from(frame), 0.1))).block_on().unwrap(),
            25 => take.act(Action::Release).block_on().unwrap(),
            33 => edit(&mut take, Edit::set("right", "material.young", 5e3), false),
            47 => edit(&mut take, Edit::Delete("left".into()), true),
            55 => edit(&mut take, third_cube(), false),
            _ => {}
        }
        states.push(state(&mut take));
        run(&mut take, 1);
    }
    assert!(take.timeline.bytes() <= budget);
    assert_eq!(take.timeline.span(), (0, 90));
    for frame in [89, 88, 0, 20, 47, 46, 70, 34] {
        assert!(seek(&mut take, frame) == states[frame as usize], "frame {frame}");
        assert!(take.timeline.bytes() <= budget);
    }

    // The plots and the events are those of then. Going on from there takes the scene as it is now.
    let time = take.simulation.time();
    assert_eq!(take.history.samples_until(time).last().unwrap().time, time);
    let mentions =
        |take: &Take, time| take.history.events_until(time).iter().any(|it| it.between.contains(&"third".into()));
    assert_eq!([mentions(&take, time), mentions(&take, 10.0)], [false, true]);
    run(&mut take, 1);
    assert_eq!(take.timeline.span(), (0, 35));
    let now = state(&mut take);
    assert_eq!(now.bodies.iter().map(|body| body.name.as_str()).collect::<Vec<_>>(), ["right", "third"]);
    assert!(now.bodies[0].center.distance(states[35].bodies[1].center) < 0.01);
    assert_eq!(take.history.samples_until(10.0).last().unwrap().time, now.time);
}

#[test]
fn an_edit_changes_its_own_thing_and_leaves_the_rest_running() {
    let mut take = start(CUBES);
    run(&mut take, 8);
    let before = state(&mut take);

    // In a pause, a deletion that is undone has cost nothing.
    edit(&mut take, Edit::Delete("left".into()), true);
    let alone = state(&mut take);
    assert_eq!((&alone.bodies[0].particles, &alone.probes), (&before.bodies[1].particles, &before.probes));
    undo(&mut take, true);
    assert!(state(&mut take) == before);

    let version = take.simulation.mesh_version();
    edit(&mut take, Edit::set("right", "color", "#00ff00"), false);
    let looks: Vec<Look> = take.simulation.world().bodies().map(|body| body.look()).collect();
    assert!(looks[1].color == glam::Vec3::Y && take.simulation.mesh_version() > version);
    edit(&mut take, Edit::set("left", "resolution", 3), false);
    let after = state(&mut take);
    assert_eq!((after.bodies[0].particles.len(), &after.bodies[1].particles), (64, &before.bodies[1].particles));

    edit(&mut take, Edit::set("right", "material.density", 2100), false);
    run(&mut take, 1);
    let mass = |take: &mut Take| state(take).bodies[1].mass / before.bodies[1].mass;
    assert!((mass(&mut take) - 2.0).abs() < 1e-6);
    take.reset().block_on().unwrap();
    assert!((mass(&mut take) - 2.0).abs() < 1e-6);
    undo(&mut take, false);
    run(&mut take, 1);
    assert!((mass(&mut take) - 1.0).abs() < 1e-6);

    // On a slope, the one whose friction is taken away slides.
    edit(&mut take, Edit::set("world", "gravity", json!([0, -9.8, 1.5])), false);
    run(&mut take, 20);
    edit(&mut take, Edit::set("right", "friction", 0), false);
    let speeds = |take: &mut Take| [0, 1].map(|body| state(take).bodies[body].velocity.z);
    let from = speeds(&mut take);
    run(&mut take, 30);
    let to = speeds(&mut take);
    assert!(to[0].abs() < 0.3 && (to[1] - from[1] - 0.5 * 1.5).abs() < 0.05, "{from:?} to {to:?}");

    // The gizmo picks a body up from where it lies, and turns it about its middle.
    let lying = center(&mut take, "right");
    let motions = [Motion::Shift(DVec3::Y), Motion::Turn(glam::DQuat::from_rotation_z(0.5))];
    for motion in motions {
        let movable = Movable::called("right", &mut take.simulation, true).block_on().unwrap().unwrap();
        edit(&mut take, movable.edit(motion, DVec3::ZERO, 1e-3), true);
        assert!(center(&mut take, "right").distance(lying + DVec3::Y) < 2e-3);
    }
    assert_eq!(take.document.scene().bodies[1].placement.rotation, DVec3::Z * 28.65);
    let mut under =
        |x: f64, z: f64| pick(&mut take.simulation, (DVec3::new(x, 5.0, z), DVec3::NEG_Y), true).block_on().unwrap();
    assert_eq!([under(lying.x, lying.z), under(0.0, 0.0)], [Some("right".into()), Some("floor".into())]);
}

#[test]
fn a_held_body_stays_held_through_edits_of_its_holder() {
    let mut take = start(
        r#"
        [[body]]
        name = "first"
        shape = { box = [0.2, 0.2, 0.2] }
        resolution = 1
        position = [5, 0, 0]
        [[collider]]
        name = "arm"
        shape = { box = [0.1, 0.1, 0.1] }
        rotation = [0, 0, 90]
        touches = []
        [[collider]]
        name = "hand"
        parent = "arm"
        shape = { box = [0.1, 0.1, 0.1] }
        touches = []
        [[body]]
        name = "bead"
        shape = { box = [0.2, 0.2, 0.2] }
        resolution = 1
        position = [0, -1, 0]
        [[attachment]]
        body = "bead"
        to = "hand"
        [[animate]]
        target = "arm.position"
        wave = { amplitude = [0, 0, 0] }
        "#,
    );
    for change in [Edit::Delete("first".into()), Edit::set("arm", "shape.box", json!([0.2, 0.2, 0.2]))] {
        edit(&mut take, change, false);
        run(&mut take, 5);
        assert!(center(&mut take, "bead").distance(DVec3::NEG_Y) < 1e-4);
    }
    let movable = Movable::called("hand", &mut take.simulation, false).block_on().unwrap().unwrap();
    edit(&mut take, movable.edit(Motion::Shift(DVec3::X * 0.1), DVec3::ZERO, 1e-3), false);
    run(&mut take, 1);
    assert_eq!(take.document.scene().colliders[1].placement.position, DVec3::Y * -0.1);
    assert!(center(&mut take, "bead").distance(DVec3::new(0.1, -1.0, 0.0)) < 1e-4);

    assert_eq!(take.simulation.take_warnings(), [""; 0]);
    edit(&mut take, Edit::set("bead", "material", "jelly"), false);
    assert!(take.simulation.take_warnings()[0].starts_with("\"bead\" has started again"));

    edit(&mut take, Edit::Delete("arm".into()), false);
    run(&mut take, 20);
    assert!(center(&mut take, "bead").y < -1.3);
}

#[test]
fn all_that_can_be_added_loads_without_a_warning() {
    for (is_flat, text) in
        [(false, include_str!("../../../assets/empty.toml")), (true, include_str!("../../../assets/empty-flat.toml"))]
    {
        let mut take = start(text);
        let (camera, mut scene) = (Camera::for_scene(&take.simulation, 1.5), take.document.scene().clone());
        for template in templates(is_flat) {
            let (_, edit) =
                Addition::Template(template).edit(&scene, &mut take.simulation, &camera).block_on().unwrap();
            scene = scene.edited(&edit).unwrap();
        }
        let cooked = take.simulation.cook_revision(scene, take.simulation.cooked()).unwrap();
        assert_eq!(
            (cooked.warnings, cooked.bodies.len() + cooked.colliders.len()),
            (vec![], 1 + templates(is_flat).len())
        );
    }
}

#[test]
fn a_cut_is_on_the_timeline_and_outlasts_a_new_color() {
    let mut take = start(CUBES);
    run(&mut take, 3);
    let blade = Blade::swept(DVec3::new(1.03, 1.0, -1.0), DVec3::new(1.03, 1.0, 1.0), DVec3::Y * -2.0);
    take.act(Action::Cut(blade)).block_on().unwrap();
    run(&mut take, 2);
    edit(&mut take, Edit::set("right", "color", "#00ff00"), false);
    run(&mut take, 2);
    let end = state(&mut take);
    assert_eq!(end.bodies.iter().map(|body| body.pieces).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(seek(&mut take, 2).bodies[1].pieces, 1);
    assert!(seek(&mut take, 7) == end);
}
