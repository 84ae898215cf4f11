//! The changes that the window makes to a scene. Each is a change to its text, which then loads as any other.

use std::fmt;

use glam::DVec3;
use serde_json::Value as Json;

use super::contents::Scene;
use super::deletion::delete;
use super::path::{self, lookup};
use super::placing::place;
use super::rewrite::Rewrite;
use super::save::shortest_path;
use super::spell::{toml, written};
use super::target::Target;
use crate::def::check::RESERVED;
use crate::geometry::Files;
use crate::{Error, Result};

/// Things go by their names, so that an edit still means the same after the file has changed.
#[derive(Debug, Clone, PartialEq)]
pub enum Edit {
    /// Gives a key of a body or collider, or of `world`, `camera` or `stage`, a value. `None` is the default.
    Set {
        owner: String,
        key: String,
        value: Option<Json>,
    },
    /// Gives a body or a collider this `position` and `rotation`.
    Place {
        name: String,
        position: DVec3,
        rotation: DVec3,
    },
    /// Adds a table, which has a `name`, to `body` or `collider`. The path of a mesh in it is absolute.
    Add {
        list: &'static str,
        table: Json,
    },
    Delete(String),
}

impl Edit {
    pub fn set(owner: &str, key: &str, value: impl Into<Json>) -> Self {
        Self::Set { owner: owner.into(), key: key.into(), value: Some(value.into()) }
    }

    /// Whether it changes the same value as `other`, which it therefore makes needless.
    pub fn replaces(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Set { owner, key, .. }, Self::Set { owner: its_owner, key: its_key, .. }) => {
                (owner, key) == (its_owner, its_key)
            }
            (Self::Place { name, .. }, Self::Place { name: its_name, .. }) => name == its_name,
            _ => false,
        }
    }

    /// Whether what it changes is not written alike in these two.
    pub fn differs_between(&self, first: &Scene, second: &Scene) -> bool {
        let differs = |owner: &str, key: &str| first.written(owner, key) != second.written(owner, key);
        match self {
            Self::Set { owner, key, .. } => differs(owner, key),
            Self::Place { name, .. } => differs(name, "position") || differs(name, "rotation"),
            Self::Add { .. } | Self::Delete(_) => false,
        }
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set { owner, key, value: Some(value) } => write!(f, "{}.{key}={}", path::join(&[owner]), toml(value)),
            Self::Set { owner, key, value: None } => write!(f, "the default for {}.{key}", path::join(&[owner])),
            Self::Place { name, position, rotation } => write!(f, "{name} at {position}, turned by {rotation}"),
            Self::Add { list, table } => write!(f, "the new {list} {}", toml(table)),
            Self::Delete(name) => write!(f, "the deletion of {name}"),
        }
    }
}

impl Scene {
    /// The scene with a change made. One that would not load is refused.
    pub(crate) fn edited(&self, edit: &Edit) -> Result<Self> {
        let missing = |name: &str| Error::Input(format!("there is no body or collider {name:?} any more"));
        let item = |name: &str| self.item(name).ok_or_else(|| missing(name));
        let mut text = Rewrite::of(self);
        match edit {
            Edit::Set { owner, key, value } => {
                let key = self.key_of(owner, key).ok_or_else(|| missing(owner))?;
                match value {
                    Some(value) => text.set(&key, value),
                    None => text.unset(&key),
                }
            }
            Edit::Place { name, position, rotation } => place(self, &mut text, item(name)?, *position, *rotation)?,
            Edit::Add { list, table } => {
                let mut table = table.clone();
                if let (Some(Json::String(mesh)), Files::Folder(folder)) =
                    (table.pointer_mut("/shape/mesh"), &self.files)
                {
                    *mesh = shortest_path(mesh.as_ref(), folder)?;
                }
                text.push(list, &table);
            }
            Edit::Delete(name) => delete(self, &mut text, item(name)?),
        }
        text.finish()
    }

    /// The edit that gives a target this value.
    pub(crate) fn setting(&self, target: Target, value: DVec3) -> Edit {
        let value = written(target.form(), self.world.is_flat(), value);
        match target {
            Target::Body(entry, setting) => Edit::set(&self.bodies[entry].name, &setting.key(), value),
            Target::Collider(entry, setting) => Edit::set(&self.colliders[entry].name, setting.key(), value),
            _ => {
                let key = self.key_of_target(target);
                let (owner, key) = key.split_once('.').unwrap_or_default();
                Edit::set(owner, key, value)
            }
        }
    }

    /// What the text or an override gives a key, with `owner` as in [`Edit::Set`].
    pub(crate) fn written(&self, owner: &str, key: &str) -> Option<&Json> {
        lookup(self.source.tree(), &self.key_of(owner, key)?)
    }

    /// `stem`, with a number after it if something has that name.
    pub(crate) fn free_name(&self, stem: &str) -> String {
        let stem = stem.replace(char::is_control, " ");
        let stem = Some(stem.trim()).filter(|stem| !stem.is_empty()).unwrap_or("mesh");
        let is_taken = |name: &str| RESERVED.contains(&name) || self.has_name(name) || self.item(name).is_some();
        let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}{number}")));
        names.find(|name| !is_taken(name)).unwrap_or_default()
    }

    /// Whether the two have the same text and overrides.
    pub(crate) fn reads_as(&self, other: &Self) -> bool {
        self.source.text() == other.source.text() && self.source.overrides() == other.source.overrides()
    }

    /// Each as `KEY=VALUE`.
    pub(crate) fn overrides(&self) -> Vec<String> {
        self.source.overrides().iter().map(|(_, text)| text.clone()).collect()
    }

    fn key_of(&self, owner: &str, key: &str) -> Option<String> {
        let table = if RESERVED.contains(&owner) { owner.into() } else { self.key_of_item(self.item(owner)?) };
        Some(format!("{table}.{key}"))
    }
}
