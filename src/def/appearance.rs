//! How each body, collider and skin is drawn, with the defaults filled in.

use glam::Vec3;

use super::body::BodyDef;
use super::collider::ColliderDef;
use super::id::{BodyId, SkinId};
use super::look::{Color, LookDef};
use super::material::Preset;
use super::region::Region;
use super::shape::Shape;
use super::skin::SkinDef;
use crate::geometry::SurfaceMaterial;

/// For bodies that give no colour, in turn; neighbours differ in hue.
const PALETTE: [u32; 8] = [0xe8384f, 0x2f8fe6, 0xffb020, 0x3fbf62, 0x9b5de5, 0xff7a33, 0x17bebb, 0xf76fae];

/// How a thing is drawn, with the defaults filled in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Look {
    /// Linear RGB.
    pub color: Vec3,
    /// If not, a mesh's own colours come before `color`.
    pub color_given: bool,
    pub roughness: f32,
    pub sheen: f32,
    pub translucency: f32,
    pub visible: bool,
    /// Linear RGB.
    pub outline: Option<Vec3>,
    /// Metres.
    pub outline_width: Option<f32>,
    pub fill: bool,
}

impl LookDef {
    fn over(&self, color: u32, (roughness, translucency): (f32, f32)) -> Look {
        Look {
            color: self.color.unwrap_or(Color::from_hex(color)).linear(),
            // A texture is cooked into the mesh's own colours, with `color` as its tint.
            color_given: self.color.is_some() && self.texture.is_none(),
            roughness: self.roughness.unwrap_or(roughness),
            sheen: self.sheen.unwrap_or(0.0),
            translucency: self.translucency.unwrap_or(translucency),
            visible: self.visible,
            outline: self.outline.map(Color::linear),
            outline_width: self.outline_width,
            fill: self.fill,
        }
    }
}

impl Preset {
    /// Roughness and translucency.
    fn finish(self) -> (f32, f32) {
        match self {
            Self::Jelly => (0.1, 0.8),
            Self::Gummy => (0.22, 0.6),
            Self::Rubber => (0.55, 0.0),
            Self::Foam => (0.95, 0.0),
            Self::Cotton | Self::WovenCotton => (0.9, 0.0),
            Self::Silk | Self::WovenSilk => (0.4, 0.0),
            Self::Denim | Self::WovenDenim => (1.0, 0.0),
            Self::Latex => (0.28, 0.15),
            Self::Leather => (0.5, 0.0),
            Self::Paper | Self::Clay => (0.8, 0.0),
            Self::Ball | Self::Wire => (0.25, 0.0),
            Self::Hemp => (0.95, 0.0),
            Self::Nylon => (0.55, 0.0),
        }
    }

    fn is_fabric(self) -> bool {
        use Preset::*;
        matches!(self, Cotton | Silk | Denim | WovenCotton | WovenSilk | WovenDenim | Hemp | Nylon)
    }
}

const SENSOR_COLOR: u32 = 0x4fd1a5;
const SENSOR_FINISH: (f32, f32) = (0.5, 0.9);

impl Look {
    pub fn of_body(def: &BodyDef, id: BodyId) -> Self {
        let look = def.look.over(PALETTE[id.0 as usize % PALETTE.len()], def.preset().finish());
        Self { sheen: def.look.sheen.unwrap_or(def.preset().is_fabric().into()), ..look }
    }

    /// That of a material in the mesh of a `body` that looks like this.
    pub fn of_material(self, material: Option<&SurfaceMaterial>, body: &BodyDef) -> Self {
        material.and_then(|material| material.region).map_or(self, |region| self.in_region(&body.regions[region]))
    }

    /// That of a region of a body that looks like this.
    pub fn in_region(self, region: &Region) -> Self {
        let own = region.look.unwrap_or_default();
        let (roughness, translucency) = region.preset().map_or((self.roughness, self.translucency), Preset::finish);
        Self {
            color: own.color.map_or(self.color, Color::linear),
            color_given: self.color_given || own.color.is_some(),
            roughness: own.roughness.unwrap_or(roughness),
            sheen: own.sheen.unwrap_or(region.preset().map_or(self.sheen, |preset| preset.is_fabric().into())),
            translucency: own.translucency.unwrap_or(translucency),
            ..self
        }
    }

    pub fn of_collider(def: &ColliderDef, flat: bool) -> Self {
        match def.placement.shape {
            _ if def.sensor => def.look.over(SENSOR_COLOR, SENSOR_FINISH),
            _ if flat => def.look.over(0x4a5163, (0.8, 0.0)),
            Shape::Plane => def.look.over(0xcfd3dc, (0.9, 0.0)),
            _ => def.look.over(0xe9e0d2, (0.75, 0.0)),
        }
    }

    pub fn of_skin(def: &SkinDef, id: SkinId) -> Self {
        if def.sensor {
            return def.look.over(SENSOR_COLOR, SENSOR_FINISH);
        }
        def.look.over(PALETTE[id.0 as usize % PALETTE.len()], (0.5, 0.0))
    }
}
