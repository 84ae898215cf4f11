//! The library's face: a world that runs on a device, with its clock, settings and events.
//!
//! A [`Simulation`] has two halves. The `Director` is the CPU's: the world, the scene's timetable and
//! the values that have been set. The `Runner` is the GPU's: it sends the director's inputs, and hears
//! back. The other files each give `Simulation` one group of its methods.

mod capacity;
mod control;
mod director;
mod engine;
mod events;
mod host;
mod measure;
mod mishaps;
mod paths;
mod prefab;
mod profile;
mod ray;
mod reading;
mod runner;
mod settings;
mod setup;
mod snapshot;
mod state;
mod stepping;
#[cfg(test)]
mod tests;
mod things;
mod timetable;

pub(crate) use capacity::cook_for;
pub use engine::Simulation;
pub use events::{Event, EventKind};
pub use host::Mesh;
pub use prefab::Prefab;
pub use setup::Setup;
pub use snapshot::{BodyState, Detail, Hit, ProbeState, RegionState, SkinState, Snapshot};
pub use state::State;
