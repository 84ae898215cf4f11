//! What the frames' reports tell: contacts that begin and end, and tears.

use std::collections::{BTreeMap, BTreeSet};

use super::forces::Forces;
use super::mishaps::Mishaps;
use crate::def::BodyId;
use crate::solver::Report;
use crate::world::{Roster, Thing};

/// Two named things came into contact or parted; a sensor was entered or left; a body tore or was cut.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The end of the frame in which they met or it came apart, or in which they last touched, s.
    pub time: f64,
    /// What happened.
    pub kind: EventKind,
    /// Their names: a body or skin, then a later body or skin, or a collider. A body that comes apart is named twice.
    pub between: [String; 2],
}

/// What an [`Event`] reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// They touch, and did not in the frame before.
    Begin,
    /// They touched in the frame before, and do not now, or one of them has been removed.
    End,
    /// A crack has opened or grown, under a strain. The body need not be in more pieces for it.
    Tear,
    /// The same by a blade.
    Cut,
}

impl EventKind {
    /// Its name in output.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Begin => "begin",
            Self::End => "end",
            Self::Tear => "tear",
            Self::Cut => "cut",
        }
    }
}

#[cfg(feature = "viewer")]
impl Event {
    /// In words, without its time.
    pub(crate) fn told(&self) -> String {
        let [first, second] = &self.between;
        match self.kind {
            EventKind::Begin => format!("{first} touches {second}"),
            EventKind::End => format!("{first} leaves {second}"),
            EventKind::Tear => format!("{first} tears"),
            EventKind::Cut => format!("{first} is cut"),
        }
    }
}

/// What the last report said.
#[derive(Clone, Default)]
pub struct Log {
    /// With their names, which outlast the things by a frame.
    touching: BTreeMap<[Thing; 2], [String; 2]>,
    pub mishaps: Mishaps,
    pub forces: Forces,
    /// The bodies that have passed their tear strain, and have not been looked at yet.
    pub overstrained: BTreeSet<BodyId>,
}

impl Log {
    /// See [`World::renumber`](crate::world::World::renumber).
    pub fn renumber(&mut self, new: impl Fn(u64) -> u64) {
        let touching = std::mem::take(&mut self.touching).into_iter();
        self.touching = touching.map(|(things, names)| (things.map(|it| it.renumbered(&new)), names)).collect();
        self.forces.renumber(&new);
        self.mishaps.renumber(new);
    }

    /// The events of the frame that ends at `time`, at `rate` frames a second.
    pub fn events(&mut self, report: &Report, roster: &Roster, time: f64, rate: f64) -> Vec<Event> {
        let touches = report.touches().filter_map(|[a, b]| {
            let (a, b) = (roster.things.get(&a)?, roster.things.get(&b)?);
            let (first, second) = (a.min(b), a.max(b));
            Some(([first.0, second.0], [first.1.clone(), second.1.clone()]))
        });
        let before = std::mem::replace(&mut self.touching, touches.collect());
        let earlier = ((time * rate).round() - 1.0) / rate;
        let ended = before.iter().filter(|(things, _)| !self.touching.contains_key(*things));
        let begun = self.touching.iter().filter(|(things, _)| !before.contains_key(*things));
        let ends = ended.map(|(_, names)| Event { time: earlier, kind: EventKind::End, between: names.clone() });
        ends.chain(begun.map(|(_, names)| Event { time, kind: EventKind::Begin, between: names.clone() })).collect()
    }
}
