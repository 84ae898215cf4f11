//! File names for a sequence of frames.

use std::ops::Range;
use std::path::{Path, PathBuf};

/// The names `frame_0000.png`, `frame_0001.png`, and so on.
#[derive(Debug, Clone)]
pub struct Numbered {
    folder: PathBuf,
    prefix: String,
    digits: usize,
    suffix: String,
    /// Whether the name alone asks for a sequence, so that no option has to.
    pub asks_for_numbers: bool,
}

/// Where in a name the number goes.
struct Mark {
    place: Range<usize>,
    digits: usize,
    /// A lone `#` is as often text, as in `C#.png`.
    is_plain: bool,
}

/// No file system allows a longer name.
const MAX_DIGITS: usize = 255;

impl Numbered {
    /// The number replaces `####` (as in Blender) or `%04d` (as in ffmpeg) in the file's name, and
    /// otherwise goes before the extension.
    pub fn new(pattern: &Path) -> Self {
        let stem = pattern.file_stem().unwrap_or_default().to_string_lossy();
        let extension = pattern.extension().unwrap_or_default().to_string_lossy();
        let mark = hashes(&stem).chain(printf(&stem)).max_by_key(|mark| (mark.is_plain, mark.place.start));
        let (prefix, digits, rest) = match &mark {
            Some(Mark { place, digits, .. }) => (stem[..place.start].to_owned(), *digits, &stem[place.end..]),
            None => (format!("{stem}_"), 4, ""),
        };
        Self {
            folder: pattern.parent().unwrap_or(Path::new("")).to_owned(),
            prefix,
            digits,
            suffix: format!("{rest}.{extension}"),
            asks_for_numbers: mark.is_some_and(|mark| mark.is_plain),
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

/// Whether what comes before `rest` is a whole part of the name, and not the start of a word such as `#2` or `%done`.
fn ends_a_part(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(['_', '-', '.'])
}

fn hashes(stem: &str) -> impl Iterator<Item = Mark> {
    let starts = stem.match_indices('#').map(|(start, _)| start).filter(|&start| !stem[..start].ends_with('#'));
    starts.filter_map(|start| {
        let rest = stem[start..].trim_start_matches('#');
        let place = start..stem.len() - rest.len();
        let is_plain = place.len() > 1 && !rest.starts_with(|next: char| next.is_ascii_digit());
        (is_plain || ends_a_part(rest)).then(|| Mark { digits: place.len().min(MAX_DIGITS), place, is_plain })
    })
}

fn printf(stem: &str) -> impl Iterator<Item = Mark> {
    stem.match_indices('%').filter_map(|(start, _)| {
        let (width, rest) = stem[start + 1..].split_once('d')?;
        let digits: u8 = if width.is_empty() { 1 } else { width.parse().ok()? };
        // `%20d` is a space and a letter, in a name that came from a web address.
        let is_mark = width.starts_with('0') || (width.len() <= 1 && ends_a_part(rest));
        is_mark.then(|| Mark { place: start..stem.len() - rest.len(), digits: digits.into(), is_plain: true })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_goes_where_the_name_says() {
        for (pattern, seventh, asks_for_numbers) in [
            ("out/f.png", "out/f_0007.png", false),
            ("take#2/f-##.png", "take#2/f-07.png", true),
            ("f_####_take #2.png", "f_0007_take #2.png", true),
            ("f%03d_left.obj", "f007_left.obj", true),
            ("%d.png", "7.png", true),
            ("f_#.png", "f_7.png", false),
            ("f#_left.png", "f7_left.png", false),
        ] {
            let names = Numbered::new(pattern.as_ref());
            assert_eq!((names.path(7), names.asks_for_numbers), (seventh.into(), asks_for_numbers));
        }
    }

    #[test]
    fn a_sign_within_a_name_is_text() {
        for stem in ["take #2", "take ##2", "C# demo", "#ff8800", "100% done", "100%done", "my%20dog", "plan%20d"] {
            let names = Numbered::new(format!("{stem}.png").as_ref());
            assert_eq!((names.path(7), names.asks_for_numbers), (format!("{stem}_0007.png").into(), false));
        }
    }
}
