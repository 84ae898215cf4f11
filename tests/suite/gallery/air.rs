//! Scenes of things full of gas.

use super::{Show, assert_within, rises};

#[test]
fn the_helium_balloon_holds_its_string_up_and_the_other_sinks() {
    let end = Show::example("balloon").at(1.5);
    let [helium, string, air] = ["helium", "string", "air"].map(|name| end.body(name).unwrap());
    assert_within("the helium's height", helium.center.y, 1.05..1.3);
    let knot = string.particles.last().unwrap();
    assert_within("the knot's distance", knot.distance(helium.center), 0.2..0.3);
    assert_within("the air's height", air.center.y, 0.15..0.6);
}

#[test]
#[ignore = "slow"]
fn the_mascot_inflates_from_a_heap_to_its_own_shape() {
    let mut show = Show::example("mascot");
    let [heap, full] = [0.0, 4.0].map(|time| show.at(time).bodies.remove(0));
    assert_within("the heap's height", heap.bounds.1.y, ..0.9);
    // The mesh is 2 m tall and holds 1.75 m³.
    assert_within("its height", full.bounds.1.y, 1.9..2.2);
    assert_within("its volume", full.volume, 1.7..2.0);
}

#[test]
#[ignore = "slow"]
fn the_air_dancer_folds_and_rises_three_times_and_collapses_without_its_fan() {
    let mut show = Show::example("air-dancer");
    // Upright, its top is at 4.37 m.
    let mut tops = Vec::new();
    while rises(tops.iter().copied(), 2.5, 3.7) < 3 {
        let time = show.0.time() + 0.1;
        assert!(time <= 20.0, "too few rises: {tops:.1?}");
        tops.push(show.at(time).bodies[0].bounds.1.y);
    }
    show.0.set("dancer.blower.flow", 0.0).unwrap();
    let end = show.at(show.0.time() + 3.0);
    assert_within("its top", end.bodies[0].bounds.1.y, ..1.3);
}
