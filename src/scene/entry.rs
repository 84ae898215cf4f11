//! What a file adds to a description: when the thing is in the world, and how many of it there are.

use std::ops::{Deref, Range};

use glam::{DVec3, UVec3};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::def::{Angles, AttachmentDef, BodyDef, Checked, ColliderDef, Vector, require};
use crate::world::MAX_THINGS;

/// A thing in the world.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(rename = "{D}")]
pub struct Entry<D> {
    #[serde(flatten)]
    pub def: D,
    #[serde(flatten)]
    pub presence: Presence,
}

impl<D> Deref for Entry<D> {
    type Target = D;

    fn deref(&self) -> &D {
        &self.def
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Presence {
    /// The time at which it appears, s. Default: it is there from the start.
    #[schemars(range(min = 0, max = 1e9))]
    pub spawn_at: Option<f64>,
    /// The time at which it goes, with all that rides on it or holds it, s. Default: never.
    #[schemars(range(min = 0, max = 1e9))]
    pub remove_at: Option<f64>,
    /// Makes copies of it, called `NAME_1`, `NAME_2`, and so on. Default: there is just the one.
    pub repeat: Option<Repeat>,
}

/// Copies in a grid, in a row, one after another, or all three.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Repeat {
    /// The number of copies along each axis. Default: one.
    #[schemars(inner(range(min = 1, max = 4096)), length(min = 2, max = 3))]
    pub grid: Option<Vec<u32>>,
    /// From one copy of the grid to the next along each axis, m.
    #[serde(with = "Vector")]
    pub spacing: DVec3,
    /// How many times the whole grid, or the one thing, is made.
    #[schemars(range(min = 1, max = 4096))]
    pub count: u32,
    /// Each time, it is this much further on, m.
    #[serde(with = "Vector")]
    pub step: DVec3,
    /// Each time, `spawn_at` and `remove_at` are this much later, s.
    #[schemars(range(min = 0, max = 1e6))]
    pub every: f64,
    /// Each copy is moved at random by up to this, either way along each axis, m.
    #[serde(with = "Vector")]
    pub scatter: DVec3,
    /// Up to this is added at random to each copy's `rotation`, either way, degrees.
    #[serde(with = "Angles")]
    pub tumble: DVec3,
    /// The same seed gives the same scatter and tumble.
    pub seed: u32,
}

impl Default for Repeat {
    fn default() -> Self {
        let none = DVec3::ZERO;
        Self { grid: None, spacing: none, count: 1, step: none, every: 0.0, scatter: none, tumble: none, seed: 0 }
    }
}

/// A joint, and when it takes hold.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(rename = "Attachment")]
pub struct AttachmentEntry {
    #[serde(flatten)]
    pub def: AttachmentDef,
    /// The time at which it takes hold, s. The part is picked at the start, and is held where it is
    /// at this time.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1e9))]
    pub attach_at: f64,
}

impl AttachmentEntry {
    pub fn check(&self) -> Checked {
        let holds = self.attach_at == 0.0 || self.def.release_at.is_none_or(|release| release > self.attach_at);
        require(holds, "release_at", "must be after `attach_at`, or it would never hold")
    }
}

/// The time for which something is in the world, s.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Life {
    /// What is there from time 0 is there while the scene settles too.
    pub from: f64,
    pub until: f64,
}

impl Life {
    pub const ALWAYS: Self = Self { from: 0.0, until: f64::INFINITY };

    /// The time that both have.
    pub fn and(self, other: Self) -> Self {
        Self { from: self.from.max(other.from), until: self.until.min(other.until) }
    }
}

/// How one copy differs from its table.
#[derive(Debug, Clone, Copy, Default)]
pub struct Variation {
    /// Added to `position` and `rotation`.
    pub offset: DVec3,
    pub angles: DVec3,
    /// Added to its times, s.
    pub delay: f64,
}

impl Repeat {
    fn grid(&self) -> UVec3 {
        let along = |axis: usize| self.grid.as_ref().and_then(|grid| grid.get(axis).copied()).unwrap_or(1);
        UVec3::new(along(0), along(1), along(2))
    }

    fn check(&self, flat: bool) -> Checked {
        let axes = if flat { 2 } else { 3 };
        let has_axes = self.grid.as_ref().is_none_or(|grid| grid.len() == axes);
        require(has_axes, "grid", format_args!("give {axes} counts, one for each axis"))?;
        let all = self.grid().as_dvec3().element_product() * f64::from(self.count);
        let cause = format!("this makes {all} copies, and a scene can have {MAX_THINGS} things");
        require(all <= MAX_THINGS as f64, "", format_args!("{cause}; lower `grid` or `count`"))?;
        let is_spread = (self.grid().cmpeq(UVec3::ONE) | self.spacing.cmpne(DVec3::ZERO)).all();
        require(is_spread, "spacing", "the grid's copies would lie in one place; give a distance along each axis")?;
        let is_apart = self.count == 1 || self.step != DVec3::ZERO || self.every > 0.0 || self.scatter != DVec3::ZERO;
        require(is_apart, "count", "the copies would lie in one place at one time; give `step`, `every` or `scatter`")?;
        let has_rounds = self.count > 1 || (self.step == DVec3::ZERO && self.every == 0.0);
        require(has_rounds, "count", "`step` and `every` do nothing without a `count` above 1")?;
        require(
            self.grid.is_some() || self.spacing == DVec3::ZERO,
            "spacing",
            "goes with `grid`; for a row, use `step`",
        )
    }

