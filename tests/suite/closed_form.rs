//! The experiments of `docs/accuracy.md`, held to tolerances.

#[path = "../../examples/accuracy/cases.rs"]
mod cases;
#[path = "../../examples/accuracy/materials.rs"]
mod materials;
#[path = "../../examples/accuracy/rigid.rs"]
mod rigid;

use cases::{BOB, Curve, Figure, SPRING};

use crate::harness::Sandbox;

#[track_caller]
fn assert_within(figure: wobble::Result<Figure>, share: f64) {
    let figure = figure.unwrap();
    assert!(figure.error().abs() < share, "{figure:?}");
}

#[track_caller]
fn assert_follow(curves: &[Curve], share: f64) {
    let errors: Vec<f64> = curves.iter().map(Curve::error).collect();
    assert!(errors.iter().all(|&error| error < share), "{errors:?}");
}

#[test]
fn springs_follow_the_exact_curve_however_they_are_written() {
    let springs = [0.0, 0.15, 1.0, 2.5].map(|ratio| {
        let damping = 2.0 * ratio * (SPRING * BOB).sqrt();
        let (strength, drag) = (SPRING / BOB / 3600.0, damping / BOB / 60.0);
        [
            (format!("stiffness = {SPRING}, damping = {damping}"), ratio),
            (format!("stiffness = {SPRING}, damping_ratio = {ratio}"), ratio),
            (format!("strength = {strength}, drag = {drag}"), ratio),
        ]
    });
    for (world, share) in [("", 0.01), ("substeps = 50", 0.003), ("frame_rate = 144", 0.01)] {
        assert_follow(&cases::oscillators(world, springs.as_flattened()).unwrap(), share);
    }
}

#[test]
fn a_column_shortens_as_its_modulus_says_at_any_resolution_and_poisson_ratio() {
    for (resolution, poisson) in [(2, 0.25), (8, 0.25), (4, 0.1), (4, 0.45)] {
        assert_within(cases::column("solid", resolution, poisson), 0.06);
    }
}

#[test]
fn a_cantilever_approaches_timoshenko_as_it_is_cut_finer() {
    let [coarse, fine] = [2, 4].map(|cells| cases::cantilever("solid", cells).unwrap());
    assert!(fine.error() < coarse.error() / 2.0);
    assert_follow(&[fine], 0.1);
}

#[test]
fn a_bar_rings_at_the_same_pitch_at_any_frame_rate() {
    for frame_rate in [30, 120] {
        assert_within(cases::bar("solid", 16, frame_rate), 0.02);
    }
}

#[test]
#[ignore = "slow"]
fn a_promoted_network_has_roughly_its_materials_stiffness() {
    assert_within(cases::column("network", 8, 0.25), 0.3);
    assert_within(cases::bar("network", 16, 30), 0.2);
}

#[test]
fn a_sheet_stretches_the_same_when_cut_finer() {
    for cells in [10, 25] {
        assert_within(cases::strip(&format!("shape = {{ sheet = [0.2, 0.5] }}\nresolution = {cells}")), 0.03);
    }
}

#[test]
fn cloth_stretches_the_same_however_its_mesh_is_triangulated() {
    let sandbox = Sandbox::new();
    for seed in [1, 2] {
        let path = sandbox.write("strip.obj", cases::ragged_strip(seed));
        assert_within(cases::strip(&format!("shape = {{ mesh = {path:?} }}")), 0.03);
    }
}

#[test]
fn blocks_slide_down_a_slope_or_hold_without_creep() {
    let curves = cases::slope(&[0.0, 0.25, 0.6]).unwrap();
    assert_follow(&curves[..2], 0.02);
    let held = &curves[2].0;
    let creep = held[held.len() - 1].1.measured - held[held.len() / 2].1.measured;
    assert!(creep.abs() < 1e-5, "{creep} m");
}

#[test]
fn a_balloon_swells_by_laplaces_law() {
    assert_within(cases::balloon(8), 0.05);
}

#[test]
fn free_fall_is_exact_far_away_and_with_tiny_substeps() {
    assert_within(cases::free_fall(0.0, 10), 0.002);
    assert_within(cases::free_fall(1000.0, 200), 0.001);
}

#[test]
fn rigid_bodies_roll_bounce_and_swing_as_they_should() {
    let rolls: Vec<Curve> = rigid::rolling().unwrap().into_iter().map(|(_, curve)| curve).collect();
    assert_follow(&rolls, 0.004);
    rigid::bouncing(&[0.6, 1.0]).unwrap().into_iter().for_each(|height| assert_within(Ok(height), 0.02));
    rigid::pendulums(&[5.0, 120.0]).unwrap().into_iter().for_each(|period| assert_within(Ok(period), 0.001));
}

/// With cells this small beside the ball, the faces under it rock unless the substeps shorten.
#[test]
#[ignore = "slow"]
fn a_ball_that_is_pressed_into_a_block_feels_hertzs_force() {
    assert_within(rigid::hertz(20).map(|curve| curve.last()), 0.08);
}

#[test]
#[ignore = "slow"]
fn strips_and_ropes_droop_from_a_clamp_as_the_heavy_elastica() {
    for load in [2.0, 20.0] {
        let curves: Vec<Curve> = materials::overhangs(load, 22).unwrap().into_iter().map(|(_, it)| it).collect();
        assert_follow(&curves, 0.05);
    }
}

#[test]
#[ignore = "slow"]
fn silk_cotton_and_denim_drape_as_real_ones_do() {
    for (preset, published) in [("woven_silk", 0.2..0.4), ("woven_cotton", 0.6..0.76), ("woven_denim", 0.7..0.9)] {
        let share = materials::drape(preset, 10).unwrap();
        assert!(published.contains(&share), "{preset}: {share}");
    }
}

#[test]
fn a_neo_hookean_bar_follows_the_curve_of_rubber() {
    assert_follow(&[materials::rubber("neo_hookean", &[1.5, 2.0, 3.0]).unwrap()], 0.04);
}

#[test]
#[ignore = "slow"]
fn a_latex_balloon_is_hardest_to_blow_up_at_1_38_times_its_radius() {
    let curve = materials::rubber_balloon(&[1.2, 1.28, 1.36, 1.44, 1.52, 1.6]).unwrap();
    assert_within(Ok(Figure { measured: materials::peak(&curve), exact: 1.383 }), 0.02);
    assert_follow(&[curve], 0.03);
}
