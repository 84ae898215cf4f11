//! What follows from a change: new things get their surfaces, those that could meet get their trees,
//! and the bodies and the lists of work are brought up to date.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::attachment::Hold;
use super::body::Body;
use super::hand::Grip;
use super::new::{End, MAX_THINGS, Thing};
use super::state::{Roster, World};
use crate::cook::{CollisionMesh, check_particle_count};
use crate::def::{BodyId, ColliderId, Contact, MAX_GROUPS};
use crate::solver::resident::{ResidentSurface, Wiring, body_surface, collider_surface};
use crate::solver::shared::{RIGID, SENSOR, Surface};
use crate::solver::{Contents, Section, Tables};
use crate::{Error, Result};

impl World {
    pub(super) fn install(&mut self) -> Result<()> {
        let count = self.names().count();
        if count > MAX_THINGS + self.colliders.len() - self.colliders().count() {
            return Err(Error::Input(format!(
                "a world can have {MAX_THINGS} bodies, skins and colliders; remove some first"
            )));
        }
        check_particle_count(self.particle_count() as f64).map_err(|fault| fault.into_error("body"))?;
        let before = self.memory.features;
        let new: Vec<Thing> =
            self.names().map(|(thing, _)| thing).filter(|it| !self.surfaces.contains_key(it)).collect();
        for &thing in &new {
            let mut surface = ResidentSurface::new(&mut self.memory, self.frames + 1);
            surface.record = self.describe(thing);
            self.memory.features.sensors |= surface.record.flags & SENSOR != 0;
            self.surfaces.insert(thing, surface);
        }
        for body in self.bodies.values().filter(|body| body.cooked.shape.traits.filled) {
            let Some(wearer) = body.wearer().map(|id| self.surfaces[&Thing::Collider(id)].slot.start) else { continue };
            self.surfaces.entry(Thing::Body(body.id)).and_modify(|surface| surface.record.rooted_in = wearer + 1);
        }
        self.number_groups()?;
        self.prepare_contact(&new);
        self.rewire();
        // The colliders' points have never been placed for the passes that a new feature brings.
        self.restless = self.restless.max((self.memory.features != before).into());
        if self.frames == 0 {
            self.substeps = self.substeps_needed();
        }
        self.memory.check(self.particle_count())?;
        // The lists of work are made only before a frame, and near the limit they can be what passes it.
        if self.memory.is_half_full() {
            let mut listed = self.clone();
            listed.relist();
            listed.memory.check(self.particle_count())?;
        }
        Ok(())
    }

    fn describe(&self, thing: Thing) -> Surface {
        let of_body =
            |body: BodyId, skin| body_surface(&self.bodies[&body].cooked, self.bodies[&body].resident.slot.start, skin);
        match thing {
            Thing::Body(id) => of_body(id, None),
            Thing::Skin(id) => of_body(self.skins[&id].body, Some(&*self.skins[&id].cooked)),
            Thing::Collider(id) => {
                let finest = self.bodies().map(|body| body.cooked.shape.spacing).fold(f32::MAX, f32::min);
                collider_surface(&self.colliders[&id].cooked, self.colliders[&id].kinematic.start, finest)
            }
        }
    }

    fn collision_mesh(&self, thing: Thing) -> &CollisionMesh {
        match thing {
            Thing::Body(id) => &self.bodies[&id].cooked.surface.collision,
            Thing::Skin(id) => &self.skins[&id].cooked.surface.collision,
            Thing::Collider(id) => &self.colliders[&id].cooked.collision,
        }
    }

    /// `None` for a wall, which stops every group.
    fn contact(&self, thing: Thing) -> Option<&Contact> {
        match thing {
            Thing::Body(id) => Some(&self.bodies[&id].cooked.def.contact),
            Thing::Skin(id) => Some(&self.skins[&id].cooked.def.contact),
            Thing::Collider(id) => Some(&self.colliders[&id].cooked).filter(|it| !it.is_wall).map(|it| &it.def.contact),
        }
    }

