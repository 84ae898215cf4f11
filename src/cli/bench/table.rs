//! Benchmark results as Markdown that also reads well in a terminal.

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
        let share = format!("{:.0}%", 100.0 * row.share_of_copy);
        rows.push([cells(&row.name, &row.timing), vec![share]].concat());
    }
    let skipped = suite.skipped.iter();
    let skipped: String = skipped.map(|size| format!("- Left out from {} up: {}\n", size.name, size.reason)).collect();
    let named: Vec<_> = suite.scenes.iter().map(|r| (&*r.name, &r.timing)).collect();
    let (drawing, loading) = (&suite.drawing, &suite.loading);
    format!(
        "{}\n\
         - Traffic is the solver's, as a share of a plain buffer copy's {:.1} GB/s\n\
         - Drawing the staircase at {}x{} and reading it back: {:.1} ms\n\
         - Loading {} triangles: {:.0} ms\n\
         {skipped}\n{}",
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
        format!("{:.0}", timing.spring_updates_per_second / 1e6),
        format!("{:.1}", timing.memory_bytes as f64 / 1e6),
    ]
}

fn passes(scenes: &[(&str, &Timing)]) -> String {
    let mut header = vec!["ms in each pass".to_owned()];
    for pass in scenes.iter().flat_map(|(_, timing)| timing.passes.keys()) {
        if !header.contains(pass) {
            header.push(pass.clone());
        }
    }
    if header.len() == 1 {
        return "This adapter has no timestamp queries, so the passes are not timed apart.\n".into();
    }
    let mut rows = vec![header.clone()];
    for (name, timing) in scenes {
        let ms = |pass| timing.passes.get(pass).and_then(|ms| ms.as_f64());
        let cell = |pass| ms(pass).map_or(String::new(), |ms| format!("{ms:.2}"));
        let name = std::iter::once(name.replace('|', "\\|"));
        rows.push(name.chain(header[1..].iter().map(cell)).collect());
    }
    table(&rows)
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
