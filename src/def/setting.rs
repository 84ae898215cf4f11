//! The values of a description that can change while it runs.
//!
//! Each is a `DVec3`, with a single number in x. A rotation is always three angles in degrees, of
//! which a flat world uses z.

use glam::DVec3;

use super::body::{BodyDef, Gas};
use super::check::limits;
use super::collider::ColliderDef;
use super::kind::Kind;
use super::material::MaterialField;
use super::schema;
use super::vector::{FASTEST, LARGEST};
use super::world::WorldDef;

/// What sort of value a setting has.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    /// One number, between these two.
    Number(f64, f64),
    /// No component is larger than this.
    Vector(f64),
    Angles,
}

impl Form {
    fn number(owner: &str, key: &str) -> Self {
        let (min, max) = limits(owner, key);
        Self::Number(min, max)
    }

    /// The end of a sentence about a value that a description could not have either.
    pub fn check(self, value: DVec3, flat: bool) -> Result<(), String> {
        let (largest, leaves_plane) = match self {
            Self::Number(min, max) => return schema::within(value.x, min, max),
            Self::Vector(largest) => (largest, value.z != 0.0),
            Self::Angles => (LARGEST, value.x != 0.0 || value.y != 0.0),
        };
        value.to_array().into_iter().try_for_each(|x| schema::within(x, -largest, largest))?;
        if flat && leaves_plane { Err("must stay in the xy plane of a flat scene".into()) } else { Ok(()) }
    }
}

fn number(x: f64) -> DVec3 {
    DVec3::new(x, 0.0, 0.0)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum WorldSetting {
    Gravity,
    Wind,
    AirDensity,
    VelocityDecay,
}

impl WorldSetting {
    pub const ALL: [Self; 4] = [Self::Gravity, Self::Wind, Self::AirDensity, Self::VelocityDecay];

    pub fn key(self) -> &'static str {
        match self {
            Self::Gravity => "gravity",
            Self::Wind => "wind",
            Self::AirDensity => "air_density",
            Self::VelocityDecay => "velocity_decay",
        }
    }

    pub fn form(self) -> Form {
        match self {
            Self::Gravity | Self::Wind => Form::Vector(FASTEST),
            Self::AirDensity | Self::VelocityDecay => Form::number("World", self.key()),
        }
    }

    pub fn value(self, def: &WorldDef) -> DVec3 {
        match self {
            Self::Gravity => def.gravity,
            Self::Wind => def.wind,
            Self::AirDensity => number(def.air_density),
            Self::VelocityDecay => number(def.velocity_decay),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BodySetting {
    Material(MaterialField),
    Inflation,
    Pressure,
    BlowerFlow,
    BlowerPressure,
    Firmness,
    /// By its index in `springs`.
    SpringLength(usize),
    /// By its index in `pins`.
    Pin(usize, PoseSetting),
}

impl BodySetting {
    /// Everything that can change in a body.
    pub fn all(def: &BodyDef) -> Vec<Self> {
        let mut all = Vec::new();
        if def.has_material() {
            all.extend(def.kind().material_fields().iter().copied().map(Self::Material));
        }
        match def.gas() {
            Some(Gas::Inflation(_)) => all.push(Self::Inflation),
            Some(Gas::Pressure(_)) => all.push(Self::Pressure),
            Some(Gas::Blower(_)) => all.extend([Self::BlowerFlow, Self::BlowerPressure]),
            None => {}
        }
        all.extend((def.kind() == Kind::Blob).then_some(Self::Firmness));
        all.extend((0..def.movable_pins()).flat_map(|pin| PoseSetting::ALL.map(|part| Self::Pin(pin, part))));
        all.extend((0..def.springs.len()).map(Self::SpringLength));
        all
    }

    /// Those of them that belong to the pin or the spring with this index.
    pub fn of_item(def: &BodyDef, index: usize) -> impl Iterator<Item = Self> {
        let of_pin = (index < def.movable_pins()).then(|| PoseSetting::ALL.map(|part| Self::Pin(index, part)));
        of_pin.into_iter().flatten().chain((index < def.springs.len()).then_some(Self::SpringLength(index)))
    }

    /// From the body, by index: `material.young`, `pin.0.position`.
    pub fn key(self) -> String {
        match self {
            Self::Material(field) => format!("material.{}", field.key()),
            Self::Inflation => "inflation".into(),
            Self::Pressure => "pressure".into(),
            Self::BlowerFlow => "blower.flow".into(),
            Self::BlowerPressure => "blower.max_pressure".into(),
            Self::Firmness => "firmness".into(),
            Self::SpringLength(spring) => format!("springs.{spring}.length"),
            Self::Pin(pin, part) => format!("pin.{pin}.{}", part.key()),
        }
    }

    pub fn form(self) -> Form {
        match self {
            Self::Material(field) => Form::number("MaterialTable", field.key()),
            Self::Inflation | Self::Pressure | Self::Firmness => Form::number("Body", &self.key()),
            Self::BlowerFlow => Form::number("Blower", "flow"),
            Self::BlowerPressure => Form::number("Blower", "max_pressure"),
            Self::SpringLength(_) => Form::number("Spring", "length"),
            Self::Pin(_, part) => part.form(),
        }
    }

    pub fn value(self, def: &BodyDef) -> DVec3 {
        match self {
            Self::Material(field) => number(def.material().get(field)),
            Self::Inflation => number(def.inflation.unwrap_or(1.0)),
            Self::Pressure => number(def.pressure.unwrap_or(0.0)),
            Self::BlowerFlow => number(def.blower.unwrap_or_default().flow),
            Self::BlowerPressure => number(def.blower.unwrap_or_default().max_pressure),
            Self::Firmness => number(def.firmness),
            Self::SpringLength(spring) => number(def.spring_length(spring)),
            Self::Pin(pin, PoseSetting::Position) => def.pins[pin].position,
            Self::Pin(pin, PoseSetting::Rotation) => def.pins[pin].rotation,
        }
    }
}

/// Of a collider or a pin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PoseSetting {
    Position,
    Rotation,
}

impl PoseSetting {
    pub const ALL: [Self; 2] = [Self::Position, Self::Rotation];

    pub fn key(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Rotation => "rotation",
        }
    }

    pub fn form(self) -> Form {
        match self {
            Self::Position => Form::Vector(LARGEST),
            Self::Rotation => Form::Angles,
        }
    }

    pub fn value(self, def: &ColliderDef) -> DVec3 {
        match self {
            Self::Position => def.placement.position,
            Self::Rotation => def.placement.rotation,
        }
    }
}
