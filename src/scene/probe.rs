//! `[[probe]]`: a measurement that is reported with every frame.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Scene;
use crate::Result;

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

/// What a probe records, as an index within its body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// Not checked against the number of particles, which only the model knows.
    Particle(u32),
    /// An index into the body's `springs`.
    Spring(usize),
    /// An index into the body's `pins`.
    Pin(usize),
}

impl Scene {
    /// The index of this probe's body, and what it records there.
    pub(crate) fn probe_subject(&self, index: usize) -> Result<(usize, Subject)> {
        let probe = &self.probes[index];
        let key = format!("probe.{index}");
        let body_index = self.find_body(&format!("{key}.body"), &probe.body)?;
        let body = &self.bodies[body_index];
        let find = |what: &str, wanted: &IndexOrName, names: Vec<Option<&str>>| {
            let key = format!("{key}.{what}");
            match wanted {
                IndexOrName::Index(i) if (*i as usize) < names.len() => Ok(*i as usize),
                IndexOrName::Index(i) => {
                    let (name, count) = (&body.name, names.len());
                    let cause = format!("there is no {what} {i}: \"{name}\" lists {count}");
                    Err(self.error(&key, format!("{cause}, counted from 0")))
                }
                IndexOrName::Name(name) => {
                    let found = names.iter().position(|n| *n == Some(name));
                    found.ok_or_else(|| self.unknown(&key, what, name, names.into_iter().flatten()))
                }
            }
        };
        let subject = match (probe.particle, &probe.spring, &probe.pin) {
            (Some(particle), None, None) => Subject::Particle(particle),
            (None, Some(spring), None) => {
                let names = body.springs.iter().map(|s| s.name.as_deref()).collect();
                Subject::Spring(find("spring", spring, names)?)
            }
            (None, None, Some(pin)) => {
                let names = body.pins.iter().map(|p| p.name.as_deref()).collect();
                Subject::Pin(find("pin", pin, names)?)
            }
            _ => return Err(self.error(&key, "give exactly one of `particle`, `spring` and `pin`")),
        };
        Ok((body_index, subject))
    }
}
