//! A scene that is loaded: its simulation, its picture, and what the user has done to both.

use glam::DVec3;

use super::Source;
use super::history::History;
use super::notices;
use super::tuning::Tuning;
use crate::def::BodyId;
use crate::render::{Camera, Renderer, Span};
use crate::scene::{Scene, SceneBody, gallery};
use crate::simulation::{Detail, Simulation};
use crate::{Error, Result};

const MAX_WARNINGS: usize = 50;
/// The usual shape of a picture.
const WIDE: f64 = 16.0 / 9.0;

pub struct Player {
    pub source: Source,
    pub simulation: Simulation,
    pub renderer: Renderer,
    pub camera: Camera,
    /// The pixels of the window that the panel leaves to the scene.
    pub view_size: [u32; 2],
    /// The body whose plots are shown, and whose table's sliders are.
    pub selected: BodyId,
    pub tuning: Tuning,
    pub history: History,
    pub warnings: Vec<String>,
}

impl Player {
    pub fn new(source: Source, loaded: (Simulation, Renderer), view_size: [u32; 2]) -> Self {
        let (mut simulation, renderer) = loaded;
        simulation.watch_figures();
        let mut player = Self {
            source,
            camera: Camera::for_scene(&simulation, aspect(view_size)),
            view_size,
            selected: BodyId::default(),
            tuning: Tuning::new(simulation.scene()),
            history: History::default(),
            warnings: Vec::new(),
            simulation,
            renderer,
        };
        player.warn(player.simulation.cooked().warnings.clone());
        player
    }

    pub fn scene(&self) -> &Scene {
        self.simulation.scene()
    }

    /// It need not be in the world now.
    pub fn selection(&self) -> Option<&SceneBody> {
        self.simulation.cooked().bodies.get(self.selected.0 as usize)
    }

    pub fn aspect(&self) -> f64 {
        aspect(self.view_size)
    }

    /// Gives the scene `view_size` of a window this wide. A scene that places its own camera was
    /// composed for a whole picture, so its view widens by what the panel would cut off.
    pub fn fit(&mut self, view_size: [u32; 2], window_width: u32) {
        self.view_size = view_size;
        let placed = &self.scene().camera;
        let is_placed = if self.camera.height.is_some() { placed.height.is_some() } else { placed.position.is_some() };
        let covered = f64::from(window_width) / f64::from(view_size[0]);
        self.camera.widening = if is_placed { covered.min(WIDE / self.aspect()).clamp(1.0, 1.4) } else { 1.0 };
    }

    /// Carries the view and the tuning over a reload. An edit to `[camera]` itself does apply.
    pub fn inherit(&mut self, earlier: &Self) {
        let keys = |scene: &Scene| {
            let camera = &scene.camera;
            (camera.position, camera.target, camera.height, camera.follow.clone(), scene.world.dimensions)
        };
        if keys(self.scene()) == keys(&earlier.tuning.on_file) {
            let kept = earlier.starting_camera();
            self.camera.position = kept.position;
            self.camera.target = kept.target;
            self.camera.height = kept.height;
        }
        let selected = earlier.selection().and_then(|body| self.simulation.cooked().body_called(&body.new.name));
        self.selected = selected.map(|body| body.new.id).unwrap_or_default();
        self.tuning.inherit(&mut self.simulation, &earlier.tuning);
    }

    /// Gathers what the finished steps brought. The camera waits while a body is held, or following
    /// the body would move the hand that moves it.
    pub fn collect(&mut self, is_grabbing: bool) -> Result<()> {
        self.simulation.poll()?;
        self.history.add_events(self.simulation.take_events());
        let warnings = self.simulation.take_warnings();
        self.warn(warnings);
        let state = self.simulation.latest();
        if let Some(state) = state {
            self.history.record(state);
        }
        let scene = self.simulation.scene();
        self.camera.advance(scene, self.simulation.time(), state.filter(|_| !is_grabbing));
        Ok(())
    }

    /// Starts again from time 0, with the tuned values.
    pub fn reset(&mut self) -> Result<()> {
        self.simulation.reset()?;
        self.camera = self.starting_camera();
        self.history = History::default();
        self.warnings.clone_from(&self.simulation.cooked().warnings);
        Ok(())
    }

    pub fn frame_bodies(&mut self) -> Result<()> {
        let state = self.simulation.read(Detail::Summary)?;
        let boxes = state.bodies.iter().map(|body| body.bounds);
        let finite = boxes.filter(|(min, max)| min.is_finite() && max.is_finite());
        let points: Vec<DVec3> =
            finite.flat_map(|(min, max)| Span::of(&[min, max]).grown(0.1 * min.distance(max)).corners()).collect();
        if !points.is_empty() {
            self.camera.frame(&points, self.aspect());
        }
        Ok(())
    }

    pub fn use_scene_camera(&mut self) -> Result<()> {
        let widening = self.camera.widening;
        self.camera = Camera::for_scene(&self.simulation, self.aspect());
        self.camera.widening = widening;
        self.camera.update(&mut self.simulation)
    }

    pub fn save(&mut self) -> Result<()> {
        if self.scene().path_on_disk.is_none() {
            return Err(Error::Output(self.no_file_hint()));
        }
        let saved = self.tuning.save(&self.starting_camera())?;
        // An override would hide the value that has just been saved under its key.
        if let Source::Named(_, overrides) = &mut self.source {
            overrides.retain(|text| {
                let target = text.split_once('=').map(|(key, _)| self.tuning.on_file.target(key.trim()));
                !matches!(target, Some(Ok(target)) if saved.contains(&target))
            });
        }
        self.tuning.on_file = self.source.read()?;
        Ok(())
    }

    /// Why there is nothing to save into, and what to do about it.
    pub fn no_file_hint(&self) -> String {
        match gallery::find(&self.source.name()) {
            Ok(example) => {
                format!("This scene is built in. `wobble new {}` writes a copy that you can save into.", example.name)
            }
            Err(_) => "A bare mesh has no scene file. `wobble new staircase` writes one that \
                       you can put the mesh in."
                .into(),
        }
    }

    /// The view with tracks and following wound back to time 0.
    fn starting_camera(&self) -> Camera {
        let mut camera = self.camera.clone();
        camera.advance(self.scene(), 0.0, None);
        camera
    }

    fn warn(&mut self, warnings: Vec<String>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                notices::print(format_args!("warning: {warning}"));
                self.warnings.push(warning);
            }
        }
        self.warnings.drain(..self.warnings.len().saturating_sub(MAX_WARNINGS));
    }
}

fn aspect([width, height]: [u32; 2]) -> f64 {
    f64::from(width) / f64::from(height)
}
