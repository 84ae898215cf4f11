//! Where meshes and textures are read from, and how their text is decoded.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::bundle::{Bundle, resolve};
use crate::{Error, Result};

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: u64 = 2 << 30;

/// The place that relative paths start from.
#[derive(Debug, Clone)]
pub enum Files {
    /// A folder on disk.
    Folder(PathBuf),
    /// A folder among files compiled into the program. Any other file is looked for from the working directory.
    BuiltIn {
        /// Such as `"scenes"`.
        folder: &'static str,
        /// Paths such as `"meshes/bear.obj"`, and their contents.
        table: &'static [(&'static str, &'static [u8])],
    },
    /// Files in memory, and behind them any that are built in. The disk is never read.
    Bundled(Bundle, Box<Files>),
}

impl Default for Files {
    fn default() -> Self {
        Self::Folder(PathBuf::new())
    }
}

impl Files {
    /// Reads a whole file.
    pub fn read(&self, path: &str) -> Result<Cow<'static, [u8]>> {
        match self {
            Self::Folder(folder) => read_from_disk(&locate(folder, path)).map(Cow::Owned),
            Self::BuiltIn { .. } => self.built_in(path).map_or_else(|| Self::default().read(path), |it| Ok(it.into())),
            Self::Bundled(bundle, behind) => {
                let found = bundle.find(path)?.map(|bytes| bytes.to_vec().into());
                found.or_else(|| behind.built_in(path).map(Cow::from)).ok_or_else(|| {
                    Error::Input(format!(
                        "cannot read {path}: no such file; add it to the scene's files, or check its name"
                    ))
                })
            }
        }
    }

    fn built_in(&self, path: &str) -> Option<&'static [u8]> {
        let Self::BuiltIn { folder, table } = self else { return None };
        let wanted = resolve(&format!("{folder}/{path}"));
        let found = table.iter().find(|(name, _)| *name == wanted).filter(|_| !Path::new(path).is_absolute());
        found.map(|(_, bytes)| *bytes)
    }

    /// Where `path` is on disk, whether or not it exists; `None` for files in memory.
    pub fn on_disk(&self, path: &str) -> Option<PathBuf> {
        match self {
            Self::Folder(folder) => Some(locate(folder, path)),
            Self::BuiltIn { .. } => self.built_in(path).is_none().then(|| locate(Path::new(""), path)),
            Self::Bundled(..) => None,
        }
    }
}

/// Finds a file whose path may have been written on Windows, with backslashes and in any case.
/// A path that matches nothing comes back as written.
fn locate(folder: &Path, path: &str) -> PathBuf {
    let exact = folder.join(path);
    if exact.exists() {
        return exact;
    }
    let step = |parent: PathBuf, name: &std::ffi::OsStr| {
        if parent.join(name).exists() {
            return Some(parent.join(name));
        }
        let wanted = name.to_string_lossy().to_lowercase();
        let entries = std::fs::read_dir(Path::new(".").join(&parent)).ok()?;
        let names = entries.flatten().map(|entry| entry.file_name());
        let found = names.filter(|name| name.to_string_lossy().to_lowercase() == wanted);
        Some(parent.join(found.min()?))
    };
    let portable = PathBuf::from(path.replace('\\', "/"));
    portable.iter().try_fold(folder.to_owned(), step).unwrap_or(exact)
}

fn read_from_disk(path: &Path) -> Result<Vec<u8>> {
    let refuse = |cause: String| Error::Input(format!("cannot read {}: {cause}", path.display()));
    let explain = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => refuse("no such file; check the path and its spelling".into()),
        _ => refuse(error.to_string()),
    };
    let metadata = std::fs::metadata(path).map_err(explain)?;
    // A pipe or a device would block, or never end.
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "not a regular file" };
        return Err(refuse(format!("it is {what}; give the path of a file")));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(refuse(format!(
            "it has {} MiB and the limit is {} MiB; export a smaller one",
            metadata.len() >> 20,
            MAX_FILE_BYTES >> 20
        )));
    }
    std::fs::read(path).map_err(explain)
}

/// Decodes UTF-8, UTF-16 or Latin-1 text, with or without a byte-order mark, and ends every line
/// with `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    decode_borrowing(bytes).into_owned()
}

/// As [`decode_text`], but a clean file is not copied.
pub(super) fn decode_borrowing(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let text = encoding.decode_without_bom_handling(&bytes[mark..]).0;
    if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")) } else { text }
}

fn guess_encoding(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    // Mostly ASCII text in UTF-16 has a zero in every other byte.
    let start = &bytes[..bytes.len().min(512)];
    let mostly_zero =
        |offset| start.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count() * 4 > start.len();
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => encoding_rs::UTF_16LE,
        (true, false) => encoding_rs::UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "# modèle\nv 1 2 3\n";
        let wide = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let marked = format!("\u{feff}{text}");
        let spellings: [Vec<u8>; 9] = [
            text.into(),
            marked.as_str().into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.chars().map(|letter| letter as u8).collect(),
            wide(text, u16::to_le_bytes),
            wide(text, u16::to_be_bytes),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
        ];
        for bytes in spellings {
            assert_eq!(decode_text(&bytes), text);
        }
    }

    #[test]
    fn built_in_paths_step_out_of_their_folder() {
        let files = Files::BuiltIn { folder: "scenes", table: &[("meshes/bear.obj", b"bear")] };
        assert_eq!(&*files.read("./../meshes/bear.obj").unwrap(), b"bear");
        assert!(files.read("../../meshes/bear.obj").is_err());
    }

    #[test]
    fn a_path_written_on_windows_is_found() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("maps")).unwrap();
        std::fs::write(folder.path().join("maps/skin.png"), "skin").unwrap();
        let files = Files::Folder(folder.path().into());
        assert_eq!(&*files.read(".\\Maps\\Skin.PNG").unwrap(), b"skin");
        assert!(files.read("maps").unwrap_err().to_string().contains("a folder"));
    }
}
