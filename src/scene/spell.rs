//! Writes values as TOML, the way a person would.

use glam::DVec3;
use serde_json::{Value as Json, json};
use toml_edit::{InlineTable, Value};

use crate::def::Form;

/// As a file has a value of this form, in a world that is `flat` or not.
pub fn written(form: Form, flat: bool, value: DVec3) -> Json {
    match (form, flat) {
        (Form::Number(..), _) => json!(value.x),
        (Form::Angles, true) => json!(value.z),
        (Form::Vector(_), true) => json!([value.x, value.y]),
        (_, false) => json!(value.to_array()),
    }
}

pub fn toml(value: &Json) -> Value {
    match value {
        // A tree has this for a number that is not finite, which loading then refuses by name.
        Json::Null => f64::NAN.into(),
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => number.as_i64().map_or_else(|| real(number.as_f64().unwrap_or(f64::NAN)), Value::from),
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().map(toml).collect(),
        Json::Object(table) => table.iter().map(|(key, value)| (key, toml(value))).collect::<InlineTable>().into(),
    }
}

/// Keeps twelve digits and fifteen decimals. What lies beyond is the rounding of sums, and would clutter the file.
fn real(value: f64) -> Value {
    let value: f64 = format!("{value:.11e}").parse().unwrap_or(value);
    let value: f64 = format!("{value:.15}").parse().unwrap_or(value);
    if value == (value as i64) as f64 { (value as i64).into() } else { value.into() }
}
