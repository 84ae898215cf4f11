//! Joints from bodies to bodies, colliders and points.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::trial::*;

#[test]
fn attached_bodies_share_momentum_and_part_on_release() {
    for joint in ["", "stiffness = 4000\ndamping = 200"] {
        let mut trial = Trial::new(&format!(
            "{SPACE}\n[[body]]\nname = 'tug'\n{APART}\n{CUBE}\nvelocity = [-2, 0, 0]
             [[body]]\nname = 'barge'\n{APART}\n{CUBE}\nposition = [0.2, 0, 0]
             [[attachment]]\nbody = 'barge'\nmin = [0, -1, -1]\nmax = [0.11, 1, 1]\nto = 'tug'\nrelease_at = 0.8\n{joint}"
        ));
        for state in trial.until(0.8) {
            assert_at(momentum(&state), [-16.0, 0.0, 0.0], 0.02);
        }
        let joined = trial.now();
        assert_at(joined.bodies[1].center - joined.bodies[0].center, [0.2, 0.0, 0.0], 0.005);
        assert_at(joined.bodies[1].velocity, [-1.0, 0.0, 0.0], 0.05);
        trial.0.push("tug", DVec3::NEG_X * 8.0).unwrap();
        let parted = trial.at(1.0);
        assert_at(parted.bodies[1].velocity, joined.bodies[1].velocity, 1e-3);
        assert_at(momentum(&parted), [-24.0, 0.0, 0.0], 0.02);
    }
}

#[test]
fn a_body_hangs_from_a_point_rigidly_or_by_a_spring_until_it_is_let_go() {
    let hung = |(name, joint): (&str, &str)| {
        format!(
            "[[body]]\nname = '{name}'\n{APART}\n{CUBE}\n[[attachment]]\nbody = '{name}'\nto = [0, 0, 0]\nrelease_at = 1\n{joint}\n"
        )
    };
    let bodies = [("rigid", ""), ("sprung", "stiffness = 2000\ndamping = 250")].map(hung).concat();
    let mut trial = Trial::new(&format!("world = {{ air_density = 0 }}\n{bodies}"));
    let held = trial.at(1.0);
    assert_at(held.bodies[0].center, DVec3::ZERO, 1e-5);
    assert_near(held.bodies[1].center.y, -8.0 * GRAVITY / 2000.0, 1e-3);
    for body in trial.at(1.3).bodies {
        assert_near(body.velocity.y, -0.3 * GRAVITY, 0.03);
    }
}

#[test]
fn a_distant_point_makes_a_pendulum_of_the_right_period() {
    let mut trial = Trial::new(&format!(
        "[[body]]\nname = 'bob'\n{APART}\nshape = {{ points = [[0.03, -0.4, 0]] }}\n[[attachment]]\nbody = 'bob'\nto = [0, 0, 0]"
    ));
    let length = 0.4_f64.hypot(0.03);
    let period = TAU * (length / GRAVITY).sqrt();
    for state in trial.until(period) {
        assert_near(state.bodies[0].center.length(), length, 5e-4);
        assert_near(state.bodies[0].center.x, 0.03 * (TAU * state.time / period).cos(), 1e-3);
    }
}

#[test]
fn a_body_attached_to_a_collider_travels_and_turns_with_it() {
    let rider = |(name, joint): (&str, &str)| {
        format!(
            "[[body]]\nname = '{name}'\n{APART}\n{CUBE}\nposition = [0.5, 0, 0]\n[[attachment]]\nbody = '{name}'\nto = 'hand'\n{joint}\n"
        )
    };
    let mut trial = Trial::new(&format!(
        "{SPACE}
         collider = [
           {{ name = 'arm', shape = {{ sphere = 0.05 }} }},
           {{ name = 'hand', shape = {{ sphere = 0.05 }}, parent = 'arm', position = [0.2, 0, 0] }},
         ]
         animate = [
           {{ target = 'arm.position', times = [0, 0.5], values = [[0, 0, 0], [0, 0, 1]], ease = 'smooth' }},
           {{ target = 'arm.rotation', times = [0, 0.5], values = [[0, 0, 0], [0, 0, 90]], ease = 'smooth' }},
         ]\n{}",
        [("rigid", ""), ("sprung", "stiffness = 5000\ndamping = 400")].map(rider).concat()
    ));
    let halfway = 0.5 * 0.5_f64.sqrt();
    assert_at(trial.at(0.25).bodies[0].center, [halfway, halfway, 0.5], 1e-4);
    for body in trial.at(1.0).bodies {
        assert_at(body.center, [0.0, 0.5, 1.0], 1e-3);
    }
    assert_at(trial.0.pose("hand").unwrap().0, [0.0, 0.2, 1.0], 1e-9);
}
