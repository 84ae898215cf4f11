//! Checks of one description by itself, whoever wrote it. What concerns several, such as names, is
//! checked by whatever holds them.

mod body;
mod materials;
mod others;
mod ranges;
mod shape;
mod worn;

pub use body::{RESERVED, body, thing_name};
pub use others::{attachment, blade, collider, ends_collide, sewn_end, skin, world};
pub use ranges::limits;
