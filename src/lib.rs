//! Jelly, cloth and balloons in GPU compute shaders, in real units.

mod error;

mod geometry;
mod scene;

#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;

pub use error::{Error, Result};
pub use scene::Scene;
