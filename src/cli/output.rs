//! Data goes to stdout; progress, warnings and errors go to stderr. Nothing here panics when
//! either is closed.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::export::clip;
use crate::gpu::Gpu;
use crate::simulation::Simulation;
use crate::solver::Schedule;
use crate::{Error, Result};

/// Writes `text` and a line break to stdout.
pub fn print(text: impl Display) -> Result<()> {
    let text = text.to_string();
    is_still_read(writeln!(io::stdout(), "{}", text.trim_end())).map(drop)
}

/// Judges a write to stdout: `false` once the reader has gone, as `head` does, which is no error.
pub fn is_still_read(written: io::Result<()>) -> Result<bool> {
    match written {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Error::Output(format!("cannot write the output: {error}"))),
    }
}

/// Writes a line to stderr.
pub fn note(text: impl Display) {
    // There is nowhere left to report that stderr has failed.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Writes a warning to stderr, as one line that starts with `warning`.
pub fn warn(message: impl Display) {
    note(format_args!("warning: {}", message.to_string().replace('\n', " ")));
}

/// A bar on stderr that shows only on a terminal, and goes when it is dropped.
pub fn progress(label: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {eta} left");
    ProgressBar::new(steps)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}

/// Prints the warnings that have come up while simulating, above the bar.
pub fn relay_warnings(sim: &mut Simulation, bar: &ProgressBar) {
    for warning in sim.take_warnings() {
        bar.suspend(|| warn(warning));
    }
}

/// The schedule that the solver takes on this device, as `--schedule` spells it.
pub fn schedule(gpu: &Gpu) -> Result<&'static str> {
    Schedule::of(gpu).map(Schedule::word)
}

/// Reads an argument that is a time in seconds.
pub fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| clip::SECONDS.contains(seconds));
    seconds.ok_or_else(|| "give a number of seconds from 0 to 1000000, such as 2.5".into())
}

/// Reads an argument that is a number of frames a second.
pub fn fps(text: &str) -> Result<f64, String> {
    let fps = text.parse().ok().filter(|fps| clip::FPS.contains(fps));
    fps.ok_or_else(|| "give a number of frames a second from 0.01 to 10000, such as 30".into())
}

/// A number to four significant digits.
pub fn figure(value: f64) -> String {
    match format!("{value:.3e}").parse::<f64>() {
        Ok(0.0) => "0".into(),
        Ok(rounded) if (1e-3..1e7).contains(&rounded.abs()) => rounded.to_string(),
        _ => format!("{value:.2e}"),
    }
}

/// `1 spring`, `2 springs`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Lines up rows in columns.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded = |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width + 2 - cell.chars().count());
        row.iter().zip(&widths).map(padded).collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
