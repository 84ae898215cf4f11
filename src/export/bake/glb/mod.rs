//! Binary glTF: a node for each actor, its travel in the node's track, and its deformation in morph targets or
//! bones. glTF cannot hide a node, so what is absent is scaled to nothing.

mod character;
mod container;
mod meshes;
mod morphs;
mod skins;
mod writer;

use std::io::{self, Write};

use glam::DAffine3;
use serde_json::json;

use super::bones::Samples;
use super::budget::{Budget, Fitted};
use super::clip::{Actor, Role};
use super::recording::Recording;
use super::spool::Spool;
use crate::geometry::Trs;
use meshes::Shape;
use writer::Writer;

/// Writes the clip. Returns each actor that had to be fitted to the budget, and how.
pub fn write<'a>(
    recording: &'a Recording,
    name: &str,
    budget: Budget,
    spool: Spool,
    file: &mut impl Write,
    progress: &dyn Fn(),
) -> io::Result<Vec<(&'a Actor, Fitted)>> {
    let mut writer = Writer::new(recording, budget, spool, progress)?;
    // Each actor's node has its index. Bones and parts come after them all.
    for index in 0..recording.actors.len() {
        writer.travelling_node(index)?;
    }
    for (index, actor) in recording.actors.iter().enumerate() {
        match parent_of(recording, index) {
            Some(wearer) => writer.container.adopt(wearer, index),
            None => writer.roots.push(index),
        }
        match (&actor.role, budget.bones) {
            (Role::Skeleton(skeleton), _) => writer.character(index, skeleton)?,
            (_, Some(bones)) if actor.takes_bones() => writer.boned_mesh(index, bones)?,
            _ => writer.morphed_mesh(index)?,
        }
    }
    let fits = writer.finish(name, file)?;
    Ok(fits.into_iter().map(|(actor, fitted)| (&recording.actors[actor], fitted)).collect())
}

/// What a character wears hangs from its node, so that a game can move the two as one.
fn parent_of(recording: &Recording, actor: usize) -> Option<usize> {
    let leader = recording.actors[actor].leader;
    (leader != actor && matches!(recording.actors[leader].role, Role::Skeleton(_))).then_some(leader)
}

/// One for each frame that shows a soft actor, after the first, unless that is too many.
pub fn target_count(actor: &Actor, budget: Budget) -> usize {
    let has_targets = matches!(actor.role, Role::Soft) && !(budget.bones.is_some() && actor.takes_bones());
    if has_targets { (actor.shown.count() - 1).min(budget.targets.unwrap_or(usize::MAX)) } else { 0 }
}

/// About how large the file will be, in bytes.
pub fn size(actors: &[Actor], frames: usize, budget: Budget) -> f64 {
    let target_bytes = |actor: &Actor| 24 * actor.draw.sources.len() + 4 * frames;
    actors.iter().map(|a| target_bytes(a) as f64 * target_count(a, budget) as f64).sum()
}

impl Writer<'_> {
    fn travelling_node(&mut self, index: usize) -> io::Result<()> {
        let (recording, actor) = (self.recording, &self.recording.actors[index]);
        let frame_of =
            |actor: usize, frame: usize| recording.pose(actor, frame).map(|pose| (pose.translation, pose.rotation));
        let mut course = Vec::new();
        for frame in 0..recording.frames() {
            let (mut translation, mut rotation) = frame_of(index, frame)?;
            if let Some(parent) = parent_of(recording, index) {
                let (origin, turn) = frame_of(parent, frame)?;
                (translation, rotation) = (turn.inverse() * (translation - origin), turn.inverse() * rotation);
            }
            course.push(Trs { translation, rotation, scale: glam::DVec3::ONE });
        }
        self.moving_node(&actor.name, course[0], &course)?;
        self.presence(index)
    }

    fn morphed_mesh(&mut self, index: usize) -> io::Result<()> {
        let (recording, actor) = (self.recording, &self.recording.actors[index]);
        let points = |place| recording.points(index, place);
        let base = Shape::of(actor, points(0)?);
        let attributes = self.attributes(actor, &base)?;
        let deforms = actor.deforms() && actor.shown.count() > 1;
        let morphs = if deforms { self.morphs(index, actor, &base, &points, None)? } else { Default::default() };
        let mesh = self.mesh(actor, &attributes, &morphs, index)?;
        self.container.item("nodes", index)["mesh"] = json!(mesh);
        Ok(())
    }

    fn boned_mesh(&mut self, index: usize, bones: usize) -> io::Result<()> {
        let actor = &self.recording.actors[index];
        let frames = (0..actor.shown.count())
            .map(|place| self.recording.points(index, place))
            .collect::<io::Result<Vec<_>>>()?;
        let samples = Samples { rest: &frames[0], frames: &frames };
        let (weights, joints) = self.bones(index, &samples, bones, DAffine3::IDENTITY)?;
        let mut attributes = self.attributes(actor, &Shape::of(actor, frames[0].clone()))?;
        self.add_weights(&mut attributes, actor, &weights)?;
        self.container.item("nodes", index)["name"] = json!(format!("{} bones", actor.name));
        let skin = self.skin(&joints)?;
        let node = self.skinned_node(&actor.name, skin);
        let mesh = self.mesh(actor, &attributes, &Default::default(), node)?;
        self.container.item("nodes", node)["mesh"] = json!(mesh);
        Ok(())
    }
}
