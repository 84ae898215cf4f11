//! Posing characters.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use wobble::Bone;
use wobble::glam::Mat4;

use crate::arguments::{array, output, text};
use crate::handles::WobbleCollider;
use crate::math::WobblePose;
use crate::status::{WobbleStatus, boundary};
use crate::store::Store;

/// One bone of a character.
#[repr(C)]
pub struct WobbleBone {
    pub name: *const c_char,
    /// The nearest bone above it, by its place in the list, or -1.
    pub parent: i32,
    /// From its own coordinates to the file's, in the default pose, column by column.
    pub rest: [f32; 16],
}

#[repr(C)]
pub struct WobbleBones {
    pub count: usize,
    pub items: *const *const WobbleBone,
}

fn bone(bone: &Bone, store: &Store) -> WobbleBone {
    let parent = bone.parent.map_or(-1, |parent| parent as i32);
    WobbleBone { name: store.text(&bone.name), parent, rest: bone.rest.to_cols_array() }
}

/// A character's bones.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_bones(
    character: WobbleCollider,
    bones: Option<&mut MaybeUninit<*const WobbleBones>>,
) -> WobbleStatus {
    boundary(|| {
        let bones = output("bones", bones)?;
        bones.write(character.simulation.ask(|it, answers| {
            let (all, store) = (it.bones(character.id())?, answers.bones.renew());
            Ok(store.one(WobbleBones { count: all.len(), items: store.list(&all, bone) }))
        })?);
        Ok(())
    })
}

/// Poses a character in place of its clip, with 16 numbers for each bone, as its `rest` has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_set_bones(
    character: WobbleCollider,
    matrices: *const f32,
    bone_count: usize,
) -> WobbleStatus {
    boundary(|| {
        let columns = unsafe { array("matrices", matrices.cast::<[f32; 16]>(), bone_count) }?;
        let matrices: Vec<Mat4> = columns.iter().map(Mat4::from_cols_array).collect();
        character.simulation.with(|it| it.set_bones(character.id(), &matrices))
    })
}

/// Gives a weight to a character's morph target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_set_morph(character: WobbleCollider, name: *const c_char, weight: f32) -> WobbleStatus {
    boundary(|| {
        let name = unsafe { text("name", name) }?;
        character.simulation.with(|it| it.set_morph(character.id(), name, weight))
    })
}

/// Puts all that a character wears back at its skinned place, as after a respawn.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_reset_character(character: WobbleCollider) -> WobbleStatus {
    boundary(|| character.simulation.with(|it| it.reset_character(character.id())))
}

/// Adds a copy of a character, and of all that it wears, with nothing to cook.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_copy_character(
    character: WobbleCollider,
    pose: WobblePose,
    copy: Option<&mut MaybeUninit<WobbleCollider>>,
) -> WobbleStatus {
    boundary(|| {
        let copy = output("copy", copy)?;
        let (position, rotation) = pose.checked()?;
        let id = character.simulation.with(|it| it.copy_character(character.id(), position, rotation))?;
        copy.write(character.simulation.collider(id));
        Ok(())
    })
}
