//! Format 1 is a promise: a file must mean the same in every later version. If a test here fails,
//! mend the code and leave the fixtures alone.

use glam::DVec3;
use serde_json::Value;

use super::{Scene, scene};
use crate::def::{Gas, Kind, Preset, orientation};
use crate::scene::schema;

pub const SPELT_OUT: &str = include_str!("../../../tests/fixtures/format-1.toml");
const FLAT_SPELT_OUT: &str = include_str!("../../../tests/fixtures/format-1-flat.toml");

/// The fixtures mark each line that only repeats a default.
fn without_defaults(text: &str) -> String {
    let kept = text.lines().filter(|line| !line.ends_with("# default"));
    kept.collect::<Vec<_>>().join("\n")
}

fn meaning(scene: &Scene) -> String {
    let Scene { world, camera, stage, bodies, colliders, skins, attachments, cuts, tracks, .. } = scene;
    format!("{:#?}", (world, camera, stage, bodies, colliders, skins, attachments, cuts, tracks))
}

#[test]
fn leaving_out_the_defaults_changes_nothing() {
    for text in [SPELT_OUT, FLAT_SPELT_OUT] {
        let (spelt_out, brief) = (meaning(&scene(text)), meaning(&scene(&without_defaults(text))));
        for (frozen, today) in spelt_out.lines().zip(brief.lines()) {
            assert_eq!(frozen, today);
        }
    }
}

#[test]
fn the_fixtures_pin_every_default() {
    let lines = || SPELT_OUT.lines().chain(FLAT_SPELT_OUT.lines());
    for (owner, definition) in schema::root()["$defs"].as_object().unwrap() {
        let keys = definition["properties"].as_object().into_iter().flatten();
        for (key, _) in keys.filter(|(_, about)| {
            !matches!(about["default"], Value::Null | Value::Array(_)) || about["default"][0].is_number()
        }) {
            let sets_it = |line: &str| line.split(" = ").next().unwrap().rsplit('.').next() == Some(key);
            assert!(lines().any(|line| sets_it(line) && line.ends_with("# default")), "{owner}.{key}");
        }
    }
}

#[test]
fn presets_keep_their_values() {
    // young, poisson, density, stretch_stiffness, bend_stiffness, area_density, damping_ratio
    let frozen = [
        (Preset::Jelly, [12e3, 0.45, 1050.0, 24.0, 1.003135e-5, 2.1, 0.05]),
        (Preset::Gummy, [120e3, 0.45, 1300.0, 240.0, 1.003135e-4, 2.6, 0.08]),
        (Preset::Rubber, [1e6, 0.47, 1100.0, 2000.0, 8.556882e-4, 2.2, 0.05]),
        (Preset::Foam, [30e3, 0.2, 50.0, 60.0, 2.083333e-5, 0.1, 0.2]),
        (Preset::Cotton, [4e6, 0.3, 300.0, 2000.0, 2e-5, 0.15, 0.1]),
        (Preset::Silk, [4e6, 0.3, 250.0, 800.0, 2e-6, 0.05, 0.05]),
        (Preset::Denim, [5e6, 0.3, 450.0, 5000.0, 2e-4, 0.45, 0.15]),
        (Preset::Latex, [1.2e6, 0.3, 1000.0, 300.0, 1e-6, 0.25, 0.05]),
    ];
    for (preset, values) in frozen {
        let m = preset.material();
        let today =
            [m.young, m.poisson, m.density, m.stretch_stiffness, m.bend_stiffness, m.area_density, m.damping_ratio];
        for (today, frozen) in today.into_iter().zip(values) {
            assert!((today / frozen - 1.0).abs() < 1e-6, "{preset:?}: {today}, not {frozen}");
        }
    }
}

