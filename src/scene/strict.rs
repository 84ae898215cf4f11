//! Checks a scene's tree against the schema: keys, types, ranges and the lengths of vectors.
//!
//! A general validator would say that a value "matches none of 18 alternatives"; this one knows
//! the few forms that the schema uses, and says what was meant.

use serde_json::{Map, Value};

use super::path;
use super::schema::{definition, root};
use super::source::Source;
use crate::Result;
use crate::def::schema::{self, branches, referent, words};
use crate::def::{Color, Fault, suggest};
use crate::geometry::is_mesh_path;

/// Where a key that strayed into another table belongs.
const HOMES: [(&str, &str); 4] = [
    ("MaterialTable", "in a body's `material = { ... }`"),
    ("World", "under `[world]`"),
    ("Camera", "under `[camera]`"),
    ("Stage", "under `[stage]`"),
];

pub fn check(source: &Source) -> Result<()> {
    let tree = source.tree();
    let mut walk = Walk { is_flat: tree["world"]["dimensions"] == 2, key: Vec::new() };
    // The dimensions decide how every vector is read, so a fault there comes first.
    let dimensions = tree["world"].get("dimensions").map_or(Ok(()), |dimensions| {
        walk.key.push("world".into());
        walk.enter("dimensions", dimensions, &definition("World")["properties"]["dimensions"])
    });
    let checked = dimensions.and_then(|()| {
        walk.key.clear();
        walk.value(tree, root())
    });
    checked.map_err(|fault| source.error(&path::join(&walk.key), fault))
}

/// Checks one table by itself. `name` is that of its type in the schema, such as `Body`.
pub fn check_table(table: &Value, name: &str, is_flat: bool) -> crate::def::Checked {
    // It stands two deep, as in a file, where the advice at the top is about brackets.
    let place = [name, "0"];
    let mut walk = Walk { is_flat, key: place.map(String::from).into() };
    walk.value(table, definition(name)).map_err(|fault| Fault::new(path::join(&walk.key[place.len()..]), fault))
}

/// After a fault, `key` is left at the value that has it.
struct Walk {
    is_flat: bool,
    key: Vec<String>,
}

type Checked = Result<(), String>;

impl Walk {
    fn enter(&mut self, step: impl ToString, value: &Value, schema: &Value) -> Checked {
        self.key.push(step.to_string());
        self.value(value, schema)?;
        self.key.pop();
        Ok(())
    }

    fn value(&mut self, value: &Value, schema: &Value) -> Checked {
        if let Some(name) = referent(schema) {
            self.spelling(name, value)?;
        }
        let mut forms = Vec::new();
        collect_forms(schema, &mut forms);
        let fitting: Vec<&Value> = forms.iter().copied().filter(|f| has_type(value, f)).collect();
        match (value, fitting.as_slice()) {
            (Value::Null, _) => Err("must be a finite number, not nan or inf".into()),
            (Value::String(word), [_, ..]) => choice(word, &fitting, &forms),
            (_, []) => Err(self.wrong_type(value, schema)),
            (Value::Object(table), [form]) => self.table(table, form),
            (Value::Object(table), _) => self.variant(table, &forms),
            (_, [form, ..]) if let Some(name) = referent(form) => {
                self.spelling(name, value)?;
                self.value(value, definition(name))
            }
            (Value::Array(list), [form, ..]) => self.list(list, form),
            (Value::Number(number), [form, ..]) => {
                let (least, most) = schema::range(form);
                schema::within(number.as_f64().unwrap_or(f64::NAN), least, most)
            }
            (Value::Bool(_), _) => Ok(()),
        }
    }

