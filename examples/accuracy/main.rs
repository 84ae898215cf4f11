//! Measures the solver against closed-form answers, and prints the tables of `docs/accuracy.md`.
//!
//! `cargo run --release --example accuracy -- FOLDER` also writes the plots there.

mod cases;
mod materials;
mod plot;
mod rigid;

use std::path::PathBuf;

use cases::{Curve, Figure};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn heading(titles: &[&str]) {
    println!("\n| {} |\n|{}", titles.join(" | "), "---|".repeat(titles.len()));
}

fn row(label: &str, cells: impl IntoIterator<Item = wobble::Result<String>>) -> Outcome {
    let cells: Vec<String> = cells.into_iter().collect::<Result<_, _>>()?;
    println!("| {label} | {} |", cells.join(" | "));
    Ok(())
}

fn signed(figure: Figure) -> String {
    format!("{:+.2}%", 100.0 * figure.error())
}

fn worst(curve: &Curve) -> wobble::Result<String> {
    Ok(format!("{:.2}%", 100.0 * curve.error()))
}

fn draw(name: &str, titles: [&str; 2], curves: &[(String, Curve)]) -> Outcome {
    if let Some(folder) = std::env::args_os().nth(1).map(PathBuf::from) {
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join(format!("{name}.svg")), plot::svg(titles, curves))?;
    }
    Ok(())
}

fn springs() -> Outcome {
    let ratios = [0.0, 0.1, 1.0, 3.0];
    let springs = ratios.map(|ratio| (format!("stiffness = {}, damping_ratio = {ratio}", cases::SPRING), ratio));
    heading(&["Substeps", "Ratio 0", "0.1", "1", "3"]);
    for substeps in ["4", "\"auto\"", "64"] {
        let curves = cases::oscillators(&format!("substeps = {substeps}"), &springs)?;
        row(&format!("`{substeps}`"), curves.iter().map(worst))?;
        if substeps == "\"auto\"" {
            let labels = ratios.iter().map(|ratio| format!("damping ratio {ratio}"));
            draw("oscillators", ["time, s", "stretch, m"], &labels.zip(curves).collect::<Vec<_>>())?;
        }
    }
    Ok(())
}

fn solids() -> Outcome {
    let (cells, mut beams) = ([2, 4, 6], Vec::new());
    for kind in ["solid", "network"] {
        heading(&[&format!("`kind = \"{kind}\"`"), "2 cells across", "4", "6"]);
        for poisson in [0.25, 0.45] {
            let column = |n| cases::column(kind, 2 * n, poisson).map(signed);
            row(&format!("Column's shortening, Poisson's ratio {poisson}"), cells.map(column))?;
        }
        let sag = |n| {
            let curve = cases::cantilever(kind, n)?;
            let tip = curve.last();
            beams.extend((kind == "solid" || n == 6).then(|| (format!("{kind}, {n} across"), curve)));
            Ok(signed(tip))
        };
        row("Cantilever's sag at the tip", cells.map(sag))?;
        row("Bar's frequency", cells.map(|n| cases::bar(kind, 8 * n, 60).map(signed)))?;
    }
    draw("cantilever", ["distance from the wall, m", "height, m"], &beams)
}

fn others() -> Outcome {
    heading(&["Case", "Error"]);
    for frame_rate in [30, 240] {
        let bar = cases::bar("solid", 16, frame_rate);
        row(&format!("Bar's frequency, 2 cells across, {frame_rate} frames a second"), [bar.map(signed)])?;
    }
    for cells in [10, 20, 40] {
        let strip = cases::strip(&format!("shape = {{ sheet = [0.2, 0.5] }}\nresolution = {cells}"));
        row(&format!("Hanging strip, a sheet {cells} cells long"), [strip.map(signed)])?;
    }
    let folder = tempfile::tempdir()?;
    for seed in 1..=3 {
        let path = folder.path().join("strip.obj");
        std::fs::write(&path, cases::ragged_strip(seed))?;
        let strip = cases::strip(&format!("shape = {{ mesh = {path:?} }}"));
        row(&format!("Hanging strip, ragged mesh {seed}"), [strip.map(signed)])?;
    }
    for cells in [6, 16] {
        row(&format!("Balloon's strain, resolution {cells}"), [cases::balloon(cells).map(signed)])?;
    }
    for (distance, substeps) in [(0.0, 10), (0.0, 256), (1e3, 256), (1e5, 256)] {
        let fall = cases::free_fall(distance, substeps);
        row(&format!("Free fall, {distance} m out, {substeps} substeps"), [fall.map(signed)])?;
    }
    Ok(())
}

