//! The values of a scene file that can change while it runs.

use crate::def::{BodySetting, Form, LARGEST, LONGEST, PoseSetting, SHORTEST, WorldSetting};

use super::view::FOV;

/// The indices are those of the scene's lists, so a target of a repeated table is that of all its copies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    World(WorldSetting),
    Body(usize, BodySetting),
    Collider(usize, PoseSetting),
    CameraPosition,
    #[expect(clippy::enum_variant_names, reason = "named after the key `camera.target`")]
    CameraTarget,
    CameraFov,
    CameraHeight,
}

impl Target {
    pub fn form(self) -> Form {
        match self {
            Self::World(setting) => setting.form(),
            Self::Body(_, setting) => setting.form(),
            Self::Collider(_, setting) => setting.form(),
            Self::CameraPosition | Self::CameraTarget => Form::Vector(LARGEST),
            Self::CameraFov => Form::Number(FOV.0, FOV.1),
            Self::CameraHeight => Form::Number(SHORTEST, LONGEST),
        }
    }
}
