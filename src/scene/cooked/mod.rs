//! A scene with everything in it cooked, whenever it appears. Nothing here needs a GPU.

mod attachments;
mod contents;
mod planned;
mod probes;
mod review;
mod things;

pub use contents::CookedScene;
pub use planned::{Planned, SceneBody, SceneCollider, copies_of};
