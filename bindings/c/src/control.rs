//! Changing, moving, pushing, grabbing and cutting what is in the world.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use wobble::glam::DVec3;
use wobble::{Simulation, bridge};

use crate::arguments::{keys, output, text};
use crate::handles::{WobbleBody, WobbleCollider, WobbleSimulation};
use crate::math::{WobblePose, WobbleVec3};
use crate::status::{Outcome, WobbleStatus, boundary};

/// Where a ray met a body.
#[repr(C)]
pub struct WobbleHit {
    pub body: WobbleBody,
    pub point: WobbleVec3,
    /// From the ray's origin, m.
    pub distance: f64,
    /// The body's nearest.
    pub particle: u32,
}

fn cast(simulation: WobbleSimulation, [origin, direction]: [DVec3; 2], takes_hold: bool) -> Outcome<*const WobbleHit> {
    simulation.ask(|it, answers| {
        let Some(hit) = it.cast_ray(origin, direction)? else { return Ok(std::ptr::null()) };
        if takes_hold {
            it.grab(&hit)?;
        }
        let (body, point) = (simulation.body(hit.id), hit.point.into());
        Ok(answers.hit.renew().one(WobbleHit { body, point, distance: hit.distance, particle: hit.particle }))
    })
}

/// For the calls that cannot fail.
fn tell(simulation: WobbleSimulation, order: impl FnOnce(&mut Simulation)) -> Outcome {
    simulation.with(|it| {
        order(it);
        Ok(())
    })
}

/// Changes a number that a track could, such as "cube.material.young".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_set(simulation: WobbleSimulation, path: *const c_char, value: f64) -> WobbleStatus {
    boundary(|| {
        let path = unsafe { text("path", path) }?;
        simulation.with(|it| it.set(path, value))
    })
}

/// The same for a vector, such as "world.wind".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_set_vector(
    simulation: WobbleSimulation,
    path: *const c_char,
    value: WobbleVec3,
) -> WobbleStatus {
    boundary(|| {
        let (path, value) = (unsafe { text("path", path) }?, value.checked("value")?);
        simulation.with(|it| it.set_vector(path, value))
    })
}

/// Measures the forces between things from the next frame on, or stops doing so.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_measure_forces(simulation: WobbleSimulation, is_wanted: bool) -> WobbleStatus {
    boundary(|| tell(simulation, |it| it.measure_forces(is_wanted)))
}

/// Where a collider is, with its tracks and parents applied.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_collider_pose(
    collider: WobbleCollider,
    pose: Option<&mut MaybeUninit<WobblePose>>,
) -> WobbleStatus {
    boundary(|| {
        let pose = output("pose", pose)?;
        let (position, rotation) = collider.simulation.with(|it| it.pose(bridge::name_of(it, collider.opaque)?))?;
        pose.write(WobblePose::new(position, rotation));
        Ok(())
    })
}

/// Moves a collider there steadily during the next frame. The pose is relative to its parent.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_move_collider(collider: WobbleCollider, pose: WobblePose) -> WobbleStatus {
    boundary(|| {
        let (position, rotation) = pose.checked()?;
        collider.simulation.with(|it| it.move_collider(collider.id(), position, rotation))
    })
}

/// Puts it there at once, hitting nothing on the way.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_teleport_collider(collider: WobbleCollider, pose: WobblePose) -> WobbleStatus {
    boundary(|| {
        let (position, rotation) = pose.checked()?;
        collider.simulation.with(|it| it.teleport_collider(collider.id(), position, rotation))
    })
}

/// Moves one of a body's pins, counted from 0. The pose is relative to where that started.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_move_pin(body: WobbleBody, pin: usize, pose: WobblePose) -> WobbleStatus {
    boundary(|| {
        let (position, rotation) = pose.checked()?;
        body.simulation.with(|it| it.move_pin(body.id(), pin, position, rotation))
    })
}

