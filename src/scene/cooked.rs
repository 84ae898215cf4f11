//! A scene with everything in it cooked, whenever it appears. Nothing here needs a GPU.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::contents::Scene;
use super::entry::{Entry, Item, Life, Picked, Variation};
use super::loads::hanging_loads;
use super::reuse;
use super::target::Target;
use super::track::Track;
use crate::Result;
use crate::cook::{
    ClipCue, CookedBody, CookedCollider, CookedSkin, Cooker, Live, Stiffness, Wearer, advice, check_particle_count,
};
use crate::def::{
    AttachmentId, BodyDef, BodyId, BodySetting, Checked, ColliderId, Fault, SkinDef, SkinId, To, check, orientation,
};
use crate::geometry::Panorama;
use crate::world::{End, FRAME_ROUNDING, NewAttachment, NewBody, NewCollider, NewSkin, Probe, Subject, inherited};

/// One copy of one of the file's tables.
#[derive(Clone)]
pub struct Planned<T> {
    pub new: T,
    pub life: Life,
    /// The table's index in its list.
    pub entry: usize,
    pub copy: Variation,
}

pub type SceneBody = Planned<NewBody>;
pub type SceneCollider = Planned<NewCollider>;

/// The things have the first ids of a simulation, in the order of these lists, so a body's is its index.
pub struct CookedScene {
    pub scene: Scene,
    pub bodies: Vec<SceneBody>,
    pub skins: Vec<Planned<NewSkin>>,
    pub colliders: Vec<SceneCollider>,
    pub attachments: Vec<Planned<NewAttachment>>,
    pub probes: Vec<Probe>,
    pub environment: Option<Arc<Panorama>>,
    /// The scene's values for bodies that were cooked with others, before an edit.
    pub tuned: Vec<(Target, DVec3)>,
    /// With the shapes and files that it has, for things that are added later.
    pub cooker: Cooker,
    /// For each of the file's bodies, with the values that it has at time 0.
    pub stiffnesses: Vec<Stiffness>,
    /// What the stiffest body needs at those values.
    pub substeps: u32,
    pub warnings: Vec<String>,
}

impl CookedScene {
    /// `cooker` is for this scene, and may have read its files already.
    ///
    /// If it was made by editing `earlier` ones, each thing comes from the first of those that has it unchanged.
    pub fn new(scene: Scene, mut cooker: Cooker, earlier: &[&Self]) -> Result<Self> {
        let skins = scene.skins.iter().filter_map(|skin| scene.pick_body(skin.body.name())).map(|it| it.copies.len());
        let bodies = scene.bodies.iter().map(|table| table.count());
        let first_collider: usize = bodies.chain(skins).sum();
        cooker.things = first_collider + scene.colliders.iter().map(|table| table.count()).sum::<usize>();
        let mut cooked = Self {
            cooker,
            bodies: Vec::new(),
            skins: Vec::new(),
            colliders: Vec::new(),
            attachments: Vec::new(),
            probes: Vec::new(),
            environment: None,
            tuned: Vec::new(),
            stiffnesses: Vec::new(),
            substeps: 0,
            warnings: scene.warnings.clone(),
            scene,
        };
        // Worn bodies need their characters.
        cooked.cook_colliders(first_collider, earlier)?;
        cooked.cook_bodies(earlier)?;
        cooked.cook_skins(earlier)?;
        (0..cooked.scene.attachments.len()).try_for_each(|entry| cooked.cook_attachment(entry))?;
        cooked.find_probes()?;
        if let Some(path) = &cooked.scene.stage.environment {
            let known = earlier.iter().find(|it| it.scene.stage.environment.as_ref() == Some(path));
            let read = || Panorama::load(&cooked.scene.files, path).map(Arc::new);
            let panorama = known.and_then(|it| it.environment.clone()).map_or_else(read, Ok);
            cooked.environment = Some(panorama.map_err(|cause| cooked.scene.error("stage.environment", cause))?);
        }
        cooked.review();
        Ok(cooked)
    }

    /// The first id that none of its things has.
    pub fn next_id(&self) -> u64 {
        (self.bodies.len() + self.skins.len() + self.colliders.len() + self.attachments.len()) as u64
    }

    /// For each collider, its parent's place among them.
    pub fn collider_parents(&self) -> Vec<Option<usize>> {
        let first = (self.bodies.len() + self.skins.len()) as u64;
        self.colliders.iter().map(|collider| collider.new.parent.map(|id| (id.0 - first) as usize)).collect()
    }

