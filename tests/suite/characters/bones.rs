//! What rides on a character, or is stopped by one.

use glam::{DQuat, DVec3};

use super::{arm, start};
use crate::trial::{assert_at, assert_near, lowest};

#[test]
fn a_collider_an_attachment_and_a_pin_each_follow_a_bone() {
    let riders = "
        [[collider]]
        name = 'shield'
        parent = 'arm'
        bone = 'elbow'
        shape.sphere = 0.05
        position = [0, 0.7, -1]
        [[body]]
        shape.box = [0.1, 0.1, 0.1]
        position = [0, 1.2, 1]
        resolution = 2
        [[attachment]]
        body = 'body1'
        to = 'arm'
        bone = 'elbow'
        [[body]]
        worn_by = 'arm'
        shape.rope = { points = [[0, 0.2, 0.3], [0, 0, 0.3]] }
        resolution = 4
        pin = [{ indices = [0], bone = 'elbow' }]";
    let mut trial = start(&(arm::table("name = 'arm'; clip = 'bend'") + riders));
    let state = trial.at(0.5);
    let turn = DQuat::from_rotation_z(45f64.to_radians());
    let carried = |point: [f64; 3]| arm::ELBOW + turn * (DVec3::from(point) - arm::ELBOW);
    let (position, rotation) = trial.0.pose("shield").unwrap();
    assert_at(position, carried([0.0, 1.2, -1.0]), 1e-6);
    assert_near(rotation.angle_between(turn), 0.0, 1e-4);
    assert_at(state.bodies[0].center, carried([0.0, 1.2, 1.0]), 1e-3);
    assert_at(state.bodies[1].particles[0], carried([0.0, 0.2, 0.3]), 1e-4);
}

#[test]
fn a_bending_arm_lifts_what_lies_on_it_with_its_surface_or_its_capsules() {
    for (proxy, tolerance) in [("surface", 0.01), ("capsules", 0.06)] {
        // It lies along x, and its far half rises by 9°. That lifts the top from where it was at the elbow.
        let keys = format!(
            "clip = 'bend'; speed = 0.1; rotation = [0, 0, -90]; friction = 2; thickness = 0.002; collide_with = '{proxy}'"
        );
        let load = "[[body]]\nshape.box = [0.1, 0.06, 0.1]\nposition = [0.8, 0.2, 0]\nresolution = 2\nfriction = 2";
        let state = start(&(arm::table(&keys) + load)).at(1.0);
        let top = 0.1 + 0.25 * 9f64.to_radians().tan();
        assert_near(lowest(&state.bodies[0].vertices), top, tolerance);
    }
}
