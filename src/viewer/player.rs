//! A scene that is loaded: its run, its picture, and what is selected in it.

use std::path::Path;
use std::time::Duration;

use glam::{DVec2, DVec3};

use super::Source;
use super::catalog::Addition;
use super::document::Document;
use super::movable::Movable;
use super::navigation::Viewport;
use super::notices;
use super::take::Take;
use super::theme::IN_BROWSER;
use crate::Result;
use crate::render::{Camera, Offscreen, Renderer, Span, Views};
use crate::scene::{Edit, Item, Scene, Target};
use crate::simulation::{Detail, Travel};
use crate::world::When;

const MAX_WARNINGS: usize = 50;
/// The usual shape of a picture.
const WIDE: f64 = 16.0 / 9.0;
/// A page shows at least as much to the sides as a picture of this shape, where a scene's action is.
const NARROWEST: f64 = 1.45;
/// A replay stops for a picture after this long, so that the window stays alive.
const REPLAY_TIME: Duration = Duration::from_millis(250);

pub struct Player {
    pub source: Source,
    pub take: Take,
    pub renderer: Renderer,
    pub camera: Camera,
    /// The pixels of the window that the panel leaves to the scene.
    pub view_size: [u32; 2],
    pub pixels_per_point: f64,
    /// The name of the body or collider, or of the copy of one, that the panel shows.
    selected: Option<String>,
    /// Whether the user chose that. Only then does it get a gizmo.
    is_picked: bool,
    /// What has the gizmo in the last picture.
    pub movable: Option<Movable>,
    pub warnings: Vec<String>,
}

impl Player {
    pub fn new(source: Source, take: Take, renderer: Renderer, view_size: [u32; 2]) -> Self {
        let mut player = Self {
            source,
            camera: Camera::for_scene(&take.simulation, aspect(view_size)),
            view_size,
            pixels_per_point: 1.0,
            selected: None,
            is_picked: false,
            movable: None,
            warnings: Vec::new(),
            take,
            renderer,
        };
        player.warn(player.scene_warnings());
        player
    }

    /// As the user has made it. A picture of the past may be of an earlier one.
    pub fn scene(&self) -> &Scene {
        self.take.document.scene()
    }

    /// With its table. Until something is picked, it is the first body. It need not be in the world now.
    pub fn selection(&self) -> Option<(&str, Item)> {
        let bodies = &self.take.simulation.cooked().bodies;
        let characters = self.scene().colliders.iter().filter(|it| it.character.is_some()).map(|it| &it.name);
        let mut names = self.selected.iter().chain(bodies.iter().map(|body| &body.new.name)).chain(characters);
        names.find_map(|name| Some((name.as_str(), self.scene().item(name)?)))
    }

    /// The same, if the user chose it.
    pub fn picked(&self) -> Option<(&str, Item)> {
        self.selection().filter(|(name, _)| self.is_picked && self.selected.as_deref() == Some(name))
    }

    /// Selects a thing, and gives it the gizmo. Picking nothing takes that away, and leaves the panel as it is.
    pub fn pick(&mut self, name: Option<String>) {
        let is_picked = name.is_some();
        name.into_iter().for_each(|name| self.select(name));
        self.is_picked = is_picked;
    }

    /// Shows a thing in the panel. Of a repeated table's copies, that is the first that is in the world.
    pub fn select(&mut self, name: String) {
        self.is_picked = false;
        let simulation = &self.take.simulation;
        let item = simulation.scene().item(&name).filter(|item| simulation.scene().name_of(*item) == name);
        let copies = simulation.cooked().bodies.iter().filter(|body| item == Some(Item::Body(body.entry)));
        let shown = copies.min_by_key(|body| simulation.world().body(body.new.id).is_none());
        self.selected = Some(shown.map_or(name, |body| body.new.name.clone()));
    }

