//! Meshes as bodies: picking parts of them, skins and cages, and the limits.

use glam::{DQuat, DVec3};

use crate::harness::assert_says;
use crate::trial::*;

/// A post of 0.1 x 0.4 x 0.1 m standing on the origin. Its lid is a group with a material of its
/// own, and its foot is painted red.
pub const POST: &[(&str, &str)] = &[
    (
        "post.obj",
        "mtllib post.mtl
v -0.05 0.4 -0.05 1 1 1\nv -0.05 0.4 0.05 1 1 1\nv 0.05 0.4 0.05 1 1 1\nv 0.05 0.4 -0.05 1 1 1
v -0.05 0 -0.05 1 0 0\nv -0.05 0 0.05 1 0 0\nv 0.05 0 0.05 1 0 0\nv 0.05 0 -0.05 1 0 0
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
g lid\nusemtl brass\nf 1/1 2/2 3/3 4/4
g shaft\nusemtl wood\nf 8 7 6 5\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n",
    ),
    ("post.mtl", "newmtl brass\nKd 1 0.8 0\nnewmtl wood\nKd 0.4 0.2 0\n"),
];
const SOFT_POST: &str =
    "shape = { mesh = 'post.obj' }\nresolution = 4\nmaterial = { young = 3e4, poisson = 0.3, density = 1000 }";

#[test]
fn regions_are_picked_in_every_way_and_report_their_position_and_turn() {
    let mut trial = Trial::with_files(
        &format!(
            "{SPACE}\n[[body]]\n{APART}\n{SOFT_POST}\nposition = [1, 0, 0]\nspin = [0, 0, 90]
             regions = [
               {{ name = 'box', min = [0, 0.39, -1], max = [2, 1, 1] }}, {{ name = 'index', indices = [0, 1, 2, 3] }},
               {{ name = 'group', group = 'lid' }}, {{ name = 'material', material = 'brass' }},
               {{ name = 'again', region = 'group' }}, {{ name = 'colour', color = [1, 0, 0] }},
               {{ name = 'both', group = 'lid', min = [1, 0, -1], max = [2, 1, 1] }},
             ]"
        ),
        POST,
    );
    let arms = [[0.0, 0.2], [0.0, 0.2], [0.0, 0.2], [0.0, 0.2], [0.0, 0.2], [0.0, -0.2], [0.05, 0.2]];
    for (time, tolerance) in [(0.0, 1e-5), (1.0, 0.01), (2.0, 0.02)] {
        let turn = DQuat::from_rotation_z(time * 90_f64.to_radians());
        let regions = trial.at(time).bodies.remove(0).regions;
        assert_eq!(regions.len(), arms.len());
        for (region, [x, y]) in regions.iter().zip(arms) {
            assert_at(region.position, DVec3::new(1.0, 0.2, 0.0) + turn * DVec3::new(x, y, 0.0), tolerance);
        }
        // The last is one edge, which cannot show a turn about itself.
        for region in &regions[..6] {
            assert!(region.orientation.angle_between(turn) < 5.0 * tolerance, "{region:?} at {time} s");
        }
    }
}

#[test]
fn a_selection_of_nothing_is_refused_with_what_there_is() {
    for (selector, words) in [
        ("group = 'lib'", &["scene.toml", "did you mean \"lid\""][..]),
        ("material = 'concrete'", &["brass", "wood"]),
        ("indices = [8]", &["8 vertices"]),
        ("min = [5, 5, 5], max = [6, 6, 6]", &["picks no part", "spans"]),
        ("color = [0, 0, 1]", &["picks no part"]),
    ] {
        assert_says(&refusal(&format!("[[body]]\n{SOFT_POST}\npin = [{{ {selector} }}]"), POST), words);
    }
}

#[test]
fn a_pin_holds_the_visible_surface_that_it_selects() {
    let mut trial = Trial::new(&format!(
        "[[body]]\n{APART}\nshape = {{ sphere = 0.15 }}\nresolution = 5\nmaterial = 'jelly'
         pin = [{{ min = [-1, 0.13, -1], max = [1, 1, 1] }}]"
    ));
    let (start, end) = (trial.now().bodies.remove(0), trial.at(0.2).bodies.remove(0));
    let held = start.vertices.iter().zip(&end.vertices).filter(|(was, _)| was.y >= 0.13);
    let (was, is): (Vec<DVec3>, Vec<DVec3>) = held.unzip();
    assert_near(farthest(&was, &is), 0.0, 2e-4);
    assert!(end.bounds.0.y < start.bounds.0.y - 0.005, "the rest should sag: {:?}", end.bounds);
}

