//! What a strain past `tear_strain` does.

use glam::{DQuat, DVec3};
use wobble::def::{Shape, SkinDef};
use wobble::{EventKind, Snapshot};

use super::{ENDS, STILL, open_edges, pull, size, start};
use crate::harness::{Sandbox, assert_says, obj_vertices, vectors};
use crate::trial::{SPACE, assert_at, assert_near, farthest, momentum};

/// Each is 0.4 m long, and tears at a strain of 0.3.
const BODIES: [&str; 3] = [
    "shape.box = [0.4, 0.1, 0.1]\nresolution = 12\nmaterial = { young = 2e4, poisson = 0.3, tear_strain = 0.3 }",
    "shape.sheet = [0.4, 0.2]\nresolution = 10\nmaterial = { stretch_stiffness = 100, tear_strain = 0.3 }",
    "shape.rope = { length = 0.4, radius = 0.01 }\nresolution = 10\nmaterial = { young = 1e5, tear_strain = 0.3 }",
];

fn pulled(body: &str) -> String {
    format!("{STILL}\n{}\n[[body]]\nname = 'it'\n{ENDS}\n{body}", pull(&[0.06, 0.3]))
}

#[test]
fn a_body_holds_below_its_tear_strain_and_parts_past_it_with_all_its_mass() {
    for body in BODIES {
        let mut trial = start(&pulled(body));
        let taut = trial.at(0.5).bodies.remove(0);
        assert_eq!((taut.pieces, trial.0.take_events().len()), (1, 0), "{body}");
        let end = trial.at(1.3).bodies.remove(0);
        assert!((2..=4).contains(&end.pieces), "{body}: {} pieces", end.pieces);
        assert!(end.elastic_energy < 0.05 * taut.elastic_energy, "{body}: {} J", end.elastic_energy);
        assert_near(end.mass / taut.mass, 1.0, 1e-6);
        let event = trial.0.take_events().remove(0);
        assert_eq!((event.kind, event.between), (EventKind::Tear, ["it", "it"].map(String::from)));
        assert!((0.55..0.75).contains(&event.time), "{body}: at {} s", event.time);
    }
}

#[test]
fn a_tear_repeats_bit_for_bit_after_a_reset_and_from_states_before_and_after_it() {
    for body in BODIES {
        let mut trial = start(&pulled(body));
        let saves = [0.5, 0.8].map(|time| (trial.at(time).bodies[0].pieces > 1, trial.0.save().unwrap()));
        let end: Snapshot = trial.at(0.9);
        assert_eq!(saves.each_ref().map(|(is_torn, _)| *is_torn), [false, true]);
        for (_, state) in &saves {
            trial.0.restore(state).unwrap();
            assert!(trial.at(0.9) == end, "{body}");
        }
        trial.0.reset().unwrap();
        assert!(trial.until(0.9).pop() == Some(end), "{body}");
    }
}

#[test]
fn the_pieces_of_a_body_that_spins_apart_fly_off_with_its_momentum() {
    for (body, spin) in BODIES.into_iter().zip([1800, 9000, 4000]) {
        let mut trial = start(&format!("{SPACE}\n[[body]]\n{body}\nvelocity = [1, 2, 3]\nspin = [0, {spin}, 0]"));
        let end = trial.at(0.3);
        assert!(end.bodies[0].pieces > 1 && size(&end.bodies[0]).length() > 1.0, "{body}");
        assert_at(momentum(&end) / end.bodies[0].mass, [1.0, 2.0, 3.0], 2e-3);
    }
}

#[test]
fn a_hand_tears_a_piece_off_and_keeps_hold_and_the_pieces_take_skins_and_a_teleport() {
    for body in BODIES {
        let pin = "pin = [{ min = [-1, -1, -1], max = [-0.199, 1, 1] }]";
        let mut trial =
            start(&format!("{STILL}\n[[body]]\nname = 'it'\n{pin}\n{}", body.replace("= 0.3 }", "= 0.05 }")));
        let hit = trial.0.cast_ray(DVec3::new(0.19, 1.0, 0.0), DVec3::NEG_Y).unwrap().unwrap();
        trial.0.grab(&hit).unwrap();
        for frame in 1..=40 {
            trial.0.drag_to(hit.point + DVec3::X * 0.02 * f64::from(frame));
            trial.0.step().unwrap();
        }
        let torn = trial.now().bodies.remove(0);
        assert!(torn.pieces > 1 && torn.bounds.1.x > 0.9, "{body}: {} pieces, to {}", torn.pieces, torn.bounds.1);

        trial.0.release();
        trial.0.add_skin(&SkinDef::new("it", Shape::Sphere(0.01))).unwrap();
        trial.0.teleport("it", DVec3::Y, DQuat::IDENTITY).unwrap();
        let back = trial.now();
        assert_eq!(back.bodies[0].pieces, torn.pieces);
        assert_near(size(&back.bodies[0]).x, 0.4, 0.03);
        assert_at(back.skins[0].vertices[0], DVec3::Y, 0.02);
    }
}

#[test]
fn a_balloon_that_is_blown_up_too_far_bursts() {
    let mut trial = start(&format!(
        "{STILL}\nanimate = [{{ target = 'ball.inflation', times = [0, 0.4], values = [1, 6] }}]
         [[body]]\nname = 'ball'\nkind = 'balloon'\nshape.sphere = 0.1\nresolution = 6\nself_contact = false
         material = {{ preset = 'latex', model = 'neo_hookean', tear_strain = 0.6 }}"
    ));
    let (full, end) = (trial.at(0.15).bodies.remove(0), trial.at(0.8).bodies.remove(0));
    assert!(trial.0.take_events().iter().any(|event| event.kind == EventKind::Tear));
    assert!(end.elastic_energy < 0.02 * full.elastic_energy, "{} J", end.elastic_energy);
    assert_near(end.mass / full.mass, 1.0, 1e-6);
}

#[test]
fn a_tear_spares_a_region_that_cannot_tear() {
    let tough = "regions = [{ name = 'tough', min = [-1, -1, -1], max = [0.08, 1, 1], made_of.tear_strain = 50 }]";
    let mut trial = start(&pulled(&format!("{}\n{tough}", BODIES[2])));
    let end = trial.at(1.2).bodies.remove(0);
    let gap = end.particles.windows(2).position(|pair| pair[0].distance(pair[1]) > 0.1);
    assert!(gap >= Some(6), "it snapped at {gap:?}");
}

#[test]
fn the_command_line_reports_a_tear_with_the_new_closed_mesh_and_bakes_it() {
    let sandbox = Sandbox::with_scene(&pulled(BODIES[0]));
    let run = sandbox.run("scene.toml", 1.0, 60);
    assert_eq!(run.frames[1]["events"][0]["kind"], "tear");
    assert!(run.last(0)["pieces"].as_u64() > Some(1));
    let triangles: Vec<[u32; 3]> = serde_json::from_value(run.last(0)["triangles"].clone()).unwrap();
    assert_eq!(open_edges(&triangles), 0);

    sandbox.wobble(&["bake", "scene.toml", "-o", "f.obj", "--seconds", "1", "--fps", "1"]);
    let baked = obj_vertices(&sandbox.read("f_0001.obj"));
    assert_near(farthest(&baked, &vectors(&run.last(0)["vertices"])), 0.0, 1e-5);
    let refusal = sandbox.refusal(&["bake", "scene.toml", "-o", "a.glb", "--seconds", "1", "--in-place"]);
    assert_says(&refusal, &["--in-place", "comes apart"]);
}
