//! Files that are held in memory, for a browser, which has no disk.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Error, Result};

/// Its copies share their files, so one that is added later reaches a simulation that is already running.
#[derive(Debug, Clone, Default)]
pub struct Bundle(Arc<Mutex<Contents>>);

#[derive(Debug, Default)]
struct Contents {
    files: BTreeMap<String, Arc<[u8]>>,
    is_exact: bool,
    /// The paths that have been looked for, as they were written.
    asked: BTreeSet<String>,
}

impl PartialEq for Bundle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Bundle {
    /// One whose files are found by their whole paths alone.
    pub fn exact() -> Self {
        Self(Arc::new(Mutex::new(Contents { is_exact: true, ..Contents::default() })))
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a file, or replaces the one with this path.
    pub fn insert(&self, path: &str, bytes: impl Into<Arc<[u8]>>) {
        self.contents().files.insert(resolve(path), bytes.into());
    }

    /// The paths that were looked for in vain since the last call, for someone who can fetch them.
    pub fn take_wanted(&self) -> Vec<String> {
        let mut contents = self.contents();
        let asked = std::mem::take(&mut contents.asked);
        asked.into_iter().filter(|path| !contents.files.contains_key(&resolve(path))).collect()
    }

    /// All that have been looked for.
    pub fn asked(&self) -> Vec<String> {
        self.contents().asked.iter().cloned().collect()
    }

    /// Dropped files lose their folders, or come with more of them than a scene names. So unless it is exact, a
    /// path that no file has means the file whose own path ends most like it, in any case.
    pub(super) fn find(&self, path: &str) -> Result<Option<Arc<[u8]>>> {
        let (mut contents, wanted) = (self.contents(), resolve(path));
        contents.asked.insert(path.into());
        if contents.is_exact || contents.files.contains_key(&wanted) {
            return Ok(contents.files.get(&wanted).cloned());
        }
        let best = contents.files.keys().map(|own| shared_steps(own, &wanted)).max().unwrap_or(0);
        let mut found = contents.files.iter().filter(|(own, _)| best > 0 && shared_steps(own, &wanted) == best);
        let Some((first, bytes)) = found.next() else { return Ok(None) };
        match found.find(|(_, other)| other != &bytes) {
            None => Ok(Some(bytes.clone())),
            Some((second, _)) => Err(Error::Input(format!(
                "cannot read {path}: it could be {first} or {second}; write more of its path, or rename one"
            ))),
        }
    }
}

/// How many steps at the ends of two paths are the same.
fn shared_steps(one: &str, other: &str) -> usize {
    one.rsplit('/').zip(other.rsplit('/')).take_while(|(a, b)| a.to_lowercase() == b.to_lowercase()).count()
}

/// Removes the `.` and `..` steps of a path.
pub(super) fn resolve(path: &str) -> String {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|&last| last != "..") => {
                steps.pop();
            }
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_means_the_file_that_ends_most_like_it() {
        let bundle = Bundle::default();
        for path in ["bear.obj", "game/red/skin.png", "game/blue/skin.png"] {
            bundle.insert(path, path.as_bytes());
        }
        let find = |path| bundle.find(path).map(|bytes| bytes.map(|bytes| String::from_utf8(bytes.to_vec()).unwrap()));
        assert_eq!(find("./bear.obj").unwrap().unwrap(), "bear.obj");
        assert_eq!(find("C:\\Models\\Bear.OBJ").unwrap().unwrap(), "bear.obj");
        assert_eq!(find("../blue/skin.png").unwrap().unwrap(), "game/blue/skin.png");
        assert!(find("skin.png").unwrap_err().to_string().contains("game/blue/skin.png or game/red/skin.png"));
        assert_eq!(find("ear.obj").unwrap(), None);
        assert_eq!(bundle.take_wanted(), ["../blue/skin.png", "C:\\Models\\Bear.OBJ", "ear.obj", "skin.png"]);
    }

    #[test]
    fn an_exact_bundle_takes_no_namesake() {
        let bundle = Bundle::exact();
        bundle.insert("red/car.obj", &b"red"[..]);
        assert!(bundle.find("./red/car.obj").unwrap().is_some());
        assert_eq!(bundle.find("blue/car.obj").unwrap(), None);
    }
}
