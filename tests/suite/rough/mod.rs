//! Hard hits and heavy loads: what starts apart stays apart.

mod damping;
mod drawing;
mod edges;
mod loads;
mod random;
mod throws;
mod warnings;

use wobble::{Detail, Scene, Simulation, Snapshot};

use crate::crossings::Skin;
use crate::devices::shared_setup;

const FLOOR: &str = "[[collider]]\nshape = 'plane'\n";
const PLATE: &str = "[[collider]]
shape.mesh = { positions = [[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]], triangles = [[0, 1, 2], [0, 2, 3]] }\n";
const WEIGHTLESS: &str = "[world]\ngravity = [0, 0, 0]\nair_density = 0\n";

/// A scene that has been run.
struct Played {
    /// Every frame, with the start.
    frames: Vec<Snapshot>,
    warnings: Vec<String>,
    meshes: Vec<wobble::Mesh>,
}

fn play(text: &str, seconds: f64) -> Played {
    let mut simulation = Simulation::start(&Scene::parse(text).unwrap(), &shared_setup()).unwrap();
    let mut frames = vec![simulation.read(Detail::Full).unwrap()];
    while simulation.time() + simulation.frame_time() / 2.0 < seconds {
        simulation.step().unwrap();
        frames.push(simulation.read(Detail::Full).unwrap());
    }
    Played { frames, warnings: simulation.take_warnings(), meshes: simulation.meshes() }
}

impl Played {
    fn end(&self) -> &Snapshot {
        &self.frames[self.frames.len() - 1]
    }

    /// How many edges of one body pass through another, or through itself, and the other way round.
    fn crossings(&self, frame: &Snapshot, bodies: [usize; 2]) -> usize {
        let [a, b] = bodies.map(|k| Skin::drawn(&frame.bodies[k], &self.meshes[k]));
        a.edges_through(&b) + b.edges_through(&a)
    }

    /// The least and the greatest of a figure from this time on.
    fn range(&self, from: f64, figure: impl Fn(&Snapshot) -> f64) -> (f64, f64) {
        let figures = self.frames.iter().filter(|frame| frame.time >= from).map(figure);
        figures.fold((f64::MAX, f64::MIN), |(low, high), figure| (low.min(figure), high.max(figure)))
    }

    #[track_caller]
    fn assert_quiet(&self) {
        assert_eq!(self.warnings, [""; 0]);
    }
}
