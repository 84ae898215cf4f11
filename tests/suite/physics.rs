//! What every body must do: keep momentum and energy, recover, come to rest, and say when it cannot.

use glam::DVec3;
use wobble::{BodyState, Snapshot};

use crate::harness::assert_says;
use crate::trial::*;

const FLOOR: &str = "collider = [{ shape = 'plane' }]";

/// One small body of each kind, each with `keys`.
fn one_of_each_kind(damping_ratio: f64, keys: &str) -> String {
    let solid = format!("young = 2e4, damping_ratio = {damping_ratio}");
    let cloth =
        format!("stretch_stiffness = 60, area_density = 1, bend_stiffness = 1e-3, damping_ratio = {damping_ratio}");
    let kinds = [
        ("solid", "{ box = [0.2, 0.1, 0.15] }", &solid),
        ("network", "{ box = [0.2, 0.1, 0.15] }", &solid),
        ("rope", "{ rope = { length = 0.3, radius = 0.02 } }", &solid),
        ("cloth", "{ sheet = [0.3, 0.2] }", &cloth),
        ("cloth", "{ tube = { radius = 0.1, height = 0.2 } }", &cloth),
        ("balloon", "{ sphere = 0.1 }", &cloth),
    ];
    let body = |(kind, shape, material)| {
        format!(
            "[[body]]\n{APART}\nkind = '{kind}'\nshape = {shape}\nresolution = 4\nmaterial = {{ {material} }}\n{keys}\n"
        )
    };
    kinds.map(body).concat()
}

#[test]
fn every_kind_of_body_keeps_its_momentum_while_it_is_damped() {
    let bodies = one_of_each_kind(0.3, "velocity = [1, -2, 0.5]\nspin = [90, 400, -200]\nstart_scale = [1.3, 0.8, 1]");
    let mut trial = Trial::new(&format!("{SPACE}\n{bodies}"));
    let (start, end) = (trial.now(), trial.at(1.0));
    for (before, after) in start.bodies.iter().zip(&end.bodies) {
        assert_at(after.velocity, [1.0, -2.0, 0.5], 1e-3);
        assert_at(after.center, before.center + before.velocity, 1e-3);
        assert!(energy(after) < energy(before), "{}", after.name);
    }
}

#[test]
fn damping_leaves_a_spinning_body_its_spin() {
    let mut trial = Trial::new(&format!(
        "{SPACE}\n[[body]]\n{APART}\nshape = {{ box = [0.2, 0.2, 0.2] }}\nresolution = 1
         material = {{ preset = 'gummy', damping_ratio = 1 }}\nspin = [100, 200, -150]\nstart_scale = [1.2, 0.9, 1]"
    ));
    // The eight corners of one cell weigh the same.
    let spin = |body: &BodyState| body.particles.iter().zip(&body.velocities).map(|(x, v)| x.cross(*v)).sum::<DVec3>();
    let before = spin(&trial.now().bodies[0]);
    assert_at(spin(&trial.at(2.0).bodies[0]), before, 0.003 * before.length());
}

#[test]
fn the_three_energies_of_an_undamped_body_add_up() {
    let bodies = one_of_each_kind(0.0, "start_scale = [1.1, 0.95, 1]\nvelocity = [0, 1, 0]");
    let states = Trial::new(&format!("world = {{ substeps = 150, air_density = 0, gravity = [0, -1, 0] }}\n{bodies}"))
        .until(0.2);
    // A balloon's gas is left out of its energy.
    for (index, start) in states[0].bodies.iter().enumerate().take(5) {
        assert_near(start.gravitational_energy, start.mass * start.center.y, 1e-9);
        assert_near(start.kinetic_energy, start.mass / 2.0, 1e-5);
        let bodies = || states.iter().map(|state| &state.bodies[index]);
        assert!(bodies().any(|body| body.elastic_energy < 0.7 * start.elastic_energy), "{}", start.name);
        let drift = bodies().map(|body| (energy(body) - energy(start)).abs()).fold(0.0, f64::max);
        assert!(drift < 0.05 * start.elastic_energy, "{}: {drift} of {} J", start.name, start.elastic_energy);
    }
}

