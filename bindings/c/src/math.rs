//! Vectors and rotations as C has them.

use wobble::glam::{DQuat, DVec3};

use crate::status::{Failure, Outcome};

/// In a flat scene z is 0, and a spin or a torque has only z.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WobbleVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A rotation. None is {0, 0, 0, 1}.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WobbleQuat {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

/// A place and a turn.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WobblePose {
    pub position: WobbleVec3,
    pub orientation: WobbleQuat,
}

impl From<DVec3> for WobbleVec3 {
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

impl WobbleVec3 {
    /// `name` is the argument's.
    pub fn checked(self, name: &str) -> Outcome<DVec3> {
        let vector = DVec3::new(self.x, self.y, self.z);
        if vector.is_finite() {
            Ok(vector)
        } else {
            Err(Failure::input(format!("`{name}` is {vector}; give finite numbers")))
        }
    }
}

impl WobblePose {
    pub fn new(position: DVec3, DQuat { x, y, z, w }: DQuat) -> Self {
        Self { position: position.into(), orientation: WobbleQuat { x, y, z, w } }
    }

    pub fn checked(self) -> Outcome<(DVec3, DQuat)> {
        let WobbleQuat { x, y, z, w } = self.orientation;
        let rotation = DQuat::from_xyzw(x, y, z, w);
        if !rotation.length_squared().is_normal() {
            return Err(Failure::input(format!("{rotation} is no rotation; for none, give {{0, 0, 0, 1}}")));
        }
        Ok((self.position.checked("position")?, rotation))
    }
}
