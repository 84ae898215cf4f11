//! Fills in the tables of `docs/scene-reference.md` from the schema.
//!
//! A table stands between `<!-- table: Type -->` and `<!-- end -->`. `Type without A B` leaves out
//! the keys of the types A and B, which have tables of their own.

use schemars::schema_for;
use serde_json::{Map, Value};

use crate::def::schema::{branches, brief, range, referent, words};
use crate::def::{COLOR_NAMES, Contact, Law, LookDef, MaterialField, Preset, Selector, Wear};
use crate::scene::schema::{self, definition};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scene-reference.md");

#[test]
fn the_reference_page_is_up_to_date() {
    let page = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let mut sections = page.split("<!-- table: ");
    let mut fresh = sections.next().unwrap().to_owned();
    for section in sections {
        let (request, rest) = section.split_once(" -->").unwrap();
        let (_, prose) = rest.split_once("<!-- end -->").unwrap();
        fresh += &format!("<!-- table: {request} -->\n{}<!-- end -->{prose}", generate(request));
    }
    for (name, definition) in schema::root()["$defs"].as_object().unwrap() {
        let is_covered = page.contains(&format!("<!-- table: {name} "));
        assert!(is_covered || definition["properties"].is_null(), "the page lacks {name}");
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, fresh).unwrap();
    } else {
        assert!(page == fresh, "run: UPDATE_DOCS=1 cargo test --lib reference_page");
    }
}

#[test]
fn the_scenes_on_the_reference_page_load() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    for block in page.split("```toml").skip(1) {
        super::scene(block.split_once("```").unwrap().0);
    }
}

fn generate(request: &str) -> String {
    let mut names = request.split(' ').filter(|word| *word != "without");
    match names.next().unwrap() {
        "Preset" => presets(),
        "Color" => COLOR_NAMES.map(|(name, _)| format!("`{name}`")).join(", ") + "\n",
        name @ ("Shape" | "Kind") => variants(name),
        name => {
            let mut rows = keys(name);
            names.for_each(|shared| rows.retain(|key, _| !keys(shared).contains_key(key)));
            let rows = rows
                .iter()
                .map(|(key, about)| [format!("`{key}`"), form(about), default(name, key, about), description(about)]);
            table(["Key", "Value", "Default", "Meaning"], rows)
        }
    }
}

/// Types that are flattened into others are not in the schema by name, so their keys are picked
/// out of a type that has them.
fn keys(name: &str) -> Map<String, Value> {
    let (own, host) = match name {
        "File" => return schema::root()["properties"].as_object().unwrap().clone(),
        "Contact" => (schema_for!(Contact).to_value(), "Collider"),
        "LookDef" => (schema_for!(LookDef).to_value(), "Collider"),
        "Wear" => (schema_for!(Wear).to_value(), "Body"),
        "Selector" => (schema_for!(Selector).to_value(), "Pin"),
        _ => (definition(name).clone(), name),
    };
    let names = own["properties"].as_object().unwrap().keys();
    names.map(|key| (key.clone(), definition(host)["properties"][key].clone())).collect()
}

fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let head = format!("| {} |\n|{}\n", head.join(" | "), "---|".repeat(N));
    head + &rows.map(|row| format!("| {} |\n", row.join(" | "))).collect::<String>()
}

/// The doc comment, less the default, which has a column of its own.
fn description(about: &Value) -> String {
    let text = about["description"].as_str().expect("every key has a doc comment");
    text.split(" Default: ").next().unwrap().into()
}

fn default(owner: &str, key: &str, about: &Value) -> String {
    let required = definition(owner)["required"].as_array();
    let stated = about["description"].as_str().and_then(|text| text.split_once(" Default: "));
    match (&about["default"], stated) {
        _ if required.is_some_and(|keys| keys.contains(&key.into())) => "required".into(),
        (_, Some((_, words))) => words.trim_end_matches('.').into(),
        (Value::Null, None) => String::new(),
        (value, None) => format!("`{}`", literal(value)),
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::Number(number) => brief(number.as_f64().unwrap()),
        Value::Array(list) => format!("[{}]", list.iter().map(literal).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

/// What may be written, in a few words.
fn form(about: &Value) -> String {
    match referent(about) {
        Some("Vector") => return "vector".into(),
        Some("Angles") => return "angles".into(),
        Some("Factors" | "Numbers") => return "number or vector".into(),
        Some("Color") => return "colour".into(),
        Some("Outline") => return "list of `[x, y]`".into(),
        Some("Shape") => return "[shape](#shapes)".into(),
        Some("MaterialChoice") => return "[material](#materials)".into(),
        Some(name) => return form(definition(name)),
        None => {}
    }
    if let Some(branches) = branches(about) {
        let mut forms: Vec<String> = branches.iter().map(form).collect();
        forms.dedup();
        return forms.join(if forms.len() == 2 { " or " } else { ", " });
    }
    let words: Vec<String> = words(about).map(|word| format!("`\"{word}\"`")).collect();
    let (least, most) = range(about);
    match about["type"].as_str().unwrap() {
        _ if !words.is_empty() => words.join(", "),
        "integer" if most == f64::from(u32::MAX) => "whole number".into(),
        "integer" if least == most => brief(least),
        "integer" => format!("whole number from {} to {}", brief(least), brief(most)),
        "number" => format!("{} to {}", brief(least), brief(most)),
        "boolean" => "true or false".into(),
        "string" => "text".into(),
        "array" => match about["maxItems"].as_u64() {
            Some(most) if about["minItems"].as_u64().is_some_and(|least| least + 1 == most) => {
                format!("list of {} or {most} ({})", most - 1, form(&about["items"]))
            }
            Some(count) => format!("list of {count} ({})", form(&about["items"])),
            None => format!("list ({})", form(&about["items"])),
        },
        _ => "table".into(),
    }
}

fn variants(name: &str) -> String {
    let rows = branches(definition(name)).unwrap().iter().map(|branch| {
        let written = match branch["required"][0].as_str() {
            Some(tag) => format!("`{{ {tag} = … }}`: {}", form(&branch["properties"][tag])),
            None => form(branch),
        };
        [written, description(branch)]
    });
    table([name, "Meaning"], rows)
}

fn presets() -> String {
    use MaterialField::*;
    let fields = [Young, Poisson, Density, StretchStiffness, BendStiffness, AreaDensity, DampingRatio];
    let rows = words(definition("Preset")).map(|name| {
        let preset: Preset = serde_json::from_value(name.into()).unwrap();
        let rounded = |value: f64| brief(format!("{value:.2e}").parse().unwrap());
        std::array::from_fn(|column| match column {
            0 => format!("`{name}`"),
            8 => rounded(preset.thickness() * 1e3),
            9 => law(preset.material().law),
            _ => rounded(preset.material().get(fields[column - 1])),
        })
    });
    let [a, b, c, d, e, f, g] = fields.map(MaterialField::key);
    table(["Preset", a, b, c, d, e, f, g, "Thickness, mm", "Also"], rows)
}

fn law(law: Law) -> String {
    let strands = Some(f64::from(law.strands)).filter(|&count| count > 1.0);
    let keys = [("shear_stiffness", law.shear_stiffness), ("yield_strain", law.yield_strain), ("strands", strands)];
    keys.into_iter().filter_map(|(key, value)| Some(format!("`{key} = {}`", brief(value?)))).collect()
}
