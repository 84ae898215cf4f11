//! The arrows and rings by which a thing is moved and turned. Places on the screen are in points.

use std::f64::consts::TAU;

use egui::{Color32, Painter, Pos2, Shape, Stroke};
use glam::{DQuat, DVec2, DVec3};

use super::navigation::Viewport;

/// Sizes on the screen: an arrow's two ends, a ring's radius, and the dot in the middle.
const ARROW: [f64; 2] = [14.0, 88.0];
const RING: f64 = 58.0;
const DOT: f32 = 6.0;
const HEAD: f32 = 13.0;
/// A press this near a handle takes it.
const REACH: f64 = 8.0;
const RING_SEGMENTS: u32 = 64;
/// An arrow that points at the camera more than this has no length to drag along. Both are cosines.
const MAX_END_ON: f64 = 0.97;
/// A ring that faces the camera less than this is dragged along its edge, not round its middle.
const MIN_FACING: f64 = 0.3;
/// Of x, y and z.
const COLORS: [Color32; 3] =
    [Color32::from_rgb(240, 70, 80), Color32::from_rgb(90, 200, 60), Color32::from_rgb(50, 130, 250)];
const HOT: Color32 = Color32::from_rgb(255, 222, 70);
const RIM: Color32 = Color32::from_black_alpha(130);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Handle {
    /// Moves it across the view.
    Dot,
    /// Along, or about, one of the world's axes.
    Arrow(usize),
    Ring(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Motion {
    Shift(DVec3),
    /// About the gizmo's centre.
    Turn(DQuat),
}

#[derive(Debug, Clone, Copy)]
pub struct Gizmo {
    pub center: DVec3,
    pub can_move: bool,
    pub can_turn: bool,
}

impl Gizmo {
    /// The handle at a place. The dot comes first, and arrows before rings.
    pub fn handle_at(&self, view: &Viewport, place: DVec2) -> Option<Handle> {
        let is_near = |line: &[DVec2]| line.windows(2).any(|ends| distance_to(place, ends[0], ends[1]) <= REACH);
        self.lines(view).into_iter().find(|(_, line)| is_near(line)).map(|(handle, _)| handle)
    }

    /// The point in the world that a handle's drag has reached with the cursor at this place.
    pub fn reach(&self, view: &Viewport, handle: Handle, place: DVec2) -> Option<DVec3> {
        let back = view.toward_camera(self.center);
        let normal = match handle {
            Handle::Arrow(axis) => back.reject_from_normalized(DVec3::AXES[axis]),
            Handle::Ring(axis) if back[axis].abs() >= MIN_FACING => DVec3::AXES[axis],
            Handle::Dot | Handle::Ring(_) => view.camera.axes()[2],
        };
        view.on_plane(place, self.center, normal)
    }

    /// What a drag between two points that it has [reached](Self::reach) does. A turn is in whole degrees.
    pub fn motion(&self, view: &Viewport, handle: Handle, from: DVec3, to: DVec3) -> Motion {
        let axis = match handle {
            Handle::Dot => return Motion::Shift(to - from),
            Handle::Arrow(axis) => return Motion::Shift((to - from).project_onto_normalized(DVec3::AXES[axis])),
            Handle::Ring(axis) => DVec3::AXES[axis],
        };
        let (back, start, end) = (view.toward_camera(self.center), from - self.center, to - self.center);
        let angle = if back.dot(axis).abs() >= MIN_FACING {
            start.cross(end).dot(axis).atan2(start.dot(end))
        } else {
            (to - from).dot(axis.cross(back).normalize()) / (RING * view.point_size(self.center))
        };
        Motion::Turn(DQuat::from_axis_angle(axis, angle.to_degrees().round().to_radians()))
    }

    /// Each handle as a line on the screen. Of a ring that is seen at a slant, only the near half is there.
    fn lines(&self, view: &Viewport) -> Vec<(Handle, Vec<DVec2>)> {
        let (unit, back) = (view.point_size(self.center), view.toward_camera(self.center));
        let mut lines = Vec::new();
        if self.can_move {
            lines.push((Handle::Dot, vec![DVec3::ZERO; 2]));
            let arrows = (0..3).filter(|&axis| back[axis].abs() < MAX_END_ON);
            lines.extend(arrows.map(|axis| (Handle::Arrow(axis), ARROW.map(|end| DVec3::AXES[axis] * end).into())));
        }
        for axis in (0..3).filter(|&axis| self.can_turn && (axis == 2 || view.camera.height.is_none())) {
            let normal = DVec3::AXES[axis];
            let near = back.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            let arc = if back[axis].abs() < MAX_END_ON { 0.55 * TAU } else { TAU };
            let point = |step: u32| {
                let angle = arc * (f64::from(step) / f64::from(RING_SEGMENTS) - 0.5);
                DQuat::from_axis_angle(normal, angle) * near * RING
            };
            lines.push((Handle::Ring(axis), (0..=RING_SEGMENTS).map(point).collect()));
        }
        let project =
            |line: Vec<DVec3>| line.iter().map(|it| view.project(self.center + *it * unit)).collect::<Option<_>>();
        lines.into_iter().filter_map(|(handle, line)| Some((handle, project(line)?))).collect()
    }

    /// `hot` is the handle that is held, or that a press would take.
    pub fn paint(&self, painter: &Painter, view: &Viewport, hot: Option<Handle>) {
        for (handle, line) in self.lines(view).into_iter().rev() {
            let line: Vec<Pos2> = line.into_iter().map(to_pos).collect();
            let color = match handle {
                _ if hot == Some(handle) => HOT,
                Handle::Dot => Color32::WHITE,
                Handle::Arrow(axis) | Handle::Ring(axis) => COLORS[axis],
            };
            match handle {
                Handle::Dot => rimmed_dot(painter, line[0], DOT, color),
                Handle::Ring(_) => rimmed_line(painter, line, 2.0, color),
                Handle::Arrow(_) => {
                    let (tip, along) = (line[1], (line[1] - line[0]).normalized() * HEAD);
                    let (base, across) = (tip - along, 0.4 * along.rot90());
                    rimmed_line(painter, vec![line[0], base], 3.0, color);
                    let head = vec![tip, base - across, base + across];
                    painter.add(Shape::convex_polygon(head, color, Stroke::new(1.0, RIM)));
                }
            }
        }
    }
}

/// The pull on a body, from the point that is held to the hand.
pub fn paint_pull(painter: &Painter, held: DVec2, hand: DVec2) {
    rimmed_line(painter, vec![to_pos(held), to_pos(hand)], 2.0, HOT);
    rimmed_dot(painter, to_pos(held), 4.0, HOT);
    rimmed_dot(painter, to_pos(hand), 3.0, Color32::WHITE);
}

/// The rim makes it show on any colour.
fn rimmed_line(painter: &Painter, line: Vec<Pos2>, width: f32, color: Color32) {
    painter.line(line.clone(), Stroke::new(width + 2.0, RIM));
    painter.line(line, Stroke::new(width, color));
}

fn rimmed_dot(painter: &Painter, center: Pos2, radius: f32, color: Color32) {
    painter.circle(center, radius, color, Stroke::new(1.0, RIM));
}

fn to_pos(place: DVec2) -> Pos2 {
    Pos2::new(place.x as f32, place.y as f32)
}

fn distance_to(place: DVec2, start: DVec2, end: DVec2) -> f64 {
    let along = (place - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
    place.distance(start.lerp(end, along.clamp(0.0, 1.0)))
}
