//! The viewer's state, and its loop: steps, then a picture, each once the GPU is done with the last.

use std::time::{Duration, Instant};

use glam::DVec2;
use winit::event::{ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::keyboard::ModifiersState;

use super::clock::Clock;
use super::commands::{self, Command, VIEWS};
use super::loader::Loading;
use super::message::{Message, Progress};
use super::notices::{self, Notices};
use super::player::Player;
use super::pointer::Pointer;
use super::screen::{Screen, Work};
use super::watch::Watch;
use super::{Source, hud, panel, screenshot, theme};
use crate::Result;
use crate::gpu::{Choice, is_software};
use crate::render::Views;

/// How long to leave a surface alone that had no image to give.
const RETRY: Duration = Duration::from_millis(100);
/// How long the mouse has to be still before a software driver draws a paused scene at its best.
const MOUSE_REST: Duration = Duration::from_millis(700);

/// How the viewer starts.
pub struct Options {
    pub source: Source,
    pub adapter: Choice,
    pub paused: bool,
}

pub struct App {
    /// `None` until the first scene has loaded.
    pub player: Option<Player>,
    pub quitting: bool,
    loading: Option<Loading>,
    loads: u64,
    watch: Watch,
    messages: EventLoopProxy<Message>,
    clock: Clock,
    views: Views,
    pointer: Pointer,
    /// A press that came before the pointer's position did, as it can on Windows. It waits for the first move.
    early_press: Option<WindowEvent>,
    mouse_rests_at: Instant,
    modifiers: ModifiersState,
    notices: Notices,
    shows_panel: bool,
    shows_help: bool,
    work: Option<Work>,
    /// When the window needs drawing again, if it does.
    redraw_at: Option<Instant>,
    /// Steps wait for their picture, so a window that cannot be seen costs nothing.
    has_unseen_steps: bool,
    /// Whether the window has been resized or moved since the last [`Self::tick`]. While the user holds its frame,
    /// Windows sends no ticks.
    is_held: bool,
    screen: Screen,
}

impl App {
    pub fn new(events: &ActiveEventLoop, options: &Options, messages: EventLoopProxy<Message>) -> Result<Self> {
        let mut app = Self {
            player: None,
            quitting: false,
            loading: None,
            loads: 0,
            watch: Watch::new(messages.clone()),
            messages,
            clock: Clock::new(options.paused),
            views: Views::default(),
            pointer: Pointer::default(),
            early_press: None,
            mouse_rests_at: Instant::now(),
            modifiers: ModifiersState::default(),
            notices: Notices::default(),
            shows_panel: true,
            shows_help: false,
            work: None,
            redraw_at: None,
            has_unseen_steps: false,
            is_held: false,
            screen: Screen::open(events, &options.adapter)?,
        };
        app.screen.gpu.slow_start().into_iter().for_each(|why| notices::print(format_args!("note: {why}")));
        app.load(options.source.clone());
        Ok(app)
    }

    /// Moves things on, and says how long the loop may sleep.
    pub fn tick(&mut self) -> Result<ControlFlow> {
        self.is_held = false;
        self.advance()
    }

    /// Does what the missing ticks would, up to the next picture, and asks for the one after that.
    fn advance_while_held(&mut self) -> Result<()> {
        self.advance()?;
        while self.work.is_some() {
            self.advance()?;
        }
        self.screen.window.request_redraw();
        Ok(())
    }

    fn advance(&mut self) -> Result<ControlFlow> {
        if let Some(work) = &self.work {
            if !work.finishes_soon(&self.screen.gpu)? {
                return Ok(ControlFlow::Poll);
            }
            self.clock.measured(work.steps, work.started.elapsed());
            if let Some(player) = self.player.as_mut().filter(|_| work.steps > 0) {
                player.collect(self.pointer.is_grabbing())?;
                self.has_unseen_steps = true;
                self.redraw();
            }
            self.work = None;
        }
        let now = Instant::now();
        let current = self.player.as_ref().map(|player| &player.source);
        if let Some(source) = current.filter(|_| self.loading.is_none() && self.watch.take_change(now)) {
            self.load(source.clone());
        }
        let mut wake = self.watch.check_at.filter(|_| self.loading.is_none());
        if let Some(player) = self.player.as_mut().filter(|_| !self.has_unseen_steps) {
            let step = player.simulation.frame_time();
            let steps = self.clock.take_due(now, step);
            if steps > 0 {
                self.pointer.steer(player);
                (0..steps).try_for_each(|_| player.simulation.step())?;
                self.work = Some(Work::submitted(&self.screen.gpu, steps, now));
                return Ok(ControlFlow::Poll);
            }
            wake = earliest(wake, self.clock.next_due(step));
        }
        if self.redraw_at.take_if(|at| *at <= now).is_some() {
            self.screen.window.request_redraw();
        }
        Ok(earliest(wake, self.redraw_at).map_or(ControlFlow::Wait, ControlFlow::WaitUntil))
    }

    pub fn on_message(&mut self, message: Message) -> Result<()> {
        let Message::Loading(number, progress) = message else {
            self.watch.nudge();
            return Ok(());
        };
        let Some(loading) = self.loading.take_if(|loading| loading.number == number) else {
            return Ok(());
        };
        self.redraw();
        let (mut stamps, outcome) = match progress {
            Progress::Stage(stage) => {
                self.loading = Some(Loading { stage, ..loading });
                return Ok(());
            }
            Progress::Done(stamps, outcome) => (stamps, outcome),
        };
        let name = loading.source.name();
        match (outcome, &self.player) {
            (Ok(loaded), _) => self.play(Player::new(loading.source, *loaded, self.view_size())),
            (Err(error), None) => return Err(error),
            (Err(error), Some(player)) => {
                self.notices.fail(format!("{name} did not load; the last good scene is still running"), &error);
                if player.source != loading.source {
                    return Ok(());
                }
                stamps.add(player.simulation.cooked().files().to_vec());
            }
        }
        if let Err(error) = self.watch.follow(stamps) {
            notices::print(format_args!(
                "warning: saving {name} will not reload it, because it cannot be watched: {error}"
            ));
        }
        Ok(())
    }

    pub fn on_window_event(&mut self, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => {
                if self.is_held {
                    self.advance_while_held()?;
                }
                return self.screen.gpu.clone().guard(|| self.draw())?;
            }
            WindowEvent::Resized(_) | WindowEvent::Moved(_) => {
                self.is_held = true;
                self.screen.window.request_redraw();
            }
            WindowEvent::MouseInput { state, .. } if self.pointer.position.is_none() => {
                self.early_press = state.is_pressed().then(|| event.clone());
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.quitting = true,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::DroppedFile(path) => self.load(Source::Named(path.clone(), Vec::new())),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                if let Some(command) = self.command_for(event) {
                    return self.run(command);
                }
            }
            _ if self.on_mouse(event)? => {
                self.redraw();
                return Ok(());
            }
            _ => {}
        }
        if self.screen.input.on_window_event(&self.screen.window, event).repaint {
            self.redraw();
        }
        let press = self.early_press.take_if(|_| self.pointer.position.is_some());
        press.map_or(Ok(()), |press| self.on_window_event(&press))
    }

    fn command_for(&self, key: &KeyEvent) -> Option<Command> {
        let is_typing = self.screen.input.egui_ctx().text_edit_focused();
        let command = commands::for_key(&key.logical_key, key.physical_key, self.modifiers, key.repeat);
        command.filter(|_| key.state.is_pressed() && !is_typing)
    }

    /// Whether the event is the scene's alone. egui would go on drawing to smooth a turn of the wheel.
    fn on_mouse(&mut self, event: &WindowEvent) -> Result<bool> {
        let Some(player) = &mut self.player else {
            // The pointer may not move again between now and its first press.
            if let WindowEvent::CursorMoved { position, .. } = event {
                self.pointer.position = Some(DVec2::new(position.x, position.y));
            }
            return Ok(false);
        };
        if matches!(event, WindowEvent::CursorMoved { .. } | WindowEvent::MouseWheel { .. }) {
            self.mouse_rests_at = Instant::now() + MOUSE_REST;
        }
        // Asked of the pointer's own position: egui learns of a move only with the next picture.
        let context = self.screen.input.egui_ctx();
        let is_over_scene = self.pointer.position.is_some_and(|pixel| {
            let point = pixel.as_vec2() / context.pixels_per_point();
            let layer = context.layer_id_at(egui::pos2(point.x, point.y));
            pixel.x < f64::from(player.view_size[0]) && layer.is_none_or(|layer| layer.order == egui::Order::Background)
        });
        match *event {
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer.move_to(player, DVec2::new(position.x, position.y));
            }
            WindowEvent::CursorLeft { .. } if !self.pointer.is_dragging() => self.pointer.position = None,
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. } if is_over_scene => {
                self.pointer.press(player, button, !self.clock.paused)?;
            }
            WindowEvent::MouseInput { state: ElementState::Released, button, .. } => {
                self.pointer.release(player, Some(button));
            }
            WindowEvent::Focused(false) => self.pointer.release(player, None),
            WindowEvent::MouseWheel { delta, .. } if is_over_scene => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 60.0,
                };
                self.pointer.zoom(player, notches);
                return Ok(true);
            }
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => self.pointer.zoom(player, 8.0 * delta),
            _ => {}
        }
        Ok(false)
    }

    fn run(&mut self, command: Command) -> Result<()> {
        self.redraw();
        match (command, &mut self.player) {
            (Command::TogglePause, _) => self.clock.paused ^= true,
            (Command::Step, _) => self.clock.step_once(),
            (Command::ToggleView(index), _) => *VIEWS[index].1(&mut self.views) ^= true,
            (Command::TogglePanel, _) => self.shows_panel ^= true,
            (Command::ToggleHelp, _) => self.shows_help ^= true,
            (Command::Escape, _) => self.quitting = !std::mem::take(&mut self.shows_help),
            (Command::Open(source), _) => self.load(source),
            (_, None) => {}
            // Settling can take long, and a load leaves the window alive meanwhile.
            (Command::Reset, Some(player)) if player.scene().world.settle > 0.0 => {
                let source = player.source.clone();
                self.load(source);
            }
            (Command::Reset, Some(player)) => {
                self.pointer.release(player, None);
                player.reset()?;
                self.clock.restart();
            }
            (Command::FrameBodies, Some(player)) => player.frame_bodies()?,
            (Command::SceneCamera, Some(player)) => player.use_scene_camera()?,
            (Command::TogglePin, Some(player)) if self.pointer.is_grabbing() => {
                player.simulation.toggle_pin();
                self.notices.say("Pin switched. Grab the same point and press P to switch it back");
            }
            (Command::TogglePin, _) => self.notices.say("Hold a body with the mouse, then press P"),
            (Command::Screenshot, Some(player)) => match screenshot::save(player, self.views) {
                Ok(path) => self.notices.say(format!("Saved {}", path.display())),
                Err(error) => self.notices.fail("No screenshot was saved", &error),
            },
            (Command::Save, Some(player)) => match player.save() {
                Ok(()) => {
                    self.watch.accept();
                    self.notices.say(format!("Saved {}", player.source.name()));
                }
                Err(error) => self.notices.fail("Nothing was saved", &error),
            },
        }
        Ok(())
    }

    fn load(&mut self, source: Source) {
        self.loads += 1;
        let device = (self.screen.gpu.clone(), self.screen.format);
        self.loading = Some(Loading::start(self.loads, source, device, self.messages.clone()));
        self.redraw();
    }

    fn play(&mut self, mut player: Player) {
        if let Some(mut earlier) = self.player.take() {
            self.pointer.release(&mut earlier, None);
            if earlier.source == player.source {
                player.inherit(&earlier);
                self.notices.say(format!("Reloaded {}", player.source.name()));
            } else {
                earlier.tuning.report_unsaved();
            }
        } else if is_software(&self.screen.gpu.info) {
            self.notices.no_gpu(&self.screen.gpu.info.name);
        }
        self.screen.window.set_title(&format!("{} - wobble", player.source.name()));
        self.player = Some(player);
        self.notices.error = None;
        self.clock.restart();
        // The start is seen before anything moves.
        self.has_unseen_steps = true;
    }

    /// The pixels that the panel leaves to the scene.
    fn view_size(&self) -> [u32; 2] {
        let [width, height] = self.screen.size().unwrap_or([1, 1]);
        let scale = egui_winit::pixels_per_point(self.screen.input.egui_ctx(), &self.screen.window);
        let panel = (panel::WIDTH * scale) as u32;
        [if self.shows_panel && 2 * width > 3 * panel { width - panel } else { width }, height]
    }

    fn redraw(&mut self) {
        self.redraw_at = Some(Instant::now());
    }

    fn draw(&mut self) -> Result<()> {
        if self.work.is_some() {
            self.redraw();
            return Ok(());
        }
        let started = Instant::now();
        let Some(image) = self.screen.acquire()? else {
            self.redraw_at = self.screen.size().map(|_| started + RETRY);
            return Ok(());
        };
        let view_size = self.view_size();
        let mut asked = Vec::new();
        let input = self.screen.take_input();
        let output = self.screen.input.egui_ctx().clone().run_ui(input, |ui| {
            if let Some(player) = &mut self.player {
                player.fit(view_size, image.texture.width());
                if view_size[0] < image.texture.width() {
                    panel::show(ui, player, (&mut self.clock, self.views), &mut self.notices, &mut asked);
                }
                hud::scene_status(ui, player, &self.clock, self.views, self.pointer.is_grabbing());
            }
            hud::messages(ui, &mut self.notices, self.loading.as_ref(), &mut self.shows_help);
        });
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        self.redraw_at = delay.and_then(|delay| started.checked_add(delay));

        let mut encoder = self.screen.gpu.device.create_command_encoder(&Default::default());
        if let Some(Player { renderer, simulation, camera, .. }) = &mut self.player {
            renderer.is_draft =
                is_software(&self.screen.gpu.info) && (!self.clock.paused || started < self.mouse_rests_at);
            if renderer.is_draft && self.clock.paused {
                self.redraw_at = earliest(self.redraw_at, Some(self.mouse_rests_at));
            }
            renderer.record(&mut encoder, simulation, (&image.texture, view_size[0]), camera, self.views);
        }
        self.screen.present(encoder, image, self.player.is_none().then_some(theme::EMPTY), output);
        self.work = Some(Work::submitted(&self.screen.gpu, 0, started));
        self.has_unseen_steps = false;
        asked.into_iter().try_for_each(|command| self.run(command))
    }
}

fn earliest(first: Option<Instant>, second: Option<Instant>) -> Option<Instant> {
    first.into_iter().chain(second).min()
}
