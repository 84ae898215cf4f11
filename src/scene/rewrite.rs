//! Changes the text of a scene, and leaves its comments and layout as they are.
//!
//! Overrides stay apart from the text for as long as they can. Once one would hide a change, or would count to the
//! wrong table after it, all of them are written in.

use serde_json::Value as Json;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::contents::Scene;
use super::file::FORMAT;
use super::names::{LISTS, name_of};
use super::path::{give_default_names, lookup};
use super::spell::toml;
use super::tree::tree_of_item;
use crate::Result;

/// A scene's text in the course of a change. Keys go by index, as in `body.0.material.young`.
pub struct Rewrite<'a> {
    scene: &'a Scene,
    pub document: DocumentMut,
    /// Those of the scene's overrides that still apply.
    overrides: Vec<(Vec<String>, String)>,
}

impl<'a> Rewrite<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        Self { scene, document: scene.source.document(), overrides: scene.source.overrides().to_vec() }
    }

    /// Checks the new text as if it had been loaded.
    pub fn finish(mut self) -> Result<Scene> {
        // A file with nothing in it is refused as a mistake.
        if self.document.is_empty() {
            self.document.insert("format", i64::from(FORMAT).into());
        }
        let overrides: Vec<String> = self.overrides.into_iter().map(|(_, text)| text).collect();
        self.scene.with_text(self.document.to_string(), &overrides)
    }

    pub fn set(&mut self, key: &str, value: &Json) {
        self.uncover(key);
        self.write(key, value);
    }

    /// Leaves a key to its default.
    pub fn unset(&mut self, key: &str) {
        self.uncover(key);
        let Some((parents, last)) = key.rsplit_once('.') else { return };
        if let Some(table) = parents.split('.').try_fold(self.document.as_item_mut(), child) {
            table.as_table_like_mut().into_iter().for_each(|table| drop(table.remove(last)));
        }
    }

    /// Adds a table at the end of one of the [`LISTS`].
    pub fn push(&mut self, list: &str, table: &Json) {
        self.write_overrides_of(list);
        self.append(list, table);
    }

    /// Takes tables out of one of the [`LISTS`]. `places` rise. The others keep the names that they had by default.
    pub fn remove(&mut self, list: &str, places: &[usize]) {
        if places.is_empty() {
            return;
        }
        self.write_overrides_of(list);
        for &place in places.iter().rev() {
            match self.document.get_mut(list) {
                Some(Item::ArrayOfTables(tables)) => {
                    let table = tables.remove(place);
                    self.keep_comments_above(&table);
                }
                Some(Item::Value(Value::Array(tables))) => drop(tables.remove(place)),
                _ => {}
            }
        }
        if self.length(list) == 0 {
            self.document.retain(|key, item| key != list || item.is_value());
        }
        let tables = self.scene.source.tree()[list].as_array().into_iter().flatten().enumerate();
        let names: Vec<_> = tables.filter(|(place, _)| !places.contains(place)).map(|(_, it)| name_of(it)).collect();
        self.keep_names(list, &names);
    }

    /// Writes what the overrides set into the text.
    pub fn write_overrides(&mut self) {
        let tree = self.scene.source.tree();
        for (steps, _) in std::mem::take(&mut self.overrides) {
            let is_list = LISTS.contains(&steps[0].as_str()) && steps.len() > 1;
            let place = steps.get(1).and_then(|step| step.parse::<usize>().ok()).filter(|_| is_list);
            // A whole value is written, since the text may lack the vector or the table that the override went into.
            let key = steps[..steps.len().min(if is_list { 3 } else { 2 })].join(".");
            match place {
                Some(place) if place >= self.length(&steps[0]) => self.append(&steps[0], &tree[&steps[0]][place]),
                _ => lookup(tree, &key).into_iter().for_each(|value| self.write(&key, value)),
            }
        }
    }

    fn write_overrides_of(&mut self, list: &str) {
        if self.overrides.iter().any(|(steps, _)| steps[0] == list) {
            self.write_overrides();
        }
    }

    /// Sees to it that the text has the last word on `key`.
    fn uncover(&mut self, key: &str) {
        let steps: Vec<String> = key.split('.').map(String::from).collect();
        let is_in_text =
            steps.get(1).and_then(|step| step.parse().ok()).is_none_or(|at: usize| at < self.length(&steps[0]));
        if !is_in_text || self.overrides.iter().any(|(set, _)| steps.starts_with(set) && *set != steps) {
            self.write_overrides();
        }
        self.overrides.retain(|(set, _)| !set.starts_with(&steps));
    }

    fn length(&self, list: &str) -> usize {
        self.document.get(list).map_or(0, |item| (0..).take_while(|&place: &usize| item.get(place).is_some()).count())
    }

    fn append(&mut self, list: &str, table: &Json) {
        match (self.document.entry(list).or_insert(ArrayOfTables::new().into()), toml(table)) {
            (Item::ArrayOfTables(tables), Value::InlineTable(table)) => tables.push(table.into_table()),
            (Item::Value(Value::Array(tables)), table) => tables.push(table),
            _ => {}
        }
    }

    /// Makes the tables on the way that are missing. Whatever a number on the way counts to is there.
    fn write(&mut self, key: &str, value: &Json) {
        let (parents, last) = key.rsplit_once('.').unwrap_or(("", key));
        let mut item = self.document.as_item_mut();
        for (depth, step) in parents.split_terminator('.').enumerate() {
            if let Some(table) = item.as_table_like_mut() {
                match table.get(step) {
                    None if depth == 0 => drop(table.insert(step, Table::new().into())),
                    None => put(item, step, InlineTable::new().into()),
                    Some(Item::Value(Value::String(preset))) => {
                        let table = InlineTable::from_iter([("preset", preset.value().as_str())]);
                        put(item, step, table.into());
                    }
                    Some(_) => {}
                }
            }
            let Some(next) = child(item, step) else { return };
            item = next;
        }
        put(item, last, toml(value));
    }

    fn keep_names(&mut self, list: &str, names: &[Option<&str>]) {
        // A name that is written can take another table's default from it in turn.
        for _ in names {
            let mut tree = tree_of_item(self.document.as_item());
            give_default_names(&mut tree);
            let renamed = (0..names.len()).filter(|&place| name_of(&tree[list][place]) != names[place]);
            let renamed: Vec<usize> = renamed.collect();
            if renamed.is_empty() {
                return;
            }
            renamed.into_iter().for_each(|place| self.write(&format!("{list}.{place}.name"), &names[place].into()));
        }
    }

    /// A comment right above a table is about it, and goes with it. One that a blank line sets apart stays, and so
    /// does the one that opens the file.
    fn keep_comments_above(&mut self, removed: &Table) {
        let above = prefix(removed);
        let has_top_keys = self.document.iter().any(|(_, item)| item.is_value());
        let mut tables: Vec<&mut Table> = Vec::new();
        for (_, item) in self.document.iter_mut() {
            match item {
                Item::Table(table) if !table.is_implicit() => tables.push(table),
                Item::ArrayOfTables(list) => tables.extend(list.iter_mut()),
                _ => {}
            }
        }
        let is_first = !has_top_keys && tables.iter().all(|table| table.position() > removed.position());
        let kept = if is_first { &above } else { above.rfind("\n\n").map_or("", |end| &above[..=end]) };
        let kept = if kept.trim().is_empty() { String::new() } else { format!("{}\n", kept.trim_end()) };
        let later = tables.into_iter().filter(|table| table.position() > removed.position());
        match later.min_by_key(|table| table.position()) {
            Some(next) if is_first && kept.is_empty() => {
                let own = prefix(next);
                next.decor_mut().set_prefix(own.trim_start_matches('\n'));
            }
            Some(next) => {
                let both = kept + &prefix(next);
                next.decor_mut().set_prefix(both);
            }
            None => {
                let both = kept + self.document.trailing().as_str().unwrap_or_default();
                self.document.set_trailing(both);
            }
        }
    }
}

