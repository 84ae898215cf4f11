//! Bodies at rest sleep, and nobody can tell but by their velocities, which are then exactly zero.

use glam::{DQuat, DVec3};
use wobble::def::{BodyDef, Shape};
use wobble::{EventKind, Scene, ScheduleKind, Simulation, Snapshot};

use crate::devices::shared_setup;
use crate::trial::{SPACE, Trial, assert_near, farthest};

const BLOCK: &str = "shape.box = [0.2, 0.2, 0.2]\nresolution = 2\nself_contact = false
    material = { young = 5e4, poisson = 0.3, density = 1000, damping_ratio = 0.7 }";

/// Islands that are far apart: a stack, a block on a shelf, one on a mesh, two on a string, and a napkin.
fn still_life() -> String {
    format!(
        "collider = [
            {{ shape = 'plane' }},
            {{ name = 'shelf', shape.box = [0.5, 0.1, 0.5], position = [2, 0.45, 0], friction = 0 }},
            {{ name = 'tray', shape.sheet = [0.5, 0.5], position = [4, 0.5, 0] }},
        ]
        attachment = [{{ body = 'towed', to = 'tug', indices = [13], stiffness = 1e4, damping = 100 }}]
        [[body]]\nname = 'lower'\nposition = [0, 0.1, 0]\n{BLOCK}
        [[body]]\nname = 'upper'\nposition = [0.02, 0.303, 0.01]\n{BLOCK}
        [[body]]\nname = 'shelved'\nposition = [2, 0.6, 0]\n{BLOCK}
        [[body]]\nname = 'served'\nposition = [4, 0.602, 0]\n{BLOCK}
        [[body]]\nname = 'tug'\nposition = [6, 0.1, 0]\n{BLOCK}
        [[body]]\nname = 'towed'\nposition = [6.3, 0.1, 0]\n{BLOCK}
        [[body]]\nname = 'napkin'\nshape.sheet = [0.4, 0.4]\nresolution = 4\nposition = [8, 0.003, 0]
        material = {{ stretch_stiffness = 50, damping_ratio = 0.7 }}\nself_contact = false"
    )
}

fn awake(state: &Snapshot) -> Vec<&str> {
    state.bodies.iter().filter(|body| body.kinetic_energy != 0.0).map(|body| body.name.as_str()).collect()
}

