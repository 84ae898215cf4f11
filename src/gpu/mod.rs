//! Adapters and devices, and getting data to and from them.

mod adapter;
#[cfg(target_family = "wasm")]
mod browser;
mod cache;
mod device;
mod panics;
#[cfg(test)]
mod pool;
mod schedule;
#[cfg(test)]
mod tests;
mod threads;
mod transfer;
mod waiting;

pub use adapter::{Choice, adapters, instance_for_display};
pub use cache::ShaderCache;
pub use device::{Gpu, WIDE_FEATURES, is_software};
#[cfg(test)]
pub use pool::test_gpu;
pub use schedule::ScheduleKind;
pub use threads::side_by_side;
pub use transfer::{Download, Upload};
pub use waiting::{Fence, await_callback, block_on};
