//! Benchmark results as Markdown that also reads well in a terminal.

use super::scenes::SHOWPIECES;
use super::suite::Suite;
use super::timing::Timing;

const COLUMNS: [&str; 7] = ["Scene", "Particles", "Springs", "Substeps", "ms a frame", "M springs/s", "MB"];

/// One scene of the user's.
pub fn single(name: &str, timing: &Timing) -> String {
    let costs = table(&[COLUMNS.map(String::from).into(), cells(name, timing)]);
    format!("{costs}\n{}", passes(&[(name, timing)]))
}

pub fn suite(suite: &Suite) -> String {
    let mut rows = vec![Vec::from(COLUMNS.map(String::from))];
    rows[0].push("Traffic".into());
    for row in &suite.scenes {
        let share = format!("{:.1}%", 100.0 * row.share_of_copy);
        rows.push([cells(&row.name, &row.timing), vec![share]].concat());
    }
    let skipped = suite.skipped.iter();
    let skipped: String = skipped.map(|size| format!("- Left out from {} up: {}\n", size.name, size.reason)).collect();
    let shortened = SHOWPIECES.iter().filter_map(|&(name, frames)| {
        let timed = suite.scenes.iter().find(|row| row.name == name)?.timing.frames;
        (timed < frames)
            .then(|| format!("- {name} is for a GPU: only its first {timed} of {frames} frames were timed\n"))
    });
    let shortened: String = shortened.collect();
    let named: Vec<_> = suite.scenes.iter().map(|r| (&*r.name, &r.timing)).collect();
    let (drawing, loading) = (&suite.drawing, &suite.loading);
    format!(
        "{}\n\
         - Traffic is the solver's, as a share of a plain buffer copy's {:.1} GB/s\n\
         - Drawing the staircase at {}x{} and reading it back: {:.1} ms\n\
         - Loading {} triangles: {:.0} ms\n\
         {skipped}{shortened}\n{}",
        table(&rows),
        suite.copy_bytes_per_second / 1e9,
        drawing.size[0],
        drawing.size[1],
        drawing.ms_per_frame,
        loading.triangles,
        loading.ms,
        passes(&named),
    )
}

fn cells(name: &str, timing: &Timing) -> Vec<String> {
    vec![
        name.replace('|', "\\|"),
        timing.particles.to_string(),
        timing.springs.to_string(),
        timing.substeps.to_string(),
        format!("{:.2}", timing.ms_per_frame),
        format!("{:.1}", timing.spring_updates_per_second / 1e6),
        format!("{:.1}", timing.memory_bytes as f64 / 1e6),
    ]
}

/// The costliest passes of each scene. There are too many for each to have a column.
fn passes(scenes: &[(&str, &Timing)]) -> String {
    const SHOWN: usize = 5;
    if scenes.iter().all(|(_, timing)| timing.passes.is_empty()) {
        return "No passes were timed apart: the adapter has no timestamp queries, or every body is asleep.\n".into();
    }
    let mut text = "Milliseconds by pass, in one further frame:\n\n".to_owned();
    for (name, timing) in scenes {
        let mut passes: Vec<(&str, f64)> = timing.passes.iter().map(|(&pass, &ms)| (pass, ms)).collect();
        passes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let others = passes.drain(SHOWN.min(passes.len())..).fold(0.0, |sum, (_, ms)| sum + ms);
        passes.push(("others", others));
        let costs: Vec<String> = passes.iter().map(|(pass, ms)| format!("{pass} {ms:.2}")).collect();
        text += &format!("- {name}: {}\n", costs.join(", "));
    }
    text
}

/// The first row is the header. The first column is text and the others are numbers.
fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<usize> = (0..rows[0].len()).filter_map(width).collect();
    let mut text = String::new();
    for (index, row) in rows.iter().enumerate() {
        text += &format!("| {:<1$} |", row[0], widths[0]);
        for (cell, &width) in row.iter().zip(&widths).skip(1) {
            text += &format!(" {cell:>width$} |");
        }
        if index == 0 {
            text += &format!("\n|{}|", "-".repeat(widths[0] + 2));
            text.extend(widths[1..].iter().map(|w| format!("{}:|", "-".repeat(w + 1))));
        }
        text += "\n";
    }
    text
}
