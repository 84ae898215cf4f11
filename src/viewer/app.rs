//! The viewer's state, and its loop: steps, then a picture, each once the GPU is done with the last.

use web_time::Instant;

use super::clock::Clock;
use super::commands::Command;
use super::dialog::Dialog;
use super::loader::{Loaded, Loading, Source};
use super::notices::Notices;
use super::panel;
use super::player::Player;
use super::pointer::Pointer;
use super::screen::{Screen, Work};
use crate::gpu::is_software;
use crate::render::Views;
use crate::{Error, Result};

pub struct App {
    /// `None` until the first scene has loaded.
    pub player: Option<Player>,
    /// The load whose progress is shown.
    pub loading: Option<Loading>,
    /// Whether a page's editor has another text than the scene's, which an edit here would overwrite.
    pub is_behind_text: bool,
    /// Commands that only the host can carry out, or that it has to hear of. It takes them after each call.
    pub for_host: Vec<Command>,
    pub clock: Clock,
    pub views: Views,
    pub pointer: Pointer,
    pub mouse_rests_at: Instant,
    pub notices: Notices,
    pub dialog: Option<Dialog>,
    pub shows_panel: bool,
    pub shows_help: bool,
    pub work: Option<Work>,
    /// When the window needs drawing again, if it does.
    pub redraw_at: Option<Instant>,
    /// Steps wait for their picture, so a window that cannot be seen costs nothing.
    pub has_unseen_steps: bool,
    pub screen: Screen,
}

impl App {
    pub fn new(screen: Screen, is_paused: bool) -> Self {
        Self {
            player: None,
            loading: None,
            is_behind_text: false,
            for_host: Vec::new(),
            clock: Clock::new(is_paused),
            views: Views { pins: true, ..Views::default() },
            pointer: Pointer::default(),
            mouse_rests_at: Instant::now(),
            notices: Notices::default(),
            dialog: None,
            shows_panel: true,
            shows_help: false,
            work: None,
            redraw_at: None,
            has_unseen_steps: false,
            screen,
        }
    }

    /// Takes in what the GPU's `work` has brought. The host has waited for it.
    pub async fn collect(&mut self) -> Result<()> {
        let Some(work) = self.work.take() else { return Ok(()) };
        self.clock.measured(work.steps, work.started.elapsed());
        if let Some(player) = self.player.as_mut().filter(|_| work.steps > 0) {
            player.collect(self.pointer.is_grabbing() || self.pointer.is_moving()).await?;
            self.has_unseen_steps = true;
            self.redraw();
        }
        Ok(())
    }

    /// Replays, or gives the GPU the steps that are due as its `work`. Says when the next will be.
    pub async fn advance(&mut self, now: Instant) -> Result<Option<Instant>> {
        let Some(player) = self.player.as_mut().filter(|_| !self.has_unseen_steps) else { return Ok(None) };
        let step = player.take.simulation.frame_time();
        if player.take.timeline.is_seeking() {
            player.replay().await?;
            self.has_unseen_steps = true;
            self.redraw();
        } else if let steps @ 1.. = self.clock.take_due(now, step) {
            self.step(steps, now).await?;
        }
        Ok(self.clock.next_due(step))
    }

    async fn step(&mut self, steps: u32, started: Instant) -> Result<()> {
        let Some(player) = &mut self.player else { return Ok(()) };
        if let Err(error) = player.carry_on().await {
            self.clock.pause();
            self.redraw();
            return self.report("The scene cannot go on from here with its edits", Err(error));
        }
        self.pointer.steer(player).await?;
        player.take.run(steps).await?;
        self.work = Some(Work::submitted(&self.screen.gpu, steps, started));
        Ok(())
    }

    /// Puts a scene that has loaded in the place of the last. Unless it starts afresh, it keeps the view.
    pub async fn play(&mut self, source: Source, is_afresh: bool, loaded: Loaded) -> Result<()> {
        let Loaded { take, renderer, losses } = loaded;
        // What is added to an empty stage would fall before it could be placed.
        self.clock.paused |= is_afresh && matches!(source, Source::Empty { .. });
        let mut player = Player::new(source, take, renderer, self.view_size());
        match self.player.take() {
            Some(mut earlier) => {
                self.pointer.let_go(&mut earlier).await?;
                if is_afresh {
                    earlier.report_unsaved();
                    self.views.cut = None;
                } else {
                    player.inherit(&earlier);
                    self.notices.say(format!("Reloaded {}", player.source.name()));
                }
            }
            None if is_software(&self.screen.gpu.info) => self.notices.no_gpu(&self.screen.gpu.info.name),
            None => {}
        }
        player.take.simulation.measure_forces(self.views.forces);
        self.player = Some(player);
        self.notices.error = None;
        if !losses.is_empty() {
            self.notices.fail("These unsaved edits did not survive the reload", &Error::Input(losses.join("\n")));
        }
        self.clock.restart();
        // The start is seen before anything moves.
        self.has_unseen_steps = true;
        self.redraw();
        Ok(())
    }

    /// The pixels that the panel leaves to the scene.
    pub fn view_size(&self) -> [u32; 2] {
        let size = self.screen.size().unwrap_or([1, 1]);
        if self.shows_panel { panel::room_beside(size, self.screen.pixels_per_point()) } else { size }
    }

    pub fn redraw(&mut self) {
        self.redraw_at = Some(Instant::now());
    }
}

pub fn earliest(first: Option<Instant>, second: Option<Instant>) -> Option<Instant> {
    first.into_iter().chain(second).min()
}
