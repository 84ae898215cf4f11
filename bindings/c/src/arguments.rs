//! Reading what C passes: text, arrays, outputs and descriptions.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use serde_json::{Value, json};

use crate::status::{Failure, Outcome, WobbleStatus};

/// A mesh as arrays, which are copied. In the JSON that goes with it, `"mesh": NAME` stands for it.
#[repr(C)]
pub struct WobbleMeshData {
    pub name: *const c_char,
    /// Three for each vertex, m.
    pub positions: *const f32,
    /// Two for each vertex, with (0, 0) at the top left of the image; or null.
    pub uvs: *const f32,
    pub vertex_count: usize,
    /// Three vertices for each triangle, counted from 0.
    pub triangles: *const u32,
    pub triangle_count: usize,
}

fn null(name: &str) -> Failure {
    Failure(WobbleStatus::WobbleErrorNull, format!("`{name}` is a null pointer; give a valid one"))
}

/// Check it before any work, so that a call which cannot answer does nothing.
pub fn output<'a, T>(name: &str, pointer: Option<&'a mut MaybeUninit<T>>) -> Outcome<&'a mut MaybeUninit<T>> {
    pointer.ok_or_else(|| null(name))
}

pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Outcome<&'a str> {
    if pointer.is_null() {
        return Err(null(name));
    }
    unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .map_err(|_| Failure::input(format!("`{name}` is not UTF-8; convert it")))
}

/// An empty one may be null.
pub unsafe fn array<'a, T>(name: &str, pointer: *const T, count: usize) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(null(name)),
        // Such as a negative number that became a `size_t`.
        _ if count > i32::MAX as usize => {
            Err(Failure::input(format!("`{name}` cannot have {count} items; check the count")))
        }
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
    }
}

impl WobbleMeshData {
    unsafe fn tree(&self) -> Outcome<Value> {
        let positions = unsafe { array("positions", self.positions.cast::<[f32; 3]>(), self.vertex_count) }?;
        let triangles = unsafe { array("triangles", self.triangles.cast::<[u32; 3]>(), self.triangle_count) }?;
        let mut tree = json!({ "positions": positions, "triangles": triangles });
        if !self.uvs.is_null() {
            tree["uvs"] = json!(unsafe { array("uvs", self.uvs.cast::<[f32; 2]>(), self.vertex_count) }?);
        }
        Ok(tree)
    }
}

/// A mesh that was given, and whether the JSON has named it.
struct Named<'a> {
    name: &'a str,
    tree: Value,
    is_used: bool,
}

/// The keys in `json`, with each of the `meshes` in place of its name.
pub unsafe fn keys(json: *const c_char, meshes: *const WobbleMeshData, mesh_count: usize) -> Outcome<Value> {
    let mut keys = serde_json::from_str(unsafe { text("json", json) }?)
        .map_err(|cause| Failure::input(format!("not valid JSON: {cause}; put keys and text in double quotes")))?;
    let mut named = Vec::new();
    for mesh in unsafe { array("meshes", meshes, mesh_count) }? {
        named.push(Named { name: unsafe { text("name", mesh.name) }?, tree: unsafe { mesh.tree() }?, is_used: false });
    }
    fill_in(&mut keys, &mut named);
    match named.iter().find(|mesh| !mesh.is_used) {
        Some(Named { name, .. }) => {
            Err(Failure::input(format!("the mesh {name:?} is not used; write \"shape\": {{\"mesh\": {name:?}}}")))
        }
        None => Ok(keys),
    }
}

/// It also drops the keys that are null, as serializers write those that were not set.
fn fill_in(tree: &mut Value, meshes: &mut [Named]) {
    match tree {
        Value::Array(list) => list.iter_mut().for_each(|item| fill_in(item, meshes)),
        Value::Object(table) => {
            table.retain(|_, value| !value.is_null());
            for (key, value) in table {
                match meshes.iter_mut().find(|mesh| key == "mesh" && *value == mesh.name) {
                    Some(mesh) => (*value, mesh.is_used) = (mesh.tree.clone(), true),
                    None => fill_in(value, meshes),
                }
            }
        }
        _ => {}
    }
}