#[test]
fn every_kind_of_body_comes_to_rest_on_the_floor_and_repeats_bit_for_bit() {
    let scene = format!("{FLOOR}\n{}", one_of_each_kind(0.2, "position = [0, 0.16, 0]\nrotation = [5, 20, 3]"));
    let mut trial = Trial::new(&scene);
    let landing = trial.at(0.4);
    // The tube and the balloon are free to roll.
    for body in &trial.at(3.0).bodies[..4] {
        assert!(body.kinetic_energy / body.mass < 1e-6, "{}: {} J", body.name, body.kinetic_energy);
        assert_near(body.bounds.0.y, 0.005, 0.007);
    }
    trial.0.reset().unwrap();
    assert!(trial.at(0.4) == landing, "a reset changed the result");
    assert!(Trial::new(&scene).until(0.4).pop() == Some(landing), "reading every frame changed the result");
}

#[test]
fn a_bounce_is_the_same_a_kilometre_from_the_origin() {
    let bounce = |far: f64| {
        let scene = format!(
            "collider = [{{ shape = 'plane', position = [0, {far}, 0] }}]
             [[body]]\n{APART}\n{CUBE}\nposition = [{far}, {}, -{far}]\nvelocity = [0.5, 0, 0]",
            far + 0.25
        );
        let body = Trial::new(&scene).at(0.5).bodies.remove(0);
        body.particles.iter().map(|p| p - DVec3::new(far, far, -far)).collect::<Vec<_>>()
    };
    assert_near(farthest(&bounce(0.0), &bounce(1000.0)), 0.0, 1e-3);
}

#[test]
fn a_solid_that_turns_right_side_out_keeps_no_folded_cell() {
    // Whether a cell folds on the way is a matter of chance, and likeliest where the volume is stiff.
    let body = |k: u32| {
        format!(
            "[[body]]\n{APART}\nshape = {{ box = [0.5, 0.5, 0.5] }}\nresolution = 4\nstart_scale = [1, -0.{}, 1]
             material = {{ young = 3e4, poisson = 0.45, density = 1000, damping_ratio = 0.3 }}\n",
            60 + 3 * k
        )
    };
    let end = Trial::new(&format!("{SPACE}\n{}", (0..12).map(body).collect::<String>())).at(1.5);
    let energies: Vec<f64> = end.bodies.iter().map(|body| body.elastic_energy).collect();
    assert!(energies.iter().all(|&joules| joules < 1.0), "{energies:?}");
}

#[test]
fn a_gel_that_hangs_from_one_particle_keeps_its_volume() {
    let mut trial = Trial::new(&format!(
        "[[body]]\n{APART}\nshape = {{ box = [0.3, 0.3, 0.3] }}\nresolution = 4\npin = [{{ indices = [0] }}]
         material = {{ young = 3e3, poisson = 0.48, density = 1000, damping_ratio = 0.3 }}"
    ));
    assert_near(trial.at(2.0).bodies[0].volume / 0.027, 1.0, 0.03);
}

#[test]
fn a_solid_recovers_from_being_flattened_or_turned_inside_out() {
    let body = |scale| {
        format!("[[body]]\n{APART}\nshape = {{ box = [0.2, 0.2, 0.2] }}\nresolution = 3\nstart_scale = {scale}\n")
    };
    let bodies = ["1", "[1, 0, 1]", "[-1, 1, 1]", "[0.05, 0.05, 2]", "-0.6"].map(body).concat();
    let end = Trial::new(&format!("{SPACE}\n{bodies}")).at(1.5);
    let spans = |body: &BodyState| body.particles.iter().map(|p| p.distance(body.particles[0])).collect::<Vec<_>>();
    // The first cell's three edges from its first corner say which way out the lattice is.
    let handedness = |x: &[DVec3]| (x[1] - x[0]).cross(x[4] - x[0]).dot(x[16] - x[0]);
    for body in &end.bodies[1..] {
        assert_near(handedness(&body.particles) / handedness(&end.bodies[0].particles), 1.0, 0.02);
        for (span, wanted) in spans(body).into_iter().zip(spans(&end.bodies[0])) {
            assert_near(span, wanted, 0.002);
        }
    }
}

