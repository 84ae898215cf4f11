//! What a gizmo stands on, and the edit that a drag of it makes.

use glam::{DAffine3, DVec3};

use super::gizmo::{Gizmo, Motion};
use crate::Result;
use crate::def::{PoseSetting, angles_of, orientation};
use crate::scene::{Edit, Item, SceneBody, SceneCollider, Target, Variation};
use crate::simulation::Simulation;
use crate::world::{Thing, When};

/// Angles are kept to this many degrees.
const ANGLE_STEP: f64 = 0.01;

/// A body or a collider, or one copy of a repeated one, which takes the others along.
#[derive(Clone)]
pub struct Movable {
    pub gizmo: Gizmo,
    /// Of its table.
    name: String,
    /// The table's `position` and `rotation`, as they would be if the thing started where it is shown.
    position: DVec3,
    rotation: DVec3,
    copy: Variation,
    /// From the frame that those are given in to the world.
    parent: DAffine3,
    is_flat: bool,
}

impl Movable {
    /// A body has a gizmo only in a pause: while it runs, a drag on it is a grab.
    pub async fn called(name: &str, simulation: &mut Simulation, is_paused: bool) -> Result<Option<Self>> {
        let cooked = simulation.cooked().clone();
        match cooked.body_called(name) {
            Some(body) if is_paused => Self::of_body(body, simulation).await.map(Some),
            _ => Ok(cooked.collider_called(name).and_then(|collider| Self::of_collider(collider, simulation))),
        }
    }

    /// A loose body is picked up from where it has got to. One that is held is moved from where it starts, since
    /// what holds it has stayed there.
    async fn of_body(body: &SceneBody, simulation: &mut Simulation) -> Result<Self> {
        let cooked = simulation.cooked().clone();
        let (scene, table, shape) = (&cooked.scene, &cooked.scene.bodies[body.entry], &body.new.cooked.shape);
        let start =
            (body.new.transform * table.placement.pose()).transform_point3(shape.mesh.origin + shape.center.as_dvec3());
        let is_held = !table.pins.is_empty() || cooked.attachments.iter().any(|it| it.new.body == body.new.id);
        let now = if is_held { None } else { simulation.read_center(body.new.id).await? };
        let center = now.filter(|center| center.is_finite()).unwrap_or(start);
        let can_turn = scene.obstacle_to_turning(Item::Body(body.entry)).is_none();
        Ok(Self {
            gizmo: Gizmo { center, can_move: true, can_turn },
            name: table.name.clone(),
            position: table.placement.position + center - start,
            rotation: table.placement.rotation,
            copy: body.copy,
            parent: DAffine3::IDENTITY,
            is_flat: scene.world.is_flat(),
        })
    }

    fn of_collider(collider: &SceneCollider, simulation: &Simulation) -> Option<Self> {
        let (world, scene) = (simulation.world(), simulation.scene());
        let table = &scene.colliders[collider.entry];
        let pose = |id| world.collider_pose(id, When::Next);
        let is_free = |part| scene.track(Target::Collider(collider.entry, part)).is_none();
        let (can_move, can_turn) = (is_free(PoseSetting::Position), is_free(PoseSetting::Rotation));
        let can_turn = can_turn && scene.obstacle_to_turning(Item::Collider(collider.entry)).is_none();
        // Its origin may be far from its shape. Turning it about any other point moves that, which a track forbids.
        let middle = if can_move { collider.new.cooked.offset.translation } else { DVec3::ZERO };
        world.has(Thing::Collider(collider.new.id)).then(|| Self {
            gizmo: Gizmo { center: pose(collider.new.id).transform_point3(middle), can_move, can_turn },
            name: table.name.clone(),
            position: table.placement.position,
            rotation: table.placement.rotation,
            copy: collider.copy,
            parent: world.mount_of(collider.new.id, When::Next),
            is_flat: scene.world.is_flat(),
        })
    }

    /// `written` is the position that the scene has for it now. What differs from that is rounded to the power
    /// of ten below `precision`, m.
    pub fn edit(&self, motion: Motion, written: DVec3, precision: f64) -> Edit {
        let (mut position, mut rotation) = (self.position, self.rotation);
        let back = self.parent.inverse();
        match motion {
            Motion::Shift(shift) => position += back.transform_vector3(shift),
            Motion::Turn(turn) => {
                let frame = self.parent.to_scale_rotation_translation().1;
                let turn = frame.inverse() * turn * frame;
                let angles = angles_of(turn * orientation(rotation + self.copy.angles), self.is_flat);
                rotation = rounded(angles - self.copy.angles, rotation, ANGLE_STEP);
                if self.gizmo.can_move {
                    let pivot = back.transform_point3(self.gizmo.center) - self.copy.offset;
                    position = pivot + turn * (position - pivot);
                }
            }
        }
        let position = rounded(position, written, 10f64.powf(precision.log10().floor()));
        Edit::Place { name: self.name.clone(), position, rotation }
    }
}

/// A component that is within half a step of what it was stays exactly that.
fn rounded(value: DVec3, before: DVec3, step: f64) -> DVec3 {
    DVec3::select((value - before).abs().cmplt(DVec3::splat(step / 2.0)), before, (value / step).round() * step)
}