fn friction() -> Outcome {
    let frictions = [0.0, 0.2, 0.4, 0.6];
    let curves = cases::slope(&frictions)?;
    heading(&["Friction", "Slid in 1 s", "Exact"]);
    for (friction, curve) in frictions.iter().zip(&curves) {
        let Figure { measured, exact } = curve.last();
        row(&friction.to_string(), [measured, exact].map(|distance| Ok(format!("{distance:.4} m"))))?;
    }
    let labels = frictions.iter().map(|friction| format!("friction {friction}"));
    draw("slope", ["time, s", "distance, m"], &labels.zip(curves).collect::<Vec<_>>())
}

fn rigid_bodies() -> Outcome {
    heading(&["Case", "Error"]);
    let curves = rigid::rolling()?;
    for (name, curve) in &curves {
        row(&format!("Distance that a {name} rolls"), [Ok(signed(curve.last()))])?;
    }
    draw("rolling", ["time, s", "distance, m"], &curves)?;
    let (restitutions, angles) = ([0.3, 0.6, 0.9, 1.0], [5.0, 45.0, 120.0]);
    for (restitution, figure) in restitutions.iter().zip(rigid::bouncing(&restitutions)?) {
        row(&format!("Height of a bounce, restitution {restitution}"), [Ok(signed(figure))])?;
    }
    for (angle, figure) in angles.iter().zip(rigid::pendulums(&angles)?) {
        row(&format!("Pendulum's period, from {angle}°"), [Ok(signed(figure))])?;
    }
    let mut presses = Vec::new();
    for cells in [8, 16, 24] {
        let curve = rigid::hertz(cells)?;
        row(&format!("Hertz's force, {cells} cells along"), [Ok(signed(curve.last()))])?;
        presses.push((format!("{cells} cells"), curve));
    }
    draw("hertz", ["depth, mm", "force, N"], &presses)
}

fn real_materials() -> Outcome {
    heading(&["Drop at the tip", "Sheet", "Ragged mesh", "Rope"]);
    let mut drawn = Vec::new();
    for (load, cells) in [(2.0, 33), (20.0, 33), (20.0, 11)] {
        let curves = materials::overhangs(load, cells)?;
        row(&format!("Load {load}, {cells} cells long"), curves.iter().map(|(_, curve)| Ok(signed(curve.last()))))?;
        let of_cloth = curves.into_iter().take(if cells == 33 { 2 } else { 0 });
        drawn.extend(of_cloth.map(|(name, curve)| (format!("{name}, load {load}"), curve)));
    }
    draw("elastica", ["distance along the strip, m", "height, m"], &drawn)?;

    heading(&["Drape coefficient", "20 cells across", "30", "40"]);
    for preset in ["woven_silk", "woven_cotton", "woven_denim", "silk"] {
        let share = |rings| materials::drape(preset, rings).map(|share| format!("{:.0}%", 100.0 * share));
        row(&format!("`{preset}`"), [10, 15, 20].map(share))?;
    }

    heading(&["Case", "Error"]);
    let (stretches, mut curves) = ([1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0], Vec::new());
    for (model, count) in [("neo_hookean", 7), ("linear", 5)] {
        let curve = materials::rubber(model, &stretches[..count])?;
        for (stretch, figure) in curve.0.iter().skip(2).step_by(2) {
            row(&format!("Bar's stress, `{model}`, at a stretch of {stretch:.2}"), [Ok(signed(*figure))])?;
        }
        curves.push((model.to_owned(), curve));
    }
    draw("rubber", ["stretch", "nominal stress, kPa"], &curves)?;
    let balloon = materials::rubber_balloon(&Vec::from_iter((1..=20).map(|step| 1.0 + 0.06 * f64::from(step))))?;
    let peak = Figure { measured: materials::peak(&balloon), exact: 7_f64.powf(1.0 / 6.0) };
    row("Balloon's pressure, at worst, as a share of its peak", [worst(&balloon)])?;
    row(&format!("Balloon's stretch at its peak pressure, {:.3}", peak.measured), [Ok(signed(peak))])?;
    draw("balloon", ["stretch", "pressure, Pa"], &[("latex".to_owned(), balloon)])
}

fn main() -> Outcome {
    real_materials()?;
    rigid_bodies()?;
    springs()?;
    friction()?;
    others()?;
    solids()
}
