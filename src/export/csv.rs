//! The figures of each body, region and probe as a table with one row a frame.

use std::io::{self, Write};

use glam::{DQuat, DVec3};

use super::Distinct;
use super::json::flat_angle;
use crate::scene::{CookedScene, SceneBody};
use crate::simulation::{BodyState, ProbeState, RegionState, RigidState, Snapshot};
use crate::world::Probe;

/// Writes the rows of `wobble run --csv`.
pub struct CsvTable {
    axes: usize,
    has_header: bool,
    /// All that the scene will ever have, with no numbers. It gives the columns, and stands in for what
    /// a snapshot lacks.
    blank: Snapshot,
}

impl CsvTable {
    pub fn new(cooked: &CookedScene) -> Self {
        let world = &cooked.scene.world;
        let axes = world.dimensions as usize;
        let blank = Snapshot {
            bodies: cooked.bodies.iter().map(|body| blank_body(body, world.is_flat())).collect(),
            probes: cooked.probes.iter().map(|probe| blank_probe(probe, axes)).collect(),
            ..Snapshot::default()
        };
        Self { axes, has_header: false, blank }
    }

    /// Writes one row, after the header if it is the first.
    pub fn write(&mut self, out: &mut impl Write, snapshot: &Snapshot) -> io::Result<()> {
        let cells = self.cells(snapshot);
        // The csv crate would hide the kind of an I/O error, and with it a closed pipe.
        let mut rows = ::csv::Writer::from_writer(Vec::new());
        if !std::mem::replace(&mut self.has_header, true) {
            // A name may have dots, or begin with the quote that guards another. No figure ends in a number, so
            // the one that a repeated heading gets takes no later column's own.
            let mut headings = Distinct::default();
            rows.write_record(cells.iter().map(|(heading, _)| headings.claim(as_text(heading))))?;
        }
        rows.write_record(cells.iter().map(|&(_, value)| number(value)))?;
        rows.flush()?;
        out.write_all(rows.get_ref())
    }

    fn cells(&self, snapshot: &Snapshot) -> Vec<(String, f64)> {
        let components = |heading: String, vector: DVec3| {
            let axes = ["x", "y", "z"].into_iter().zip(vector.to_array()).take(self.axes);
            axes.map(move |(axis, value)| (format!("{heading}.{axis}"), value))
        };
        let pose = |name: &str, position: DVec3, orientation: DQuat| {
            let mut cells: Vec<_> = components(format!("{name}.position"), position).collect();
            if self.axes == 2 {
                cells.push((format!("{name}.angle"), flat_angle(orientation)));
            } else {
                cells.extend(components(format!("{name}.orientation"), orientation.xyz()));
                cells.push((format!("{name}.orientation.w"), orientation.w));
            }
            cells
        };
        let mut cells = vec![("time".to_owned(), snapshot.time)];
        let mut present = snapshot.bodies.iter().peekable();
        for blank in &self.blank.bodies {
            let body = present.next_if(|body| body.id == blank.id).unwrap_or(blank);
            let heading = |figure: &str| format!("{}.{figure}", body.name);
            cells.push((heading("mass"), body.mass));
            cells.extend(components(heading("center"), body.center));
            cells.extend(components(heading("velocity"), body.velocity));
            let figures = [
                body.area.map_or(("volume", body.volume), |area| ("area", area)),
                ("kinetic_energy", body.kinetic_energy),
                ("elastic_energy", body.elastic_energy),
                ("gravitational_energy", body.gravitational_energy),
            ];
            cells.extend(figures.map(|(figure, value)| (heading(figure), value)));
            if let Some(rigid) = body.rigid {
                cells.extend(pose(&body.name, rigid.position, rigid.orientation));
                match self.axes {
                    2 => cells.push((heading("spin"), rigid.spin.z)),
                    _ => cells.extend(components(heading("spin"), rigid.spin)),
                }
            }
            for region in &body.regions {
                cells.extend(pose(&heading(&region.name), region.position, region.orientation));
            }
        }
        let mut present = snapshot.probes.iter().peekable();
        for blank in &self.blank.probes {
            let probe = present.next_if(|probe| probe.name == blank.name).unwrap_or(blank);
            let values = probe.values.iter();
            cells.extend(values.map(|(figure, value)| (format!("{}.{figure}", probe.name), *value)));
        }
        cells
    }
}

fn blank_body(body: &SceneBody, flat: bool) -> BodyState {
    let region = |name: &String| RegionState { name: name.clone(), position: DVec3::NAN, orientation: DQuat::NAN };
    BodyState {
        id: body.new.id,
        name: body.new.name.clone(),
        mass: f64::NAN,
        center: DVec3::NAN,
        velocity: DVec3::NAN,
        volume: f64::NAN,
        area: flat.then_some(f64::NAN),
        kinetic_energy: f64::NAN,
        elastic_energy: f64::NAN,
        gravitational_energy: f64::NAN,
        rigid: body.new.cooked.rigid().map(|_| RigidState {
            position: DVec3::NAN,
            orientation: DQuat::NAN,
            spin: DVec3::NAN,
        }),
        regions: body.new.cooked.def.regions.iter().map(|def| region(&def.name)).collect(),
        ..BodyState::default()
    }
}

/// With the figures that [`ProbeState::values`] promises.
fn blank_probe(probe: &Probe, axes: usize) -> ProbeState {
    let values = probe.subject.figures(axes).into_iter().map(|figure| (figure, f64::NAN));
    ProbeState { name: probe.name.clone(), values: values.collect() }
}

/// Keeps a spreadsheet from running a name as a formula, also where it splits at semicolons.
fn as_text(heading: &str) -> String {
    let guarded = heading.split(';').map(|part| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    });
    guarded.collect::<Vec<_>>().join(";")
}

/// Every digit; an empty cell for a number that is not finite.
fn number(value: f64) -> String {
    serde_json::Number::from_f64(value).map(|number| number.to_string()).unwrap_or_default()
}
