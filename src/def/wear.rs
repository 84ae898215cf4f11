//! The keys of a body that a character wears.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::id::{ColliderId, Reference};
use super::vector::LONGEST;

/// How a body follows a character.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct Wear {
    /// The name of the character that wears it. Place the body round that one's default pose; a part of its
    /// own file needs no place. Default: none.
    #[schemars(with = "Option<String>")]
    pub worn_by: Option<Reference<ColliderId>>,
    /// With `worn_by`: the furthest that a particle strays from its skinned place, m. 0 is plain skinning.
    /// Default: it grows with the distance from the pins.
    #[schemars(range(min = 0, max = LONGEST))]
    pub max_distance: Option<f64>,
    /// With `max_distance`: the channel of the mesh's vertex colours that multiplies it. The colours are then
    /// not shown. Default: none.
    pub max_distance_from: Option<ColorChannel>,
    /// With `worn_by`: a spring draws each particle to its skinned place at this frequency, Hz. Default: 4 for a
    /// solid, otherwise 0.
    #[schemars(range(min = 0, max = 1000))]
    pub follow_frequency: Option<f64>,
    /// Solids with `worn_by`: `true` makes it the character's flesh. It is not drawn and touches nothing, and the
    /// character's skin within it wobbles with it.
    pub jiggle: bool,
}

/// One of the three numbers of a colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum ColorChannel {
    /// The first. It also reads shades of grey.
    Red,
    /// The second.
    Green,
    /// The third.
    Blue,
}
