//! What a program does to a rigid body while the world runs.

use glam::{DQuat, DVec3};
use wobble::def::{BodyDef, Kind, Shape, WorldDef};
use wobble::{EventKind, Prefab};

use super::{BALL, CRATE, FLOOR, body, rigid, start};
use crate::trial::{SPACE, assert_at, assert_near, farthest, lowest};

#[test]
fn it_is_pushed_teleported_grabbed_and_thrown() {
    let mut trial = start(&[SPACE, &rigid("crate", CRATE, [0.0; 3], "")]);
    trial.0.push_at("crate", DVec3::X, Some(DVec3::new(0.0, 0.1, 0.0))).unwrap();
    let pushed = trial.at(0.02).bodies.remove(0);
    assert_at(pushed.velocity, [0.5, 0.0, 0.0], 1e-5);
    assert_at(pushed.rigid.unwrap().spin, [0.0, 0.0, -7.5_f64.to_degrees()], 0.1);

    let (far, turn) = (DVec3::new(5e3, 1.0, 0.0), DQuat::from_rotation_y(0.5));
    trial.0.teleport("crate", far, turn).unwrap();
    let moved = trial.at(0.05).bodies.remove(0);
    assert_at(moved.center, far, 1e-5);
    assert!(moved.rigid.unwrap().orientation.angle_between(turn) < 1e-3 && moved.kinetic_energy == 0.0);

    let hit = trial.0.cast_ray(far + DVec3::Y, DVec3::NEG_Y).unwrap().unwrap();
    assert_near(hit.distance, 0.9, 1e-3);
    trial.0.grab(&hit).unwrap();
    trial.0.drag_to(hit.point + 0.5 * DVec3::Y);
    assert_at(trial.at(0.6).bodies[0].center, far + 0.5 * DVec3::Y, 0.01);
    trial.0.drag_to(hit.point + 2.0 * DVec3::Y);
    trial.at(0.65);
    trial.0.release();
    assert!(trial.at(0.7).bodies[0].velocity.y > 1.0);
}

#[test]
fn one_that_is_added_lands_with_events_and_a_restored_run_repeats() {
    let gate = "[[collider]]\nname = 'gate'\nshape = { box = [1, 0.02, 1] }\nposition = [0, 0.35, 0]\nsensor = true";
    let mut trial = start(&[FLOOR, gate, &rigid("crate", CRATE, [0.0, 0.1, 0.0], "")]);
    trial.at(0.05);
    let mut def = BodyDef::new(Shape::Box(DVec3::splat(0.1)));
    (def.name, def.kind) = ("die".into(), Some(Kind::Rigid));
    let prefab = Prefab::new(&def, &WorldDef::default()).unwrap();
    let id = trial.0.add_copy(&prefab, DVec3::new(0.0, 0.45, 0.0), DQuat::from_rotation_y(0.4)).unwrap();
    let name = trial.0.body_name(id).unwrap().to_owned();
    trial.at(0.2);
    let (mut events, saved) = (trial.0.take_events(), trial.0.save().unwrap());
    let landed = trial.at(0.5);
    assert_at(body(&landed, &name).center, [0.0, 0.25, 0.0], 2e-3);
    events.extend(trial.0.take_events());
    let with = |other: &str| -> Vec<EventKind> {
        let has_both = |between: &[String; 2]| between.contains(&name) && between.iter().any(|it| it == other);
        events.iter().filter(|event| has_both(&event.between)).map(|event| event.kind).collect()
    };
    assert_eq!((with("gate"), with("crate")), (vec![EventKind::Begin, EventKind::End], vec![EventKind::Begin]));

    trial.0.restore(&saved).unwrap();
    assert!(trial.at(0.5) == landed);
    trial.0.remove_body("crate").unwrap();
    assert_near(lowest(&trial.at(0.85).bodies[0].vertices), 0.0, 2e-3);
}

#[test]
fn a_moving_collider_carries_it_and_its_skin_goes_along() {
    let mut trial = start(&[
        FLOOR,
        "[[collider]]\nname = 'lift'\nshape = { box = [1, 0.1, 1] }\nposition = [0, 0.05, 0]\nfriction = 1",
        &rigid("crate", CRATE, [0.0, 0.2, 0.0], "friction = 1"),
        &rigid("ball", BALL, [2.0, 0.1, 0.0], ""),
        "[[skin]]\nbody = 'crate'\nshape = { box = [0.02, 0.02, 0.02] }\nposition = [0, 0.4, 0]",
        "[[animate]]\ntarget = 'lift.position'\ntimes = [0, 0.6]\nvalues = [[0, 0.05, 0], [0.1, 0.25, 0]]\nease = 'smooth'",
    ]);
    let (first, last) = (trial.now(), trial.at(0.7));
    assert_at(body(&last, "crate").center, [0.1, 0.4, 0.0], 2e-3);
    assert_at(body(&last, "ball").center, [2.0, 0.1, 0.0], 1e-3);
    let carried: Vec<DVec3> = first.skins[0].vertices.iter().map(|it| it + DVec3::new(0.1, 0.2, 0.0)).collect();
    assert!(farthest(&last.skins[0].vertices, &carried) < 3e-3);
}
