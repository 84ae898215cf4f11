//! What regions, weave and yielding do to forces and shapes, and what the presets are good for.

use super::{ENDS, STILL, pull, size, start};
use crate::trial::{APART, GRAVITY, assert_near, probe};

const BAR: &str = "shape.box = [0.4, 0.1, 0.1]\nresolution = 8";
const STRIP: &str = "shape.sheet = [0.4, 0.1]\nresolution = 8";
const ROPE: &str = "shape.rope = { length = 0.4, radius = 0.01 }\nresolution = 8";

/// The force on a body's grip, N, once that has been moved to each of these places.
fn forces(keys: &str, places: &[f64]) -> Vec<f64> {
    let probed = "probe = [{ name = 'load', body = 'it', pin = 'grip' }]";
    let mut trial =
        start(&format!("{STILL}\n{probed}\n{}\n[[body]]\nname = 'it'\n{APART}\n{ENDS}\n{keys}", pull(places)));
    (1..=places.len()).map(|i| probe(&trial.at(i as f64 / 2.0), "load", "fx").abs()).collect()
}

#[test]
fn two_materials_end_to_end_act_as_springs_in_series() {
    let area = std::f64::consts::PI * 1e-4;
    for (shape, key, rest, section) in [
        (BAR, "young", "poisson = 0.05, density = 300", 0.01),
        (ROPE, "young", "density = 300", area),
        (STRIP, "stretch_stiffness", "area_density = 300", 0.1),
    ] {
        let keys = format!(
            "{shape}\nmaterial = {{ {key} = 1e5, {rest}, damping_ratio = 0.5 }}
             regions = [{{ name = 'firm', min = [0, -1, -1], max = [1, 1, 1], made_of.{key} = 4e5 }}]"
        );
        assert_near(forces(&keys, &[0.004])[0] / (0.01 * 1.6e5 * section), 1.0, 0.05);
    }
}

#[test]
fn fruit_in_a_jelly_adds_its_weight_where_it_is() {
    let mut trial = start(&format!(
        "{STILL}\n[[body]]\nshape.box = [0.2, 0.2, 0.2]\nresolution = 5\nmaterial.density = 1000\nposition = [1, 0, 0]
         [[body.regions]]\nname = 'plum'\nmade_of.density = 5000
         within = {{ shape.sphere = 0.04, position = [1.05, 0, 0] }}"
    ));
    let (jelly, extra) = (trial.now().bodies.remove(0), 4000.0 * 4.0 / 3.0 * std::f64::consts::PI * 0.04_f64.powi(3));
    assert_near(jelly.mass - 8.0, extra, 0.05 * extra);
    assert_near(jelly.center.x - 1.0, 0.05 * extra / jelly.mass, 5e-4);
    assert_near(jelly.regions[0].position.x, 1.05, 0.02);
}

#[test]
fn woven_cloth_stiffens_as_its_threads_straighten_and_gives_on_the_bias() {
    let material = "material = { stretch_stiffness = 200, shear_stiffness = 2, damping_ratio = 0.5 }";
    let along = forces(&format!("{STRIP}\n{material}"), &[0.008, 0.06]);
    assert_near(along[0], 200.0 * 0.1 * 0.02, 0.02);
    assert!(along[1] > 4.0 * 200.0 * 0.1 * 0.15, "{along:?}");
    // The same strip as a mesh, whose UVs run along it or at 45 degrees.
    let [straight, bias] = ["[0, 0], [0, 1], [4, 1], [4, 0]", "[0, 0], [1, 1], [5, -3], [4, -4]"].map(|uvs| {
        let positions = "[-0.2, 0, -0.05], [-0.2, 0, 0.05], [0.2, 0, 0.05], [0.2, 0, -0.05]";
        let mesh = format!("{{ positions = [{positions}], triangles = [[0, 1, 2], [0, 2, 3]], uvs = [{uvs}] }}");
        forces(&format!("kind = 'cloth'\nshape.mesh = {mesh}\nresolution = 16\n{material}"), &[0.008])[0]
    });
    assert_near(straight, along[0], 0.03);
    assert!(bias < 0.25 * straight, "{bias} N on the bias, and {straight} N along the threads");
}

#[test]
fn past_the_yield_strain_the_force_levels_off_and_the_new_length_stays() {
    for (shape, material, section) in [
        (BAR, "young = 1e5, poisson = 0.25, density = 300", 1e3),
        (ROPE, "young = 1e5, density = 300", std::f64::consts::PI * 10.0),
        (STRIP, "stretch_stiffness = 300", 30.0),
    ] {
        let keys = format!("{shape}\nmaterial = {{ {material}, yield_strain = 0.05, damping_ratio = 0.5 }}");
        let shares = forces(&keys, &[0.012, 0.0, 0.08, 0.06]).into_iter().map(|force| force / (0.05 * section));
        for (share, (wanted, tolerance)) in shares.zip([(0.6, 0.07), (0.0, 0.03), (1.0, 0.25), (0.0, 0.3)]) {
            assert_near(share, wanted, tolerance);
        }
    }
}

