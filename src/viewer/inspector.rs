//! The controls for the scene's values: those of the selected thing, of the world and of the stage.

use egui::{ComboBox, Ui};
use glam::{DVec3, Vec3};
use serde_json::{Value as Json, json};

use super::clips;
use super::document::Document;
use super::player::Player;
use super::sliders::{self, Scale, row};
use super::theme::{self, faint};
use crate::def::{
    BodyDef, BodySetting, Color, Form, Kind, LARGEST, Look, MaterialField, PoseSetting, Preset, Shape, WorldSetting,
};
use crate::geometry::srgb_from_linear;
use crate::scene::{Edit, Item, Scene, Target, written};

/// A hand-written network may have any number of springs; the first few get a slider.
const MAX_SPRINGS: usize = 6;
const BULK_PRESETS: [Preset; 4] = [Preset::Jelly, Preset::Gummy, Preset::Rubber, Preset::Foam];
const SHEET_PRESETS: [Preset; 4] = [Preset::Cotton, Preset::Silk, Preset::Denim, Preset::Latex];
const ANIMATED: &str = "A track in the scene animates this value";

/// The rows of one table of the scene.
pub struct Inspector<'a> {
    player: &'a Player,
    /// As in [`Edit::Set`].
    owner: &'a str,
    edits: &'a mut Vec<Edit>,
}

impl<'a> Inspector<'a> {
    /// What the user changes goes to `edits`.
    pub fn new(player: &'a Player, owner: &'a str, edits: &'a mut Vec<Edit>) -> Self {
        Self { player, owner, edits }
    }

