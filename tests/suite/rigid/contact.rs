//! How rigid bodies fly, hit and rest.

use glam::{DQuat, DVec3};
use wobble::{BodyState, ScheduleKind, Snapshot};

use super::{BALL, CRATE, FLOOR, body, rigid, start, start_on};
use crate::trial::{CUBE, SPACE, assert_at, assert_near, lowest, momentum};

#[test]
fn a_box_spun_about_its_middle_axis_flips_and_keeps_its_energy_and_angular_momentum() {
    let brick = rigid("brick", "shape = { box = [0.1, 0.2, 0.4] }\nmass = 12", [0.0; 3], "spin = [20, 900, 20]");
    let moments = DVec3::new(0.2, 0.17, 0.05);
    let states = start(&[SPACE, &brick]).until(0.8);
    let own_spin = |it: &BodyState| it.rigid.map(|it| it.orientation.inverse() * it.spin.map(f64::to_radians)).unwrap();
    let angular = |it: &BodyState| it.rigid.unwrap().orientation * (moments * own_spin(it));
    let first = &states[0].bodies[0];
    assert_near(first.kinetic_energy, moments.dot(own_spin(first).powf(2.0)) / 2.0, 1e-4);
    for brick in states.iter().map(|state| &state.bodies[0]) {
        assert_at(angular(brick), angular(first), 1e-3);
        assert_near(brick.kinetic_energy / first.kinetic_energy, 1.0, 1e-3);
    }
    assert!(states.iter().any(|state| own_spin(&state.bodies[0]).y < -15.0), "it never flipped");
}

#[test]
fn it_shares_its_momentum_with_every_kind_and_passes_through_none() {
    let targets = [
        CUBE.to_owned(),
        "shape = { sheet = [0.6, 0.6] }\nresolution = 6\nmaterial = { area_density = 2 }".into(),
        "shape = { sphere = 0.2 }\nkind = 'balloon'\nresolution = 5\nmaterial = { area_density = 2 }".into(),
        "shape = { rope = { points = [[-0.3, 0, 0], [0.3, 0, 0]], radius = 0.02 } }\nresolution = 6".into(),
        format!("kind = 'rigid'\n{CRATE}"),
    ];
    let mut scene = SPACE.replace(" }", ", substeps = 30 }\n");
    for (index, target) in targets.iter().enumerate() {
        let z = 3.0 * index as f64;
        scene += &rigid(&format!("ball{index}"), BALL, [0.0, 0.33, z], "velocity = [0, -2, 0]");
        scene += &format!("[[body]]\n{target}\nposition = [0, 0, {z}]\n");
    }
    let end = start(&[&scene]).at(0.2);
    for pair in end.bodies.chunks(2) {
        let [ball, target] = pair else { unreachable!() };
        assert_at(ball.velocity * ball.mass + target.velocity * target.mass, [0.0, -2.0, 0.0], 2e-3);
        assert!(ball.velocity.y > -1.8 && target.velocity.y < -0.05, "{} was not hit", target.name);
        assert!(ball.center.y > lowest(&target.particles) + 0.09, "it went through {}", target.name);
    }
}

#[test]
fn a_soft_corner_that_is_crushed_round_a_crates_edge_stays_outside_it() {
    let jelly = "[[body]]\nshape = { box = [0.3, 0.3, 0.3] }\nresolution = 4\nposition = [0, 0.15, 0]
        material = { young = 1e5, poisson = 0.3, density = 1000 }\nself_contact = false";
    for (place, turn) in [([0.208, 0.56, 0.09], [-22.7, -22.6, 25.0]), ([0.23, 0.56, 0.01], [-14.0, 3.0, 13.0])] {
        let keys = format!("mass = 54\nvelocity = [0, -2, 0]\nrotation = {turn:?}");
        let mut trial = start(&[FLOOR, jelly, &rigid("crate", "shape = { box = [0.3, 0.3, 0.3] }", place, &keys)]);
        let depth = |state: &Snapshot| {
            let pose = state.bodies[1].rigid.unwrap();
            let within = |p: &DVec3| 0.15 - (pose.orientation.inverse() * (*p - pose.position)).abs().max_element();
            state.bodies[0].particles.iter().map(within).fold(f64::MIN, f64::max)
        };
        let deepest = trial.until(0.3).iter().map(depth).fold(f64::MIN, f64::max);
        // They have met, and a loaded contact gives by up to a fifth of a cell.
        assert!((-0.002..0.015).contains(&deepest), "{deepest} m from {place:?}");
        assert_eq!(trial.0.take_warnings(), [""; 0]);
    }
}

