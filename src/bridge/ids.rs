//! Ids as plain numbers, for languages that cannot hold a Rust value.

use crate::def::{AttachmentId, BodyId, ColliderId, SkinId};
use crate::simulation::Simulation;
use crate::world::Thing;
use crate::{Error, Result};

/// Any number makes an id. One that was never given out is refused, as a stale one is.
pub trait Bits {
    fn to_bits(self) -> u64;
    fn from_bits(bits: u64) -> Self;
}

macro_rules! bits {
    ($($id:ident),*) => {$(
        impl Bits for $id {
            fn to_bits(self) -> u64 {
                self.0
            }

            fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }
    )*};
}

bits!(BodyId, ColliderId, SkinId, AttachmentId);

/// What an id is of. A character is a collider.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Body,
    Collider,
    Skin,
    Attachment,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Body, Self::Collider, Self::Skin, Self::Attachment];

    pub fn word(self) -> &'static str {
        match self {
            Self::Body => "body",
            Self::Collider => "collider",
            Self::Skin => "skin",
            Self::Attachment => "attachment",
        }
    }

    /// The id of the thing of this kind that has the name now.
    pub fn find(self, simulation: &Simulation, name: &str) -> Option<u64> {
        match self {
            Self::Body => simulation.body_id(name).map(Bits::to_bits),
            Self::Collider => simulation.collider_id(name).map(Bits::to_bits),
            Self::Skin => simulation.skin_id(name).map(Bits::to_bits),
            Self::Attachment => simulation.attachment_id(name).map(Bits::to_bits),
        }
    }

    /// Refuses an id unless the name that it had still means it.
    pub fn check(self, simulation: &Simulation, name: &str, bits: u64) -> Result<()> {
        // Attachments need not have names of their own, and are only ever removed, which checks them.
        if self == Self::Attachment || self.find(simulation, name) == Some(bits) {
            return Ok(());
        }
        Err(Error::Input(format!("the {} {name:?} has been removed; add it again, and use the new one", self.word())))
    }
}

/// Of the body, skin or collider with this number. No two of them share a number.
pub fn name_of(simulation: &Simulation, bits: u64) -> Result<&str> {
    let things = [Thing::Body(BodyId(bits)), Thing::Skin(SkinId(bits)), Thing::Collider(ColliderId(bits))];
    let found = simulation.world().names().find(|(thing, _)| things.contains(thing));
    found.map(|(_, name)| name).ok_or_else(|| Error::Input("this thing has been removed; add it again".into()))
}
