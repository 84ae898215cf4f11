//! An attachment joins a part of a body to something else.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::id::{BodyId, ColliderId, Reference};
use super::selector::Selector;
use super::vector::Vector;

/// Joins a part of a body, or all of it if no key picks a part, to something else.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[schemars(rename = "Attachment")]
pub struct AttachmentDef {
    /// Names it for `--set`. Default: none.
    pub name: Option<String>,
    /// The name of the body that is held.
    #[schemars(with = "String")]
    pub body: Reference<BodyId>,
    #[serde(flatten)]
    pub selector: Selector,
    /// The name of another body, a collider or a character, or a point in the world, m.
    pub to: To,
    /// Makes it a seam: the edge of cloth that is picked is pulled to the one that this picks of `to`. Default: none.
    pub sew_to: Option<Selector>,
    /// The bone of that character that holds it. Default: none, so it follows only the character's travel.
    pub bone: Option<String>,
    /// Of the whole joint, N/m. Default: rigid.
    #[schemars(range(min = 0, max = 1e12))]
    pub stiffness: Option<f64>,
    /// Of a joint with a `stiffness`, N·s/m. Too much makes it creep.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1e12))]
    pub damping: f64,
    /// The time at which it lets go, s. Default: never.
    #[schemars(range(min = 0, max = 1e9))]
    pub release_at: Option<f64>,
    /// With a rigid body at either end: whether the two ends still collide. Default: `false` if the other is
    /// a rope or rigid too, otherwise `true`.
    pub collide: Option<bool>,
}

impl AttachmentDef {
    /// A rigid joint of all of `body`. Narrow it with the `selector`.
    pub fn new(body: impl Into<Reference<BodyId>>, to: To) -> Self {
        Self {
            name: None,
            body: body.into(),
            selector: Selector::default(),
            to,
            sew_to: None,
            bone: None,
            stiffness: None,
            damping: 0.0,
            release_at: None,
            collide: None,
        }
    }
}

/// The other end of an attachment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(untagged)]
pub enum To {
    /// The body, collider or character of this name.
    Name(String),
    /// A point in the world, m.
    Point(#[serde(with = "Vector")] DVec3),
    /// Another body.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Body(BodyId),
    /// A collider or a character.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Collider(ColliderId),
}
