//! Scenes of solids and ropes.

use glam::Vec3Swizzles;
use wobble::{EventKind, Scene, Snapshot};

use super::{Show, assert_within, range, rises, size, swing};

#[test]
fn the_bouncy_cube_squashes_and_bounces_twice() {
    let frames = Show::example("bouncy-cube").until(1.6);
    let cube = || frames.iter().map(|frame| &frame.bodies[0]);
    assert_within("its least height", range(cube().map(|c| size(c).y)).0, 0.15..0.34);
    assert!(rises(cube().map(|c| c.center.y), 0.22, 0.35) >= 2);
}

#[test]
fn the_jelly_sways_further_than_its_plate_and_keeps_its_cherry() {
    let frames = Show::example("jelly-plate").until(1.0);
    let sway = swing(frames.iter().map(|frame| frame.bodies[1].center.x));
    // The plate moves 0.012 m from side to side.
    assert_within("the cherry's sway", sway, 0.024..0.12);
    for frame in &frames {
        let (jelly, cherry) = (frame.bodies[0].center, frame.bodies[1].center);
        assert_within("the cherry's distance", cherry.distance(jelly), 0.06..0.095);
        assert_within("the jelly's drift", jelly.xz().length(), ..0.03);
    }
}

#[test]
fn the_letter_t_lands_on_its_foot_and_flaps_its_arms() {
    let mut show = Show::example("letter-t");
    let start = show.at(0.0).bodies.remove(0);
    let furthest = |toward: glam::DVec3| {
        let reach = |i: &usize| start.vertices[*i].dot(toward);
        (0..start.vertices.len()).max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap()
    };
    let [left, right] = [-1.0, 1.0].map(|x| furthest(glam::dvec3(x, 0.1, 0.0)));
    let frames = show.until(1.0);
    let tips = |frame: &Snapshot| {
        let letter = &frame.bodies[0];
        (letter.vertices[left].y + letter.vertices[right].y) / 2.0 - letter.center.y
    };
    assert_within("the arms' flap", swing(frames.iter().map(tips)), 0.08..0.5);
    let end = size(&frames.last().unwrap().bodies[0]);
    assert_within("its height", end.y, 0.65..0.95);
}

#[test]
fn the_gummy_bear_is_squashed_and_springs_back() {
    let mut show = Show::example("gummy-bear");
    let [start, pressed, freed] = [0.0, 2.0, 2.9].map(|time| show.at(time).bodies.remove(0));
    assert_within("its pressed top", pressed.bounds.1.y, 0.27..0.3);
    assert_within("its pressed volume", pressed.volume / start.volume, 0.9..1.02);
    assert_within("its freed top", freed.bounds.1.y, 0.37..0.42);
}

#[test]
fn the_foam_stress_ball_shrinks_and_the_gel_one_bulges() {
    let mut show = Show::example("stress-balls");
    let [start, pinched, freed] = [0.0, 1.0, 2.0].map(|time| show.at(time).bodies);
    let kept = |ball: usize| pinched[ball].volume / start[ball].volume;
    assert!(kept(0) < kept(1) - 0.05, "{} and {}", kept(0), kept(1));
    assert!(size(&pinched[1]).x > 1.05 * size(&pinched[0]).x);
    for (before, after) in start.iter().zip(&freed) {
        assert_within("its move", after.center.distance(before.center), ..0.03);
        assert_within("its volume", after.volume / before.volume, 0.97..1.03);
    }
}

#[test]
fn each_stiffer_beam_sags_less() {
    let frames = Show::example("stiff-and-soft").until(0.6);
    let sag = |beam: usize| swing(frames.iter().map(|frame| frame.bodies[beam].center.y));
    let sags = [0, 1, 2].map(sag);
    assert!(sags[0] > 1.2 * sags[1] && sags[1] > 1.8 * sags[2] && sags[2] > 0.01, "{sags:?}");
}

#[test]
fn the_noodle_coils_in_the_bowl_and_keeps_its_length() {
    let mut show = Show::example("noodle");
    let [lifted, dipped] = [0.0, 2.5].map(|time| show.at(time).bodies.remove(0).particles);
    let length = |path: &[glam::DVec3]| path.windows(2).map(|w| w[0].distance(w[1])).sum::<f64>();
    assert_within("its stretch", length(&dipped) / length(&lifted), 0.97..1.05);
    let in_bowl = dipped.iter().filter(|p| (0.007..0.085).contains(&p.y) && p.xz().length() < 0.15);
    assert_within("the share in the bowl", in_bowl.count() as f64 / dipped.len() as f64, 0.8..);
}

#[test]
#[ignore = "slow"]
fn the_bears_heap_up_in_the_bowl() {
    let mut show = Show::example("pile");
    let start = show.at(0.0).bodies;
    let bears = show.at(2.0).bodies;
    for (bear, before) in bears.iter().zip(&start) {
        assert_within("its distance from the middle", bear.center.xz().length(), ..0.35);
        // The bowl's well is 0.024 m above the table.
        assert_within("its lowest point", bear.bounds.0.y, 0.015..);
        assert_within("its speed", bear.velocity.length(), ..0.3);
        assert_within("its volume", bear.volume / before.volume, 0.95..1.05);
    }
    assert_within("the heap's height", swing(bears.iter().map(|bear| bear.center.y)), 0.12..);
}

#[test]
#[ignore = "slow"]
fn bears_rain_into_the_bowl_and_go_again() {
    let mut scene = Scene::example("rain").unwrap();
    scene.set("bear.remove_at", "1.5").unwrap();
    let mut show = Show::of(&scene);
    assert_eq!(show.at(0.0).bodies.len(), 1);
    let bears = show.at(1.9).bodies;
    assert_eq!(bears.iter().map(|bear| &bear.name).collect::<Vec<_>>(), ["bear_3", "bear_4", "bear_5", "bear_6"]);
    for bear in &bears[..3] {
        assert_within("its distance from the middle", bear.center.xz().length(), ..0.35);
        assert_within("its lowest point", bear.bounds.0.y, 0.015..0.3);
    }
    assert_within("the height of the last", bears[3].center.y, 0.35..);
}

#[test]
fn the_gate_reports_the_ball_and_does_not_stop_it() {
    let mut show = Show::example("sensor");
    let [before, after] = [1.15, 1.6].map(|time| show.at(time).bodies.remove(0));
    let kinds: Vec<_> = show.events("ball", "gate").iter().map(|event| event.kind).collect();
    assert_eq!(kinds, [EventKind::Begin, EventKind::End]);
    assert_within("the speed that it keeps", after.velocity.x / before.velocity.x, 0.7..);
}