    /// The mesh, material and texture files that were read from disk.
    pub fn files(&self) -> &[PathBuf] {
        &self.cooker.assets.files
    }

    /// The ids of the bodies that one of its cuts is for, or `None` if it is for all.
    pub fn bodies_to_cut(&self, cut: usize) -> Option<std::ops::RangeInclusive<u64>> {
        let bodies = copies(&self.bodies, &self.scene.pick_body(self.scene.cuts[cut].body.as_ref()?)?);
        Some(bodies.first()?.new.id.0..=bodies.last()?.new.id.0)
    }

    /// The warning for a cut that has found nothing.
    pub fn missed_cut(&self, cut: usize) -> String {
        let remedy = "move its `corners` or its time, or if a solid has over 49,000 particles lower its `resolution`";
        self.scene.warning(format_args!("cut.{cut}"), Fault::new("", format!("this cut nothing; {remedy}")))
    }

    /// Whether anything comes, goes or comes apart.
    pub fn changes(&self) -> bool {
        let lives = self.bodies.iter().map(|body| body.life).chain(self.colliders.iter().map(|it| it.life));
        lives.chain(self.attachments.iter().map(|it| it.life)).any(|life| life != Life::ALWAYS) || self.may_part()
    }

    /// Whether anything in it may tear or be cut.
    pub fn may_part(&self) -> bool {
        !self.scene.cuts.is_empty() || self.scene.bodies.iter().any(|body| body.can_tear())
    }

    /// The frames since time 0 after which a thing with this life is in the world.
    pub fn frames_of(&self, life: Life) -> std::ops::Range<u64> {
        let frame = |time: f64| (time * self.scene.world.frame_rate - FRAME_ROUNDING).ceil() as u64;
        frame(life.from)..frame(life.until).max(frame(life.from))
    }

    /// Whether anything in the scene has this name, at any time.
    pub fn has_name(&self, name: &str) -> bool {
        let is_copy = self.scene.pick_body(name).is_some() || self.scene.pick_collider(name).is_some();
        is_copy || self.scene.has_name(name) || self.skins.iter().any(|skin| skin.new.name == name)
    }

    /// The body of this name, or the first copy of a repeated one.
    pub fn body_called(&self, name: &str) -> Option<&SceneBody> {
        self.scene.pick_body(name).map(|picked| &copies(&self.bodies, &picked)[0])
    }

    /// The same for a collider.
    pub fn collider_called(&self, name: &str) -> Option<&SceneCollider> {
        self.scene.pick_collider(name).map(|picked| &copies(&self.colliders, &picked)[0])
    }

    /// Whether it has this body of another scene, in the same shape and place. Only an edit shares the surface.
    pub fn has_same(&self, body: &NewBody) -> bool {
        self.body_called(&body.name).is_some_and(|own| {
            Arc::ptr_eq(&own.new.cooked.surface, &body.cooked.surface) && own.new.transform == body.transform
        })
    }

    /// What it made of this skin on this body, if it has both.
    fn skin_on(&self, def: &SkinDef, body: &NewBody) -> Option<Arc<CookedSkin>> {
        let id = self.body_called(&body.name).filter(|_| self.has_same(body))?.new.id;
        let skin = self.skins.iter().find(|skin| skin.new.body == id && skin.new.cooked.def == *def)?;
        Some(skin.new.cooked.clone())
    }