#[test]
fn equal_balls_swap_speeds_as_their_restitution_says() {
    let pair = |z: f64, restitution: f64| {
        rigid(&format!("a{z}"), BALL, [-0.25, 0.0, z], &format!("velocity = [2, 0, 0]\nrestitution = {restitution}"))
            + &rigid(&format!("b{z}"), BALL, [0.0, 0.0, z], "")
    };
    let end = start(&[SPACE, &pair(0.0, 0.0), &pair(1.0, 0.5), &pair(2.0, 1.0)]).at(0.1);
    for (body, speed) in end.bodies.iter().zip([1.0, 1.0, 0.5, 1.5, 0.0, 2.0]) {
        assert_near(body.velocity.x, speed, 0.02);
    }
    assert_at(momentum(&end), [6.0, 0.0, 0.0], 1e-3);
}

#[test]
fn a_thin_plate_stops_a_bullet_and_a_concave_body_holds_a_ball() {
    let plate = "[[collider]]\nshape = { box = [1, 0.002, 1] }\nposition = [0, 1, 3]";
    let bullet = rigid("bullet", CRATE, [0.0, 2.0, 3.0], "velocity = [0, -100, 0]");
    let outline =
        "[[-0.2, 0], [0.2, 0], [0.2, 0.3], [0.15, 0.3], [0.15, 0.05], [-0.15, 0.05], [-0.15, 0.3], [-0.2, 0.3]]";
    let cup = rigid("cup", &format!("shape = {{ polygon = {{ points = {outline}, depth = 0.4 }} }}"), [0.0; 3], "");
    let end = start(&[FLOOR, plate, &bullet, &cup, &rigid("ball", BALL, [0.0, 0.42, 0.0], "")]).at(0.5);
    assert_near(body(&end, "bullet").center.y, 1.101, 0.003);
    // Its convex hull would hold the ball up.
    assert_near(body(&end, "ball").center.y, 0.15, 0.002);
    assert_near(lowest(&body(&end, "cup").vertices), 0.0, 0.002);
}

#[test]
fn a_tower_stands_and_sleeps_alike_on_both_schedules_and_on_every_run() {
    let level = |i: u32| {
        let place = [0.01 * f64::from(i % 2), 0.1 + 0.201 * f64::from(i), 0.0];
        rigid(&format!("crate{i}"), CRATE, place, &format!("rotation = [0, {}, 0]", 10 * i))
    };
    let tower: String = (0..4).map(level).collect();
    for schedule in [ScheduleKind::Gpu, ScheduleKind::Software] {
        let mut trial = start_on(schedule, &[FLOOR, &tower]);
        assert_eq!(trial.0.substeps(), 10, "as for the softest of bodies");
        let (early, end) = (trial.at(0.2), trial.at(2.5));
        assert_at(body(&end, "crate3").center, [0.01, 0.7, 0.0], 0.002);
        assert!(end.bodies.iter().all(|it| it.kinetic_energy == 0.0), "it is awake on {schedule:?}");
        assert_eq!(trial.0.take_warnings(), [""; 0]);
        trial.0.reset().unwrap();
        assert!(trial.at(0.2) == early);
    }
}

#[test]
fn in_a_flat_scene_a_skidding_disc_rolls_on_at_two_thirds_of_its_speed() {
    let scene = "world = { dimensions = 2, air_density = 0 }\ncollider = [{ shape = 'plane' }]
         [[body]]\nkind = 'rigid'\nshape = { circle = 0.1 }\nposition = [0, 0.1]\nvelocity = [1.5, 0]";
    let disc = start(&[scene]).at(0.3).bodies.remove(0);
    let state = disc.rigid.unwrap();
    assert_at(disc.velocity, [1.0, 0.0, 0.0], 0.005);
    assert_at(state.spin, [0.0, 0.0, -10_f64.to_degrees()], 3.0);
    assert!(state.orientation.angle_between(DQuat::IDENTITY) > 1.0 && state.orientation.x.abs() < 1e-6);
}
