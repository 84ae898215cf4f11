//! Adding things to a running world, finding them, and removing them.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use serde_json::Value;
use wobble::bridge::{self, Bits, Described};
use wobble::{Error, Prefab, Simulation};

use crate::arguments::{WobbleMeshData, keys, output, text};
use crate::handles::{
    PREFABS, WobbleAttachment, WobbleBody, WobbleCollider, WobblePrefab, WobbleSimulation, WobbleSkin,
};
use crate::math::WobblePose;
use crate::status::{Outcome, WobbleStatus, boundary};

fn add<D: Described, Id>(
    simulation: WobbleSimulation,
    keys: Value,
    add: fn(&mut Simulation, &D) -> wobble::Result<Id>,
) -> Outcome<Id> {
    simulation.with(|it| add(it, &bridge::describe(keys, bridge::is_flat(it))?))
}

fn find<Id: Bits>(
    simulation: WobbleSimulation,
    noun: &str,
    name: &str,
    find: fn(&Simulation, &str) -> Option<Id>,
) -> Outcome<u64> {
    let missing = || Error::Input(format!("there is no {noun} {name:?}; give one that is in the world"));
    simulation.with(|it| find(it, name).map(Bits::to_bits).ok_or_else(missing))
}

fn name_of(simulation: WobbleSimulation, bits: u64, name: Option<&mut MaybeUninit<*const c_char>>) -> Outcome {
    let name = output("name", name)?;
    name.write(simulation.ask(|it, answers| Ok(answers.name.renew().text(bridge::name_of(it, bits)?)))?);
    Ok(())
}

/// Adds a body from a JSON object with the keys of a [[body]]. It takes part from the next frame on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_add_body(
    simulation: WobbleSimulation,
    json: *const c_char,
    meshes: *const WobbleMeshData,
    mesh_count: usize,
    body: Option<&mut MaybeUninit<WobbleBody>>,
) -> WobbleStatus {
    boundary(|| {
        let body = output("body", body)?;
        let id = add(simulation, unsafe { keys(json, meshes, mesh_count) }?, Simulation::add_body)?;
        body.write(simulation.body(id));
        Ok(())
    })
}

/// The same for a [[collider]].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_add_collider(
    simulation: WobbleSimulation,
    json: *const c_char,
    meshes: *const WobbleMeshData,
    mesh_count: usize,
    collider: Option<&mut MaybeUninit<WobbleCollider>>,
) -> WobbleStatus {
    boundary(|| {
        let collider = output("collider", collider)?;
        let id = add(simulation, unsafe { keys(json, meshes, mesh_count) }?, Simulation::add_collider)?;
        collider.write(simulation.collider(id));
        Ok(())
    })
}

/// The same for a [[character]], which is a collider too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_add_character(
    simulation: WobbleSimulation,
    json: *const c_char,
    meshes: *const WobbleMeshData,
    mesh_count: usize,
    character: Option<&mut MaybeUninit<WobbleCollider>>,
) -> WobbleStatus {
    boundary(|| {
        let character = output("character", character)?;
        let id = add(simulation, unsafe { keys(json, meshes, mesh_count) }?, Simulation::add_character)?;
        character.write(simulation.collider(id));
        Ok(())
    })
}

/// The same for a [[skin]]. Place it round its body as that was added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_add_skin(
    simulation: WobbleSimulation,
    json: *const c_char,
    meshes: *const WobbleMeshData,
    mesh_count: usize,
    skin: Option<&mut MaybeUninit<WobbleSkin>>,
) -> WobbleStatus {
    boundary(|| {
        let skin = output("skin", skin)?;
        let id = add(simulation, unsafe { keys(json, meshes, mesh_count) }?, Simulation::add_skin)?;
        skin.write(WobbleSkin { simulation, opaque: id.to_bits() });
        Ok(())
    })
}

/// The same for an [[attachment]], which holds its part where that is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_add_attachment(
    simulation: WobbleSimulation,
    json: *const c_char,
    meshes: *const WobbleMeshData,
    mesh_count: usize,
    attachment: Option<&mut MaybeUninit<WobbleAttachment>>,
) -> WobbleStatus {
    boundary(|| {
        let attachment = output("attachment", attachment)?;
        let id = add(simulation, unsafe { keys(json, meshes, mesh_count) }?, Simulation::add_attachment)?;
        attachment.write(WobbleAttachment { simulation, opaque: id.to_bits() });
        Ok(())
    })
}

