//! What a scene file holds, once it has been read.

use std::fmt::Display;
use std::path::PathBuf;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::cut::Cut;
use super::entry::{AttachmentEntry, Entry, Item, Picked, pick};
use super::path;
use super::probe::Probe;
use super::source::Source;
use super::target::Target;
use super::track::Track;
use super::view::{Camera, Stage};
use crate::def::{BodyDef, BodySetting, Checked, ColliderDef, Fault, PoseSetting, SkinDef, WorldDef, WorldSetting};
use crate::geometry::Files;
use crate::world::Subject;
use crate::{Error, Result};

/// The description of a scene: its bodies, colliders and settings, checked and ready to simulate.
///
/// It is written in TOML, in a file or a string, and any value can then be changed by its path.
///
/// ```
/// let mut scene = wobble::Scene::parse(
///     r#"
///     [[body]]
///     name = "cube"
///     shape = { box = [0.2, 0.2, 0.2] }
///     material = "jelly"
///     "#,
/// )?;
/// scene.set("cube.material.young", "20e3")?;
/// # Ok::<(), wobble::Error>(())
/// ```
#[derive(Clone)]
pub struct Scene {
    pub(crate) world: WorldDef,
    pub(crate) camera: Camera,
    pub(crate) stage: Stage,
    pub(crate) bodies: Vec<Entry<BodyDef>>,
    /// The characters come last.
    pub(crate) colliders: Vec<Entry<ColliderDef>>,
    pub(crate) skins: Vec<SkinDef>,
    pub(crate) attachments: Vec<AttachmentEntry>,
    pub(crate) cuts: Vec<Cut>,
    pub(crate) probes: Vec<Probe>,
    pub(crate) tracks: Vec<Track>,
    /// The place among those of each target's track.
    pub(super) track_places: FxHashMap<Target, usize>,
    /// Reads the meshes and fonts that the scene names.
    pub(crate) files: Files,
    /// Without the `warning: ` in front.
    pub(crate) warnings: Vec<String>,
    /// The scene file; `None` for text, an example or a bare mesh.
    pub(crate) path_on_disk: Option<PathBuf>,
    pub(super) source: Source,
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene").field("name", &self.name()).finish_non_exhaustive()
    }
}

impl Scene {
    /// What messages call the scene: its path, or the name of an example.
    pub(crate) fn name(&self) -> &str {
        self.source.name()
    }

    /// An error that shows the file, line and key. `key` goes by index, as in `body.0.pin.1`; if
    /// the file does not have it, the line is that of its nearest ancestor.
    pub(crate) fn error(&self, key: &str, message: impl Display) -> Error {
        self.source.error(key, message)
    }

    /// The error for a fault of the table at `key`.
    pub(crate) fn blame(&self, key: impl Display, fault: Fault) -> Error {
        let fault = fault.under(key);
        self.error(&fault.key, fault.message)
    }

    /// One line that gives the file, line and key of a doubt about the table at `key`.
    pub(crate) fn warning(&self, key: impl Display, doubt: Fault) -> String {
        let doubt = doubt.under(key);
        self.source.headline(&doubt.key, doubt.message)
    }

    pub(super) fn pick_body(&self, name: &str) -> Option<Picked> {
        pick(&self.bodies, name, |table| self.source.names().place_in("body", table))
    }

    pub(super) fn pick_collider(&self, name: &str) -> Option<Picked> {
        let names = self.source.names();
        let character = |table: &str| Some(self.first_character() + names.place_in("character", table)?);
        pick(&self.colliders, name, |table| names.place_in("collider", table).or_else(|| character(table)))
    }

    /// Its place among the colliders, or their number.
    pub(super) fn first_character(&self) -> usize {
        self.colliders.partition_point(|collider| collider.character.is_none())
    }

    /// Where a table stands in the file, by index: `body.0`.
    pub(crate) fn key_of_item(&self, item: Item) -> String {
        match item {
            Item::Body(entry) => format!("body.{entry}"),
            Item::Collider(entry) if entry < self.first_character() => format!("collider.{entry}"),
            Item::Collider(entry) => format!("character.{}", entry - self.first_character()),
        }
    }

    /// The same for a value: `body.0.material.young`.
    pub(super) fn key_of_target(&self, target: Target) -> String {
        match target {
            Target::World(setting) => format!("world.{}", setting.key()),
            Target::Body(body, setting) => format!("body.{body}.{}", setting.key()),
            Target::Collider(entry, setting) => {
                format!("{}.{}", self.key_of_item(Item::Collider(entry)), setting.key())
            }
            Target::CameraPosition => "camera.position".into(),
            Target::CameraTarget => "camera.target".into(),
            Target::CameraFov => "camera.fov".into(),
            Target::CameraHeight => "camera.height".into(),
        }
    }

    /// The table of the body or collider, or of the copy of one, that has this name.
    pub(crate) fn item(&self, name: &str) -> Option<Item> {
        let body = self.pick_body(name).map(|picked| Item::Body(picked.entry));
        body.or_else(|| Some(Item::Collider(self.pick_collider(name)?.entry)))
    }

    pub(crate) fn name_of(&self, item: Item) -> &str {
        match item {
            Item::Body(entry) => &self.bodies[entry].name,
            Item::Collider(entry) => &self.colliders[entry].name,
        }
    }

