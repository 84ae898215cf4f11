//! The scenes and meshes that are built into the program.

use crate::geometry::{Bundle, Files, decode_text};

/// Paths such as `scenes/flag.toml`, sorted, and their contents.
static TABLE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/gallery.rs"));

/// Reads what a built-in scene names.
pub fn files() -> Files {
    Files::BuiltIn { folder: "scenes", table: TABLE }
}

/// The same behind some files of the user's, so that a built-in scene's text still works once it is theirs.
pub fn files_behind(bundle: &Bundle) -> Files {
    Files::Bundled(bundle.clone(), Box::new(files()))
}

/// One built-in scene.
#[derive(Debug, Clone, Copy)]
pub struct Example {
    pub name: &'static str,
    bytes: &'static [u8],
}

impl Example {
    /// The scene file.
    pub fn text(self) -> String {
        decode_text(self.bytes)
    }

    /// The file's first comment line.
    #[cfg(feature = "viewer")]
    pub fn description(self) -> String {
        let text = self.text();
        text.lines().find_map(|line| line.strip_prefix('#')).unwrap_or_default().trim().into()
    }
}

/// Every built-in scene, in alphabetical order.
pub fn examples() -> impl Iterator<Item = Example> {
    TABLE
        .iter()
        .filter_map(|(path, bytes)| Some(Example { name: path.strip_prefix("scenes/")?.strip_suffix(".toml")?, bytes }))
}

/// The built-in scene of this name.
pub fn find(name: &str) -> crate::Result<Example> {
    examples().find(|example| example.name == name).ok_or_else(|| {
        let hint = crate::def::suggest::hint(name, examples().map(|example| example.name));
        crate::Error::Input(format!("there is no example called {name:?}; {hint}"))
    })
}
