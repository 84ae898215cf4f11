//! The look of the panel and of what floats over the scene.

use egui::{Color32, CornerRadius, Frame, Margin, RichText, Stroke, vec2};

/// A page has its own menus, keeps its scene by itself, and leaves some keys to the browser.
pub const IN_BROWSER: bool = cfg!(target_family = "wasm");

pub const ACCENT: Color32 = Color32::from_rgb(232, 72, 98);
/// Of a slider's bar. It is dark enough to read its number on.
pub const FILL: Color32 = Color32::from_rgb(142, 54, 74);
pub const WARNING: Color32 = Color32::from_rgb(255, 196, 84);
pub const TEXT: Color32 = Color32::from_rgb(226, 229, 236);
pub const FAINT: Color32 = Color32::from_rgb(150, 157, 173);
pub const PANEL: Color32 = Color32::from_rgb(30, 33, 41);
/// The window before there is a scene.
pub const EMPTY: wgpu::Color = wgpu::Color { r: 0.886, g: 0.906, b: 0.937, a: 1.0 };

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        // Fades would keep a paused window drawing.
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = Color32::from_rgb(21, 23, 29);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.indent_has_left_vline = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(52, 57, 70);
        widgets.inactive.fg_stroke.color = TEXT;
        widgets.inactive.bg_fill = Color32::from_rgb(64, 70, 86);
        widgets.inactive.weak_bg_fill = Color32::from_rgb(48, 53, 66);
        for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            widget.corner_radius = CornerRadius::same(4);
        }
    });
}

/// A dark pill that reads on any background.
pub fn pill() -> Frame {
    let fill = PANEL.gamma_multiply(0.93);
    Frame::new().fill(fill).corner_radius(7).inner_margin(Margin::symmetric(10, 5))
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

/// A number to three significant digits, with an exponent only when it is far from 1.
pub fn short(value: f64) -> String {
    to_digits(value, 3)
}

/// The same to as many as a slider shows.
pub fn figure(value: f64) -> String {
    to_digits(value, 4)
}

pub fn to_digits(value: f64, digits: usize) -> String {
    let rounded = format!("{value:.*e}", digits - 1).parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-3..1e6).contains(&f64::abs(rounded)) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

pub fn three_digits(value: f64) -> f64 {
    format!("{value:.2e}").parse::<f64>().unwrap_or(value) + 0.0
}
