//! A collider: a rigid shape that stops bodies.

use std::mem::take;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::character::CharacterDef;
use super::contact::Contact;
use super::id::{ColliderId, Reference};
use super::look::LookDef;
use super::shape::{Placement, Shape};

/// A rigid shape that bodies cannot move. It stands still or follows its tracks.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[schemars(rename = "Collider")]
pub struct ColliderDef {
    /// Names it in events, tracks and `--set`. Default: `floor` for a plane, `stairs` for stairs,
    /// otherwise `collider1`, `collider2`, and so on.
    #[serde(default)]
    pub name: String,
    #[serde(flatten)]
    pub placement: Placement,
    /// The name of another collider or of a character that it rides on; `position` and `rotation` are then in
    /// that one's frame. Default: none.
    #[schemars(with = "Option<String>")]
    pub parent: Option<Reference<ColliderId>>,
    /// The bone of that character that it rides on. `position` then counts from the bone's joint, along the
    /// character's axes in its default pose. Default: none.
    pub bone: Option<String>,
    /// `true` reports events and stops nothing.
    #[serde(default)]
    pub sensor: bool,
    /// The share of its speed that a rigid body keeps in a bounce off it. The larger of the two counts.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub restitution: f64,
    #[serde(flatten)]
    pub contact: Contact,
    #[serde(flatten)]
    pub look: LookDef,
    /// If it stands for a character: that one's own keys, without those that a collider has too.
    #[serde(skip)]
    #[schemars(skip)]
    pub(crate) character: Option<Box<CharacterDef>>,
}

impl ColliderDef {
    /// The shape at the origin, with every other value at its default.
    pub fn new(shape: Shape) -> Self {
        Self {
            name: String::new(),
            placement: Placement::new(shape),
            parent: None,
            bone: None,
            sensor: false,
            restitution: 0.0,
            contact: Contact::default(),
            look: LookDef::default(),
            character: None,
        }
    }

    /// The engine knows a character as a collider with a skeleton.
    pub(crate) fn of_character(def: &CharacterDef) -> Self {
        let (placement, mut own) = (def.placement(), def.clone());
        (own.position, own.rotation) = Default::default();
        Self {
            name: take(&mut own.name),
            contact: take(&mut own.contact),
            look: take(&mut own.look),
            character: Some(Box::new(own)),
            placement,
            ..Self::new(Shape::Plane)
        }
    }

    /// The reverse of that.
    pub(crate) fn as_character(&self) -> Option<CharacterDef> {
        let Self { name, placement: Placement { position, rotation, .. }, contact, look, character, .. } = self.clone();
        Some(CharacterDef { name, position, rotation, contact, look, ..*character? })
    }

    /// What it is called if it has no name, and nothing else is called so.
    pub(crate) fn usual_name(&self) -> Option<&'static str> {
        match self.placement.shape {
            Shape::Plane => Some("floor"),
            Shape::Stairs(_) => Some("stairs"),
            _ => None,
        }
    }
}
