//! Summaries and rays, reduced on the GPU so that only their results come back.
//!
//! The gauge reads the solver's buffers and writes only its own. A *measure* is one reduction over the
//! particles, elements or triangles of one body. It is cut into *tasks*. One pass reduces each task,
//! and a second each measure's tasks, both in a fixed order.

mod catalog;
mod device;
mod figures;
mod program;
mod shared;
mod survey;
#[cfg(test)]
mod tests;

pub use device::Gauge;
#[cfg(test)]
pub use program::source;
pub use survey::Survey;
