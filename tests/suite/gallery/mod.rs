//! What makes each built-in scene that scene.

mod air;
mod cloth;
mod flat;
mod large;
mod materials;
mod rigid;
mod solids;

use glam::DVec3;
use wobble::{BodyState, Detail, Event, Scene, Simulation, Snapshot};

use crate::devices::shared_setup;
use crate::harness::Sandbox;

/// A running scene that fails the test on any warning.
struct Show(Simulation);

impl Show {
    fn example(name: &str) -> Self {
        Self::of(&Scene::example(name).unwrap())
    }

    fn of(scene: &Scene) -> Self {
        Self(Simulation::start(scene, &shared_setup()).unwrap())
    }

    /// Runs on to `time` seconds from the start.
    fn at(&mut self, time: f64) -> Snapshot {
        while self.0.time() + self.0.frame_time() / 2.0 < time {
            self.0.step().unwrap();
        }
        let snapshot = self.0.read(Detail::Full).unwrap();
        assert_eq!(self.0.take_warnings(), [""; 0]);
        assert_eq!(self.0.frozen(), [""; 0]);
        snapshot
    }

    /// Every frame from now to `time`.
    fn until(&mut self, time: f64) -> Vec<Snapshot> {
        let mut frames = Vec::new();
        while self.0.time() + self.0.frame_time() / 2.0 < time {
            frames.push(self.at(self.0.time() + self.0.frame_time()));
        }
        frames
    }

    fn events(&mut self, a: &str, b: &str) -> Vec<Event> {
        let mut events = self.0.take_events();
        events.retain(|event| event.between == [a, b]);
        events
    }
}

fn size(body: &BodyState) -> DVec3 {
    body.bounds.1 - body.bounds.0
}

fn middle(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}

/// The least and the greatest.
fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
    values.into_iter().fold((f64::MAX, f64::MIN), widen)
}

fn swing(values: impl IntoIterator<Item = f64>) -> f64 {
    let (low, high) = range(values);
    high - low
}

/// How many times the values go from under `low` to over `high`.
fn rises(values: impl IntoIterator<Item = f64>, low: f64, high: f64) -> usize {
    let outside = values.into_iter().filter(|&v| v < low || v > high);
    let is_high: Vec<bool> = outside.map(|value| value > high).collect();
    is_high.windows(2).filter(|w| w == &[false, true]).count()
}

#[track_caller]
fn assert_within(what: &str, value: f64, allowed: impl std::ops::RangeBounds<f64> + std::fmt::Debug) {
    assert!(allowed.contains(&value), "{what} is {value}, not in {allowed:?}");
}

fn names() -> Vec<String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenes"));
    let paths = folder.unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "toml"))
        .map(|path| path.file_stem().unwrap().to_string_lossy().into())
        .collect()
}

#[test]
fn every_scene_is_on_the_gallery_page_with_a_picture() {
    let page = include_str!("../../../docs/gallery.md");
    let script = include_str!("../../../scripts/render-gallery");
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    for name in names() {
        let picture = format!("images/gallery/{name}.jpg");
        assert!(page.contains(&picture), "add {name} to docs/gallery.md");
        assert!(
            script.contains(&format!("\n{name} ")) && docs.join(picture).is_file(),
            "add {name} to scripts/render-gallery, and run it"
        );
    }
}

#[test]
fn every_scene_cooks_without_a_warning() {
    let sandbox = Sandbox::new();
    for name in names() {
        assert_eq!(sandbox.wobble(&["check", &name]).stderr, "", "{name}");
    }
}

#[test]
#[ignore = "takes many minutes on a software driver"]
fn every_scene_runs_for_twenty_seconds_without_a_warning() {
    let sandbox = Sandbox::new();
    for name in names() {
        let outcome = sandbox.wobble(&["run", &name, "--seconds", "20"]);
        assert!(!outcome.stderr.contains("warning"), "{name}: {}", outcome.stderr);
    }
}