#[test]
fn nothing_passes_through_a_thin_plate_at_speed() {
    let plate = "collider = [{ shape = { box = [20, 0.002, 20] } }]";
    let bodies = one_of_each_kind(0.1, "position = [0, 0.6, 0]\nrotation = [10, 0, 25]\nvelocity = [0, -80, 0]");
    for state in Trial::new(&format!("{plate}\n{bodies}")).until(0.1) {
        for body in &state.bodies {
            assert!(lowest(&body.particles) > 0.0, "{} at {} s", body.name, state.time);
        }
    }
}

#[test]
fn a_hand_sized_jelly_wobbles_five_times() {
    let mut trial = Trial::new(&format!(
        "{FLOOR}\n[[body]]\n{APART}\nshape = {{ box = [0.1, 0.08, 0.1] }}\nresolution = 4\nmaterial = 'jelly'
         position = [0, 0.04, 0]\nfriction = 2\nvelocity = [0.25, 0, 0]
         regions = [{{ name = 'top', min = [-1, 0.079, -1], max = [1, 1, 1] }}, {{ name = 'foot', min = [-1, -1, -1], max = [1, 0.001, 1] }}]"
    ));
    let lean = |state: &Snapshot| state.bodies[0].regions[0].position.x - state.bodies[0].regions[1].position.x;
    let leans: Vec<f64> = trial.until(2.0).iter().map(lean).filter(|lean| lean.abs() > 0.001).collect();
    let swings = leans.chunk_by(|a, b| a * b > 0.0).count();
    assert!(swings >= 10, "{swings} swings of over a millimetre");
}

/// The damping ratio that takes a wobble of `omega` rad/s from one energy to the other.
fn damping_ratio(before: &Snapshot, after: &Snapshot, omega: f64) -> f64 {
    (energy(&before.bodies[0]) / energy(&after.bodies[0])).ln() / (2.0 * omega * (after.time - before.time))
}

#[test]
fn a_clamped_beam_rings_down_at_about_its_damping_ratio() {
    let mut trial = Trial::new(&format!(
        "{SPACE}\n[[body]]\n{APART}\nshape = {{ box = [0.4, 0.1, 0.1] }}\nresolution = 8\nposition = [0.2, 0, 0]
         material = {{ young = 2e5, poisson = 0.25, density = 1000, damping_ratio = 0.1 }}
         velocity = [0, 0.1, 0]\nspin = [0, 0, 28.6]\npin = [{{ min = [-1, -1, -1], max = [1e-4, 1, 1] }}]"
    ));
    let omega = 3.52 * (2e5_f64 / 1000.0 / 12.0).sqrt() * 0.1 / 0.16;
    assert_near(damping_ratio(&trial.at(0.35), &trial.at(1.75), omega), 0.1, 0.03);
}

#[test]
fn probes_read_a_particle_a_spring_and_a_pins_reaction() {
    let mut trial = Trial::new(&format!(
        "world = {{ velocity_decay = 25 }}
         probe = [
           {{ name = 'end', body = 'chain', particle = 2 }}, {{ name = 'link', body = 'chain', spring = 'upper' }},
           {{ name = 'hook', body = 'chain', pin = 0 }}, {{ name = 'clamp', body = 'block', pin = 'lid' }},
           {{ name = 'left', body = 'towel', pin = 0 }}, {{ name = 'right', body = 'towel', pin = 1 }},
         ]
         [[body]]\nname = 'chain'\n{APART}\nshape = {{ points = [[0, 0, 0], [0, -1, 0], [0, -2, 0]] }}\nmasses = [0.5, 1, 2]
         springs = [{{ name = 'upper', ends = [0, 1], stiffness = 900 }}, {{ ends = [1, 2], stiffness = 600 }}]
         pin = [{{ indices = [0] }}]
         [[body]]\nname = 'block'\n{APART}\n{CUBE}\npin = [{{ name = 'lid', min = [-1, 0.099, -1], max = [1, 1, 1] }}]
         [[body]]\nname = 'towel'\n{APART}\nshape = {{ sheet = [0.4, 0.4] }}\nresolution = 4\nrotation = [90, 0, 0]
         material = {{ stretch_stiffness = 500, area_density = 1 }}\npin = [{{ indices = [0] }}, {{ indices = [4] }}]"
    ));
    let end = trial.at(1.0);
    assert_near(probe(&end, "link", "force"), 3.0 * GRAVITY, 0.01);
    assert_near(probe(&end, "link", "length"), 1.0 + 3.0 * GRAVITY / 900.0, 1e-4);
    assert_near(probe(&end, "end", "y"), -2.0 - GRAVITY * (3.0 / 900.0 + 2.0 / 600.0), 1e-4);
    assert_near(probe(&end, "end", "vy"), 0.0, 1e-3);
    assert_near(probe(&end, "hook", "fy"), 3.5 * GRAVITY, 0.01);
    assert_near(probe(&end, "hook", "fx"), 0.0, 1e-4);
    assert_near(probe(&end, "clamp", "fy"), 8.0 * GRAVITY, 0.1);
    for side in ["left", "right"] {
        assert_near(probe(&end, side, "fy"), 0.08 * GRAVITY, 0.02);
    }
}

