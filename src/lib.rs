//! Jelly, cloth and balloons in GPU compute shaders, in real units.

mod error;

mod geometry;
mod gpu;
mod model;
#[cfg(feature = "app")]
mod render;
mod scene;
mod simulation;
mod solver;

#[cfg(feature = "app")]
mod export;

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "app")]
mod viewer;

pub use error::{Error, Result};
pub use scene::Scene;
pub use simulation::{BodyState, Detail, Event, EventKind, Hit, ProbeState, RegionState, Simulation, SkinState, Snapshot};
pub use {glam, wgpu};
