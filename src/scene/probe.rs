//! `[[probe]]`: a measurement that is reported with every frame.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::def::{BodyDef, Checked, Fault};
use crate::world::Subject;

/// Records one particle, spring or pin of a body, or what touches it.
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
    /// Records the force with which the thing of this name pushes the body, and its torque about the centre of
    /// mass. `true` adds up all that touches it.
    pub contact: Option<Touching>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Touching {
    Anything(bool),
    Name(String),
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum IndexOrName {
    Index(u32),
    Name(String),
}

impl IndexOrName {
    /// Its place in one of a body's lists, whose entries have these names.
    fn find<'a>(
        &self,
        what: &str,
        body: &str,
        names: impl ExactSizeIterator<Item = Option<&'a str>>,
        called: impl Fn(&str) -> Option<usize>,
    ) -> Checked<usize> {
        match self {
            Self::Index(i) if (*i as usize) < names.len() => Ok(*i as usize),
            Self::Index(i) => {
                let cause = format!("there is no {what} {i}: \"{body}\" lists {}", names.len());
                Err(Fault::new(what, format!("{cause}, counted from 0")))
            }
            Self::Name(name) => called(name).ok_or_else(|| Fault::unknown(what, what, name, names.flatten())),
        }
    }
}

impl Probe {
    /// The name that its `contact` gives.
    pub fn other(&self) -> Option<&str> {
        if let Some(Touching::Name(name)) = &self.contact { Some(name) } else { None }
    }

    /// What it records of `body`. `called` gives the place of a name in the body's list with a given key.
    pub fn subject(&self, body: &BodyDef, called: impl Fn(&str, &str) -> Option<usize>) -> Checked<Subject> {
        let is_contact = !matches!(self.contact, None | Some(Touching::Anything(false)));
        Ok(match (self.particle, &self.spring, &self.pin, is_contact) {
            (None, None, None, true) => Subject::Contact,
            (Some(particle), None, None, false) => Subject::Particle(particle),
            (None, Some(spring), None, false) => {
                let names = body.springs.iter().map(|it| it.name.as_deref());
                Subject::Spring(spring.find("spring", &body.name, names, |name| called("springs", name))?)
            }
            (None, None, Some(pin), false) => {
                let names = body.pins.iter().map(|it| it.name.as_deref());
                Subject::Pin(pin.find("pin", &body.name, names, |name| called("pin", name))?)
            }
            _ => return Err(Fault::new("", "give exactly one of `particle`, `spring`, `pin` and `contact`")),
        })
    }
}
