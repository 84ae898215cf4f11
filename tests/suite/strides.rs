//! Soft bodies keep their own substeps beside a stiff one, until they come near it. Colliders that are far
//! away change nothing either.

use wobble::{Scene, ScheduleKind, Simulation};

use crate::devices::shared_setup;
use crate::trial::{APART, CUBE, Trial, assert_at, assert_near, farthest, lowest, momentum};

/// It needs 40 substeps, where the others need 10.
const STIFF: &str = "[[body]]\nname = 'stiff'\nshape.box = [0.1, 0.1, 0.1]\nresolution = 1\nself_contact = false
    material = { young = 9.8e6, poisson = 0.3, density = 1000, damping_ratio = 0.3 }";

fn start(text: &str, schedule: ScheduleKind) -> Trial {
    let mut setup = shared_setup();
    setup.schedule = Some(schedule);
    Trial(Simulation::start(&Scene::parse(text).unwrap(), &setup).unwrap())
}

#[test]
#[ignore = "slow"]
fn a_stiff_body_far_away_leaves_every_kind_its_own_steps() {
    let soft = format!(
        "[[collider]]\nshape = 'plane'
        [[body]]\n{CUBE}\nposition = [0, 0.12, 0]\nself_contact = false
        [[body]]\n{CUBE}\nposition = [0.03, 0.33, 0.02]\nself_contact = false
        [[body]]\nshape.sheet = [0.4, 0.4]\nresolution = 4\nposition = [2, 2, 0]\nmaterial.stretch_stiffness = 50
        pin = [{{ indices = [0, 4] }}]\n{APART}
        [[body]]\nshape.sphere = 0.3\nkind = 'balloon'\nresolution = 3\nposition = [4, 2, 0]\ninflation = 1.05
        material = {{ stretch_stiffness = 50, area_density = 1 }}\n{APART}\n"
    );
    let mixed = format!("{soft}{STIFF}\nposition = [-3, 0.05, 0]");
    for schedule in [ScheduleKind::Gpu, ScheduleKind::Software] {
        let [mut alone, mut beside] = [&soft, &mixed].map(|text| start(text, schedule));
        let [expected, found] = [&mut alone, &mut beside].map(|trial| trial.at(0.3));
        assert_eq!([alone.0.substeps(), beside.0.substeps()], [10, 40]);
        // At the stiff body's substep, a fall of this length would end 1.8 mm higher.
        for (a, b) in expected.bodies.iter().zip(&found.bodies) {
            let apart = farthest(&a.particles, &b.particles);
            assert!(apart < 7e-4, "{} is {apart} m off on {schedule:?}", a.name);
        }
    }
}

#[test]
fn a_stiff_body_hits_a_soft_one_as_if_all_shared_its_substep() {
    let bodies = format!(
        "[[body]]\n{CUBE}\nself_contact = false
        [[body]]\n{CUBE}\nposition = [0.205, 0.01, 0.02]\nself_contact = false
        [[body]]\n{CUBE}\nposition = [0, 3, 0]\nvelocity = [0, 0, 1]\nself_contact = false
        {STIFF}\nposition = [-0.5, 0.01, 0.02]\nvelocity = [4, 0, 0]"
    );
    let [striding, in_step] = ["'auto'", "40"].map(|substeps| {
        let world = format!("world = {{ gravity = [0, 0, 0], air_density = 0, substeps = {substeps} }}");
        Trial::new(&format!("{world}\n{bodies}")).at(0.3)
    });
    assert_at(momentum(&striding), [4.0, 0.0, 8.0], 0.01);
    assert_near(striding.bodies[2].center.z, 0.3, 1e-5);
    assert!(striding.bodies[1].velocity.x > 0.1);
    for (a, b) in striding.bodies.iter().zip(&in_step.bodies) {
        assert_at(a.velocity, b.velocity, 0.15);
    }
}

#[test]
fn among_many_colliders_a_body_meets_those_that_are_near() {
    // The slabs are every 33rd collider, so each is in another word of the table, at another bit.
    let slab_or_pebble = |k: u32| match k % 33 {
        0 => {
            format!("[[collider]]\nshape.box = [0.5, 0.1, 0.5]\nposition = [{}, {}, 0]\n", k / 33, f64::from(k) / 330.0)
        }
        _ => format!("[[collider]]\nshape.sphere = 0.05\nposition = [{}, 0, 2]\n", f64::from(k) / 10.0),
    };
    let colliders: String = (0..100).map(slab_or_pebble).collect();
    let bodies =
        format!("[[body]]\n{CUBE}\nposition = [0, 0.5, 0]\n{APART}\nrepeat = {{ count = 4, step = [1, 0, 0] }}");
    let state = Trial::new(&format!("{colliders}{bodies}")).at(1.0);
    for (k, body) in (0..).zip(&state.bodies) {
        assert_near(lowest(&body.particles), 0.05 + 0.1 * f64::from(k), 0.005);
    }
}
