//! Adding things to a running world, finding them, and removing them. None of it waits for the GPU.

use glam::{DAffine3, DQuat, DVec3};

use super::capacity::Capacity;
use super::engine::Simulation;
use super::paths::{check_pose, transform_to};
use super::prefab::Prefab;
use crate::cook::{ClipCue, Wearer, advice};
use crate::def::{
    AttachmentDef, AttachmentId, BodyDef, BodyId, Checked, ColliderDef, ColliderId, Fault, Reference, SkinDef, SkinId,
    To, check, suggest,
};
use crate::world::{Body, Character, Collider, End, NewAttachment, NewBody, NewCollider, NewSkin, Thing, World};
use crate::{Error, Result};

/// The stem and number of a name that was made up. It is used up only if its thing gets into the world.
type Numbered = Option<(String, u64)>;

fn stale(what: &str) -> Error {
    Error::Input(format!(
        "there is no {what} with this id; it has been removed, so drop the id, or add the {what} again"
    ))
}

pub(super) fn unknown<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a str>) -> Error {
    Error::Input(format!("there is no {what} \"{name}\"; {}", suggest::hint(name, names)))
}

impl Simulation {
    /// The id of the body with this name, if that is in the world.
    pub fn body_id(&self, name: &str) -> Option<BodyId> {
        self.world().bodies().find(|body| body.name == name).map(|body| body.id)
    }

    /// The id of the collider or character with this name, if that is in the world.
    pub fn collider_id(&self, name: &str) -> Option<ColliderId> {
        self.world().colliders().find(|collider| collider.name == name).map(|collider| collider.id)
    }

    /// The id of the skin with this name, if that is in the world.
    pub fn skin_id(&self, name: &str) -> Option<SkinId> {
        self.world().names().find_map(|named| match named {
            (Thing::Skin(id), its) if its == name => Some(id),
            _ => None,
        })
    }

    /// The id of the attachment with this name, if that holds. If several have it, as a repeated body's do, the first.
    pub fn attachment_id(&self, name: &str) -> Option<AttachmentId> {
        self.world().attachment_called(name)
    }

    /// The name that events and snapshots give a body, or `None` if it is not in the world.
    pub fn body_name(&self, id: BodyId) -> Option<&str> {
        self.world().body(id).map(|body| body.name.as_str())
    }

    pub(crate) fn find_body(&self, body: &Reference<BodyId>) -> Result<&Body> {
        let mut bodies = self.world().bodies();
        match body {
            Reference::Id(id) => self.world().body(*id).ok_or_else(|| stale("body")),
            Reference::Name(name) => {
                let names = bodies.clone().map(|body| body.name.as_str());
                bodies.find(|body| body.name == *name).ok_or_else(|| unknown("body", name, names))
            }
        }
    }

    pub(super) fn find_collider(&self, collider: &Reference<ColliderId>) -> Result<ColliderId> {
        let names = self.world().colliders().map(|collider| collider.name.as_str());
        match collider {
            Reference::Id(id) => {
                Some(*id).filter(|&id| self.world().has(Thing::Collider(id))).ok_or_else(|| stale("collider"))
            }
            Reference::Name(name) => self.collider_id(name).ok_or_else(|| unknown("collider", name, names)),
        }
    }

    pub(super) fn find_character(&self, which: &Reference<ColliderId>) -> Result<(&Collider, &Character)> {
        let collider = self.world().collider(self.find_collider(which)?);
        let found = collider.and_then(|collider| Some((collider, collider.character.as_ref()?)));
        found.ok_or_else(|| {
            let name = collider.map_or("", |collider| &collider.name);
            Error::Input(format!("\"{name}\" is a collider, and has no skeleton; name a character"))
        })
    }

    /// A name that the scene has is never free, since its thing may come later.
    fn is_free(&self, name: &str) -> bool {
        !self.cooked().has_name(name) && self.world().names().all(|(_, taken)| taken != name)
    }

    /// The name that is given, or if that is empty, `stem` with its next number.
    pub(super) fn name_for(&self, given: &str, stem: &str) -> Result<(String, Numbered)> {
        if !given.is_empty() {
            check::thing_name(given, self.is_free(given)).map_err(|fault| fault.into_error(given))?;
            return Ok((given.into(), None));
        }
        let mut number = self.director.names_made.get(stem).copied().unwrap_or(0) + 1;
        while !self.is_free(&format!("{stem}{number}")) {
            number += 1;
        }
        Ok((format!("{stem}{number}"), Some((stem.into(), number))))
    }

