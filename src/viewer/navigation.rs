//! Moves the camera as the mouse asks, and finds what lies where in its picture. Screen positions run from −1 to 1,
//! with y up.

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

/// A camera's picture in the window. Places in it are in points, from its top left corner.
pub struct Viewport<'a> {
    pub camera: &'a Camera,
    pub size: DVec2,
}

impl Viewport<'_> {
    pub fn on_screen(&self, place: DVec2) -> DVec2 {
        (2.0 * place / self.size - 1.0) * DVec2::new(1.0, -1.0)
    }

    /// The origin and unit direction of the ray through a place.
    pub fn ray(&self, place: DVec2) -> (DVec3, DVec3) {
        let point = point_at(self.camera, self.on_screen(place), self.size.x / self.size.y);
        match self.camera.height {
            Some(_) => (point + DVec3::Z, DVec3::NEG_Z),
            None => (self.camera.position, (point - self.camera.position).normalize_or(DVec3::NEG_Z)),
        }
    }

    /// Where that ray meets the plane through `point`, if it does.
    pub fn on_plane(&self, place: DVec2, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let (origin, direction) = self.ray(place);
        let distance = (point - origin).dot(normal) / direction.dot(normal);
        (distance.is_finite() && distance > 0.0).then(|| origin + direction * distance)
    }

    /// The place of a point that is in front of the camera.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let ([right, up, _], offset, size) = (self.camera.axes(), point - self.camera.target, self.point_size(point));
        (size > 0.0).then(|| self.size / 2.0 + DVec2::new(offset.dot(right), -offset.dot(up)) / size)
    }

    /// The metres that one point of the picture covers at the depth of this one in the world.
    pub fn point_size(&self, point: DVec3) -> f64 {
        let depth = (self.camera.position - point).dot(self.camera.axes()[2]) / self.camera.distance();
        2.0 * self.camera.half_view(1.0).y / self.size.y * if self.camera.height.is_some() { 1.0 } else { depth }
    }

    /// A unit vector.
    pub fn toward_camera(&self, point: DVec3) -> DVec3 {
        if self.camera.height.is_some() { DVec3::Z } else { (self.camera.position - point).normalize_or(DVec3::Z) }
    }
}
