//! What other threads tell the window.

use super::stamps::Stamps;
use super::take::Take;
use crate::Result;
use crate::render::Renderer;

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

pub struct Loaded {
    pub take: Take,
    pub renderer: Renderer,
    /// The unsaved edits that did not survive a reload, each with the cause.
    pub losses: Vec<String>,
}
