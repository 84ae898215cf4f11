//! Loads a scene on another thread, so that the window stays alive, and watches its files.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::host::Host;
use super::message::{Message, Progress};
use super::stamps::Stamps;
use crate::gpu::block_on;
use crate::viewer::loader::{self, Loading, Source, Start};
use crate::viewer::notices;
use crate::{Error, Result};

impl Host {
    pub(super) fn load(&mut self, source: Source, start: Start) {
        self.loads += 1;
        let is_afresh = matches!(start, Start::Afresh);
        self.app.loading = Some(Loading { source: source.clone(), is_afresh, stage: 0, started: Instant::now() });
        self.app.redraw();
        let (number, messages) = (self.loads, self.messages.clone());
        let device = (self.app.screen.gpu.clone(), self.app.screen.format);
        std::thread::spawn(move || {
            // Sending fails only once the window has closed.
            let report = |progress| drop(messages.send_event(Message::Loading(number, progress)));
            let mut stamps = Stamps::default();
            let reach = |stage| report(Progress::Stage(stage));
            let attempt = || block_on(loader::load(&source, start, device, |files| stamps.add(files), reach));
            let outcome = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| {
                Err(Error::Device("loading failed unexpectedly; the terminal has the details".into()))
            });
            report(Progress::Done(stamps, outcome.map(Box::new)));
        });
    }

    pub(super) fn on_progress(&mut self, progress: Progress) -> Result<()> {
        let Some(loading) = self.app.loading.take() else { return Ok(()) };
        self.app.redraw();
        let (mut stamps, outcome) = match progress {
            Progress::Stage(stage) => {
                self.app.loading = Some(Loading { stage, ..loading });
                return Ok(());
            }
            Progress::Done(stamps, outcome) => (stamps, outcome),
        };
        let name = loading.source.name();
        match (outcome, &self.app.player) {
            (Ok(loaded), _) => block_on(self.app.play(loading.source, loading.is_afresh, *loaded))?,
            (Err(error), None) => return Err(error),
            (Err(error), Some(player)) => {
                self.app.notices.fail(format!("{name} did not load; the last good scene is still running"), &error);
                if player.source != loading.source {
                    return Ok(());
                }
                stamps.add(player.take.simulation.cooked().files().to_vec());
            }
        }
        self.follow(stamps);
        Ok(())
    }

    /// Reloads the scene when one of these files changes, or one that it has read.
    pub(super) fn follow_with_scene(&mut self, mut stamps: Stamps) {
        self.app.player.iter().for_each(|player| stamps.add(player.take.simulation.cooked().files().to_vec()));
        self.follow(stamps);
    }

    fn follow(&mut self, stamps: Stamps) {
        if let Err(error) = self.watch.follow(stamps) {
            notices::print(format_args!(
                "warning: saving the scene will not reload it, because it cannot be watched: {error}"
            ));
        }
    }
}
