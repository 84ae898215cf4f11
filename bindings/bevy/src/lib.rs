//! Jelly, cloth and balloons for Bevy, simulated on its own device.
//!
//! Add [`WobblePlugin`]. A [`SoftBody`] then makes an entity's mesh soft, a [`Collider`] and a [`Pin`] follow their
//! entities' transforms, and [`WobbleEvent`] messages say what meets. [`Wobble`] has the rest of the engine.

mod components;
mod convert;
mod drawing;
mod following;
mod messages;
mod plugin;
mod resource;
mod surfaces;
mod things;

pub use components::{Collider, Pin, SoftBody, Surface};
pub use messages::WobbleEvent;
pub use plugin::{WobblePlugin, WobbleSystems};
pub use resource::{Checkpoint, Wobble};
/// The engine, with the `glam` that it takes.
pub use wobble;

/// What most games need.
pub mod prelude {
    pub use wobble::EventKind;
    pub use wobble::def::{BodyDef, ColliderDef, Kind, MaterialChoice, Preset, Shape};

    pub use crate::{Collider, Pin, SoftBody, Surface, Wobble, WobbleEvent, WobblePlugin};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod page {}
