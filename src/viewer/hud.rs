//! What floats over the scene: the clock, the timeline, the main keys, the strain legend, messages and help.

use std::time::Duration;

use egui::{Align2, Area, Color32, Context, FontId, Id, Rect, RichText, Ui, pos2, vec2};
use web_time::Instant;

use super::clock::Clock;
use super::commands::{self, Command};
use super::loader::{Loading, STAGES};
use super::notices::Notices;
use super::player::Player;
use super::pointer::Pointer;
use super::scrubber;
use super::take::Take;
use super::theme::{self, IN_BROWSER, faint};
use crate::render::{STRAIN_COLORS, STRAIN_LIMIT, Views};

const MARGIN: f32 = 12.0;
/// The height that the timeline takes from the bottom of the view.
const TIMELINE_ROOM: f32 = 28.0;
/// A reload that is over sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

/// A pill in a corner or on an edge of `room`. Only one that `takes_clicks` keeps them from the scene.
fn float(context: &Context, room: Rect, (name, takes_clicks): (&str, bool), at: Align2, add: impl FnOnce(&mut Ui)) {
    let id = Id::unique(name);
    // A new area spends a pass on measuring itself; without another it would show a picture late.
    if context.memory(|memory| memory.area_rect(id).is_none()) {
        context.request_discard("a new pill");
    }
    let area = Area::new(id).pivot(at).fixed_pos(at.pos_in_rect(&room.shrink(MARGIN)));
    area.interactable(takes_clicks).fade_in(false).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        theme::pill().show(ui, add);
    });
}

/// Gives the room that it leaves.
pub fn timeline(ui: &Ui, player: &Player, asked: &mut Vec<Command>) -> Rect {
    let room = ui.available_rect_before_wrap();
    float(ui.ctx(), room, ("timeline", true), Align2::LEFT_BOTTOM, |ui| {
        ui.set_width((room.width() - 2.0 * MARGIN - theme::pill().total_margin().sum().x).max(0.0));
        scrubber::show(ui, &player.take, asked);
    });
    room.with_max_y(room.bottom() - TIMELINE_ROOM)
}

pub fn scene_status(context: &Context, room: Rect, player: &Player, clock: &Clock, views: Views, pointer: &Pointer) {
    let Take { simulation, timeline, .. } = &player.take;
    float(context, room, ("clock", false), Align2::LEFT_TOP, |ui| {
        ui.horizontal(|ui| {
            ui.monospace(format!("{:.2} s", simulation.time()));
            if timeline.is_rewound(simulation) {
                ui.colored_label(theme::WARNING, "rewound");
            } else if clock.paused {
                ui.colored_label(theme::WARNING, "paused");
            } else if let Some(speed) = clock.slow_motion() {
                let decimals = if speed < 0.02 { 3 } else { 2 };
                ui.colored_label(theme::WARNING, format!("slow motion, {speed:.decimals$}× real time"));
            } else if clock.time_scale != 1.0 {
                ui.label(format!("{}× real time", theme::short(clock.time_scale)));
            }
            if player.scene().stage.grid {
                ui.label(faint(format!("grid {} m", theme::short(player.renderer.grid))));
            }
        });
    });
    let turning = if player.camera.height.is_some() { "pan" } else { "orbit" };
    let drag = if clock.paused { turning.to_owned() } else { format!("grab or {turning}") };
    let play = if timeline.is_rewound(simulation) { "play on from here" } else { "play" };
    let space = if clock.paused { play } else { "pause" };
    let mut keys = vec![("F1", "all keys"), ("Drag", &drag), ("Space", space), ("R", "reset")];
    keys.extend([("W", "springs"), ("F", "frame")]);
    keys.extend((!IN_BROWSER).then_some(("Tab", "panel")));
    if pointer.is_touch {
        keys = vec![("Drag", &drag), ("Two fingers", "zoom and pan")];
    } else if pointer.is_grabbing() {
        context.set_cursor_icon(egui::CursorIcon::Grabbing);
        keys = vec![("P", "pin or unpin"), ("Let go", "throw")];
    }
    keys.truncate(((room.width() / 95.0) as usize).max(1));
    float(context, room, ("keys", false), Align2::LEFT_BOTTOM, |ui| {
        ui.horizontal(|ui| {
            for (key, meaning) in keys {
                ui.label(RichText::new(key).color(Color32::WHITE));
                ui.label(faint(format!("{meaning}  ")));
            }
        });
    });
    if views.springs || views.strain {
        float(context, room, ("legend", false), Align2::RIGHT_TOP, legend);
    }
}

