//! Regions, weave, yielding, seams, tears and cuts.

mod cuts;
mod laws;
mod mistakes;
mod seams;
mod tears;

use std::collections::BTreeMap;

use wobble::{BodyState, Scene, Simulation};

use crate::devices::shared_setup;
use crate::trial::Trial;

/// A world without gravity or air, in which motion soon dies away.
const STILL: &str = "world = { gravity = [0, 0, 0], air_density = 0, velocity_decay = 20 }";
/// Holds both ends of something that is 0.4 m long in x. The far one is called `grip`.
const ENDS: &str =
    "pin = [{ min = [-1, -1, -1], max = [-0.199, 1, 1] }, { name = 'grip', min = [0.199, -1, -1], max = [1, 1, 1] }]";

/// With the one shader that has everything, since these tests would need dozens of others.
fn start(text: &str) -> Trial {
    let mut setup = shared_setup();
    setup.every_feature = true;
    Trial(Scene::parse(text).and_then(|scene| Simulation::start(&scene, &setup)).unwrap_or_else(|it| panic!("{it}")))
}

/// A track that moves `grip` along x to each of these places in a quarter of a second, and rests there as long.
fn pull(places: &[f64]) -> String {
    let values: Vec<[f64; 3]> =
        [0.0].iter().chain(places.iter().flat_map(|it| [it; 2])).map(|&x| [x, 0.0, 0.0]).collect();
    let times: Vec<f64> = (0..values.len()).map(|i| i as f64 / 4.0).collect();
    format!("animate = [{{ target = 'grip.position', times = {times:?}, values = {values:?}, ease = 'smooth' }}]")
}

/// How many edges of these triangles have none beside them that runs the other way.
fn open_edges(triangles: &[[u32; 3]]) -> usize {
    let mut surplus = BTreeMap::<[u32; 2], i32>::new();
    for [from, to] in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        *surplus.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
    }
    surplus.into_values().filter(|&count| count != 0).count()
}

fn size(body: &BodyState) -> glam::DVec3 {
    body.bounds.1 - body.bounds.0
}
