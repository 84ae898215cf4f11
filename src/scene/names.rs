//! Where each name of a scene stands, so that looking one up does not go through them all.

use rustc_hash::FxHashMap;
use serde_json::Value;

/// The lists at the top of a file. Where two share a name, a path means the earlier one's.
pub const LISTS: [&str; 8] = ["body", "collider", "character", "skin", "attachment", "probe", "animate", "cut"];

pub fn name_of(item: &Value) -> Option<&str> {
    item.get("name")?.as_str()
}

fn items<'a>(table: &'a Value, list: &str) -> impl Iterator<Item = (usize, &'a Value)> + use<'a> {
    table.get(list).and_then(Value::as_array).into_iter().flatten().enumerate()
}

/// Everything that has a name, in order: the name, the key of its list, and its place there.
pub fn named(tree: &Value) -> Vec<(&str, String, usize)> {
    let mut found = Vec::new();
    for list in LISTS {
        for (i, item) in items(tree, list) {
            found.extend(name_of(item).map(|name| (name, list.to_owned(), i)));
            for part_list in ["pin", "springs"] {
                for (j, part) in items(item, part_list) {
                    found.extend(name_of(part).map(|name| (name, format!("{list}.{i}.{part_list}"), j)));
                }
            }
        }
    }
    found
}

pub struct Names {
    /// The key of the first thing with each name, and the reverse.
    keys: FxHashMap<String, String>,
    names: FxHashMap<String, String>,
    /// By a list's key, and then by a name.
    places: FxHashMap<String, FxHashMap<String, usize>>,
}

impl Names {
    pub fn new(tree: &Value) -> Self {
        let mut all = Self { keys: FxHashMap::default(), names: FxHashMap::default(), places: FxHashMap::default() };
        for (name, list, place) in named(tree) {
            if !all.keys.contains_key(name) {
                all.keys.insert(name.into(), format!("{list}.{place}"));
                all.names.insert(format!("{list}.{place}"), name.into());
            }
            all.places.entry(list).or_default().entry(name.into()).or_insert(place);
        }
        all
    }

    pub fn key_of(&self, name: &str) -> Option<&str> {
        self.keys.get(name).map(String::as_str)
    }

    /// The name that stands for this key, if one does.
    pub fn name_at(&self, key: &str) -> Option<&str> {
        self.names.get(key).map(String::as_str)
    }

    /// `list` is a key such as `collider` or `body.0.springs`.
    pub fn place_in(&self, list: &str, name: &str) -> Option<usize> {
        self.places.get(list)?.get(name).copied()
    }
}
