//! Holds every number of a description to the range that is declared beside its key.

use std::sync::LazyLock;

use glam::DVec3;
use serde::Serialize;
use serde_json::Value;

use crate::def::fault::{Checked, Fault, require};
use crate::def::schema::{self, branches, referent};
use crate::def::{AttachmentDef, BodyDef, CharacterDef, ColliderDef, SkinDef, WorldDef};

static SCHEMA: LazyLock<Value> =
    LazyLock::new(schema::of::<(WorldDef, BodyDef, ColliderDef, CharacterDef, SkinDef, AttachmentDef)>);

/// The range of one key of a type.
pub fn limits(owner: &str, key: &str) -> (f64, f64) {
    schema::range(&SCHEMA["$defs"][owner]["properties"][key])
}

/// `owner` is the name of the description's type in the schema.
pub fn numbers(owner: &str, def: &impl Serialize) -> Checked {
    let value = serde_json::to_value(def).map_err(|error| Fault::new("", error))?;
    walk(&value, &SCHEMA["$defs"][owner])
}

fn walk(value: &Value, schema: &Value) -> Checked {
    let mut forms = Vec::new();
    collect_forms(schema, &mut forms);
    let of_type = |types: &[&str]| forms.iter().find(|form| types.iter().any(|name| form["type"] == *name));
    match value {
        // Keys with no value are left out, so this was a number that JSON cannot spell.
        Value::Null => Err(Fault::new("", "must be a finite number, not nan or inf")),
        Value::Number(number) => of_type(&["number", "integer"]).map_or(Ok(()), |form| {
            let (min, max) = schema::range(form);
            components("", &[number.as_f64().unwrap_or(f64::NAN)], min, max)
        }),
        Value::Array(items) => of_type(&["array"]).map_or(Ok(()), |form| {
            (0..).zip(items).try_for_each(|(i, item)| walk(item, &form["items"]).map_err(|fault| fault.under(i)))
        }),
        Value::Object(table) => table.iter().try_for_each(|(key, child)| {
            let declared = forms.iter().find_map(|form| form["properties"].get(key));
            declared.map_or(Ok(()), |schema| walk(child, schema).map_err(|fault| fault.under(key)))
        }),
        Value::Bool(_) | Value::String(_) => Ok(()),
    }
}

fn collect_forms<'a>(schema: &'a Value, forms: &mut Vec<&'a Value>) {
    match (referent(schema), branches(schema)) {
        (Some(name), _) => collect_forms(&SCHEMA["$defs"][name], forms),
        (None, Some(branches)) => branches.iter().for_each(|form| collect_forms(form, forms)),
        (None, None) => forms.push(schema),
    }
}

/// Refuses a vector with a component outside a range.
pub fn components(key: &str, components: &[f64], min: f64, max: f64) -> Checked {
    components.iter().try_for_each(|x| schema::within(*x, min, max)).map_err(|fault| Fault::new(key, fault))
}

/// Refuses vectors, and angles, that would take something out of a flat world's plane.
pub fn in_plane(flat: bool, vectors: &[(&str, DVec3)], angles: &[(&str, DVec3)]) -> Checked {
    let vectors = vectors.iter().map(|(key, vector)| (key, vector.z == 0.0));
    let angles = angles.iter().map(|(key, angles)| (key, angles.x == 0.0 && angles.y == 0.0));
    let message = "must stay in the xy plane of a flat scene";
    vectors.chain(angles).try_for_each(|(key, stays)| require(stays || !flat, key, message))
}
