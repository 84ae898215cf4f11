//! `[[attachment]]`: joins a part of a body to something else.

use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Scene;
use super::region::Selector;
use super::vector::Vector;

/// Joins a part of a body, or all of it if no key picks a part, to something else.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Attachment {
    /// Names it for `--set`. Default: none.
    #[expect(dead_code, reason = "paths find names in the tree of values")]
    pub name: Option<String>,
    /// The name of the body that is held.
    pub body: String,
    #[serde(flatten)]
    pub selector: Selector,
    /// The name of another body or of a collider, or a point in the world, m.
    pub to: To,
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
}

/// The other end of an attachment, as the file gives it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum To {
    Name(String),
    Point(#[serde(with = "Vector")] DVec3),
}

/// The other end of an attachment, with its name looked up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Anchor {
    Body(usize),
    Collider(usize),
    Point(DVec3),
}

impl Scene {
    /// The index of the body that this attachment holds, and what it holds it to.
    pub(crate) fn attachment_ends(&self, index: usize) -> (usize, Anchor) {
        let attachment = &self.attachments[index];
        let anchor = match &attachment.to {
            To::Point(point) => Anchor::Point(*point),
            To::Name(name) => match self.collider_index(name) {
                Some(collider) => Anchor::Collider(collider),
                None => Anchor::Body(self.checked_body(name)),
            },
        };
        (self.checked_body(&attachment.body), anchor)
    }
}
