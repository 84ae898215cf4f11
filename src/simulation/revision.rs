//! Brings a running simulation into line with an edited scene. What the edit left alone keeps its state.
//!
//! A scene's ids are places in its lists, so the things that stay are given those that they have in the new one.
//! The world is then as if it had run from that scene, and a reset starts that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::capacity::Capacity;
use super::director::Director;
use super::engine::Simulation;
use super::timetable::Cue;
use crate::Result;
use crate::def::{AttachmentId, BodyId, PoseSetting};
use crate::scene::{CookedScene, Planned, Scene, Target, is_same_collider};
use crate::world::{End, Setting, Thing};

/// What is about to be removed gets this added to its id, so that no newcomer is taken for it.
const GONE: u64 = 1 << 62;

/// How a collider gets to a new place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Travel {
    /// It is there at once, and has hit nothing on the way.
    Jump,
    /// It moves there during the next frame, and pushes what is in its way.
    Sweep,
}

impl Simulation {
    /// Cooks a scene that was made by editing this one. What it still has of `origin`, which is this simulation's
    /// scene now or was so earlier, keeps its state when [`Self::revise`] goes from that to the result.
    pub(crate) fn cook_revision(&self, scene: Scene, origin: &CookedScene) -> Result<CookedScene> {
        let present = self.cooked();
        let bodies: Vec<_> = present.bodies.iter().map(|body| &*body.new.cooked).collect();
        let cooker = present.cooker.with_shapes_of(&bodies);
        Capacity::new(self.gpu(), self.blank.schedule).cook(scene, cooker, &[origin, present])
    }

    /// For a simulation that has nothing but its scene's things, and no values that were [`set`](Self::set). Of
    /// `[world]`, only what a track could animate may differ. After an error it is as it was.
    pub(crate) async fn revise(&mut self, cooked: Arc<CookedScene>, travel: Travel) -> Result<()> {
        // The reports of earlier frames go by the old ids.
        self.finish_async().await?;
        let new_id = renumbering(self.cooked(), &cooked);
        let warning = (self.frame() > 0).then(|| displaced_joint(self.cooked(), &cooked)).flatten();
        self.director = self.director.revised(cooked, &new_id, travel)?;
        self.warnings.extend(warning);
        self.log.renumber(&new_id);
        self.next_id = self.next_id.max(self.cooked().next_id());
        self.latest = None;
        self.keep_measuring();
        Ok(())
    }
}

/// An attachment takes hold of its ends where they are. If one has started again and the other has moved on, that
/// is not how the scene joins them.
fn displaced_joint(old: &CookedScene, new: &CookedScene) -> Option<String> {
    let restarted = |id: BodyId| Some(&new.bodies[id.0 as usize].new).filter(|body| !old.has_same(body));
    let colliders_move = new.scene.tracks.iter().any(|track| matches!(track.target, Target::Collider(..)));
    let body = new.attachments.iter().find_map(|Planned { new: joint, .. }| match joint.to {
        End::Body(other) => restarted(joint.body).xor(restarted(other)),
        End::Collider(_) => restarted(joint.body).filter(|_| colliders_move),
        End::Point(_) => None,
    })?;
    Some(format!(
        "\"{}\" has started again, and what it is attached to has not; reset to join them as the scene does",
        body.name
    ))
}

