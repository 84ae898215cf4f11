//! The text of a scene and the tree of its values, for messages that point into the file.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;
use toml_edit::{Document, DocumentMut, Item};

use super::names::Names;
use super::tree::tree_of_item;
use super::{overrides, path};
use crate::{Error, Result};

/// How much of a long line is shown on each side of a fault, in characters.
const CONTEXT: usize = 60;

#[derive(Clone)]
pub struct Source {
    name: String,
    document: Arc<Document<String>>,
    /// Whether messages point into the text. The user has not seen that of a bare mesh, nor one that was edited.
    shows_lines: bool,
    /// The values, with overrides and default names. A number that is not finite is `Null`.
    tree: Arc<Value>,
    names: Arc<Names>,
    /// The steps of each overridden key, and the `PATH=VALUE` that set it.
    overrides: Vec<(Vec<String>, String)>,
    /// The file's bytes when it was read.
    pub on_disk: Arc<[u8]>,
}

impl Source {
    /// Parses `text`, whose lines end with `\n`.
    pub fn parse(name: &str, text: String) -> Result<Self> {
        let document = Document::parse(text.clone()).map_err(|e| syntax_error(name, &text, &e))?;
        let mut tree = tree_of_item(document.as_item());
        path::give_default_names(&mut tree);
        Ok(Self {
            name: name.to_owned(),
            document: Arc::new(document),
            shows_lines: true,
            names: Arc::new(Names::new(&tree)),
            tree: Arc::new(tree),
            overrides: Vec::new(),
            on_disk: Arc::default(),
        })
    }

    /// Values from a program, which have no text.
    pub fn of_tree(name: &str, mut tree: Value) -> Result<Self> {
        path::give_default_names(&mut tree);
        Ok(Self { names: Arc::new(Names::new(&tree)), tree: Arc::new(tree), ..Self::parse(name, String::new())? })
    }

    /// Makes the scene for a bare mesh out of its template.
    pub fn around_mesh(name: &str, file_name: &str) -> Result<Self> {
        let mut template = Self::parse(name, include_str!("../../assets/bare-mesh.toml").into())?.document();
        let shape = toml_edit::InlineTable::from_iter([("mesh", file_name)]);
        template["body"][0]["shape"] = toml_edit::value(shape);
        Ok(Self { shows_lines: false, ..Self::parse(name, template.to_string())? })
    }

    /// The same for a model that plays a clip, at this `scale`.
    #[cfg(feature = "viewer")]
    pub fn around_character(name: &str, file_name: &str, clip: usize, scale: f64) -> Result<Self> {
        let mut template = Self::parse(name, include_str!("../../assets/bare-character.toml").into())?.document();
        let character = &mut template["character"][0];
        character["mesh"] = toml_edit::value(file_name);
        character["clip"] = toml_edit::value(clip as i64);
        character["scale"] = toml_edit::value(scale);
        Ok(Self { shows_lines: false, ..Self::parse(name, template.to_string())? })
    }

    /// Remembers the bytes that the text came from.
    pub fn saved_as(self, bytes: Vec<u8>) -> Self {
        Self { on_disk: bytes.into(), ..self }
    }

    /// The same file with another text, and no overrides.
    pub fn with_text(&self, text: String) -> Result<Self> {
        Ok(Self { shows_lines: false, on_disk: self.on_disk.clone(), ..Self::parse(&self.name, text)? })
    }

    pub fn text(&self) -> &str {
        self.document.raw()
    }

