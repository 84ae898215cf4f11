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

/// Of the body, skin or collider with this number. No two of them share a number.
pub fn name_of(simulation: &Simulation, bits: u64) -> Result<&str> {
    let things = [Thing::Body(BodyId(bits)), Thing::Skin(SkinId(bits)), Thing::Collider(ColliderId(bits))];
    let found = simulation.world().names().find(|(thing, _)| things.contains(thing));
    found.map(|(_, name)| name).ok_or_else(|| Error::Input("this thing has been removed; add it again".into()))
}
