//! The glossy floor that mirrors a scene.

use glam::{DMat3, DMat4, DVec3, DVec4};

use super::shared::MATT;
use crate::def::Look;
use crate::world::{When, World};

/// The first glossy plane that faces `eye`, as a normal and an offset.
pub fn plane(world: &World, eye: DVec3) -> Option<DVec4> {
    if world.def.is_flat() {
        return None;
    }
    let planes = world.colliders().filter(|it| it.cooked.mesh.is_none() && !it.cooked.def.sensor);
    let glossy = planes.filter(|it| {
        let look = Look::of_collider(&it.cooked.def, false);
        look.visible && look.roughness < MATT
    });
    let mut equations = glossy.map(|it| {
        let pose = world.collider_pose(it.id, When::Next);
        let normal = pose.matrix3.y_axis.normalize();
        normal.extend(-normal.dot(pose.translation))
    });
    equations.find(|plane| plane.dot(eye.extend(1.0)) > 0.0)
}

/// Takes each point to its image in a plane.
pub fn reflection(plane: DVec4) -> DMat4 {
    let normal = plane.truncate();
    let [x, y, z] = DVec3::AXES.map(|axis| axis.reflect(normal));
    DMat4::from_translation(-2.0 * plane.w * normal) * DMat4::from_mat3(DMat3::from_cols(x, y, z))
}
