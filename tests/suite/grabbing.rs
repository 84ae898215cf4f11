//! The shapes that the hand pulls things into.

use glam::DVec3;

use crate::trial::*;

/// With a drag that stops things from swinging.
const FLOOR: &str = "world.velocity_decay = 8\n[[collider]]\nshape = 'plane'\n";
const CLOTH: &str = "[[body]]\nshape = { sheet = [1.2, 1.2] }\nposition = [0, 0.002, 0]\nself_contact = false\n";

/// Takes hold of what is under `(x, z)`, and returns where.
fn grab(trial: &mut Trial, x: f64, z: f64) -> DVec3 {
    let hit = trial.0.cast_ray(DVec3::new(x, 5.0, z), DVec3::NEG_Y).unwrap().unwrap();
    trial.0.grab(&hit).unwrap();
    hit.point
}

/// The particles after the hand has been at `point` for so long.
fn held_at(trial: &mut Trial, point: DVec3, seconds: f64) -> Vec<DVec3> {
    trial.0.drag_to(point);
    trial.at(trial.0.time() + seconds).bodies.remove(0).particles
}

/// The highest point, and how far to its side those reach that are within `depth` of its height.
fn summit(points: &[DVec3], depth: f64) -> (DVec3, f64) {
    let top = *points.iter().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    let near = points.iter().filter(|point| point.y > top.y - depth);
    (top, near.map(|point| point.with_y(top.y).distance(top)).fold(0.0, f64::max))
}

#[test]
fn pinched_cloth_rises_to_a_point_and_all_of_it_can_be_lifted() {
    let mut trial = Trial::new(&format!("{FLOOR}{CLOTH}"));
    let before = trial.at(0.1).bodies.remove(0).particles;
    let point = grab(&mut trial, 0.02, 0.01);
    assert!(farthest(&held_at(&mut trial, point, 0.1), &before) < 0.001, "taking hold moved it");

    let (top, width) = summit(&held_at(&mut trial, point.with_y(0.3), 0.8), 0.02);
    assert_near(top.y, 0.3, 0.04);
    assert!(width < 0.08, "its top is {width} m wide");

    let lifted = held_at(&mut trial, point.with_y(1.2), 1.5);
    assert_near(summit(&lifted, 0.0).0.y, 1.2, 0.05);
    assert!(lowest(&lifted) > 0.2, "{}", lowest(&lifted));
}

#[test]
fn pinched_cloth_is_not_pulled_through_what_it_lies_on() {
    let slab = "[[collider]]\nshape = { sheet = [3, 3] }\nposition = [0, -0.01, 0]\n";
    let mut trial = Trial::new(&format!("{slab}{CLOTH}"));
    trial.at(0.2);
    let point = grab(&mut trial, 0.02, 0.0);
    let pressed = held_at(&mut trial, point.with_y(-2.0), 0.5);
    assert!(lowest(&pressed) > -0.01, "{}", lowest(&pressed));
}

#[test]
fn a_pinched_rope_hangs_from_one_point() {
    let rope = "[[body]]\nshape = { rope = { points = [[-1, 0.005, 0], [1, 0.005, 0]], radius = 0.005 } }
                resolution = 40\nself_contact = false";
    let mut trial = Trial::new(&format!("{FLOOR}{rope}"));
    let point = grab(&mut trial, 0.0, 0.0);
    let lifted = held_at(&mut trial, point.with_y(1.4), 2.0);
    let (top, width) = summit(&lifted, 0.03);
    assert_near(top.y, 1.4, 0.05);
    assert!(width < 0.06 && lowest(&lifted) > 0.1, "{width} m wide, and down to {}", lowest(&lifted));
}

#[test]
fn a_pinched_balloon_follows_the_hand_and_keeps_its_shape() {
    let balloon = "[[body]]\nkind = 'balloon'\nshape = { sphere = 0.2 }\nposition = [0, 0.25, 0]\nresolution = 12
                   inflation = 1.5\nself_contact = false";
    let mut trial = Trial::new(&format!("{FLOOR}{balloon}"));
    trial.at(0.5);
    let point = grab(&mut trial, 0.0, 0.0);
    let lifted = held_at(&mut trial, point.with_y(1.0), 1.5);
    // The hand is a soft spring, so the balloon hangs a little below it.
    assert_near(summit(&lifted, 0.0).0.y, 0.95, 0.05);
    let middle = lifted.iter().sum::<DVec3>() / lifted.len() as f64;
    lifted.iter().for_each(|particle| assert_near(particle.distance(middle), 0.2 * 1.5_f64.cbrt(), 0.03));
}
