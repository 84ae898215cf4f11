//! Takes a body or a collider out of a scene, with all that cannot be there without it.

use serde_json::json;

use super::contents::Scene;
use super::entry::Item;
use super::names::LISTS;
use super::path::split;
use super::rewrite::Rewrite;
use super::target::Target;
use crate::def::{Contact, To};
use crate::world::inherited;

fn places<T>(all: &[T], goes: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..all.len()).filter(|&place| goes(&all[place])).collect()
}

/// The colliders that ride on it go too, and so do what it wears and its skins, attachments, probes, tracks and cuts.
pub fn delete(scene: &Scene, text: &mut Rewrite, item: Item) {
    let (bodies, colliders) = match item {
        Item::Body(entry) => (vec![entry], Vec::new()),
        Item::Collider(entry) => (scene.worn_by(entry), with_riders(scene, entry)),
    };
    let goes = |name: &str| {
        scene.pick_body(name).is_some_and(|it| bodies.contains(&it.entry))
            || scene.pick_collider(name).is_some_and(|it| colliders.contains(&it.entry))
    };
    let skins = places(&scene.skins, |skin| goes(skin.body.name()));
    let attachments =
        places(&scene.attachments, |it| goes(it.def.body.name()) || matches!(&it.def.to, To::Name(name) if goes(name)));
    let probes = places(&scene.probes, |probe| goes(&probe.body) || probe.other().is_some_and(goes));
    let cuts = places(&scene.cuts, |cut| cut.body.as_deref().is_some_and(goes));
    let tracks = places(&scene.tracks, |track| match track.target {
        Target::Body(entry, _) => bodies.contains(&entry),
        Target::Collider(entry, _) => colliders.contains(&entry),
        _ => false,
    });
    if scene.camera.follow.as_deref().is_some_and(goes) {
        text.unset("camera.follow");
    }
    name_the_targets(scene, text);
    let first = scene.first_character();
    let characters: Vec<usize> = colliders.iter().filter_map(|entry| entry.checked_sub(first)).collect();
    let colliders: Vec<usize> = colliders.into_iter().filter(|&entry| entry < first).collect();
    let staying = [
        ("body", scene.bodies.iter().map(|it| &it.contact).collect::<Vec<_>>(), &bodies),
        ("collider", scene.colliders[..first].iter().map(|it| &it.contact).collect(), &colliders),
        ("character", scene.colliders[first..].iter().map(|it| &it.contact).collect(), &characters),
        ("skin", scene.skins.iter().map(|it| &it.contact).collect(), &skins),
    ];
    let staying = staying.into_iter().flat_map(|(list, contacts, gone)| {
        let kept = contacts.into_iter().enumerate().filter(|(place, _)| !gone.contains(place));
        kept.map(move |(place, contact)| (format!("{list}.{place}"), contact))
    });
    forget_empty_groups(text, &staying.collect::<Vec<_>>());
    for (list, gone) in LISTS.into_iter().zip([bodies, colliders, characters, skins, attachments, probes, tracks, cuts])
    {
        text.remove(list, &gone);
    }
}

fn with_riders(scene: &Scene, entry: usize) -> Vec<usize> {
    let parents = scene.colliders.iter().map(|it| Some(scene.pick_collider(it.parent.as_ref()?.name())?.entry));
    let rides = inherited(&parents.collect::<Vec<_>>(), |place, above| place == entry || above == Some(true));
    places(&rides, |rides| *rides == Some(true))
}

/// A track that counts to its table, as in `collider.2.position`, would come to mean another.
fn name_the_targets(scene: &Scene, text: &mut Rewrite) {
    for (place, track) in scene.tracks.iter().enumerate() {
        let written = scene.source.tree()["animate"][place]["target"].as_str().unwrap_or_default();
        if split(written).unwrap_or_default().get(1).is_some_and(|step| step.parse::<usize>().is_ok()) {
            text.set(&format!("animate.{place}.target"), &json!(scene.path(track.target)));
        }
    }
}

/// `touches` may name only groups that something is in. `staying` has the key of each table that stays.
fn forget_empty_groups(text: &mut Rewrite, staying: &[(String, &Contact)]) {
    let usual = Contact::default().group;
    let exists = |group: &&String| **group == usual || staying.iter().any(|(_, contact)| contact.group == **group);
    for (key, contact) in staying {
        let Some(touches) = &contact.touches else { continue };
        let left: Vec<&String> = touches.iter().filter(exists).collect();
        if left.len() < touches.len() {
            text.set(&format!("{key}.touches"), &json!(left));
        }
    }
}
