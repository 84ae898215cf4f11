//! Runs the viewer from a window's events.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::PointerButton;
use glam::DVec2;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::keyboard::{Key, ModifiersState, PhysicalKey};

use super::message::Message;
use super::watch::Watch;
use super::window::Window;
use crate::gpu::{Choice, block_on};
use crate::scene::is_mesh_name;
use crate::viewer::app::{App, earliest};
use crate::viewer::catalog::{Addition, Role};
use crate::viewer::commands::{Command, Keystroke};
use crate::viewer::dialog::{Dialog, Question};
use crate::viewer::loader::{Source, Start};
use crate::viewer::mouse::{Mouse, PIXELS_IN_NOTCH};
use crate::viewer::notices;
use crate::{Error, Result};

/// The GPU is waited for this long at a time, so that input does not notice.
const GPU_WAIT: Duration = Duration::from_millis(10);

/// How the viewer starts.
pub struct Options {
    pub source: Source,
    pub adapter: Choice,
    pub paused: bool,
}

pub struct Host {
    pub app: App,
    pub quitting: bool,
    /// The number of the latest load, which tells its messages from those of a load that it replaced.
    pub(super) loads: u64,
    pub(super) watch: Watch,
    pub(super) messages: EventLoopProxy<Message>,
    /// A press that came before the pointer's position did, as it can on Windows. It waits for the first move.
    early_press: Option<WindowEvent>,
    modifiers: ModifiersState,
    /// Whether the window has been resized or moved since the last [`Self::tick`]. While the user holds its frame,
    /// Windows sends no ticks.
    is_held: bool,
    window: Window,
}

impl Host {
    pub fn new(events: &ActiveEventLoop, options: &Options, messages: EventLoopProxy<Message>) -> Result<Self> {
        let (window, screen) = Window::open(events, &options.adapter)?;
        screen.gpu.slow_start().into_iter().for_each(|why| notices::print(format_args!("note: {why}")));
        let mut host = Self {
            app: App::new(screen, options.paused),
            quitting: false,
            loads: 0,
            watch: Watch::new(messages.clone()),
            messages,
            early_press: None,
            modifiers: ModifiersState::default(),
            is_held: false,
            window,
        };
        host.load(options.source.clone(), Start::Afresh);
        Ok(host)
    }

    /// Moves things on, and says how long the loop may sleep.
    pub fn tick(&mut self) -> Result<ControlFlow> {
        self.is_held = false;
        self.advance()
    }

    /// Does what the missing ticks would, up to the next picture, and asks for the one after that.
    fn advance_while_held(&mut self) -> Result<()> {
        self.advance()?;
        while self.app.work.is_some() {
            self.advance()?;
        }
        self.window.window.request_redraw();
        Ok(())
    }

