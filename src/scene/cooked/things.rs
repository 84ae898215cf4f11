//! Cooks a scene's bodies, skins and colliders, and places their copies.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::contents::CookedScene;
use super::planned::{Planned, SceneBody, SceneCollider, copies, first_of, frame_of};
use crate::Result;
use crate::cook::{ClipCue, CookedBody, CookedSkin, Wearer, check_particle_count};
use crate::def::{BodyDef, BodyId, BodySetting, ColliderId, SkinDef, SkinId, orientation};
use crate::scene::entry::{Entry, Item, Life, Variation};
use crate::scene::reuse;
use crate::scene::target::Target;
use crate::world::{NewBody, NewCollider, NewSkin, inherited};

impl CookedScene {
    /// What it made of this skin on this body, if it has both.
    fn skin_on(&self, def: &SkinDef, body: &NewBody) -> Option<Arc<CookedSkin>> {
        let id = self.body_called(&body.name).filter(|_| self.has_same(body))?.new.id;
        let skin = self.skins.iter().find(|skin| skin.new.body == id && skin.new.cooked.def == *def)?;
        Some(skin.new.cooked.clone())
    }

    pub(super) fn cook_bodies(&mut self, earlier: &[&Self]) -> Result<()> {
        let scene = &self.scene;
        let blame = |entry: usize, fault| scene.blame(format_args!("body.{entry}"), fault);
        let wearers_of = |def: &BodyDef| scene.wearer_of(def).map_or(&[][..], |it| copies(&self.colliders, &it));
        let fitted = |table: &Entry<BodyDef>| {
            let wearer = wearers_of(table).first().and_then(|it| Wearer::of(&it.new.cooked));
            (wearer.as_ref().map_or_else(|| table.def.clone(), |wearer| wearer.fit(table)), wearer)
        };
        let fitted: Vec<(BodyDef, Option<Wearer>)> = scene.bodies.iter().map(fitted).collect();
        let reused = |(def, wearer): &(BodyDef, Option<Wearer>)| {
            earlier.iter().find_map(|it| reuse::body(&it.body_called(&def.name)?.new.cooked, def, wearer.as_ref()))
        };
        let mut all: Vec<_> = fitted.iter().map(reused).collect();
        let missing: Vec<usize> = (0..all.len()).filter(|&entry| all[entry].is_none()).collect();
        let defs: Vec<_> = missing.iter().map(|&entry| (&fitted[entry].0, fitted[entry].1.as_ref())).collect();
        let new = self.cooker.bodies(&defs).map_err(|(index, fault)| blame(missing[index], fault))?;
        missing.iter().zip(new).for_each(|(&entry, cooked)| all[entry] = Some(cooked));
        let mut particles = 0.0;
        for (entry, (table, cooked)) in scene.bodies.iter().zip(all.into_iter().flatten()).enumerate() {
            let values = BodySetting::all(table).into_iter().map(|setting| (setting, setting.value(table)));
            let tuned = values.filter(|(setting, value)| setting.value(&cooked.def) != *value);
            self.tuned.extend(tuned.map(|(setting, value)| (Target::Body(entry, setting), value)));
            particles += (cooked.rest.len() * table.count()) as f64;
            check_particle_count(particles).map_err(|fault| blame(entry, fault))?;
            for (number, (name, copy, mut life)) in table.copies().enumerate() {
                let (id, transform) = (BodyId(self.bodies.len() as u64), transform_of(&cooked, copy));
                let mut new = NewBody { id, name, cooked: cooked.clone(), transform, wearer: None };
                if let Some(Planned { new: wearer, life: its_life, .. }) = wearers_of(table).get(number) {
                    new.wearer = Some(wearer.id);
                    new.transform =
                        wearer.cooked.def.placement.transform_to(orientation(wearer.rotation), wearer.position);
                    life = life.and(*its_life);
                }
                self.bodies.push(Planned { new, life, entry, copy });
            }
        }
        Ok(())
    }

