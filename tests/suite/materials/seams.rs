//! Sewing, within a body and between two.

use super::{STILL, size, start};
use crate::trial::{assert_near, momentum};

#[test]
fn a_seam_rolls_a_panel_into_a_tube() {
    // A gutter of three sides, so that it knows which way to close.
    let section = [[-0.06, 0.1], [-0.05, 0.0], [0.05, 0.0], [0.06, 0.1]];
    let positions: Vec<[f64; 3]> = section.iter().flat_map(|&[x, y]| [[x, y, 0.0], [x, y, 0.1]]).collect();
    let triangles: Vec<[u32; 3]> = [0, 2, 4].iter().flat_map(|&i| [[i, i + 1, i + 3], [i, i + 3, i + 2]]).collect();
    let mut trial = start(&format!(
        "{STILL}\n[[body]]\nkind = 'cloth'\nshape.mesh = {{ positions = {positions:?}, triangles = {triangles:?} }}
         resolution = 6\nmaterial = {{ preset = 'woven_cotton', stretch_stiffness = 200 }}
         seam = [{{ min = [-1, 0.099, -1], max = [0, 1, 1], sew_to = {{ min = [0, 0.099, -1], max = [1, 1, 1] }} }}]"
    ));
    let end = trial.at(1.3).bodies.remove(0);
    assert_near(end.vertices[0].distance(end.vertices[6]), 0.0, 1e-3);
    assert_near(end.vertices[1].distance(end.vertices[7]), 0.0, 1e-3);
    assert_near(end.vertices[0].distance(end.vertices[1]), 0.1, 5e-3);
    assert_eq!(trial.0.take_warnings(), [""; 0]);
}

#[test]
fn a_seam_draws_two_panels_together_and_keeps_their_momentum() {
    let panel =
        "shape.sheet = [0.2, 0.2]\nmaterial = { preset = 'cotton', stretch_stiffness = 200 }\nthickness = 0.002";
    let mut trial = start(&format!(
        "world = {{ gravity = [0, 0, 0], air_density = 0 }}
         [[body]]\nname = 'left'\n{panel}\nresolution = 6\nposition = [-0.13, 0, 0]
         [[body]]\nname = 'right'\n{panel}\nresolution = 4\nposition = [0.13, 0, 0]
         [[attachment]]\nbody = 'left'\nmin = [-0.031, -1, -1]\nmax = [0, 1, 1]\nto = 'right'
         sew_to = {{ min = [0, -1, -1], max = [0.031, 1, 1] }}"
    ));
    let end = trial.at(0.6);
    assert_near(end.bodies[1].bounds.0.x - end.bodies[0].bounds.1.x, 0.0, 0.01);
    assert_near(size(&end.bodies[0]).z, 0.2, 0.01);
    assert_near(momentum(&end).length(), 0.0, 1e-5);
}