    /// The rules of the types whose spelling the schema can only outline.
    fn spelling(&self, name: &str, value: &Value) -> Checked {
        let dimensions = if self.is_flat { 2 } else { 3 };
        let count = value.as_array().map(Vec::len);
        let fits = match (name, value) {
            ("Color", Value::String(text)) => return Color::parse(text).map(drop),
            ("Color", Value::Array(list)) if list.iter().any(|c| c.as_f64() > Some(1.0)) => {
                return Err("channels run from 0 to 1; divide by 255, or write \"#rrggbb\"".into());
            }
            ("Vector", _) => count == Some(dimensions),
            ("Factors", _) => value.is_number() || count == Some(dimensions),
            ("Angles", _) if self.is_flat => value.is_number(),
            ("Angles", _) => count == Some(3),
            _ => true,
        };
        if fits || value.is_null() {
            return Ok(());
        }
        let note = match count {
            Some(2) if !self.is_flat => "; for a flat scene, set `dimensions = 2` under [world]",
            Some(3) if self.is_flat => "; this scene has 2 dimensions",
            _ => "",
        };
        let expected = self.spelling_of(name).unwrap_or_default();
        Err(format!("expected {expected}, found {}{note}", describe(value)))
    }

    fn spelling_of(&self, name: &str) -> Option<&'static str> {
        Some(match (name, self.is_flat) {
            ("Vector", true) => "[x, y]",
            ("Vector", false) | ("Angles", false) => "[x, y, z]",
            ("Angles", true) => "one angle",
            ("Factors", true) => "a number or [x, y]",
            ("Factors", false) => "a number or [x, y, z]",
            ("Color", _) => "a colour such as \"#ff8800\" or \"red\"",
            ("Shape", _) => "\"plane\" or a table such as { sphere = 0.5 }",
            _ => return None,
        })
    }

    fn wrong_type(&self, value: &Value, schema: &Value) -> String {
        let last = self.key.last().map_or("", String::as_str);
        if self.key.len() == 1 && (value.is_object() || value.is_array()) {
            return match schema["type"] == "array" {
                true => format!("write `[[{last}]]`, with double brackets: it is a list of tables"),
                false => format!("write `[{last}]`, with single brackets"),
            };
        }
        let mut forms = Vec::new();
        collect_forms(schema, &mut forms);
        let mut names: Vec<String> = forms.iter().map(|form| self.form_name(form)).collect();
        names.dedup();
        let spelt = referent(schema).and_then(|name| self.spelling_of(name));
        let expected = spelt.map_or_else(|| names.join(" or "), String::from);
        let takes = |name: &str| forms.iter().any(|form| follow(form)["type"] == name);
        let note = match value {
            Value::String(text) if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') => {
                "; write numbers with no quotes and no unit, in metres, kilograms and seconds"
            }
            Value::Object(_) if takes("array") => "; put it in square brackets",
            _ => "",
        };
        format!("expected {expected}, found {}{note}", describe(value))
    }

    fn form_name(&self, form: &Value) -> String {
        if let Some(spelt) = referent(form).and_then(|name| self.spelling_of(name)) {
            return spelt.into();
        }
        let words: Vec<String> = words(form).map(|word| format!("{word:?}")).collect();
        match form["type"].as_str() {
            _ if !words.is_empty() => words.join(" or "),
            Some("number") => "a number".into(),
            Some("integer") => "a whole number".into(),
            Some("boolean") => "true or false".into(),
            Some("string") => "text in quotes".into(),
            Some("array") => "a list in square brackets".into(),
            _ => "a table in braces".into(),
        }
    }

    fn table(&mut self, table: &Map<String, Value>, form: &Value) -> Checked {
        let known = &form["properties"];
        if let Some(unknown) = table.keys().find(|key| known.get(key).is_none()) {
            self.key.push(unknown.clone());
            return Err(unknown_key(unknown, known));
        }
        let required = form["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        if let Some(key) = required.into_iter().find(|key| !table.contains_key(*key)) {
            let about = known[key]["description"].as_str().unwrap_or_default();
            return Err(format!("`{key}` is missing. {about}"));
        }
        table.iter().try_for_each(|(key, value)| self.enter(key, value, &known[key]))
    }

    /// A table with one key, which says which of several things it is.
    fn variant(&mut self, table: &Map<String, Value>, forms: &[&Value]) -> Checked {
        let mut keys = table.keys();
        let (Some(key), None) = (keys.next(), keys.next()) else {
            return Err(format!(
                "needs exactly one key, with its own keys inside it, such as {{ stairs = {{ steps = 5 }} }}; found {}",
                table.len()
            ));
        };
        if let Some(form) = forms.iter().find(|form| tag(form) == Some(key)) {
            return self.table(table, form);
        }
        if forms.iter().flat_map(|form| words(form)).any(|word| word == key) {
            return Err(format!("it takes no values; write just {key:?}"));
        }
        self.key.push(key.clone());
        Err(format!("unknown key; {}", suggest::hint(key, forms.iter().filter_map(|f| tag(f)))))
    }

    fn list(&mut self, list: &[Value], form: &Value) -> Checked {
        let (least, most) = (form["minItems"].as_u64().unwrap_or(0), form["maxItems"].as_u64());
        let count = list.len() as u64;
        if count < least || most.is_some_and(|most| count > most) {
            let wanted = if most == Some(least) { "exactly" } else { "at least" };
            return Err(format!("the list needs {wanted} {least}, and has {count}"));
        }
        list.iter().enumerate().try_for_each(|(i, item)| self.enter(i, item, &form["items"]))
    }
}

