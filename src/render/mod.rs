//! Draws a simulation straight from the solver's buffers.
//!
//! A picture takes a shadow map from the lamp, a blurred height map for ambient shadows, a small
//! backdrop for translucent bodies to refract, and one multisampled pass. A 2D world needs only
//! the last.

mod camera;
mod draw;
mod frame;
mod framing;
mod letters;
mod meshes;
mod network;
mod offscreen;
mod outlines;
mod overlays;
mod paint;
mod pipelines;
mod placements;
mod renderer;
mod strokes;
mod targets;
#[cfg(test)]
mod tests;

pub use camera::Camera;
pub use frame::{STRAIN_COLORS, STRAIN_LIMIT};
pub use framing::Span;
pub use offscreen::Offscreen;
pub use renderer::Renderer;

/// What a picture shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Views {
    /// The visible surfaces of the bodies.
    pub skin: bool,
    /// Every spring as a line coloured by its strain.
    pub springs: bool,
    /// Every particle as a dot, dark where pinned.
    pub particles: bool,
    /// The edges of the lattice cells.
    pub cage: bool,
    /// Colours the skin by strain.
    pub strain: bool,
    /// Sensors, as faint glass.
    pub sensors: bool,
    /// A dot wherever a body touches something.
    pub contacts: bool,
}

impl Default for Views {
    fn default() -> Self {
        Self {
            skin: true,
            springs: false,
            particles: false,
            cage: false,
            strain: false,
            sensors: true,
            contacts: false,
        }
    }
}

impl Views {
    /// Whether something under the skin is on show, so that the skin has to turn to glass.
    fn sees_inside(self) -> bool {
        self.springs || self.particles || self.cage || self.contacts
    }
}

/// Every drawing shader, assembled.
#[cfg(test)]
pub fn shader_sources() -> Vec<(&'static str, String)> {
    pipelines::SHADERS.iter().map(|(name, parts)| (*name, parts.concat())).collect()
}
