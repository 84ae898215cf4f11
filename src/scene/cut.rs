//! The cuts that a scene makes at set times.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::def::Blade;

/// One stroke of a blade. The blade itself is not drawn, and pushes nothing.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Cut {
    /// s.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1e9))]
    pub at: f64,
    /// The name of the one body that it cuts. Default: all that cross it.
    pub body: Option<String>,
    #[serde(flatten)]
    pub blade: Blade,
}
