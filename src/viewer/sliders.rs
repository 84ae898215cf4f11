//! The rows of the panel: a name, and a slider, some numbers or a colour.
//!
//! A slider is a bar with its number on it. A drag changes the value by how far the mouse goes, wherever it starts,
//! so that the bar can span five decades and still be fine enough to tune by.

use std::f64::consts::LN_10;
use std::ops::RangeInclusive;

use egui::{Align, Color32, DragValue, Label, Layout, Rect, Response, RichText, Sense, Ui, UiBuilder, pos2, vec2};
use glam::DVec3;

use super::theme::{self, three_digits};

/// In points.
const NAME_WIDTH: f32 = 92.0;
const HEIGHT: f32 = 20.0;
/// How far the mouse goes for ten times the value, or for the whole of an even range. Shift makes it ten times that.
const POINTS_PER_DECADE: f64 = 200.0;
const POINTS_PER_RANGE: f64 = 500.0;
/// A wide range that starts at zero is even up to this share of its end.
const EVEN_SHARE: f64 = 1e-4;

/// How far a slider goes, and in what unit. A typed number may go further.
pub struct Scale {
    unit: &'static str,
    range: RangeInclusive<f64>,
    is_logarithmic: bool,
    is_whole: bool,
    /// A change cooks a shape again, so a drag counts only once it ends.
    is_costly: bool,
}

impl Scale {
    pub fn even(unit: &'static str, range: RangeInclusive<f64>) -> Self {
        Self { unit, range, is_logarithmic: false, is_whole: false, is_costly: false }
    }

    pub fn wide(unit: &'static str, range: RangeInclusive<f64>) -> Self {
        Self { is_logarithmic: true, ..Self::even(unit, range) }
    }

    pub fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    pub fn costly(self) -> Self {
        Self { is_costly: true, ..self }
    }

    /// Below this, a logarithmic scale turns even, so that it can reach zero.
    fn knee(&self) -> f64 {
        if *self.range.start() > 0.0 { self.range.start() / 10.0 } else { EVEN_SHARE * self.range.end() }
    }

    /// What a drag changes evenly: the value, or its decades.
    fn level(&self, value: f64) -> f64 {
        if self.is_logarithmic { (value / self.knee()).asinh() / LN_10 } else { value }
    }

    fn value(&self, level: f64) -> f64 {
        let value = if self.is_logarithmic { (level * LN_10).sinh() * self.knee() } else { level };
        // The way through the logarithm blurs the last digits.
        if self.is_whole { value.round() } else { format!("{value:.9e}").parse().unwrap_or(value) }
    }
}

/// A name in the column of names, and what `add` puts beside it. The name of a value that `is_changed` is yellow.
pub fn row<T>(ui: &mut Ui, name: &str, is_changed: bool, add: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(NAME_WIDTH, HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.set_width(NAME_WIDTH);
            ui.add(
                Label::new(RichText::new(name).color(if is_changed { theme::WARNING } else { theme::TEXT })).truncate(),
            );
        });
        add(ui)
    });
    row.inner
}

/// Fills the rest of a row. Gives the new value, if the user changed it.
pub fn slider(ui: &mut Ui, scale: &Scale, value: f64) -> Option<f64> {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    bar(ui, rect, scale, value, true)
}

/// The same for some components of a vector, side by side.
pub fn sliders(ui: &mut Ui, scale: &Scale, value: DVec3, axes: std::ops::Range<usize>) -> Option<DVec3> {
    let gap = ui.spacing().item_spacing.x;
    let width = (ui.available_width() + gap) / axes.len() as f32 - gap;
    // A narrow bar that was filled would only hide its number.
    let is_filled = axes.len() == 1;
    let mut changed = None;
    for axis in axes {
        let (rect, _) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::hover());
        if let Some(component) = bar(ui, rect, scale, value[axis], is_filled) {
            changed.insert(value)[axis] = component;
        }
    }
    changed
}

fn bar(ui: &mut Ui, rect: Rect, scale: &Scale, before: f64, is_filled: bool) -> Option<f64> {
    let id = ui.next_auto_id();
    let shown = ui.data(|data| data.get_temp(id)).unwrap_or(before);
    let [low, high] = [*scale.range.start(), *scale.range.end()].map(|end| scale.level(end));
    let x =
        |value: f64| rect.left() + rect.width() * ((scale.level(value) - low) / (high - low)).clamp(0.0, 1.0) as f32;
    ui.painter().rect_filled(rect, 4, ui.visuals().widgets.inactive.weak_bg_fill);
    if is_filled {
        let filled = Rect::from_two_pos(pos2(x(0.0), rect.top()), pos2(x(shown), rect.bottom()));
        ui.painter().with_clip_rect(filled).rect_filled(rect, 4, theme::FILL);
    }

    let mut level = scale.level(shown);
    let speed = if scale.is_logarithmic { POINTS_PER_DECADE.recip() } else { (high - low) / POINTS_PER_RANGE };
    let response = number(ui, rect, scale, &mut level, speed);
    let mut value = if response.changed() { scale.value(level) } else { shown };
    if response.dragged() && response.changed() {
        value = value.clamp(scale.range.start().min(shown), scale.range.end().max(shown));
        value = if scale.is_logarithmic { three_digits(value) } else { value };
    }
    if scale.is_costly && response.dragged() {
        ui.data_mut(|data| data.insert_temp(id, value));
        return None;
    }
    ui.data_mut(|data| data.remove::<f64>(id));
    Some(value).filter(|value| *value != before && value.is_finite())
}

/// The number on a bar, which takes the drag, and a click to type.
fn number(ui: &mut Ui, rect: Rect, scale: &Scale, level: &mut f64, speed: f64) -> Response {
    let layout = Layout::centered_and_justified(egui::Direction::LeftToRight);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    ui.spacing_mut().button_padding.x = 0.0;
    let widgets = &mut ui.visuals_mut().widgets;
    for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
        widget.weak_bg_fill = Color32::TRANSPARENT;
    }
    let text = |level| theme::figure(scale.value(level));
    let shown = *level;
    // What is shown is rounded, and a click that types nothing must not round the value.
    let parse =
        |typed: &str| if typed == text(shown) { Some(shown) } else { Some(scale.level(typed.trim().parse().ok()?)) };
    let number = DragValue::new(level).speed(speed).update_while_editing(false);
    let number = number.custom_formatter(|level, _| text(level)).custom_parser(parse);
    ui.add(if scale.unit.is_empty() { number } else { number.suffix(format!(" {}", scale.unit)) })
}
