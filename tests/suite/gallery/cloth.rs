//! Scenes of cloth.

use glam::Vec3Swizzles;
use wobble::BodyState;

use super::{Show, assert_within, range, size, swing};

#[test]
fn one_towel_hangs_on_the_rail_and_the_other_lies_on_the_steps() {
    let end = Show::example("towel").at(1.5);
    let hung = end.body("hung").unwrap();
    // The top of the rail is at 0.925 m.
    assert_within("its top", hung.bounds.1.y, 0.92..0.95);
    assert_within("its drop", size(hung).y, 0.5..0.8);
    let step_under = |x: f64| (4.0 - (x / 0.28).floor()).max(0.0) * 0.18;
    let draped = &end.body("draped").unwrap().particles;
    let gaps: Vec<f64> = draped.iter().map(|p| p.y - step_under(p.x)).collect();
    assert_within("the least gap", range(gaps.iter().copied()).0, -0.001..);
    let lying = gaps.iter().filter(|&&gap| gap < 0.02).count();
    assert_within("the share that lies on a step", lying as f64 / gaps.len() as f64, 0.3..);
}

#[test]
#[ignore = "slow"]
fn the_trampoline_throws_the_ball_back() {
    let mut show = Show::example("trampoline");
    let heights: Vec<f64> = show.until(1.0).iter().map(|frame| frame.body("ball").unwrap().center.y).collect();
    // At rest on a mat that did not give, its centre would be at 0.935 m.
    assert_within("its lowest", range(heights.iter().copied()).0, 0.3..0.7);
    assert_within("its height at the end", heights[heights.len() - 1], 1.1..);
}

#[test]
fn the_flag_flies_out_flutters_and_pulls_its_pole_downwind() {
    let mut show = Show::example("flag");
    show.at(0.5);
    let frames = show.until(1.5);
    let flags = || frames.iter().map(|frame| &frame.bodies[0]);
    assert_within("its least reach", range(flags().map(|flag| flag.bounds.1.x)).0, 1.0..);
    let corner = flags().map(|flag| flag.particles.last().unwrap().z);
    assert_within("a corner's flutter", swing(corner), 0.15..);
    let hold = frames.iter().map(|frame| frame.probes[0].values[0].1);
    assert_within("the pole's hold", hold.sum::<f64>() / frames.len() as f64, ..-0.5);
}

#[test]
#[ignore = "slow"]
fn the_cape_streams_behind_the_figure_both_ways() {
    let mut show = Show::example("cape");
    for (time, heading) in [(1.8, 1.0), (4.6, -1.0)] {
        let cape = show.at(time).bodies.remove(0);
        let figure = -1.8 * (std::f64::consts::TAU * time / 6.0).cos();
        assert_within("how far it trails", (figure - cape.center.x) * heading, 0.35..0.8);
        assert_within("its collar's height", cape.bounds.1.y, 1.4..1.7);
    }
}

#[test]
#[ignore = "slow"]
fn the_skirt_flares_as_the_dancer_twirls() {
    let mut show = Show::example("skirt");
    let width =
        |skirt: &BodyState| skirt.particles.iter().map(|p| p.xz().length()).sum::<f64>() / skirt.particles.len() as f64;
    let [still, twirling] = [0.0, 1.8].map(|time| show.at(time).bodies.remove(0));
    assert_within("its flare", width(&twirling) / width(&still), 1.5..);
    assert_within("its lift", twirling.center.y - still.center.y, 0.1..);
}

#[test]
#[ignore = "slow"]
fn the_runners_cloak_streams_behind_him_and_his_belly_bounces() {
    let mut show = Show::example("runner");
    show.at(0.5);
    let frames = show.until(0.85);
    let lengths = frames.iter().map(|frame| size(&frame.bodies[0]).z);
    assert_within("the cloak's length along the run", lengths.fold(0.0, f64::max), 0.6..1.2);
    assert_within("the belly's bounce", swing(frames.iter().map(|frame| frame.bodies[1].center.y)), 0.085..0.2);
}
