//! Cooked things in storage buffers, and the compute passes that step them.
//!
//! It has two halves. [`Memory`], [`resident`] and [`Tables`] lay things out and hold nothing of the
//! GPU's. They produce an [`Input`] for each frame, which the [`Solver`] runs on a device.

mod arena;
mod buffers;
pub mod damping;
pub mod declare;
mod device;
mod edits;
mod entries;
mod features;
mod footprint;
mod groups;
mod input;
mod memory;
mod pass_row;
mod passes;
pub mod plan;
mod program;
pub mod resident;
mod schedule;
mod sections;
pub mod shared;
mod software;
mod source;
mod tables;
#[cfg(test)]
mod tests;
pub mod tuning;
mod words;
mod work;

pub use buffers::Buffers;
pub use device::Solver;
pub use features::Features;
pub use footprint::Footprint;
pub use input::{Halt, Input, Report, Workload, Wrench};
pub use memory::{Block, Limit, Memory};
pub use pass_row::Phase;
#[cfg(test)]
pub use passes::Pass;
pub use schedule::Schedule;
pub use sections::{Buffer, Pool, Section};
pub use source::linker;
pub use tables::{Contents, Tables};
pub use work::Work;
