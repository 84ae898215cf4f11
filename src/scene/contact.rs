//! `[[collider]]`, `[[skin]]`, and the keys that say what touches what.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Scene;
use super::look::LookKeys;
use super::shape::{LONGEST, Placement};

/// Each group is one bit of a mask.
pub const MOST_GROUPS: usize = 32;

/// How a surface meets others.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Contact {
    /// Coulomb's coefficient; two surfaces combine as their geometric mean. 0 is ice; above 1,
    /// things tip over before they slide.
    #[schemars(range(min = 0, max = 100))]
    pub friction: f64,
    /// Thickness of the surface in contact, m. Too much makes things hover. Default: chosen from
    /// the resolution.
    #[schemars(range(min = 0, max = LONGEST))]
    pub thickness: Option<f64>,
    /// The contact group that it is in. A scene can have 32.
    pub group: String,
    /// The groups that it touches; two things touch when each allows the other's group. Default:
    /// all of them.
    pub touches: Option<Vec<String>>,
}

impl Default for Contact {
    fn default() -> Self {
        Self { friction: 0.5, thickness: None, group: "default".into(), touches: None }
    }
}

/// A rigid shape that bodies cannot move. It stands still or follows its tracks.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Collider {
    /// Names it in events, tracks and `--set`. Default: `floor` for a plane, `stairs` for stairs,
    /// otherwise `collider1`, `collider2`, and so on.
    #[serde(default)]
    pub name: String,
    #[serde(flatten)]
    pub placement: Placement,
    /// The name of another collider that it rides on; `position` and `rotation` are then in that
    /// one's frame. Default: none.
    pub parent: Option<String>,
    /// `true` reports events and stops nothing.
    #[serde(default)]
    pub sensor: bool,
    #[serde(flatten)]
    pub contact: Contact,
    #[serde(flatten)]
    pub look: LookKeys,
}

/// A massless mesh that rides on a body: a decoration, a deformable collider or a sensor. It is
/// placed in the world as it is at the start.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Skin {
    /// Names it in output and events. Default: `skin1`, `skin2`, and so on.
    #[serde(default)]
    pub name: String,
    /// The name of the body that carries it.
    pub body: String,
    /// The name of the region of that body which carries it. Default: the whole body.
    pub region: Option<String>,
    #[serde(flatten)]
    pub placement: Placement,
    /// How its vertices follow the body: `"cells"` embeds each in the nearest cell,
    /// `{ indices = [...] }` names a particle for each, and `{ nearest = distance }` takes the
    /// nearest particle within that many metres.
    #[serde(default)]
    pub bind: Bind,
    /// `true` makes it collide, on behalf of its body.
    #[serde(default)]
    pub collide: bool,
    /// `true` makes it collide with itself.
    #[serde(default)]
    pub self_contact: bool,
    /// `true` reports events and stops nothing.
    #[serde(default)]
    pub sensor: bool,
    #[serde(flatten)]
    pub contact: Contact,
    #[serde(flatten)]
    pub look: LookKeys,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bind {
    #[default]
    Cells,
    Indices(Vec<u32>),
    Nearest(#[schemars(range(min = 0, max = LONGEST))] f64),
}

impl Scene {
    /// The names of the contact groups in use, in the order of their bits.
    pub(super) fn contact_groups(&self) -> Vec<&str> {
        let bodies = self.bodies.iter().map(|body| &body.contact);
        let colliders = self.colliders.iter().map(|collider| &collider.contact);
        let skins = self.skins.iter().map(|skin| &skin.contact);
        let mut groups = Vec::new();
        for contact in bodies.chain(colliders).chain(skins) {
            if !groups.contains(&contact.group.as_str()) {
                groups.push(contact.group.as_str());
            }
        }
        groups
    }

    /// The bit of its own group, and the bits of the groups that it touches. Two things touch
    /// when each one's first mask meets the other's second.
    pub(crate) fn contact_bits(&self, contact: &Contact) -> (u32, u32) {
        let groups = self.contact_groups();
        let bit = |name: &String| groups.iter().position(|g| g == name).map_or(0, |i| 1 << i);
        let touches = contact.touches.as_ref();
        let mask = touches.map_or(u32::MAX, |names| names.iter().fold(0, |m, n| m | bit(n)));
        (bit(&contact.group), mask)
    }

    /// The index of the collider that this one rides on.
    pub(crate) fn collider_parent(&self, collider: usize) -> Option<usize> {
        self.collider_index(self.colliders[collider].parent.as_deref()?)
    }

    /// The index of the body that carries this skin.
    pub(crate) fn skin_body(&self, skin: usize) -> usize {
        self.checked_body(&self.skins[skin].body)
    }
}
