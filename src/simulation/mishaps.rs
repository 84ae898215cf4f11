//! Warnings for the bodies with which the solver has given way.

use std::collections::BTreeMap;

use crate::def::BodyId;
use crate::solver::Report;
use crate::solver::shared::{self, SQUASHED};
use crate::world::Roster;

/// A body that starts crossed or inside out gets this long to work itself free, s.
const PATIENCE: f64 = 2.0;
/// Until it has been free for this long, s, it is taken to be still at it.
const SETTLING: f64 = 0.25;
/// The remedy for a frame that was given less refinement than it asked for.
const REFINE: &str = "raise `world.max_refinement`";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Inverted,
    Crossed,
}

#[derive(Clone, Copy)]
enum Stage {
    /// It was placed so at `since`, and was still so at `last`.
    Recovering { since: f64, last: f64 },
    /// Each body is warned about once for each kind.
    Reported,
}

#[derive(Clone, Default)]
pub struct Mishaps {
    /// In the order in which they went non-finite.
    pub frozen: Vec<(BodyId, String)>,
    stages: BTreeMap<(BodyId, Kind), Stage>,
}

impl Mishaps {
    pub fn renumber(&mut self, new: impl Fn(u64) -> u64) {
        self.frozen.iter_mut().for_each(|(id, _)| id.0 = new(id.0));
        self.stages = self.stages.iter().map(|(&(id, kind), &stage)| ((BodyId(new(id.0)), kind), stage)).collect();
    }

    /// For the frame that ends at `time`, in which the bodies had these records.
    pub fn warnings(&mut self, report: &Report, roster: &Roster, records: &[shared::Body], time: f64) -> Vec<String> {
        let is_there = |id: BodyId| roster.bodies.binary_search_by_key(&id, |(_, other, _)| *other).ok();
        self.stages.retain(|(id, _), _| is_there(*id).is_some());
        // A teleport mends a body.
        self.frozen.retain(|(id, _)| is_there(*id).is_some_and(|k| report.troubles(roster.bodies[k].0).is_non_finite));
        let mut warnings = Vec::new();
        for &(slot, id, ref name) in &roster.bodies {
            let troubles = report.troubles(slot);
            if troubles.is_non_finite && self.frozen.iter().all(|(other, _)| *other != id) {
                let remedy = "check the scene for extreme speeds, forces or sizes";
                warnings.push(format!("\"{name}\" went non-finite at {time:.3} s and is frozen; {remedy}"));
                self.frozen.push((id, name.clone()));
            }
            let is_rationed = report.was_rationed();
            if troubles.is_inverted {
                let due = self.note(id, Kind::Inverted, records[slot as usize].flags & SQUASHED != 0, time);
                warnings.extend(due.map(|has_started_so| inside_out(name, time, has_started_so, is_rationed)));
            }
            if let Some(surface) = troubles.cuts {
                let other = match roster.things.get(&surface) {
                    Some((_, other)) if other != name => format!("\"{other}\""),
                    _ => "itself".into(),
                };
                let due = self.note(id, Kind::Crossed, troubles.has_started_cut, time);
                warnings.extend(due.map(|has_started_so| crossed(name, &other, time, has_started_so, is_rationed)));
            }
        }
        warnings
    }

    /// Notes a frame with trouble. If a warning is due, says whether the body was placed with it.
    fn note(&mut self, id: BodyId, kind: Kind, is_placed_so: bool, time: f64) -> Option<bool> {
        let since = match self.stages.get(&(id, kind)) {
            Some(Stage::Reported) => return None,
            _ if is_placed_so => Some(time),
            Some(&Stage::Recovering { since, last }) if time - last < SETTLING => Some(since),
            _ => None,
        };
        let recovering = since.filter(|since| time - since < PATIENCE);
        self.stages
            .insert((id, kind), recovering.map_or(Stage::Reported, |since| Stage::Recovering { since, last: time }));
        recovering.is_none().then_some(since.is_some())
    }
}

fn inside_out(name: &str, time: f64, has_started_so: bool, is_rationed: bool) -> String {
    if has_started_so {
        return format!("\"{name}\" started inside out, and still is at {time:.3} s; raise its `start_scale`");
    }
    let remedy = if is_rationed { REFINE } else { "make it stiffer, raise its `resolution`, or strain it less" };
    format!("\"{name}\" gave way at {time:.3} s, and some of its cells turned inside out; {remedy}")
}

fn crossed(name: &str, other: &str, time: f64, has_started_so: bool, is_rationed: bool) -> String {
    if has_started_so {
        return format!("\"{name}\" started through {other}, and still is at {time:.3} s; move them apart");
    }
    let remedy = if is_rationed { REFINE } else { "leave more room where it is squeezed, or raise its `thickness`" };
    format!("\"{name}\" passed through {other} at {time:.3} s; {remedy}")
}
