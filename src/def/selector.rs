//! The one way to pick a part of a body, and the pins that use it.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::look::Color;
use super::vector::{Angles, Vector};

/// Picks a part of a body. Where several keys are given, it is the part that meets them all.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Selector {
    /// With `max`: the lowest corner of a box in the world at the start, m.
    #[serde(default, with = "Vector")]
    pub min: Option<DVec3>,
    /// With `min`: the highest corner of that box, m.
    #[serde(default, with = "Vector")]
    pub max: Option<DVec3>,
    /// Counted from 0: a mesh's vertices in the file's order, otherwise particles.
    #[schemars(length(min = 1))]
    pub indices: Option<Vec<u32>>,
    /// The name of a group or object in the mesh file.
    pub group: Option<String>,
    /// The name of a material in the mesh file.
    pub material: Option<String>,
    /// Vertices that are painted this colour in the mesh file.
    pub color: Option<Color>,
    /// How far each sRGB channel, from 0 to 1, may be from `color`. 1 picks everything.
    #[serde(default = "usual_tolerance")]
    #[schemars(range(min = 0, max = 1))]
    pub tolerance: f64,
    /// The name of one of the body's `regions`.
    pub region: Option<String>,
}

pub(super) fn usual_tolerance() -> f64 {
    0.1
}

impl Default for Selector {
    /// The whole body.
    fn default() -> Self {
        Self {
            min: None,
            max: None,
            indices: None,
            group: None,
            material: None,
            color: None,
            tolerance: usual_tolerance(),
            region: None,
        }
    }
}

impl Selector {
    /// What lies in a box in the world at the start.
    pub fn in_box(min: DVec3, max: DVec3) -> Self {
        Self { min: Some(min), max: Some(max), ..Self::default() }
    }

    /// These vertices of a mesh, or otherwise these particles.
    pub fn indices(indices: impl Into<Vec<u32>>) -> Self {
        Self { indices: Some(indices.into()), ..Self::default() }
    }

    /// Whether no key narrows it, so that it picks the whole body.
    pub(crate) fn is_everything(&self) -> bool {
        self.min.is_none()
            && self.indices.is_none()
            && self.group.is_none()
            && self.material.is_none()
            && self.color.is_none()
            && self.region.is_none()
    }
}

/// A part of a body that is held.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Pin {
    /// Names it for probes and tracks (`"NAME.position"`). Default: none.
    pub name: Option<String>,
    #[serde(flatten)]
    pub selector: Selector,
    /// Moves the held part from where it starts, m.
    #[serde(default, with = "Vector")]
    pub position: DVec3,
    /// Turns the held part about its centre, degrees.
    #[serde(default, with = "Angles")]
    pub rotation: DVec3,
    /// Of a worn body: the one bone that carries the held part. Default: it follows the nearest skin.
    pub bone: Option<String>,
}

impl Pin {
    /// Holds a part where it starts.
    pub fn new(selector: Selector) -> Self {
        Self { name: None, selector, position: DVec3::ZERO, rotation: DVec3::ZERO, bone: None }
    }
}
