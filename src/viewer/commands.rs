//! What keys and buttons can ask for.

use winit::keyboard::{Key, ModifiersState, NamedKey};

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
pub fn for_key(key: &Key, modifiers: ModifiersState, is_repeat: bool) -> Option<Command> {
    let is_shortcut = modifiers.control_key() || modifiers.super_key();
    Some(match key {
        Key::Named(NamedKey::ArrowRight) => Command::Step,
        _ if is_repeat || modifiers.alt_key() => return None,
        Key::Named(NamedKey::Space) => Command::TogglePause,
        Key::Named(NamedKey::Tab) => Command::TogglePanel,
        Key::Named(NamedKey::F1) => Command::ToggleHelp,
        Key::Named(NamedKey::Escape) => Command::Escape,
        Key::Character(text) => match text.to_lowercase().as_str() {
            "s" if is_shortcut => Command::Save,
            _ if is_shortcut => return None,
            "s" => Command::Screenshot,
            "r" => Command::Reset,
            "f" => Command::FrameBodies,
            "c" => Command::SceneCamera,
            "p" => Command::TogglePin,
            "w" => Command::ToggleView(1),
            digit => {
                let number = digit.parse::<usize>().ok()?;
                Command::ToggleView(number.checked_sub(1).filter(|index| *index < VIEWS.len())?)
            }
        },
        _ => return None,
    })
}
