//! The point of view: where a scene puts it, and how it follows, orbits, pans and zooms.

use glam::dcamera::rh::{proj::directx, view};
use glam::{DMat4, DVec2, DVec3, DVec4};

use super::following::{self, Entrance};
use super::framing;
use crate::Result;
use crate::scene::{self, CookedScene, Scene, Target};
use crate::simulation::Simulation;
use crate::world::Thing;

/// From the target to an automatic camera: above, in front, and on the side that stairs face.
const THREE_QUARTERS: DVec3 = DVec3::new(0.56, 0.4, 0.83);
/// The view's size over that of what it frames.
const MARGIN: f64 = 1.16;
/// Seconds that a following camera lags, so that it does not shake with the body.
const FOLLOW_LAG: f64 = 0.12;

/// A perspective camera, or in a 2D world an orthographic one that looks along −z.
#[derive(Debug, Clone, PartialEq)]
pub struct Camera {
    pub position: DVec3,
    pub target: DVec3,
    /// Vertical, in degrees.
    pub fov: f64,
    /// In a 2D world, the metres in view from top to bottom.
    pub height: Option<f64>,
    /// Shows this many times as much as `fov` or `height` says, for a view that a panel has narrowed.
    pub widening: f64,
    followed: Option<Followed>,
    /// The simulated time that tracks and following have been applied up to.
    time: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Followed {
    /// `None` since an edit took it away. The rest is kept for an undo.
    thing: Option<Thing>,
    start: DVec3,
    /// How far the camera has gone with it.
    travel: DVec3,
}

impl Camera {
    /// The scene's `[camera]` at time 0, with what it leaves out chosen to frame the scene.
    pub fn for_scene(simulation: &Simulation, aspect: f64) -> Self {
        Self::of_scene(simulation.cooked(), || framing::whole_scene(simulation.cooked()), aspect)
    }

    /// The same, framing too what a program has added. It waits for the GPU.
    pub async fn for_world(simulation: &mut Simulation, aspect: f64) -> Result<Self> {
        let points = framing::whole_world(simulation).await?;
        Ok(Self::of_scene(simulation.cooked(), || points, aspect))
    }

    /// Likewise with other keys than the scene's, and without its tracks.
    pub async fn standing(simulation: &mut Simulation, keys: &scene::Camera, aspect: f64) -> Result<Self> {
        let points = framing::whole_world(simulation).await?;
        Ok(Self::framing(keys, &points, simulation.scene().world.is_flat(), aspect))
    }

    /// `everything` is what to frame, unless it follows something.
    fn of_scene(cooked: &CookedScene, everything: impl FnOnce() -> Vec<DVec3>, aspect: f64) -> Self {
        let scene = &cooked.scene;
        let tracked = |target| scene.track(target).map(|track| track.at(0.0));
        let keys = scene::Camera {
            position: tracked(Target::CameraPosition).or(scene.camera.position),
            target: tracked(Target::CameraTarget).or(scene.camera.target),
            fov: tracked(Target::CameraFov).map_or(scene.camera.fov, |fov| fov.x),
            height: tracked(Target::CameraHeight).map(|height| height.x).or(scene.camera.height),
            follow: None,
        };
        let entrance = Entrance::of(cooked);
        let points = entrance.as_ref().map_or_else(everything, |entrance| framing::around(entrance.span()));
        let followed = entrance.map(|it| Followed { thing: Some(it.thing()), start: it.center(), travel: DVec3::ZERO });
        Self { followed, ..Self::framing(&keys, &points, scene.world.is_flat(), aspect) }
    }

    /// As its `keys` say. What they leave out is chosen to show the `points`.
    fn framing(keys: &scene::Camera, points: &[DVec3], is_flat: bool, aspect: f64) -> Self {
        let scene::Camera { position, target, fov, height, .. } = *keys;
        let middle = target.unwrap_or_else(|| framing::Span::of(points).center());
        let toward_camera = position.map(|position| position - middle).filter(|_| !is_flat);
        let usual = if is_flat { DVec3::Z } else { THREE_QUARTERS.normalize() };
        let mut camera = Self {
            position: middle + toward_camera.filter(|way| way.length() > 1e-9).unwrap_or(usual),
            target: middle,
            fov,
            height: is_flat.then_some(1.0),
            widening: 1.0,
            followed: None,
            time: 0.0,
        };
        if is_flat || position.is_none() {
            // A target that is given stays in the middle: frame the points and their mirror images.
            let mirrored = points.iter().filter_map(|point| Some(2.0 * target? - *point));
            let all: Vec<DVec3> = points.iter().copied().chain(mirrored).collect();
            camera.frame(&all, aspect);
            camera.shift(target.map_or(DVec3::ZERO, |target| target - camera.target));
        }
        if is_flat {
            camera.height = height.or(camera.height);
            let center = target.or(position).unwrap_or(camera.target);
            camera.shift(center.with_z(0.0) - camera.target);
        }
        camera
    }

    /// At the origin.
    #[cfg(test)]
    pub fn looking(position: DVec3, height: Option<f64>) -> Self {
        Self { position, target: DVec3::ZERO, fov: 35.0, height, widening: 1.0, followed: None, time: 0.0 }
    }

    /// Applies tracks and following up to now. It waits for the GPU if it follows a body, so that
    /// a clip comes out the same every time.
    pub async fn update(&mut self, simulation: &mut Simulation) -> Result<()> {
        let center = match self.thing() {
            Some(thing) => following::read_center(simulation, thing).await?,
            None => None,
        };
        self.advance_with(simulation.scene(), simulation.time(), center);
        Ok(())
    }

