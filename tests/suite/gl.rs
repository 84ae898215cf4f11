//! The OpenGL back end steps and draws as the usual one does.

use crate::film::{difference, picture};
use crate::harness::{Run, Sandbox, number, vector, vectors};
use crate::trial::{GRAVITY, assert_at, assert_near, farthest, lowest};

/// A cube falls on the floor, and a cloth on the cube: a lattice, a sheet, a collider and pairs.
const DRAPE: &str = "
    world = { air_density = 0 }
    camera = { position = [0.4, 0.5, 0.7], target = [0, 0.15, 0] }
    collider = [{ shape = 'plane' }]
    [[body]]
    shape = { box = [0.2, 0.2, 0.2] }
    resolution = 2
    position = [0, 0.2, 0]
    material = { young = 2e5, poisson = 0.3, density = 1000, damping_ratio = 0.5 }
    color = 'red'
    [[body]]
    shape = { sheet = [0.15, 0.15] }
    resolution = 3
    position = [0, 0.35, 0]
    thickness = 0.01
    color = 'blue'
";

#[test]
#[ignore = "slow"]
fn gl_steps_a_scene_as_the_usual_back_end_does() {
    let sandbox = Sandbox::with_scene(DRAPE);
    let adapters = sandbox.wobble(&["info", "--backend", "gl"]).stdout;
    assert!(adapters.lines().any(|line| line.starts_with('*') && line.contains(" gl ")), "{adapters}");

    let command = ["run", "scene.toml", "--seconds", "1", "--every", "6", "--json", "--full"];
    let usual = Run::from(sandbox.wobble(&command));
    let gl = Run::from(sandbox.wobble(&[&command[..], &["--backend", "gl"]].concat()));
    let falling = &gl.frames[1];
    assert_at(vector(&falling["bodies"][0]["velocity"]), [0.0, -GRAVITY * number(&falling["time"]), 0.0], 1e-3);
    let particles = |run: &Run, body| vectors(&run.last(body)["particles"]);
    assert_near(lowest(&particles(&gl, 0)), 0.0, 0.001);
    assert_near(lowest(&particles(&gl, 1)), 0.206, 0.004);
    for body in [0, 1] {
        assert_near(farthest(&particles(&gl, body), &particles(&usual, body)), 0.0, 0.001);
    }
}

#[test]
fn gl_draws_the_same_picture_as_the_usual_back_end() {
    let sandbox = Sandbox::with_scene(DRAPE);
    let command = ["render", "scene.toml", "--size", "81x61", "--at", "0"];
    sandbox.wobble(&[&command[..], &["-o", "usual.png"]].concat());
    sandbox.wobble(&[&command[..], &["-o", "gl.png", "--backend", "gl"]].concat());
    let (usual, gl) = (picture(&sandbox, "usual.png"), picture(&sandbox, "gl.png"));
    let red = gl.pixels().filter(|pixel| pixel[0] / 2 > pixel[2]).count();
    let blue = gl.pixels().filter(|pixel| pixel[2] / 2 > pixel[0]).count();
    assert!(red > 200 && blue > 30, "{red} pixels of the cube and {blue} of the cloth");
    assert_near(difference(&usual, &gl), 0.0, 1.0);
}
