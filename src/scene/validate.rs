//! What a schema cannot say: names, references between things, and keys that exclude each other.

use std::collections::HashSet;

use glam::DVec3;

use super::{Contact, MOST_GROUPS, Placement, Scene, Target, To, path, schema, suggest};
use crate::{Error, Result};

impl Scene {
    pub(super) fn validate(&self) -> Result<()> {
        self.check_names()?;
        self.check_settings()?;
        for (key, placement) in self.placements() {
            self.check_placement(&key, placement)?;
        }
        (0..self.bodies.len()).try_for_each(|index| self.check_body(index))?;
        (0..self.colliders.len()).try_for_each(|index| self.check_collider(index))?;
        (0..self.skins.len()).try_for_each(|index| self.check_skin(index))?;
        (0..self.attachments.len()).try_for_each(|index| self.check_attachment(index))?;
        (0..self.probes.len()).try_for_each(|index| self.probe_subject(index).map(drop))?;
        self.check_surfaces()?;
        let remedy = "add a [[body]] with a `shape`, or start from `wobble new staircase`";
        self.require(!self.bodies.is_empty(), "", &format!("the scene has no body; {remedy}"))
    }

    /// Warnings about what is allowed but is probably not what was meant.
    pub(super) fn doubts(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        let has_wind = self.world.wind != DVec3::ZERO || self.track(Target::Wind).is_some();
        if self.world.gusts.is_some() && !has_wind {
            doubts.push(self.warning("world.gusts", "gusts do nothing without a `wind`"));
        }
        for track in &self.tracks {
            let animated = path::split(&track.target.key()).unwrap_or_default();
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

    fn is_wave_center(&self, track: &super::Track) -> bool {
        let index = self.tracks.iter().position(|other| other.target == track.target);
        let wave = format!("animate.{}.wave", index.unwrap_or_default());
        self.has(&wave, "amplitude") && !self.has(&wave, "center")
    }

    /// Every shape in the scene, with the key of the table that holds it.
    pub(super) fn placements(&self) -> Vec<(String, &Placement)> {
        let mut all = Vec::new();
        for (i, body) in self.bodies.iter().enumerate() {
            all.push((format!("body.{i}"), &body.placement));
            all.extend(body.skin.as_ref().map(|skin| (format!("body.{i}.skin"), skin)));
        }
        let colliders = self.colliders.iter().enumerate();
        all.extend(colliders.map(|(i, collider)| (format!("collider.{i}"), &collider.placement)));
        let skins = self.skins.iter().enumerate();
        all.extend(skins.map(|(i, skin)| (format!("skin.{i}"), &skin.placement)));
        all
    }

    /// Whether the table at `key` gives `name`.
    pub(super) fn has(&self, key: &str, name: &str) -> bool {
        path::lookup(self.source.tree(), key).is_some_and(|table| table.get(name).is_some())
    }

    pub(super) fn require(&self, holds: bool, key: &str, message: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(key, message)) }
    }

    /// Refuses any of `names` in the table at `key`.
    pub(super) fn forbid(&self, key: &str, names: &[&str], reason: &str) -> Result<()> {
        let given = names.iter().find(|name| self.has(key, name));
        given.map_or(Ok(()), |name| Err(self.error(&format!("{key}.{name}"), reason)))
    }

    /// Refuses more than one of `names` in the table at `key`.
    pub(super) fn at_most_one(&self, key: &str, names: &[&str]) -> Result<()> {
        let mut given = names.iter().filter(|name| self.has(key, name));
        let (Some(first), Some(second)) = (given.next(), given.next()) else {
            return Ok(());
        };
        let message = format!("cannot be given with `{first}`; keep one of the two");
        Err(self.error(&format!("{key}.{second}"), message))
    }

    /// Refuses a vector with a component outside a range.
    pub(super) fn check_range(&self, key: &str, components: &[f64], least: f64, most: f64) -> Result<()> {
        let checked = components.iter().try_for_each(|x| schema::within(*x, least, most));
        checked.map_err(|fault| self.error(key, fault))
    }

    /// The error for a name that nothing has.
    pub(super) fn unknown<'a>(
        &self,
        key: &str,
        what: &str,
        name: &str,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Error {
        self.error(key, format!("no {what} is called {name:?}; {}", suggest::hint(name, names)))
    }

    fn check_names(&self) -> Result<()> {
        let mut seen = HashSet::new();
        for (name, owner) in path::named(self.source.tree()) {
            let key = format!("{owner}.name");
            self.check_name(&key, name)?;
            if path::RESERVED.contains(&name) {
                return Err(self.error(&key, format!("the name {name:?} is reserved; choose another")));
            }
            // Nothing refers to probes and attachments, so they may be named after their subject.
            let space = ["probe", "attachment"].into_iter().find(|list| owner.starts_with(list));
            if !seen.insert((space, name)) {
                return Err(self.error(&key, format!("the name {name:?} is used twice; choose another")));
            }
        }
        Ok(())
    }

