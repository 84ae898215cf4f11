//! The rules of a file as a whole: names, and references between its tables. Each table's own rules
//! are those of its description.

use std::collections::HashSet;

use glam::DVec3;

use super::contents::Scene;
use super::entry::{Entry, Item, Picked};
use super::names::named;
use super::path;
use super::target::Target;
use super::track::Track;
use crate::Result;
use crate::def::{Checked, ColliderDef, Contact, Fault, MAX_GROUPS, To, WorldSetting, check, require};
use crate::world::{MAX_THINGS, inherited};

impl Scene {
    pub(super) fn validate(&self) -> Result<()> {
        let flat = self.world.is_flat();
        check::world(&self.world).map_err(|fault| self.blame("world", fault))?;
        self.each("body", &self.bodies, |body| body.check(flat).and(check::body(body, flat)))?;
        self.each_collider(|it| it.check(flat).and(check::collider(it, flat)))?;
        self.check_count().and_then(|()| self.check_names()).map_err(|fault| self.blame("", fault))?;
        self.check_view().map_err(|fault| self.blame("", fault))?;
        self.each_collider(|collider| self.check_parent(collider))?;
        self.each("body", &Vec::from_iter(0..self.bodies.len()), |&entry| self.check_wearer(entry))?;
        self.check_ancestry()?;
        self.each("skin", &self.skins, |skin| {
            check::skin(skin, &self.bodies[self.find_bodies("body", skin.body.name())?.entry], flat)
        })?;
        self.each("attachment", &self.attachments, |attachment| {
            let held = self.find_bodies("body", attachment.def.body.name())?;
            check::attachment(&attachment.def, &self.bodies[held.entry], flat)?;
            attachment.check().and(self.check_other_end(&held, &attachment.def.to))
        })?;
        self.each("cut", &self.cuts, |cut| {
            check::blade(&cut.blade, flat)?;
            let Some(name) = &cut.body else { return Ok(()) };
            let can_be_cut = self.bodies[self.find_bodies("body", name)?.entry].can_be_cut(flat);
            require(
                can_be_cut,
                "body",
                "only a solid, cloth, a balloon or a rope that is not worn can be cut; name one",
            )
        })?;
        self.each("probe", &self.probes, |probe| {
            let body = self.find_bodies("body", &probe.body)?;
            require(body.copies.len() == 1, "body", only_one(&probe.body))?;
            self.subject_of(probe, body.entry).map(drop)
        })?;
        self.check_groups()?;
        let is_blank = self.source.tree().as_object().is_none_or(|keys| keys.is_empty());
        require(!is_blank, "", NO_BODY).map_err(|fault| self.blame("", fault))
    }

    fn each<T>(&self, list: &str, items: &[T], check: impl Fn(&T) -> Checked) -> Result<()> {
        let mut items = items.iter().enumerate();
        items.try_for_each(|(index, item)| {
            check(item).map_err(|fault| self.blame(format_args!("{list}.{index}"), fault))
        })
    }

    fn each_collider(&self, check: impl Fn(&Entry<ColliderDef>) -> Checked) -> Result<()> {
        let (colliders, characters) = self.colliders.split_at(self.first_character());
        self.each("collider", colliders, &check).and_then(|()| self.each("character", characters, check))
    }

    /// Warnings about what is allowed but is probably not what was meant.
    pub(super) fn doubts(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        let is_empty = self.bodies.is_empty() && self.first_character() == self.colliders.len();
        doubts.extend(is_empty.then(|| self.warning("", Fault::new("", NO_BODY))));
        let has_wind = self.world.wind != DVec3::ZERO || self.track(Target::World(WorldSetting::Wind)).is_some();
        if self.world.gusts.is_some() && !has_wind {
            doubts.push(self.warning("world", Fault::new("gusts", "gusts do nothing without a `wind`")));
        }
        for track in &self.tracks {
            let animated = path::split(&self.key_of_target(track.target)).unwrap_or_default();
            for (set, text) in self.source.overrides() {
                // Setting a whole body or collider is how one is added, not an attempt on a value.
                let overlaps = set.starts_with(&animated) || (set.len() > 2 && animated.starts_with(set));
                if overlaps && !self.is_wave_center(track) {
                    let path = self.path(track.target);
                    doubts.push(format!(
                        "`{text}` does not hold, because {path} is animated; set the track's values instead (animate.N.values)"
                    ));
                } else if overlaps {
                    let path = self.path(track.target);
                    doubts.push(format!("{path} is animated, so `{text}` sets the centre of its wave"));
                }
            }
        }
        doubts
    }

