//! `wobble run`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use super::summary::Summary;
use super::{Options, output};
use crate::Result;
use crate::cook::Meshes;
use crate::export::{CsvTable, JsonLines};
use crate::simulation::{Detail, Event, Setup, Simulation, Snapshot};

/// Simulate without a window, and print a summary, JSON or CSV
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wobble run staircase --seconds 3
  wobble run springs --seconds 5 --csv > springs.csv
  wobble run scene.toml --seconds 2 --json --full --every 30
  for e in 1e4 1e5 1e6; do wobble run shear --csv --set braced.material.young=$e > $e.csv; done")]
pub struct Args {
    /// A scene (.toml), a mesh, or the name of an example
    file: PathBuf,
    /// How long to simulate, to the nearest frame
    #[arg(long, value_name = "S", default_value = "5", value_parser = output::seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// With --json: add every particle and vertex
    #[arg(long, requires = "json", conflicts_with = "csv")]
    full: bool,
    /// Print a table of the bodies' figures and the probes
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// With --json or --csv: print the start, every Nth frame and the last
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    every: u32,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let mut sim = options.simulate(&args.file, Meshes::AsGiven, &Setup { forces: args.json, ..Setup::default() })?;
    let cooked = sim.cooked().clone();
    let frames = (args.seconds / sim.frame_time()).round() as u64;
    let detail = if args.full { Detail::Full } else { Detail::Summary };
    let mut out = BufWriter::new(io::stdout());
    let is_nth = |frame: u64| frame.is_multiple_of(args.every.into());
    if args.json {
        let mut lines = JsonLines::new(&cooked, detail);
        advance(&mut sim, frames, is_nth, detail, |sim, snapshot, events| {
            lines.write(&mut out, sim.world(), &snapshot, &events)?;
            out.flush()
        })?;
    } else if args.csv {
        let mut table = CsvTable::new(&cooked);
        advance(&mut sim, frames, is_nth, detail, |_, snapshot, _| {
            table.write(&mut out, &snapshot)?;
            out.flush()
        })?;
    } else {
        let mut summary = Summary::new(&cooked);
        let wanted = summary.frames_wanted();
        advance(
            &mut sim,
            frames,
            |frame| wanted.contains(&frame),
            detail,
            |_, snapshot, events| {
                summary.add(snapshot, events);
                Ok(())
            },
        )?;
        output::print(summary.text(&sim))?;
    }
    sim.fail_if_frozen()
}

/// Steps through `frames` and reports those that are due, and the last. It stops
/// early if nobody reads the reports any more.
fn advance(
    sim: &mut Simulation,
    frames: u64,
    is_due: impl Fn(u64) -> bool,
    detail: Detail,
    mut report: impl FnMut(&Simulation, Snapshot, Vec<Event>) -> io::Result<()>,
) -> Result<()> {
    let bar = output::progress("simulating", frames);
    let shares_terminal = io::IsTerminal::is_terminal(&io::stdout());
    for frame in 0..=frames {
        if frame > 0 {
            sim.step()?;
            bar.inc(1);
        }
        if is_due(frame) || frame == frames {
            let snapshot = sim.read(detail)?;
            let events = sim.take_events();
            let written = match shares_terminal {
                true => bar.suspend(|| report(sim, snapshot, events)),
                false => report(sim, snapshot, events),
            };
            if !output::is_still_read(written)? {
                break;
            }
        }
        output::relay_warnings(sim, &bar);
    }
    Ok(())
}
