//! The viewer in a window: its events, and the scene's files on disk.

mod files;
mod host;
mod loading;
mod message;
mod screenshot;
mod stamps;
mod watch;
mod window;

use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::window::WindowId;

pub use host::Options;

use crate::cook::Meshes;
use crate::simulation::cook_for;
use crate::{Error, Result};
use host::Host;
use message::Message;

/// After a signal to end, a window that is busy for longer than this is not waited for.
const LAST_WORDS: Duration = Duration::from_secs(2);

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
    end_gently_when_interrupted(events.create_proxy());
    let mut shell = Shell { options, messages: events.create_proxy(), host: None, outcome: Ok(()) };
    events.run_app(&mut shell).map_err(|error| Error::Device(format!("the window failed: {error}")))?;
    shell.outcome
}

/// Gives the window a moment to print the edits that are not saved.
fn end_gently_when_interrupted(messages: EventLoopProxy<Message>) {
    // This fails where signals are ignored, as under `nohup`, and they stay so.
    let _ = ctrlc::try_set_handler(move || {
        let _ = messages.send_event(Message::Interrupted);
        std::thread::sleep(LAST_WORDS);
        std::process::exit(1);
    });
}

/// Makes the [`Host`] once the platform allows a window, and ends the loop on its first error.
struct Shell {
    options: Options,
    messages: EventLoopProxy<Message>,
    host: Option<Host>,
    outcome: Result<()>,
}

impl Shell {
    fn with_host(&mut self, events: &ActiveEventLoop, act: impl FnOnce(&mut Host) -> Result<()>) {
        let Some(host) = self.host.as_mut().filter(|_| !events.exiting()) else { return };
        self.outcome = act(host);
        if self.outcome.is_err() || host.quitting {
            events.exit();
        }
    }
}

impl ApplicationHandler<Message> for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.host.is_some() {
            return;
        }
        match Host::new(events, &self.options, self.messages.clone()) {
            Ok(host) => self.host = Some(host),
            Err(error) => {
                self.outcome = Err(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_host(events, |host| host.on_window_event(&event));
    }

    fn user_event(&mut self, events: &ActiveEventLoop, message: Message) {
        self.with_host(events, |host| host.on_message(message));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.with_host(events, |host| host.tick().map(|flow| events.set_control_flow(flow)));
    }

    // The surface has to go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(player) = self.host.take().and_then(|host| host.app.player) {
            player.report_unsaved();
        }
    }
}
