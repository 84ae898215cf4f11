//! File names for a sequence of frames.

use std::path::{Path, PathBuf};

/// The names `frame_0000.png`, `frame_0001.png`, and so on.
#[derive(Debug, Clone)]
pub struct Numbered {
    folder: PathBuf,
    prefix: String,
    digits: usize,
    suffix: String,
    /// Whether the user's name said where the number goes.
    pub marked: bool,
}

impl Numbered {
    /// The number replaces `####` (as in Blender) or `%04d` (as in ffmpeg) in the file's name, and
    /// otherwise goes before the extension.
    pub fn new(pattern: &Path) -> Self {
        let stem = pattern.file_stem().unwrap_or_default().to_string_lossy();
        let extension = pattern.extension().unwrap_or_default().to_string_lossy();
        let mark = hashes(&stem).or_else(|| printf(&stem));
        let (prefix, digits, rest) = match mark {
            Some((prefix, digits, rest)) => (prefix.to_owned(), digits, rest),
            None => (format!("{stem}_"), 4, ""),
        };
        Self {
            folder: pattern.parent().unwrap_or(Path::new("")).to_owned(),
            prefix,
            digits,
            suffix: format!("{rest}.{extension}"),
            marked: mark.is_some(),
        }
    }

    pub fn path(&self, frame: usize) -> PathBuf {
        let (prefix, digits, suffix) = (&self.prefix, self.digits, &self.suffix);
        self.folder.join(format!("{prefix}{frame:0digits$}{suffix}"))
    }

    /// A name for what all the frames share.
    pub fn stem(&self) -> &str {
        match self.prefix.trim_end_matches(['_', '-', '.', ' ']) {
            "" => "frames",
            stem => stem,
        }
    }

    /// A warning if files of an earlier, longer sequence follow the first `count`.
    pub fn leftovers(&self, count: usize) -> Option<String> {
        let next = self.path(count);
        next.exists().then(|| {
            format!(
                "{} and any later files are from an earlier run; delete them before you load the \
                 sequence",
                next.display()
            )
        })
    }
}

fn hashes(stem: &str) -> Option<(&str, usize, &str)> {
    let end = stem.rfind('#')? + 1;
    let prefix = stem[..end].trim_end_matches('#');
    Some((prefix, (end - prefix.len()).min(255), &stem[end..]))
}

fn printf(stem: &str) -> Option<(&str, usize, &str)> {
    let (prefix, rest) = stem.rsplit_once('%')?;
    let (width, rest) = rest.split_once('d')?;
    let digits: u8 = if width.is_empty() { 1 } else { width.parse().ok()? };
    Some((prefix, digits.into(), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_goes_where_the_name_says() {
        for (pattern, seventh) in [
            ("out/f.png", "out/f_0007.png"),
            ("take#2/f-##.png", "take#2/f-07.png"),
            ("f%03d_left.obj", "f007_left.obj"),
            ("%d.png", "7.png"),
            ("100% done.png", "100% done_0007.png"),
        ] {
            assert_eq!(Numbered::new(pattern.as_ref()).path(7), Path::new(seventh));
        }
    }
}
