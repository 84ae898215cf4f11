//! The arguments of one call, by their names.

use serde::de::DeserializeOwned;
use serde_json::Value;
use wobble::bridge::{self, Described, Space};
use wobble::glam::{DQuat, DVec3};
use wobble::{Error, Result};

/// Of a wrong value, a message shows at most this many characters.
const SHOWN: usize = 60;

pub struct Arguments {
    pub values: Value,
    pub space: Space,
}

impl Arguments {
    fn expected(&self, name: &str, form: &str) -> Error {
        // JSON has no NaN, so one arrives as null.
        let found: String =
            self.values[name].to_string().replace("null", "NaN or nothing").chars().take(SHOWN).collect();
        Error::Input(format!("{name}: expected {form}, and found {found}"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.values.get(name).is_some()
    }

    /// `form` says what it has to be.
    pub fn get<T: DeserializeOwned>(&self, name: &str, form: &str) -> Result<T> {
        T::deserialize(&self.values[name]).map_err(|_| self.expected(name, form))
    }

    /// Of a thing, which stands for its name.
    pub fn name(&self, name: &str) -> Result<&str> {
        self.values[name].as_str().ok_or_else(|| self.expected(name, "a name or a Thing"))
    }

    fn read<T>(&self, name: &str, read: fn(Space, &Value) -> Result<T, &'static str>) -> Result<T> {
        read(self.space, &self.values[name]).map_err(|form| self.expected(name, &format!("{form}, all finite")))
    }

    pub fn vector(&self, name: &str) -> Result<DVec3> {
        self.read(name, Space::vector)
    }

    pub fn maybe_vector(&self, name: &str) -> Result<Option<DVec3>> {
        self.has(name).then(|| self.vector(name)).transpose()
    }

    /// None if it is left out.
    pub fn spin(&self) -> Result<DVec3> {
        if self.has("spin") { self.read("spin", Space::spin) } else { Ok(DVec3::ZERO) }
    }

    pub fn position(&self) -> Result<DVec3> {
        self.vector("position")
    }

    /// No turn if it is left out.
    pub fn rotation(&self) -> Result<DQuat> {
        if self.has("rotation") { self.read("rotation", Space::rotation) } else { Ok(DQuat::IDENTITY) }
    }

    /// What its `keys` describe.
    pub fn described<D: Described>(&self) -> Result<D> {
        bridge::describe(self.values["keys"].clone(), self.space.is_flat)
    }
}
