//! Gas, air, tracks and settling.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::trial::*;

fn balloon(keys: &str) -> String {
    format!("[[body]]\n{APART}\nkind = 'balloon'\nshape = {{ sphere = 0.3 }}\nresolution = 6\n{keys}\n")
}

#[test]
fn a_light_gas_lifts_by_archimedes_principle() {
    let fabric = "material = { stretch_stiffness = 200, area_density = 0.06 }\ninflation = 1.01";
    let gases = [0.17, 0.9, 1.2];
    let scene = gases.map(|density| balloon(&format!("{fabric}\ngas_density = {density}"))).concat();
    let end = Trial::new(&scene).at(0.05);
    for (body, density) in end.bodies.iter().zip(gases) {
        let acceleration = GRAVITY * ((1.2 - density) * body.volume / body.mass - 1.0);
        assert_near(body.velocity.y / 0.05, acceleration, 0.06 * GRAVITY);
    }
    assert!(end.bodies[0].velocity.y > 0.0);
}

#[test]
fn inflation_sets_the_volume_and_never_sucks() {
    let scene = format!("{SPACE}\n{}{}", balloon("inflation = 1.8"), balloon("inflation = 0.2"));
    let mut trial = Trial::new(&scene);
    let (start, end) = (trial.now(), trial.at(0.5));
    assert_near(end.bodies[0].volume / start.bodies[0].volume, 1.8, 0.08);
    assert_near(end.bodies[1].volume / start.bodies[1].volume, 1.0, 0.001);
}

#[test]
fn a_blower_holds_a_tube_up_until_it_stops() {
    let mut trial = Trial::new(&format!(
        "collider = [{{ shape = 'plane', position = [0, -0.01, 0] }}]
         [[body]]\nname = 'tube'\n{APART}\nkind = 'balloon'\nresolution = 8\nposition = [0, 0.4, 0]\nrotation = [0, 0, 1]
         shape = {{ tube = {{ radius = 0.15, height = 0.8, caps = 'top' }} }}
         material = {{ stretch_stiffness = 300, area_density = 0.5, bend_stiffness = 0 }}
         blower = {{ flow = 0.5, max_pressure = 150 }}\npin = [{{ min = [-1, -1, -1], max = [1, 0.01, 1] }}]"
    ));
    assert_near(trial.at(1.0).bodies[0].bounds.1.y, 0.85, 0.07);
    trial.0.set("tube.blower.flow", 0.0).unwrap();
    trial.0.set_vector("world.wind", DVec3::X * 4.0).unwrap();
    let top = trial.at(3.0).bodies[0].bounds.1.y;
    assert!(top < 0.5, "{top} m");
}

/// A square of cloth that faces a wind along x.
fn sail(world: &str) -> Trial {
    Trial::new(&format!(
        "world = {{ gravity = [0, 0, 0], {world} }}\nprobe = [{{ name = 'mast', body = 'sail', pin = 0 }}]
         [[body]]\nname = 'sail'\n{APART}\nshape = {{ sheet = [0.5, 0.5] }}\nresolution = 2\nrotation = [0, 0, 90]\npin = [{{}}]"
    ))
}

#[test]
fn drag_grows_with_the_airs_density_and_the_square_of_the_wind() {
    for (density, speed) in [(1.2, 3.0), (1.2, 9.0), (3.0, 3.0)] {
        let state = sail(&format!("air_density = {density}, wind = [{speed}, 0, 0]")).at(0.05);
        let coefficient = -probe(&state, "mast", "fx") / (0.5 * density * speed * speed * 0.25);
        assert_near(coefficient, 1.3, 0.03);
    }
    let glancing = sail("wind = [1, 0, 5]").at(0.05);
    assert!(probe(&glancing, "mast", "fx") < 10.0 * probe(&glancing, "mast", "fz"), "air pushes along the normal");
}