/// From the ids of one scene to those of the next.
fn renumbering(old: &CookedScene, new: &CookedScene) -> impl Fn(u64) -> u64 + use<> {
    let mut kept = BTreeMap::new();
    for body in new.bodies.iter().map(|it| &it.new).filter(|body| old.has_same(body)) {
        kept.extend(old.body_called(&body.name).map(|before| (before.new.id.0, body.id.0)));
    }
    for collider in new.colliders.iter().map(|it| &it.new) {
        let before = old.collider_called(&collider.name).map(|it| &it.new);
        let before = before.filter(|before| is_same_collider(&before.cooked.def, &collider.cooked.def));
        kept.extend(before.map(|before| (before.id.0, collider.id.0)));
    }
    let skins: BTreeMap<&str, _> = old.skins.iter().map(|it| (it.new.name.as_str(), &it.new)).collect();
    for skin in new.skins.iter().map(|it| &it.new) {
        let before = skins.get(skin.name.as_str()).filter(|before| Arc::ptr_eq(&before.cooked, &skin.cooked));
        kept.extend(before.map(|before| (before.id.0, skin.id.0)));
    }
    // Attachments need have no names, so they are told by their bodies and tables.
    let mut unmatched = BTreeMap::<u64, Vec<_>>::new();
    new.attachments.iter().for_each(|it| unmatched.entry(it.new.body.0).or_default().push(it));
    for before in &old.attachments {
        let Some(same_body) = kept.get(&before.new.body.0).and_then(|body| unmatched.get_mut(body)) else { continue };
        let def = &old.scene.attachments[before.entry].def;
        let is_same = |it: &&Planned<_>| new.scene.attachments[it.entry].def == *def && it.life == before.life;
        if let Some(place) = same_body.iter().position(is_same) {
            kept.insert(before.new.id.0, same_body.remove(place).new.id.0);
        }
    }
    let count = old.next_id();
    // The walls come after the scene's ids, and keep theirs.
    move |id| kept.get(&id).copied().unwrap_or(if id < count { GONE + id } else { id })
}

impl Director {
    fn revised(&self, cooked: Arc<CookedScene>, new_id: &impl Fn(u64) -> u64, travel: Travel) -> Result<Self> {
        let (old, mut world) = (&self.cooked, self.world.clone());
        // What is still tuned is set again before each frame.
        for &(target, value) in &old.tuned {
            for (setting, _) in self.settings.for_copies(target, value) {
                let Setting::Body(BodyId(id), part) = setting else { continue };
                world.set(setting, part.value(&old.bodies[id as usize].new.cooked.def));
            }
        }
        world.def = cooked.scene.world.clone();
        world.renumber(new_id);
        let gone: BTreeSet<u64> = (0..old.next_id()).map(new_id).filter(|id| *id >= GONE).collect();
        let things: Vec<Thing> = world.names().map(|(thing, _)| thing).collect();
        things.into_iter().filter(|thing| gone.contains(&thing.number())).for_each(|thing| world.remove(thing));
        let attachments = old.attachments.iter().map(|it| new_id(it.new.id.0));
        attachments.filter(|id| gone.contains(id)).for_each(|id| world.remove_attachment(AttachmentId(id)));

        cooked.bodies.iter().for_each(|it| world.restyle_body(it.new.id, &it.new.cooked));
        let mut moved = BTreeSet::new();
        for Planned { new, entry, .. } in &cooked.colliders {
            world.restyle_collider(new.id, &new.cooked);
            let Some(before) = old.collider_called(&new.name).map(|it| &it.new) else { continue };
            let changes = [(before.position, new.position), (before.rotation, new.rotation)];
            for (part, (from, to)) in PoseSetting::ALL.into_iter().zip(changes) {
                if from != to && cooked.scene.track(Target::Collider(*entry, part)).is_none() {
                    world.set(Setting::Collider(new.id, part), to);
                    moved.insert(Thing::Collider(new.id));
                }
            }
        }
        if travel == Travel::Jump {
            world.arrive(&moved);
        }

        let (frame, time) = (self.frame.max(0) as u64, self.time());
        let mut cue = Cue::at(&cooked, frame);
        cue.bodies.retain(|it| !world.has(Thing::Body(it.id)));
        cue.skins.retain(|it| !world.has(Thing::Skin(it.id)));
        cue.colliders.retain(|it| !world.has(Thing::Collider(it.id)));
        cue.attachments.retain(|it| !world.has_attachment(it.id) && it.release.is_none_or(|release| release > time));
        let mut director = Self::around(world, cooked, self.frame);
        if cue.adds_something() {
            director.admit(&cue, false)?;
        }
        Ok(director)
    }
}
