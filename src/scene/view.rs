//! `[camera]` and `[stage]`: how a scene is seen.

use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::def::{Color, LONGEST, SHORTEST, Vector};

/// The narrowest and the widest field of view, degrees.
pub const FOV: (f64, f64) = (1.0, 170.0);

/// The view, for the window and for `render` alike.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Camera {
    /// Where the camera stands, m. Default: far enough to frame the scene.
    #[serde(with = "Vector")]
    pub position: Option<DVec3>,
    /// The point that it looks at, m. Default: the middle of the scene.
    #[serde(with = "Vector")]
    pub target: Option<DVec3>,
    /// Vertical field of view, degrees. Above about 70 the edges look stretched.
    #[schemars(range(min = FOV.0, max = FOV.1))]
    pub fov: f64,
    /// The name of a body or a character that the camera moves with. Default: it stands still.
    pub follow: Option<String>,
    /// Flat scenes only: the height in view, m. Default: enough to frame the scene.
    #[schemars(range(min = SHORTEST, max = LONGEST))]
    pub height: Option<f64>,
}

impl Default for Camera {
    fn default() -> Self {
        Self { position: None, target: None, fov: 35.0, follow: None, height: None }
    }
}

/// Background and light.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Stage {
    /// The colour behind everything. Default: a light studio grey.
    pub background: Option<Color>,
    /// The direction in which the main light travels; its length does not matter.
    #[serde(with = "Vector")]
    pub light_direction: DVec3,
    /// The colour of the main light.
    pub light_color: Color,
    /// Brightness of the main light, as a multiple of the usual. Above about 3 colours wash out.
    #[schemars(range(min = 0, max = 100))]
    pub light_intensity: f64,
    /// Brightness of the light from all round, as a multiple of the usual. High values hide shadows.
    #[schemars(range(min = 0, max = 100))]
    pub ambient: f64,
    /// A panorama that lights the scene in place of the studio: a Radiance `.hdr` file, twice as wide as high,
    /// relative to the scene file. Its brightest part is the main light, and `light_direction` is not used.
    /// Default: none.
    pub environment: Option<String>,
    /// Turns that panorama about the vertical, degrees.
    #[schemars(range(min = -1e6, max = 1e6))]
    pub environment_rotation: f64,
    /// Draws a grid on planes, for a sense of scale.
    pub grid: bool,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            background: None,
            light_direction: DVec3::new(0.45, -1.0, -0.7),
            light_color: Color::WHITE,
            light_intensity: 1.0,
            ambient: 1.0,
            environment: None,
            environment_rotation: 0.0,
            grid: true,
        }
    }
}