    fn advance(&mut self) -> Result<ControlFlow> {
        if let Some(work) = &self.app.work {
            self.app.screen.gpu.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(GPU_WAIT) })?;
            if !work.fence.is_done() {
                return Ok(ControlFlow::Poll);
            }
            block_on(self.app.collect())?;
        }
        let now = Instant::now();
        if self.app.loading.is_none() && self.watch.take_change(now) {
            self.run(Command::Reload)?;
        }
        let next_step = block_on(self.app.advance(now))?;
        if self.app.work.is_some() {
            return Ok(ControlFlow::Poll);
        }
        if self.app.redraw_at.take_if(|at| *at <= now).is_some() {
            self.window.window.request_redraw();
        }
        let wake = earliest(self.watch.check_at.filter(|_| self.app.loading.is_none()), next_step);
        Ok(earliest(wake, self.app.redraw_at).map_or(ControlFlow::Wait, ControlFlow::WaitUntil))
    }

    fn run(&mut self, command: Command) -> Result<()> {
        block_on(self.app.run(command))?;
        self.serve();
        Ok(())
    }

    pub fn on_message(&mut self, message: Message) -> Result<()> {
        self.window.measure(&mut self.app.screen);
        match message {
            Message::Loading(number, progress) if number == self.loads => return self.on_progress(progress),
            Message::Loading(..) => {}
            Message::FolderChanged => self.watch.nudge(),
            Message::Interrupted => return Err(Error::Output("interrupted".into())),
        }
        Ok(())
    }

    pub fn on_window_event(&mut self, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::Resized(_) | WindowEvent::Moved(_) => {
                self.is_held = true;
                self.window.window.request_redraw();
            }
            WindowEvent::MouseInput { state, .. } if self.app.pointer.position.is_none() => {
                self.early_press = state.is_pressed().then(|| event.clone());
            }
            WindowEvent::CloseRequested => self.run(Command::Quit)?,
            WindowEvent::Destroyed => self.quitting = true,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::DroppedFile(path) => self.take_drop(path)?,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                if let Some(command) = self.app.command_for(&keystroke(event, self.modifiers)) {
                    return self.run(command);
                }
            }
            _ => {
                if let Some(mouse) = mouse(event, self.modifiers)
                    && block_on(self.app.on_mouse(mouse))?
                {
                    self.app.redraw();
                    return Ok(());
                }
            }
        }
        if self.window.input.on_window_event(&self.window.window, event).repaint {
            self.app.redraw();
        }
        let press = self.early_press.take_if(|_| self.app.pointer.position.is_some());
        press.map_or(Ok(()), |press| self.on_window_event(&press))
    }

    fn draw(&mut self) -> Result<()> {
        if self.is_held {
            self.advance_while_held()?;
        }
        if let Some(player) = &self.app.player {
            let mark = if player.take.document.is_unsaved() { " (unsaved)" } else { "" };
            self.window.set_title(format!("{}{mark} - wobble", player.source.name()));
        }
        self.window.measure(&mut self.app.screen);
        block_on(self.app.screen.gpu.clone().guard_async(self.app.draw(&mut self.window)))?;
        self.serve();
        Ok(())
    }

    /// A mesh is added to the scene. A flat one cannot take it, so there the user is asked.
    fn take_drop(&mut self, path: &Path) -> Result<()> {
        match self.app.player.as_ref().filter(|_| is_mesh_name(path)) {
            Some(player) if player.scene().world.is_flat() => {
                self.app.dialog = Some(Dialog::new(Question::File(Role::Body), path.to_string_lossy(), None));
                Ok(())
            }
            Some(_) => self.run(Command::Add(Addition::Mesh(path.into(), Role::Body))),
            None => self.run(Command::Open(Source::Named(path.into(), Vec::new()))),
        }
    }
}

/// winit calls its keys by the web's names.
fn keystroke(event: &KeyEvent, modifiers: ModifiersState) -> Keystroke {
    Keystroke {
        key: match &event.logical_key {
            Key::Named(named) => format!("{named:?}"),
            other => other.to_text().unwrap_or_default().into(),
        },
        code: match event.physical_key {
            PhysicalKey::Code(code) => format!("{code:?}"),
            PhysicalKey::Unidentified(_) => String::new(),
        },
        is_repeat: event.repeat,
        with_command: modifiers.control_key() || modifiers.super_key(),
        with_shift: modifiers.shift_key(),
        with_alt: modifiers.alt_key(),
    }
}

fn mouse(event: &WindowEvent, modifiers: ModifiersState) -> Option<Mouse> {
    Some(match *event {
        WindowEvent::CursorMoved { position, .. } => Mouse::Moved(DVec2::new(position.x, position.y)),
        WindowEvent::CursorLeft { .. } => Mouse::Left,
        WindowEvent::MouseInput { state, button, .. } => {
            let button = match button {
                MouseButton::Left => PointerButton::Primary,
                MouseButton::Right => PointerButton::Secondary,
                MouseButton::Middle => PointerButton::Middle,
                _ => return None,
            };
            let with_shift = modifiers.shift_key();
            if state.is_pressed() { Mouse::Pressed { button, with_shift } } else { Mouse::Released(button) }
        }
        WindowEvent::Focused(false) => Mouse::Cancelled,
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => Mouse::Wheel(lines.into()),
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
            Mouse::Wheel(pixels.y / PIXELS_IN_NOTCH)
        }
        WindowEvent::PinchGesture { delta, .. } => Mouse::Pinch(delta),
        _ => return None,
    })
}
