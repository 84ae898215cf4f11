//! The viewer's state, and its loop: steps, then a picture, each once the GPU is done with the last.

use std::path::Path;
use std::time::{Duration, Instant};

use glam::DVec2;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::keyboard::{ModifiersState, NamedKey};

use super::catalog::{Addition, Role};
use super::clock::Clock;
use super::commands::{self, Command};
use super::dialog::{Dialog, Question};
use super::loader::{Loading, Start};
use super::message::{Loaded, Message, Progress};
use super::notices::{self, Notices};
use super::player::Player;
use super::pointer::Pointer;
use super::screen::{Screen, Work};
use super::stamps::Stamps;
use super::watch::Watch;
use super::{Source, hud, panel, theme};
use crate::gpu::{Choice, is_software};
use crate::render::{Quality, Views};
use crate::scene::is_mesh_name;
use crate::{Error, Result};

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
    pub(super) loading: Option<Loading>,
    loads: u64,
    pub(super) watch: Watch,
    messages: EventLoopProxy<Message>,
    pub(super) clock: Clock,
    pub(super) views: Views,
    pub(super) pointer: Pointer,
    /// A press that came before the pointer's position did, as it can on Windows. It waits for the first move.
    early_press: Option<WindowEvent>,
    mouse_rests_at: Instant,
    modifiers: ModifiersState,
    pub(super) notices: Notices,
    pub(super) dialog: Option<Dialog>,
    title: String,
    pub(super) shows_panel: bool,
    pub(super) shows_help: bool,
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
            views: Views { pins: true, ..Views::default() },
            pointer: Pointer::default(),
            early_press: None,
            mouse_rests_at: Instant::now(),
            modifiers: ModifiersState::default(),
            notices: Notices::default(),
            dialog: None,
            title: String::new(),
            shows_panel: true,
            shows_help: false,
            work: None,
            redraw_at: None,
            has_unseen_steps: false,
            is_held: false,
            screen: Screen::open(events, &options.adapter)?,
        };
        app.screen.gpu.slow_start().into_iter().for_each(|why| notices::print(format_args!("note: {why}")));
        app.load(options.source.clone(), Start::Afresh);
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
                player.collect(self.pointer.is_grabbing() || self.pointer.is_moving())?;
                self.has_unseen_steps = true;
                self.redraw();
            }
            self.work = None;
        }
        let now = Instant::now();
        if self.loading.is_none() && self.watch.take_change(now) {
            self.run(Command::Reload)?;
        }
        let mut wake = self.watch.check_at.filter(|_| self.loading.is_none());
        if let Some(player) = self.player.as_mut().filter(|_| !self.has_unseen_steps) {
            let step = player.take.simulation.frame_time();
            if player.take.timeline.is_seeking() {
                player.replay()?;
                self.has_unseen_steps = true;
                self.redraw();
            } else if let steps @ 1.. = self.clock.take_due(now, step) {
                self.step(steps, now)?;
                return Ok(ControlFlow::Poll);
            }
            wake = earliest(wake, self.clock.next_due(step));
        }
        if self.redraw_at.take_if(|at| *at <= now).is_some() {
            self.screen.window.request_redraw();
        }
        Ok(earliest(wake, self.redraw_at).map_or(ControlFlow::Wait, ControlFlow::WaitUntil))
    }

    fn step(&mut self, steps: u32, started: Instant) -> Result<()> {
        let Some(player) = &mut self.player else { return Ok(()) };
        if let Err(error) = player.carry_on() {
            self.clock.pause();
            self.redraw();
            return self.report("The scene cannot go on from here with its edits", Err(error));
        }
        self.pointer.steer(player)?;
        player.take.run(steps)?;
        self.work = Some(Work::submitted(&self.screen.gpu, steps, started));
        Ok(())
    }

    pub fn on_message(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Loading(number, progress) => return self.on_progress(number, progress),
            Message::FolderChanged => self.watch.nudge(),
            Message::Interrupted => return Err(Error::Output("interrupted".into())),
        }
        Ok(())
    }

    fn on_progress(&mut self, number: u64, progress: Progress) -> Result<()> {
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
            (Ok(loaded), _) => self.play(loading, *loaded)?,
            (Err(error), None) => return Err(error),
            (Err(error), Some(player)) => {
                self.notices.fail(format!("{name} did not load; the last good scene is still running"), &error);
                if player.source != loading.source {
                    return Ok(());
                }
                stamps.add(player.take.simulation.cooked().files().to_vec());
            }
        }
        self.follow(stamps);
        Ok(())
    }

    /// Reloads the scene when one of these files changes.
    pub(super) fn follow(&mut self, stamps: Stamps) {
        if let Err(error) = self.watch.follow(stamps) {
            notices::print(format_args!(
                "warning: saving the scene will not reload it, because it cannot be watched: {error}"
            ));
        }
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
            WindowEvent::CloseRequested => self.run(Command::Quit)?,
            WindowEvent::Destroyed => self.quitting = true,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::DroppedFile(path) => self.take_drop(path)?,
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

    /// A mesh is added to the scene. A flat one cannot take it, so there the user is asked.
    fn take_drop(&mut self, path: &Path) -> Result<()> {
        match self.player.as_ref().filter(|_| is_mesh_name(path)) {
            Some(player) if player.scene().world.is_flat() => {
                self.dialog = Some(Dialog::new(Question::File(Role::Body), path.to_string_lossy(), None));
                Ok(())
            }
            Some(_) => self.run(Command::Add(Addition::Mesh(path.into(), Role::Body))),
            None => self.run(Command::Open(Source::Named(path.into(), Vec::new()))),
        }
    }

    fn command_for(&self, key: &KeyEvent) -> Option<Command> {
        let context = self.screen.input.egui_ctx();
        let closes_menu = key.logical_key == NamedKey::Escape && egui::Popup::is_any_open(context);
        let is_for_egui = context.text_edit_focused() || self.dialog.is_some() || closes_menu;
        let command = commands::for_key(&key.logical_key, key.physical_key, self.modifiers, key.repeat);
        command.filter(|_| key.state.is_pressed() && !is_for_egui)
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
        let is_over_scene = self.pointer.position.filter(|_| self.dialog.is_none()).is_some_and(|pixel| {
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
                if button == MouseButton::Left && self.modifiers.shift_key() && !player.scene().world.is_flat() {
                    self.pointer.start_slash(player);
                } else {
                    self.pointer.press(player, button, !self.clock.paused)?;
                }
            }
            WindowEvent::MouseInput { state: ElementState::Released, button, .. } => {
                self.pointer.release(player, button, self.views.sensors)?;
                self.apply_drag()?;
            }
            WindowEvent::Focused(false) => self.pointer.let_go(player)?,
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

    /// Makes the edit that a drag of the gizmo has come to. Once nothing is dragged, the next edit is a new step to undo.
    fn apply_drag(&mut self) -> Result<()> {
        if let Some(edit) = self.pointer.take_edit() {
            self.run(Command::Move(edit))?;
        }
        let is_over = !self.pointer.is_moving() && !self.screen.input.egui_ctx().egui_is_using_pointer();
        if let Some(player) = self.player.as_mut().filter(|_| is_over) {
            player.take.document.end_drag();
        }
        Ok(())
    }

    pub(super) fn load(&mut self, source: Source, start: Start) {
        self.loads += 1;
        let device = (self.screen.gpu.clone(), self.screen.format);
        self.loading = Some(Loading::start(self.loads, (source, start), device, self.messages.clone()));
        self.redraw();
    }

    fn play(&mut self, loading: Loading, Loaded { take, renderer, losses }: Loaded) -> Result<()> {
        // What is added to an empty stage would fall before it could be placed.
        self.clock.paused |= loading.is_afresh && matches!(loading.source, Source::Empty { .. });
        let mut player = Player::new(loading.source, take, renderer, self.view_size());
        match self.player.take() {
            Some(mut earlier) => {
                self.pointer.let_go(&mut earlier)?;
                if loading.is_afresh {
                    earlier.report_unsaved();
                    self.views.cut = None;
                } else {
                    player.inherit(&earlier);
                    self.notices.say(format!("Reloaded {}", player.source.name()));
                }
            }
            None if is_software(&self.screen.gpu.info) => self.notices.no_gpu(&self.screen.gpu.info.name),
            None => {}
        }
        player.take.simulation.measure_forces(self.views.forces);
        self.player = Some(player);
        self.notices.error = None;
        if !losses.is_empty() {
            self.notices.fail("These unsaved edits did not survive the reload", &Error::Input(losses.join("\n")));
        }
        self.clock.restart();
        // The start is seen before anything moves.
        self.has_unseen_steps = true;
        Ok(())
    }

    fn update_title(&mut self) {
        let Some(player) = &self.player else { return };
        let mark = if player.take.document.is_unsaved() { " (unsaved)" } else { "" };
        let title = format!("{}{mark} - wobble", player.source.name());
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }
    }

    /// The pixels that the panel leaves to the scene.
    fn view_size(&self) -> [u32; 2] {
        let [width, height] = self.screen.size().unwrap_or([1, 1]);
        let scale = egui_winit::pixels_per_point(self.screen.input.egui_ctx(), &self.screen.window);
        let panel = (panel::WIDTH * scale) as u32;
        [if self.shows_panel && 2 * width > 3 * panel { width - panel } else { width }, height]
    }

    pub(super) fn redraw(&mut self) {
        self.redraw_at = Some(Instant::now());
    }

    fn draw(&mut self) -> Result<()> {
        if self.work.is_some() {
            self.redraw();
            return Ok(());
        }
        self.apply_drag()?;
        self.update_title();
        let started = Instant::now();
        let mut held = None;
        if let Some(player) = &mut self.player {
            player.place_gizmo(self.clock.paused)?;
            held = self.pointer.held_point(player)?;
        }
        let Some(image) = self.screen.acquire()? else {
            self.redraw_at = self.screen.size().map(|_| started + RETRY);
            return Ok(());
        };
        let view_size = self.view_size();
        let mut asked = Vec::new();
        let input = self.screen.take_input();
        let output = self.screen.input.egui_ctx().clone().run_ui(input, |ui| {
            let mut room = ui.available_rect_before_wrap();
            if let Some(player) = &mut self.player {
                player.fit(view_size, image.texture.width());
                player.pixels_per_point = ui.pixels_per_point().into();
                if view_size[0] < image.texture.width() {
                    panel::show(ui, player, (&mut self.clock, self.views), &mut asked);
                    room = hud::timeline(ui, player, &mut asked);
                }
                self.pointer.paint(&ui.painter_at(ui.available_rect_before_wrap()), player, held);
                hud::scene_status(ui.ctx(), room, player, &self.clock, self.views, self.pointer.is_grabbing());
                self.dialog.take_if(|dialog| dialog.show(ui.ctx(), &player.source.name(), &mut asked));
            }
            hud::messages(ui.ctx(), room, &mut self.notices, self.loading.as_ref(), &mut self.shows_help);
        });
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        self.redraw_at = delay.and_then(|delay| started.checked_add(delay));

        let mut encoder = self.screen.gpu.device.create_command_encoder(&Default::default());
        if let Some(Player { renderer, take, camera, .. }) = &mut self.player {
            let is_draft = is_software(&self.screen.gpu.info) && (!self.clock.paused || started < self.mouse_rests_at);
            renderer.quality = if is_draft { Quality::Draft } else { Quality::Standard };
            if is_draft && self.clock.paused {
                self.redraw_at = earliest(self.redraw_at, Some(self.mouse_rests_at));
            }
            renderer.record(&mut encoder, &mut take.simulation, (&image.texture, view_size[0]), camera, self.views);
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
