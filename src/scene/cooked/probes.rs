//! Finds what a scene's probes measure.

use super::contents::CookedScene;
use super::planned::copies;
use crate::Result;
use crate::cook::CookedCollider;
use crate::def::{Checked, Fault};
use crate::world::{Probe, Subject};

impl CookedScene {
    pub(super) fn find_probes(&mut self) -> Result<()> {
        for (entry, probe) in self.scene.probes.iter().enumerate() {
            let blame = |fault| self.scene.blame(format_args!("probe.{entry}"), fault);
            let picked = self.scene.find_bodies("body", &probe.body).map_err(blame)?;
            let body = &copies(&self.bodies, &picked)[0].new;
            let (subject, count) = (self.scene.subject_of(probe, picked.entry).map_err(blame)?, body.cooked.rest.len());
            if let Subject::Particle(particle) = subject
                && particle as usize >= count
            {
                let message = format!("there is no particle {particle}: \"{}\" has {count}, counted from 0", body.name);
                return Err(blame(Fault::new("particle", message)));
            }
            let skins = self.skins.iter().map(|skin| &skin.new).filter(|skin| skin.body == body.id);
            let own_names = skins.map(|skin| &skin.name).chain([&body.name]).cloned().collect();
            let other_names = probe.other().map(|name| self.names_meant_by(name)).transpose().map_err(blame)?;
            self.probes.push(Probe { name: probe.name.clone(), body: body.id, subject, own_names, other_names });
        }
        Ok(())
    }

    /// The things that a probe's `contact` names: one, or all the copies of a table.
    fn names_meant_by(&self, name: &str) -> Checked<Vec<String>> {
        let bodies = self.scene.pick_body(name).into_iter().flat_map(|picked| copies(&self.bodies, &picked));
        let colliders = self.scene.pick_collider(name).into_iter().flat_map(|picked| copies(&self.colliders, &picked));
        let skins = self.skins.iter().filter(|skin| skin.new.name == name || skin.new.cooked.def.name == name);
        let walls: Vec<String> = CookedCollider::walls(&self.scene.world).into_iter().map(|it| it.def.name).collect();
        let mut names: Vec<String> = bodies.map(|it| it.new.name.clone()).collect();
        names.extend(colliders.map(|it| it.new.name.clone()));
        names.extend(skins.map(|it| it.new.name.clone()));
        names.extend(walls.iter().filter(|wall| *wall == name).cloned());
        if names.is_empty() {
            let scene = &self.scene;
            let known = scene.bodies.iter().map(|it| &it.name).chain(scene.colliders.iter().map(|it| &it.name));
            let known = known.chain(scene.skins.iter().map(|it| &it.name)).chain(&walls);
            return Err(Fault::unknown("contact", "body, skin or collider", name, known.map(String::as_str)));
        }
        Ok(names)
    }
}
