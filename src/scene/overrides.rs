//! Changes one value in a scene's tree, creating whatever is missing on the way to it.

use serde_json::{Value, json};
use toml_edit::Item;

use super::names::Names;
use super::path;
use super::tree::tree_of_item;
use crate::def::WorldDef;

/// Returns the steps of the key that was set.
pub fn apply(tree: &mut Value, names: &Names, path: &str, value: Value) -> Result<Vec<String>, String> {
    let mut key = path::resolve(tree, names, path.trim())?;
    let dimensions = if tree["world"]["dimensions"] == 2 { 2 } else { 3 };
    let mut node = tree;
    for depth in 0..key.len() {
        let (parents, step) = (&key[..depth], key[depth].as_str());
        let parent = parents.last().map_or("", String::as_str);
        let is_index = step.parse::<usize>().is_ok() || ["x", "y", "z"].contains(&step);
        match &*node {
            Value::Null if is_index => *node = default_list(parents, dimensions),
            Value::Null => *node = json!({}),
            Value::String(preset) if parent == "material" => *node = json!({ "preset": preset }),
            _ => {}
        }
        // A table such as `shape` holds one of several things, and the new one replaces the old.
        let holds_one = ["shape", "bind"].contains(&parent);
        if holds_one && node.get(step).is_none() {
            *node = json!({});
        }
        node = match node {
            Value::Object(table) => table.entry(step).or_insert(Value::Null),
            Value::Array(list) => {
                let (index, count) = (path::index_in(list, step)?, list.len());
                if index > count {
                    return Err(format!(
                        "`{parent}` has {count} items, counted from 0; set the whole list, or item {count} to add one"
                    ));
                }
                list.resize(count.max(index + 1), Value::Null);
                key[depth] = index.to_string();
                &mut list[index]
            }
            _ => {
                return Err(format!("`{parent}` is a single value, with no `{step}` in it"));
            }
        };
    }
    *node = value;
    Ok(key)
}

/// What a list that the file leaves out starts as, so that one component of a vector can be set.
fn default_list(key: &[String], dimensions: usize) -> Value {
    match key.last().map(String::as_str) {
        _ if key.first().is_some_and(|table| table == "camera") => json!([]),
        Some("gravity") => WorldDef::default().gravity.to_array()[..dimensions].into(),
        Some("position" | "velocity" | "wind" | "rotation" | "spin" | "step" | "spacing" | "scatter" | "tumble") => {
            vec![0; dimensions].into()
        }
        Some("scale" | "start_scale" | "grid") => vec![1; dimensions].into(),
        _ => json!([]),
    }
}

/// Shells strip quotes, so a word that is not TOML counts as a string.
pub fn parse_value(text: &str) -> Result<Value, String> {
    match text.parse::<toml_edit::Value>() {
        Ok(value) => Ok(tree_of_item(&Item::Value(value))),
        Err(_) if text.is_empty() => Err("the value is missing".into()),
        Err(error) if text.starts_with(['[', '{', '"', '\'']) => Err(format!(
            "the value is not valid TOML ({}); in a shell, put the whole KEY=VALUE in single quotes",
            error.message().trim()
        )),
        Err(_) => Ok(text.into()),
    }
}
