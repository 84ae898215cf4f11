//! What `wobble run` prints for a person to read.

use std::collections::BTreeSet;

use glam::DVec3;

use super::output::{counted, figure, table};
use crate::scene::{CookedScene, copies_of};
use crate::simulation::{BodyState, Event, Simulation, Snapshot};

/// Any more events than this are only counted.
const MAX_EVENTS: usize = 12;

/// The copies of one of the scene's tables share a row, so that it stays short however many there are.
pub struct Summary<'a> {
    cooked: &'a CookedScene,
    /// For each table, the volume or area with which its first copy started. The others start alike.
    starting_extents: Vec<Option<f64>>,
    latest: Snapshot,
    events: Vec<Event>,
}

impl<'a> Summary<'a> {
    pub fn new(cooked: &'a CookedScene) -> Self {
        let starting_extents = vec![None; cooked.scene.bodies.len()];
        Self { cooked, starting_extents, latest: Snapshot::default(), events: Vec::new() }
    }

    /// The frames that it must be shown besides the last: those at which a table's first copy comes.
    pub fn frames_wanted(&self) -> BTreeSet<u64> {
        let arrival = |entry| {
            let lives = copies_of(&self.cooked.bodies, entry).iter().map(|body| self.cooked.frames_of(body.life));
            lives.filter(|frames| !frames.is_empty()).map(|frames| frames.start).min()
        };
        (0..self.cooked.scene.bodies.len()).filter_map(arrival).collect()
    }

    pub fn add(&mut self, snapshot: Snapshot, events: Vec<Event>) {
        for body in &snapshot.bodies {
            let entry = self.entry_of(body);
            self.starting_extents[entry].get_or_insert(extent(body));
        }
        self.latest = snapshot;
        self.events.extend(events);
    }

    pub fn text(&self, sim: &Simulation) -> String {
        let (scene, end) = (&self.cooked.scene, &self.latest);
        let title = format!(
            "{} after {} s ({}, {}) on {}\n",
            scene.name(),
            figure(end.time),
            counted(sim.frame() as usize, "frame"),
            counted(sim.substeps() as usize, "substep"),
            sim.gpu().info.name,
        );
        let sections = [title, self.bodies(), self.absent(), probes(end), self.event_list()];
        let sections: Vec<String> = sections.into_iter().filter(|text| !text.is_empty()).collect();
        sections.join("\n")
    }

    /// The index of the table that a body is a copy of.
    fn entry_of(&self, body: &BodyState) -> usize {
        self.cooked.bodies[body.id.0 as usize].entry
    }

    fn bodies(&self) -> String {
        if self.latest.bodies.is_empty() {
            return String::new();
        }
        let extent = if self.cooked.scene.world.is_flat() { "area, m²" } else { "volume, m³" };
        let head = ["body", "mass, kg", "center, m", "speed, m/s", extent, "kinetic, J", "elastic, J"];
        let mut rows = vec![head.map(String::from).to_vec()];
        let tables = self.latest.bodies.chunk_by(|one, next| self.entry_of(one) == self.entry_of(next));
        rows.extend(tables.map(|copies| self.row(copies)));
        table(&rows)
    }

    /// Those copies of a table that are in the world, measured as one body.
    fn row(&self, copies: &[BodyState]) -> Vec<String> {
        let entry = self.entry_of(&copies[0]);
        let name = &self.cooked.scene.bodies[entry].name;
        let total = |of: fn(&BodyState) -> f64| copies.iter().map(of).sum::<f64>();
        let mass = total(|body| body.mass);
        let mean = |of: fn(&BodyState) -> DVec3| {
            copies.iter().map(|body| of(body) * (body.mass / mass)).reduce(|sum, part| sum + part).unwrap_or_default()
        };
        let starting_extent = self.starting_extents[entry].unwrap_or_default() * copies.len() as f64;
        vec![
            match copies_of(&self.cooked.bodies, entry).len() {
                1 => copies[0].name.clone(),
                all => format!("{name} ({} of {all})", copies.len()),
            },
            figure(mass),
            point(mean(|body| body.center), self.cooked.scene.world.dimensions as usize),
            format!("{:.3}", mean(|body| body.velocity).length()),
            extent_kept(starting_extent, total(extent)),
            figure(total(|body| body.kinetic_energy)),
            figure(total(|body| body.elastic_energy)),
        ]
    }

    /// The tables that have no row.
    fn absent(&self) -> String {
        let present: BTreeSet<usize> = self.latest.bodies.iter().map(|body| self.entry_of(body)).collect();
        let tables = self.cooked.scene.bodies.iter().enumerate().filter(|(entry, _)| !present.contains(entry));
        let names: Vec<&str> = tables.map(|(_, body)| body.name.as_str()).collect();
        if names.is_empty() { String::new() } else { format!("not there at the end: {}\n", names.join(", ")) }
    }

    fn event_list(&self) -> String {
        let rows = self.events.iter().take(MAX_EVENTS).map(|event| vec![format!("{:.3} s", event.time), event.told()]);
        let list = table(&rows.collect::<Vec<_>>());
        match self.events.len().saturating_sub(MAX_EVENTS) {
            0 => list,
            more => format!("{list}and {}; --json lists them all\n", counted(more, "more event")),
        }
    }
}

fn point(vector: DVec3, axes: usize) -> String {
    let components = vector.to_array().map(|component| format!("{component:.3}"));
    format!("[{}]", components[..axes].join(", "))
}

/// The volume, or in a flat scene the area.
fn extent(body: &BodyState) -> f64 {
    body.area.unwrap_or(body.volume)
}

/// A volume or area, and its share of that at the start.
fn extent_kept(before: f64, after: f64) -> String {
    match before > 0.0 {
        true => format!("{} ({:.1}%)", figure(after), 100.0 * after / before),
        false => figure(after),
    }
}

fn probes(end: &Snapshot) -> String {
    let rows = end.probes.iter().map(|probe| {
        let values = probe.values.iter().map(|(key, value)| format!("{key} {}", figure(*value)));
        std::iter::once(probe.name.clone()).chain(values).collect()
    });
    table(&rows.collect::<Vec<_>>())
}