    fn scene(&self) -> &'a Scene {
        self.player.scene()
    }

    fn document(&self) -> &'a Document {
        &self.player.take.document
    }

    fn dimensions(&self) -> usize {
        self.scene().world.dimensions as usize
    }

    /// A row whose control gives a key's new value.
    fn key(&mut self, ui: &mut Ui, name: &str, key: &str, control: impl FnOnce(&mut Ui) -> Option<Json>) {
        let value = row(ui, name, self.document().is_changed(self.owner, key), control);
        self.edits.extend(value.map(|value| Edit::set(self.owner, key, value)));
    }

    fn slider(&mut self, ui: &mut Ui, name: &str, key: &str, scale: &Scale, value: f64) {
        self.key(ui, name, key, |ui| sliders::slider(ui, scale, value).map(Json::from));
    }

    /// `color` is in sRGB.
    fn color(&mut self, ui: &mut Ui, name: &str, key: &str, color: Vec3) {
        let (is_given, mut resets) = (self.scene().written(self.owner, key).is_some(), false);
        self.key(ui, name, key, |ui| {
            let before = color.to_array().map(|channel| (255.0 * channel).round() as u8);
            let mut channels = before;
            ui.color_edit_button_srgb(&mut channels);
            resets = is_given && ui.small_button("Default").clicked();
            let [r, g, b] = channels;
            (channels != before).then(|| json!(Color::from_hex(u32::from_be_bytes([0, r, g, b]))))
        });
        self.edits.extend(resets.then(|| Edit::Set { owner: self.owner.into(), key: key.into(), value: None }));
    }

    /// A value that a track could animate. If one does, it is shown as it is now, and cannot be changed.
    fn target(&mut self, ui: &mut Ui, target: Target, key: &str) {
        let scene = self.scene();
        let on_file = self.document().on_file();
        let usual = on_file.target(&scene.path(target)).map_or(scene.value(target), |target| on_file.value(target));
        let Some((name, scale)) = scale_of(target, usual.x) else { return };
        let track = scene.track(target);
        let value = track.map_or(scene.value(target), |track| track.at(self.player.take.simulation.time()));
        let (form, axes) = (target.form(), if let Form::Vector(_) = target.form() { self.dimensions() } else { 1 });
        let shown = ui.add_enabled_ui(track.is_none(), |ui| {
            let value =
                |ui: &mut Ui| Some(written(form, scene.world.is_flat(), sliders::sliders(ui, &scale, value, 0..axes)?));
            self.key(ui, &name, key, value);
        });
        shown.response.on_disabled_hover_text(ANIMATED);
    }

    pub fn world(&mut self, ui: &mut Ui) {
        for setting in [WorldSetting::Gravity, WorldSetting::Wind, WorldSetting::AirDensity] {
            self.target(ui, Target::World(setting), setting.key());
        }
    }

    pub fn stage(&mut self, ui: &mut Ui) {
        let stage = &self.scene().stage;
        let usual = Vec3::from([theme::EMPTY.r, theme::EMPTY.g, theme::EMPTY.b].map(|channel| channel as f32));
        self.color(ui, "Background", "background", stage.background.map_or(usual, |color| color.0));
        if self.scene().world.is_flat() {
            return;
        }
        // Of the place that the light comes from, degrees.
        let from = -stage.light_direction.normalize();
        let [bearing, height] = [from.x.atan2(from.z), from.y.asin()].map(|angle| angle.to_degrees().round());
        let direction = |bearing: f64, height: f64| {
            let ((east, south), (up, level)) = (bearing.to_radians().sin_cos(), height.to_radians().sin_cos());
            json!(((DVec3::new(east * level, up, south * level) * -1e4).round() / 1e4).to_array())
        };
        if stage.environment.is_some() {
            self.slider(
                ui,
                "Panorama",
                "environment_rotation",
                &Scale::even("°", -180.0..=180.0).whole(),
                stage.environment_rotation,
            );
        } else {
            self.key(ui, "Light bearing", "light_direction", |ui| {
                Some(direction(sliders::slider(ui, &Scale::even("°", -180.0..=180.0).whole(), bearing)?, height))
            });
            self.key(ui, "Light height", "light_direction", |ui| {
                Some(direction(bearing, sliders::slider(ui, &Scale::even("°", 0.0..=89.0).whole(), height)?))
            });
        }
        self.color(ui, "Light colour", "light_color", stage.light_color.0);
        self.slider(ui, "Light intensity", "light_intensity", &Scale::even("×", 0.0..=3.0), stage.light_intensity);
        self.slider(ui, "Ambient", "ambient", &Scale::even("×", 0.0..=3.0), stage.ambient);
    }

    /// What a thing is made of, and how it slides.
    pub fn physics(&mut self, ui: &mut Ui, item: Item) {
        let scene = self.scene();
        let (friction, restitution) = match item {
            Item::Body(entry) => {
                let def = &scene.bodies[entry];
                self.material(ui, entry);
                (def.contact.friction, def.is_rigid().then_some(def.restitution))
            }
            Item::Collider(entry) => {
                let def = &scene.colliders[entry];
                self.playback(ui);
                let bounces = def.character.is_none() && scene.bodies.iter().any(|body| body.is_rigid());
                (def.contact.friction, bounces.then_some(def.restitution))
            }
        };
        self.slider(ui, "Friction", "friction", &Scale::even("", 0.0..=2.0), friction);
        if let Some(restitution) = restitution {
            self.slider(ui, "Restitution", "restitution", &Scale::even("", 0.0..=1.0), restitution);
        }
    }

    /// Only a character has these rows.
    fn playback(&mut self, ui: &mut Ui) {
        let collider = self.player.take.simulation.cooked().collider_called(self.owner);
        let Some(character) = collider.and_then(|it| it.new.cooked.character.as_ref()) else { return };
        let rig = &character.rig;
        if rig.clips.is_empty() {
            return;
        }
        self.key(ui, "Clip", "clip", |ui| {
            let chosen = clips::choose(ui, &rig.clip_titles(), character.playback.clip)?;
            let name = &rig.clips[chosen].name;
            let is_its_own = !name.is_empty() && rig.clips.iter().filter(|clip| clip.name == *name).count() == 1;
            Some(if is_its_own { json!(name) } else { json!(chosen) })
        });
        self.slider(ui, "Speed", "speed", &Scale::even("×", 0.0..=3.0).costly(), character.def.speed);
    }

    fn material(&mut self, ui: &mut Ui, entry: usize) {
        let def = &self.scene().bodies[entry];
        if let Some(mass) = def.mass {
            return self.slider(ui, "Mass", "mass", &Scale::wide("kg", 1e-3..=1e4).costly(), mass);
        }
        if def.has_material() && !def.is_rigid() {
            self.preset(ui, def);
        }
        for setting in BodySetting::all(def) {
            if !matches!(setting, BodySetting::Pin(..) | BodySetting::SpringLength(MAX_SPRINGS..)) {
                self.target(ui, Target::Body(entry, setting), &setting.key());
            }
        }
    }

    /// Choosing one drops the values that replaced those of the last.
    fn preset(&mut self, ui: &mut Ui, def: &BodyDef) {
        let name = |preset: Preset| json!(preset).as_str().unwrap_or_default().to_owned();
        let is_sheet = def.kind().material_fields() == MaterialField::SHEET;
        self.key(ui, "Preset", "material", |ui| {
            let list = ComboBox::from_id_salt("preset").width(ui.available_width()).selected_text(name(def.preset()));
            let chosen = list.show_ui(ui, |ui| {
                let presets = if is_sheet { SHEET_PRESETS } else { BULK_PRESETS };
                let clicked =
                    presets.map(|it| ui.selectable_label(it == def.preset(), name(it)).clicked().then_some(it));
                clicked.into_iter().flatten().next()
            });
            Some(json!(chosen.inner??))
        });
    }

    /// Where a thing starts, how large it is, and how finely it is cut.
    pub fn placement(&mut self, ui: &mut Ui, item: Item) {
        let (scene, axes) = (self.scene(), self.dimensions());
        let placement = scene.placement(item);
        let obstacle = |part| match item {
            Item::Collider(entry) if scene.track(Target::Collider(entry, part)).is_some() => Some(ANIMATED),
            _ => scene.obstacle_to_turning(item).filter(|_| part == PoseSetting::Rotation),
        };
        let target = self.player.camera.target.abs().max_element();
        let reach = target + 2.0 * self.player.camera.half_view(1.0).y;
        let rows = [
            ("Position, m", PoseSetting::Position, placement.position, Scale::even("", -reach..=reach), 0..axes),
            (
                "Rotation, °",
                PoseSetting::Rotation,
                placement.rotation,
                Scale::even("", -180.0..=180.0),
                if axes == 2 { 2..3 } else { 0..3 },
            ),
        ];
        for (name, part, value, scale, axes) in rows {
            let is_changed = self.document().is_changed(self.owner, part.key());
            let control = |ui: &mut Ui| row(ui, name, is_changed, |ui| sliders::sliders(ui, &scale, value, axes));
            let shown = ui.add_enabled_ui(obstacle(part).is_none(), control);
            shown.response.on_disabled_hover_text(obstacle(part).unwrap_or_default());
            self.edits.extend(shown.inner.map(|value| {
                let (position, rotation) = match part {
                    PoseSetting::Position => (value, placement.rotation),
                    PoseSetting::Rotation => (placement.position, value),
                };
                Edit::Place { name: self.owner.into(), position, rotation }
            }));
        }
        let lengths = |unit| Scale::wide(unit, 0.01..=100.0).costly();
        match (&placement.shape, placement.size) {
            (_, Some(size)) => self.slider(ui, "Size", "size", &lengths("m"), size),
            (Shape::Box(sides), None) => self.key(ui, "Sides, m", "shape.box", |ui| {
                Some(written(Form::Vector(LARGEST), axes == 2, sliders::sliders(ui, &lengths(""), *sides, 0..axes)?))
            }),
            (Shape::Rope(rope), None) if rope.points.is_empty() => {
                self.slider(ui, "Length", "shape.rope.length", &lengths("m"), rope.length);
            }
            (Shape::Blob(blob), None) => self.slider(ui, "Radius", "shape.blob.radius", &lengths("m"), blob.radius),
            (Shape::Plane | Shape::Rope(_) | Shape::Scaffold(_), None) => {}
            _ if placement.scale == DVec3::splat(placement.scale.x) => {
                self.slider(ui, "Scale", "scale", &lengths("×"), placement.scale.x);
            }
            _ => self.key(ui, "Scale", "scale", |ui| {
                Some(written(
                    Form::Vector(LARGEST),
                    axes == 2,
                    sliders::sliders(ui, &lengths(""), placement.scale, 0..axes)?,
                ))
            }),
        }
        if let Item::Body(entry) = item {
            self.resolution(ui, &scene.bodies[entry]);
        }
    }

    fn resolution(&mut self, ui: &mut Ui, def: &BodyDef) {
        let cooked = self.player.take.simulation.cooked().body_called(&def.name).map(|body| &body.new.cooked.shape);
        let Some(shape) = cooked.filter(|_| def.has_material() && !matches!(def.kind(), Kind::Blob | Kind::Rigid))
        else {
            return;
        };
        // Where the scene gives none, the one that was chosen for it is told from the spacing.
        let (low, high) = shape.mesh.bounds();
        let cells = def.resolution.map_or(((high - low).max_element() / f64::from(shape.spacing)).round(), f64::from);
        self.slider(ui, "Resolution", "resolution", &Scale::wide("cells", 1.0..=64.0).whole().costly(), cells);
    }

    pub fn look(&mut self, ui: &mut Ui, item: Item) {
        let (scene, simulation) = (self.scene(), &self.player.take.simulation);
        let look = match item {
            Item::Body(entry) => {
                let id = simulation.cooked().body_called(self.owner).map(|body| body.new.id);
                Look::of_body(&scene.bodies[entry], id.unwrap_or_default())
            }
            Item::Collider(entry) => Look::of_collider(&scene.colliders[entry], scene.world.is_flat()),
        };
        self.color(ui, "Colour", "color", srgb_from_linear(look.color));
        if scene.world.is_flat() {
            ui.label(faint("A flat scene has no light."));
            return;
        }
        for (name, key, value) in [
            ("Roughness", "roughness", look.roughness),
            ("Sheen", "sheen", look.sheen),
            ("Translucency", "translucency", look.translucency),
        ] {
            self.slider(ui, name, key, &Scale::even("", 0.0..=1.0), value.into());
        }
    }
}

