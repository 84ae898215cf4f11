//! What a world takes in: cooked things, each with the id and the name that it will have.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use crate::cook::{Binding, ClipCue, CookedBody, CookedCollider, CookedSkin, Seam, Selection};
use crate::def::{AttachmentId, BodyId, ColliderId, Placement, SkinId};

/// The most bodies, skins and colliders in a world, all together. The tables of which touches which
/// grow with its square.
pub const MAX_THINGS: usize = 4096;

/// Something with a surface. Things are listed in this order, and by their ids within a kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    Body(BodyId),
    Skin(SkinId),
    Collider(ColliderId),
}

impl Thing {
    /// Ids of all kinds are counted together.
    pub fn number(self) -> u64 {
        match self {
            Self::Body(BodyId(number)) | Self::Skin(SkinId(number)) | Self::Collider(ColliderId(number)) => number,
        }
    }
}

#[derive(Clone)]
pub struct NewBody {
    pub id: BodyId,
    pub name: String,
    pub cooked: Arc<CookedBody>,
    /// Rigid, from where its description puts it to where it starts.
    pub transform: DAffine3,
    /// Of a worn body, which starts on that character whatever its `transform`.
    pub wearer: Option<ColliderId>,
}

#[derive(Clone)]
pub struct NewSkin {
    pub id: SkinId,
    pub name: String,
    pub body: BodyId,
    pub cooked: Arc<CookedSkin>,
}

#[derive(Clone)]
pub struct NewCollider {
    pub id: ColliderId,
    pub name: String,
    pub cooked: Arc<CookedCollider>,
    pub parent: Option<ColliderId>,
    /// In the parent's frame: m, and degrees.
    pub position: DVec3,
    pub rotation: DVec3,
    /// The node of its parent that it rides on.
    pub bone: Option<usize>,
    /// Of a character.
    pub cue: ClipCue,
}

impl NewCollider {
    /// Where its description puts it, and riding on nothing.
    pub fn new(id: ColliderId, name: String, cooked: Arc<CookedCollider>) -> Self {
        let Placement { position, rotation, .. } = cooked.def.placement;
        Self { id, name, cooked, parent: None, position, rotation, bone: None, cue: ClipCue::default() }
    }
}

/// What an attachment holds a body to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum End {
    Body(BodyId),
    Collider(ColliderId),
    Point(DVec3),
}

#[derive(Clone)]
pub struct NewAttachment {
    pub id: AttachmentId,
    pub name: Option<String>,
    pub body: BodyId,
    pub part: Selection,
    pub to: End,
    /// The node of a character that holds it.
    pub bone: Option<usize>,
    /// Of the whole joint, N/m; `None` is rigid.
    pub stiffness: Option<f64>,
    /// N·s/m.
    pub damping: f64,
    /// The time at which it lets go, s.
    pub release: Option<f64>,
    /// Whether its two ends still collide.
    pub collides: bool,
    /// Of a seam: for each particle of the part, its place on the other body.
    pub partners: Option<Vec<Binding>>,
}

impl NewAttachment {
    /// Makes it this seam.
    pub fn sew(&mut self, seam: Seam) {
        let mut stitches = seam.stitches;
        stitches.sort_by_key(|(particle, _)| *particle);
        let (particles, partners) = stitches.into_iter().unzip();
        (self.part.particles, self.partners) = (particles, Some(partners));
    }
}

/// A measurement that is reported with every snapshot in which its body is.
#[derive(Debug, Clone)]
pub struct Probe {
    pub name: String,
    pub body: BodyId,
    pub subject: Subject,
    /// For a contact: the names of the body and its skins, and of what they are to touch, or `None` for anything.
    pub own_names: Vec<String>,
    pub other_names: Option<Vec<String>>,
}

/// What a probe records, as an index within its body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Particle(u32),
    Spring(usize),
    Pin(usize),
    Contact,
}

impl Subject {
    /// The names of its figures, in a world with this many axes.
    pub fn figures(self, axes: usize) -> Vec<&'static str> {
        match self {
            Self::Particle(_) => [&["x", "y", "z"][..axes], &["vx", "vy", "vz"][..axes]].concat(),
            Self::Spring(_) => vec!["length", "force"],
            Self::Pin(_) => ["fx", "fy", "fz"][..axes].to_vec(),
            Self::Contact if axes == 2 => vec!["fx", "fy", "tz"],
            Self::Contact => vec!["fx", "fy", "fz", "tx", "ty", "tz"],
        }
    }
}