/// Puts a body there at once, still and in its rest shape.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_teleport(body: WobbleBody, pose: WobblePose) -> WobbleStatus {
    boundary(|| {
        let (position, rotation) = pose.checked()?;
        body.simulation.with(|it| it.teleport(body.id(), position, rotation))
    })
}

/// Replaces all of a body's motion with a velocity, m/s, and a spin, degrees a second.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_set_velocity(body: WobbleBody, velocity: WobbleVec3, spin: WobbleVec3) -> WobbleStatus {
    boundary(|| {
        let (velocity, spin) = (velocity.checked("velocity")?, spin.checked("spin")?);
        body.simulation.with(|it| it.set_velocity(body.id(), velocity, spin))
    })
}

/// Gives a body an impulse, N s, at its centre of mass.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_push(body: WobbleBody, impulse: WobbleVec3) -> WobbleStatus {
    boundary(|| {
        let impulse = impulse.checked("impulse")?;
        body.simulation.with(|it| it.push_at(body.id(), impulse, None))
    })
}

/// The same at a point in the world.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_push_at(body: WobbleBody, impulse: WobbleVec3, point: WobbleVec3) -> WobbleStatus {
    boundary(|| {
        let (impulse, point) = (impulse.checked("impulse")?, point.checked("point")?);
        body.simulation.with(|it| it.push_at(body.id(), impulse, point))
    })
}

/// Waits for the first body along a ray. `*hit` is null if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_cast_ray(
    simulation: WobbleSimulation,
    origin: WobbleVec3,
    direction: WobbleVec3,
    hit: Option<&mut MaybeUninit<*const WobbleHit>>,
) -> WobbleStatus {
    boundary(|| {
        let hit = output("hit", hit)?;
        hit.write(cast(simulation, [origin.checked("origin")?, direction.checked("direction")?], false)?);
        Ok(())
    })
}

/// The same, and takes hold of the body there. The two share the memory of their answer.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_grab(
    simulation: WobbleSimulation,
    origin: WobbleVec3,
    direction: WobbleVec3,
    hit: Option<&mut MaybeUninit<*const WobbleHit>>,
) -> WobbleStatus {
    boundary(|| {
        let hit = output("hit", hit)?;
        hit.write(cast(simulation, [origin.checked("origin")?, direction.checked("direction")?], true)?);
        Ok(())
    })
}

/// Pulls what was grabbed towards a point.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_drag_to(simulation: WobbleSimulation, point: WobbleVec3) -> WobbleStatus {
    boundary(|| {
        let point = point.checked("point")?;
        tell(simulation, |it| it.drag_to(point))
    })
}

/// Lets go of what was grabbed.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_release(simulation: WobbleSimulation) -> WobbleStatus {
    boundary(|| tell(simulation, Simulation::release))
}

/// Tells the blobs that have `follow_cursor` where to go, or that there is no cursor.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_set_cursor(simulation: WobbleSimulation, is_there: bool, point: WobbleVec3) -> WobbleStatus {
    boundary(|| {
        let point = point.checked("point")?;
        tell(simulation, |it| it.set_cursor(is_there.then_some(point)))
    })
}

/// Cuts all bodies with a blade: a JSON object with the `corners` and `width` of a [[cut]]. Events say which it met.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_cut(simulation: WobbleSimulation, json: *const c_char) -> WobbleStatus {
    boundary(|| {
        let keys = unsafe { keys(json, std::ptr::null(), 0) }?;
        simulation.with(|it| it.cut(&bridge::describe(keys, bridge::is_flat(it))?).map(drop))
    })
}

/// The same for one body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_cut_body(body: WobbleBody, json: *const c_char) -> WobbleStatus {
    boundary(|| {
        let keys = unsafe { keys(json, std::ptr::null(), 0) }?;
        body.simulation.with(|it| it.cut_body(body.id(), &bridge::describe(keys, bridge::is_flat(it))?).map(drop))
    })
}
