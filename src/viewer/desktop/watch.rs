//! Notices when the files of a scene are saved.
//!
//! It watches their folders, because many editors save by renaming a new file over the old one,
//! and takes an event only as a reason to compare sizes and dates.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher};
use winit::event_loop::EventLoopProxy;

use super::message::Message;
use super::stamps::Stamps;

/// A save can be several writes; this lets them finish.
const QUIET: Duration = Duration::from_millis(150);

pub struct Watch {
    messages: EventLoopProxy<Message>,
    watcher: Option<notify::RecommendedWatcher>,
    stamps: Stamps,
    /// When to look at the files next.
    pub check_at: Option<Instant>,
}

impl Watch {
    pub fn new(messages: EventLoopProxy<Message>) -> Self {
        Self { messages, watcher: None, stamps: Stamps::default(), check_at: None }
    }

    /// Watches these files and no others. They may have changed since they were stamped.
    pub fn follow(&mut self, stamps: Stamps) -> notify::Result<()> {
        let targets = stamps.files().filter_map(|file| file.canonicalize().ok());
        let folders: BTreeSet<PathBuf> =
            stamps.files().chain(targets).filter_map(|file| Some(file.parent()?.to_owned())).collect();
        self.stamps = stamps;
        self.nudge();
        let messages = self.messages.clone();
        let watcher = self.watcher.insert(notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                // Sending fails only once the window has closed.
                let _ = messages.send_event(Message::FolderChanged);
            }
        })?);
        let mut present = folders.iter().filter(|folder| folder.is_dir());
        present.try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))
    }

    pub fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    /// Something happened in a folder. A busy neighbour cannot put the check off.
    pub fn nudge(&mut self) {
        self.check_at.get_or_insert(Instant::now() + QUIET);
    }

    /// Takes the files as they are now for the ones that are loaded; says whether they differ.
    pub fn accept(&mut self) -> bool {
        self.stamps.renew()
    }

    /// Whether it is time to reload.
    pub fn take_change(&mut self, now: Instant) -> bool {
        self.check_at.take_if(|at| *at <= now).is_some() && self.accept()
    }
}
