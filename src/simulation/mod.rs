//! The library's face: a world that runs on a device, with its clock, settings and events.
//!
//! A [`Simulation`] has two halves. The `Director` is the CPU's: the world, the scene's timetable and
//! the values that have been set. The `Runner` is the GPU's: it sends the director's inputs, and hears
//! back, and its `Observer` fetches watched states. Most other files each give `Simulation` one group of its methods.

mod asking;
mod blocking;
mod capacity;
mod census;
mod characters;
mod checkpoint;
mod control;
mod director;
mod engine;
mod events;
mod forces;
mod gauge;
mod host;
mod latest;
mod loads;
mod measure;
mod mishaps;
mod observer;
mod parting;
mod paths;
mod prefab;
mod profile;
mod ray;
mod reading;
mod revision;
mod runner;
mod settings;
mod setup;
#[cfg(test)]
mod smoothing_tests;
mod snapshot;
mod stepping;
#[cfg(test)]
mod tests;
mod things;
mod timetable;
mod watching;

pub(crate) use capacity::cook_for;
pub use characters::Bone;
pub use checkpoint::Checkpoint;
pub use engine::Simulation;
pub use events::{Event, EventKind};
#[cfg(test)]
pub(crate) use gauge::source as gauge_source;
pub use host::{CharacterMesh, Mesh};
pub use prefab::Prefab;
pub(crate) use ray::through as ray_through;
pub(crate) use revision::Travel;
pub use setup::Setup;
pub use snapshot::{
    BodyState, CharacterState, ContactForce, Detail, Hit, ProbeState, RegionState, RigidState, SkinState, Snapshot,
};
