//! Sizes and dates of files, by which a save is recognised.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Some files, and the size and date that each had, if it was there.
#[derive(Debug, Clone, Default)]
pub struct Stamps(BTreeMap<PathBuf, Option<(u64, Option<SystemTime>)>>);

impl Stamps {
    /// Adds files as they are now. One that is here already keeps its earlier stamp.
    pub fn add(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        for file in files {
            self.0.entry(std::path::absolute(&file).unwrap_or(file)).or_insert_with_key(|file| stamp(file));
        }
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.0.keys().cloned()
    }

    /// Stamps the files again, and says whether any has changed.
    pub fn renew(&mut self) -> bool {
        let mut changed = false;
        for (file, known) in &mut self.0 {
            let now = stamp(file);
            changed |= std::mem::replace(known, now) != now;
        }
        changed
    }
}

fn stamp(file: &Path) -> Option<(u64, Option<SystemTime>)> {
    file.metadata().ok().map(|data| (data.len(), data.modified().ok()))
}
