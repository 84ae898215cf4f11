//! Carries out what keys and buttons ask for.

use super::app::App;
use super::catalog::Addition;
use super::commands::{self, Command, Keystroke, VIEWS};
use super::cutting;
use super::document::Document;
use super::player::Player;
use super::timeline::Action;
use crate::scene::Edit;
use crate::simulation::Travel;
use crate::{Error, Result};

/// Heads an edit's error, which goes once an edit succeeds.
const REFUSED: &str = "The scene was left as it was";

impl App {
    /// What a key press asks for, unless it is egui's.
    pub(super) fn command_for(&self, stroke: &Keystroke) -> Option<Command> {
        let context = &self.screen.context;
        let closes_menu = stroke.key == "Escape" && egui::Popup::is_any_open(context);
        let is_for_egui = context.text_edit_focused() || self.dialog.is_some() || closes_menu;
        commands::for_key(stroke).filter(|_| !is_for_egui)
    }

    pub(super) async fn run(&mut self, command: Command) -> Result<()> {
        self.redraw();
        if let Some(player) = self.player.as_mut().filter(|_| command.ends_a_drag()) {
            self.pointer.let_go(player).await?;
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
            (
                command @ (Command::Escape | Command::Quit | Command::Open(_) | Command::Reload | Command::Discard),
                _,
            ) => {
                self.for_host.push(command);
            }
            (_, None) => {}
            (Command::Step, Some(Player { take, .. })) if take.timeline.is_rewound(&take.simulation) => {
                take.seek(take.timeline.position(&take.simulation) + 1).await?;
            }
            (Command::Step, _) => self.clock.step_once(),
            (Command::StepBack, Some(Player { take, .. })) => {
                self.clock.pause();
                take.seek(take.timeline.position(&take.simulation).saturating_sub(1)).await?;
            }
            (Command::Seek(frame), Some(player)) => {
                self.clock.pause();
                player.take.seek(frame).await?;
            }
            // Settling can take long, and a load leaves the window alive meanwhile.
            (Command::Reset, Some(player)) if player.scene().world.settle > 0.0 => self.for_host.push(Command::Reset),
            (Command::Reset, Some(player)) => {
                let outcome = player.reset().await;
                self.clock.restart();
                self.report("The scene could not start again", outcome)?;
            }
            (Command::ToggleCut, Some(player)) if player.scene().world.is_flat() => {
                self.notices.say("A flat scene has no inside to cut open");
            }
            (Command::ToggleCut, Some(player)) => self.views.cut_at(cutting::through_selection(player, None).await?),
            (Command::CutAcross(axis), Some(player)) => {
                self.views.cut_at(cutting::through_selection(player, Some(axis)).await?)
            }
            (Command::FrameBodies, Some(player)) => player.frame_bodies().await?,
            (Command::SceneCamera, Some(player)) => player.use_scene_camera().await?,
            (Command::TogglePin, Some(player)) if self.pointer.is_grabbing() => {
                player.take.act(Action::TogglePin).await?;
                self.notices.say("Pin switched. Grab the same point and press P to switch it back");
            }
            (Command::TogglePin, _) => self.notices.say("Hold a body with the mouse, then press P"),
            (Command::Screenshot, _) => self.for_host.push(Command::Screenshot),
            (Command::Pick(name), Some(player)) => player.pick(Some(name)),
            // The scene that is loading would not have the change.
            _ if self.loading.is_some() => self.notices.say("Wait until the scene has loaded"),
            (command @ (Command::AskForFile(_) | Command::Save | Command::AskWhereToSave | Command::SaveAs(_)), _) => {
                self.for_host.push(command);
            }
            _ if self.is_behind_text => {
                self.notices.say("The scene's text has not loaded, and this would overwrite it")
            }
            (Command::Edit(edit), _) => self.change(|document| document.edit(edit), Travel::Jump).await?,
            (Command::Move(edit), _) => {
                let travel = if self.clock.paused { Travel::Jump } else { Travel::Sweep };
                self.change(|document| document.edit(edit), travel).await?;
            }
            (Command::Delete, Some(player)) => match player.picked() {
                Some((_, item)) => {
                    let edit = Edit::Delete(player.scene().name_of(item).into());
                    self.change(|document| document.edit(edit), Travel::Jump).await?;
                }
                None => self.notices.say("Click a body or a collider, then press Delete"),
            },
            (Command::Undo, _) => self.go_through_versions(Document::undo).await?,
            (Command::Redo, _) => self.go_through_versions(Document::redo).await?,
            (Command::Revert, _) => self.go_through_versions(Document::revert).await?,
            (Command::Add(addition), _) => self.add(addition).await?,
            (Command::KeepView, Some(player)) => {
                let edits = player.view_edits();
                self.change(|document| edits.into_iter().try_for_each(|edit| document.edit(edit)), Travel::Jump)
                    .await?;
            }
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

    async fn change(&mut self, change: impl FnOnce(&mut Document) -> Result<()>, travel: Travel) -> Result<()> {
        let Some(player) = &mut self.player else { return Ok(()) };
        let outcome = player.change(change, travel, self.clock.paused).await;
        player.take.simulation.take_warnings().into_iter().for_each(|warning| self.notices.warn(warning));
        self.notices.error.take_if(|(heading, _)| heading == REFUSED && outcome.is_ok());
        self.report(REFUSED, outcome)
    }

    async fn go_through_versions(&mut self, step: fn(&mut Document)) -> Result<()> {
        let change = |document: &mut Document| {
            step(document);
            Ok(())
        };
        self.change(change, Travel::Jump).await
    }

    async fn add(&mut self, addition: Addition) -> Result<()> {
        let Some(player) = &mut self.player else { return Ok(()) };
        let outcome = player.add(&addition, self.clock.paused).await;
        if outcome.is_ok() {
            self.dialog = None;
            self.for_host.push(Command::Add(addition));
        }
        self.report("Nothing was added", outcome)
    }
}
