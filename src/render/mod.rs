//! Draws a simulation straight from the solver's buffers.
//!
//! A 3D picture takes shadow maps, then layers that the camera sees (for ambient occlusion, for refraction
//! and for a glossy floor), and then one multisampled pass. A 2D world needs only the last. `passes.rs` has them.

mod arrows;
mod camera;
mod contents;
mod draw;
mod environment;
mod following;
mod frame;
mod framing;
mod letters;
mod meshes;
mod mirror;
mod network;
mod offscreen;
mod outlines;
mod overlays;
mod paint;
mod painter;
mod passes;
mod pipelines;
mod placements;
mod quality;
mod renderer;
mod shading;
mod shared;
mod springs;
mod strokes;
mod targets;
#[cfg(test)]
mod tests;
mod vertices;
mod viewpoints;
mod views;

pub use camera::Camera;
pub use frame::{STRAIN_COLORS, STRAIN_LIMIT};
pub use framing::Span;
pub use offscreen::{Level, MAX_SAMPLES, Offscreen, Style};
pub use quality::Quality;
pub use renderer::Renderer;
pub use views::{Cut, Views};

/// Every drawing shader, assembled.
#[cfg(test)]
pub fn shader_sources() -> Vec<(&'static str, String)> {
    use shading::{Module, Tier};
    let mut sources =
        Module::ALL.map(|module| (module.name(), pipelines::source(module, Tier::Standard, false))).to_vec();
    sources.push(("draft-surfaces", pipelines::source(Module::Surfaces, Tier::Draft, false)));
    sources.push(("sampled-surfaces-in-an-environment", pipelines::source(Module::Surfaces, Tier::Sampled, true)));
    sources
}