    /// Finds what has the gizmo now. In a pause it may wait for the GPU.
    pub async fn place_gizmo(&mut self, is_paused: bool) -> Result<()> {
        self.movable = match self.picked().map(|(name, _)| name.to_owned()) {
            Some(name) => Movable::called(&name, &mut self.take.simulation, is_paused).await?,
            None => None,
        };
        Ok(())
    }

    pub fn aspect(&self) -> f64 {
        aspect(self.view_size)
    }

    pub fn viewport(&self) -> Viewport<'_> {
        Viewport { camera: &self.camera, size: DVec2::from(self.view_size.map(f64::from)) / self.pixels_per_point }
    }

    /// Gives the scene `view_size` of a window this wide. A scene that places its own camera was
    /// composed for a whole picture, so its view widens by what the panel would cut off. On a page, the
    /// editor or an upright phone cuts off more.
    pub fn fit(&mut self, view_size: [u32; 2], window_width: u32) {
        self.view_size = view_size;
        let placed = &self.scene().camera;
        let is_placed = if self.camera.height.is_some() { placed.height.is_some() } else { placed.position.is_some() };
        let covered = f64::from(window_width) / f64::from(view_size[0]);
        let widening = match IN_BROWSER {
            true => (NARROWEST / self.aspect()).max(1.0),
            false => covered.min(WIDE / self.aspect()).clamp(1.0, 1.4),
        };
        self.camera.widening = if is_placed { widening } else { 1.0 };
    }

    /// Carries the view and the selection over a reload. An edit to `[camera]` itself does apply.
    pub fn inherit(&mut self, earlier: &Self) {
        let keys = |player: &Self| {
            let Scene { camera, world, .. } = player.take.document.on_file();
            (camera.position, camera.target, camera.height, camera.follow.clone(), world.dimensions)
        };
        if keys(self) == keys(earlier) {
            let kept = earlier.starting_camera();
            self.camera.position = kept.position;
            self.camera.target = kept.target;
            self.camera.height = kept.height;
        }
        self.selected.clone_from(&earlier.selected);
        self.is_picked = earlier.is_picked;
    }

    /// Gathers what the finished steps brought. The camera waits while something is held, or following
    /// a body would move the hand that moves it.
    pub async fn collect(&mut self, is_holding: bool) -> Result<()> {
        self.take.collect().await?;
        let warnings = self.take.simulation.take_warnings();
        self.warn(warnings);
        self.camera.advance(&self.take.simulation, !is_holding);
        Ok(())
    }

    /// Makes the frame that is shown the present. See [`Take::carry_on`].
    pub async fn carry_on(&mut self) -> Result<()> {
        let was_rewound = self.take.timeline.is_rewound(&self.take.simulation);
        self.take.carry_on().await?;
        if was_rewound {
            self.camera.revise(self.take.simulation.cooked());
        }
        Ok(())
    }

    /// Goes some of the way to the frame that is sought.
    pub async fn replay(&mut self) -> Result<()> {
        self.take.replay(REPLAY_TIME).await?;
        self.camera.revise(self.take.simulation.cooked());
        self.camera = self.starting_camera();
        self.camera.update(&mut self.take.simulation).await
    }

    /// See [`Take::change`].
    pub async fn change(
        &mut self,
        change: impl FnOnce(&mut Document) -> Result<()>,
        travel: Travel,
        is_paused: bool,
    ) -> Result<()> {
        self.take.change(change, travel, is_paused).await?;
        self.camera.revise(self.take.simulation.cooked());
        // They are not printed, since a drag would print new figures in every frame.
        self.warnings = self.scene_warnings();
        Ok(())
    }

    /// Adds a thing, and picks it.
    pub async fn add(&mut self, addition: &Addition, is_paused: bool) -> Result<()> {
        let (name, edit) = addition.edit(self.take.document.scene(), &mut self.take.simulation, &self.camera).await?;
        self.change(|document| document.edit(edit), Travel::Jump, is_paused).await?;
        self.pick(Some(name));
        Ok(())
    }

    /// Starts again from time 0, with the edits.
    pub async fn reset(&mut self) -> Result<()> {
        self.take.reset().await?;
        self.camera.revise(self.take.simulation.cooked());
        self.camera = self.starting_camera();
        self.warnings = self.scene_warnings();
        Ok(())
    }

    pub async fn frame_bodies(&mut self) -> Result<()> {
        let state = self.take.simulation.read_async(Detail::Summary).await?;
        let world = self.take.simulation.world();
        let characters = world
            .characters()
            .filter_map(|(collider, _)| collider.bounds(world.collider_pose(collider.id, When::Next)));
        let boxes = state.bodies.iter().map(|body| body.bounds).chain(characters);
        let finite = boxes.filter(|(min, max)| min.is_finite() && max.is_finite());
        let points: Vec<DVec3> =
            finite.flat_map(|(min, max)| Span::of(&[min, max]).grown(0.1 * min.distance(max)).corners()).collect();
        if !points.is_empty() {
            self.camera.frame(&points, self.aspect());
        }
        Ok(())
    }

    pub async fn use_scene_camera(&mut self) -> Result<()> {
        let widening = self.camera.widening;
        self.camera = Camera::for_scene(&self.take.simulation, self.aspect());
        self.camera.widening = widening;
        self.camera.update(&mut self.take.simulation).await
    }

    /// What is shown, without the panel.
    pub async fn picture(&mut self, views: Views) -> Result<image::RgbaImage> {
        let mut offscreen = Offscreen::new(&self.take.simulation, self.view_size).await?;
        offscreen.picture(&mut self.take.simulation, &self.camera, views).await
    }

    /// Writes the scene and the camera into its file, or into a new one.
    pub fn save(&mut self, new_path: Option<&Path>) -> Result<()> {
        let view = self.view_edits();
        let document = &mut self.take.document;
        document.save(&view, new_path)?;
        // An override that the file has taken in would hide a later change to it.
        if let Some(path) = document.path() {
            self.source = Source::Named(path.into(), document.on_file().overrides());
        }
        Ok(())
    }

    /// Prints the edits that are about to be lost. A value is in the form that brings it back.
    pub fn report_unsaved(&self) {
        let Some(edits) = self.take.document.unsaved_edits() else {
            return notices::print(format_args!("not saved: what was undone or edited since the last save"));
        };
        for edit in edits {
            let text = match edit {
                Edit::Set { value: Some(_), .. } => format!("--set '{}'", edit.to_string().replace('\'', r"'\''")),
                _ => edit.to_string(),
            };
            notices::print(format_args!("not saved: {text}"));
        }
    }

    /// What makes the present view the one to start with. Tracks keep what they animate.
    pub fn view_edits(&self) -> Vec<Edit> {
        let camera = self.starting_camera();
        // Four digits of the view's size: finer than a pixel, and short enough to read.
        let digits = 10f64.powf(3.0 - camera.half_view(1.0).y.log10().floor());
        let tidy = |value: DVec3| (value * digits).round() / digits;
        let distance = match camera.height {
            Some(height) => (Target::CameraHeight, DVec3::X * height),
            None => (Target::CameraPosition, camera.position),
        };
        let view = [distance, (Target::CameraTarget, camera.target)];
        let still = view.into_iter().filter(|(target, _)| self.scene().track(*target).is_none());
        still.map(|(target, value)| self.scene().setting(target, tidy(value))).collect()
    }

    /// The view with tracks and following wound back to time 0.
    fn starting_camera(&self) -> Camera {
        let mut camera = self.camera.clone();
        camera.rewind(self.scene());
        camera
    }

    /// That a stage has no body on it yet is no news to someone who is building on it.
    fn scene_warnings(&self) -> Vec<String> {
        let is_bare =
            self.scene().bodies.is_empty() && (self.take.document.is_unsaved() || self.take.document.path().is_none());
        if is_bare { Vec::new() } else { self.take.simulation.cooked().warnings.clone() }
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
