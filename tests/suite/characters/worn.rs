//! Garments and flesh.

use glam::DVec3;
use wobble::{ScheduleKind, Snapshot};

use super::{CLOAK, HERO, arm, poking, sandbox, start, start_in};
use crate::trial::{assert_near, farthest};

fn assert_cloak_swings_clear(clip: &str, schedule: ScheduleKind) {
    let mut trial = start_in(&sandbox(&format!("{HERO}clip = '{clip}'\n{CLOAK}")), schedule);
    let states: Vec<Snapshot> = (1..=6).map(|step| trial.at(0.2 * f64::from(step))).collect();
    for state in &states {
        let (share, cloak) = (poking(&trial, state), &state.bodies[0]);
        assert!(share < 0.02, "{share} of it pokes through at {} s of {clip}", state.time);
        assert!(cloak.velocities.iter().all(|velocity| velocity.length() < 15.0), "{clip}");
    }
    assert!(farthest(&states[1].bodies[0].vertices, &states[4].bodies[0].vertices) > 0.05, "{clip}");
    assert_eq!(trial.0.take_warnings(), [""; 0]);
}

#[test]
fn a_cloak_swings_clear_of_the_body_through_a_twirl_on_a_gpus_schedule() {
    assert_cloak_swings_clear("twirl", ScheduleKind::Gpu);
}

#[test]
#[ignore = "slow"]
fn a_cloak_swings_clear_of_the_body_through_a_run_on_a_software_schedule() {
    assert_cloak_swings_clear("run", ScheduleKind::Software);
}

#[test]
fn a_garment_starts_in_the_clips_first_pose_with_no_jolt() {
    let mut trial = start(&format!("{HERO}clip = 'twirl'\nstart = 0.6\nspeed = 0\n{CLOAK}"));
    let states = trial.until(0.3);
    // Half a twirl has brought his back round to +z.
    assert!(states[0].bodies[0].center.z > 0.15);
    let speeds = states.iter().flat_map(|state| &state.bodies[0].velocities).map(|velocity| velocity.length());
    assert!(speeds.fold(0.0, f64::max) < 2.0);
}

#[test]
fn a_loop_that_travels_or_ends_in_another_pose_does_not_whip_what_is_worn() {
    for clip in ["stride", "bend"] {
        let tassel = "[[body]]; worn_by = 'arm'; shape.rope.points = [[0, 1, 0.2], [0, 0.7, 0.2]]; resolution = 4";
        let mut trial =
            start(&arm::table(&format!("name = 'arm'; clip = '{clip}'; loop = true; start = 0.7; {tassel}")));
        let states = trial.until(0.45);
        let speeds = states.iter().flat_map(|state| &state.bodies[0].velocities).map(|velocity| velocity.length());
        let (top_speed, middle) = (speeds.fold(0.0, f64::max), states[states.len() - 1].bodies[0].center);
        assert!(
            top_speed < 5.0 && middle.distance(DVec3::new(0.0, 0.85, 0.25)) < 0.15,
            "{clip}: {top_speed}, {middle}"
        );
    }
}

/// A sheet that sticks out level behind the arm's elbow, 0.4 m long, and is painted redder the further out it is.
fn shelf() -> String {
    let grid = || (0..5).flat_map(|row| (0..3).map(move |column| (f64::from(row), f64::from(column))));
    let vertex =
        |(row, column): (f64, f64)| format!("v {} 0.5 {} {} 0 0\n", 0.1 * column - 0.1, -0.15 - 0.1 * row, row / 4.0);
    let quad = |a: u32| format!("f {a} {} {} {}\n", a + 1, a + 4, a + 3);
    grid().map(vertex).chain([1, 2, 4, 5, 7, 8, 10, 11].map(quad)).collect()
}

#[test]
fn how_far_cloth_strays_comes_from_a_number_from_regions_or_from_paint() {
    let worn = |keys: &str| {
        let common = "worn_by = 'arm'\nkind = 'cloth'\nshape.mesh = 'shelf.obj'\nresolution = 4\nmaterial = 'silk'";
        format!("[[body]]\n{common}\ngroup = 'apart'\ntouches = ['default']\n{}\n", keys.replace("; ", "\n"))
    };
    let bodies = [
        "max_distance = 0",
        "max_distance = 0.05; pin = [{ indices = [0, 1, 2] }]",
        "max_distance = 0.05; regions = [{ name = 'root', indices = [0, 1, 2], max_distance = 0 }, \
         { name = 'tip', indices = [12, 13, 14], max_distance = 0.01 }]",
        "max_distance = 0.08; max_distance_from = 'red'",
    ];
    let sandbox = sandbox(&(arm::table("name = 'arm'; clip = 'stride'; speed = 0.1") + &bodies.map(worn).concat()));
    sandbox.write("shelf.obj", shelf());
    let mut trial = start_in(&sandbox, ScheduleKind::Gpu);
    let (first, last) = (trial.now(), trial.at(1.0));
    // For each body, how far each row of its mesh has strayed.
    let rows = |body: usize| -> Vec<f64> {
        let skinned: Vec<DVec3> = first.bodies[body].vertices.iter().map(|it| it + 0.1 * DVec3::Z).collect();
        skinned.chunks(3).zip(last.bodies[body].vertices.chunks(3)).map(|(a, b)| farthest(a, b)).collect()
    };
    assert!(rows(0).iter().all(|&strayed| strayed < 1e-4), "{:?}", rows(0));
    for (body, row, wanted) in
        [(1, 0, 0.0), (1, 4, 0.05), (2, 0, 0.0), (2, 4, 0.01), (3, 0, 0.0), (3, 2, 0.04), (3, 4, 0.08)]
    {
        assert_near(rows(body)[row], wanted, 2e-3);
    }
}

#[test]
fn flesh_wobbles_about_the_pose_fades_into_the_skin_and_comes_to_rest_in_it() {
    let belly = DVec3::new(0.0, 0.95, 0.24);
    let plain = HERO.replace("'hero'\n", "'plain'\n");
    let flesh =
        "[[body]]\nworn_by = 'hero'\njiggle = true\nshape.sphere = 0.27\nposition = [0, 0.95, 0.24]\nresolution = 5";
    let hop = |name| {
        format!("[[animate]]\ntarget = '{name}.position'\ntimes = [0.3, 0.4]\nvalues = [[0, 0, 0], [0.2, 0, 0]]\n")
    };
    let mut trial = start(&format!("{HERO}{plain}{flesh}\n{}{}", hop("hero"), hop("plain")));
    let rest = trial.now().characters.remove(1).vertices;
    let strayed = |state: &Snapshot, is_counted: &dyn Fn(f64) -> bool| {
        let pairs = state.characters[0].vertices.iter().zip(&state.characters[1].vertices).zip(&rest);
        pairs.filter(|(_, rest)| is_counted(rest.distance(belly))).map(|((a, b), _)| a.distance(*b)).fold(0.0, f64::max)
    };
    assert!(strayed(&trial.at(0.3), &|_| true) < 1e-4, "it sags");
    let states = trial.until(0.6);
    let most = |is_counted: &dyn Fn(f64) -> bool| states.iter().map(|it| strayed(it, is_counted)).fold(0.0, f64::max);
    let (within, at_seam, outside) =
        (most(&|it| it < 0.27), most(&|it| (0.25..0.27).contains(&it)), most(&|it| it > 0.275));
    assert!(within > 0.015 && at_seam < within / 4.0 && outside < 1e-6, "{within}, {at_seam}, {outside}");
    assert!(strayed(&trial.at(2.0), &|_| true) < within / 10.0);
}