    /// The length of its text, in bytes.
    pub(crate) fn text_length(&self) -> usize {
        self.source.text().len()
    }

    /// What a probe records of the body in the table at `entry`.
    pub(super) fn subject_of(&self, probe: &Probe, entry: usize) -> Checked<Subject> {
        let called = |list: &str, name: &str| self.source.names().place_in(&format!("body.{entry}.{list}"), name);
        probe.subject(&self.bodies[entry], called)
    }

    /// The body, or the copies of one, that the value at `key` names.
    pub(super) fn find_bodies(&self, key: &str, name: &str) -> Checked<Picked> {
        let names = self.bodies.iter().map(|body| body.name.as_str());
        self.pick_body(name).ok_or_else(|| Fault::unknown(key, "body", name, names))
    }

    /// Whether a table, a pin or a spring has this name.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.source.names().key_of(name).is_some()
    }

    /// The track that drives this value, if one does.
    pub(crate) fn track(&self, target: Target) -> Option<&Track> {
        self.track_places.get(&target).map(|&place| &self.tracks[place])
    }

    /// The target that a path such as `"plate.position"` names.
    pub(crate) fn target(&self, path: &str) -> Result<Target> {
        self.find_target(path).map_err(Error::Input)
    }

    pub(super) fn find_target(&self, text: &str) -> Result<Target, String> {
        use Target::*;
        let steps = path::resolve(self.source.tree(), self.source.names(), text)?;
        let index = steps.get(1).and_then(|step| step.parse::<usize>().ok());
        let key = steps.join(".");
        let is_meant = |target: &Target| self.key_of_target(*target) == key;
        // A body can have thousands of pins and springs, so the one that the key counts to is tried first.
        if let (Some(body), Some(Ok(item))) = (index, steps.get(3).map(|step| step.parse()))
            && let Some(def) = self.bodies.get(body)
            && let Some(target) = BodySetting::of_item(def, item).map(|it| Body(body, it)).find(is_meant)
        {
            return Ok(target);
        }
        let candidates = match (steps[0].as_str(), index) {
            ("world", _) => WorldSetting::ALL.map(World).into(),
            ("camera", _) if self.world.is_flat() => {
                vec![CameraPosition, CameraTarget, CameraHeight]
            }
            ("camera", _) => vec![CameraPosition, CameraTarget, CameraFov],
            ("body", Some(body)) if body < self.bodies.len() => self.body_targets(body),
            ("collider", Some(collider)) if collider < self.first_character() => {
                PoseSetting::ALL.map(|setting| Collider(collider, setting)).into()
            }
            ("character", Some(character)) if character < self.colliders.len() - self.first_character() => {
                PoseSetting::ALL.map(|setting| Collider(self.first_character() + character, setting)).into()
            }
            _ => Vec::new(),
        };
        if let Some(target) = candidates.iter().copied().find(is_meant) {
            return Ok(target);
        }
        let paths: Vec<String> = candidates.iter().take(12).map(|t| self.path(*t)).collect();
        let moves_a_body = steps[0] == "body" && (key.ends_with("position") || key.ends_with("rotation"));
        let is_worn = index.and_then(|body| self.bodies.get(body)).is_some_and(|body| body.wear.worn_by.is_some());
        let remedy = if moves_a_body && is_worn {
            "a worn body goes where its character does, so move that".into()
        } else if moves_a_body {
            "to move a body, give it a pin with a name and change that pin's position".into()
        } else if paths.is_empty() {
            "materials, gas, springs' lengths, pins, colliders, characters, the air and the camera can".into()
        } else {
            format!("these can: {}", paths.join(", "))
        };
        Err(format!("`{text}` cannot change while the scene runs; {remedy}"))
    }

    /// The path of a target, by name: `cube.material.young`.
    pub(crate) fn path(&self, target: Target) -> String {
        path::by_name(self.source.names(), &self.key_of_target(target))
    }

    /// The value that the file gives a target, before any track. An automatic camera gives zero.
    pub(crate) fn value(&self, target: Target) -> DVec3 {
        match target {
            Target::World(setting) => setting.value(&self.world),
            Target::Body(body, setting) => setting.value(&self.bodies[body]),
            Target::Collider(collider, setting) => setting.value(&self.colliders[collider]),
            Target::CameraPosition => self.camera.position.unwrap_or_default(),
            Target::CameraTarget => self.camera.target.unwrap_or_default(),
            Target::CameraFov => DVec3::X * self.camera.fov,
            Target::CameraHeight => DVec3::X * self.camera.height.unwrap_or_default(),
        }
    }

    /// Refuses a value that the file could not give this target either.
    pub(crate) fn check_value(&self, target: Target, value: DVec3) -> Result<()> {
        let fault = self.value_fault(target, value);
        fault.map_err(|fault| Error::Input(format!("{} {fault}", self.path(target))))
    }

    pub(super) fn value_fault(&self, target: Target, value: DVec3) -> Result<(), String> {
        let is_camera = matches!(target, Target::CameraPosition | Target::CameraTarget);
        target.form().check(value, self.world.is_flat() && !is_camera)
    }

    /// Everything that can change in one body.
    pub(crate) fn body_targets(&self, index: usize) -> Vec<Target> {
        BodySetting::all(&self.bodies[index]).into_iter().map(|setting| Target::Body(index, setting)).collect()
    }
}
