//! The bar along the bottom of the view, by which one scrubs through what has run.

use egui::{Color32, Rect, Sense, Ui, pos2, vec2};

use super::commands::Command;
use super::take::Take;
use super::theme::{self, faint};

/// In points.
const HEIGHT: f32 = 14.0;
const LABEL_WIDTH: f32 = 48.0;

/// Fills the width of `ui`.
pub fn show(ui: &mut Ui, take: &Take, asked: &mut Vec<Command>) {
    let Take { timeline, simulation, .. } = take;
    let (start, end) = timeline.span();
    if start == end && !timeline.can_record(simulation) {
        ui.label(faint("This scene is too large to keep a timeline of"));
        return;
    }
    let seconds = |frame: u64| faint(format!("{:.2} s", frame as f64 * simulation.frame_time()));
    ui.spacing_mut().interact_size.y = HEIGHT;
    ui.horizontal(|ui| {
        ui.add_sized([LABEL_WIDTH, HEIGHT], egui::Label::new(seconds(start)));
        let width = (ui.available_width() - LABEL_WIDTH - ui.spacing().item_spacing.x).max(1.0);
        let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::DRAG);
        ui.add_sized([LABEL_WIDTH, HEIGHT], egui::Label::new(seconds(end)));

        let position = timeline.position(simulation);
        if let Some(pointer) = response.interact_pointer_pos() {
            let share = f64::from((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
            let frame = start + (share * (end - start) as f64).round() as u64;
            asked.extend((frame != position || response.drag_started()).then_some(Command::Seek(frame)));
        }
        let x =
            |frame: u64| rect.left() + rect.width() * frame.saturating_sub(start) as f32 / (end - start).max(1) as f32;
        let rail = rect.shrink2(vec2(0.0, 4.5));
        ui.painter().rect_filled(rail, 2, ui.visuals().widgets.inactive.bg_fill);
        ui.painter().rect_filled(rail.with_max_x(x(simulation.frame())), 2, theme::FAINT);
        let knob = Rect::from_center_size(pos2(x(position), rect.center().y), vec2(7.0, HEIGHT));
        ui.painter().rect_filled(knob, 2, if position < end { theme::WARNING } else { Color32::WHITE });
        response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    });
}