#[test]
fn clay_that_is_thrown_at_the_floor_stays_flattened_and_keeps_its_volume() {
    let ball = |material: &str| {
        format!(
            "[[body]]\n{APART}\nshape.box = [0.1, 0.1, 0.1]\nresolution = 3\nposition = [0, 0.06, 0]
             velocity = [0, -4, 0]\nfriction = 0\nmaterial = {{ preset = 'clay', {material} }}\n"
        )
    };
    let mut trial = start(&format!("[[collider]]\nshape = 'plane'\n{}{}", ball(""), ball("yield_strain = 5")));
    let end = trial.at(0.6);
    assert!(size(&end.bodies[0]).y < 0.085, "{}", size(&end.bodies[0]));
    assert_near(end.bodies[0].volume, 1e-3, 2e-5);
    assert_near(size(&end.bodies[1]).y, 0.1, 0.003);
}

#[test]
fn wire_keeps_a_bend_and_paper_a_crease_where_a_plain_material_springs_back() {
    let wire = "shape.rope = { length = 0.1, radius = 0.004 }\nmaterial = { young = 1e6, damping_ratio = 1";
    let paper = "shape.sheet = [0.1, 0.02]\nmaterial = { stretch_stiffness = 100, bend_stiffness = 1e-3";
    for keys in [wire, paper] {
        let [kept, sprung] = [0.02, 5.0].map(|strain| {
            let mut trial = start(&format!(
                "{STILL}\n[[collider]]\nname = 'hand'\nshape.sphere = 0.001\nposition = [0.05, 0, 0]\ntouches = []
                 [[body]]\nname = 'it'\nself_contact = false\nresolution = 6\n{keys}, yield_strain = {strain} }}
                 pin = [{{ min = [-1, -1, -1], max = [0.001, 1, 1] }}]
                 [[attachment]]\nbody = 'it'\nmin = [0.049, -1, -1]\nmax = [1, 1, 1]\nto = 'hand'\nrelease_at = 0.4
                 [[animate]]\ntarget = 'hand.position'\ntimes = [0, 0.15, 0.3]
                 values = [[0.05, 0, 0], [0.04, 0.025, 0], [0.015, 0.04, 0]]"
            ));
            trial.at(1.2).bodies[0].particles.iter().map(|p| p.y).fold(0.0, f64::max)
        });
        assert!(kept > 0.02 && sprung < 0.002, "{keys}: {kept} m and {sprung} m");
    }
}

#[test]
fn a_curved_rope_keeps_its_curve_and_a_plain_one_straightens() {
    let points: Vec<[f64; 3]> =
        (0..=8).map(|i| f64::from(i) * 0.4).map(|a| [0.1 * a.cos(), 0.1 * a.sin(), 0.0]).collect();
    let rope = |is_curved| {
        format!("[[body]]\n{APART}\nshape.rope = {{ points = {points:?}, curved = {is_curved} }}\nresolution = 8\n")
    };
    let end = start(&format!("{STILL}\n{}{}", rope(true), rope(false))).at(0.7);
    let spans: Vec<f64> = end.bodies.iter().map(|body| body.particles[0].distance(body.particles[8])).collect();
    assert_near(spans[0], 0.2, 0.002);
    assert!(spans[1] > 0.3, "{spans:?}");
}

#[test]
fn the_rope_presets_carry_fifty_kilograms_with_the_default_substeps() {
    for preset in ["hemp", "nylon", "wire"] {
        let scene = |keys: &str| {
            format!(
                "world.velocity_decay = 12
                 [[body]]\nname = 'rope'\nshape.rope = {{ points = [[0, 2, 0], [0, 0, 0]], radius = 0.01 }}
                 material = '{preset}'\npin = [{{ indices = [0] }}]\n{keys}
                 [[body]]\nname = 'load'\nkind = 'rigid'\nshape.sphere = 0.1\nmass = 50\nposition = [0, -0.1, 0]
                 [[attachment]]\nbody = 'rope'\nmin = [-1, -1, -1]\nmax = [1, 0.001, 1]\nto = 'load'"
            )
        };
        // One that had too few substeps would be warned of. A coarse one stretches as far, in far fewer.
        assert_eq!(start(&scene("")).0.take_warnings(), [""; 0]);
        let stretch = (-0.1 - start(&scene("resolution = 4")).at(0.7).bodies[1].center.y) / 2.0;
        assert!((0.002..0.05).contains(&stretch), "{preset}: {stretch}");
    }
}

#[test]
fn a_ball_bounces_to_over_half_of_its_height() {
    for kind in ["solid", "balloon"] {
        let mut trial = start(&format!(
            "[[collider]]\nshape = 'plane'
             [[body]]\nkind = '{kind}'\nshape.sphere = 0.12\nresolution = 5\nposition = [0, 0.13, 0]\nmaterial = 'ball'
             velocity = [0, -4, 0]\nself_contact = false"
        ));
        let ball = trial.at(0.15).bodies.remove(0);
        let height = ball.center.y - 0.12 + ball.velocity.y.powi(2) / (2.0 * GRAVITY);
        assert!(height > 0.5 * 16.0 / (2.0 * GRAVITY), "{kind}: {height} m");
        assert_eq!(trial.0.take_warnings(), [""; 0]);
    }
}