/// Cooks a [[body]] for simulations with the dimensions of this one, which can go on stepping on another thread.
/// Paths start from the working directory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_prefab_create(
    simulation: WobbleSimulation,
    json: *const c_char,
    meshes: *const WobbleMeshData,
    mesh_count: usize,
    prefab: Option<&mut MaybeUninit<WobblePrefab>>,
) -> WobbleStatus {
    boundary(|| {
        let prefab = output("prefab", prefab)?;
        let keys = unsafe { keys(json, meshes, mesh_count) }?;
        let (world, is_flat) = simulation.with(|it| Ok((bridge::world_of(it).clone(), bridge::is_flat(it))))?;
        let cooked = Prefab::new(&bridge::describe(keys, is_flat)?, &world)?;
        simulation.with(|it| {
            bridge::warn(it, cooked.warnings());
            Ok(())
        })?;
        prefab.write(WobblePrefab { opaque: PREFABS.insert(cooked) });
        Ok(())
    })
}

/// Its copies stay.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_prefab_destroy(prefab: WobblePrefab) -> WobbleStatus {
    boundary(|| PREFABS.remove(prefab.opaque))
}

/// Adds a copy of a prefab, with nothing to cook.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_add_copy(
    simulation: WobbleSimulation,
    prefab: WobblePrefab,
    pose: WobblePose,
    body: Option<&mut MaybeUninit<WobbleBody>>,
) -> WobbleStatus {
    boundary(|| {
        let body = output("body", body)?;
        let (position, rotation) = pose.checked()?;
        let id = PREFABS.with(prefab.opaque, |prefab| simulation.with(|it| it.add_copy(prefab, position, rotation)))?;
        body.write(simulation.body(id));
        Ok(())
    })
}

/// The body with this name. It is an error if that is not in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_find_body(
    simulation: WobbleSimulation,
    name: *const c_char,
    body: Option<&mut MaybeUninit<WobbleBody>>,
) -> WobbleStatus {
    boundary(|| {
        let body = output("body", body)?;
        let opaque = find(simulation, "body", unsafe { text("name", name) }?, Simulation::body_id)?;
        body.write(WobbleBody { simulation, opaque });
        Ok(())
    })
}

/// The collider or character with this name. It is an error if that is not in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_find_collider(
    simulation: WobbleSimulation,
    name: *const c_char,
    collider: Option<&mut MaybeUninit<WobbleCollider>>,
) -> WobbleStatus {
    boundary(|| {
        let collider = output("collider", collider)?;
        let opaque = find(simulation, "collider", unsafe { text("name", name) }?, Simulation::collider_id)?;
        collider.write(WobbleCollider { simulation, opaque });
        Ok(())
    })
}

/// The skin with this name. It is an error if that is not in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_find_skin(
    simulation: WobbleSimulation,
    name: *const c_char,
    skin: Option<&mut MaybeUninit<WobbleSkin>>,
) -> WobbleStatus {
    boundary(|| {
        let skin = output("skin", skin)?;
        let opaque = find(simulation, "skin", unsafe { text("name", name) }?, Simulation::skin_id)?;
        skin.write(WobbleSkin { simulation, opaque });
        Ok(())
    })
}

/// The attachment with this name. It is an error if that is not in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_find_attachment(
    simulation: WobbleSimulation,
    name: *const c_char,
    attachment: Option<&mut MaybeUninit<WobbleAttachment>>,
) -> WobbleStatus {
    boundary(|| {
        let attachment = output("attachment", attachment)?;
        let opaque = find(simulation, "attachment", unsafe { text("name", name) }?, Simulation::attachment_id)?;
        attachment.write(WobbleAttachment { simulation, opaque });
        Ok(())
    })
}

/// What events, forces and descriptions call it. The text lasts until the next name is asked for.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_body_name(body: WobbleBody, name: Option<&mut MaybeUninit<*const c_char>>) -> WobbleStatus {
    boundary(|| name_of(body.simulation, body.opaque, name))
}

/// What events, forces and descriptions call it. The text lasts until the next name is asked for.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_collider_name(
    collider: WobbleCollider,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> WobbleStatus {
    boundary(|| name_of(collider.simulation, collider.opaque, name))
}

/// What events, forces and descriptions call it. The text lasts until the next name is asked for.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_skin_name(skin: WobbleSkin, name: Option<&mut MaybeUninit<*const c_char>>) -> WobbleStatus {
    boundary(|| name_of(skin.simulation, skin.opaque, name))
}

/// Removes a body, with its skins and attachments.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_remove_body(body: WobbleBody) -> WobbleStatus {
    boundary(|| body.simulation.with(|it| it.remove_body(body.id())))
}

/// Removes a collider or a character, with all that rides on it or is attached to it.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_remove_collider(collider: WobbleCollider) -> WobbleStatus {
    boundary(|| collider.simulation.with(|it| it.remove_collider(collider.id())))
}

/// Removes a skin.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_remove_skin(skin: WobbleSkin) -> WobbleStatus {
    boundary(|| skin.simulation.with(|it| it.remove_skin(Bits::from_bits(skin.opaque))))
}

/// Lets go.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_remove_attachment(attachment: WobbleAttachment) -> WobbleStatus {
    boundary(|| attachment.simulation.with(|it| it.remove_attachment(Bits::from_bits(attachment.opaque))))
}
