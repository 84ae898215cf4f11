//! Shares the mouse, or a finger, between the panel and the scene.

use std::time::Duration;

use egui::PointerButton;
use glam::DVec2;
use web_time::Instant;

use super::app::App;
use super::commands::Command;
use crate::Result;

/// How long the mouse has to be still before a software driver draws a paused scene at its best.
const MOUSE_REST: Duration = Duration::from_millis(700);
/// How far a touchpad scrolls for one notch of a wheel.
pub const PIXELS_IN_NOTCH: f64 = 60.0;
/// The notches of a wheel that zoom as far as a pinch that grows by its own size.
const NOTCHES_IN_PINCH: f64 = 8.0;

pub enum Mouse {
    /// To this pixel.
    Moved(DVec2),
    Left,
    Pressed {
        button: PointerButton,
        with_shift: bool,
    },
    Released(PointerButton),
    /// The drag is over, and was no click: the window has lost the focus, or a second finger has come down.
    Cancelled,
    /// Notches, positive towards the scene.
    Wheel(f64),
    /// The share by which it has grown.
    Pinch(f64),
}

impl App {
    /// Whether the event is the scene's alone. egui would go on drawing to smooth a turn of the wheel.
    pub async fn on_mouse(&mut self, event: Mouse) -> Result<bool> {
        let Some(player) = &mut self.player else {
            // The pointer may not move again between now and its first press.
            if let Mouse::Moved(pixel) = event {
                self.pointer.position = Some(pixel);
            }
            return Ok(false);
        };
        if matches!(event, Mouse::Moved(_) | Mouse::Wheel(_)) {
            self.mouse_rests_at = Instant::now() + MOUSE_REST;
        }
        // Asked of the pointer's own position: egui learns of a move only with the next picture.
        let context = &self.screen.context;
        let is_over_scene = self.pointer.position.filter(|_| self.dialog.is_none()).is_some_and(|pixel| {
            let point = pixel.as_vec2() / context.pixels_per_point();
            let layer = context.layer_id_at(egui::pos2(point.x, point.y));
            pixel.cmplt(player.view_size.map(f64::from).into()).all()
                && layer.is_none_or(|layer| layer.order == egui::Order::Background)
        });
        match event {
            Mouse::Moved(pixel) => self.pointer.move_to(player, pixel),
            Mouse::Left if !self.pointer.is_dragging() => self.pointer.position = None,
            Mouse::Pressed { button, with_shift } if is_over_scene => {
                if button == PointerButton::Primary && with_shift && !player.scene().world.is_flat() {
                    self.pointer.start_slash(player);
                } else {
                    self.pointer.press(player, button, !self.clock.paused).await?;
                }
            }
            Mouse::Released(button) => {
                self.pointer.release(player, button, self.views.sensors).await?;
                self.apply_drag().await?;
            }
            Mouse::Cancelled => self.pointer.let_go(player).await?,
            Mouse::Wheel(notches) if is_over_scene => {
                self.pointer.zoom(player, notches);
                return Ok(true);
            }
            Mouse::Pinch(growth) if growth.is_finite() => self.pointer.zoom(player, NOTCHES_IN_PINCH * growth),
            _ => {}
        }
        Ok(false)
    }

    /// Makes the edit that a drag of the gizmo has come to. Once nothing is dragged, the next edit is a new step to undo.
    pub(super) async fn apply_drag(&mut self) -> Result<()> {
        if let Some(edit) = self.pointer.take_edit() {
            self.run(Command::Move(edit)).await?;
        }
        let is_over = !self.pointer.is_moving() && !self.screen.context.egui_is_using_pointer();
        if let Some(player) = self.player.as_mut().filter(|_| is_over) {
            player.take.document.end_drag();
        }
        Ok(())
    }
}
