//! What keys and buttons can ask for.

use std::path::PathBuf;

use serde::Deserialize;

use super::Source;
use super::catalog::{Addition, Role};
use super::theme::IN_BROWSER;
use crate::render::{Cut, Views};
use crate::scene::Edit;

#[derive(Debug, Clone)]
pub enum Command {
    TogglePause,
    Step,
    StepBack,
    /// Shows a frame that has run.
    Seek(u64),
    Reset,
    FrameBodies,
    SceneCamera,
    /// An index into [`VIEWS`].
    ToggleView(usize),
    ToggleCut,
    /// Cuts the selected body across an axis.
    CutAcross(usize),
    MoveCut(Cut),
    TogglePin,
    TogglePanel,
    ToggleHelp,
    Screenshot,
    /// Selects a body or a collider by its name.
    Pick(String),
    Edit(Edit),
    /// An edit that a drag of the gizmo makes.
    Move(Edit),
    Add(Addition),
    /// Deletes what is picked.
    Delete,
    Undo,
    Redo,
    Revert,
    /// Writes the view into the scene's `[camera]`.
    KeepView,
    Save,
    AskWhereToSave,
    SaveAs(PathBuf),
    /// Gives up the unsaved edits, and goes on with what waited for them.
    Discard,
    /// For a scene or a mesh. Enter adds a mesh in this role.
    AskForFile(Role),
    Open(Source),
    Reload,
    /// Closes the help if it is open, and otherwise the window.
    Escape,
    Quit,
}

impl Command {
    /// Whether what the mouse holds may be gone or elsewhere afterwards.
    pub fn ends_a_drag(&self) -> bool {
        use Command::*;
        matches!(self, StepBack | Seek(_) | Reset | Edit(_) | Add(_) | Delete | Undo | Redo | Revert)
    }
}

/// A view's name, and its switch.
type View = (&'static str, fn(&mut Views) -> &mut bool);

/// In the order of their number keys.
pub const VIEWS: [View; 9] = [
    ("skin", |views| &mut views.skin),
    ("springs", |views| &mut views.springs),
    ("particles", |views| &mut views.particles),
    ("cage", |views| &mut views.cage),
    ("strain", |views| &mut views.strain),
    ("sensors", |views| &mut views.sensors),
    ("contacts", |views| &mut views.contacts),
    ("pins", |views| &mut views.pins),
    ("forces", |views| &mut views.forces),
];

/// Its index among those.
pub const SPRINGS: usize = 1;

/// What F1 lists.
pub fn help() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    HELP.iter().chain(if IN_BROWSER { HELP_IN_BROWSER } else { HELP_IN_WINDOW })
}

const HELP: &[(&str, &str)] = &[
    ("Drag a body", "Grab it; let go on the move to throw it"),
    ("P", "Pin or unpin the point that you hold"),
    ("Shift and drag", "Cut all that lies under the line"),
    ("Click", "Select. Colliders get a gizmo, and bodies in a pause"),
    ("Drag elsewhere", "Orbit (pan in 2D)"),
    ("Right drag, wheel", "Pan, zoom"),
    ("F, C", "Frame the bodies, go back to the scene's camera"),
    ("Space", "Pause, or play on from here"),
    ("Left, right arrow", "Step back, step on"),
    ("R", "Reset"),
    ("W", "Show the springs"),
    ("X", "Look inside the selected body"),
    ("1 to 9", "Skin, springs, particles, cage, strain, sensors, contacts, pins, forces"),
    ("Delete", "Delete what is selected"),
    ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
    ("Ctrl+O, drop a file", "Add a mesh, or open a scene"),
    ("F1", "Hide or show this list"),
];
const HELP_IN_BROWSER: &[(&str, &str)] = &[("Ctrl+S", "Download the scene"), ("S", "Download a picture")];
const HELP_IN_WINDOW: &[(&str, &str)] = &[
    ("Ctrl+S", "Save the scene; with Shift, as a new file"),
    ("S", "Save a screenshot in the current folder"),
    ("Tab", "Hide or show the panel"),
    ("Esc", "Quit"),
];

/// A key press, in the words of the web's `KeyboardEvent`.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Keystroke {
    /// What it types, or its name, such as `ArrowLeft`.
    pub key: String,
    /// Its place, such as `KeyW`.
    pub code: String,
    pub is_repeat: bool,
    /// Ctrl, or on macOS Cmd.
    pub with_command: bool,
    pub with_shift: bool,
    pub with_alt: bool,
}

/// What a key press asks for. Only stepping repeats while its key is held.
pub fn for_key(stroke: &Keystroke) -> Option<Command> {
    let is_shortcut = stroke.with_command;
    Some(match stroke.key.as_str() {
        "ArrowRight" => Command::Step,
        "ArrowLeft" => Command::StepBack,
        _ if stroke.is_repeat || stroke.with_alt => return None,
        " " | "Space" => Command::TogglePause,
        "Tab" => Command::TogglePanel,
        "F1" => Command::ToggleHelp,
        "Escape" => Command::Escape,
        "Delete" | "Backspace" => Command::Delete,
        _ => match letter_or_digit(stroke)? {
            's' if is_shortcut && stroke.with_shift => Command::AskWhereToSave,
            's' if is_shortcut => Command::Save,
            'z' if is_shortcut && stroke.with_shift => Command::Redo,
            'z' if is_shortcut => Command::Undo,
            'y' if is_shortcut => Command::Redo,
            'o' if is_shortcut => Command::AskForFile(Role::Body),
            _ if is_shortcut => return None,
            's' => Command::Screenshot,
            'r' => Command::Reset,
            'f' => Command::FrameBodies,
            'c' => Command::SceneCamera,
            'p' => Command::TogglePin,
            'x' => Command::ToggleCut,
            'w' => Command::ToggleView(SPRINGS),
            digit => {
                let number = digit.to_digit(10)? as usize;
                Command::ToggleView(number.checked_sub(1).filter(|index| *index < VIEWS.len())?)
            }
        },
    })
}

/// The Latin letter or the digit that a key types. One that types neither, as on a Russian keyboard or in the top
/// row of a French one, counts as what an American keyboard has in its place.
fn letter_or_digit(Keystroke { key, code, .. }: &Keystroke) -> Option<char> {
    // A key with a name, such as Shift, types nothing wherever it has been put.
    let is_named = key.len() > 1 && key.is_ascii();
    let typed = key.parse::<char>().ok().filter(char::is_ascii_alphanumeric);
    let american = || code.strip_prefix("Key").or(code.strip_prefix("Digit"))?.parse().ok();
    typed.or_else(american).filter(|_| !is_named).map(|sign| sign.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_goes_by_its_latin_letter_and_else_by_its_place() {
        let press = |key: &str, code: &str, with_command| {
            for_key(&Keystroke { key: key.into(), code: code.into(), with_command, ..Keystroke::default() })
        };
        assert!(matches!(press("ц", "KeyW", false), Some(Command::ToggleView(SPRINGS))));
        assert!(matches!(press("σ", "KeyS", true), Some(Command::Save)));
        // A French keyboard.
        assert!(matches!(press("W", "KeyZ", false), Some(Command::ToggleView(SPRINGS))));
        assert!(press("z", "KeyW", false).is_none());
        assert!(matches!(press("'", "Digit4", false), Some(Command::ToggleView(3))));
        assert!(matches!(press("ç", "Digit9", false), Some(Command::ToggleView(8))));
        assert!(press("Shift", "KeyW", false).is_none());
    }
}
