//! `wobble check`.

use std::path::PathBuf;

use super::Options;
use super::output::{self, counted, figure, table};
use crate::Result;
use crate::model::{Body, Model};
use crate::scene::To;

/// Load and build a scene, and print what it holds and any warnings. Needs no GPU
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wobble check scene.toml
  wobble check model.obj
  wobble check staircase --set cube.resolution=20")]
pub struct Args {
    /// A scene (.toml), a mesh, or the name of an example
    file: PathBuf,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let model = options.load(&args.file)?;
    let sections = [totals(&model), bodies(&model), meshes(&model), others(&model)];
    let sections: Vec<String> = sections.into_iter().filter(|text| !text.is_empty()).collect();
    output::print(sections.join("\n"))
}

fn totals(model: &Model) -> String {
    let particles = model.bodies.iter().map(|body| body.particles.len()).sum();
    format!(
        "{}: {}, {}, {} in each of {} frames a second\n",
        model.scene.name(),
        counted(particles, "particle"),
        counted(model.spring_count(), "spring"),
        counted(model.substeps as usize, "substep"),
        model.scene.world.frame_rate,
    )
}

fn bodies(model: &Model) -> String {
    let head = ["body", "kind", "mass", "particles", "springs", "cells", "substeps", "slowest wobble"];
    let row = |body: &Body| {
        vec![
            body.name.clone(),
            body.kind.name().into(),
            format!("{} kg", figure(body.mass)),
            body.particles.len().to_string(),
            body.spring_count.to_string(),
            body.cell_count.to_string(),
            body.substeps.to_string(),
            body.slowest_frequency.map_or("-".into(), |hertz| format!("{} Hz", figure(hertz))),
        ]
    };
    let mut rows = vec![head.map(String::from).to_vec()];
    rows.extend(model.bodies.iter().map(row));
    table(&rows)
}

fn meshes(model: &Model) -> String {
    let line = |body: &Body| Some(format!("mesh of {}: {}\n", body.name, body.mesh_report.as_ref()?));
    model.bodies.iter().filter_map(line).collect()
}

fn others(model: &Model) -> String {
    let scene = &model.scene;
    let colliders = scene.colliders.iter().map(|collider| {
        let sensor = if collider.sensor { ", sensor" } else { "" };
        format!("{} ({}{sensor})", collider.name, collider.placement.shape.name())
    });
    let skins = scene.skins.iter().map(|skin| format!("{} (on {})", skin.name, skin.body));
    let joints = scene.attachments.iter().map(|joint| match &joint.to {
        To::Name(other) => format!("{} to {other}", joint.body),
        To::Point(_) => format!("{} to a point", joint.body),
    });
    let lists: [(&str, Vec<String>); 5] = [
        ("colliders", colliders.collect()),
        ("skins", skins.collect()),
        ("attached", joints.collect()),
        ("probes", scene.probes.iter().map(|probe| probe.name.clone()).collect()),
        ("animated", scene.tracks.iter().map(|track| scene.path(track.target)).collect()),
    ];
    let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
    lists.map(|(title, items)| format!("{title}: {}\n", items.join(", "))).collect()
}
