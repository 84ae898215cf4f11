//! Scenes of layers, clay, tears and cuts.

use wobble::EventKind;

use super::{Show, assert_within, size, swing};

#[test]
fn the_dessert_wobbles_more_at_its_soft_top_than_in_its_cream() {
    let frames = Show::example("dessert").until(0.45);
    let sway = |region: usize| swing(frames[12..].iter().map(|frame| frame.bodies[0].regions[region].position.x));
    assert_within("the cherry's sway over the cream's", sway(2) / sway(1), 2.0..);
}

#[test]
#[ignore = "slow"]
fn the_cannonball_goes_through_the_curtain() {
    let mut show = Show::example("cannonball");
    assert_within("the ball's way", show.at(0.27).bodies[1].center.z, 0.35..);
    assert!(show.events("curtain", "curtain").iter().any(|event| event.kind == EventKind::Tear));
}

#[test]
fn the_knife_takes_a_slice_off_the_jelly() {
    let mut show = Show::example("sliced-jelly");
    let (before, after) = (show.at(0.1).bodies.remove(0), show.at(1.2).bodies.remove(0));
    assert_eq!([before.pieces, after.pieces], [1, 2]);
    assert_within("how far the slice has toppled", size(&after).x - size(&before).x, 0.02..0.15);
}

#[test]
#[ignore = "slow"]
fn the_clay_stays_pressed_and_the_rubber_springs_back() {
    let mut show = Show::example("clay-press");
    let (before, after) = (show.at(0.0), show.at(1.6));
    assert_within("the clay's height", size(&after.bodies[0]).y, 0.05..0.085);
    assert_within("the clay's volume", after.bodies[0].volume / before.bodies[0].volume, 0.96..1.03);
    assert_within("the rubber's height", size(&after.bodies[1]).y, 0.093..0.103);
}
