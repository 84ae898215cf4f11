//! Jelly, cloth and balloons in GPU compute shaders, in real units.

mod error;

mod geometry;

pub use error::{Error, Result};