    /// Makes a change that adds a thing with the next id.
    fn add(&mut self, numbered: Numbered, apply: impl FnOnce(&mut World, u64)) -> Result<u64> {
        let id = self.next_id;
        self.director.world.change(|world| apply(world, id))?;
        self.next_id += 1;
        self.director.names_made.extend(numbered);
        self.warnings.append(&mut self.cooker.assets.warnings);
        Ok(id)
    }

    /// Adds a body, which takes part from the next frame on. Its shape is cooked now, unless a body
    /// has it already; for a large one, make a [`Prefab`] beforehand. Place one that is
    /// [`worn_by`](crate::def::Wear::worn_by) a character round that one's default pose, where its description put it.
    pub fn add_body(&mut self, def: &BodyDef) -> Result<BodyId> {
        let (name, number) = self.name_for(&def.name, "body")?;
        let mut def = BodyDef { name: name.clone(), ..def.clone() };
        let character = def.wear.worn_by.as_ref().map(|which| self.find_character(which)).transpose()?.map(|it| it.0);
        def.wear.worn_by = character.map(|character| Reference::Name(character.name.clone()));
        let (wearer, fit) = (character.map(|it| it.id), character.and_then(|it| Wearer::of(&it.cooked)));
        let capacity = Capacity::new(self.gpu(), self.blank.schedule);
        let prefab = Prefab::cook(&mut self.cooker, &def, fit.as_ref(), &self.director.world.def, capacity)?;
        self.warnings.extend_from_slice(prefab.warnings());
        let (cooked, transform) = (prefab.cooked, DAffine3::IDENTITY);
        let new = |id| NewBody { id: BodyId(id), name, cooked, transform, wearer };
        self.add(number, |world, id| world.add_body(new(id))).map(BodyId)
    }

    /// Adds a body with this `position` and `rotation` in place of its description's. It is named after
    /// that, with a number: `bear_1`.
    pub fn add_copy(&mut self, prefab: &Prefab, position: DVec3, rotation: DQuat) -> Result<BodyId> {
        let (cooked, flat) = (prefab.cooked.clone(), self.world().def.is_flat());
        if cooked.flat != flat {
            let cause = format!("\"{}\" was cooked for a world with other `dimensions`", cooked.def.name);
            return Err(Error::Input(format!("{cause}; make the prefab again for this one")));
        }
        check_pose(&cooked.def.name, position, rotation, flat)?;
        let ((name, number), transform) =
            (self.name_for("", &format!("{}_", cooked.def.name))?, transform_to(&cooked.def, position, rotation, flat));
        let new = |id| NewBody { id: BodyId(id), name, cooked, transform, wearer: None };
        self.add(number, |world, id| world.add_body(new(id))).map(BodyId)
    }

    /// Adds a collider, which acts from the next frame on.
    pub fn add_collider(&mut self, def: &ColliderDef) -> Result<ColliderId> {
        let given = def.usual_name().filter(|name| def.name.is_empty() && self.is_free(name));
        let stem = if def.character.is_some() { "character" } else { "collider" };
        let (name, number) = self.name_for(given.unwrap_or(&def.name), stem)?;
        let parent = def.parent.as_ref().map(|parent| self.find_collider(parent)).transpose()?;
        let bone = self.bone_of(parent, def.bone.as_deref()).map_err(|fault| fault.into_error(&name))?;
        let def = ColliderDef { name: name.clone(), parent: parent.map(Reference::Id), ..def.clone() };
        let crowd = self.world().colliders().count() + 1;
        let cooked = check::collider(&def, self.world().def.is_flat()).and_then(|()| self.cooker.collider(&def, crowd));
        let cooked = cooked.map_err(|fault| fault.into_error(&name))?;
        self.warnings.extend(def.character.and(advice::character_units(&cooked)).map(|it| it.under(&name).to_string()));
        let cue = ClipCue { at: self.time(), lead: 0.0 };
        let new = |id| NewCollider { parent, bone, cue, ..NewCollider::new(ColliderId(id), name, cooked) };
        self.add(number, |world, id| world.add_colliders([new(id)])).map(ColliderId)
    }

    /// The node that a `bone` key names in a collider, if there is one.
    fn bone_of(&self, collider: Option<ColliderId>, name: Option<&str>) -> Checked<Option<usize>> {
        collider.and_then(|id| self.world().collider(id)).map_or(Ok(None), |collider| collider.cooked.bone(name))
    }