    /// Without the doubt over its having no body, for a program that adds its own.
    pub(crate) fn awaiting_bodies(mut self) -> Self {
        self.warnings.retain(|warning| !warning.ends_with(NO_BODY));
        self
    }

    fn is_wave_center(&self, track: &Track) -> bool {
        let wave = format!("animate.{}.wave", self.track_places[&track.target]);
        path::lookup(self.source.tree(), &wave).is_some_and(|wave| wave.get("center").is_none())
    }

    fn check_count(&self) -> Checked {
        let of_skins = self.skins.iter().filter_map(|skin| self.pick_body(skin.body.name()));
        let counts = self.bodies.iter().map(Entry::count).chain(self.colliders.iter().map(Entry::count));
        let things: usize = counts.chain(of_skins.map(|picked| picked.copies.len())).sum();
        let cause = format!("{things} bodies, skins and colliders pass the limit of {MAX_THINGS}");
        require(
            things <= MAX_THINGS,
            "body",
            format_args!("{cause}; join colliders into one mesh, or use fewer bodies"),
        )
    }

    fn check_names(&self) -> Checked {
        let mut seen = HashSet::new();
        for (name, list, place) in named(self.source.tree()) {
            let owner = format!("{list}.{place}");
            // Nothing refers to probes and attachments, so they may be named after their subject.
            let space = ["probe", "attachment"].into_iter().find(|list| owner.starts_with(list));
            let is_new = seen.insert((space, name.to_owned()));
            let checked = check::thing_name(name, is_new);
            checked.map_err(|fault| fault.under(owner))?;
        }
        let bodies = self.bodies.iter().enumerate().map(|(i, body)| (format!("body.{i}"), body.copy_names()));
        let colliders = self.colliders.iter().enumerate();
        let colliders = colliders.map(|(i, it)| (self.key_of_item(Item::Collider(i)), it.copy_names()));
        // A skin on a repeated body is repeated with it.
        let skins = self.skins.iter().enumerate().filter_map(|(i, skin)| {
            let table = &self.bodies[self.source.names().place_in("body", skin.body.name())?];
            let names = (0..table.copy_names().len()).map(|copy| table.name_of_copy(&skin.name, copy));
            Some((format!("skin.{i}"), names.collect()))
        });
        for (owner, names) in bodies.chain(colliders).chain(skins) {
            if let Some(name) = names.into_iter().find(|name| !seen.insert((None, name.clone()))) {
                let message = format!("one of its copies would be called {name:?}, as something else is; rename one");
                return Err(Fault::new("name", message).under(owner));
            }
        }
        Ok(())
    }

    fn check_view(&self) -> Checked {
        let camera = &self.camera;
        if let Some(name) = &camera.follow {
            let is_character = |it: Picked| self.colliders[it.entry].character.is_some();
            if self.pick_body(name).is_none() && !self.pick_collider(name).is_some_and(is_character) {
                let characters = self.colliders[self.first_character()..].iter().map(|it| it.name.as_str());
                let names = self.bodies.iter().map(|it| it.name.as_str()).chain(characters);
                return Err(Fault::unknown("camera.follow", "body or character", name, names));
            }
        }
        if !self.world.is_flat() {
            require(camera.height.is_none(), "camera.height", "is for flat scenes; in 3D set `position` or `fov`")?;
            let is_apart = camera.position.is_none() || camera.position != camera.target;
            require(is_apart, "camera.target", "must differ from the camera's `position`")?;
        }
        let has_direction = self.stage.light_direction.try_normalize().is_some();
        require(has_direction, "stage.light_direction", "cannot be zero; [0, -1, 0] shines down")
    }

