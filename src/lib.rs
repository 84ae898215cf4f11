//! Jelly, cloth and balloons in GPU compute shaders, in real units.
//!
//! A [`Scene`] describes bodies and colliders in TOML, in metres, kilograms and seconds. A
//! [`Simulation`] runs it on a GPU, or on a software driver where there is none, and a [`Snapshot`]
//! holds what was read back.
//!
//! ```
#![doc = include_str!("../examples/drop.rs")]
//! ```
//!
//! # In a game
//!
//! | To | Use |
//! |---|---|
//! | Share your device | [`Simulation::with_device`] |
//! | Step in your encoder | [`Simulation::record`], and [`Simulation::poll`] after submitting |
//! | Draw with no copy | [`Simulation::record_surfaces`], [`Simulation::vertex_buffer`], [`Simulation::meshes`] |
//! | Move colliders and pins | [`Simulation::set_pose`] |
//! | Change materials, gas and wind | [`Simulation::set`], [`Simulation::set_vector`] |
//! | Push a body | [`Simulation::push`] |
//! | Read without waiting | [`Simulation::watch`], [`Simulation::latest`], [`Simulation::cast_ray_latest`], [`Simulation::take_events`] |
//!
//! The versions of [`wgpu`] and [`glam`] that these take are re-exported.
//!
//! # Features
//!
//! `app`, on by default, adds the window, the exporters and the command line. The library is the
//! same without it, so depend on the crate with `default-features = false`.

// The window and the commands use parts of the modules below that the library's face does not.
// The default build still finds code that nothing uses.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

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
pub use simulation::{
    BodyState, Detail, Event, EventKind, Hit, Mesh, ProbeState, RegionState, Simulation, SkinState, Snapshot,
};
pub use {glam, wgpu};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
mod embedding_page {}
