//! Finds the body, collider or character that a click means.

use glam::{DAffine3, DVec3};

use crate::Result;
use crate::simulation::{Simulation, ray_through};
use crate::world::{Collider, When};

/// The name of the nearest along a ray. A sensor counts only if it is shown, and hides no body.
pub async fn pick(
    simulation: &mut Simulation,
    (origin, direction): (DVec3, DVec3),
    shows_sensors: bool,
) -> Result<Option<String>> {
    let body = simulation.cast_ray_async(origin, direction).await?;
    let (world, poses) = (simulation.world(), simulation.world().collider_poses(When::Next));
    let is_flat = world.def.is_flat();
    // A flat scene paints its bodies over its colliders.
    let body = body.and_then(|hit| Some((if is_flat { 0.0 } else { hit.distance }, world.body(hit.id)?.name.as_str())));
    let hits = |of_sensors: bool| {
        let shown =
            world.colliders().filter(move |it| it.cooked.def.look.visible && it.cooked.def.sensor == of_sensors);
        shown.filter_map(|it| Some((distance(it, poses[&it.id], origin, direction, is_flat)?, it.name.as_str())))
    };
    let nearer = |a: &(f64, &str), b: &(f64, &str)| a.0.total_cmp(&b.0);
    let solid = body.into_iter().chain(hits(false)).min_by(nearer);
    let sensor = hits(true).filter(|_| shows_sensors).min_by(nearer);
    let is_behind_sensor =
        |solid: &(f64, &str)| Some(*solid) != body && sensor.is_some_and(|sensor| sensor.0 < solid.0);
    Ok(solid.filter(|solid| !is_behind_sensor(solid)).or(sensor).map(|(_, name)| name.into()))
}

fn distance(collider: &Collider, pose: DAffine3, origin: DVec3, direction: DVec3, is_flat: bool) -> Option<f64> {
    let back = pose.inverse();
    let (origin, direction) = (back.transform_point3(origin), back.transform_vector3(direction));
    let is_ahead = |distance: &f64| distance.is_finite() && *distance >= 0.0;
    match &collider.cooked.mesh {
        // In a flat scene a plane is all that lies below its line, behind everything else.
        None if is_flat => (origin.y <= 0.0).then_some(f64::MAX),
        None => Some(-origin.y / direction.y).filter(|distance| origin.y > 0.0 && is_ahead(distance)),
        Some(_) => {
            let hits = collider.triangles().filter_map(|triangle| ray_through(origin, direction, triangle));
            hits.filter(is_ahead).reduce(f64::min)
        }
    }
}
