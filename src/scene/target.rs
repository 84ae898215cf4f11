//! The values that can change while a scene runs, and the paths that name them.

use glam::DVec3;

use super::Scene;
use super::body::{Gas, Kind};
use super::material::MaterialField;
use super::vector::{LARGEST, Numbers};
use super::{path, schema};
use crate::{Error, Result};

/// The largest gravity (m/s²), wind or starting speed (m/s) along any axis.
pub const FASTEST: f64 = 1e6;

/// A value that can change while a scene runs. The indices are those of the scene's lists.
///
/// Its value is a `DVec3`, with a single number in x. A rotation is always three angles in
/// degrees, of which a flat scene uses z.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Gravity,
    Wind,
    AirDensity,
    VelocityDecay,
    Material(usize, MaterialField),
    Inflation(usize),
    Pressure(usize),
    BlowerFlow(usize),
    BlowerPressure(usize),
    Firmness(usize),
    /// Body and spring.
    SpringLength(usize, usize),
    ColliderPosition(usize),
    ColliderRotation(usize),
    /// Body and pin.
    PinPosition(usize, usize),
    /// Body and pin.
    PinRotation(usize, usize),
    CameraPosition,
    #[expect(clippy::enum_variant_names, reason = "named after the key `camera.target`")]
    CameraTarget,
    CameraFov,
    CameraHeight,
}

/// What sort of value a target has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// One number, whose limits are those of this key of this type in the schema.
    Number(&'static str, &'static str),
    Vector,
    Angles,
}

impl Target {
    pub(super) fn form(self) -> Form {
        match self {
            Self::AirDensity => Form::Number("World", "air_density"),
            Self::VelocityDecay => Form::Number("World", "velocity_decay"),
            Self::Material(_, field) => Form::Number("MaterialTable", field.key()),
            Self::Inflation(_) => Form::Number("Body", "inflation"),
            Self::Pressure(_) => Form::Number("Body", "pressure"),
            Self::BlowerFlow(_) => Form::Number("Blower", "flow"),
            Self::BlowerPressure(_) => Form::Number("Blower", "max_pressure"),
            Self::Firmness(_) => Form::Number("Body", "firmness"),
            Self::SpringLength(..) => Form::Number("Spring", "length"),
            Self::CameraFov => Form::Number("Camera", "fov"),
            Self::CameraHeight => Form::Number("Camera", "height"),
            Self::ColliderRotation(_) | Self::PinRotation(..) => Form::Angles,
            Self::Gravity
            | Self::Wind
            | Self::ColliderPosition(_)
            | Self::PinPosition(..)
            | Self::CameraPosition
            | Self::CameraTarget => Form::Vector,
        }
    }

    /// Where the value stands in the file, by index: `body.0.material.young`.
    pub(super) fn key(self) -> String {
        match self {
            Self::Gravity => "world.gravity".into(),
            Self::Wind => "world.wind".into(),
            Self::AirDensity => "world.air_density".into(),
            Self::VelocityDecay => "world.velocity_decay".into(),
            Self::Material(body, field) => format!("body.{body}.material.{}", field.key()),
            Self::Inflation(body) => format!("body.{body}.inflation"),
            Self::Pressure(body) => format!("body.{body}.pressure"),
            Self::BlowerFlow(body) => format!("body.{body}.blower.flow"),
            Self::BlowerPressure(body) => format!("body.{body}.blower.max_pressure"),
            Self::Firmness(body) => format!("body.{body}.firmness"),
            Self::SpringLength(body, spring) => format!("body.{body}.springs.{spring}.length"),
            Self::ColliderPosition(collider) => format!("collider.{collider}.position"),
            Self::ColliderRotation(collider) => format!("collider.{collider}.rotation"),
            Self::PinPosition(body, pin) => format!("body.{body}.pin.{pin}.position"),
            Self::PinRotation(body, pin) => format!("body.{body}.pin.{pin}.rotation"),
            Self::CameraPosition => "camera.position".into(),
            Self::CameraTarget => "camera.target".into(),
            Self::CameraFov => "camera.fov".into(),
            Self::CameraHeight => "camera.height".into(),
        }
    }
}

impl Scene {
    /// Everything that can change in one body.
    pub(crate) fn body_targets(&self, index: usize) -> Vec<Target> {
        let body = &self.bodies[index];
        let mut targets = Vec::new();
        if body.has_material() {
            let fields = body.kind().material_fields();
            targets.extend(fields.map(|field| Target::Material(index, field)));
        }
        match body.gas() {
            Some(Gas::Inflation(_)) => targets.push(Target::Inflation(index)),
            Some(Gas::Pressure(_)) => targets.push(Target::Pressure(index)),
            Some(Gas::Blower(_)) => {
                targets.extend([Target::BlowerFlow(index), Target::BlowerPressure(index)]);
            }
            None => {}
        }
        if body.kind() == Kind::Blob {
            targets.push(Target::Firmness(index));
        }
        for pin in 0..body.pins.len() {
            targets.extend([Target::PinPosition(index, pin), Target::PinRotation(index, pin)]);
        }
        targets.extend((0..body.springs.len()).map(|spring| Target::SpringLength(index, spring)));
        targets
    }

    /// The target that a path such as `"plate.position"` names.
    pub(crate) fn target(&self, path: &str) -> Result<Target> {
        self.find_target(path).map_err(Error::Input)
    }

