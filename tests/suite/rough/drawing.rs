//! What is drawn follows what is simulated.

use glam::DVec3;

use super::{FLOOR, PLATE, play};
use crate::harness::{Sandbox, obj_vertices, vectors};

const QUAD: &str = "v -0.5 0 -0.5\nv -0.5 0 0.5\nv 0.5 0 0.5\nv 0.5 0 -0.5\nf 1 2 3 4\n";

/// The triangles of an OBJ file that `bake` wrote.
fn obj_triangles(text: &str) -> Vec<[usize; 3]> {
    let index = |corner: &str| corner.split('/').next().unwrap().parse::<usize>().unwrap() - 1;
    let rows = text.lines().filter_map(|line| line.strip_prefix("f "));
    rows.map(|row| row.split(' ').map(index).collect::<Vec<_>>().try_into().unwrap()).collect()
}

#[test]
fn one_quad_is_baked_over_the_ball_that_it_lies_on_and_its_corners_keep_their_numbers() {
    let sandbox = Sandbox::with_scene(
        "[[collider]]\nshape.sphere = 0.3\n[[body]]\nkind = 'cloth'\nshape.mesh = 'quad.obj'\nposition = [0, 0.32, 0]",
    );
    sandbox.write("quad.obj", QUAD);
    sandbox.wobble(&["bake", "scene.toml", "-o", "f_#.obj", "--seconds", "0.5", "--fps", "2"]);
    let baked = sandbox.read("f_1.obj");
    let (points, triangles) = (obj_vertices(&baked), obj_triangles(&baked));
    let middles = triangles.iter().map(|triangle| triangle.map(|i| points[i]).iter().sum::<DVec3>() / 3.0);
    let nearest = middles.map(DVec3::length).fold(f64::MAX, f64::min);
    assert!((0.3..0.304).contains(&nearest), "it comes within {nearest} m of the ball's centre");

    // Figures keep the file's vertices, and refining has changed none of them.
    let corners = vectors(&sandbox.run("scene.toml", 0.5, 30).last(0)["vertices"]);
    assert_eq!(corners.len(), 4);
    assert!(corners.iter().zip(&points).all(|(ran, baked)| ran.distance(*baked) < 1e-5));
}

#[test]
fn cloth_lies_on_a_table_and_not_above_it() {
    let run =
        play(&format!("{PLATE}[[body]]\nshape.sheet = [0.9, 0.9]\nresolution = 12\nposition = [0, 0.03, 0]"), 0.5);
    let (low, high) = run.end().bodies[0].bounds;
    assert!(low.y > 0.0 && high.y < 0.003, "it lies from {} to {} m", low.y, high.y);
}

#[test]
fn the_skin_of_a_coarse_ball_stays_out_of_the_floor_as_it_is_squashed() {
    let ball = "[[body]]\nshape.sphere = 0.2\nresolution = 3\nposition = [0, 0.3, 0]\nvelocity = [1, -3, 0]\nrotation = [20, 0, 35]";
    let run = play(&format!("{FLOOR}{ball}"), 0.6);
    let deepest = run.range(0.0, |frame| frame.bodies[0].bounds.0.y).0;
    assert!((-0.006..0.001).contains(&deepest), "it went {deepest} m deep");
}

#[test]
fn a_fine_mesh_on_a_coarse_cloth_starts_as_its_file_has_it_and_folds_without_spikes() {
    let bear = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/meshes/gummy-bear.obj");
    let cloth = format!("[[body]]\nkind = 'cloth'\nshape.mesh = '{bear}'\nresolution = 8\nself_contact = false");
    let run = play(
        &format!(
            "{FLOOR}{cloth}\nmaterial = {{ stretch_stiffness = 200, area_density = 0.3 }}\nposition = [0, 0.2, 0]"
        ),
        0.8,
    );
    let [start, end] = [&run.frames[0], run.end()].map(|frame| &frame.bodies[0].vertices);
    let file = obj_vertices(&std::fs::read_to_string(bear).unwrap());
    assert!(start.iter().zip(file).all(|(drawn, given)| drawn.distance(given + DVec3::Y * 0.2) < 1e-4));

    let mesh = &run.meshes[0];
    let ends = mesh.indices.as_chunks::<3>().0.iter().map(|t| [t[0], t[1]].map(|i| mesh.sources[i as usize] as usize));
    let growth = ends.map(|[a, b]| end[a].distance(end[b]) - start[a].distance(start[b])).fold(0.0, f64::max);
    assert!(growth < 0.08, "an edge has grown by {growth} m, with particles 0.125 m apart");
}
