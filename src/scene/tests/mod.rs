//! Tests of loading, none of which needs an adapter.

#[cfg(feature = "app")]
mod editing;
mod format;
mod mistakes;
mod overrides;
mod reference;
#[cfg(feature = "app")]
mod saving;
mod tracks;

use super::Scene;

/// Three lines.
const CUBE: &str = "[[body]]\nname = \"cube\"\nshape = { box = [1, 1, 1] }\n";

fn scene(text: &str) -> Scene {
    Scene::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

/// Asserts that `result` is an error with all of `words` in it.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: crate::Result<T>, words: &[&str]) {
    let message = match result {
        Ok(value) => panic!("expected an error with {words:?}, got {value:?}"),
        Err(error) => error.to_string(),
    };
    for word in words {
        assert!(message.contains(word), "no {word:?} in: {message}");
    }
}