    /// Adds a skin. Place it around its body as that was when it was added or last teleported.
    pub fn add_skin(&mut self, def: &SkinDef) -> Result<SkinId> {
        let (name, number) = self.name_for(&def.name, "skin")?;
        let Body { id: body, name: its_name, cooked, transform, .. } = self.find_body(&def.body)?.clone();
        let def = SkinDef { name: name.clone(), body: Reference::Name(its_name), ..def.clone() };
        let skin = check::skin(&def, &cooked.def, cooked.flat)
            .and_then(|()| self.cooker.skin(&def, &cooked, transform, transform));
        let cooked = skin.map_err(|fault| fault.into_error(&name))?;
        self.add(number, |world, id| world.add_skin(NewSkin { id: SkinId(id), name, body, cooked })).map(SkinId)
    }

    /// Takes hold of a part of a body where that is now. A box picks from the body as it was when it was
    /// added or last teleported.
    pub fn add_attachment(&mut self, def: &AttachmentDef) -> Result<AttachmentId> {
        let blame = |fault: Fault| fault.into_error(def.name.as_deref().unwrap_or("attachment"));
        let body = self.find_body(&def.body)?;
        let to = match &def.to {
            To::Point(point) => End::Point(*point),
            To::Body(id) => End::Body(self.find_body(&Reference::Id(*id))?.id),
            To::Collider(id) => End::Collider(self.find_collider(&Reference::Id(*id))?),
            To::Name(name) => {
                let found = self.body_id(name).map(End::Body).or_else(|| self.collider_id(name).map(End::Collider));
                found.ok_or_else(|| unknown("body or collider", name, self.world().names().map(|(_, name)| name)))?
            }
        };
        if to == End::Body(body.id) {
            return Err(blame(Fault::new("to", "a body cannot be attached to itself; name another, or a collider")));
        }
        if def.release_at.is_some_and(|release| release <= self.time()) {
            return Err(blame(Fault::new(
                "release_at",
                format!("must be after the present time, {} s, or it would never hold", self.time()),
            )));
        }
        let checked = check::attachment(def, &body.cooked.def, body.cooked.flat);
        let part = checked.and_then(|()| body.cooked.select(&def.selector, body.transform)).map_err(blame)?;
        let other = if let End::Body(other) = to { self.world().body(other).map(|it| &it.cooked.def) } else { None };
        let collides = check::ends_collide(def, &body.cooked.def, other).map_err(blame)?;
        let holder = if let End::Collider(id) = to { Some(id) } else { None };
        let bone = self.bone_of(holder, def.bone.as_deref()).map_err(blame)?;
        let sew = |edge| {
            check::sewn_end(edge, other)?;
            let Some(other) = (if let End::Body(id) = to { self.world().body(id) } else { None }) else {
                return Ok(None);
            };
            body.cooked.seam_to(&def.selector, body.transform, &other.cooked, edge, other.transform).map(Some)
        };
        let seam = def.sew_to.as_ref().map_or(Ok(None), sew).map_err(blame)?;
        let (body, stiffness, damping, release) = (body.id, def.stiffness, def.damping, def.release_at);
        let mut new = NewAttachment {
            id: AttachmentId(0),
            name: def.name.clone(),
            body,
            part,
            to,
            bone,
            stiffness,
            damping,
            release,
            collides,
            partners: None,
        };
        seam.into_iter().for_each(|seam| new.sew(seam));
        self.add(None, |world, id| world.add_attachment(&NewAttachment { id: AttachmentId(id), ..new }))
            .map(AttachmentId)
    }

    /// Removes a body by its id or name, with its skins and the attachments at either end of which it is.
    pub fn remove_body(&mut self, body: impl Into<Reference<BodyId>>) -> Result<()> {
        let id = self.find_body(&body.into())?.id;
        self.director.world.remove(Thing::Body(id));
        Ok(())
    }

    /// Removes a collider or a character by its id or name, with the colliders that ride on it, the bodies that it
    /// wears, and the attachments to any of them.
    pub fn remove_collider(&mut self, collider: impl Into<Reference<ColliderId>>) -> Result<()> {
        let id = self.find_collider(&collider.into())?;
        self.director.world.remove(Thing::Collider(id));
        Ok(())
    }

    /// Removes a skin.
    pub fn remove_skin(&mut self, id: SkinId) -> Result<()> {
        if !self.world().has(Thing::Skin(id)) {
            return Err(stale("skin"));
        }
        self.director.world.remove(Thing::Skin(id));
        Ok(())
    }

    /// Lets go. One that has passed its `release_at` has gone already.
    pub fn remove_attachment(&mut self, id: AttachmentId) -> Result<()> {
        if !self.world().has_attachment(id) {
            return Err(stale("attachment"));
        }
        self.director.world.remove_attachment(id);
        Ok(())
    }
}
