//! Vectors and turns, as scripts spell them for a world with two or three dimensions.

use glam::{DQuat, DVec3};
use serde_json::Value;

use crate::def::orientation;

/// An error is the form that was expected.
#[derive(Debug, Clone, Copy)]
pub struct Space {
    pub is_flat: bool,
}

/// One number or a list of them. Anything else gives none, and so fits no form.
fn numbers(value: &Value) -> Vec<f64> {
    let list = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    list.iter().map(Value::as_f64).collect::<Option<_>>().unwrap_or_default()
}

impl Space {
    pub fn vector(self, value: &Value) -> Result<DVec3, &'static str> {
        match (numbers(value).as_slice(), self.is_flat) {
            (&[x, y], true) => Ok(DVec3::new(x, y, 0.0)),
            (&[x, y, z], false) => Ok(DVec3::new(x, y, z)),
            (_, true) => Err("[x, y]"),
            (_, false) => Err("[x, y, z]"),
        }
    }

    /// Degrees a second about the axes.
    pub fn spin(self, value: &Value) -> Result<DVec3, &'static str> {
        match (numbers(value).as_slice(), self.is_flat) {
            (&[z], true) => Ok(DVec3::Z * z),
            (_, true) => Err("one number"),
            (_, false) => self.vector(value),
        }
    }

    /// Degrees as in a scene file, or a quaternion.
    pub fn rotation(self, value: &Value) -> Result<DQuat, &'static str> {
        match (numbers(value).as_slice(), self.is_flat) {
            (&[z], true) => Ok(orientation(DVec3::Z * z)),
            (&[x, y, z], false) => Ok(orientation(DVec3::new(x, y, z))),
            (&[x, y, z, w], _) if (x * x + y * y + z * z + w * w).is_normal() => Ok(DQuat::from_xyzw(x, y, z, w)),
            (_, true) => Err("one angle or a quaternion [x, y, z, w]"),
            (_, false) => Err("three angles or a quaternion [x, y, z, w]"),
        }
    }
}
