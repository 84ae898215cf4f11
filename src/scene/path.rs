//! The path syntax shared by tracks, overrides and messages: TOML dotted keys.
//!
//! A *key* goes by index from the top of the file (`body.0.pin.1.position`). A *path* may also
//! start from a name (`left-corner.position`), or use a name in place of any index.

use serde_json::Value;
use toml_edit::Key;

use super::names::{LISTS, Names, name_of, named};
use crate::def::check::RESERVED;
use crate::def::suggest::hint;

pub fn split(path: &str) -> Result<Vec<String>, String> {
    let keys = Key::parse(path).map_err(|_| {
        format!("`{path}` is not a path; write keys joined by dots, and put a name with spaces or accents in quotes: \"my cube\".position")
    })?;
    Ok(keys.iter().map(|key| key.get().to_owned()).collect())
}

pub fn join<S: AsRef<str>>(steps: &[S]) -> String {
    let quoted = steps.iter().map(|step| Key::new(step.as_ref()).display_repr().into_owned());
    quoted.collect::<Vec<_>>().join(".")
}

fn child<'a>(node: &'a Value, step: &str) -> Option<&'a Value> {
    match node {
        Value::Array(items) => items.get(step.parse::<usize>().ok()?),
        _ => node.get(step),
    }
}

/// The value at a key, if the scene gives one.
pub fn lookup<'a>(tree: &'a Value, key: &str) -> Option<&'a Value> {
    key.split('.').filter(|step| !step.is_empty()).try_fold(tree, child)
}

/// Turns a path into the steps of a key. Its later steps need not exist yet.
pub fn resolve(tree: &Value, names: &Names, path: &str) -> Result<Vec<String>, String> {
    let steps = split(path)?;
    let (first, rest) = steps.split_first().ok_or("the path is empty")?;
    let is_list = LISTS.contains(&first.as_str());
    let is_indexed = is_list && rest.first().is_some_and(|step| step.parse::<usize>().is_ok());
    let mut key: Vec<String> = match names.key_of(first) {
        _ if is_indexed || RESERVED.contains(&first.as_str()) => vec![first.clone()],
        Some(key) => key.split('.').map(String::from).collect(),
        None if is_list || first == "format" => vec![first.clone()],
        None => {
            let names = named(tree).into_iter().map(|(name, ..)| name).chain(RESERVED);
            return Err(format!("nothing is called {first:?}; {}", hint(first, names)));
        }
    };
    let mut node = lookup(tree, &key.join("."));
    for step in rest {
        let step = match node {
            Some(Value::Array(list)) => {
                let known = step.parse().ok().or_else(|| names.place_in(&key.join("."), step));
                known.map_or_else(|| index_in(list, step), Ok)?.to_string()
            }
            _ => step.clone(),
        };
        node = node.and_then(|node| child(node, &step));
        key.push(step);
    }
    Ok(key)
}

/// The place in a list that a number, an item's name, or `x`, `y` or `z` stands for.
pub fn index_in(list: &[Value], step: &str) -> Result<usize, String> {
    let is_vector = list.iter().all(Value::is_number);
    let by_axis = || ["x", "y", "z"].iter().position(|axis| is_vector && *axis == step);
    let by_name = || list.iter().position(|item| name_of(item) == Some(step));
    step.parse().ok().or_else(by_name).or_else(by_axis).ok_or_else(|| {
        let names: Vec<&str> = list.iter().filter_map(name_of).collect();
        match names.is_empty() {
            true => format!("{step:?} is not an index; the items of a list count from 0"),
            false => format!("nothing in that list is called {step:?}; {}", hint(step, names)),
        }
    })
}

/// The shortest path that means `key`: from the innermost thing on it that has a name of its own.
pub fn by_name(names: &Names, key: &str) -> String {
    let mut ends = key.match_indices('.').map(|(dot, _)| dot).chain([key.len()]).rev();
    let from = |end: usize| {
        let name = names.name_at(&key[..end]).filter(|name| !name.is_empty() && !RESERVED.contains(name))?;
        Some(join(&[name]) + &key[end..])
    };
    ends.find_map(from).unwrap_or_else(|| key.to_owned())
}

/// Names each body, collider, character, skin and probe that has no name.
pub fn give_default_names(tree: &mut Value) {
    let mut taken: rustc_hash::FxHashSet<String> = named(tree).into_iter().map(|(name, ..)| name.to_owned()).collect();
    for list in ["body", "collider", "character", "skin", "probe"] {
        let entries = tree.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for (index, item) in entries.enumerate() {
            let Some(item) = item.as_object_mut().filter(|item| !item.contains_key("name")) else {
                continue;
            };
            let by_shape = match item.get("shape").filter(|_| list == "collider") {
                Some(shape) if shape == "plane" => Some("floor".to_owned()),
                Some(shape) if shape.get("stairs").is_some() => Some("stairs".to_owned()),
                _ => None,
            };
            let numbered = (index + 1..).map(|number| format!("{list}{number}"));
            let name = by_shape.into_iter().chain(numbered).find(|name| taken.insert(name.clone()));
            item.insert("name".into(), name.into());
        }
    }
}
