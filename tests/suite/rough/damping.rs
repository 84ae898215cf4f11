//! `damping_ratio` in an impact, under tension and under a load.

use super::{FLOOR, play};

const FRAME_RATES: [u32; 2] = [30, 240];

fn still_air(frame_rate: u32) -> String {
    format!("[world]\nair_density = 0\nframe_rate = {frame_rate}\n")
}

#[test]
#[ignore = "slow"]
fn a_ball_rebounds_less_the_more_it_is_damped_at_any_frame_rate() {
    const RADIUS: f64 = 0.04;
    const DROP: f64 = 0.4;
    let ball = |(x, ratio): (usize, f64)| {
        let material = format!("material = {{ preset = 'gummy', damping_ratio = {ratio} }}");
        format!(
            "[[body]]\nshape.sphere = {RADIUS}\nresolution = 4\nposition = [{x}, {}, 0]\n{material}\n",
            DROP + RADIUS
        )
    };
    let balls: String = [0.02, 1.0, 4.0].into_iter().enumerate().map(ball).collect();
    for rate in FRAME_RATES {
        let run = play(&format!("{}{FLOOR}{balls}", still_air(rate)), 0.6);
        let [lively, critical, over] =
            [0, 1, 2].map(|k| (run.range(0.33, |frame| frame.bodies[k].center.y).1 - RADIUS) / DROP);
        assert!(lively > 0.4 && critical < 0.15 && over < 0.1, "at {rate} Hz: {lively}, {critical} and {over}");
    }
}

#[test]
fn a_taut_line_and_a_loaded_rope_stop_at_a_ratio_of_one_at_any_frame_rate() {
    let bodies = "[[body]]
        shape.rope = { length = 0.8, radius = 0.006 }
        resolution = 12
        material = { preset = 'rubber', damping_ratio = 1 }
        position = [3, 0, 0]
        velocity = [0, 0, 0.7]
        pin = [{ indices = [0, 12] }]
        [[body]]
        name = 'rope'
        shape.rope = { points = [[0, 1, 0], [0, 0, 0]], radius = 0.01 }
        resolution = 10
        material = { preset = 'rubber', young = 2e6, damping_ratio = 1 }
        pin = [{ indices = [0] }]
        touches = []
        [[body]]
        name = 'load'
        shape.box = [0.15, 0.15, 0.15]
        resolution = 1
        material = 'rubber'
        position = [0, -0.075, 0]
        [[attachment]]
        body = 'rope'
        indices = [10]
        to = 'load'";
    for rate in FRAME_RATES {
        let run = play(&format!("{}{bodies}", still_air(rate)), 2.0);
        let (near, far) = run.range(1.5, |frame| frame.bodies[0].center.z);
        let (low, high) = run.range(1.5, |frame| frame.bodies[2].center.y);
        assert!(far - near < 0.003 && high - low < 0.003, "at {rate} Hz: {near} to {far}, and {low} to {high}");
        // Damping must not hold the load up: it sinks by its weight over E A / L, with half of the rope's.
        let weight = 9.81 * (run.end().bodies[2].mass + run.end().bodies[1].mass / 2.0);
        let sink = weight / (2e6 * std::f64::consts::PI * 1e-4);
        assert!((-0.075 - low - sink).abs() < 0.1 * sink, "at {rate} Hz it ends at {low} m");
    }
}
