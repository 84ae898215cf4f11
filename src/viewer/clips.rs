//! The lists of clips in the panel.

use egui::{ComboBox, Ui};

use super::Source;
use super::commands::Command;
use super::player::Player;
use super::sliders::row;

/// Returns the number of the one that is clicked.
pub fn choose(ui: &mut Ui, titles: &[String], playing: Option<usize>) -> Option<usize> {
    let list = ComboBox::from_id_salt("clip").width(ui.available_width()).height(400.0).truncate();
    let list = list.selected_text(playing.and_then(|clip| titles.get(clip)).map_or("None", String::as_str));
    let entries = |ui: &mut Ui| {
        let is_clicked = |&clip: &usize| ui.selectable_label(playing == Some(clip), &titles[clip]).clicked();
        (0..titles.len()).filter(is_clicked).max()
    };
    list.show_ui(ui, entries).inner?
}

/// For a model that was opened by itself, and so is being thrown down the stairs.
pub fn offer(ui: &mut Ui, player: &Player, asked: &mut Vec<Command>) {
    if let (Source::Named(path, _), [_, ..]) = (&player.source, player.take.clips.as_slice()) {
        let chosen = row(ui, "Play a clip", false, |ui| choose(ui, &player.take.clips, None));
        asked.extend(chosen.map(|clip| Command::Open(Source::Playing(path.clone(), clip))));
    }
}
