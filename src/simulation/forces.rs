//! The forces between things that touch.

use std::collections::BTreeMap;

use glam::DVec3;

use super::snapshot::{ContactForce, Snapshot};
use crate::solver::{Report, Wrench};
use crate::world::{Probe, Roster, Subject, Thing};

/// As of the last report.
#[derive(Clone, Default)]
pub struct Forces {
    /// In the order of their `things`.
    pub contacts: Vec<ContactForce>,
    things: Vec<[Thing; 2]>,
    /// Whether it has been said that some were left out.
    has_warned: bool,
}

/// From what has pushed the first of two things through a frame of this many seconds.
fn mean(between: [String; 2], wrenches: &[Wrench], duration: f64) -> ContactForce {
    let sum = |part: fn(&Wrench) -> DVec3| wrenches.iter().map(part).sum::<DVec3>();
    let weight: f64 = wrenches.iter().map(|wrench| wrench.weight).sum();
    let point = if weight > 0.0 { sum(|it| it.weighted_place) / weight } else { DVec3::ZERO };
    let force = sum(|it| it.impulse) / duration;
    ContactForce { between, force, torque: sum(|it| it.moment) / duration - point.cross(force), point }
}

impl Forces {
    /// See [`World::renumber`](crate::world::World::renumber).
    pub fn renumber(&mut self, new: impl Fn(u64) -> u64) {
        self.things.iter_mut().flatten().for_each(|thing| *thing = thing.renumbered(&new));
    }

    /// Takes in the frame with this `number` and `duration`, and returns a warning if one is due.
    pub fn hear(&mut self, report: &Report, roster: &Roster, number: u32, duration: f64) -> Option<String> {
        let mut found = BTreeMap::<[&(Thing, String); 2], Vec<Wrench>>::new();
        let pushes = report.wrenches().map(|wrench| (wrench.surfaces, Some(wrench)));
        for (surfaces, wrench) in pushes.chain(report.touches().map(|surfaces| (surfaces, None))) {
            let [Some(a), Some(b)] = surfaces.map(|surface| roster.things.get(&surface)) else { continue };
            if !roster.sensors.contains(&a.0) && !roster.sensors.contains(&b.0) {
                let on_first = wrench.map(|wrench| if a < b { wrench } else { wrench.reversed() });
                found.entry([a.min(b), a.max(b)]).or_default().extend(on_first);
            }
        }
        let mut before: BTreeMap<[Thing; 2], ContactForce> =
            self.things.drain(..).zip(self.contacts.drain(..)).collect();
        for ([first, second], wrenches) in found {
            let things = [first.0, second.0];
            // Sleeping bodies go on pushing as they last did.
            let is_asleep = roster.carriers.get(&first.0).is_some_and(|&slot| report.was_asleep(slot));
            let kept = before.remove(&things).filter(|_| is_asleep);
            self.contacts.push(kept.unwrap_or_else(|| mean([first.1.clone(), second.1.clone()], &wrenches, duration)));
            self.things.push(things);
        }
        let is_due = report.has_lost_wrenches(number) && !std::mem::replace(&mut self.has_warned, true);
        is_due.then(|| "too many things touch at once, and some forces are left out; keep some apart with `group` and `touches`".into())
    }

    /// The force on the things with these names, from the `others` or from anything, and its torque about a point.
    pub fn total(&self, names: &[String], others: Option<&[String]>, about: DVec3) -> (DVec3, DVec3) {
        let counts =
            |contact: &&ContactForce| others.is_none_or(|others| contact.between.iter().any(|it| others.contains(it)));
        let parts = self
            .contacts
            .iter()
            .filter(counts)
            .flat_map(|contact| names.iter().filter_map(|name| contact.on(name, about)));
        parts.fold((DVec3::ZERO, DVec3::ZERO), |(force, torque), part| (force + part.0, torque + part.1))
    }

    /// Gives a snapshot of the same frame its contacts, and the figures of the `probes` that record them.
    pub fn fill_in(&self, snapshot: &mut Snapshot, probes: &[Probe], is_flat: bool) {
        snapshot.contacts = Some(self.contacts.clone());
        for probe in probes.iter().filter(|probe| probe.subject == Subject::Contact) {
            let body = snapshot.bodies.iter().find(|body| body.id == probe.body);
            let state = snapshot.probes.iter_mut().find(|state| state.name == probe.name);
            let (Some(body), Some(state)) = (body, state) else { continue };
            let (force, torque) = self.total(&probe.own_names, probe.other_names.as_deref(), body.center);
            let figures =
                if is_flat { vec![force.x, force.y, torque.z] } else { [force.to_array(), torque.to_array()].concat() };
            state.values.iter_mut().zip(figures).for_each(|((_, value), figure)| *value = figure);
        }
    }
}
