//! Plots of the selected body's energy and volume, and of the scene's probes.

use egui::{Color32, FontId, RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, PlotBounds};

use super::history::Sample;
use super::player::Player;
use super::theme::{faint, short, to_digits};
use crate::scene::Item;

const COLORS: [Color32; 6] = [
    Color32::from_rgb(255, 116, 134),
    Color32::from_rgb(96, 208, 140),
    Color32::from_rgb(98, 170, 255),
    Color32::from_rgb(255, 196, 84),
    Color32::from_rgb(190, 140, 255),
    Color32::from_rgb(80, 216, 216),
];

/// In points. egui leaves out a label that is taller than the step between two marks, so a plot has to be high
/// enough for the most steps that [`value_axis`] makes.
const HEIGHT: f32 = 90.0;
const LABEL_SIZE: f32 = 10.5;
/// An axis is cut into about this many steps, and never into more than one more.
const STEPS: f64 = 3.0;
/// A steady value keeps a band of this share of it on either side, or rounding noise would fill the plot.
const MIN_BAND: f64 = 0.01;
/// What is nearer to zero than this is drawn as zero.
const MIN_SPAN: f64 = 1e-12;

/// The title of each plot of probes, and the values that go into it.
const QUANTITIES: [(&str, &[&str]); 6] = [
    ("Position, m", &["x", "y", "z"]),
    ("Velocity, m/s", &["vx", "vy", "vz"]),
    ("Length, m", &["length"]),
    ("Spring force, N", &["force"]),
    ("Force, N", &["fx", "fy", "fz"]),
    ("Torque, N·m", &["tx", "ty", "tz"]),
];

pub fn show(ui: &mut Ui, player: &Player) {
    let samples = player.take.history.samples_until(player.take.simulation.time());
    let Some(state) = samples.last() else {
        ui.label(faint("They start when the scene runs."));
        return;
    };
    let series = |value: &dyn Fn(&Sample) -> Option<f64>| -> Vec<[f64; 2]> {
        let points = samples.iter().filter_map(|sample| Some([sample.time, value(sample)?]));
        points.filter(|point| point[1].is_finite()).collect()
    };
    // Probes of one quantity share a plot, where they can be compared.
    for (title, names) in QUANTITIES {
        let mut lines = Vec::new();
        for probe in &state.probes {
            for (value, (name, _)) in probe.values.iter().enumerate().filter(|(_, value)| names.contains(&value.0)) {
                let label = if names.len() == 1 { probe.name.clone() } else { format!("{}.{name}", probe.name) };
                lines.push((label, series(&|sample| Some(sample.probe(&probe.name)?.values[value].1))));
            }
        }
        if !lines.is_empty() {
            plot(ui, title, lines);
        }
    }
    let Some((name, Item::Body(_))) = player.selection() else {
        ui.label(faint("Click a body to plot it."));
        return;
    };
    let Some(body) = state.body(name) else {
        ui.label(faint(format!("{name} is not in the world now. Click a body to plot it.")));
        return;
    };
    let energy = |kind: usize| series(&|sample| Some(sample.body(name)?.energies[kind]));
    // From its lowest in the plot: the height of the origin would otherwise flatten the other two.
    let mut gravitational = energy(2);
    let lowest = gravitational.iter().map(|point| point[1]).fold(f64::INFINITY, f64::min);
    gravitational.iter_mut().for_each(|point| point[1] -= lowest);
    let lines = [("kinetic", energy(0)), ("elastic", energy(1)), ("gravitational", gravitational)];
    plot(ui, "Energy, J", lines.map(|(name, points)| (name.into(), points)).into());
    if body.volume != 0.0 {
        let title = if player.scene().world.is_flat() { "Area, m²" } else { "Volume, m³" };
        plot(ui, title, vec![(short(body.volume), series(&|sample| Some(sample.body(name)?.volume)))]);
    }
}

pub(super) fn plot(ui: &mut Ui, title: &str, lines: Vec<(String, Vec<[f64; 2]>)>) {
    ui.horizontal_wrapped(|ui| {
        ui.label(title);
        for ((name, _), color) in lines.iter().zip(COLORS.iter().cycle()) {
            ui.label(RichText::new(name).color(*color));
        }
    });
    let points = || lines.iter().flat_map(|(_, points)| points);
    let extremes = |axis: usize| {
        let values = || points().map(|point| point[axis]);
        (values().reduce(f64::min).unwrap_or_default(), values().reduce(f64::max).unwrap_or_default())
    };
    let (start, end) = extremes(0);
    let end = end.max(start + 1.0);
    let (low, high, step) = value_axis(extremes(1));
    // Enough digits to tell one mark from the next.
    let digits = 2 + (low.abs().max(high.abs()) / step).log10() as usize;

    let plot = Plot::new(title).height(HEIGHT).grid_spacing(6.0..=60.0).grid_color(Color32::from_gray(70));
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let labelled =
        |axis: AxisHints<'static>| axis.label_spacing(0.0..=1.0).tick_label_font(FontId::proportional(LABEL_SIZE));
    let times = labelled(AxisHints::new_x()).formatter(|mark, _| format!("{} s", to_digits(mark.value, 7)));
    let values =
        labelled(AxisHints::new_y()).min_thickness(50.0).formatter(move |mark, _| to_digits(mark.value, digits));
    let plot = plot.allow_axis_zoom_drag(false).custom_x_axes(vec![times]).custom_y_axes(vec![values]);
    let plot = plot.x_grid_spacer(|input| marks(&input, round_step((end - start) / (STEPS + 2.0))));
    plot.y_grid_spacer(|input| marks(&input, step)).show(ui, |plot| {
        // The margins keep the outermost labels whole.
        let margins = [0.05 * (end - start), 0.08 * (high - low)];
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [start - margins[0], low - margins[1]],
            [end + margins[0], high + margins[1]],
        ));
        for ((name, points), color) in lines.into_iter().zip(COLORS.iter().cycle()) {
            plot.line(Line::new(name, points).color(*color).width(1.5));
        }
    });
}

/// The lowest mark, the highest, and the step between marks. All the values lie within them, so there are always two.
fn value_axis((low, high): (f64, f64)) -> (f64, f64, f64) {
    let middle = f64::midpoint(low, high);
    let band = (MIN_BAND * middle.abs()).max(MIN_SPAN);
    let (low, high) = match (low.min(middle - band), high.max(middle + band)) {
        _ if low == 0.0 && high == 0.0 => (0.0, 1.0),
        widened => widened,
    };
    let step = round_step((high - low) / STEPS);
    ((low / step).floor() * step, (high / step).ceil() * step, step)
}

/// 1, 2 or 5 times a power of ten, and no less than `least`.
fn round_step(least: f64) -> f64 {
    let decade = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * decade).into_iter().find(|step| *step >= least).unwrap_or(10.0 * decade)
}

fn marks(input: &GridInput, step_size: f64) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let values = (0..10).map(|index| ((low / step_size).ceil() + f64::from(index)) * step_size);
    values.filter(|value| *value <= high).map(|value| GridMark { value, step_size }).collect()
}
