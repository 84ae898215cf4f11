//! The questions that the window stops to ask: a path, or what is to become of unsaved edits.

use std::path::{Path, PathBuf};

use egui::{Button, Context, Id, Key, Modal, RichText, TextEdit, Ui};

use super::Source;
use super::catalog::{Addition, Role};
use super::commands::Command;
use super::theme::{self, faint};
use crate::scene::is_mesh_name;

/// In points.
const WIDTH: f32 = 380.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Question {
    Unsaved,
    SaveAs,
    /// For a mesh to add, or a mesh or scene to open. The role comes first among the answers.
    File(Role),
}

pub struct Dialog {
    pub question: Question,
    path: String,
    /// Why the last answer failed.
    pub error: Option<String>,
    /// What waits until the edits have been saved or discarded.
    pub then: Option<Command>,
    is_new: bool,
}

impl Dialog {
    pub fn new(question: Question, path: impl Into<String>, then: Option<Command>) -> Self {
        Self { question, path: path.into(), error: None, then, is_new: true }
    }

    /// An answer goes to `asked`. Says whether it was cancelled. `name` is the scene's.
    pub fn show(&mut self, context: &Context, name: &str, asked: &mut Vec<Command>) -> bool {
        let frame = theme::pill().fill(theme::PANEL).inner_margin(14);
        let shown = Modal::new(Id::unique("dialog")).frame(frame).show(context, |ui| {
            ui.set_width(WIDTH.min(context.content_rect().width() - 40.0).max(0.0));
            ui.spacing_mut().item_spacing.y = 8.0;
            let answers = match self.question {
                Question::Unsaved => self.unsaved(ui, name),
                Question::SaveAs => self.save_as(ui),
                Question::File(role) => self.file(ui, role),
            };
            if let Some(error) = &self.error {
                ui.colored_label(theme::WARNING, error);
            }
            ui.horizontal_wrapped(|ui| buttons(ui, answers, asked)).inner
        });
        shown.inner || shown.should_close()
    }

    fn unsaved(&self, ui: &mut Ui, name: &str) -> Vec<Answer> {
        heading(ui, &format!("{name} has unsaved edits"));
        if let Some(Command::Reload) = self.then {
            ui.label("Its files have changed, and what you have undone since the last save cannot be carried over.");
        }
        vec![("Save", Some(Command::Save)), ("Discard", Some(Command::Discard))]
    }

    fn save_as(&mut self, ui: &mut Ui) -> Vec<Answer> {
        heading(ui, "Save as a new file");
        let mut path = self.path_field(ui, "scene.toml");
        if let Some(path) = path.as_mut().filter(|path| path.extension().is_none_or(|extension| extension != "toml")) {
            path.add_extension("toml");
        }
        vec![("Save", path.map(Command::SaveAs))]
    }

    fn file(&mut self, ui: &mut Ui, first: Role) -> Vec<Answer> {
        heading(ui, "Add a mesh, or open a file");
        let path = self.path_field(ui, "an OBJ, STL or glTF file, or a scene");
        let mesh = path.as_ref().filter(|path| is_mesh_name(path));
        let add = |role| mesh.map(|path| Command::Add(Addition::Mesh(path.clone(), role)));
        let open = path.clone().map(|path| Command::Open(Source::Named(path, Vec::new())));
        let mut answers = vec![("Add as a body", add(Role::Body)), ("Add as a collider", add(Role::Collider))];
        if first == Role::Collider {
            answers.reverse();
        }
        answers.push((if mesh.is_some() { "Open alone" } else { "Open" }, open));
        answers
    }

    fn path_field(&mut self, ui: &mut Ui, hint: &str) -> Option<PathBuf> {
        let field = ui.add(TextEdit::singleline(&mut self.path).hint_text(hint).desired_width(f32::INFINITY));
        // A dialog spends its first pass on measuring itself, and takes no focus in that.
        if (self.is_new && !ui.is_sizing_pass()) || (field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter))) {
            field.request_focus();
            self.is_new = false;
        }
        let folder = std::env::current_dir().unwrap_or_default();
        ui.label(faint(format!("A path starts from {}", folder.display())));
        typed_path(&self.path)
    }
}

/// A button's text, and what it asks for if it can be pressed.
type Answer = (&'static str, Option<Command>);

fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(15.0));
}

/// Enter gives the first answer that can be given, unless it presses a button. Says whether it was cancelled.
fn buttons(ui: &mut Ui, answers: Vec<Answer>, asked: &mut Vec<Command>) -> bool {
    let usual = answers.iter().position(|(_, command)| command.is_some());
    let mut given = usual.filter(|_| ui.input(|input| input.key_pressed(Key::Enter)));
    for (place, (text, command)) in answers.iter().enumerate() {
        if ui.add_enabled(command.is_some(), Button::new(*text).selected(usual == Some(place))).clicked() {
            given = Some(place);
        }
    }
    let is_cancelled = ui.button("Cancel").clicked();
    asked.extend(given.filter(|_| !is_cancelled).and_then(|place| answers[place].1.clone()));
    is_cancelled
}

/// Takes off the quotes that a file manager copies with a path, and reads `~` as a shell does.
fn typed_path(text: &str) -> Option<PathBuf> {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    let at_home = || Some(std::env::home_dir()?.join(path.strip_prefix("~").ok()?));
    path.file_name().map(|_| at_home().unwrap_or_else(|| path.into()))
}
