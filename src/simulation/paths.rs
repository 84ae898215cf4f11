//! From the names and values that a program gives to the settings that they mean.

use glam::{DAffine3, DQuat, DVec3};

use super::director::Director;
use crate::def::{BodyDef, BodySetting, Form, PoseSetting, angles_of};
use crate::scene::{Target, join_path, split_path};
use crate::world::Setting;
use crate::{Error, Result};

/// In a flat world, a rotation may tilt by this much, degrees, which rounding can make of none.
const MAX_TILT: f64 = 1e-3;

/// A value that can change.
#[derive(Clone, Copy)]
pub enum Address {
    /// Of the scene's world or camera, or of all the copies of one of its tables.
    Table(Target),
    /// Of one copy, or of a thing that a program added.
    Own(Setting),
}

impl Address {
    pub fn form(self) -> Form {
        match self {
            Self::Table(target) => target.form(),
            Self::Own(setting) => setting.form(),
        }
    }
}

/// The paths by which a body's setting goes: from the body, and from its pin or spring if that has a name.
fn paths_of(name: &str, def: &BodyDef, setting: BodySetting) -> impl Iterator<Item = Vec<String>> {
    let steps: Vec<String> = setting.key().split('.').map(String::from).collect();
    let part = match setting {
        BodySetting::Pin(pin, _) => def.pins[pin].name.clone(),
        BodySetting::SpringLength(spring) => def.springs[spring].name.clone(),
        _ => None,
    };
    let by_name = part.map(|part| {
        let key = steps[2].clone();
        [vec![name.into(), steps[0].clone(), part.clone(), key.clone()], vec![part, key]]
    });
    [[vec![name.into()], steps].concat()].into_iter().chain(by_name.into_iter().flatten())
}

impl Director {
    pub fn address(&self, path: &str) -> Result<Address> {
        let refusal = match self.cooked.scene.target(path) {
            Ok(target) => return Ok(Address::Table(target)),
            Err(refusal) => refusal,
        };
        let Ok(steps) = split_path(path) else { return Err(refusal) };
        let (name, mut all) = (steps[0].as_str(), Vec::new());
        if let Some(collider) = self.world.colliders().find(|collider| collider.name == name) {
            all.extend(
                PoseSetting::ALL.map(|it| (vec![name.into(), it.key().into()], Setting::Collider(collider.id, it))),
            );
        }
        for body in self.world.bodies() {
            let def = &body.cooked.def;
            let parts = def.pins.iter().map(|pin| &pin.name).chain(def.springs.iter().map(|spring| &spring.name));
            if body.name == name || parts.flatten().any(|part| part == name) {
                let paths = |it| paths_of(&body.name, def, it).map(move |path| (path, Setting::Body(body.id, it)));
                all.extend(BodySetting::all(def).into_iter().flat_map(paths).filter(|(path, _)| path[0] == name));
            }
        }
        match all.iter().filter(|(path, _)| *path == steps).collect::<Vec<_>>()[..] {
            [(_, setting)] => Ok(Address::Own(*setting)),
            [] if all.is_empty() || self.cooked.scene.has_name(name) => Err(refusal),
            [] => {
                let paths: Vec<String> = all.iter().take(12).map(|(path, _)| join_path(path)).collect();
                Err(Error::Input(format!(
                    "`{path}` cannot change while the scene runs; these can: {}",
                    paths.join(", ")
                )))
            }
            _ => Err(Error::Input(format!(
                "several bodies have a part called {name:?}; start the path with the body's name"
            ))),
        }
    }

    /// Sets all of them, or after an error none. `path` is what to call each in that error.
    pub fn set_all(&mut self, values: &[(&str, Address, DVec3)]) -> Result<()> {
        for &(path, address, value) in values {
            match address {
                Address::Table(target) => self.cooked.scene.check_value(target, value)?,
                Address::Own(setting) => check(path, setting.form(), value, self.world.def.is_flat())?,
            }
        }
        for &(_, address, value) in values {
            match address {
                Address::Table(target) => self.set_target(target, value),
                Address::Own(setting) => self.set_own(setting, value),
            }
        }
        Ok(())
    }
}

/// Refuses a value that a description could not have either.
pub fn check(what: &str, form: Form, value: DVec3, flat: bool) -> Result<()> {
    form.check(value, flat).map_err(|fault| Error::Input(format!("{what} {fault}")))
}

/// For the body called `name`.
pub fn check_pose(name: &str, position: DVec3, rotation: DQuat, flat: bool) -> Result<()> {
    check(&format!("the position of \"{name}\""), PoseSetting::Position.form(), position, flat)?;
    let angles = angles_of(rotation, false).map(|angle| if angle.abs() < MAX_TILT { 0.0 } else { angle });
    check(&format!("the rotation of \"{name}\""), Form::Angles, angles, flat)
}

/// From where a body's description puts it to this pose.
pub fn transform_to(def: &BodyDef, position: DVec3, rotation: DQuat, flat: bool) -> DAffine3 {
    let rotation = if flat { DQuat::from_xyzw(0.0, 0.0, rotation.z, rotation.w) } else { rotation };
    def.placement.transform_to(rotation.normalize(), position)
}
