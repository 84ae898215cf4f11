//! What other threads tell the window.

use super::stamps::Stamps;
use crate::Result;
use crate::viewer::loader::Loaded;

pub enum Message {
    /// The load with this number has moved on.
    Loading(u64, Progress),
    FolderChanged,
    /// By Ctrl+C in the terminal, or another signal to end.
    Interrupted,
}

pub enum Progress {
    /// An index into the loader's `STAGES`.
    Stage(usize),
    /// With the files that went into it, as they were when read.
    Done(Stamps, Result<Box<Loaded>>),
}
