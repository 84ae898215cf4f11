//! Blades, from a program and from a scene.

use glam::DVec3;
use wobble::EventKind;
use wobble::def::Blade;

use super::{STILL, open_edges, size, start};
use crate::harness::{assert_says, number, run, vectors};
use crate::trial::{SPACE, assert_at, assert_near, lowest, momentum};

const BLOCK: &str = "shape.box = [0.2, 0.2, 0.2]\nresolution = 4\nmaterial = { young = 5e4, poisson = 0.3 }";

/// Across x, from above and down to this height.
fn chop(x: f64, down_to: f64) -> Blade {
    Blade::swept(DVec3::new(x, 2.0, -1.0), DVec3::new(x, 2.0, 1.0), DVec3::Y * (down_to - 2.0))
}

#[test]
fn a_blade_parts_every_kind_that_it_crosses_and_keeps_mass_and_momentum() {
    let shapes = ["box = [0.2, 0.1, 0.1]", "sheet = [0.2, 0.1]", "rope.length = 0.2", "sphere = 0.1\nkind = 'balloon'"];
    let body = |(i, shape): (usize, &str)| {
        format!("[[body]]\nshape.{shape}\nmaterial = 'gummy'\nresolution = 6\nposition = [0, {}, 0]\n", 0.3 * i as f64)
            + "velocity = [0, 0, 1]\nspin = [30, 0, 0]\n"
    };
    let bystander = "[[body]]\nkind = 'rigid'\nshape.sphere = 0.05\nposition = [0, -0.5, 0]";
    let mut trial =
        start(&format!("{SPACE}\n{}{bystander}", String::from_iter(shapes.into_iter().enumerate().map(body))));
    let before = trial.at(0.05);
    assert_eq!(trial.0.cut(&chop(0.5, -1.0)).unwrap(), []);
    assert_eq!(trial.0.cut(&chop(0.01, -1.0)).unwrap().len(), 4);
    assert_eq!(trial.0.take_events().iter().filter(|event| event.kind == EventKind::Cut).count(), 4);
    let after = trial.at(0.2);
    assert_eq!(after.bodies.iter().map(|body| body.pieces).collect::<Vec<_>>(), [2, 2, 2, 2, 1]);
    before.bodies.iter().zip(&after.bodies).for_each(|(was, is)| assert_near(is.mass / was.mass, 1.0, 1e-5));
    assert_at(momentum(&after), momentum(&before), 1e-3);
    assert_says(&trial.0.cut_body("body5", &chop(0.0, -1.0)).unwrap_err().to_string(), &["body5", "cannot be cut"]);
}

#[test]
fn a_blade_that_stops_halfway_leaves_one_piece_until_the_cut_is_finished() {
    let mut trial = start(&format!("{STILL}\n[[body]]\nname = 'it'\n{BLOCK}"));
    assert!(trial.0.cut_body("it", &chop(0.02, 0.0)).unwrap());
    assert_eq!(trial.at(0.05).bodies[0].pieces, 1);
    assert!(trial.0.cut_body("it", &chop(0.02, -1.0)).unwrap());
    assert_eq!(trial.at(0.1).bodies[0].pieces, 2);
}

#[test]
fn the_upper_half_of_a_block_rests_on_the_lower() {
    let mut trial = start(&format!("[[collider]]\nshape = 'plane'\n[[body]]\n{BLOCK}\nposition = [0, 0.1, 0]"));
    let level = Blade::swept(DVec3::new(-1.0, 0.12, -1.0), DVec3::new(-1.0, 0.12, 1.0), DVec3::X * 2.0);
    trial.0.cut(&level).unwrap();
    let end = trial.at(0.6).bodies.remove(0);
    assert_eq!(end.pieces, 2);
    assert_near(size(&end).y, 0.2, 0.012);
    assert_near(lowest(&end.vertices), 0.0, 0.005);
}

#[test]
fn what_hangs_from_a_piece_or_rides_on_it_goes_with_that_piece() {
    let mut trial = start(&format!(
        "[[body]]\nname = 'it'\n{BLOCK}\npin = [{{ min = [-1, -1, -1], max = [-0.099, 1, 1] }}]
         [[body]]\nname = 'stays'\nkind = 'rigid'\nshape.sphere = 0.02\nposition = [-0.06, -0.12, 0]
         [[body]]\nname = 'falls'\nkind = 'rigid'\nshape.sphere = 0.02\nposition = [0.06, -0.12, 0]
         [[attachment]]\nbody = 'stays'\nto = 'it'\ncollide = false
         [[attachment]]\nbody = 'falls'\nto = 'it'\ncollide = false
         [[skin]]\nbody = 'it'\nshape.sphere = 0.01\nposition = [0.04, 0, 0]
         [[cut]]\nat = 0.05\nbody = 'it'\nwidth = 0.02
         corners = [[0.01, 1, -1], [0.01, 1, 1], [0.01, -1, 1], [0.01, -1, -1]]"
    ));
    let end = trial.at(0.5);
    assert_near(end.bodies[1].center.y, -0.12, 0.02);
    assert!(end.bodies[2].center.y < -0.7, "{}", end.bodies[2].center);
    assert!(end.skins[0].vertices.iter().all(|vertex| vertex.distance(end.bodies[2].center) < 0.15));
}

#[test]
fn a_mesh_stays_closed_and_keeps_its_volume_however_it_is_sliced() {
    let mut random = fastrand::Rng::with_seed(3);
    let bear = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/meshes/gummy-bear.obj");
    let mut text =
        format!("{STILL}\n[[body]]\nshape.mesh = {bear:?}\nsize = 0.3\nresolution = 8\nself_contact = false\n");
    for _ in 0..4 {
        let mut point = || DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5;
        let (middle, (u, v)) = (point() * 0.06, point().normalize().any_orthonormal_pair());
        text += &format!("[[cut]]\ncorners = {:?}\n", [u, v, -u, -v].map(|corner| (middle + corner).to_array()));
    }
    let run = run(&text, 0.05, 3);
    let triangles: Vec<[u32; 3]> = serde_json::from_value(run.first(0)["triangles"].clone()).unwrap();
    assert_eq!(open_edges(&triangles), 0);
    assert!(run.last(0)["pieces"].as_u64() >= Some(8), "{}", run.last(0)["pieces"]);
    let vertices = vectors(&run.last(0)["vertices"]);
    let corners = triangles.iter().map(|triangle| triangle.map(|corner| vertices[corner as usize]));
    let enclosed: f64 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
    assert_near(enclosed / number(&run.last(0)["volume"]), 0.98, 0.03);
}

#[test]
fn a_cut_that_meets_nothing_is_warned_of() {
    let mut trial = start(&format!("[[body]]\n{BLOCK}\n[[cut]]\ncorners = [[5, 0, 0], [6, 0, 0], [5, 1, 0]]"));
    trial.at(0.05);
    assert_says(&trial.0.take_warnings().concat(), &["cut.0", "cut nothing", "corners"]);
}
