//! Moves the camera as the mouse asks. Screen positions run from −1 to 1, with y up.

use glam::{DVec2, DVec3};

use crate::render::Camera;

/// Radians from the horizon; the poles would flip the picture.
const STEEPEST: f64 = 1.55;
/// How near and far zooming goes, m.
const DISTANCES: (f64, f64) = (1e-4, 1e6);

pub fn orbit(camera: &mut Camera, moved: DVec2, aspect: f64) {
    let [_, _, back] = camera.axes();
    let yaw = back.x.atan2(back.z) - 1.6 * moved.x * aspect;
    let pitch = (back.y.clamp(-1.0, 1.0).asin() - 1.6 * moved.y).clamp(-STEEPEST, STEEPEST);
    let back = DVec3::new(pitch.cos() * yaw.sin(), pitch.sin(), pitch.cos() * yaw.cos());
    camera.position = camera.target + back * camera.distance();
}

/// What lies at the target's depth stays under the cursor.
pub fn pan(camera: &mut Camera, moved: DVec2, aspect: f64) {
    camera.shift(camera.target - point_at(camera, moved, aspect));
}

/// Scales the view by `factor`: about the cursor in 2D, about the target in 3D.
pub fn zoom(camera: &mut Camera, factor: f64, cursor: DVec2, aspect: f64) {
    let scaled = |length: f64| (length * factor).clamp(DISTANCES.0, DISTANCES.1);
    if let Some(height) = camera.height {
        let before = point_at(camera, cursor, aspect);
        camera.height = Some(scaled(height));
        camera.shift(before - point_at(camera, cursor, aspect));
    } else {
        camera.position = camera.target + camera.axes()[2] * scaled(camera.distance());
    }
}

/// The point under a screen position at the target's depth.
pub fn point_at(camera: &Camera, screen: DVec2, aspect: f64) -> DVec3 {
    let [right, up, _] = camera.axes();
    let offset = screen * camera.half_view(aspect);
    camera.target + right * offset.x + up * offset.y
}

/// The origin and unit direction of the ray through a screen position.
pub fn ray(camera: &Camera, screen: DVec2, aspect: f64) -> (DVec3, DVec3) {
    let point = point_at(camera, screen, aspect);
    match camera.height {
        Some(_) => (point + DVec3::Z, DVec3::NEG_Z),
        None => (camera.position, (point - camera.position).normalize_or(DVec3::NEG_Z)),
    }
}
