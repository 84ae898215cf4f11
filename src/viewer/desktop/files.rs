//! The commands that need a disk: opening, saving, and leaving without a loss.

use std::path::Path;

use super::host::Host;
use super::screenshot;
use super::stamps::Stamps;
use crate::viewer::commands::Command;
use crate::viewer::dialog::{Dialog, Question};
use crate::viewer::loader::{Source, Start};
use crate::viewer::player::Player;

impl Host {
    /// Carries out what the viewer has left to its host.
    pub(super) fn serve(&mut self) {
        for command in std::mem::take(&mut self.app.for_host) {
            let app = &mut self.app;
            match (command, &mut app.player) {
                (command @ (Command::Escape | Command::Quit | Command::Open(_) | Command::Reload), _) => {
                    self.leave(command)
                }
                (Command::Discard, _) => self.close_dialog(),
                (Command::Reset, Some(player)) => {
                    let (source, start) = (player.source.clone(), Start::Again(player.take.document.clone()));
                    self.load(source, start);
                }
                (Command::Screenshot, Some(player)) => match screenshot::save(player, app.views) {
                    Ok(path) => app.notices.say(format!("Saved {}", path.display())),
                    Err(error) => app.notices.fail("No screenshot was saved", &error),
                },
                (Command::Add(_), _) => self.follow_with_scene(self.watch.stamps().clone()),
                (Command::AskForFile(role), _) => app.dialog = Some(Dialog::new(Question::File(role), "", None)),
                (Command::Save, Some(player)) if player.take.document.path().is_some() => self.save(None),
                (Command::Save | Command::AskWhereToSave, _) => self.ask_where_to_save(),
                (Command::SaveAs(path), _) => self.save(Some(&path)),
                _ => {}
            }
        }
    }

    /// Quits, opens or reloads, once unsaved edits are in no danger.
    fn leave(&mut self, command: Command) {
        let document = self.app.player.as_ref().map(|player| &player.take.document);
        let is_safe = document.is_none_or(|document| match command {
            Command::Reload => document.unsaved_edits().is_some(),
            _ => !document.is_unsaved(),
        });
        if is_safe {
            // A reload that the user did not ask for leaves alone what they are typing.
            self.app.dialog.take_if(|_| !matches!(command, Command::Reload));
            self.proceed(command);
        } else {
            self.app.dialog = Some(Dialog::new(Question::Unsaved, "", Some(command)));
        }
    }

    /// Goes on with what waited for the dialog's answer.
    fn close_dialog(&mut self) {
        if let Some(command) = self.app.dialog.take().and_then(|dialog| dialog.then) {
            self.proceed(command);
        }
    }

    fn proceed(&mut self, command: Command) {
        match (command, &self.app.player) {
            (Command::Open(source), _) => self.load(source, Start::Afresh),
            (Command::Reload, Some(Player { source, take, .. })) => {
                self.load(source.clone(), Start::Reloading(take.document.clone()));
            }
            (Command::Reload, None) => {}
            _ => self.quitting = true,
        }
    }

    fn ask_where_to_save(&mut self) {
        let Some(Player { source, .. }) = &self.app.player else { return };
        let named = match source {
            Source::Named(path, _) | Source::Playing(path, _) => path.clone(),
            Source::Gallery(_) | Source::Empty { .. } => source.name().into(),
        };
        let stem = named.with_extension("").display().to_string();
        let mut names =
            std::iter::once(format!("{stem}.toml")).chain((2..).map(|number| format!("{stem}-{number}.toml")));
        let free = names.find(|name| !Path::new(name).exists()).unwrap_or_default();
        self.app.dialog =
            Some(Dialog::new(Question::SaveAs, free, self.app.dialog.take().and_then(|dialog| dialog.then)));
    }

    fn save(&mut self, new_path: Option<&Path>) {
        let Some(player) = &mut self.app.player else { return };
        if let Err(error) = player.save(new_path) {
            // Whoever is about to leave needs another place for their edits.
            if self.app.dialog.as_ref().is_some_and(|dialog| dialog.question == Question::Unsaved) {
                self.ask_where_to_save();
            }
            match &mut self.app.dialog {
                Some(dialog) => dialog.error = Some(error.to_string()),
                None => self.app.notices.fail("Nothing was saved", &error),
            }
            return;
        }
        self.app.notices.say(format!("Saved {}", player.source.name()));
        match new_path {
            Some(path) => {
                let mut stamps = Stamps::default();
                stamps.add([path.into()]);
                self.follow_with_scene(stamps);
            }
            None => _ = self.watch.accept(),
        }
        self.close_dialog();
    }
}
