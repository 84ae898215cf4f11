//! `wobble check`.

use std::f64::consts::TAU;
use std::path::PathBuf;

use super::output::{self, counted, figure, table};
use super::{Options, contents};
use crate::Result;
use crate::cook::Structure;
use crate::def::To;
use crate::scene::{CookedScene, Life, Planned, copies_of};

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
    let cooked = options.load(&args.file)?;
    let sections = [totals(&cooked), bodies(&cooked), meshes(&cooked) + &files(&cooked), others(&cooked)];
    let sections: Vec<String> = sections.into_iter().filter(|text| !text.is_empty()).collect();
    output::print(sections.join("\n"))
}

/// Of all that the scene will ever have.
fn totals(cooked: &CookedScene) -> String {
    let shapes = || cooked.bodies.iter().map(|body| &body.new.cooked.shape);
    format!(
        "{}: {}, {}, {} in each of {} frames a second\n",
        cooked.scene.name(),
        counted(shapes().map(|shape| shape.rest.len()).sum(), "particle"),
        counted(shapes().map(|shape| shape.spring_count).sum(), "spring"),
        counted(cooked.substeps as usize, "substep"),
        cooked.scene.world.frame_rate,
    )
}

/// A row for each of the file's tables, with the figures of one copy.
fn bodies(cooked: &CookedScene) -> String {
    if cooked.bodies.is_empty() {
        return String::new();
    }
    let has_copies = cooked.bodies.len() > cooked.scene.bodies.len();
    let has_times = cooked.bodies.iter().any(|body| body.life != Life::ALWAYS);
    let mut head = vec!["body", "kind", "mass", "particles", "springs", "cells", "substeps", "slowest wobble"];
    head.extend(has_copies.then_some("copies"));
    head.extend(has_times.then_some("present"));
    let mut rows = vec![head.into_iter().map(String::from).collect()];
    for (entry, (def, stiffness)) in cooked.scene.bodies.iter().zip(&cooked.stiffnesses).enumerate() {
        let copies = copies_of(&cooked.bodies, entry);
        let shape = &copies[0].new.cooked.shape;
        let cells = if let Structure::Lattice(lattice) = &shape.structure { lattice.cells.len() } else { 0 };
        let mut row = vec![
            def.name.clone(),
            def.kind().name().into(),
            format!("{} kg", figure(shape.mass)),
            shape.rest.len().to_string(),
            shape.spring_count.to_string(),
            cells.to_string(),
            match shape.structure.rigid() {
                Some(_) => "-".into(),
                None => (stiffness.substeps(cooked.scene.world.frame_rate.recip()) as u32).to_string(),
            },
            if stiffness.slowest > 0.0 { format!("{} Hz", figure(stiffness.slowest / TAU)) } else { "-".into() },
        ];
        row.extend(has_copies.then(|| copies.len().to_string()));
        row.extend(has_times.then(|| times(cooked, copies).unwrap_or("always".into())));
        rows.push(row);
    }
    table(&rows)
}

/// When the first and the last of a table's copies are in the world; `None` if all always are.
fn times<T>(cooked: &CookedScene, copies: &[Planned<T>]) -> Option<String> {
    let (first, last) = (copies.first()?.life, copies.last()?.life);
    let span = |life: Life| match life {
        _ if cooked.frames_of(life).is_empty() => "never".into(),
        Life { from, until: f64::INFINITY } => format!("from {} s", figure(from)),
        Life { from, until } => format!("from {} to {} s", figure(from), figure(until)),
    };
    if first != last {
        return Some(format!("the first {}, the last {}", span(first), span(last)));
    }
    (first != Life::ALWAYS).then(|| span(first))
}

fn meshes(cooked: &CookedScene) -> String {
    let line = |entry: usize| {
        let report = copies_of(&cooked.bodies, entry)[0].new.cooked.shape.report.as_ref()?;
        Some(format!("mesh of {}: {report}\n", cooked.scene.bodies[entry].name))
    };
    (0..cooked.scene.bodies.len()).filter_map(line).collect()
}

fn files(cooked: &CookedScene) -> String {
    cooked.cooker.assets.mesh_files().map(|(path, mesh)| contents::describe(&cooked.scene.files, path, mesh)).collect()
}

fn others(cooked: &CookedScene) -> String {
    let scene = &cooked.scene;
    let (characters, colliders): (Vec<_>, Vec<_>) =
        scene.colliders.iter().enumerate().partition(|(_, collider)| collider.character.is_some());
    let characters = characters.into_iter().map(|(entry, character)| {
        let copies = copies_of(&cooked.colliders, entry);
        let own = &copies[0].new.cooked;
        let proxy = match own.character.as_ref().map_or(0, |it| it.capsules.len()) {
            0 => counted(own.collision.faces.len(), "triangle"),
            capsules => counted(capsules, "capsule"),
        };
        let size = own.mesh.as_ref().map(|mesh| mesh.bounds()).map_or(0.0, |(low, high)| high.y - low.y);
        item(
            cooked,
            &character.name,
            vec![format!("{} m tall", figure(size)), format!("collides with {proxy}")],
            copies,
        )
    });
    let worn = (0..scene.bodies.len()).filter_map(|entry| {
        let body = &copies_of(&cooked.bodies, entry)[0].new.cooked;
        let (reaches, wearer) = (&body.garment.as_ref()?.reaches, body.def.wear.worn_by.as_ref()?.name());
        let pinned = counted(reaches.iter().filter(|reach| **reach == 0.0).count(), "particle");
        let furthest = figure(reaches.iter().copied().fold(0.0, f32::max).into());
        Some(format!("{} by {wearer} ({pinned} pinned, strays up to {furthest} m)", body.def.name))
    });
    let colliders = colliders.into_iter().map(|(entry, collider)| {
        let mut notes = vec![collider.placement.shape.name().to_owned()];
        notes.extend(collider.sensor.then(|| "sensor".into()));
        item(cooked, &collider.name, notes, copies_of(&cooked.colliders, entry))
    });
    let skins = scene.skins.iter().enumerate().map(|(entry, skin)| {
        item(cooked, &skin.name, vec![format!("on {}", skin.body.name())], copies_of(&cooked.skins, entry))
    });
    let joints = scene.attachments.iter().enumerate().map(|(entry, joint)| {
        let other = if let To::Name(other) = &joint.def.to { other } else { "a point" };
        let name = format!("{} to {other}", joint.def.body.name());
        let copies = copies_of(&cooked.attachments, entry);
        let kind = copies.first().and_then(|copy| copy.new.part.joint());
        item(cooked, &name, kind.into_iter().map(String::from).collect(), copies)
    });
    let lists: [(&str, Vec<String>); 7] = [
        ("colliders", colliders.collect()),
        ("characters", characters.collect()),
        ("worn", worn.collect()),
        ("skins", skins.collect()),
        ("attached", joints.collect()),
        ("probes", scene.probes.iter().map(|probe| probe.name.clone()).collect()),
        ("animated", scene.tracks.iter().map(|track| scene.path(track.target)).collect()),
    ];
    let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
    lists.map(|(title, items)| format!("{title}: {}\n", items.join(", "))).collect()
}

/// A table as an item of a list, such as `peg (sphere, 12 copies, from 1 s)`.
fn item<T>(cooked: &CookedScene, name: &str, mut notes: Vec<String>, copies: &[Planned<T>]) -> String {
    notes.extend((copies.len() > 1).then(|| format!("{} copies", copies.len())));
    notes.extend(times(cooked, copies));
    if notes.is_empty() { name.into() } else { format!("{name} ({})", notes.join(", ")) }
}