#[test]
fn a_body_too_stiff_for_its_substeps_is_named_and_stays_whole() {
    for (world, remedy) in [("max_substeps = 8", "world.max_substeps"), ("substeps = 2", "world.substeps")] {
        let mut trial = Trial::new(&format!(
            "world = {{ {world} }}\n{FLOOR}\n[[body]]\nname = 'steel'\n{APART}\nshape = {{ box = [0.2, 0.2, 0.2] }}
             resolution = 2\nposition = [0, 0.15, 0]\nmaterial = {{ young = 2e11, poisson = 0.3 }}"
        ));
        assert_says(&trial.0.take_warnings().concat(), &["steel", "softer", remedy, "resolution"]);
        assert_near(trial.at(1.0).bodies[0].volume, 0.008, 0.002);
    }
}

#[test]
fn a_body_too_large_to_stand_is_told_a_stiffness_at_which_it_can() {
    let warnings = |young: &str| {
        let body = format!(
            "[[body]]\n{APART}\nshape = {{ box = [3, 3, 3] }}\nresolution = 2\nmaterial = {{ young = {young} }}"
        );
        Trial::new(&body).0.take_warnings().concat()
    };
    let warning = warnings("1e4");
    assert_says(&warning, &["too large to stand"]);
    assert_eq!(warnings(warning.split("young = ").nth(1).unwrap().split('`').next().unwrap()), "");
}

#[test]
fn substeps_follow_the_stiffness_and_warn_once_at_the_ceiling() {
    let mut trial = Trial::new(&format!("world = {{ max_substeps = 60 }}\n[[body]]\nname = 'cube'\n{APART}\n{CUBE}"));
    let mut substeps = |young: f64| {
        trial.0.set("cube.material.young", young).unwrap();
        trial.at(trial.0.time() + 0.05);
        (trial.0.substeps(), trial.0.take_warnings().len())
    };
    let [soft, stiff, extreme, again] = [2e6, 8e6, 1e9, 2e6].map(&mut substeps);
    assert_near(stiff.0.into(), 2.0 * f64::from(soft.0), 1.0);
    assert_eq!((soft.1, stiff.1, extreme, again), (0, 0, (60, 1), soft));
}

#[test]
fn a_body_that_goes_non_finite_is_frozen_and_named_while_the_rest_carry_on() {
    let mut trial = Trial::new(&format!(
        "world = {{ air_density = 0, substeps = 100 }}
         [[body]]\nname = 'doomed'\n{APART}\nshape = {{ points = [[0, 0, 0], [1, 0, 0]] }}
         springs = [{{ ends = [0, 1], stiffness = 1e12, length = 1e6 }}]
         [[body]]\n{APART}\nshape = {{ points = [[0, 0, 0]] }}"
    ));
    (0..30).for_each(|_| trial.0.step().unwrap());
    let end = trial.now();
    assert_eq!(trial.0.frozen(), ["doomed"]);
    assert_says(&trial.0.take_warnings().concat(), &["doomed", "frozen"]);
    assert!(end.bodies[0].center.is_finite() && end.bodies[0].kinetic_energy == 0.0);
    assert_near(end.bodies[1].velocity.y, -GRAVITY / 2.0, 1e-3);
}
