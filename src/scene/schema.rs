//! The JSON Schema of a scene file. It comes from the types, and checks files, informs editors and
//! makes the reference page, so that none of them can drift from another.

use std::sync::LazyLock;

use serde_json::{Map, Value};

use super::load::File;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let mut schema = schemars::schema_for!(File).to_value();
    tidy(&mut schema);
    schema
});

/// The schema of a whole file.
pub fn root() -> &'static Value {
    &SCHEMA
}

/// The schema of the Rust type of this name.
pub(super) fn definition(name: &str) -> &'static Value {
    &root()["$defs"][name]
}

/// The name of the type that this schema refers to, if it is a reference.
pub(super) fn referent(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

/// The alternatives of a schema that has some.
pub(super) fn branches(schema: &Value) -> Option<&Vec<Value>> {
    schema["anyOf"].as_array().or(schema["oneOf"].as_array())
}

/// The strings that a schema is limited to.
pub(super) fn words(schema: &Value) -> impl Iterator<Item = &str> {
    let listed = schema["enum"].as_array().into_iter().flatten();
    listed.chain(schema.get("const")).filter_map(Value::as_str)
}

/// The least and greatest number that a schema allows.
pub(super) fn range(schema: &Value) -> (f64, f64) {
    let bound = |name: &str, open| schema[name].as_f64().unwrap_or(open);
    (bound("minimum", f64::MIN), bound("maximum", f64::MAX))
}

/// The range of one key of a type.
pub(super) fn limits(owner: &str, key: &str) -> (f64, f64) {
    range(&definition(owner)["properties"][key])
}

/// The end of a sentence about a number that is out of range.
pub(super) fn within(number: f64, least: f64, most: f64) -> Result<(), String> {
    match number {
        _ if (least..=most).contains(&number) => Ok(()),
        _ if !number.is_finite() => Err(format!("must be a finite number, not {number}")),
        _ if number < least => Err(format!("must be at least {}, not {}", brief(least), brief(number))),
        _ => Err(format!("must be at most {}, not {}", brief(most), brief(number))),
    }
}

/// A number as a person would write it.
pub(super) fn brief(number: f64) -> String {
    let (plain, scientific) = (number.to_string(), format!("{number:e}"));
    if plain.len() > scientific.len() + 3 { scientific } else { plain }
}

/// Fits a generated schema to TOML, which has no null, and closes its tables to unknown keys.
fn tidy(schema: &mut Value) {
    let Some(keys) = schema.as_object_mut() else {
        return;
    };
    drop_null(keys);
    if keys.contains_key("properties") {
        keys.insert("additionalProperties".into(), false.into());
    }
    // Names are filled in on loading, so the empty string is never seen.
    if keys.get("default").is_some_and(|default| default.is_null() || default == "") {
        keys.shift_remove("default");
    }
    if keys.shift_remove("format").is_some_and(|format| format == "uint32") {
        keys.entry("maximum").or_insert(u32::MAX.into());
    }
    for (key, value) in keys {
        match (key.as_str(), value) {
            ("description", Value::String(text)) => *text = text.replace('\n', " "),
            ("properties" | "$defs", Value::Object(named)) => named.values_mut().for_each(tidy),
            ("anyOf" | "oneOf", Value::Array(list)) => list.iter_mut().for_each(tidy),
            ("items", items) => tidy(items),
            _ => {}
        }
    }
}

/// Turns the schema of an `Option<T>` into that of `T`.
fn drop_null(keys: &mut Map<String, Value>) {
    if let Some(Value::Array(types)) = keys.get("type") {
        let other = types.iter().find(|name| *name != "null").cloned();
        keys.insert("type".into(), other.into());
    }
    if let Some(Value::Array(choices)) = keys.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
        if let [Value::Object(only)] = choices.as_slice() {
            let only = only.clone();
            keys.shift_remove("anyOf");
            keys.extend(only);
        }
    }
}