fn assert_sleep_is_never_seen(schedule: ScheduleKind) {
    let mut setup = shared_setup();
    setup.schedule = Some(schedule);
    let mut trial = Trial(Simulation::start(&Scene::parse(&still_life()).unwrap(), &setup).unwrap());
    trial.at(1.0);
    trial.0.take_events();
    let asleep = trial.at(6.0);
    assert_eq!(awake(&asleep), [""; 0]);
    assert_eq!(trial.0.take_events(), []);

    let saved = trial.0.save().unwrap();
    let mut after = |seconds: f64, change: &dyn Fn(&mut Simulation) -> wobble::Result<()>| {
        trial.0.restore(&saved).unwrap();
        change(&mut trial.0).unwrap();
        (trial.at(6.0 + seconds), trial.0.take_events())
    };
    let moved = |state: &Snapshot, name: &str| state.body(name).unwrap().center - asleep.body(name).unwrap().center;

    // A push wakes its island, and no other.
    let (state, _) = after(0.1, &|it| it.push("lower", DVec3::new(0.0, 10.0, 0.0)));
    assert!(awake(&state) == ["lower", "upper"] && moved(&state, "upper").y > 0.005, "{:?}", awake(&state));
    let (state, _) = after(0.1, &|it| it.push("tug", DVec3::new(-15.0, 0.0, 0.0)));
    assert!(awake(&state) == ["tug", "towed"] && moved(&state, "towed").x < -0.005, "{:?}", awake(&state));
    let (state, _) = after(0.2, &|it| it.set("lower.material.young", 1e4));
    assert!(awake(&state) == ["lower", "upper"] && moved(&state, "upper").y < -0.01, "{:?}", awake(&state));

    // So does a collider that moves, whether it has a formula or only triangles.
    for (collider, body, position) in [("shelf", "shelved", [2.0, 0.35, 0.0]), ("tray", "served", [4.0, 0.4, 0.0])] {
        let (state, _) = after(0.1, &|it| it.move_collider(collider, position.into(), DQuat::IDENTITY));
        assert_eq!(awake(&state), [body]);
        assert_near(moved(&state, body).y, -0.049, 0.005);
    }

    // What loses its support falls at once, and only that contact ends.
    let (state, events) = after(0.1, &|it| it.remove_body("lower"));
    assert_eq!(awake(&state), ["upper"]);
    assert_near(moved(&state, "upper").y, -0.049, 0.005);
    assert!(events.iter().all(|event| event.kind == EventKind::End && event.between.contains(&"lower".into())));
    assert_eq!(events.len(), 2);
    let (state, _) = after(0.3, &|it| it.remove_body("upper"));
    assert!(awake(&state) == ["lower"] && moved(&state, "lower").y > 0.002, "{:?}", awake(&state));
    let (state, _) = after(0.1, &|it| it.remove_collider("shelf"));
    assert_near(moved(&state, "shelved").y, -0.049, 0.005);

    // A hit wakes the whole stack before it arrives. Until then the stack has not sagged at the newcomer's stir.
    let mut pebble = BodyDef::new(Shape::Box(DVec3::splat(0.1)));
    (pebble.resolution, pebble.placement.position) = (Some(1), DVec3::new(0.0, 0.9, 0.0));
    let (state, events) = after(0.1, &|it| it.add_body(&pebble).map(drop));
    assert_eq!((awake(&state).len(), events), (1, Vec::new()));
    for (before, now) in asleep.bodies.iter().zip(&state.bodies) {
        assert!(farthest(&before.particles, &now.particles) < 1e-5, "{}", now.name);
    }
    let (state, _) = after(0.35, &|it| it.add_body(&pebble).map(drop));
    assert_eq!(awake(&state)[..2], ["lower", "upper"]);
    assert!(state.bodies[7].center.y > state.bodies[1].center.y + 0.1);

    let (state, _) = after(0.1, &|it| it.set_vector("world.gravity", DVec3::new(0.0, 9.81, 0.0)));
    assert!(state.bodies.iter().all(|body| moved(&state, &body.name).y > 0.02));
    let (state, _) = after(0.1, &|it| it.set_vector("world.wind", DVec3::new(0.0, 10.0, 0.0)));
    assert!(moved(&state, "napkin").y > 0.02);
    let (state, _) = after(0.2, &|it| {
        let hit = it.cast_ray(DVec3::new(2.01, 5.0, 0.02), DVec3::NEG_Y)?.unwrap();
        it.grab(&hit).map(|()| it.drag_to(hit.point + DVec3::Y * 0.3))
    });
    assert!(awake(&state) == ["shelved"] && moved(&state, "shelved").y > 0.05, "{:?}", awake(&state));
}

#[test]
fn sleep_is_never_seen_on_a_gpus_schedule() {
    assert_sleep_is_never_seen(ScheduleKind::Gpu);
}

#[test]
fn sleep_is_never_seen_on_a_software_schedule() {
    assert_sleep_is_never_seen(ScheduleKind::Software);
}

#[test]
fn what_is_slow_but_not_at_rest_stays_awake() {
    let creeping = format!("[[body]]\nvelocity = [1e-4, 0, 0]\nposition = [0, 0.1, 0]\nfriction = 0\n{BLOCK}");
    let floor = "[[collider]]\nshape = 'plane'";
    let travel = |world: &str, rest: &str| {
        let mut trial = Trial::new(&format!("{world}\n{rest}\n{creeping}"));
        let start = trial.at(2.0).bodies[0].center;
        trial.at(3.0).bodies[0].center - start
    };
    assert_near(travel(SPACE, "").x, 1e-4, 1e-5);
    assert_near(travel("world.sleep = false", floor).x, 1e-4, 3e-5);
    assert_eq!(travel("", floor).x, 0.0);
    assert_near(travel("world.gravity = [3e-3, -9.81, 0]", floor).x, 7.6e-3, 1e-3);
}
