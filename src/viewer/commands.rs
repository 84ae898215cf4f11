//! What keys and buttons can ask for.

use std::path::PathBuf;

use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

use super::Source;
use super::catalog::{Addition, Role};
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

/// What F1 lists.
pub const HELP: [(&str, &str); 21] = [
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
    ("Ctrl+S", "Save the scene; with Shift, as a new file"),
    ("Ctrl+O, drop a file", "Add a mesh, or open a scene"),
    ("S", "Save a screenshot in the current folder"),
    ("Tab", "Hide or show the panel"),
    ("F1", "Hide or show this list"),
    ("Esc", "Quit"),
];

/// What a key press asks for. Only stepping repeats while its key is held.
pub fn for_key(key: &Key, place: PhysicalKey, modifiers: ModifiersState, is_repeat: bool) -> Option<Command> {
    let is_shortcut = modifiers.control_key() || modifiers.super_key();
    Some(match key {
        Key::Named(NamedKey::ArrowRight) => Command::Step,
        Key::Named(NamedKey::ArrowLeft) => Command::StepBack,
        _ if is_repeat || modifiers.alt_key() => return None,
        Key::Named(NamedKey::Space) => Command::TogglePause,
        Key::Named(NamedKey::Tab) => Command::TogglePanel,
        Key::Named(NamedKey::F1) => Command::ToggleHelp,
        Key::Named(NamedKey::Escape) => Command::Escape,
        Key::Named(NamedKey::Delete | NamedKey::Backspace) => Command::Delete,
        Key::Named(_) => return None,
        _ => match letter_or_digit(key, place)? {
            's' if is_shortcut && modifiers.shift_key() => Command::AskWhereToSave,
            's' if is_shortcut => Command::Save,
            'z' if is_shortcut && modifiers.shift_key() => Command::Redo,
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
            'w' => Command::ToggleView(1),
            digit => {
                let number = digit.to_digit(10)? as usize;
                Command::ToggleView(number.checked_sub(1).filter(|index| *index < VIEWS.len())?)
            }
        },
    })
}

/// The Latin letter or the digit that a key types. One that types neither, as on a Russian keyboard or in the top
/// row of a French one, counts as what an American keyboard has in its place.
fn letter_or_digit(key: &Key, place: PhysicalKey) -> Option<char> {
    use KeyCode::*;
    let typed = key.to_text().and_then(|text| text.parse::<char>().ok()).filter(char::is_ascii_alphanumeric);
    let letters = [KeyS, KeyR, KeyF, KeyC, KeyP, KeyW, KeyZ, KeyY, KeyO, KeyX].into_iter().zip("srfcpwzyox".chars());
    let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8].into_iter().zip('1'..);
    let american = || letters.chain(digits).find(|(code, _)| place == *code).map(|(_, sign)| sign);
    typed.map(|typed| typed.to_ascii_lowercase()).or_else(american)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_goes_by_its_latin_letter_and_else_by_its_place() {
        let press =
            |text: &str, code: KeyCode, modifiers| for_key(&Key::Character(text.into()), code.into(), modifiers, false);
        let plain = ModifiersState::empty();
        assert!(matches!(press("ц", KeyCode::KeyW, plain), Some(Command::ToggleView(1))));
        assert!(matches!(press("σ", KeyCode::KeyS, ModifiersState::CONTROL), Some(Command::Save)));
        // A French keyboard.
        assert!(matches!(press("W", KeyCode::KeyZ, plain), Some(Command::ToggleView(1))));
        assert!(press("z", KeyCode::KeyW, plain).is_none());
        assert!(matches!(press("'", KeyCode::Digit4, plain), Some(Command::ToggleView(3))));
    }
}
