//! Plots of the selected body's energy and volume, and of the scene's probes.

use egui::{Color32, RichText, Ui};
use egui_plot::{AxisHints, Line, Plot};

use super::history::Sample;
use super::player::Player;
use super::theme::{faint, short};

const COLORS: [Color32; 6] = [
    Color32::from_rgb(255, 116, 134),
    Color32::from_rgb(96, 208, 140),
    Color32::from_rgb(98, 170, 255),
    Color32::from_rgb(255, 196, 84),
    Color32::from_rgb(190, 140, 255),
    Color32::from_rgb(80, 216, 216),
];

pub fn show(ui: &mut Ui, player: &Player) {
    let samples = &player.history.samples;
    let Some(state) = player.simulation.latest().filter(|_| !samples.is_empty()) else {
        ui.label(faint("They start when the scene runs."));
        return;
    };
    let series = |value: &dyn Fn(&Sample) -> f64| -> Vec<[f64; 2]> {
        let points = samples.iter().map(|sample| [sample.time, value(sample)]);
        points.filter(|point| point[1].is_finite()).collect()
    };
    for (index, probe) in state.probes.iter().enumerate() {
        let values = probe.values.iter().enumerate();
        let lines = values.map(|(value, (name, _))| (*name, series(&|sample| sample.probes[index][value])));
        plot(ui, ("probe", index), &probe.name, lines.collect());
    }
    let Some(body) = state.bodies.get(player.selected) else { return };
    let energies = ["kinetic", "elastic", "gravitational"].into_iter().enumerate();
    let lines = energies.map(|(kind, name)| (name, series(&|sample| sample.bodies[player.selected].energies[kind])));
    plot(ui, ("energy", 0), "Energy, J", lines.collect());
    if body.area.unwrap_or(body.volume) != 0.0 {
        let title = if body.area.is_some() { "Area, m²" } else { "Volume, m³" };
        let now = short(body.area.unwrap_or(body.volume));
        plot(ui, ("volume", 0), title, vec![(&now, series(&|sample| sample.bodies[player.selected].volume))]);
    }
}

fn plot(ui: &mut Ui, id: (&str, usize), title: &str, lines: Vec<(&str, Vec<[f64; 2]>)>) {
    ui.horizontal_wrapped(|ui| {
        ui.label(title);
        for ((name, _), color) in lines.iter().zip(COLORS.iter().cycle()) {
            ui.label(RichText::new(*name).color(*color));
        }
    });
    // A steady value keeps a band of 1% around it, or rounding noise would fill the plot.
    let last = lines.first().and_then(|(_, points)| points.last()).map_or(0.0, |point| point[1]);
    let plot = Plot::new(id).height(78.0).include_y(0.99 * last).include_y(1.01 * last);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot.allow_axis_zoom_drag(false).y_axis_min_width(38.0).grid_spacing(14.0..=120.0);
    let plot = plot.grid_color(Color32::from_gray(70));
    let time_axis = AxisHints::new_x().label_spacing(24.0..=32.0);
    let plot = plot.custom_x_axes(vec![time_axis.formatter(|mark, _| format!("{} s", short(mark.value)))]);
    plot.y_axis_formatter(|mark, _| short(mark.value)).show(ui, |plot| {
        for ((name, points), color) in lines.into_iter().zip(COLORS.iter().cycle()) {
            plot.line(Line::new(name, points).color(*color).width(1.5));
        }
    });
}
