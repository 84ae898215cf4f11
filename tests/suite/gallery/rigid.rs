//! Scenes of rigid and soft bodies together.

use super::{Show, assert_within, size};

#[test]
fn the_bowling_ball_scatters_the_wall_and_is_slowed_by_it() {
    let mut show = Show::example("bowling");
    let (before, after) = (show.at(0.2), show.at(0.35));
    assert_within("the speed that it lost", before.bodies[0].velocity.x - after.bodies[0].velocity.x, 0.7..3.0);
    assert_within(
        "the bricks that it hit",
        after.bodies[1..].iter().filter(|it| it.center.x > 0.05).count() as f64,
        3.0..,
    );
}

#[test]
fn the_bridge_sags_under_the_barrel_and_carries_it() {
    let end = Show::example("bridge").at(1.2);
    let barrel = end.body("barrel").unwrap();
    assert_within("the barrel's way", barrel.center.x, -0.9..1.0);
    assert_within("the barrel's height", barrel.center.y, 0.7..1.15);
}

#[test]
#[ignore = "slow"]
fn the_parachute_stays_open_and_slows_the_crate() {
    let end = Show::example("parachute").at(1.0);
    assert_within("the crate's speed", -end.bodies[0].velocity.y, 2.0..3.2);
    assert_within("the canopy's width", size(&end.bodies[1]).x, 1.6..2.4);
}
