//! The benchmarks, for `wobble bench` and for the site.

mod report;
mod scenes;
mod suite;
pub mod table;
mod timing;

pub use report::Report;
pub use suite::{Effort, Suite};
pub use timing::{Tally, Timing, warm_up};