    pub(super) fn find_target(&self, text: &str) -> Result<Target, String> {
        use Target::*;
        let steps = path::resolve(self.source.tree(), text)?;
        let index = steps.get(1).and_then(|step| step.parse::<usize>().ok());
        let candidates = match (steps[0].as_str(), index) {
            ("world", _) => vec![Gravity, Wind, AirDensity, VelocityDecay],
            ("camera", _) if self.world.is_flat() => {
                vec![CameraPosition, CameraTarget, CameraHeight]
            }
            ("camera", _) => vec![CameraPosition, CameraTarget, CameraFov],
            ("body", Some(body)) if body < self.bodies.len() => self.body_targets(body),
            ("collider", Some(collider)) if collider < self.colliders.len() => {
                vec![ColliderPosition(collider), ColliderRotation(collider)]
            }
            _ => Vec::new(),
        };
        let key = steps.join(".");
        if let Some(target) = candidates.iter().find(|target| target.key() == key) {
            return Ok(*target);
        }
        let paths: Vec<String> = candidates.iter().take(12).map(|t| self.path(*t)).collect();
        let moves_a_body = steps[0] == "body" && (key.ends_with("position") || key.ends_with("rotation"));
        let remedy = if moves_a_body {
            "to move a body, give it a pin with a name and change that pin's position".into()
        } else if paths.is_empty() {
            "materials, gas, springs' lengths, pins, colliders, the air and the camera can".into()
        } else {
            format!("these can: {}", paths.join(", "))
        };
        Err(format!("`{text}` cannot change while the scene runs; {remedy}"))
    }

    /// The path of a target, by name: `cube.material.young`.
    pub(crate) fn path(&self, target: Target) -> String {
        path::by_name(self.source.tree(), &target.key())
    }

    /// The value that the file gives a target, before any track. An automatic camera gives zero.
    pub(crate) fn value(&self, target: Target) -> DVec3 {
        let number = |x: f64| DVec3::new(x, 0.0, 0.0);
        let blower = |body: usize| self.bodies[body].blower.unwrap_or_default();
        match target {
            Target::Gravity => self.world.gravity,
            Target::Wind => self.world.wind,
            Target::AirDensity => number(self.world.air_density),
            Target::VelocityDecay => number(self.world.velocity_decay),
            Target::Material(body, field) => number(self.bodies[body].material().get(field)),
            Target::Inflation(body) => number(self.bodies[body].inflation.unwrap_or(1.0)),
            Target::Pressure(body) => number(self.bodies[body].pressure.unwrap_or(0.0)),
            Target::BlowerFlow(body) => number(blower(body).flow),
            Target::BlowerPressure(body) => number(blower(body).max_pressure),
            Target::Firmness(body) => number(self.bodies[body].firmness),
            Target::SpringLength(body, spring) => number(self.bodies[body].spring_length(spring)),
            Target::ColliderPosition(collider) => self.colliders[collider].placement.position,
            Target::ColliderRotation(collider) => self.colliders[collider].placement.rotation,
            Target::PinPosition(body, pin) => self.bodies[body].pins[pin].position,
            Target::PinRotation(body, pin) => self.bodies[body].pins[pin].rotation,
            Target::CameraPosition => self.camera.position.unwrap_or_default(),
            Target::CameraTarget => self.camera.target.unwrap_or_default(),
            Target::CameraFov => number(self.camera.fov),
            Target::CameraHeight => number(self.camera.height.unwrap_or_default()),
        }
    }

    /// One number as a value of this target.
    pub(crate) fn number_for(&self, target: Target, value: f64) -> Result<DVec3> {
        match target.form() {
            Form::Number(..) => Ok(DVec3::X * value),
            Form::Angles if self.world.is_flat() => Ok(DVec3::Z * value),
            _ => Err(Error::Input(format!("{} is a vector; use `set_vector`", self.path(target)))),
        }
    }

    /// A vector as a value of this target.
    pub(crate) fn vector_for(&self, target: Target, value: DVec3) -> Result<DVec3> {
        match target.form() {
            Form::Number(..) => Err(Error::Input(format!("{} is one number; use `set`", self.path(target)))),
            _ => Ok(value),
        }
    }

    /// Refuses a value that the file could not give this target either.
    pub(crate) fn check_value(&self, target: Target, value: DVec3) -> Result<()> {
        let fault = self.value_fault(target, value);
        fault.map_err(|fault| Error::Input(format!("{} {fault}", self.path(target))))
    }

    pub(super) fn value_fault(&self, target: Target, value: DVec3) -> Result<(), String> {
        let is_rate = matches!(target, Target::Gravity | Target::Wind);
        let largest = if is_rate { FASTEST } else { LARGEST };
        let leaves_plane = match target.form() {
            Form::Number(owner, key) => {
                let (least, most) = schema::limits(owner, key);
                return schema::within(value.x, least, most);
            }
            Form::Vector => value.z != 0.0,
            Form::Angles => value.x != 0.0 || value.y != 0.0,
        };
        value.to_array().into_iter().try_for_each(|x| schema::within(x, -largest, largest))?;
        let is_camera = matches!(target, Target::CameraPosition | Target::CameraTarget);
        if self.world.is_flat() && leaves_plane && !is_camera {
            return Err("must stay in the xy plane of a flat scene".into());
        }
        Ok(())
    }

    /// Reads a value of this target from a track.
    pub(super) fn read_value(&self, target: Target, numbers: &Numbers) -> Result<DVec3, String> {
        let (count, spelling) = match (target.form(), self.world.is_flat()) {
            (Form::Number(..), _) => (None, "one number"),
            (Form::Angles, true) => (None, "one angle"),
            (Form::Vector, true) => (Some(2), "[x, y]"),
            (Form::Vector | Form::Angles, false) => (Some(3), "[x, y, z]"),
        };
        let given = match numbers {
            Numbers::One(_) => None,
            Numbers::List(list) => Some(list.len()),
        };
        if given != count {
            return Err(format!("a value of {} is {spelling}", self.path(target)));
        }
        Ok(if target.form() == Form::Angles { numbers.angles() } else { numbers.vector() })
    }
}
