//! The substeps that a cooked scene needs, and the warnings that it earns before it runs.

use super::contents::CookedScene;
use super::planned::{copies_of, first_of};
use crate::cook::{Live, advice};
use crate::def::BodySetting;
use crate::scene::entry::Item;
use crate::scene::loads::hanging_loads;
use crate::scene::target::Target;
use crate::scene::track::Track;

impl CookedScene {
    /// Works out what the bodies need, and warns of what will go wrong.
    pub(super) fn review(&mut self) {
        let (scene, world) = (&self.scene, &self.scene.world);
        self.warnings.append(&mut self.cooker.assets.warnings);
        let mut doubts = Vec::new();
        let loads = hanging_loads(self.bodies.iter().map(|it| &it.new), self.attachments.iter().map(|it| &it.new));
        let mut at_start: Vec<Live> = scene.bodies.iter().map(|table| Live::of(table)).collect();
        for track in &scene.tracks {
            if let Target::Body(entry, setting) = track.target {
                at_start[entry].set(setting, track.at(0.0).x);
            }
        }
        let mut attachments = vec![Vec::new(); self.bodies.len()];
        self.attachments.iter().for_each(|it| attachments[it.new.body.0 as usize].push(&it.new));
        for (entry, (table, live)) in scene.bodies.iter().zip(at_start).enumerate() {
            let body = &self.bodies[first_of(&self.bodies, entry)].new;
            let holds = attachments[body.id.0 as usize].iter().filter(|it| it.clamps(body));
            let clamped = body.cooked.support(holds.flat_map(|it| it.part.particles.iter().copied())).is_clamped();
            self.stiffnesses.push(body.cooked.stiffness(&live, clamped));
            let slump = advice::slump(&body.cooked, &table.name, &live, world.gravity);
            let pressure = scene.track(Target::Body(entry, BodySetting::Pressure)).map(Track::highest);
            let burst = advice::burst(&body.cooked, &table.name, &live, pressure);
            let overload = loads.get(&body.id).and_then(|load| {
                advice::overload(&body.cooked, &table.name, &live, load.support, load.mass, world.gravity)
            });
            let all = advice::shape(&body.cooked, &self.cooker.assets).chain(slump).chain(burst).chain(overload);
            doubts.extend(all.map(|it| (entry, it)));
        }
        for entry in scene.first_character()..scene.colliders.len() {
            let doubt = advice::character_units(&copies_of(&self.colliders, entry)[0].new.cooked);
            self.warnings.extend(doubt.map(|doubt| scene.warning(scene.key_of_item(Item::Collider(entry)), doubt)));
        }
        let needs = self.stiffnesses.iter().map(|stiffness| stiffness.substeps(world.frame_rate.recip()));
        self.substeps = world.substeps_for(needs.fold(1.0, f64::max));
        for (entry, (table, stiffness)) in scene.bodies.iter().zip(&self.stiffnesses).enumerate() {
            doubts.extend(advice::softness(world, &table.name, stiffness, self.substeps).map(|it| (entry, it)));
        }
        self.warnings
            .extend(doubts.into_iter().map(|(entry, doubt)| scene.warning(format_args!("body.{entry}"), doubt)));
    }
}
