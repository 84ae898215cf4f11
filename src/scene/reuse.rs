//! What an edited scene can take over from an earlier one, so that an edit cooks only what it has changed.

use std::sync::Arc;

use glam::DVec3;

use crate::cook::{CookedBody, CookedCollider, Wearer};
use crate::def::{Blower, BodyDef, ColliderDef, LookDef, MaterialChoice, MaterialTable};

/// What of a look is cooked into a mesh: a texture, with its scale and its tint.
fn cooked_look(look: &LookDef) -> LookDef {
    let LookDef { texture_repeat, texture_size, color, .. } = *look;
    let textured = |texture: &String| LookDef {
        texture: Some(texture.clone()),
        texture_repeat,
        texture_size,
        color,
        ..LookDef::default()
    };
    look.texture.as_ref().map(textured).unwrap_or_default()
}

/// A body without what can change while it runs.
fn fixed_part(def: &BodyDef) -> BodyDef {
    let table = def.material.map(MaterialChoice::table).unwrap_or_default();
    // Regions take what they leave out from the body as it is cooked.
    let material = if def.regions.iter().any(|region| region.made_of.is_some()) { table } else { table.fixed_part() };
    let mut fixed = BodyDef {
        material: Some(MaterialChoice::Table(MaterialTable { preset: Some(def.preset()), ..material })),
        inflation: None,
        pressure: def.pressure.map(|_| 0.0),
        blower: def.blower.map(|_| Blower::default()),
        firmness: 0.0,
        look: cooked_look(&def.look),
        ..def.clone()
    };
    fixed.contact.friction = 0.0;
    fixed.springs.iter_mut().for_each(|spring| spring.length = None);
    fixed
}

/// `earlier` with the look and friction of `def`, if it can stand for that. It keeps the material, gas and springs
/// that it was cooked with, so those of `def` have to be set as a track's are.
pub fn body(earlier: &Arc<CookedBody>, def: &BodyDef, wearer: Option<&Wearer>) -> Option<Arc<CookedBody>> {
    let has_other_wearer = earlier.garment.as_ref().zip(wearer).is_some_and(|(it, wearer)| !it.wearer.is(wearer));
    if has_other_wearer || fixed_part(&earlier.def) != fixed_part(def) {
        return None;
    }
    let mut body = earlier.clone();
    if (&body.def.look, &body.def.contact) != (&def.look, &def.contact) {
        let own = &mut Arc::make_mut(&mut body).def;
        own.look = def.look.clone();
        own.contact = def.contact.clone();
    }
    Some(body)
}

/// Whether they differ in no more than their place, look and friction.
pub fn is_same_collider(first: &ColliderDef, second: &ColliderDef) -> bool {
    let fixed_part = |def: &ColliderDef| {
        let mut fixed = ColliderDef { look: cooked_look(&def.look), ..def.clone() };
        fixed.placement.position = DVec3::ZERO;
        fixed.placement.rotation = DVec3::ZERO;
        fixed.contact.friction = 0.0;
        fixed
    };
    fixed_part(first) == fixed_part(second)
}

/// As [`body`]. A cooked collider lies in its own frame, so it serves for any place.
pub fn collider(earlier: &Arc<CookedCollider>, def: &ColliderDef) -> Option<Arc<CookedCollider>> {
    if !is_same_collider(&earlier.def, def) {
        return None;
    }
    let mut collider = earlier.clone();
    // What a character wears is placed by its description.
    let has_moved = def.character.is_some() && collider.def.placement != def.placement;
    if has_moved || (&collider.def.look, &collider.def.contact) != (&def.look, &def.contact) {
        Arc::make_mut(&mut collider).def = def.clone();
    }
    Some(collider)
}