    /// Gives each contact group that is in the world a bit, and each surface its two masks.
    fn number_groups(&mut self) -> Result<()> {
        let contacts: Vec<Option<&Contact>> = self.surfaces.keys().map(|&thing| self.contact(thing)).collect();
        let mut groups: Vec<&String> = contacts.iter().flatten().map(|contact| &contact.group).collect();
        groups.sort_unstable();
        groups.dedup();
        if groups.len() > MAX_GROUPS {
            return Err(Error::Input(format!(
                "a world can have {MAX_GROUPS} contact groups; put some things in the same `group`"
            )));
        }
        // A group with nothing in it gets a bit that nothing has, so that the walls still stop what touches only that.
        let bit =
            |name: &String| 1_u32.checked_shl(groups.binary_search(&name).unwrap_or(groups.len()) as u32).unwrap_or(0);
        let masks = |contact: &Contact| {
            (
                bit(&contact.group),
                contact.touches.as_ref().map_or(u32::MAX, |names| names.iter().fold(0, |mask, name| mask | bit(name))),
            )
        };
        let masks: Vec<(u32, u32)> =
            contacts.iter().map(|contact| contact.map_or((u32::MAX, u32::MAX), masks)).collect();
        for (surface, masks) in self.surfaces.values_mut().zip(masks) {
            (surface.record.member, surface.record.touches) = masks;
        }
        Ok(())
    }

    /// The surfaces with no tree that one of the `new` could meet, or that are new and could meet any.
    fn newly_sociable(&self, new: &[Thing]) -> Vec<Thing> {
        let faced = self.surfaces.iter().filter(|(thing, _)| !self.collision_mesh(**thing).faces.is_empty());
        let all: Vec<(&Thing, &ResidentSurface)> = faced.collect();
        let fresh: Vec<_> = all.iter().copied().filter(|(thing, _)| new.binary_search(thing).is_ok()).collect();
        let is_sociable = |(thing, surface): &&(&Thing, &ResidentSurface)| {
            let others = if new.binary_search(thing).is_ok() { &all } else { &fresh };
            // A rigid body meets even the colliders with a formula through its faces.
            let is_rigid = surface.record.flags & RIGID != 0;
            surface.tree.is_none() && (is_rigid || others.iter().any(|(_, other)| surface.can_meet(other)))
        };
        all.iter().filter(is_sociable).map(|(thing, _)| **thing).collect()
    }

    fn prepare_contact(&mut self, new: &[Thing]) {
        let (sociable, flat) = (self.newly_sociable(new), self.def.is_flat());
        let has_formulas = self.colliders.values().any(|collider| collider.cooked.has_formula());
        self.memory.features.colliders |= has_formulas;
        for thing in self.surfaces.keys().copied().collect::<Vec<_>>() {
            let (record, needs_tree) = (self.surfaces[&thing].record, sociable.binary_search(&thing).is_ok());
            let radius = if needs_tree { self.describe(thing).radius } else { record.radius };
            let Some(surface) = self.surfaces.get_mut(&thing) else { continue };
            let (body, cooked) = match thing {
                Thing::Body(id) => (&self.bodies[&id], &self.bodies[&id].cooked.surface),
                Thing::Skin(id) => (&self.bodies[&self.skins[&id].body], &self.skins[&id].cooked.surface),
                Thing::Collider(id) if needs_tree => {
                    // A mesh's margin follows the bodies, of which there may have been none when it came.
                    let cooked = &self.colliders[&id].cooked;
                    surface.record.radius = radius;
                    if let Some(character) = &self.colliders[&id].character {
                        surface.points = Some(character.resident.points(&mut self.memory, cooked.collision.rest.len()));
                    }
                    surface.plant(&mut self.memory, None, &cooked.collision, cooked.tree(flat));
                    self.restless = self.restless.max(1);
                    continue;
                }
                Thing::Collider(_) => continue,
            };
            if surface.points.is_none() && (needs_tree || has_formulas) {
                let is_own = matches!(thing, Thing::Body(_));
                surface.embed(&mut self.memory, &body.resident, &cooked.collision, is_own, body.is_as_cooked);
                self.unwired.insert(body.id);
            }
            if needs_tree {
                surface.plant(&mut self.memory, Some(&body.resident), &cooked.collision, cooked.tree(flat));
                self.unwired.insert(body.id);
            }
        }
    }

