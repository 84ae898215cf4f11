//! What the CPU and the solver's shaders share, declared once for both.

mod constants;
mod structs;

pub use constants::*;
pub use structs::*;