#[test]
fn presets_of_real_materials_keep_their_values() {
    // young, poisson, density, bend_stiffness, damping_ratio, thickness, shear_stiffness, yield_strain, strands
    let frozen = [
        (Preset::WovenCotton, [4e6, 0.3, 300.0, 2e-5, 0.1, 5e-4, 20.0, 0.0, 1.0]),
        (Preset::WovenSilk, [4e6, 0.3, 250.0, 1e-6, 0.05, 2e-4, 5.0, 0.0, 1.0]),
        (Preset::WovenDenim, [5e6, 0.3, 450.0, 1.7e-4, 0.15, 1e-3, 50.0, 0.0, 1.0]),
        (Preset::Leather, [8e6, 0.3, 800.0, 3e-3, 0.3, 1.5e-3, 0.0, 0.0, 1.0]),
        (Preset::Paper, [8e6, 0.3, 800.0, 3e-4, 0.1, 1e-4, 0.0, 0.04, 1.0]),
        (Preset::Clay, [3e5, 0.42, 1700.0, 2.42836e-4, 0.3, 2e-3, 0.0, 0.02, 1.0]),
        (Preset::Ball, [2e6, 0.4, 300.0, 1.58730e-3, 0.005, 2e-3, 0.0, 0.0, 1.0]),
        (Preset::Hemp, [8e7, 0.3, 900.0, 7.32601e-6, 0.2, 1e-4, 0.0, 0.0, 200.0]),
        (Preset::Nylon, [5e7, 0.3, 800.0, 4.57875e-6, 0.1, 1e-4, 0.0, 0.0, 200.0]),
        (Preset::Wire, [4e8, 0.3, 2700.0, 3.66300e-5, 0.1, 1e-4, 0.0, 0.02, 1.0]),
    ];
    for (preset, values) in frozen {
        let m = preset.material();
        let (thickness, strands) = (m.area_density / m.density, m.law.strands.into());
        let [shear, yielding] = [m.law.shear_stiffness, m.law.yield_strain].map(Option::unwrap_or_default);
        let today =
            [m.young, m.poisson, m.density, m.bend_stiffness, m.damping_ratio, thickness, shear, yielding, strands];
        for (today, frozen) in today.into_iter().zip(values).chain([(m.stretch_stiffness, m.young * thickness)]) {
            assert!((today - frozen).abs() <= 1e-5 * frozen, "{preset:?}: {today}, not {frozen}");
        }
    }
}

#[test]
fn shapes_keep_their_kinds_presets_and_names() {
    let (solid, flat) = (scene(SPELT_OUT), scene(FLAT_SPELT_OUT));
    let bodies = solid.bodies.iter().chain(&flat.bodies);
    let found: Vec<_> = bodies.map(|body| (body.name.as_str(), body.kind(), body.preset())).collect();
    let frozen = [
        ("body1", Kind::Solid, Preset::Gummy),
        ("body2", Kind::Cloth, Preset::Cotton),
        ("body3", Kind::Balloon, Preset::Latex),
        ("body4", Kind::Rope, Preset::Gummy),
        ("body5", Kind::Network, Preset::Gummy),
        ("body6", Kind::Balloon, Preset::Latex),
        ("body7", Kind::Rigid, Preset::Rubber),
        ("body1", Kind::Blob, Preset::Jelly),
        ("body2", Kind::Network, Preset::Gummy),
    ];
    assert_eq!(found, frozen);
    assert_eq!(solid.bodies[5].gas(), Some(Gas::Inflation(1.0)));
}

#[test]
fn springs_keep_their_defaults_and_conversions() {
    let scene = scene(SPELT_OUT);
    let body = &scene.bodies[4];
    let coefficients: Vec<_> = body.springs.iter().map(|spring| spring.coefficients(2.0)).collect();
    assert_eq!(coefficients, [(100.0, 0.0), (50.0, 10.0), (3600.0, 30.0)]);
    assert_eq!((body.point_mass(1), body.spring_length(0)), (1.0, 5.0));
}

#[test]
fn rotations_go_about_x_then_y_then_z() {
    let turned = orientation(DVec3::splat(90.0)) * DVec3::new(1.0, 2.0, 3.0);
    assert!(turned.abs_diff_eq(DVec3::new(3.0, 2.0, -1.0), 1e-12), "{turned}");
}