    pub(super) fn check_name(&self, key: &str, name: &str) -> Result<()> {
        let is_readable = !name.trim().is_empty() && !name.contains(char::is_control);
        self.require(is_readable, key, "a name cannot be blank or have tabs or line breaks in it")
    }

    fn check_settings(&self) -> Result<()> {
        for target in [Target::Gravity, Target::Wind] {
            let checked = self.value_fault(target, self.value(target));
            checked.map_err(|fault| self.error(&target.key(), fault))?;
        }
        if let Some(bounds) = self.world.bounds {
            let is_open = (0..self.world.dimensions as usize).all(|i| bounds.min[i] < bounds.max[i]);
            self.require(is_open, "world.bounds", "`min` must be below `max` on every axis")?;
        }
        let camera = &self.camera;
        if let Some(name) = &camera.follow {
            self.find_body("camera.follow", name)?;
        }
        if !self.world.is_flat() {
            self.forbid("camera", &["height"], "is for flat scenes; in 3D set `position` or `fov`")?;
            let is_apart = camera.position.is_none() || camera.position != camera.target;
            self.require(is_apart, "camera.target", "must differ from the camera's `position`")?;
        }
        let has_direction = self.stage.light_direction.try_normalize().is_some();
        self.require(has_direction, "stage.light_direction", "cannot be zero; [0, -1, 0] shines down")
    }

    fn check_collider(&self, index: usize) -> Result<()> {
        let Some(parent) = &self.colliders[index].parent else {
            return Ok(());
        };
        let key = format!("collider.{index}.parent");
        if self.collider_index(parent).is_none() {
            let names = self.colliders.iter().map(|collider| collider.name.as_str());
            return Err(self.unknown(&key, "collider", parent, names));
        }
        let ancestors = std::iter::successors(self.collider_parent(index), |&c| self.collider_parent(c));
        let rides_on_itself = ancestors.take(self.colliders.len()).any(|c| c == index);
        self.require(!rides_on_itself, &key, "the parents lead back to this collider; remove one of them")
    }

    fn check_skin(&self, index: usize) -> Result<()> {
        let (skin, key) = (&self.skins[index], format!("skin.{index}"));
        let body = &self.bodies[self.find_body(&format!("{key}.body"), &skin.body)?];
        if let Some(region) = &skin.region {
            self.check_region_name(&format!("{key}.region"), &body.regions, region)?;
        }
        let message = "a sensor stops nothing, so it cannot also `collide`; keep one of the two";
        self.require(!(skin.sensor && skin.collide), &format!("{key}.sensor"), message)
    }

    fn check_attachment(&self, index: usize) -> Result<()> {
        let (attachment, key) = (&self.attachments[index], format!("attachment.{index}"));
        let body = &self.bodies[self.find_body(&format!("{key}.body"), &attachment.body)?];
        self.check_selector(&key, body, &attachment.selector, &body.regions)?;
        if attachment.stiffness.is_none() {
            self.forbid(&key, &["damping"], "a rigid joint has no damping; give it a `stiffness`")?;
        }
        let To::Name(name) = &attachment.to else {
            return Ok(());
        };
        let key = format!("{key}.to");
        if self.body_index(name).or(self.collider_index(name)).is_none() {
            let bodies = self.bodies.iter().map(|body| body.name.as_str());
            let colliders = self.colliders.iter().map(|collider| collider.name.as_str());
            return Err(self.unknown(&key, "body or collider", name, bodies.chain(colliders)));
        }
        self.require(*name != body.name, &key, "a body cannot be attached to itself; name another")
    }

    /// The contact and look keys of bodies, colliders and skins.
    fn check_surfaces(&self) -> Result<()> {
        let lists: [(&str, Vec<&Contact>); 3] = [
            ("body", self.bodies.iter().map(|body| &body.contact).collect()),
            ("collider", self.colliders.iter().map(|collider| &collider.contact).collect()),
            ("skin", self.skins.iter().map(|skin| &skin.contact).collect()),
        ];
        let groups = self.contact_groups();
        for (list, contacts) in lists {
            for (index, contact) in contacts.into_iter().enumerate() {
                let key = format!("{list}.{index}");
                if !self.world.is_flat() {
                    let flat_only = ["outline", "outline_width", "fill"];
                    self.forbid(&key, &flat_only, "is for flat scenes; remove it")?;
                }
                if groups.get(MOST_GROUPS) == Some(&contact.group.as_str()) {
                    let message = format!("a scene can have {MOST_GROUPS} groups; merge some");
                    return Err(self.error(&format!("{key}.group"), message));
                }
                let is_known = |name: &&String| *name == "default" || groups.contains(&name.as_str());
                if let Some(name) = contact.touches.iter().flatten().find(|name| !is_known(name)) {
                    let key = format!("{key}.touches");
                    return Err(self.unknown(&key, "contact group", name, groups.iter().copied()));
                }
            }
        }
        Ok(())
    }
}
