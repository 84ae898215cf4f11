//! Keeps names apart that have become the same on their way into a file.

use rustc_hash::FxHashMap;

/// Each name that is taken, with the last number that was tried after it.
#[derive(Default)]
pub struct Distinct(FxHashMap<String, usize>);

impl Distinct {
    /// The name itself the first time, and then `name_2`, `name_3`, and so on.
    pub fn claim(&mut self, name: String) -> String {
        let mut candidate = name.clone();
        while self.0.contains_key(&candidate) {
            let number = self.0.entry(name.clone()).or_default();
            *number += 1;
            candidate = format!("{name}_{number}");
        }
        self.0.insert(candidate.clone(), 1);
        candidate
    }
}
