//! The scenes that are for a GPU. A software driver can run them only with fewer or coarser bodies.

use wobble::Scene;

use super::{Show, assert_within, size, swing};

/// A built-in scene's file, with one value written otherwise.
fn reduced(name: &str, from: &str, to: &str) -> Show {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
    let text = std::fs::read_to_string(format!("{assets}/scenes/{name}.toml")).unwrap();
    assert!(text.contains(from), "{name}");
    let at_home =
        |text: String, mesh| text.replace(&format!("\"../meshes/{mesh}\""), &format!("'{assets}/meshes/{mesh}'"));
    let text = ["gummy-bear.obj", "runner.glb"].into_iter().fold(text.replace(from, to), at_home);
    Show::of(&Scene::parse(&text).unwrap())
}

#[test]
#[ignore = "slow"]
fn the_avalanche_goes_down_the_stairs() {
    let mut show = reduced("avalanche", "grid = [1, 4, 25]", "grid = [1, 1, 1]");
    let [start, end] = [0.0, 1.0].map(|time| show.at(time).bodies.iter().map(|bear| bear.center.y).sum::<f64>() / 10.0);
    assert_within("the bears' mean descent", start - end, 0.3..1.4);
}

#[test]
#[ignore = "slow"]
fn each_cloak_of_the_parade_streams_behind_its_own_hero() {
    let state = reduced("parade", "grid = [5, 1, 10]", "grid = [2, 1, 1]").at(0.8);
    for (cloak, x) in state.bodies.iter().zip([-3.0, -1.5]) {
        assert_within("its middle", cloak.center.x - x, -0.2..0.2);
        assert_within("its reach", -8.0 - cloak.bounds.0.z, 0.45..1.2);
    }
    assert_eq!(state.bodies.len(), 2);
}

#[test]
fn the_silk_hangs_round_its_ball() {
    let silk = reduced("silk-drape", "resolution = 255", "resolution = 15").at(1.0).bodies.remove(0);
    assert_within("its top", silk.bounds.1.y, 1.15..1.25);
    assert_within("its height", size(&silk).y, 0.5..1.25);
}

#[test]
fn the_big_jelly_sways_on_its_foot() {
    let frames = reduced("big-jelly", "resolution = 87", "resolution = 9").until(1.0);
    assert_within("its sway", swing(frames.iter().map(|frame| frame.bodies[0].center.x)), 0.05..0.3);
}
