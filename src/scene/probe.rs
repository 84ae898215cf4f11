//! `[[probe]]`: a measurement that is reported with every frame.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::def::{BodyDef, Checked, Fault};
use crate::world::Subject;

/// Records one particle, spring or pin of a body.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Probe {
    /// Names its figures in the output. Default: `probe1`, `probe2`, and so on.
    #[serde(default)]
    pub name: String,
    /// The name of the body.
    pub body: String,
    /// Records the motion of this particle, counted from 0.
    pub particle: Option<u32>,
    /// Records the length and force of one of the body's `springs`, by index or name.
    pub spring: Option<IndexOrName>,
    /// Records the reaction of one of the body's pins, by index or name.
    pub pin: Option<IndexOrName>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum IndexOrName {
    Index(u32),
    Name(String),
}

impl Probe {
    /// What it records of `body`. `called` gives the place of a name in the body's list with a given key.
    pub fn subject(&self, body: &BodyDef, called: impl Fn(&str, &str) -> Option<usize>) -> Checked<Subject> {
        let find =
            |what: &str, list: &str, wanted: &IndexOrName, names: &mut dyn ExactSizeIterator<Item = Option<&str>>| {
                match wanted {
                    IndexOrName::Index(i) if (*i as usize) < names.len() => Ok(*i as usize),
                    IndexOrName::Index(i) => {
                        let (name, count) = (&body.name, names.len());
                        let cause = format!("there is no {what} {i}: \"{name}\" lists {count}");
                        Err(Fault::new(what, format!("{cause}, counted from 0")))
                    }
                    IndexOrName::Name(name) => {
                        called(list, name).ok_or_else(|| Fault::unknown(what, what, name, names.flatten()))
                    }
                }
            };
        Ok(match (self.particle, &self.spring, &self.pin) {
            (Some(particle), None, None) => Subject::Particle(particle),
            (None, Some(spring), None) => Subject::Spring(find(
                "spring",
                "springs",
                spring,
                &mut body.springs.iter().map(|it| it.name.as_deref()),
            )?),
            (None, None, Some(pin)) => {
                Subject::Pin(find("pin", "pin", pin, &mut body.pins.iter().map(|it| it.name.as_deref()))?)
            }
            _ => return Err(Fault::new("", "give exactly one of `particle`, `spring` and `pin`")),
        })
    }
}