/// Lists the alternatives of a schema. A reference to a vector is kept, for the sake of its name.
fn collect_forms<'a>(schema: &'a Value, forms: &mut Vec<&'a Value>) {
    match (referent(schema), branches(schema)) {
        (Some("Vector"), _) | (None, None) => forms.push(schema),
        (Some(name), _) => collect_forms(definition(name), forms),
        (None, Some(branches)) => branches.iter().for_each(|form| collect_forms(form, forms)),
    }
}

fn follow(schema: &Value) -> &Value {
    referent(schema).map_or(schema, |name| definition(name))
}

fn has_type(value: &Value, form: &Value) -> bool {
    match follow(form)["type"].as_str() {
        Some("number") => value.is_number(),
        Some("integer") => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        Some("boolean") => value.is_boolean(),
        Some("string") => value.is_string(),
        Some("array") => value.is_array(),
        _ => value.is_object(),
    }
}

/// The one key of a form that is a variant.
fn tag(form: &Value) -> Option<&str> {
    form["required"][0].as_str()
}

fn choice(word: &str, fitting: &[&Value], forms: &[&Value]) -> Checked {
    let allowed: Vec<&str> = fitting.iter().flat_map(|form| words(form)).collect();
    if allowed.is_empty() || allowed.contains(&word) {
        return Ok(());
    }
    let tags = forms.iter().filter_map(|form| tag(form));
    if tags.clone().any(|tag| tag == word) {
        return Err(format!("{word:?} needs its values; write {{ {word} = ... }}"));
    }
    if tags.clone().any(|tag| tag == "mesh") && is_mesh_path(word.as_ref()) {
        return Err(format!("for a mesh file, write {{ mesh = {word:?} }}"));
    }
    Err(format!("unknown value {word:?}; {}", suggest::hint(word, allowed.into_iter().chain(tags))))
}

fn unknown_key(key: &str, known: &Value) -> String {
    let known = || known.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
    let home = HOMES.iter().find(|(owner, _)| definition(owner)["properties"].get(key).is_some());
    match (home, suggest::nearest(key, known())) {
        (Some((_, home)), None) => format!("unknown key here; `{key}` belongs {home}"),
        (Some((_, home)), Some(guess)) => {
            format!("unknown key here; `{key}` belongs {home}, or did you mean `{guess}`?")
        }
        (None, _) => format!("unknown key; {}", suggest::hint(key, known())),
    }
}

fn describe(value: &Value) -> String {
    match value {
        Value::Array(list) => format!("a list of {}", list.len()),
        Value::Object(table) => match Vec::from_iter(table.values())[..] {
            [Value::Number(number)] => format!("a table; for its one number, write just `{number}`"),
            _ => "a table".into(),
        },
        Value::String(text) => format!("{:?}", text.chars().take(60).collect::<String>()),
        other => other.to_string(),
    }
}
