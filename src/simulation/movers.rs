//! Colliders and pins as rigid frames that move steadily through each frame.

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::settings::Settings;
use crate::model::{Collider, Holder, Model, Solid, collider_pose};
use crate::scene::{Target, orientation};
use crate::solver::shared::{self, Mover};

/// Stands for the reach of a plane, which has no end, m.
const ENDLESS: f64 = 1e9;

pub struct Movers {
    /// What does not change of each mover.
    fixed: Vec<Mover>,
    /// How far each collider reaches from its origin, m.
    reaches: Vec<f64>,
    /// Where they stood at the end of the last frame.
    poses: Vec<DAffine3>,
}

fn describe(model: &Model, index: usize, collider: &Collider) -> Mover {
    let (shape, size, steps) = match collider.solid {
        Solid::Plane => (shared::PLANE, Vec3::ZERO, 0),
        Solid::Box(half) => (shared::BOX, half, 0),
        Solid::Capsule { radius, half_length } => (shared::CAPSULE, Vec3::new(radius, half_length, radius), 0),
        Solid::Cylinder { radius, half_length } => (shared::CYLINDER, Vec3::new(radius, half_length, radius), 0),
        Solid::Stairs { steps, run, rise, half_width } => (shared::STAIRS, Vec3::new(run, rise, half_width), steps),
        Solid::Mesh => (shared::MESH, Vec3::ZERO, 0),
    };
    let wall = Mover { shape, size, steps, member: u32::MAX, touches: u32::MAX, friction: 0.5, ..Default::default() };
    let Some(spec) = model.scene.colliders.get(index) else { return wall };
    let (member, touches) = model.scene.contact_bits(&spec.contact);
    Mover {
        member,
        touches,
        friction: spec.contact.friction as f32,
        senses: spec.sensor.into(),
        standoff: collider.hull.standoff,
        ..wall
    }
}

/// The pose of every mover, with the hand that grabs and the world last.
fn poses(model: &Model, settings: &Settings, time: f64, hand: DVec3) -> Vec<DAffine3> {
    let value = |target| settings.at(target, time);
    let pose = |collider| collider_pose(&model.scene, collider, &value);
    let colliders = model.colliders.iter().enumerate().map(|(index, collider)| pose(index) * collider.offset);
    let holders = model.holders.iter().map(|&holder| match holder {
        Holder::Pin { body, pin, center } => DAffine3::from_rotation_translation(
            orientation(value(Target::PinRotation(body, pin))),
            center + value(Target::PinPosition(body, pin)),
        ),
        Holder::Collider { collider, .. } => pose(collider),
        Holder::Point { center, .. } => DAffine3::from_translation(center),
    });
    let walls = model.walls.iter().map(|wall| wall.offset);
    colliders.chain(walls).chain(holders).chain([DAffine3::from_translation(hand), DAffine3::IDENTITY]).collect()
}

impl Movers {
    pub fn new(model: &Model, settings: &Settings) -> Self {
        let colliders = || model.colliders.iter().chain(&model.walls);
        let poses = poses(model, settings, 0.0, DVec3::ZERO);
        let mut fixed: Vec<Mover> =
            colliders().enumerate().map(|(index, collider)| describe(model, index, collider)).collect();
        fixed.resize(poses.len(), Mover::default());
        let reach = |collider: &Collider| {
            collider.mesh.as_ref().map_or(ENDLESS, |mesh| mesh.bounds().0.distance(mesh.bounds().1))
        };
        Self { fixed, reaches: colliders().map(reach).collect(), poses }
    }

    /// The movers of the frame that starts at `time`, and the speed of the fastest collider.
    pub fn advance(
        &mut self,
        model: &Model,
        settings: &Settings,
        time: f64,
        duration: f64,
        hand: DVec3,
    ) -> (Vec<Mover>, f64) {
        let ends = poses(model, settings, time + duration, hand);
        // The hand is only ever somewhere to head for.
        let held = ends.len() - 2;
        self.poses[held] = ends[held];
        let mut fastest: f64 = 0.0;
        let mut movers = self.fixed.clone();
        for (index, (mover, (start, end))) in movers.iter_mut().zip(self.poses.iter().zip(&ends)).enumerate() {
            let [from, to] = [start, end].map(|pose| DQuat::from_mat3(&pose.matrix3).normalize());
            let turn = to * from.inverse();
            let turn = if turn.w < 0.0 { -turn } else { turn };
            let spin = turn.xyz().normalize_or_zero() * 2.0 * turn.xyz().length().atan2(turn.w) / duration;
            let spin = if start.matrix3 == end.matrix3 { DVec3::ZERO } else { spin };
            let velocity = (end.translation - start.translation) / duration;
            mover.base = start.translation.as_vec3();
            mover.position = (start.translation - mover.base.as_dvec3()).as_vec3();
            (mover.rotation, mover.velocity, mover.spin) =
                (from.as_quat().to_array(), velocity.as_vec3(), spin.as_vec3());
            let release = match index.checked_sub(self.reaches.len()).and_then(|holder| model.holders.get(holder)) {
                Some(Holder::Collider { release, .. } | Holder::Point { release, .. }) => *release,
                _ => f64::INFINITY,
            };
            mover.release = (release - time).min(1e30) as f32;
            fastest =
                fastest.max(self.reaches.get(index).map_or(0.0, |reach| velocity.length() + spin.length() * reach));
        }
        self.poses = ends;
        (movers, fastest)
    }
}
