//! The cutting plane's controls.

use egui::Ui;

use super::commands::Command;
use super::player::Player;
use super::sliders::{self, Scale};
use crate::Result;
use crate::render::Cut;

/// A plane through the middle of the selected body, or else of the view. With no axis given, it faces the camera.
pub async fn through_selection(player: &mut Player, axis: Option<usize>) -> Result<Cut> {
    let selected = player.selection().and_then(|(name, _)| player.take.simulation.cooked().body_called(name));
    let id = selected.map(|body| body.new.id);
    let center = match id {
        Some(id) => player.take.simulation.read_center(id).await?,
        None => None,
    };
    let middle = center.filter(|center| center.is_finite()).unwrap_or(player.camera.target);
    let axis = axis.unwrap_or((player.camera.position - middle).abs().max_position());
    Ok(Cut { axis, at: middle[axis] })
}

/// A row with a button for each axis, and a slider for the plane's place.
pub fn show(ui: &mut Ui, player: &Player, cut: Option<Cut>, asked: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        ui.label("Section").on_hover_text("Key X");
        for (axis, name) in Cut::AXES.into_iter().enumerate() {
            let is_on = cut.is_some_and(|cut| cut.axis == axis);
            if ui.selectable_label(is_on, name).clicked() {
                asked.push(if is_on { Command::ToggleCut } else { Command::CutAcross(axis) });
            }
        }
        let Some(cut) = cut else { return };
        let (middle, reach) = (player.camera.target[cut.axis], player.camera.half_view(player.aspect()).x);
        if let Some(at) = sliders::slider(ui, &Scale::even("m", middle - reach..=middle + reach), cut.at) {
            asked.push(Command::MoveCut(Cut { at, ..cut }));
        }
    });
}