/// The blank lines and comments above a table's header.
fn prefix(table: &Table) -> String {
    table.decor().prefix().and_then(|text| text.as_str()).unwrap_or_default().into()
}

fn child<'a>(item: &'a mut Item, step: &str) -> Option<&'a mut Item> {
    match step.parse::<usize>() {
        Ok(place) => item.get_mut(place),
        Err(_) => item.as_table_like_mut()?.get_mut(step),
    }
}

/// Gives the new value the spaces and the comment that were round the old one.
fn put(parent: &mut Item, step: &str, mut value: Value) {
    match (child(parent, step), &value) {
        (Some(Item::Value(old)), _) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        (Some(Item::Table(old)), Value::InlineTable(new)) => {
            old.clear();
            old.extend(new.iter().map(|(key, value)| (key, value.clone())));
        }
        _ => {
            let is_inline = parent.is_inline_table();
            parent.as_table_like_mut().into_iter().for_each(|table| insert(table, is_inline, step, value.clone()));
        }
    }
}

fn insert(table: &mut dyn TableLike, is_inline: bool, key: &str, mut value: Value) {
    // The space before a closing brace belongs to the last value, which is about to get a comma.
    if let Some((_, Item::Value(last))) = table.iter_mut().last().filter(|_| is_inline)
        && let Some(suffix) = last.decor().suffix().cloned()
    {
        last.decor_mut().set_suffix("");
        value.decor_mut().set_suffix(suffix);
    }
    // A table with a header of its own leaves a key that is spaced for that.
    table.remove(key);
    table.insert(key, Item::Value(value));
}