    /// A copy of the text that can be changed.
    pub fn document(&self) -> DocumentMut {
        Document::clone(&self.document).into_mut()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn tree(&self) -> &Value {
        &self.tree
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn overrides(&self) -> &[(Vec<String>, String)] {
        &self.overrides
    }

    /// Replaces the value at `path` with `value`, which is TOML or a bare word.
    pub fn set(&mut self, path: &str, value: &str) -> Result<()> {
        self.apply(path, overrides::parse_value(value.trim()), format!("{path}={value}"))
    }

    /// The same with a value from a program, which may be too long to show in a message.
    pub fn set_tree(&mut self, path: &str, value: Value) -> Result<()> {
        let spelt = Some(value.to_string()).filter(|spelt| spelt.len() <= CONTEXT);
        self.apply(path, Ok(value), format!("{path}={}", spelt.as_deref().unwrap_or("...")))
    }

    /// `text` is what messages call this override.
    fn apply(&mut self, path: &str, value: Result<Value, String>, text: String) -> Result<()> {
        let tree = Arc::make_mut(&mut self.tree);
        let key = value
            .and_then(|value| overrides::apply(tree, &self.names, path, value))
            .map_err(|fault| Error::Input(printable(&format!("{}: cannot set `{text}`: {fault}", self.name))))?;
        path::give_default_names(tree);
        self.names = Arc::new(Names::new(tree));
        self.overrides.retain(|(earlier, _)| !earlier.starts_with(&key));
        self.overrides.push((key, text));
        Ok(())
    }

    /// `file:line: path: message`.
    pub fn headline(&self, key: &str, message: impl Display) -> String {
        self.headline_at(&self.locate(key), key, message)
    }

    /// The headline, and under it the line of the file.
    pub fn error(&self, key: &str, message: impl Display) -> Error {
        let place = self.locate(key);
        let headline = self.headline_at(&place, key, message);
        Error::Input(match place {
            Place::Text(text, span) => headline + &excerpt(text, span),
            _ => headline,
        })
    }

    fn headline_at(&self, place: &Place, key: &str, message: impl Display) -> String {
        let name = &self.name;
        let file = match place {
            Place::Text(text, span) => format!("{name}:{}", line_number(text, span.start)),
            Place::Override(text) => format!("{name} with `{text}`"),
            Place::Nowhere => name.clone(),
        };
        printable(&match key {
            "" => format!("{file}: {message}"),
            _ => format!("{file}: {}: {message}", path::by_name(&self.names, key)),
        })
    }

    fn locate(&self, key: &str) -> Place<'_> {
        let steps = path::split(key).unwrap_or_default();
        let (mut span, mut depth) = (None, 0);
        let mut item = Some(self.document.as_item());
        for step in &steps {
            let Some((next, next_span)) = item.and_then(|item| descend(item, step)) else {
                break;
            };
            (item, span, depth) = (Some(next), next_span.or(span), depth + 1);
        }
        let is_in_file = depth == steps.len();
        let is_cause = |set: &[String]| steps.starts_with(set) || (!is_in_file && set.starts_with(&steps));
        if let Some((_, text)) = self.overrides.iter().rfind(|(set, _)| is_cause(set)) {
            return Place::Override(text);
        }
        span.filter(|_| self.shows_lines).map_or(Place::Nowhere, |span| Place::Text(self.text(), span))
    }
}

enum Place<'a> {
    Text(&'a str, Range<usize>),
    Override(&'a str),
    Nowhere,
}

/// The child of a table or list, and where its key (or else the child itself) is written.
fn descend<'a>(item: &'a Item, step: &str) -> Option<(&'a Item, Option<Range<usize>>)> {
    if let Some(table) = item.as_table_like() {
        let (key, child) = table.get_key_value(step)?;
        return Some((child, key.span()));
    }
    let child = item.get(step.parse::<usize>().ok()?)?;
    Some((child, child.span()))
}

fn syntax_error(name: &str, text: &str, error: &toml_edit::TomlError) -> Error {
    let cause = error.message().trim().replace('\n', "; ");
    let Some(span) = error.span() else {
        return Error::Input(format!("{name}: {cause}"));
    };
    // A fault found at the very end belongs to the last line that has anything on it.
    let start = text.floor_char_boundary(span.start.min(text.trim_end().len()));
    let line = &text[line_around(text, start)];
    let remedy = if text.starts_with("version https://git-lfs") {
        "; this is a Git LFS pointer, so run `git lfs pull`"
    } else if text.contains('\0') {
        "; this is not a text file"
    } else if line.starts_with("```") {
        "; remove the Markdown fences round the scene"
    } else if line.contains(['“', '”', '‘', '’', '„']) {
        "; use straight quotes (\") in place of curly ones"
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{200b}', '\u{feff}', '\u{3000}']) {
        "; the line has an invisible or non-breaking space, so type it again"
    } else if line.contains(['−', '–']) {
        "; use a hyphen (-) for a minus sign"
    } else if line.contains('\\') {
        "; write a path with / or put it in 'single quotes'"
    } else if line.replace(' ', "").contains("=#") {
        "; put the colour in quotes"
    } else if has_decimal_comma(line) {
        "; write numbers with a decimal point and no commas"
    } else {
        ""
    };
    let number = line_number(text, start);
    let headline = printable(&format!("{name}:{number}: not valid TOML: {cause}{remedy}"));
    Error::Input(headline + &excerpt(text, start..span.end))
}

fn has_decimal_comma(line: &str) -> bool {
    let is_one = |w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit();
    line.as_bytes().windows(3).any(is_one)
}

fn line_number(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    start..text[offset..].find('\n').map_or(text.len(), |end| offset + end)
}

/// The line that `span` starts on, with the span underlined.
fn excerpt(text: &str, span: Range<usize>) -> String {
    let line = line_around(text, span.start);
    let (before, after) = (&text[line.start..span.start], &text[span.start..line.end]);
    let skipped = before.chars().count().saturating_sub(CONTEXT);
    let before: String = before.chars().skip(skipped).collect();
    let after: String = after.chars().take(CONTEXT).collect();
    let marked = after.char_indices().take_while(|(at, _)| *at < span.len()).count().max(1);
    let number = line_number(text, span.start).to_string();
    let (margin, indent) = (" ".repeat(number.len()), " ".repeat(before.chars().count()));
    let shown = printable(&(before + &after));
    format!("\n  {number} | {shown}\n  {margin} | {indent}{}", "^".repeat(marked))
}

/// Keeps a file's control characters from acting on the terminal.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' { ' ' } else { c }).collect()
}
