//! The ids of the things in a world.
//!
//! A simulation counts its ids up and never gives one to a second thing, not even after a restore.
//! So an id that has gone stale can only be refused, never mistaken.

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$about:meta])* $name:ident;)*) => {$(
        $(#[$about])*
        ///
        /// It means nothing to another simulation. Once the thing is removed, using it is an error.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub struct $name(pub(crate) u64);

        impl From<$name> for Reference<$name> {
            fn from(id: $name) -> Self {
                Self::Id(id)
            }
        }
    )*};
}

ids! {
    /// Names a body of a simulation.
    BodyId;
    /// Names a collider or a character of a simulation.
    ColliderId;
    /// Names a skin of a simulation.
    SkinId;
    /// Names an attachment of a simulation.
    AttachmentId;
}

/// How one description refers to another thing in the world.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, bound(deserialize = ""))]
#[non_exhaustive]
pub enum Reference<Id> {
    /// By its name.
    Name(String),
    /// By its id.
    #[serde(skip_deserializing)]
    Id(Id),
}

impl<Id> From<&str> for Reference<Id> {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl<Id> Reference<Id> {
    /// The name, or nothing for an id. A scene file has only names.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Name(name) => name,
            Self::Id(_) => "",
        }
    }
}
