//! What a world needs when its scene is edited while it runs.

use std::mem::take;
use std::sync::Arc;

use super::new::{End, Thing};
use super::state::World;
use crate::cook::{CookedBody, CookedCollider};
use crate::def::{AttachmentId, BodyId, ColliderId, SkinId};

impl Thing {
    /// With the id that `new` makes of its own.
    pub fn renumbered(self, new: impl Fn(u64) -> u64) -> Self {
        match self {
            Self::Body(id) => Self::Body(BodyId(new(id.0))),
            Self::Skin(id) => Self::Skin(SkinId(new(id.0))),
            Self::Collider(id) => Self::Collider(ColliderId(new(id.0))),
        }
    }
}

impl World {
    /// Gives everything the id that `new` makes of its own. The buffers know only slots, so nothing moves in them.
    pub fn renumber(&mut self, new: impl Fn(u64) -> u64) {
        let mut ids = self.surfaces.keys().map(|thing| thing.number()).chain(self.attachments.keys().map(|id| id.0));
        if ids.all(|id| new(id) == id) {
            return;
        }
        for mut body in take(&mut self.bodies).into_values() {
            body.id.0 = new(body.id.0);
            body.worn.iter_mut().for_each(|worn| worn.wearer.0 = new(worn.wearer.0));
            self.bodies.insert(body.id, body);
        }
        for mut skin in take(&mut self.skins).into_values() {
            skin.id.0 = new(skin.id.0);
            skin.body.0 = new(skin.body.0);
            self.skins.insert(skin.id, skin);
        }
        for mut collider in take(&mut self.colliders).into_values() {
            collider.id.0 = new(collider.id.0);
            collider.parent = collider.parent.map(|parent| ColliderId(new(parent.0)));
            self.colliders.insert(collider.id, collider);
        }
        for (id, mut attachment) in take(&mut self.attachments) {
            attachment.body.0 = new(attachment.body.0);
            if let End::Body(BodyId(other)) | End::Collider(ColliderId(other)) = &mut attachment.to {
                *other = new(*other);
            }
            self.attachments.insert(AttachmentId(new(id.0)), attachment);
        }
        self.surfaces = take(&mut self.surfaces).into_iter().map(|(thing, it)| (thing.renumbered(&new), it)).collect();
        self.unwired = self.unwired.iter().map(|id| BodyId(new(id.0))).collect();
        self.hand.pins.iter_mut().chain(&mut self.hand.grip).for_each(|grip| grip.body.0 = new(grip.body.0));
        self.note_change();
    }

    /// `cooked` differs from what the body has in no more than its look and friction.
    pub fn restyle_body(&mut self, id: BodyId, cooked: &Arc<CookedBody>) {
        if let Some(body) = self.bodies.get_mut(&id).filter(|body| !Arc::ptr_eq(&body.cooked, cooked)) {
            if body.scar.is_none() {
                body.cooked = cooked.clone();
            } else {
                // It stays torn.
                Arc::make_mut(&mut body.cooked).def = cooked.def.clone();
            }
            self.restyle(Thing::Body(id), cooked.def.contact.friction);
        }
    }

    /// The same for a collider.
    pub fn restyle_collider(&mut self, id: ColliderId, cooked: &Arc<CookedCollider>) {
        if let Some(collider) = self.colliders.get_mut(&id).filter(|it| !Arc::ptr_eq(&it.cooked, cooked)) {
            collider.cooked = cooked.clone();
            self.restyle(Thing::Collider(id), cooked.def.contact.friction);
        }
    }

    fn restyle(&mut self, thing: Thing, friction: f64) {
        if let Some(surface) = self.surfaces.get_mut(&thing).filter(|it| it.record.friction != friction as f32) {
            surface.record.friction = friction as f32;
            // Wakes everything, since what was held by friction may now slide.
            self.last_frame = None;
        }
        self.note_change();
    }
}
