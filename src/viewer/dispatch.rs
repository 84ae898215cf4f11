//! Carries out what keys and buttons ask for.

use std::path::Path;

use super::Source;
use super::app::App;
use super::catalog::Addition;
use super::commands::{Command, VIEWS};
use super::dialog::{Dialog, Question};
use super::document::Document;
use super::loader::Start;
use super::player::Player;
use super::stamps::Stamps;
use super::timeline::Action;
use super::{cutting, screenshot};
use crate::scene::Edit;
use crate::simulation::Travel;
use crate::{Error, Result};

/// Heads an edit's error, which goes once an edit succeeds.
const REFUSED: &str = "The scene was left as it was";

impl App {
    pub(super) fn run(&mut self, command: Command) -> Result<()> {
        self.redraw();
        if let Some(player) = self.player.as_mut().filter(|_| command.ends_a_drag()) {
            self.pointer.let_go(player)?;
            self.pointer.take_edit();
        }
        match (command, &mut self.player) {
            (Command::TogglePause, _) => self.clock.paused ^= true,
            (Command::ToggleView(index), player) => {
                let had_forces = self.views.forces;
                *VIEWS[index].1(&mut self.views) ^= true;
                player.iter_mut().for_each(|player| player.take.simulation.measure_forces(self.views.forces));
                if self.views.forces && !had_forces && self.clock.paused {
                    self.notices.say("Forces show from the next step on");
                }
            }
            (Command::ToggleCut, _) if self.views.cut.is_some() => self.views.cut = None,
            (Command::MoveCut(cut), _) => self.views.cut = Some(cut),
            (Command::TogglePanel, _) => self.shows_panel ^= true,
            (Command::ToggleHelp, _) => self.shows_help ^= true,
            (Command::Escape, _) if self.shows_help => self.shows_help = false,
            (command @ (Command::Escape | Command::Quit | Command::Open(_) | Command::Reload), _) => {
                self.leave(command)
            }
            (Command::Discard, _) => self.close_dialog(),
            (_, None) => {}
            (Command::Step, Some(Player { take, .. })) if take.timeline.is_rewound(&take.simulation) => {
                take.seek(take.timeline.position(&take.simulation) + 1)?;
            }
            (Command::Step, _) => self.clock.step_once(),
            (Command::StepBack, Some(Player { take, .. })) => {
                self.clock.pause();
                take.seek(take.timeline.position(&take.simulation).saturating_sub(1))?;
            }
            (Command::Seek(frame), Some(player)) => {
                self.clock.pause();
                player.take.seek(frame)?;
            }
            // Settling can take long, and a load leaves the window alive meanwhile.
            (Command::Reset, Some(player)) if player.scene().world.settle > 0.0 => {
                let (source, start) = (player.source.clone(), Start::Again(player.take.document.clone()));
                self.load(source, start);
            }
            (Command::Reset, Some(player)) => {
                let outcome = player.reset();
                self.clock.restart();
                self.report("The scene could not start again", outcome)?;
            }
            (Command::ToggleCut, Some(player)) if player.scene().world.is_flat() => {
                self.notices.say("A flat scene has no inside to cut open");
            }
            (Command::ToggleCut, Some(player)) => self.views.cut_at(cutting::through_selection(player, None)?),
            (Command::CutAcross(axis), Some(player)) => {
                self.views.cut_at(cutting::through_selection(player, Some(axis))?)
            }
            (Command::FrameBodies, Some(player)) => player.frame_bodies()?,
            (Command::SceneCamera, Some(player)) => player.use_scene_camera()?,
            (Command::TogglePin, Some(player)) if self.pointer.is_grabbing() => {
                player.take.act(Action::TogglePin)?;
                self.notices.say("Pin switched. Grab the same point and press P to switch it back");
            }
            (Command::TogglePin, _) => self.notices.say("Hold a body with the mouse, then press P"),
            (Command::Screenshot, Some(player)) => match screenshot::save(player, self.views) {
                Ok(path) => self.notices.say(format!("Saved {}", path.display())),
                Err(error) => self.notices.fail("No screenshot was saved", &error),
            },
            (Command::Pick(name), Some(player)) => player.pick(Some(name)),
            // The scene that is loading would not have the change.
            _ if self.loading.is_some() => self.notices.say("Wait until the scene has loaded"),
            (Command::Edit(edit), _) => self.change(|document| document.edit(edit), Travel::Jump)?,
            (Command::Move(edit), _) => {
                let travel = if self.clock.paused { Travel::Jump } else { Travel::Sweep };
                self.change(|document| document.edit(edit), travel)?;
            }
            (Command::Delete, Some(player)) => match player.picked() {
                Some((_, item)) => {
                    let edit = Edit::Delete(player.scene().name_of(item).into());
                    self.change(|document| document.edit(edit), Travel::Jump)?;
                }
                None => self.notices.say("Click a body or a collider, then press Delete"),
            },
            (Command::Undo, _) => self.go_through_versions(Document::undo)?,
            (Command::Redo, _) => self.go_through_versions(Document::redo)?,
            (Command::Revert, _) => self.go_through_versions(Document::revert)?,
            (Command::Add(addition), _) => self.add(&addition)?,
            (Command::AskForFile(role), _) => self.dialog = Some(Dialog::new(Question::File(role), "", None)),
            (Command::Save, Some(player)) if player.take.document.path().is_some() => self.save(None),
            (Command::Save | Command::AskWhereToSave, _) => self.ask_where_to_save(),
            (Command::SaveAs(path), _) => self.save(Some(&path)),
        }
        Ok(())
    }

