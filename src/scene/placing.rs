//! Moves and turns a body or a collider. What a file places around it in the world's coordinates goes with it.

use glam::{DAffine3, DVec3};

use super::contents::Scene;
use super::entry::{Item, Variation};
use super::rewrite::Rewrite;
use super::spell::written;
use crate::def::{Form, LARGEST, Placement, Selector, To, angles_of, orientation};
use crate::{Error, Result};

/// The decimals that a place keeps after it has been turned, m or degrees.
const PRECISION: f64 = 1e6;

impl Scene {
    pub(crate) fn placement(&self, item: Item) -> &Placement {
        match item {
            Item::Body(entry) => &self.bodies[entry].placement,
            Item::Collider(entry) => &self.colliders[entry].placement,
        }
    }

    /// Why it cannot be turned, if it cannot.
    pub(crate) fn obstacle_to_turning(&self, item: Item) -> Option<&'static str> {
        let entry = match item {
            Item::Body(entry) => entry,
            Item::Collider(entry) => {
                let is_boxed = self.worn_by(entry).into_iter().any(|body| !self.boxes(body).is_empty());
                return is_boxed.then_some(
                    "a box along the world's axes picks a part of what it wears, and cannot turn with it; in the \
                     file, pick that part by `indices` or `group`",
                );
            }
        };
        (!self.boxes(entry).is_empty()).then_some(
            "a box along the world's axes picks a part of it, and cannot turn with it; in the file, pick that part \
             by `indices` or `group`",
        )
    }

    /// The boxes that pick parts of a body, each with the key of its table.
    fn boxes(&self, entry: usize) -> Vec<(String, DVec3, DVec3)> {
        let body = &self.bodies[entry];
        let pins = body.pins.iter().enumerate().map(|(i, it)| (format!("body.{entry}.pin.{i}"), &it.selector));
        let regions =
            body.regions.iter().enumerate().map(|(i, it)| (format!("body.{entry}.regions.{i}"), &it.selector));
        let held =
            self.attachments.iter().enumerate().filter(|(_, it)| self.copy_of(entry, it.def.body.name()).is_some());
        let held = held.map(|(i, it)| (format!("attachment.{i}"), &it.def.selector));
        let corners = |(key, selector): (String, &Selector)| Some((key, selector.min?, selector.max?));
        pins.chain(regions).chain(held).filter_map(corners).collect()
    }

    /// How the body that `name` stands for differs from the table at `entry`, if it comes from that.
    fn copy_of(&self, entry: usize, name: &str) -> Option<Variation> {
        let picked = self.pick_body(name).filter(|picked| picked.entry == entry)?;
        let own = self.bodies[entry].copies().nth(picked.copies.start).filter(|_| !picked.is_whole);
        Some(own.map(|(_, copy, _)| copy).unwrap_or_default())
    }
}

pub fn place(scene: &Scene, text: &mut Rewrite, item: Item, position: DVec3, rotation: DVec3) -> Result<()> {
    if let Some(obstacle) = scene.obstacle_to_turning(item).filter(|_| rotation != scene.placement(item).rotation) {
        return Err(Error::Input(format!("cannot turn {}: {obstacle}", scene.name_of(item))));
    }
    put(scene, text, item, (position, rotation), false);
    let Item::Collider(entry) = item else { return Ok(()) };
    let wearer = scene.placement(item);
    let motion = wearer.transform_to(orientation(rotation), position);
    for body in scene.worn_by(entry) {
        let own = &scene.bodies[body].placement;
        let (_, turn, at) = (motion * own.pose()).to_scale_rotation_translation();
        let angles = if rotation == wearer.rotation { own.rotation } else { angles_of(turn, false) };
        put(scene, text, Item::Body(body), (at, angles), own.is_unplaced_part_of(wearer));
    }
    Ok(())
}

/// One that `follows` its character needs no place of its own, but what is placed around it does.
fn put(scene: &Scene, text: &mut Rewrite, item: Item, (position, rotation): (DVec3, DVec3), follows: bool) {
    let (old, flat) = (scene.placement(item), scene.world.is_flat());
    let tidy = |value: DVec3| (value * PRECISION).round() / PRECISION;
    let mut change = |key: String, form: Form, before: DVec3, after: DVec3| {
        if tidy(before) != tidy(after) {
            text.set(&key, &written(form, flat, tidy(after)));
        }
    };
    let point = Form::Vector(LARGEST);
    if !follows {
        change(format!("{}.position", scene.key_of_item(item)), point, old.position, position);
        change(format!("{}.rotation", scene.key_of_item(item)), Form::Angles, old.rotation, rotation);
    }
    let Item::Body(entry) = item else { return };

    let motion_of = |name: &str| {
        let copy = scene.copy_of(entry, name)?;
        let pose =
            |at, angles| DAffine3::from_rotation_translation(orientation(angles + copy.angles), at + copy.offset);
        Some(pose(position, rotation) * pose(old.position, old.rotation).inverse())
    };
    for (key, min, max) in scene.boxes(entry) {
        change(format!("{key}.min"), point, min, min + position - old.position);
        change(format!("{key}.max"), point, max, max + position - old.position);
    }
    for (place, attachment) in scene.attachments.iter().enumerate() {
        if let (To::Point(to), Some(motion)) = (&attachment.def.to, motion_of(attachment.def.body.name())) {
            change(format!("attachment.{place}.to"), point, *to, motion.transform_point3(*to));
        }
    }
    for (place, skin) in scene.skins.iter().enumerate() {
        let Some(motion) = motion_of(skin.body.name()) else { continue };
        let (_, turn, at) = (motion * skin.placement.pose()).to_scale_rotation_translation();
        change(format!("skin.{place}.position"), point, skin.placement.position, at);
        if rotation != old.rotation {
            change(format!("skin.{place}.rotation"), Form::Angles, skin.placement.rotation, angles_of(turn, flat));
        }
    }
}
