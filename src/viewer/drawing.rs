//! One picture: the scene, the panel, and what floats over them.

use std::time::Duration;

use web_time::Instant;

use super::app::{App, earliest};
use super::commands::Command;
use super::player::Player;
use super::screen::Work;
use super::{hud, panel, theme};
use crate::Result;
use crate::gpu::is_software;
use crate::render::Quality;

/// How long to leave a surface alone that had no image to give.
const RETRY: Duration = Duration::from_millis(100);

/// Where a picture's input comes from, and where the picture goes.
pub trait Window {
    /// egui's input since the last picture, but for the events that are still `waiting`.
    fn take_input(&mut self) -> egui::RawInput;
    /// The events for the next picture.
    fn waiting(&mut self) -> &mut Vec<egui::Event>;
    /// The picture is about to be shown, and egui wants this of the cursor and the clipboard.
    fn will_present(&mut self, output: egui::PlatformOutput);
}

impl App {
    pub async fn draw(&mut self, window: &mut impl Window) -> Result<()> {
        if self.work.is_some() {
            self.redraw();
            return Ok(());
        }
        self.apply_drag().await?;
        let started = Instant::now();
        let mut held = None;
        if let Some(player) = &mut self.player {
            player.place_gizmo(self.clock.paused).await?;
            held = self.pointer.held_point(player).await?;
        }
        // A browser takes its image back at the first wait, so nothing waits until that has been shown.
        let Some(image) = self.screen.acquire()? else {
            self.redraw_at = self.screen.size().map(|_| started + RETRY);
            return Ok(());
        };
        let (view_size, size) = (self.view_size(), [image.texture.width(), image.texture.height()]);
        let mut asked: Vec<Command> = Vec::new();
        let context = self.screen.context.clone();
        let mut output = context.run_ui(input_for_one_picture(window, &context), |ui| {
            let mut room = ui.available_rect_before_wrap();
            if let Some(player) = &mut self.player {
                player.fit(view_size, size[0]);
                player.pixels_per_point = ui.pixels_per_point().into();
                if view_size != size {
                    panel::show(ui, player, (&mut self.clock, self.views), &mut asked);
                    room = hud::timeline(ui, player, &mut asked);
                }
                self.pointer.paint(&ui.painter_at(ui.available_rect_before_wrap()), player, held);
                hud::scene_status(ui.ctx(), room, player, &self.clock, self.views, &self.pointer);
                self.dialog.take_if(|dialog| dialog.show(ui.ctx(), &player.source.name(), &mut asked));
            }
            hud::messages(ui.ctx(), room, &mut self.notices, self.loading.as_ref(), &mut self.shows_help);
        });
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        self.redraw_at = delay.filter(|delay| *delay != Duration::MAX).and_then(|delay| started.checked_add(delay));

        let mut encoder = self.screen.gpu.encoder();
        if let Some(Player { renderer, take, camera, .. }) = &mut self.player {
            let is_draft = is_software(&self.screen.gpu.info) && (!self.clock.paused || started < self.mouse_rests_at);
            renderer.quality = if is_draft { Quality::Draft } else { Quality::Standard };
            if is_draft && self.clock.paused {
                self.redraw_at = earliest(self.redraw_at, Some(self.mouse_rests_at));
            }
            renderer.record(&mut encoder, &mut take.simulation, (&image.texture, view_size), camera, self.views);
        }
        let wishes = std::mem::take(&mut output.platform_output);
        let clear = self.player.is_none().then_some(theme::EMPTY);
        self.screen.present(encoder, image, clear, output, || window.will_present(wishes));
        self.work = Some(Work::submitted(&self.screen.gpu, 0, started));
        self.has_unseen_steps = false;
        for command in asked {
            self.run(command).await?;
        }
        Ok(())
    }
}

/// It ends at the first press or release, and the rest waits for the next picture: on a slow machine a whole click or
/// drag fits between two, and egui would miss it. A release also waits for the moves before it, which would otherwise
/// not count as a drag.
fn input_for_one_picture(window: &mut impl Window, context: &egui::Context) -> egui::RawInput {
    let mut input = window.take_input();
    let button = input.events.iter().position(|event| matches!(event, egui::Event::PointerButton { .. }));
    if let Some(index) = button {
        let has_moved = input.events[..index].iter().any(|event| matches!(event, egui::Event::PointerMoved(_)));
        let ends_a_drag = has_moved && matches!(input.events[index], egui::Event::PointerButton { pressed: false, .. });
        *window.waiting() = input.events.split_off(if ends_a_drag { index } else { index + 1 });
        context.request_repaint();
    }
    input
}