    /// A skin on a repeated body is placed on it as its table has it, and each copy gets one.
    pub(super) fn cook_skins(&mut self, earlier: &[&Self]) -> Result<()> {
        for (entry, def) in self.scene.skins.iter().enumerate() {
            let blame = |fault| self.scene.blame(format_args!("skin.{entry}"), fault);
            let picked = self.scene.find_bodies("body", def.body.name()).map_err(blame)?;
            let (table, bodies) = (&self.scene.bodies[picked.entry], copies(&self.bodies, &picked));
            let mut cook = |body: &SceneBody| {
                if let Some(skin) = earlier.iter().find_map(|it| it.skin_on(def, &body.new)) {
                    return Ok(skin);
                }
                self.cooker.skin(def, &body.new.cooked, frame_of(&picked, body), body.new.transform).map_err(blame)
            };
            let first = cook(&bodies[0])?;
            let fits = |body: &SceneBody| {
                body.new.transform.matrix3 == bodies[0].new.transform.matrix3 || first.fits_any_turn()
            };
            for (number, body) in bodies.iter().enumerate() {
                let cooked = if fits(body) { first.clone() } else { cook(body)? };
                let id = SkinId((self.bodies.len() + self.skins.len()) as u64);
                let name = if picked.is_whole { table.name_of_copy(&def.name, number) } else { def.name.clone() };
                let new = NewSkin { id, name, body: body.new.id, cooked };
                self.skins.push(Planned { new, life: body.life, entry, copy: body.copy });
            }
        }
        Ok(())
    }

    pub(super) fn cook_colliders(&mut self, first_id: usize, earlier: &[&Self]) -> Result<()> {
        let crowd = self.scene.colliders.iter().map(|table| table.count()).sum();
        for (entry, table) in self.scene.colliders.iter().enumerate() {
            let reused =
                earlier.iter().find_map(|it| reuse::collider(&it.collider_called(&table.name)?.new.cooked, table));
            let cooked = reused.map_or_else(|| self.cooker.collider(table, crowd), Ok);
            let cooked =
                cooked.map_err(|fault| self.scene.blame(self.scene.key_of_item(Item::Collider(entry)), fault))?;
            let stagger = table.character.as_ref().map_or(0.0, |character| character.stagger);
            for (number, (name, copy, life)) in table.copies().enumerate() {
                let new = NewCollider {
                    position: table.placement.position + copy.offset,
                    rotation: table.placement.rotation + copy.angles,
                    cue: ClipCue { at: life.from, lead: stagger * number as f64 },
                    ..NewCollider::new(ColliderId((first_id + self.colliders.len()) as u64), name, cooked.clone())
                };
                self.colliders.push(Planned { new, life, entry, copy });
            }
        }
        let parent_of = |(index, child): (usize, &SceneCollider)| {
            let picked = self.scene.pick_collider(child.new.cooked.def.parent.as_ref()?.name())?;
            let number = index - first_of(&self.colliders, child.entry);
            Some(first_of(&self.colliders, picked.entry) + picked.partner(number))
        };
        let parents: Vec<Option<usize>> = self.colliders.iter().enumerate().map(parent_of).collect();
        let lives = inherited(&parents, |index, above| self.colliders[index].life.and(above.unwrap_or(Life::ALWAYS)));
        for (index, (parent, life)) in parents.iter().zip(lives).enumerate() {
            self.colliders[index].life = life.expect("the parents of a valid scene form no circle");
            let Some(parent) = parent.map(|parent| &self.colliders[parent].new) else { continue };
            let entry = self.colliders[index].entry;
            let bone = parent.cooked.bone(self.scene.colliders[entry].bone.as_deref());
            let bone = bone.map_err(|fault| self.scene.blame(format_args!("collider.{entry}"), fault))?;
            (self.colliders[index].new.parent, self.colliders[index].new.bone) = (Some(parent.id), bone);
        }
        Ok(())
    }
}

/// From where a body's description puts it to where this copy is.
fn transform_of(body: &CookedBody, copy: Variation) -> DAffine3 {
    if copy.angles == DVec3::ZERO {
        return DAffine3::from_translation(copy.offset);
    }
    let placement = &body.def.placement;
    placement.transform_to(orientation(placement.rotation + copy.angles), placement.position + copy.offset)
}
