//! Named parts of a body, which may have a material and a look of their own.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::look::Color;
use super::material::{Material, MaterialChoice, Preset};
use super::selector::Selector;
use super::shape::Placement;
use super::vector::LONGEST;

/// A named part of a body.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Region {
    /// Unique within the body.
    pub name: String,
    #[serde(flatten)]
    pub selector: Selector,
    /// Picks what is inside a shape, which is placed in the world at the start. Default: none.
    pub within: Option<Placement>,
    /// Its own material: a preset's name, or a table as for `material`. Without a `preset`, what is left out is the
    /// body's. Of regions that overlap, the later counts. Default: the body's.
    pub made_of: Option<MaterialChoice>,
    /// How it is drawn. Default: as the preset of its `made_of`, or else as the body.
    pub look: Option<RegionLook>,
    /// Of a worn body: takes the place of its `max_distance` here, m. 0 pins. Default: the body's.
    #[schemars(range(min = 0, max = LONGEST))]
    pub max_distance: Option<f64>,
}

/// How a region is drawn.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RegionLook {
    /// Default: the body's.
    pub color: Option<Color>,
    /// 0 is glossy, 1 matt. Default: that of the region's preset, or else the body's.
    #[schemars(range(min = 0, max = 1))]
    pub roughness: Option<f32>,
    /// 1 reflects as fabric does. Default: likewise.
    #[schemars(range(min = 0, max = 1))]
    pub sheen: Option<f32>,
    /// 0 is opaque; 1 lets light through like clear jelly. Default: likewise.
    #[schemars(range(min = 0, max = 1))]
    pub translucency: Option<f32>,
}

impl Region {
    /// Gives a part a name.
    pub fn new(name: impl Into<String>, selector: Selector) -> Self {
        Self { name: name.into(), selector, within: None, made_of: None, look: None, max_distance: None }
    }

    pub(crate) fn preset(&self) -> Option<Preset> {
        self.made_of?.table().preset
    }

    /// What it is made of, if that is its own, in a body of this material.
    pub(crate) fn material(&self, of_body: Material) -> Option<Material> {
        Some(self.made_of?.table().over(self.preset().map_or(of_body, Preset::material)))
    }

    pub(crate) fn has_own_look(&self) -> bool {
        self.look.is_some() || self.preset().is_some()
    }
}
