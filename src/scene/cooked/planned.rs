//! The copies of a file's tables, which stand in one list for each kind, in the order of the tables.

use glam::DAffine3;

use crate::scene::entry::{Life, Picked, Variation};
use crate::world::{NewBody, NewCollider};

/// One copy of one of the file's tables.
#[derive(Clone)]
pub struct Planned<T> {
    pub new: T,
    pub life: Life,
    /// The table's index in its list.
    pub entry: usize,
    pub copy: Variation,
}

pub type SceneBody = Planned<NewBody>;
pub type SceneCollider = Planned<NewCollider>;

/// The copies of one table.
pub fn copies_of<T>(all: &[Planned<T>], entry: usize) -> &[Planned<T>] {
    &all[first_of(all, entry)..first_of(all, entry + 1)]
}

pub(super) fn first_of<T>(all: &[Planned<T>], entry: usize) -> usize {
    all.partition_point(|planned| planned.entry < entry)
}

pub(super) fn copies<'a, T>(all: &'a [Planned<T>], picked: &Picked) -> &'a [Planned<T>] {
    &all[first_of(all, picked.entry)..][picked.copies.clone()]
}

/// Places that go with a table's name are given as the table has the body, and those that go with a
/// copy's name as that copy starts.
pub(super) fn frame_of(picked: &Picked, body: &SceneBody) -> DAffine3 {
    if picked.is_whole { DAffine3::IDENTITY } else { body.new.transform }
}
