//! Adapters and devices, and getting data to and from them.

mod adapter;
mod compile;
mod device;
mod panics;
mod schedule;
#[cfg(test)]
mod tests;
mod transfer;

pub use adapter::{Choice, adapters, instance_for_display};
pub use compile::compile_each;
pub use device::{Gpu, WIDE_FEATURES, is_software};
pub use schedule::ScheduleKind;
pub use transfer::{Download, Upload};
