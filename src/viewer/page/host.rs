//! Runs the viewer in turns, one for each of the browser's frames.

use std::io::Cursor;

use egui::CursorIcon;
use serde::Serialize;
use web_time::Instant;

use super::input::{Canvas, Input};
use super::workshop::{Ready, Workshop};
use crate::geometry::Files;
use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::viewer::app::App;
use crate::viewer::catalog::{Addition, Role};
use crate::viewer::commands::{Command, SPRINGS};
use crate::viewer::player::Player;
use crate::viewer::screen::{Screen, cannot_open};
use crate::{Error, Result};

pub struct Page {
    app: App,
    canvas: Canvas,
    /// The scene's, as the editor last had it.
    text: String,
}

/// What a turn has to tell the page.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    /// Milliseconds until the next is wanted, unless an event comes first.
    sleep: Option<f64>,
    /// The scene's text, if the panel or the gizmo has changed it.
    text: Option<String>,
    /// What only the page can do.
    requests: Vec<&'static str>,
    /// As CSS calls it.
    cursor: &'static str,
    /// Simulated seconds.
    time: f64,
    is_paused: bool,
    is_flat: bool,
    shows_springs: bool,
}

impl Page {
    /// `target` gives the canvas, and messages call the adapter `name`.
    pub async fn open(target: impl Fn() -> wgpu::SurfaceTarget<'static> + 'static, name: &str) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let gpu = Gpu::open_in_browser(&instance, name).await?;
        let create = move || instance.create_surface(target());
        let screen = Screen::new(gpu, create().map_err(cannot_open)?, Box::new(create))?;
        // The browser's own zoom does that.
        screen.context.options_mut(|options| options.zoom_with_keyboard = false);
        Ok(Self { app: App::new(screen, false), canvas: Canvas::new(), text: String::new() })
    }

    pub fn workshop(&self) -> Workshop {
        Workshop { gpu: self.app.screen.gpu.clone(), format: self.app.screen.format }
    }

    /// Unless it starts afresh, it keeps the view. Returns the scene's warnings.
    pub async fn play(&mut self, Ready { source, loaded }: Ready, is_afresh: bool) -> Result<Vec<String>> {
        self.text = loaded.take.document.scene().text().into();
        self.app.is_behind_text = false;
        let is_first = self.app.player.is_none();
        self.app.play(source, is_afresh, loaded).await?;
        // The editor says so itself.
        self.app.notices.toast.take_if(|_| !is_first);
        Ok(self.player()?.warnings.clone())
    }

    /// Takes in the events, runs the steps that are due, and draws if anything has changed.
    pub async fn turn(&mut self, inputs: Vec<Input>) -> Result<Turn> {
        self.app.screen.gpu.check()?;
        for input in inputs {
            self.take_in(input).await?;
        }
        self.compile_for_newcomers().await?;
        self.app.advance(Instant::now()).await?;
        self.await_work().await?;
        let draws = self.app.redraw_at.take_if(|at| *at <= Instant::now()).is_some();
        if draws {
            self.app.draw(&mut self.canvas).await?;
            self.await_work().await?;
            self.compile_for_newcomers().await?;
        }
        // A step or a replay may have been waiting for that picture.
        let is_busy = draws || (self.app.player.is_some() && !self.app.clock.paused);
        let rest = self.app.redraw_at.map(|at| 1e3 * at.saturating_duration_since(Instant::now()).as_secs_f64());
        Ok(self.news(if is_busy { Some(0.0) } else { rest }))
    }

    /// A shader that a frame has to compile holds up the whole page.
    async fn compile_for_newcomers(&mut self) -> Result<()> {
        if self.app.for_host.extract_if(.., |command| matches!(command, Command::Add(_))).count() > 0 {
            self.player()?.take.simulation.compile_ahead().await?;
        }
        Ok(())
    }

    async fn await_work(&mut self) -> Result<()> {
        if self.app.work.is_some() {
            self.app.screen.gpu.wait().await?;
        }
        self.app.collect().await
    }

    async fn take_in(&mut self, mut input: Input) -> Result<()> {
        self.app.redraw();
        let app = &mut self.app;
        match &mut input {
            Input::Resize { size, scale } => {
                app.screen.resize(*size, *scale);
                *size = app.screen.size().unwrap_or_default();
            }
            Input::Move { is_touch, .. } => app.pointer.is_touch = *is_touch,
            Input::Key { keystroke, is_down: true } => {
                if let Some(command) = app.command_for(keystroke) {
                    return app.run(command).await;
                }
            }
            Input::TogglePause => app.run(Command::TogglePause).await?,
            Input::ToggleSprings => app.run(Command::ToggleView(SPRINGS)).await?,
            Input::ShowPanel { is_shown } => app.shows_panel = *is_shown,
            Input::Reset => app.run(Command::Reset).await?,
            Input::AddMesh { path, is_collider } => {
                let role = if *is_collider { Role::Collider } else { Role::Body };
                app.run(Command::Add(Addition::Mesh(path.as_str().into(), role))).await?;
            }
            Input::Typed => app.is_behind_text = true,
            Input::Wake => app.clock.restart(),
            _ => {}
        }
        if let Some(mouse) = self.canvas.mouse(&input)
            && app.on_mouse(mouse).await?
        {
            return Ok(());
        }
        self.canvas.hear(input);
        Ok(())
    }

    fn news(&mut self, sleep: Option<f64>) -> Turn {
        let request = |command| match command {
            Command::Save | Command::AskWhereToSave => Some("download"),
            Command::Screenshot => Some("picture"),
            Command::AskForFile(Role::Body) => Some("pickBody"),
            Command::AskForFile(Role::Collider) => Some("pickCollider"),
            Command::Reset => Some("reload"),
            _ => None,
        };
        let player = self.app.player.as_ref();
        let text = player.map(|player| player.scene().text()).filter(|text| *text != self.text).map(String::from);
        text.iter().for_each(|text| self.text.clone_from(text));
        Turn {
            sleep,
            text,
            requests: self.app.for_host.drain(..).filter_map(request).collect(),
            cursor: match self.canvas.cursor {
                CursorIcon::Grabbing => "grabbing",
                CursorIcon::ResizeHorizontal => "ew-resize",
                CursorIcon::Text => "text",
                _ => "default",
            },
            time: player.map_or(0.0, |player| player.take.simulation.time()),
            is_paused: self.app.clock.paused,
            is_flat: player.is_some_and(|player| player.scene().world.is_flat()),
            shows_springs: self.app.views.springs,
        }
    }

    fn player(&mut self) -> Result<&mut Player> {
        self.app
            .player
            .as_mut()
            .ok_or_else(|| Error::Input("no scene has loaded; mend its text, or open another".into()))
    }

    /// The one that is running, unless its text has been edited since.
    pub fn scene(&mut self) -> Result<Scene> {
        if self.app.is_behind_text {
            return Err(Error::Input("the scene's text has not loaded; mend it, or wait for that".into()));
        }
        Ok(self.player()?.scene().clone())
    }

    /// The files that the running scene has read, each by the path that it has for it.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let Some(files @ Files::Bundled(bundle, _)) = self.app.player.as_ref().map(|it| &it.scene().files) else {
            return Vec::new();
        };
        bundle.asked().into_iter().filter_map(|path| files.read(&path).ok().map(|bytes| (path, bytes.into()))).collect()
    }

    /// What is shown, without the panel, as a PNG.
    pub async fn picture(&mut self) -> Result<Vec<u8>> {
        let views = self.app.views;
        let mut png = Cursor::new(Vec::new());
        let written = self.player()?.picture(views).await?.write_to(&mut png, image::ImageFormat::Png);
        written.map_err(|cause| Error::Output(format!("cannot make a PNG: {cause}; try a smaller window")))?;
        Ok(png.into_inner())
    }
}
