//! Loading, building and changing scenes.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use wobble::{Scene, bridge};

use crate::arguments::{WobbleMeshData, keys, output, text};
use crate::handles::{SCENES, WobbleScene};
use crate::status::{Outcome, WobbleStatus, boundary};

fn create(scene: Option<&mut MaybeUninit<WobbleScene>>, make: impl FnOnce() -> wobble::Result<Scene>) -> Outcome {
    let scene = output("scene", scene)?;
    scene.write(WobbleScene { opaque: SCENES.insert(make()?) });
    Ok(())
}

/// Reads a scene file. A mesh file gives a scene that throws it down a staircase.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_scene_load(
    path: *const c_char,
    scene: Option<&mut MaybeUninit<WobbleScene>>,
) -> WobbleStatus {
    boundary(|| {
        let path = unsafe { text("path", path) }?;
        create(scene, || Scene::load(path))
    })
}

/// Reads a scene from TOML. The paths in it start from the working directory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_scene_parse(
    toml: *const c_char,
    scene: Option<&mut MaybeUninit<WobbleScene>>,
) -> WobbleStatus {
    boundary(|| {
        let toml = unsafe { text("toml", toml) }?;
        create(scene, || Scene::parse(toml))
    })
}

/// One of the built-in scenes, such as "staircase".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_scene_example(
    name: *const c_char,
    scene: Option<&mut MaybeUninit<WobbleScene>>,
) -> WobbleStatus {
    boundary(|| {
        let name = unsafe { text("name", name) }?;
        create(scene, || Scene::example(name))
    })
}

/// Builds a scene from a JSON object with a scene file's keys. "{}" is an empty world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_scene_build(
    json: *const c_char,
    meshes: *const WobbleMeshData,
    mesh_count: usize,
    scene: Option<&mut MaybeUninit<WobbleScene>>,
) -> WobbleStatus {
    boundary(|| {
        let keys = unsafe { keys(json, meshes, mesh_count) }?;
        create(scene, || bridge::scene_of(keys))
    })
}

/// Replaces or adds the JSON value at a path such as "cube.material.young" or "body.1".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_scene_set(
    scene: WobbleScene,
    path: *const c_char,
    json: *const c_char,
    meshes: *const WobbleMeshData,
    mesh_count: usize,
) -> WobbleStatus {
    boundary(|| {
        let values = vec![(unsafe { text("path", path) }?.into(), unsafe { keys(json, meshes, mesh_count) }?)];
        SCENES.with(scene.opaque, |scene| Ok(bridge::set_in_scene(scene, values)?))
    })
}

/// Simulations that were started from it go on.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_scene_destroy(scene: WobbleScene) -> WobbleStatus {
    boundary(|| SCENES.remove(scene.opaque))
}
