//! Jelly, cloth and balloons in GPU compute shaders, in real units.

mod error;

mod geometry;
mod scene;

pub use error::{Error, Result};
pub use scene::Scene;