    /// Tells the user of an error, in the dialog if one is open. Only that of the device ends the program.
    pub(super) fn report(&mut self, heading: &str, outcome: Result<()>) -> Result<()> {
        match (outcome, &mut self.dialog) {
            (Ok(()), _) => {}
            (Err(error @ Error::Device(_)), _) => return Err(error),
            (Err(error), Some(dialog)) => dialog.error = Some(error.to_string()),
            (Err(error), None) => self.notices.fail(heading, &error),
        }
        Ok(())
    }

    fn change(&mut self, change: impl FnOnce(&mut Document) -> Result<()>, travel: Travel) -> Result<()> {
        let Some(player) = &mut self.player else { return Ok(()) };
        let outcome = player.change(change, travel, self.clock.paused);
        player.take.simulation.take_warnings().into_iter().for_each(|warning| self.notices.warn(warning));
        self.notices.error.take_if(|(heading, _)| heading == REFUSED && outcome.is_ok());
        self.report(REFUSED, outcome)
    }

    fn go_through_versions(&mut self, step: fn(&mut Document)) -> Result<()> {
        let change = |document: &mut Document| {
            step(document);
            Ok(())
        };
        self.change(change, Travel::Jump)
    }

    fn add(&mut self, addition: &Addition) -> Result<()> {
        let Some(player) = &mut self.player else { return Ok(()) };
        let outcome = player.add(addition, self.clock.paused);
        if outcome.is_ok() {
            self.dialog = None;
            let mut stamps = self.watch.stamps().clone();
            stamps.add(player.take.simulation.cooked().files().to_vec());
            self.follow(stamps);
        }
        self.report("Nothing was added", outcome)
    }

    /// Quits, opens or reloads, once unsaved edits are in no danger.
    fn leave(&mut self, command: Command) {
        let document = self.player.as_ref().map(|player| &player.take.document);
        let is_safe = document.is_none_or(|document| match command {
            Command::Reload => document.unsaved_edits().is_some(),
            _ => !document.is_unsaved(),
        });
        if is_safe {
            // A reload that the user did not ask for leaves alone what they are typing.
            self.dialog.take_if(|_| !matches!(command, Command::Reload));
            self.proceed(command);
        } else {
            self.dialog = Some(Dialog::new(Question::Unsaved, "", Some(command)));
        }
    }

    /// Goes on with what waited for the dialog's answer.
    fn close_dialog(&mut self) {
        if let Some(command) = self.dialog.take().and_then(|dialog| dialog.then) {
            self.proceed(command);
        }
    }

    fn proceed(&mut self, command: Command) {
        match (command, &self.player) {
            (Command::Open(source), _) => self.load(source, Start::Afresh),
            (Command::Reload, Some(Player { source, take, .. })) => {
                self.load(source.clone(), Start::Reloading(take.document.clone()));
            }
            (Command::Reload, None) => {}
            _ => self.quitting = true,
        }
    }

    fn ask_where_to_save(&mut self) {
        let Some(Player { source, .. }) = &self.player else { return };
        let named = match source {
            Source::Named(path, _) | Source::Playing(path, _) => path.clone(),
            Source::Gallery(_) | Source::Empty { .. } => source.name().into(),
        };
        let stem = named.with_extension("").display().to_string();
        let mut names =
            std::iter::once(format!("{stem}.toml")).chain((2..).map(|number| format!("{stem}-{number}.toml")));
        let free = names.find(|name| !Path::new(name).exists()).unwrap_or_default();
        self.dialog = Some(Dialog::new(Question::SaveAs, free, self.dialog.take().and_then(|dialog| dialog.then)));
    }

    fn save(&mut self, new_path: Option<&Path>) {
        let Some(player) = &mut self.player else { return };
        if let Err(error) = player.save(new_path) {
            // Whoever is about to leave needs another place for their edits.
            if self.dialog.as_ref().is_some_and(|dialog| dialog.question == Question::Unsaved) {
                self.ask_where_to_save();
            }
            match &mut self.dialog {
                Some(dialog) => dialog.error = Some(error.to_string()),
                None => self.notices.fail("Nothing was saved", &error),
            }
            return;
        }
        self.notices.say(format!("Saved {}", player.source.name()));
        match new_path {
            Some(path) => {
                let mut stamps = Stamps::default();
                stamps.add([path.into()].into_iter().chain(player.take.simulation.cooked().files().to_vec()));
                self.follow(stamps);
            }
            None => _ = self.watch.accept(),
        }
        self.close_dialog();
    }
}
