//! Jelly, cloth and balloons in GPU compute shaders, in real units.
//!
//! A [`Scene`] describes bodies and colliders in TOML, in metres, kilograms and seconds. A
//! [`Simulation`] runs it on a GPU, or on a software driver where there is none, and a [`Snapshot`]
//! holds what was read back. A program can also fill a world from the descriptions in [`def`].
//!
//! ```
#![doc = include_str!("../examples/drop.rs")]
//! ```
//!
//! # In a game
//!
//! | To | Use |
//! |---|---|
//! | Share your device, or choose a schedule | [`Simulation::with_device`], or [`Simulation::start`] with a [`Setup`] |
//! | Build a world with no scene file | [`Simulation::empty`], [`def::BodyDef`], [`def::MeshData`] |
//! | Add and remove things | [`Simulation::add_body`], [`Simulation::add_collider`], [`Simulation::remove_body`] |
//! | Add them with no pause | [`Prefab`], [`Simulation::add_copy`], [`Setup::every_feature`] |
//! | Step in your encoder | [`Simulation::record`], and [`Simulation::poll`] after submitting |
//! | Draw with no copy | [`Simulation::record_surfaces`], [`Simulation::vertex_buffer`], [`Simulation::meshes`] |
//! | Know when to fetch those again | [`Simulation::mesh_version`] |
//! | Move colliders and pins | [`Simulation::set_pose`], [`Simulation::move_collider`], [`Simulation::move_pin`] |
//! | Dress and pose a character | [`Simulation::add_character`], [`Simulation::set_bones`], [`Simulation::reset_character`] |
//! | Change materials, gas and wind | [`Simulation::set`], [`Simulation::set_vector`] |
//! | Push or place a body | [`Simulation::push_at`], [`Simulation::set_velocity`], [`Simulation::teleport`] |
//! | Read what things feel from each other | [`Simulation::measure_forces`], [`Simulation::contact_forces`], [`Simulation::force_on`] |
//! | Go back to an earlier moment | [`Simulation::save`], [`Simulation::restore`] |
//! | Read without waiting | [`Simulation::watch`], [`Simulation::latest`], [`Simulation::cast_ray_latest`], [`Simulation::take_events`] |
//!
//! The versions of [`wgpu`] and [`glam`] that these take are re-exported.
//!
//! # Features
//!
//! `app`, on by default, adds the window, the exporters and the command line. The library is the
//! same without it, so depend on the crate with `default-features = false`. The other features are for the packages
//! in its repository, and add nothing to its face.

// The window and the commands use parts of the modules below that the library's face does not.
// The default build still finds code that nothing uses.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

mod error;

mod cook;
pub mod def;
mod geometry;
mod gpu;
#[cfg(feature = "export")]
mod render;
mod scene;
mod shaders;
mod simulation;
mod solver;
mod world;

#[cfg(feature = "export")]
mod export;

#[cfg(feature = "viewer")]
mod bench;

#[doc(hidden)]
pub mod bridge;

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod viewer;

pub use error::{Error, Result};
pub use gpu::ScheduleKind;
pub use scene::Scene;
pub use simulation::{
    BodyState, Bone, CharacterMesh, CharacterState, Checkpoint, ContactForce, Detail, Event, EventKind, Hit, Mesh,
    Prefab, ProbeState, RegionState, RigidState, Setup, Simulation, SkinState, Snapshot,
};
pub use {glam, wgpu};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
mod embedding_page {}

#[cfg(doctest)]
#[doc = concat!("```\n", include_str!("../examples/world.rs"), "```")]
mod world_example {}