    /// Along x first, then y, then z, then round by round.
    fn copies(&self) -> Vec<Variation> {
        let (grid, mut random) = (self.grid(), fastrand::Rng::with_seed(self.seed.into()));
        let mut up_to = |most: DVec3| most * (DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0);
        let copy = |number: u32| {
            let (round, i) = (f64::from(number / grid.element_product()), number % grid.element_product());
            let place = UVec3::new(i % grid.x, i / grid.x % grid.y, i / grid.x / grid.y).as_dvec3();
            let offset = place * self.spacing + round * self.step + up_to(self.scatter);
            Variation { offset, angles: up_to(self.tumble), delay: round * self.every }
        };
        (0..grid.element_product() * self.count).map(copy).collect()
    }
}

pub trait Named {
    fn name(&self) -> &str;
}

impl Named for BodyDef {
    fn name(&self) -> &str {
        &self.name
    }
}

impl Named for ColliderDef {
    fn name(&self) -> &str {
        &self.name
    }
}

impl<D: Named> Entry<D> {
    pub fn check(&self, flat: bool) -> Checked {
        let Presence { spawn_at, remove_at, repeat } = &self.presence;
        let lives = remove_at.is_none_or(|removal| removal > spawn_at.unwrap_or(0.0));
        require(lives, "remove_at", "must be after `spawn_at`, and above 0, or it would never be there")?;
        repeat.as_ref().map_or(Ok(()), |repeat| repeat.check(flat).map_err(|fault| fault.under("repeat")))
    }

    pub fn count(&self) -> usize {
        self.presence.repeat.as_ref().map_or(1, |repeat| (repeat.grid().element_product() * repeat.count) as usize)
    }

    /// None unless it is repeated.
    pub fn copy_names(&self) -> Vec<String> {
        let count = if self.presence.repeat.is_some() { self.count() } else { 0 };
        (0..count).map(|copy| self.name_of_copy(self.def.name(), copy)).collect()
    }

    /// What the part of a copy is called that is called `name` in the table.
    pub fn name_of_copy(&self, name: &str, copy: usize) -> String {
        if self.presence.repeat.is_some() { format!("{name}_{}", copy + 1) } else { name.into() }
    }

    /// Each with its name and its life.
    pub fn copies(&self) -> impl Iterator<Item = (String, Variation, Life)> {
        let Presence { spawn_at, remove_at, repeat } = &self.presence;
        let copies = repeat.as_ref().map_or_else(|| vec![Variation::default()], Repeat::copies);
        copies.into_iter().enumerate().map(|(number, copy)| {
            let (from, until) = (spawn_at.unwrap_or(0.0), remove_at.unwrap_or(f64::INFINITY));
            let life = Life { from: from + copy.delay, until: until + copy.delay };
            (self.name_of_copy(self.def.name(), number), copy, life)
        })
    }
}

/// A table, by its place among a scene's bodies or its colliders.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Item {
    Body(usize),
    Collider(usize),
}

/// What a name stands for: all the copies of a table, or one of them.
#[derive(Debug, Clone, PartialEq)]
pub struct Picked {
    pub entry: usize,
    pub copies: Range<usize>,
    /// Whether the name was the table's own.
    pub is_whole: bool,
}

impl Picked {
    /// Whether each of `count` things has one of these to go with.
    pub fn pairs_with(&self, count: usize) -> bool {
        self.copies.len() == 1 || self.copies.len() == count
    }

    /// The copy that goes with the `number`th of those things.
    pub fn partner(&self, number: usize) -> usize {
        self.copies.start + if self.copies.len() == 1 { 0 } else { number }
    }
}

/// `called` gives the place among the `entries` of the table that has a name.
pub fn pick<D: Named>(entries: &[Entry<D>], name: &str, called: impl Fn(&str) -> Option<usize>) -> Option<Picked> {
    if let Some(entry) = called(name) {
        return Some(Picked { entry, copies: 0..entries[entry].count(), is_whole: true });
    }
    let (table, number) = name.rsplit_once('_')?;
    let (entry, copy) = (called(table)?, number.parse::<usize>().ok()?.checked_sub(1)?);
    let exists = copy < entries[entry].count() && entries[entry].name_of_copy(table, copy) == name;
    exists.then_some(Picked { entry, copies: copy..copy + 1, is_whole: false })
}
