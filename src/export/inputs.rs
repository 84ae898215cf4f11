//! What an export must leave alone.

use std::path::PathBuf;

use crate::scene::CookedScene;

/// The files that a scene was read from, which no output may replace.
pub fn inputs(cooked: &CookedScene) -> Vec<PathBuf> {
    [cooked.scene.watched_files(), cooked.files().to_vec()].concat()
}