/// A target's name and slider. `usual` is the value in the file. Poses have none.
fn scale_of(target: Target, usual: f64) -> Option<(String, Scale)> {
    use {BodySetting::*, MaterialField::*, WorldSetting::*};
    let (name, scale) = match target {
        Target::World(Gravity) => ("Gravity, m/s²", Scale::even("", -25.0..=25.0)),
        Target::World(Wind) => ("Wind, m/s", Scale::even("", -20.0..=20.0)),
        Target::World(AirDensity) => ("Air density", Scale::wide("kg/m³", 0.0..=1000.0)),
        Target::Body(_, Material(Young)) => ("Young's mod.", Scale::wide("Pa", 1e2..=1e7)),
        Target::Body(_, Material(Poisson)) => ("Poisson's ratio", Scale::even("", 0.0..=0.49)),
        Target::Body(_, Material(Density)) => ("Density", Scale::wide("kg/m³", 10.0..=1e4)),
        Target::Body(_, Material(StretchStiffness)) => ("Stretch", Scale::wide("N/m", 1.0..=2e4)),
        Target::Body(_, Material(BendStiffness)) => ("Bend", Scale::wide("N·m", 1e-7..=1.0)),
        Target::Body(_, Material(AreaDensity)) => ("Area density", Scale::wide("kg/m²", 0.01..=10.0)),
        Target::Body(_, Material(DampingRatio)) => ("Damping ratio", Scale::even("", 0.0..=1.0)),
        Target::Body(_, Inflation) => ("Inflation", Scale::even("×", 0.05..=4.0)),
        Target::Body(_, Pressure) => ("Pressure", Scale::wide("Pa", 0.0..=2e4)),
        Target::Body(_, BlowerFlow) => ("Blower flow", Scale::even("m³/s", 0.0..=(3.0 * usual).max(0.1))),
        Target::Body(_, BlowerPressure) => ("Top pressure", Scale::wide("Pa", 1.0..=2e4)),
        Target::Body(_, Firmness) => ("Firmness", Scale::even("", 0.0..=1.0)),
        Target::Body(_, SpringLength(spring)) => {
            return Some((format!("Spring {spring}"), Scale::even("m", 0.1 * usual..=(2.0 * usual).max(0.01))));
        }
        _ => return None,
    };
    Some((name.into(), scale))
}