    fn cook_bodies(&mut self, earlier: &[&Self]) -> Result<()> {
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
    fn cook_skins(&mut self, earlier: &[&Self]) -> Result<()> {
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

    fn cook_colliders(&mut self, first_id: usize, earlier: &[&Self]) -> Result<()> {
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

    /// An attachment of a repeated body holds each copy; to the same body, it joins each to the next.
    fn cook_attachment(&mut self, entry: usize) -> Result<()> {
        let (scene, table) = (&self.scene, &self.scene.attachments[entry]);
        let blame = |fault| scene.blame(format_args!("attachment.{entry}"), fault);
        let held = scene.find_bodies("body", table.def.body.name()).map_err(blame)?;
        let bodies = copies(&self.bodies, &held);
        let part = bodies[0].new.cooked.select(&table.def.selector, frame_of(&held, &bodies[0])).map_err(blame)?;
        for (number, body) in bodies.iter().enumerate() {
            let copy = if held.is_whole { body.copy } else { Variation::default() };
            let other = match &table.def.to {
                To::Point(point) if held.is_whole => {
                    Some((End::Point(body.new.transform.transform_point3(*point)), Life::ALWAYS))
                }
                To::Point(point) => Some((End::Point(*point), Life::ALWAYS)),
                To::Name(name) => self.other_end(name, &held, number),
                To::Body(_) | To::Collider(_) => None,
            };
            let Some((to, its_life)) = other else { continue };
            let release = table.def.release_at.map(|time| time + copy.delay);
            let mut life = Life { from: table.attach_at + copy.delay, ..Life::ALWAYS }.and(body.life).and(its_life);
            // What is there from the start holds while the scene settles, even if it lets go at time 0.
            if life.from > 0.0 {
                life.until = life.until.min(release.unwrap_or(f64::INFINITY));
            }
            let (id, name, def) = (AttachmentId(self.next_id()), table.def.name.clone(), &table.def);
            let (stiffness, damping) = (def.stiffness, def.damping);
            let other = if let End::Body(id) = to { Some(&self.bodies[id.0 as usize].new.cooked.def) } else { None };
            let collides = check::ends_collide(def, &body.new.cooked.def, other).map_err(blame)?;
            let holder = self.colliders.iter().find(|it| def.bone.is_some() && to == End::Collider(it.new.id));
            let bone = holder.map_or(Ok(None), |it| it.new.cooked.bone(def.bone.as_deref())).map_err(blame)?;
            let (own, body, part, partners) = (&body.new, body.new.id, part.clone(), None);
            let mut new =
                NewAttachment { id, name, body, part, to, bone, stiffness, damping, release, collides, partners };
            if let Some(edge) = &def.sew_to {
                check::sewn_end(edge, other).map_err(blame)?;
                let End::Body(BodyId(other)) = to else { continue };
                // Both edges are picked where the first of the copies has them.
                let (other, back) =
                    (&self.bodies[other as usize].new, frame_of(&held, &bodies[0]) * own.transform.inverse());
                let seam = own.cooked.seam_to(
                    &def.selector,
                    back * own.transform,
                    &other.cooked,
                    edge,
                    back * other.transform,
                );
                new.sew(seam.map_err(blame)?);
            }
            self.attachments.push(Planned { new, life, entry, copy });
        }
        if copies_of(&self.attachments, entry).iter().all(|it| self.frames_of(it.life).is_empty()) {
            let cause = "it never holds, since its two ends are not both there between `attach_at` and `release_at`";
            let doubt = Fault::new("", format!("{cause}; change those, or the ends' `spawn_at` and `remove_at`"));
            self.warnings.push(scene.warning(format_args!("attachment.{entry}"), doubt));
        }
        Ok(())
    }

    /// What the `number`th of the `held` bodies is joined to. The last of a chain has nothing.
    fn other_end(&self, name: &str, held: &Picked, number: usize) -> Option<(End, Life)> {
        if let Some(picked) = self.scene.pick_collider(name) {
            let collider = &self.colliders[first_of(&self.colliders, picked.entry) + picked.partner(number)];
            return Some((End::Collider(collider.new.id), collider.life));
        }
        let picked = self.scene.pick_body(name)?;
        let partner = picked.partner(number + usize::from(picked == *held));
        let body = copies(&self.bodies, &picked).get(partner - picked.copies.start)?;
        Some((End::Body(body.new.id), body.life))
    }

    fn find_probes(&mut self) -> Result<()> {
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

    /// Works out what the bodies need, and warns of what will go wrong.
    fn review(&mut self) {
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

/// The copies of one table.
pub fn copies_of<T>(all: &[Planned<T>], entry: usize) -> &[Planned<T>] {
    &all[first_of(all, entry)..first_of(all, entry + 1)]
}

fn first_of<T>(all: &[Planned<T>], entry: usize) -> usize {
    all.partition_point(|planned| planned.entry < entry)
}

fn copies<'a, T>(all: &'a [Planned<T>], picked: &Picked) -> &'a [Planned<T>] {
    &all[first_of(all, picked.entry)..][picked.copies.clone()]
}

/// Places that go with a table's name are given as the table has the body, and those that go with a
/// copy's name as that copy starts.
fn frame_of(picked: &Picked, body: &SceneBody) -> DAffine3 {
    if picked.is_whole { DAffine3::IDENTITY } else { body.new.transform }
}

/// From where a body's description puts it to where this copy is.
fn transform_of(body: &CookedBody, copy: Variation) -> DAffine3 {
    if copy.angles == DVec3::ZERO {
        return DAffine3::from_translation(copy.offset);
    }
    let placement = &body.def.placement;
    placement.transform_to(orientation(placement.rotation + copy.angles), placement.position + copy.offset)
}
