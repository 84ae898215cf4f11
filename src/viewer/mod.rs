//! The window: plays a scene, and lets people look into it, pull at it and tune it.

mod app;
mod clock;
mod commands;
mod history;
mod hud;
mod loader;
mod message;
mod navigation;
mod notices;
mod panel;
mod player;
mod plots;
mod pointer;
mod screen;
mod screenshot;
mod sliders;
mod stamps;
mod theme;
mod tuning;
mod watch;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::window::WindowId;

pub use app::Options;
pub use loader::Source;

use crate::cook::Meshes;
use crate::simulation::cook_for;
use crate::{Error, Result};
use app::App;
use message::Message;

/// Opens the window and returns when it is closed.
pub fn run(options: Options) -> Result<()> {
    // A mistake in the scene is the more useful news, and needs no window.
    let scene = options.source.read()?;
    let Ok(events) = EventLoop::with_user_event().build() else {
        cook_for(scene, Meshes::AsGiven, None)?;
        return Err(Error::Device(
            "cannot open a window: there is no display (DISPLAY or WAYLAND_DISPLAY); \
             `wobble render FILE -o clip.gif` draws without one"
                .into(),
        ));
    };
    let mut shell = Shell { options, messages: events.create_proxy(), app: None, outcome: Ok(()) };
    events.run_app(&mut shell).map_err(|error| Error::Device(format!("the window failed: {error}")))?;
    shell.outcome
}

/// Makes the [`App`] once the platform allows a window, and ends the loop on its first error.
struct Shell {
    options: Options,
    messages: EventLoopProxy<Message>,
    app: Option<App>,
    outcome: Result<()>,
}

impl Shell {
    fn with_app(&mut self, events: &ActiveEventLoop, act: impl FnOnce(&mut App) -> Result<()>) {
        let Some(app) = self.app.as_mut().filter(|_| !events.exiting()) else { return };
        self.outcome = act(app);
        if self.outcome.is_err() || app.quitting {
            events.exit();
        }
    }
}

impl ApplicationHandler<Message> for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.app.is_some() {
            return;
        }
        match App::new(events, &self.options, self.messages.clone()) {
            Ok(app) => self.app = Some(app),
            Err(error) => {
                self.outcome = Err(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_app(events, |app| app.on_window_event(&event));
    }

    fn user_event(&mut self, events: &ActiveEventLoop, message: Message) {
        self.with_app(events, |app| app.on_message(message));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.with_app(events, |app| app.tick().map(|flow| events.set_control_flow(flow)));
    }

    // The surface has to go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(player) = self.app.take().and_then(|app| app.player) {
            player.tuning.report_unsaved();
        }
    }
}
