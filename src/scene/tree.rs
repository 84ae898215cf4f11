//! TOML as a tree of plain values, which is what paths, overrides and the schema work on.

use serde::de::DeserializeOwned;
use serde_json::Value;
use toml_edit::Item;

use crate::def::{Checked, Fault};

pub fn tree_of_item(item: &Item) -> Value {
    use toml_edit::Value as Toml;
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, child)| (key, tree_of_item(child))).collect();
    }
    match item.as_value() {
        None | Some(Toml::Array(_) | Toml::InlineTable(_)) => {
            (0..).map_while(|index: usize| item.get(index)).map(tree_of_item).collect()
        }
        Some(Toml::String(text)) => text.value().as_str().into(),
        Some(Toml::Integer(number)) => (*number.value()).into(),
        Some(Toml::Boolean(truth)) => (*truth.value()).into(),
        Some(Toml::Datetime(date)) => date.value().to_string().into(),
        Some(Toml::Float(number)) => tree_of_number(*number.value()),
    }
}

/// Programs that write scenes often spell a count as 8.0.
fn tree_of_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

/// A tree from a program, with its numbers as a file would have given them.
pub fn as_in_a_file(tree: Value) -> Value {
    match tree {
        Value::Object(table) => table.into_iter().map(|(key, child)| (key, as_in_a_file(child))).collect(),
        Value::Array(list) => list.into_iter().map(as_in_a_file).collect(),
        Value::Number(ref number) if number.is_f64() => number.as_f64().map_or(Value::Null, tree_of_number),
        other => other,
    }
}

/// The value that a tree describes.
pub fn read_tree<T: DeserializeOwned>(tree: &Value) -> Checked<T> {
    serde_path_to_error::deserialize(tree).map_err(|error| {
        let key = error.path().to_string().replace('[', ".").replace(']', "");
        Fault::new(key.trim_start_matches('.'), error.inner())
    })
}