    fn check_parent(&self, collider: &Entry<ColliderDef>) -> Checked {
        let Some(name) = collider.parent.as_ref().map(|parent| parent.name()) else { return Ok(()) };
        let names = self.colliders.iter().map(|collider| collider.name.as_str());
        let parent = self.pick_collider(name).ok_or_else(|| Fault::unknown("parent", "collider", name, names))?;
        require(parent.pairs_with(collider.count()), "parent", only_one(name))
    }

    fn check_ancestry(&self) -> Result<()> {
        let parent_of =
            |collider: &Entry<ColliderDef>| Some(self.pick_collider(collider.parent.as_ref()?.name())?.entry);
        let parents: Vec<Option<usize>> = self.colliders.iter().map(parent_of).collect();
        let Some(rootless) = inherited(&parents, |_, _| ()).iter().position(Option::is_none) else { return Ok(()) };
        // It may only ride on the circle, which this many steps are sure to reach and go round.
        let ancestors = std::iter::successors(Some(rootless), |&entry| parents[entry]);
        let first = ancestors.skip(parents.len()).take(parents.len()).min().unwrap_or(rootless);
        let fault = Fault::new("parent", "the parents lead back to this collider; remove one of them");
        Err(self.blame(format_args!("collider.{first}"), fault))
    }

    fn check_other_end(&self, held: &Picked, to: &To) -> Checked {
        let To::Name(name) = to else { return Ok(()) };
        let body = self.pick_body(name);
        if body.as_ref().is_some_and(|other| other.entry == held.entry) {
            let are_two = body.as_ref().is_some_and(|other| other.copies.len() == 1 && other.copies != held.copies);
            let is_chain = body.as_ref() == Some(held) && held.copies.len() > 1;
            let is_fine = is_chain || (are_two && held.copies.len() == 1);
            return require(is_fine, "to", "a body cannot be attached to itself; name another");
        }
        let bodies = self.bodies.iter().map(|body| body.name.as_str());
        let names = bodies.chain(self.colliders.iter().map(|collider| collider.name.as_str()));
        let other = body.or_else(|| self.pick_collider(name));
        let other = other.ok_or_else(|| Fault::unknown("to", "body or collider", name, names))?;
        require(other.pairs_with(held.copies.len()), "to", only_one(name))
    }

    fn check_groups(&self) -> Result<()> {
        let (colliders, characters) = self.colliders.split_at(self.first_character());
        let lists: [(&str, Vec<&Contact>); 4] = [
            ("body", self.bodies.iter().map(|body| &body.contact).collect()),
            ("collider", colliders.iter().map(|collider| &collider.contact).collect()),
            ("character", characters.iter().map(|character| &character.contact).collect()),
            ("skin", self.skins.iter().map(|skin| &skin.contact).collect()),
        ];
        let mut groups = Vec::new();
        for contact in lists.iter().flat_map(|(_, contacts)| contacts) {
            groups.extend((!groups.contains(&contact.group.as_str())).then_some(contact.group.as_str()));
        }
        lists.iter().try_for_each(|(list, contacts)| {
            self.each(list, contacts, |contact| {
                let fits = groups.get(MAX_GROUPS) != Some(&contact.group.as_str());
                require(fits, "group", format_args!("a scene can have {MAX_GROUPS} groups; merge some"))?;
                let is_known = |name: &&String| *name == "default" || groups.contains(&name.as_str());
                let unknown = contact.touches.iter().flatten().find(|name| !is_known(name));
                unknown.map_or(Ok(()), |name| Err(Fault::unknown("touches", "contact group", name, groups.clone())))
            })
        })
    }
}

const NO_BODY: &str = "the scene has no body; add a [[body]] with a `shape`, or start from `wobble new staircase`";

fn only_one(name: &str) -> String {
    format!("{name:?} has several copies; name one of them, such as \"{name}_1\"")
}
