//! Pins and attachments on rigid bodies.

use glam::DQuat;

use super::{BALL, CRATE, FLOOR, body, rigid, start};
use crate::trial::{CUBE, GRAVITY, SPACE, assert_at, assert_near, momentum, probe};

const PLANK: &str = "shape = { box = [1, 0.04, 0.2] }\nmass = 2";

#[test]
fn a_point_is_a_ball_joint_a_line_a_hinge_and_more_a_weld() {
    let pin =
        |min: [f64; 3], max: [f64; 3]| format!("pin = [{{ min = {min:?}, max = {max:?} }}]\nvelocity = [0, 0, 0.5]");
    let mut trial = start(&[
        "probe = [{ name = 'hold', body = 'weld', pin = 0 }]",
        FLOOR,
        &rigid("ball", PLANK, [0.5, 2.0, 0.0], &pin([0.0, 2.0, 0.0], [0.0, 2.0, 0.0])),
        &rigid("hinge", PLANK, [0.5, 4.0, 0.0], &pin([0.0, 4.0, -1.0], [0.0, 4.0, 1.0])),
        &rigid("weld", PLANK, [0.5, 6.0, 0.0], &pin([0.0, 5.0, -1.0], [0.1, 7.0, 1.0])),
    ]);
    let end = trial.at(0.3);
    let [ball, hinge, weld] = ["ball", "hinge", "weld"].map(|name| body(&end, name));
    assert_near(ball.center.distance([0.0, 2.0, 0.0].into()), 0.5, 1e-3);
    assert!(ball.center.z > 0.08 && ball.center.y < 1.8, "{}", ball.center);
    assert_near(hinge.center.distance([0.0, 4.0, 0.0].into()), 0.5, 1e-3);
    assert!(hinge.center.z.abs() < 1e-3 && hinge.center.y < 3.8, "{}", hinge.center);
    assert_at(weld.center, [0.5, 6.0, 0.0], 2e-3);
    assert_near(probe(&end, "hold", "fy").abs(), 2.0 * GRAVITY, 0.4);
}

#[test]
fn a_seesaw_tips_towards_the_greater_moment() {
    let hinge = "[[attachment]]\nbody = 'plank'\nmin = [0, 0.5, -1]\nmax = [0, 0.5, 1]\nto = [0, 0.5, 0]";
    let (plank, heavy) = (rigid("plank", PLANK, [0.0, 0.5, 0.0], ""), rigid("heavy", CRATE, [-0.15, 0.62, 0.0], ""));
    let end = start(&[FLOOR, &plank, &heavy, &rigid("light", BALL, [0.45, 0.62, 0.0], ""), hinge]).at(0.3);
    assert_at(body(&end, "plank").center, [0.0, 0.5, 0.0], 1e-3);
    assert!(body(&end, "light").center.y < 0.59 && body(&end, "heavy").center.y > 0.625);
}

#[test]
fn attached_bodies_pull_each_other_and_keep_their_momentum() {
    let joint = |body: &str, to: &str, more: &str| format!("[[attachment]]\nbody = '{body}'\nto = '{to}'\n{more}");
    let end = start(&[
        SPACE,
        &rigid("tug", CRATE, [0.0; 3], "velocity = [1.5, 0, 0]"),
        &rigid("barge", BALL, [-0.3, 0.0, 0.0], ""),
        &rigid("horse", CRATE, [0.0, 0.0, 2.0], "velocity = [1, 0, 0]"),
        &format!("[[body]]\nname = 'cart'\n{CUBE}\nposition = [-0.21, 0, 2]"),
        &joint("barge", "tug", ""),
        &joint("cart", "horse", "min = [-0.12, -1, 1]\nmax = [0, 1, 3]"),
    ])
    .at(0.4);
    assert_at(momentum(&end), [5.0, 0.0, 0.0], 5e-3);
    assert_at(body(&end, "barge").velocity, [1.0, 0.0, 0.0], 0.01);
    assert_at(body(&end, "tug").center - body(&end, "barge").center, [0.3, 0.0, 0.0], 1e-3);
    assert_at(body(&end, "horse").center - body(&end, "cart").center, [0.21, 0.0, 0.0], 0.02);
}

#[test]
fn a_spring_sags_by_the_weight_and_a_late_attachment_holds_where_the_body_then_is() {
    let mut trial = start(&[
        FLOOR,
        "[[collider]]\nname = 'hook'\nshape = { sphere = 0.01 }\nposition = [0, 5, 0]",
        &rigid("sprung", CRATE, [0.0, 2.0, 0.0], ""),
        &rigid("caught", CRATE, [1.0, 2.0, 0.0], "spin = [0, 0, 200]"),
        "[[attachment]]\nbody = 'sprung'\nto = 'hook'\nstiffness = 800\ndamping = 80",
        "[[attachment]]\nbody = 'caught'\nto = 'hook'\nattach_at = 0.2\nrelease_at = 0.4",
    ]);
    let held = trial.at(0.4);
    assert_near(body(&held, "sprung").center.y, 2.0 - 2.0 * GRAVITY / 800.0, 1e-3);
    assert_near(body(&held, "caught").center.y, 2.0 - GRAVITY * 0.02, 0.006);
    let turn = body(&held, "caught").rigid.unwrap().orientation;
    assert!(turn.angle_between(DQuat::from_rotation_z(40_f64.to_radians())) < 0.03, "{turn}");
    assert_near(body(&trial.at(0.5), "caught").velocity.y, -0.1 * GRAVITY, 0.05);
}