    /// Writes what holds and pushes the particles of each body for which that has changed. Of the anchors
    /// that name a particle, a pin comes before an attachment, that before the hand, and a tether last.
    fn rewire(&mut self) {
        self.is_unlisted |= !self.unwired.is_empty();
        let present = std::mem::take(&mut self.unwired).into_iter().filter(|id| self.bodies.contains_key(id));
        let mut wirings: BTreeMap<BodyId, Wiring> = present.map(|id| (id, Wiring::default())).collect();
        if wirings.is_empty() {
            return;
        }
        let mut lasting: BTreeMap<BodyId, Vec<u32>> = BTreeMap::new();
        for (id, wiring) in &mut wirings {
            self.bodies[id].pins.iter().for_each(|pin| pin.anchors.wire(true, wiring));
            self.bodies[id].worn.iter().for_each(|worn| worn.resident.held.wire(true, wiring));
            for links in &self.bodies[id].seams {
                links.wire(wiring);
                links.wire_far_end(&self.bodies[id].resident, wiring);
            }
        }
        for visible in self.visibles() {
            let surface = &self.surfaces[&visible.thing];
            if let (Some(wiring), Some(points)) = (wirings.get_mut(&visible.body.id), &surface.points) {
                points.wire(&visible.body.resident, surface.tree.is_some(), wiring);
            }
        }
        for attachment in self.attachments.values() {
            match (&attachment.hold, wirings.get_mut(&attachment.body)) {
                (Hold::Fast(anchors), Some(wiring)) => {
                    anchors.wire(true, wiring);
                    let held = anchors.particles.iter().filter(|_| attachment.release.is_none());
                    lasting.entry(attachment.body).or_default().extend(held);
                }
                (Hold::Linked(links), Some(wiring)) => links.wire(wiring),
                (_, None) => {}
            }
            if let (Hold::Linked(links), End::Body(other)) = (&attachment.hold, attachment.to)
                && let Some(wiring) = wirings.get_mut(&other)
            {
                links.wire_far_end(&self.bodies[&other].resident, wiring);
            }
            let other = match attachment.to {
                End::Body(other) if !attachment.collides => Thing::Body(other),
                End::Collider(other) if !attachment.collides => Thing::Collider(other),
                _ => continue,
            };
            for [own, other] in [[Thing::Body(attachment.body), other], [other, Thing::Body(attachment.body)]] {
                if let Thing::Body(id) = own
                    && let Some(wiring) = wirings.get_mut(&id)
                {
                    wiring.jointed.push(self.surfaces[&other].slot.start);
                }
            }
        }
        for (grip, pins) in
            self.hand.pins.iter().map(|pin| (pin, true)).chain(self.hand.grip.iter().map(|grip| (grip, false)))
        {
            wirings.get_mut(&grip.body).into_iter().for_each(|wiring| grip.anchors.wire(pins, wiring));
        }
        for (id, mut wiring) in wirings {
            let Some(body) = self.bodies.get_mut(&id) else { continue };
            for pin in &body.pins {
                pin.tethers.wire(false, &mut wiring);
                // One that has given way to the hand would otherwise go on reporting its last pull.
                self.memory.clear(Section::Reactions, pin.tethers.block);
            }
            body.is_rewired = true;
            body.resident.wire(&mut self.memory, &wiring);
            let support = body.cooked.support(lasting.remove(&id).into_iter().flatten());
            body.material.set_support(&body.cooked, support);
        }
    }

    /// Makes the lists of work again, if anything has come or gone.
    pub(super) fn relist(&mut self) {
        self.rewire();
        if !std::mem::take(&mut self.is_unlisted) {
            return;
        }
        self.listed_version = self.version;
        self.is_relisted = true;
        let slot_of = |thing: Thing| self.surfaces[&thing].slot.start;
        self.roster = Arc::new(Roster {
            things: self.names().map(|(thing, name)| (slot_of(thing) as usize, (thing, name.into()))).collect(),
            bodies: self.bodies().map(|body| (body.resident.slot.start, body.id, body.name.clone())).collect(),
            carriers: self.visibles().map(|visible| (visible.thing, visible.body.resident.slot.start)).collect(),
            sensors: self
                .surfaces
                .iter()
                .filter(|(_, it)| it.record.flags & SENSOR != 0)
                .map(|(thing, _)| *thing)
                .collect(),
        });
        let links = self.attachments.values().filter_map(|attachment| match &attachment.hold {
            Hold::Linked(links) => Some(links),
            Hold::Fast(_) => None,
        });
        let links = links
            .chain(self.bodies.values().flat_map(Body::own_links))
            .chain(self.hand.grips().filter_map(Grip::links));
        let meshes = self.bodies.values().map(|body| &body.mesh).chain(self.skins.values().map(|skin| &skin.mesh));
        let flesh_of = |wearer: ColliderId| {
            let flesh =
                self.bodies.values().filter(|body| body.wearer() == Some(wearer) && body.cooked.def.wear.jiggle);
            flesh.filter_map(|body| Some(body.worn.as_ref()?.resident.as_flesh(&body.resident))).collect()
        };
        let characters =
            self.colliders.values().filter_map(|it| Some((&it.character.as_ref()?.resident, flesh_of(it.id))));
        let contents = Contents {
            characters: characters.collect(),
            bodies: self.bodies.values().map(|body| (&body.resident, slot_of(Thing::Body(body.id)))).collect(),
            surfaces: self.surfaces.values().collect(),
            links: links.collect(),
            meshes: meshes.collect(),
        };
        self.tables.free(&mut self.memory);
        self.tables = Arc::new(Tables::new(&mut self.memory, &contents));
    }
}