    /// Like [`Camera::update`], with whatever state is at hand. Tracks and following move the
    /// camera by their changes, so that what the user did to the view stays on top of them.
    pub fn advance(&mut self, simulation: &Simulation, may_follow: bool) {
        let center = self.thing().filter(|_| may_follow).and_then(|thing| following::latest_center(simulation, thing));
        self.advance_with(simulation.scene(), simulation.time(), center);
    }

    fn thing(&self) -> Option<Thing> {
        self.followed?.thing
    }

    /// `center` is that of what it follows.
    fn advance_with(&mut self, scene: &Scene, time: f64, center: Option<DVec3>) {
        let before = std::mem::replace(&mut self.time, time);
        let change = |target| scene.track(target).map_or(DVec3::ZERO, |track| track.at(time) - track.at(before));
        self.fov = (self.fov + change(Target::CameraFov).x).clamp(1.0, 170.0);
        if let Some(height) = &mut self.height {
            *height = (*height + change(Target::CameraHeight).x).max(1e-6);
            let steering = scene.track(Target::CameraTarget).map(|track| track.target);
            self.shift(change(steering.unwrap_or(Target::CameraPosition)));
        } else {
            self.position += change(Target::CameraPosition);
            self.target += change(Target::CameraTarget);
        }
        let Some(followed) = &mut self.followed else { return };
        let step = if time < before {
            -followed.travel
        } else {
            let center = center.filter(|center| center.is_finite());
            let gap = center.map_or(DVec3::ZERO, |at| at - followed.start - followed.travel);
            gap * (1.0 - ((before - time) / FOLLOW_LAG).exp())
        };
        followed.travel += step;
        self.shift(step);
    }

    /// Takes back what tracks and following have done since time 0.
    pub fn rewind(&mut self, scene: &Scene) {
        self.advance_with(scene, 0.0, None);
        let travel = self.followed.as_mut().map(|followed| std::mem::take(&mut followed.travel));
        self.shift(-travel.unwrap_or_default());
    }

    /// Stays where it is after the scene has been edited, and goes on following what that names.
    pub fn revise(&mut self, cooked: &CookedScene) {
        self.followed = match Entrance::of(cooked) {
            Some(entrance) => {
                let start = entrance.center();
                let travel = self.followed.map_or(DVec3::ZERO, |earlier| earlier.travel + (earlier.start - start));
                Some(Followed { thing: Some(entrance.thing()), start, travel })
            }
            None => self.followed.map(|earlier| Followed { thing: None, ..earlier }),
        };
    }

    /// Moves as close as shows all of `points`, looking the same way.
    pub fn frame(&mut self, points: &[DVec3], aspect: f64) {
        let span = framing::Span::of(points);
        let [right, up, back] = self.axes();
        if self.height.is_some() {
            self.height = Some(MARGIN * span.size().y.max(span.size().x / aspect).max(1e-3) / self.widening);
            self.shift(span.center().with_z(0.0) - self.target);
            return;
        }
        // Each pair of opposite sides of the frustum is pushed in until both touch a point.
        let center = span.center();
        let fit = |axis: DVec3, slope: f64| {
            let reach = |side: DVec3| {
                let reaches = points.iter().map(|point| (*point - center).dot(side + slope * back));
                reaches.fold(0.0, f64::max)
            };
            let (high, low) = (reach(axis), reach(-axis));
            (axis * (high - low) / 2.0, (high + low) / (2.0 * slope))
        };
        let slope = self.slope() / MARGIN;
        let (sideways, for_width) = fit(right, slope * aspect);
        let (upward, for_height) = fit(up, slope);
        self.target = center + sideways + upward;
        self.position = self.target + back * for_width.max(for_height).max(1e-3);
    }

    pub fn shift(&mut self, by: DVec3) {
        self.position += by;
        self.target += by;
    }

    /// Right, up, and back towards the viewer.
    pub fn axes(&self) -> [DVec3; 3] {
        let back = (self.position - self.target).normalize_or(DVec3::Z);
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        [right, back.cross(right), back]
    }

    pub fn distance(&self) -> f64 {
        self.position.distance(self.target).max(1e-6)
    }

    /// Half of the view's width and height at the target, in m.
    pub fn half_view(&self, aspect: f64) -> DVec2 {
        let half_height = self.height.map_or(self.distance() * self.slope(), |all| self.widening * all / 2.0);
        DVec2::new(aspect, 1.0) * half_height
    }

    /// From positions relative to `origin` to clip space. Depth is reversed and has no far limit.
    pub(super) fn clip_from(&self, origin: DVec3, aspect: f64) -> DMat4 {
        let [_, up, back] = self.axes();
        let view = view::look_to_mat4(self.position - origin, -back, up);
        let projection = if self.height.is_some() {
            let scale = self.half_view(aspect).recip();
            let halfway = DVec4::new(0.0, 0.0, 0.5, 1.0);
            DMat4::from_cols(DVec4::X * scale.x, DVec4::Y * scale.y, DVec4::ZERO, halfway)
        } else {
            directx::perspective_infinite_reverse(2.0 * self.slope().atan(), aspect, self.near())
        };
        projection * view
    }

    /// Metres to the near plane.
    pub(super) fn near(&self) -> f64 {
        0.01 * self.distance()
    }

    fn slope(&self) -> f64 {
        self.widening * (self.fov.to_radians() / 2.0).tan()
    }
}
