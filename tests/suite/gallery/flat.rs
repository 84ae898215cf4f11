//! Flat scenes, and the page that introduces them.

use wobble::{Scene, Snapshot};

use super::{Show, assert_within, middle, range, size, swing};
use crate::harness::Sandbox;

#[test]
fn blobs_keep_their_area_spread_by_their_firmness_and_stack() {
    let mut show = Show::example("blob");
    let [start, end] = [0.0, 4.0].map(|time| show.at(time).bodies);
    for (before, after) in start.iter().zip(&end) {
        assert_within("its area", after.area.unwrap() / before.area.unwrap(), 0.98..1.02);
    }
    let kept = |blob: usize| size(&end[blob]).y / size(&start[blob]).y;
    assert_within("the liquid's height", kept(0), 0.2..0.6);
    assert_within("the jelly's height", kept(1), 0.7..0.92);
    assert_within("the rubber's height", kept(2), 0.92..1.06);
    for pair in end[3..].windows(2) {
        assert_within("a step of the stack", pair[1].center.y - pair[0].center.y, 0.45..0.8);
    }
}

#[test]
fn the_four_scaffolds_sway_from_their_locked_particles() {
    let mut show = Show::example("scaffold");
    let start = show.at(0.0).bodies;
    let frames = show.until(1.5);
    let names: Vec<&str> = start.iter().map(|body| body.name.as_str()).collect();
    assert_eq!(names, ["plain", "graded", "radial", "spiral"]);
    for (index, before) in start.iter().enumerate() {
        let states = || frames.iter().map(|frame| &frame.bodies[index]);
        assert_within("its sway", swing(states().map(|body| body.center.x)), 0.04..);
        for body in states() {
            assert_within("its lock's move", body.particles[0].distance(before.particles[0]), ..1e-5);
            assert_within("its height", size(body).y / size(before).y, 0.8..1.5);
        }
    }
}

#[test]
fn the_characters_eyes_ride_on_it_as_it_lands() {
    let mut show = Show::example("character");
    let eye = |frame: &Snapshot| middle(&frame.skins[0].vertices);
    let reach = |frame: &Snapshot| eye(frame).distance(frame.bodies[0].center);
    let start = show.at(0.0);
    let frames = show.until(2.0);
    assert_within("the eye's fall", eye(&start).y - range(frames.iter().map(|f| eye(f).y)).0, 0.5..);
    for frame in &frames {
        assert_within("the eye's distance", reach(frame) / reach(&start), 0.7..1.3);
        assert_within("its feet's height", frame.bodies[0].bounds.0.y, 0.2..);
    }
    assert_within("its squash", swing(frames.iter().map(|f| size(&f.bodies[0]).y)), 0.15..);
}

#[test]
fn the_page_for_sketchers_builds_up_to_a_working_scene() {
    let blocks = include_str!("../../../docs/flat.md").split("```toml").skip(1);
    let mut text = String::new();
    for block in blocks {
        text += block.split_once("```").unwrap().0;
        let outcome = Sandbox::with_scene(&text).wobble(&["check", "scene.toml"]);
        assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    }
    let mut show = Show::of(&Scene::parse(&text).unwrap());
    let [start, end] = [0.0, 2.0].map(|time| show.at(time).bodies.remove(0));
    assert_within("the blob's fall", start.center.y - end.center.y, 1.0..3.0);
    assert_within("its area", end.area.unwrap() / start.area.unwrap(), 0.98..1.02);
}
