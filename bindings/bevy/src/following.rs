//! A body's transform: the game's changes teleport it, and otherwise it follows the body.

use bevy::prelude::*;
use wobble::bridge;

use crate::components::SoftBody;
use crate::convert::Pose;
use crate::resource::Wobble;

/// An entity's transform as the plugin last left it.
#[derive(Component)]
pub struct Followed(pub Transform);

pub fn teleport_bodies(
    mut wobble: ResMut<Wobble>,
    mut bodies: Query<(Entity, &SoftBody, &Transform, &mut Followed)>,
    transforms: TransformHelper,
) {
    for (entity, body, transform, mut followed) in bodies.iter_mut().filter(|(_, _, now, then)| **now != then.0) {
        followed.0 = *transform;
        let (Some(id), Ok(global)) = (wobble.body(entity), transforms.compute_global_transform(entity)) else {
            continue;
        };
        let (Pose { position, rotation }, time) = (Pose::of(&body.def.placement, &global), wobble.time());
        if let Err(error) = wobble.teleport(id, position, rotation) {
            warn!("the entity {entity} cannot be teleported: {error}");
        } else if let Some(Some(body)) = wobble.owned.bodies.get_mut(&entity) {
            body.placed_at = time;
        }
    }
}

pub fn follow_bodies(
    wobble: Res<Wobble>,
    mut bodies: Query<(Entity, &SoftBody, Option<&ChildOf>, &mut Followed)>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
) {
    for (entity, body, parent, mut followed) in &mut bodies {
        let Some(state) = wobble.state(entity).filter(|state| state.center.is_finite()) else { continue };
        let above = parent.and_then(|parent| transforms.p0().compute_global_transform(parent.parent()).ok());
        let above = above.unwrap_or_default();
        let mut position = state.center;
        if let Some(rigid) = state.rigid {
            let placement = &body.def.placement;
            let turn = rigid.orientation * bridge::angles_to_rotation(placement.rotation).inverse();
            position = rigid.position - turn * placement.position;
            followed.0.rotation = above.rotation().inverse() * Quat::from_array(turn.as_quat().to_array());
        }
        followed.0.translation = above.affine().inverse().transform_point3(position.as_vec3().to_array().into());
        if let Ok(mut transform) = transforms.p1().get_mut(entity) {
            transform.set_if_neq(followed.0);
        }
    }
}