#[test]
fn a_solid_rests_on_its_skin_or_on_its_cage_as_asked() {
    let body = |keys| {
        format!(
            "[[body]]\n{APART}\n{CUBE}\nposition = [0, 0.12, 0]\n{keys}
             skin = {{ shape = {{ mesh = 'post.obj' }}, scale = [1, 0.25, 1], position = [0, -0.05, 0] }}\n"
        )
    };
    let scene = ["collider = [{ shape = 'plane' }]\n".into(), body(""), body("collide_with = 'cage'")].concat();
    let end = Trial::with_files(&scene, POST).at(1.0);
    assert_eq!((end.bodies[0].vertices.len(), end.bodies[0].particles.len()), (8, 27));
    assert_near(end.bodies[0].mass, 8.0, 1e-3);
    assert_near(lowest(&end.bodies[0].vertices), 0.0, 0.004);
    assert_near(lowest(&end.bodies[1].particles), 0.0, 0.004);
    assert_near(lowest(&end.bodies[1].vertices), 0.05, 0.006);
}

#[test]
fn a_promoted_mesh_keeps_its_vertices_as_particles_and_its_mass() {
    let scene = format!("[[body]]\n{APART}\nkind = 'network'\n{SOFT_POST}\npin = [{{ group = 'lid' }}]");
    let body = Trial::with_files(&scene, POST).at(0.5).bodies.remove(0);
    assert_near(body.mass, 4.0, 0.04);
    assert!(body.particles.len() > 8, "the inside should be filled");
    assert!(body.vertices.iter().all(|vertex| body.particles.contains(vertex)));
    assert_at(body.vertices[2], [0.05, 0.4, 0.05], 1e-6);
    assert!((-0.15..-0.002).contains(&body.bounds.0.y), "{:?}", body.bounds);
}

#[test]
fn what_passes_a_limit_is_refused_with_the_setting_to_change() {
    for (keys, setting) in [
        ("shape = { box = [1, 1, 1] }\nresolution = 4000", "resolution"),
        ("shape = { sphere = 1 }\nresolution = 4000", "resolution"),
        ("shape = { sheet = [1, 1] }\nresolution = 4096", "resolution"),
        ("shape = { sphere = 1 }\nkind = 'balloon'\nresolution = 4096", "resolution"),
        ("shape = { sphere = 1 }\nkind = 'network'\nresolution = 400", "resolution"),
        ("shape = { sphere = 1 }\nkind = 'network'\nresolution = 20\nlink_distance = 5", "link_distance"),
    ] {
        assert_says(&refusal(&format!("[[body]]\n{keys}"), &[]), &["scene.toml", &format!("lower `{setting}`")]);
    }
}

#[test]
fn skins_follow_their_body_by_each_binding() {
    let skin = |keys| format!("[[skin]]\nbody = 'post'\nshape = {{ mesh = 'lid.obj' }}\n{keys}\n");
    let skins =
        ["", "bind = { nearest = 0.001 }", "region = 'top'", "bind = { indices = [0, 0, 0] }"].map(skin).concat();
    let mut trial = Trial::with_files(
        &format!(
            "{SPACE}\n[[body]]\nname = 'post'\n{APART}\n{SOFT_POST}\nvelocity = [1, 0, 0]\nspin = [100, 0, 200]
             regions = [{{ name = 'top', min = [-1, 0.25, -1], max = [1, 1, 1] }}]\n{skins}"
        ),
        &[POST, &[("lid.obj", "v -0.05 0.4 -0.05\nv -0.05 0.4 0.05\nv 0.05 0.4 0.05\nf 1 2 3\n")]].concat(),
    );
    let (start, end) = (trial.now(), trial.at(0.5));
    assert_near(end.bodies[0].mass, 4.0, 1e-3);
    for skin in &end.skins[..3] {
        assert_near(farthest(&skin.vertices, &end.bodies[0].vertices[..3]), 0.0, 1e-3);
    }
    let moved = end.bodies[0].particles[0] - start.bodies[0].particles[0];
    let carried: Vec<DVec3> = start.skins[3].vertices.iter().map(|vertex| vertex + moved).collect();
    assert_near(farthest(&end.skins[3].vertices, &carried), 0.0, 1e-5);
}

#[test]
fn a_binding_that_fails_says_why() {
    for (keys, words) in [
        ("bind = { indices = [0, 1] }", &["2 indices for 8 vertices"][..]),
        ("bind = { indices = [0, 1, 2, 3, 4, 5, 6, 27] }", &["no particle 27"]),
        ("bind = { nearest = 0.01 }", &["from the nearest particle", "raise `nearest`"]),
        ("region = 'arm'", &["arm"]),
    ] {
        let scene = format!(
            "[[body]]\nname = 'cube'\n{CUBE}\n[[skin]]\nbody = 'cube'\nshape = {{ mesh = 'post.obj' }}\n{keys}"
        );
        assert_says(&refusal(&scene, POST), words);
    }
}