#[test]
fn gusts_vary_smoothly_about_the_wind_and_follow_their_seed() {
    let forces = |seed: u32| {
        let states =
            sail(&format!("wind = [5, 0, 0], gusts = {{ strength = 0.4, period = 0.5, seed = {seed} }}")).until(1.5);
        states[1..].iter().map(|state| -probe(state, "mast", "fx")).collect::<Vec<_>>()
    };
    let (steady, gusty) = (-probe(&sail("wind = [5, 0, 0]").at(0.05), "mast", "fx"), forces(1));
    assert!(gusty.iter().all(|force| (0.3..2.2).contains(&(force / steady))), "{gusty:?}");
    assert!(gusty.iter().any(|force| (force / steady - 1.0).abs() > 0.15), "{gusty:?}");
    assert!(gusty.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.3 * steady), "{gusty:?}");
    assert!(gusty == forces(1) && gusty != forces(2));
}

#[test]
fn pins_follow_their_tracks() {
    let mut trial = Trial::new(&format!(
        "animate = [
           {{ target = 'waved.position', wave = {{ amplitude = [0.1, 0, 0], period = 0.4, phase = 180 }} }},
           {{ target = 'looped.position', times = [0, 0.1, 0.3], values = [[0, 0, 0], [0, 0.2, 0], [0, 0, 0]], loop = true }},
           {{ target = 'turned.rotation', times = [0, 1], values = [[0, 0, 0], [0, 0, 720]] }},
         ]
         [[body]]\n{APART}\nshape = {{ points = [[0, 0, 0], [1, 0, 0], [2, 0, 0], [4, 0, 0]] }}
         pin = [{{ name = 'waved', indices = [0] }}, {{ name = 'looped', indices = [1] }}, {{ name = 'turned', indices = [2, 3] }}]"
    ));
    for state in trial.until(1.0) {
        let (t, x) = (state.time, &state.bodies[0].particles);
        assert_at(x[0], [-0.1 * (TAU * t / 0.4).sin(), 0.0, 0.0], 1e-5);
        assert_at(x[1], [1.0, (2.0 * (t % 0.3)).min(0.3 - t % 0.3), 0.0], 1e-5);
        assert_at(x[3], [3.0 + (2.0 * TAU * t).cos(), (2.0 * TAU * t).sin(), 0.0], 1e-4);
    }
}

#[test]
fn gravity_and_a_springs_length_change_smoothly_within_a_frame() {
    let mut trial = Trial::new(&format!(
        "world = {{ frame_rate = 10, air_density = 0 }}
         animate = [
           {{ target = 'world.gravity', times = [0, 1], values = [[0, 0, 0], [0, 0, 6]] }},
           {{ target = 'muscle.length', times = [0, 1], values = [1, 2], ease = 'smooth' }},
         ]
         [[body]]\n{APART}\nshape = {{ points = [[0, 0, 0], [1, 0, 0]] }}
         springs = [{{ name = 'muscle', ends = [0, 1], stiffness = 2e4, damping_ratio = 0.3 }}]"
    ));
    for state in trial.until(1.0) {
        let (t, body) = (state.time, &state.bodies[0]);
        assert_near(body.center.z, t.powi(3), 0.005);
        assert_near(body.particles[0].distance(body.particles[1]), 1.0 + t * t * (3.0 - 2.0 * t), 0.006);
    }
}

#[test]
fn a_settled_scene_starts_at_rest_at_time_zero() {
    let mut trial = Trial::new(&format!(
        "world = {{ settle = 1.5 }}\ncollider = [{{ shape = 'plane' }}]\n[[body]]\n{APART}\n{CUBE}\nposition = [0, 0.3, 0]"
    ));
    let start = trial.now();
    assert_eq!((start.time, trial.0.frame()), (0.0, 0));
    assert_near(start.bodies[0].bounds.0.y, 0.0, 0.003);
    assert_near(farthest(&start.bodies[0].particles, &trial.at(0.3).bodies[0].particles), 0.0, 1e-4);
    trial.0.reset().unwrap();
    assert!(trial.now() == start);
}
