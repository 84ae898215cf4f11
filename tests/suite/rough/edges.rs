//! The long, sharp edges of a coarse mesh collider.

use std::f64::consts::TAU;

use super::play;

/// A block whose top is at y = 0.775, and ends at x = 0.6.
const STEP: &str = "[[collider]]
position = [0.4, 0.65, 0]
scale = [0.2, 0.125, 1]
shape.mesh.positions = [[-1,-1,-1], [-1,-1,1], [-1,1,-1], [-1,1,1], [1,-1,-1], [1,-1,1], [1,1,-1], [1,1,1]]
shape.mesh.triangles = [[0,1,3], [0,3,2], [4,6,7], [4,7,5], [0,4,5], [0,5,1], [2,3,7], [2,7,6], [0,2,6], [0,6,4], [1,5,7], [1,7,3]]
";

/// The arrays of a ring that lies flat, 0.6 m across.
fn ring() -> String {
    let (around, across) = (32, 24);
    let index = |i: u32, j: u32| i % around * across + j % across;
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (i, j) in (0..around).flat_map(|i| (0..across).map(move |j| (i, j))) {
        let (turn, twist) = (TAU * f64::from(i) / f64::from(around), TAU * f64::from(j) / f64::from(across));
        let radius = 0.2 + 0.1 * twist.cos();
        positions.push([radius * turn.cos(), 0.1 * twist.sin(), radius * turn.sin()]);
        triangles.push([index(i, j), index(i, j + 1), index(i + 1, j)]);
        triangles.push([index(i + 1, j), index(i, j + 1), index(i + 1, j + 1)]);
    }
    format!("{{ positions = {positions:?}, triangles = {triangles:?} }}")
}

#[test]
fn a_solid_that_lands_across_the_edge_of_a_mesh_is_not_hooked_on_it() {
    let above = STEP.replace("[0.4, 0.65, 0]", "[0, 0.9, 0]");
    for (x, z) in [(0.0, 0.5), (0.1, 0.5), (0.0, -0.4)] {
        let body = format!("[[body]]\nshape.mesh = {}\nposition = [{x}, 1.5, {z}]\nvelocity = [1.5, 0, 0]\n", ring());
        let played = play(&format!("{above}{STEP}{body}"), 0.6);
        played.assert_quiet();
        let depths = played.end().bodies[0].vertices.iter().map(|at| (0.6 - at.x).min(0.775 - at.y).min(at.y - 0.525));
        let deepest = depths.fold(f64::MIN, f64::max);
        assert!(deepest < 0.01, "from ({x}, {z}) it ends {deepest} m inside");
    }
}
