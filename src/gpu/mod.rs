//! Adapters and devices, and getting data to and from them.

mod adapter;
mod cache;
mod compile;
mod device;
mod panics;
#[cfg(test)]
mod pool;
mod schedule;
#[cfg(test)]
mod tests;
mod transfer;

pub use adapter::{Choice, adapters, instance_for_display};
pub use cache::ShaderCache;
pub use compile::compile_each;
pub use device::{Gpu, WIDE_FEATURES, is_software};
#[cfg(test)]
pub use pool::test_gpu;
pub use schedule::ScheduleKind;
pub use transfer::{Download, Upload};
