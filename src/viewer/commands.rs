//! What keys and buttons can ask for.

use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

use super::Source;
use crate::render::Views;

#[derive(Debug, Clone)]
pub enum Command {
    TogglePause,
    Step,
    Reset,
    FrameBodies,
    SceneCamera,
    /// An index into [`VIEWS`].
    ToggleView(usize),
    TogglePin,
    TogglePanel,
    ToggleHelp,
    Screenshot,
    Save,
    Open(Source),
    /// Closes the help if it is open, and otherwise the window.
    Escape,
}

/// A view's name, and its switch.
type View = (&'static str, fn(&mut Views) -> &mut bool);

/// In the order of their number keys.
pub const VIEWS: [View; 7] = [
    ("skin", |views| &mut views.skin),
    ("springs", |views| &mut views.springs),
    ("particles", |views| &mut views.particles),
    ("cage", |views| &mut views.cage),
    ("strain", |views| &mut views.strain),
    ("sensors", |views| &mut views.sensors),
    ("contacts", |views| &mut views.contacts),
];

/// What F1 lists.
pub const HELP: [(&str, &str); 18] = [
    ("Drag a body", "Grab it; let go on the move to throw it"),
    ("P", "Pin or unpin the point that you hold"),
    ("Drag elsewhere", "Orbit (pan in 2D)"),
    ("Right or middle drag", "Pan"),
    ("Wheel", "Zoom"),
    ("F", "Frame the bodies"),
    ("C", "Go back to the scene's camera"),
    ("Space", "Pause or play"),
    ("Right arrow", "Take one step"),
    ("R", "Reset"),
    ("W", "Show the springs"),
    ("1 to 7", "Skin, springs, particles, cage, strain, sensors, contacts"),
    ("S", "Save a screenshot in the current folder"),
    ("Ctrl+S", "Save the tuned values and the camera in the scene file"),
    ("Drop a file", "Open that scene or mesh"),
    ("Tab", "Hide or show the panel"),
    ("F1", "Hide or show this list"),
    ("Esc", "Quit"),
];

/// What a key press asks for. Only stepping repeats while its key is held.
pub fn for_key(key: &Key, place: PhysicalKey, modifiers: ModifiersState, is_repeat: bool) -> Option<Command> {
    let is_shortcut = modifiers.control_key() || modifiers.super_key();
    Some(match key {
        Key::Named(NamedKey::ArrowRight) => Command::Step,
        _ if is_repeat || modifiers.alt_key() => return None,
        Key::Named(NamedKey::Space) => Command::TogglePause,
        Key::Named(NamedKey::Tab) => Command::TogglePanel,
        Key::Named(NamedKey::F1) => Command::ToggleHelp,
        Key::Named(NamedKey::Escape) => Command::Escape,
        Key::Named(_) => return None,
        _ => match letter_or_digit(key, place)? {
            's' if is_shortcut => Command::Save,
            _ if is_shortcut => return None,
            's' => Command::Screenshot,
            'r' => Command::Reset,
            'f' => Command::FrameBodies,
            'c' => Command::SceneCamera,
            'p' => Command::TogglePin,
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
    let letters = [KeyS, KeyR, KeyF, KeyC, KeyP, KeyW].into_iter().zip("srfcpw".chars());
    let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7].into_iter().zip('1'..);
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
