//! Seams within one body. Between two, a seam is an attachment with `sew_to`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::selector::Selector;

/// Pulls two edges of a cloth or a balloon together. They need not be equally long.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Seam {
    /// Picks one stretch of the border, or all of a panel's.
    #[serde(flatten)]
    pub selector: Selector,
    /// Picks the edge that it is sewn to, with the same keys.
    pub sew_to: Selector,
}

impl Seam {
    /// Sews the edge that one selector picks to that of the other.
    pub fn new(selector: Selector, sew_to: Selector) -> Self {
        Self { selector, sew_to }
    }
}