fn legend(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(220.0, 42.0), egui::Sense::hover());
    let font = FontId::proportional(11.0);
    let painter = ui.painter();
    for (at, text) in [(Align2::LEFT_TOP, "squashed"), (Align2::CENTER_TOP, "strain"), (Align2::RIGHT_TOP, "stretched")]
    {
        painter.text(at.pos_in_rect(&rect), at, text, font.clone(), theme::FAINT);
    }
    let mut bar = egui::Mesh::default();
    for (stop, [r, g, b]) in (0..).zip(STRAIN_COLORS) {
        let side = stop as f32 / 2.0 - 1.0;
        let x = rect.center().x + side * (rect.width() / 2.0 - 14.0);
        for y in [16.0, 26.0] {
            bar.colored_vertex(pos2(x, rect.top() + y), Color32::from_rgb(r, g, b));
        }
        if stop > 0 {
            bar.add_triangle(2 * stop - 2, 2 * stop - 1, 2 * stop);
            bar.add_triangle(2 * stop - 1, 2 * stop + 1, 2 * stop);
        }
        let percent = format!("{:.0}%", 100.0 * STRAIN_LIMIT * side * side.abs());
        painter.text(pos2(x, rect.bottom()), Align2::CENTER_BOTTOM, percent, font.clone(), theme::TEXT);
    }
    painter.add(bar);
}

pub fn messages(
    context: &Context,
    room: Rect,
    notices: &mut Notices,
    loading: Option<&Loading>,
    shows_help: &mut bool,
) {
    let inner = room.shrink2(vec2(0.0, 36.0));
    notices.toast.take_if(|(_, until)| *until <= Instant::now());
    if let Some((news, until)) = &notices.toast {
        float(context, inner, ("toast", false), Align2::CENTER_BOTTOM, |ui| drop(ui.label(news)));
        context.request_repaint_after(until.saturating_duration_since(Instant::now()));
    }
    if let Some((heading, message)) = notices.error.clone() {
        float(context, inner, ("error", true), Align2::CENTER_TOP, |ui| {
            ui.set_max_width((room.width() - 4.0 * MARGIN).clamp(100.0, 760.0));
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
            ui.colored_label(theme::WARNING, heading);
            ui.monospace(message);
            if ui.button("Close").clicked() {
                notices.error = None;
            }
        });
    }
    if let Some(loading) = loading {
        context.request_repaint_after(PATIENCE);
        if loading.started.elapsed() >= PATIENCE {
            float(context, room, ("loading", false), Align2::CENTER_CENTER, |ui| progress(ui, loading));
        }
    }
    if *shows_help {
        float(context, room, ("help", true), Align2::CENTER_CENTER, |ui| {
            egui::Grid::new("keys").spacing([18.0, 4.0]).show(ui, |ui| {
                for &(key, meaning) in commands::help() {
                    ui.colored_label(theme::WARNING, key);
                    ui.label(meaning);
                    ui.end_row();
                }
            });
            *shows_help = !ui.button("Close").clicked();
        });
    }
}

fn progress(ui: &mut Ui, loading: &Loading) {
    ui.label(format!("Loading {}", loading.source.name()));
    let share = (loading.stage as f32 + 0.5) / STAGES.len() as f32;
    ui.add(egui::ProgressBar::new(share).desired_width(240.0).desired_height(6.0));
    ui.label(faint(format!("{}, {} s", STAGES[loading.stage], loading.started.elapsed().as_secs())));
}
