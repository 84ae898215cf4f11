//! The sRGB curve. Meshes keep their colours linear.

use glam::Vec3;

pub fn linear_from_srgb(color: Vec3) -> Vec3 {
    color.map(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
}

pub fn srgb_from_linear(color: Vec3) -> Vec3 {
    color.map(|c| if c <= 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 })
}
