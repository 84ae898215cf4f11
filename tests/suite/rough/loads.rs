//! Ordinary scenes in which something hits hard or presses for long.

use glam::DVec3;

use super::{FLOOR, PLATE, WEIGHTLESS, play};

#[test]
fn jelly_that_lands_faster_than_its_sound_stays_on_a_mesh_and_regains_its_shape() {
    let cube = "[[body]]\nshape.box = [0.2, 0.2, 0.2]\nresolution = 4\nmaterial = 'jelly'\nposition = [0, 0.2, 0]";
    let run = play(&format!("{PLATE}{cube}\nvelocity = [0, -8, 0]"), 1.5);
    run.assert_quiet();
    let deepest = run.range(0.0, |frame| frame.bodies[0].bounds.0.y).0;
    assert!(deepest > -0.005, "it went {deepest} m deep");
    let kept = run.end().bodies[0].volume / run.frames[0].bodies[0].volume;
    assert!((kept - 1.0).abs() < 0.05, "it ends at {kept} of its volume");
}

#[test]
fn balls_that_meet_head_on_part_again_keep_their_momentum_and_do_so_alike_every_time() {
    let ball = |x: f64, speed: f64| {
        format!("[[body]]\nshape.sphere = 0.1\nresolution = 5\nposition = [{x}, 0, 0]\nvelocity = [{speed}, 0, 0]\n")
    };
    let text = format!("{WEIGHTLESS}{}{}", ball(-0.15, 8.0), ball(0.15, -4.0));
    let run = play(&text, 0.5);
    run.assert_quiet();
    let [left, right] = &run.end().bodies[..] else { panic!("there are two") };
    assert!(left.bounds.1.x < right.bounds.0.x, "{:?} and {:?}", left.bounds, right.bounds);
    let mean = (left.velocity + right.velocity) / 2.0;
    assert!(mean.distance(DVec3::X * 2.0) < 1e-3, "they go on at {mean}");
    assert_eq!(play(&text, 0.5).end().bodies[0].particles, left.particles);
}

#[test]
#[ignore = "slow"]
fn cotton_catches_thirty_times_its_weight() {
    let sheet =
        "[[body]]\nshape.sheet = [1, 1]\nresolution = 10\nmaterial = 'cotton'\npin = [{ indices = [0, 10, 110, 120] }]";
    let ball = "[[body]]\nshape.sphere = 0.1\nresolution = 3\nmaterial = 'gummy'\nposition = [0.03, 0.4, 0.02]";
    let run = play(&format!("{sheet}\n{ball}"), 0.8);
    run.assert_quiet();
    let lowest = run.range(0.0, |frame| frame.bodies[1].center.y).0;
    assert!((-0.5..0.0).contains(&lowest), "the ball went down to {lowest} m");
    assert!(run.frames.iter().all(|frame| run.crossings(frame, [0, 1]) == 0));
}

#[test]
fn a_twisted_bar_keeps_its_turn() {
    let run = play(
        &format!(
            "{WEIGHTLESS}[[body]]
            shape.box = [0.1, 0.2, 0.1]
            resolution = 6
            material = 'gummy'
            pin = [{{ min = [-1, -1, -1], max = [1, -0.099, 1] }}, {{ name = 'hand', min = [-1, 0.099, -1], max = [1, 1, 1] }}]
            [[animate]]
            target = 'hand.rotation'
            times = [0, 0.6]
            values = [[0, 0, 0], [0, 360, 0]]"
        ),
        0.8,
    );
    run.assert_quiet();
    let most = run.range(0.0, |frame| frame.bodies[0].elastic_energy).1;
    let left = run.end().bodies[0].elastic_energy;
    assert!(left > 0.7 * most, "{left} J are left of {most}");
}

#[test]
fn gummy_that_is_held_at_a_third_of_its_height_comes_to_rest() {
    let run = play(
        &format!(
            "{FLOOR}[[collider]]
            name = 'press'
            shape.box = [1, 0.1, 1]
            position = [0, 0.26, 0]
            [[body]]
            shape.box = [0.2, 0.2, 0.2]
            resolution = 3
            material = 'gummy'
            position = [0, 0.1, 0]
            [[animate]]
            target = 'press.position'
            times = [0, 0.7]
            values = [[0, 0.26, 0], [0, 0.115, 0]]"
        ),
        2.0,
    );
    run.assert_quiet();
    let fastest = run.end().bodies[0].velocities.iter().map(|v| v.length()).fold(0.0, f64::max);
    assert!(fastest < 0.01, "a particle moves at {fastest} m/s");
}

#[test]
fn cloths_that_start_through_each_other_work_themselves_free() {
    let sheet = "[[body]]\nshape.sheet = [0.5, 0.5]\nresolution = 10\nmaterial = 'cotton'";
    let run =
        play(&format!("{WEIGHTLESS}{sheet}\n{sheet}\nposition = [0.03, 0.13, 0.11]\nrotation = [10, 20, 50]"), 2.0);
    run.assert_quiet();
    assert!(run.crossings(&run.frames[0], [0, 1]) > 10);
    assert_eq!(run.crossings(run.end(), [0, 1]), 0);
}

#[test]
fn solids_that_start_as_a_point_or_a_mirror_image_come_to_their_shape() {
    let cube = "[[body]]\nshape.box = [0.2, 0.2, 0.2]\nresolution = 4\nmaterial.damping_ratio = 0.3";
    let mirrored = "start_scale = [1, -0.9, 1]\nposition = [3, 0, 0]";
    let run = play(&format!("{WEIGHTLESS}{cube}\nstart_scale = 0\n{cube}\n{mirrored}"), 1.5);
    run.assert_quiet();
    for body in &run.end().bodies {
        assert!((body.volume / 0.008 - 1.0).abs() < 0.02, "it has {} m³", body.volume);
        assert!(body.elastic_energy < 0.01, "it keeps {} J", body.elastic_energy);
    }
}

#[test]
#[ignore = "slow"]
fn balloons_that_are_given_far_more_than_their_shape_holds_fill_calmly() {
    let pillow =
        "[[body]]\nkind = 'balloon'\nshape.box = [0.6, 0.02, 0.4]\nresolution = 10\nmaterial = 'cotton'\ninflation = 5";
    let ball = "[[body]]\nkind = 'balloon'\nshape.sphere = 0.15\nresolution = 5\nposition = [2, 0, 0]\ninflation = 100";
    let run = play(&format!("[world]\ngravity = [0, 0, 0]\n{pillow}\n{ball}"), 1.0);
    run.assert_quiet();
    assert_eq!(run.crossings(run.end(), [0, 0]), 0);
    for ((start, end), inflation) in run.frames[0].bodies.iter().zip(&run.end().bodies).zip([5.0, 100.0]) {
        assert!(end.center.distance(start.center) < 0.02, "it went to {}", end.center);
        assert!((0.8..1.05).contains(&(end.volume / start.volume / inflation)), "it has {} m³", end.volume);
        assert!(end.velocities.iter().all(|v| v.length() < 0.1), "it shakes at an inflation of {inflation}");
    }
}
