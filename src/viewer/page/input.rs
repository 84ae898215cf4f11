//! A page's events, as the viewer and egui take them.

use egui::{Event, Modifiers, PointerButton, Pos2, TouchPhase, pos2, vec2};
use serde::Deserialize;
use web_time::Instant;

use crate::viewer::commands::Keystroke;
use crate::viewer::drawing::Window;
use crate::viewer::mouse::{Mouse, PIXELS_IN_NOTCH};

/// Places are in CSS pixels, which are egui's points.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Input {
    /// The canvas has this many of the screen's pixels, and `scale` of them to a point.
    Resize {
        size: [u32; 2],
        scale: f32,
    },
    Move {
        x: f32,
        y: f32,
        is_touch: bool,
    },
    /// `button` is numbered as in a `MouseEvent`.
    Button {
        button: u8,
        is_down: bool,
        with_shift: bool,
    },
    Leave,
    Cancel,
    /// Points, positive downwards.
    Wheel {
        delta: f32,
    },
    Pinch {
        growth: f64,
    },
    Key {
        keystroke: Keystroke,
        is_down: bool,
    },
    Paste {
        text: String,
    },
    TogglePause,
    ToggleSprings,
    ShowPanel {
        is_shown: bool,
    },
    Reset,
    /// One of the scene's files.
    AddMesh {
        path: String,
        is_collider: bool,
    },
    /// The editor's text is no longer the scene's.
    Typed,
    /// The loop has rested, and that time is not to be made up.
    Wake,
}

/// Gathers egui's input, and keeps its wishes.
pub struct Canvas {
    raw: egui::RawInput,
    opened: Instant,
    pointer: Pos2,
    is_touch: bool,
    is_down: bool,
    modifiers: Modifiers,
    scale: f32,
    screen: egui::Rect,
    pub cursor: egui::CursorIcon,
}

impl Canvas {
    pub fn new() -> Self {
        Self {
            raw: egui::RawInput::default(),
            opened: Instant::now(),
            pointer: Pos2::ZERO,
            is_touch: false,
            is_down: false,
            modifiers: Modifiers::NONE,
            scale: 1.0,
            screen: egui::Rect::ZERO,
            cursor: egui::CursorIcon::Default,
        }
    }

    /// What an event means to the scene.
    pub fn mouse(&self, input: &Input) -> Option<Mouse> {
        Some(match *input {
            Input::Move { x, y, .. } => Mouse::Moved(glam::Vec2::new(x, y).as_dvec2() * f64::from(self.scale)),
            Input::Button { button, is_down: true, with_shift } => {
                Mouse::Pressed { button: button_of(button)?, with_shift }
            }
            Input::Button { button, .. } => Mouse::Released(button_of(button)?),
            Input::Leave => Mouse::Left,
            Input::Cancel => Mouse::Cancelled,
            Input::Wheel { delta } => Mouse::Wheel(-f64::from(delta) / PIXELS_IN_NOTCH),
            Input::Pinch { growth } => Mouse::Pinch(growth),
            _ => return None,
        })
    }

    /// Passes an event on to egui.
    pub fn hear(&mut self, input: Input) {
        match input {
            Input::Resize { size: [width, height], scale } => {
                self.scale = scale;
                self.screen = egui::Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32) / scale);
            }
            Input::Move { x, y, is_touch } => {
                self.pointer = pos2(x, y);
                self.is_touch = is_touch;
                self.raw.events.push(Event::PointerMoved(self.pointer));
                if self.is_down {
                    self.touch(TouchPhase::Move);
                }
            }
            Input::Button { button, is_down, .. } => self.press(button, is_down),
            Input::Cancel if self.is_down => self.press(0, false),
            Input::Leave => self.raw.events.push(Event::PointerGone),
            Input::Wheel { delta } => self.raw.events.push(Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: vec2(0.0, -delta),
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: self.modifiers,
            }),
            Input::Key { keystroke, is_down } => self.key(keystroke, is_down),
            Input::Paste { text } => self.raw.events.push(Event::Paste(text)),
            _ => {}
        }
    }

    fn press(&mut self, button: u8, pressed: bool) {
        let Some(button) = button_of(button) else { return };
        if button == PointerButton::Primary {
            self.is_down = pressed;
            self.touch(if pressed { TouchPhase::Start } else { TouchPhase::End });
        }
        self.raw.events.push(Event::PointerButton { pos: self.pointer, button, pressed, modifiers: self.modifiers });
    }

    /// egui lets a drag scroll the panel only once it has seen a finger.
    fn touch(&mut self, phase: TouchPhase) {
        let (device_id, id) = (egui::TouchDeviceId(0), egui::TouchId(0));
        self.raw.events.extend(self.is_touch.then_some(Event::Touch {
            device_id,
            id,
            phase,
            pos: self.pointer,
            force: None,
        }));
    }

    fn key(&mut self, stroke: Keystroke, pressed: bool) {
        let command = stroke.with_command;
        let modifiers =
            Modifiers { alt: stroke.with_alt, ctrl: command, shift: stroke.with_shift, mac_cmd: false, command };
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.raw.events.push(Event::ModifiersChanged(modifiers));
        }
        if let Some(key) = egui::Key::from_name(&stroke.key) {
            self.raw.events.push(Event::Key { key, physical_key: None, pressed, repeat: stroke.is_repeat, modifiers });
        }
        if pressed && !command && stroke.key.chars().count() == 1 {
            self.raw.events.push(Event::Text(stroke.key));
        }
    }
}

fn button_of(number: u8) -> Option<PointerButton> {
    [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary].get(usize::from(number)).copied()
}

impl Window for Canvas {
    fn take_input(&mut self) -> egui::RawInput {
        let mut input = self.raw.take();
        input.screen_rect = Some(self.screen);
        input.time = Some(self.opened.elapsed().as_secs_f64());
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
        input
    }

    fn waiting(&mut self) -> &mut Vec<Event> {
        &mut self.raw.events
    }

    fn will_present(&mut self, output: egui::PlatformOutput) {
        self.cursor = output.cursor_icon;
    }
}
