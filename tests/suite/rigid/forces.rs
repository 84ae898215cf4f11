//! What things feel from each other.

use glam::DVec3;
use wobble::{Error, Snapshot};

use super::{BALL, CRATE, FLOOR, body, rigid, start};
use crate::trial::{CUBE, GRAVITY, SPACE, assert_at, assert_near, probe};

/// On the first from the second.
#[track_caller]
fn force(state: &Snapshot, first: &str, second: &str) -> DVec3 {
    let contacts = state.contacts.iter().flatten();
    let mut with_second = contacts.filter(|contact| contact.between.iter().any(|name| name == second));
    with_second.find_map(|contact| contact.on(first, DVec3::ZERO)).unwrap().0
}

#[test]
fn each_contact_of_a_stack_bears_what_is_above_it_awake_and_asleep() {
    let mut trial = start(&[
        "probe = [{ name = 'scales', body = 'lower', contact = 'floor' }]",
        FLOOR,
        &rigid("lower", CRATE, [1.0, 0.1, 0.0], ""),
        &rigid("upper", BALL, [1.05, 0.3, 0.0], ""),
        &format!(
            "[[body]]\nname = 'jelly'\n{} \nposition = [0, 0.1, 0]",
            CUBE.replace("1000", "1000, damping_ratio = 0.7")
        ),
        &rigid("lid", "shape = { box = [0.24, 0.02, 0.24] }\nmass = 1", [0.0, 0.213, 0.0], ""),
    ]);
    for time in [0.45, 2.5] {
        let state = trial.at(time);
        for (upper, lower, mass) in
            [("upper", "lower", 1.0), ("lower", "floor", 3.0), ("lid", "jelly", 1.0), ("jelly", "floor", 9.0)]
        {
            assert_at(force(&state, upper, lower) / (mass * GRAVITY), DVec3::Y, 0.02);
            assert_eq!(force(&state, lower, upper), -force(&state, upper, lower));
        }
        assert_near(probe(&state, "scales", "fy"), 3.0 * GRAVITY, 0.3);
        assert_near(probe(&state, "scales", "tz"), 0.05 * GRAVITY, 0.03);
        let (total, torque) = trial.0.force_on("floor", DVec3::ZERO).unwrap();
        assert_near(total.y, -12.0 * GRAVITY, 1.5);
        assert_near(torque.z, -3.05 * GRAVITY, 0.5);
        assert_eq!(body(&state, "lower").kinetic_energy == 0.0, time > 1.0);
    }
}

#[test]
fn the_forces_of_a_hit_add_up_to_the_change_of_momentum() {
    let wall = "[[collider]]\nname = 'wall'\nshape = { box = [0.1, 3, 3] }\nposition = [0.2, 0, 0]";
    let jelly = format!("[[body]]\nname = 'jelly'\n{CUBE}\nposition = [0, 0, 1]\nvelocity = [1, 0.3, 0]");
    let ball = rigid("ball", BALL, [0.0; 3], "velocity = [2, 1, 0]\nrestitution = 0.5");
    let mut trial = start(&[SPACE, wall, &jelly, &ball]);
    trial.0.measure_forces(true);
    let states = trial.until(0.25);
    for name in ["ball", "jelly"] {
        let contacts = states.iter().flat_map(|state| state.contacts.iter().flatten());
        let impulse: DVec3 = contacts.filter_map(|it| it.on(name, DVec3::ZERO)).map(|(force, _)| force / 60.0).sum();
        let [before, after] = [&states[0], &states[states.len() - 1]].map(|state| body(state, name));
        assert!(impulse.x < -2.0, "{name}: {impulse}");
        assert_at(impulse / after.mass, after.velocity - before.velocity, 0.01);
    }
}

#[test]
fn measuring_changes_nothing_and_asking_without_it_is_refused() {
    let jelly = format!("[[body]]\n{CUBE}\nposition = [0, 0.1, 0]");
    let mut trial = start(&[FLOOR, &jelly, &rigid("crate", CRATE, [0.05, 0.32, 0.0], "")]);
    let plain = trial.at(0.3);
    assert!(plain.contacts.is_none() && trial.0.contact_forces().is_none());
    assert!(matches!(trial.0.force_on("floor", DVec3::ZERO), Err(Error::Input(why)) if why.contains("measure_forces")));

    trial.0.reset().unwrap();
    trial.at(0.15);
    trial.0.measure_forces(true);
    assert!(trial.at(0.3).bodies == plain.bodies);
    assert_eq!(trial.0.contact_forces().unwrap().len(), 2);
    assert!(matches!(trial.0.force_on("flor", DVec3::ZERO), Err(Error::Input(why)) if why.contains("floor")));
}
