//! Adding, removing, moving and setting things between frames. Whatever names a thing that is not
//! there does nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::attachment::{Attachment, Hold, Holder};
use super::body::{Body, Skin};
use super::collider::Collider;
use super::kinematic::When;
use super::new::{End, NewAttachment, NewBody, NewCollider, NewSkin, Thing};
use super::nudge::Nudge;
use super::state::{Setting, World};
use crate::Result;
use crate::cook::CookedCollider;
use crate::def::{AttachmentId, BodyId, BodySetting, ColliderId};

/// The walls' ids are beyond any that is counted up to, so that they are listed last.
const FIRST_WALL: u64 = u64::MAX - 6;

impl World {
    /// Makes a change that adds things, or after an error leaves the world as it was.
    pub fn change(&mut self, apply: impl FnOnce(&mut Self)) -> Result<()> {
        let mut changed = self.clone();
        apply(&mut changed);
        changed.install()?;
        *self = changed;
        Ok(())
    }

    pub(super) fn note_change(&mut self) {
        self.version += 1;
        self.is_unlisted = true;
    }

    /// This and the other ways to add belong within a [`Self::change`].
    pub fn add_body(&mut self, new: NewBody) {
        let (id, wearer) = (new.id, new.wearer);
        if wearer.is_some_and(|wearer| self.character(wearer).is_none()) {
            return;
        }
        self.unwired.insert(id);
        self.bodies.insert(id, Body::new(&mut self.memory, &mut self.shared, new));
        self.put_on(id);
        self.note_change();
    }

    pub fn add_skin(&mut self, new: NewSkin) {
        let Some(body) = self.bodies.get(&new.body) else { return };
        self.skins.insert(new.id, Skin::new(&mut self.memory, &mut self.shared, new, body));
        self.note_change();
    }

    /// A parent may be among them, before or after its child.
    pub fn add_colliders(&mut self, all: impl IntoIterator<Item = NewCollider>) {
        for new in all {
            self.colliders.insert(new.id, Collider::new(&mut self.memory, &mut self.shared, new, self.time));
            self.has_new_colliders = true;
            self.note_change();
        }
        self.remove_orphans();
    }

    pub fn add_walls(&mut self) {
        let wall = |(cooked, id): (CookedCollider, u64)| {
            NewCollider::new(ColliderId(id), cooked.def.name.clone(), Arc::new(cooked))
        };
        self.add_colliders(CookedCollider::walls(&self.def).into_iter().zip(FIRST_WALL..).map(wall));
    }

    pub fn add_attachment(&mut self, new: &NewAttachment) {
        let holder = match new.to {
            End::Body(other) => self.bodies.get(&other).map(Holder::Body),
            End::Collider(id) if !self.has(Thing::Collider(id)) => None,
            End::Collider(id) => {
                Some(Holder::Frame(self.colliders[&id].mount(self.collider_pose(id, When::Now), new.bone, When::Now)))
            }
            End::Point(point) => Some(Holder::Frame(DAffine3::from_translation(point))),
        };
        let (Some(body), Some(holder)) = (self.bodies.get(&new.body), holder) else { return };
        let attachment = Attachment::new(&mut self.memory, new, body, holder);
        self.unwire_ends(&attachment);
        self.attachments.insert(new.id, attachment);
        self.drop_tethers(new.body);
    }

    fn unwire_ends(&mut self, attachment: &Attachment) {
        self.unwired.insert(attachment.body);
        if let End::Body(other) = attachment.to {
            self.unwired.insert(other);
        }
    }

    fn drop_tethers(&mut self, id: BodyId) {
        if self.bodies.get_mut(&id).is_some_and(|body| body.drop_tethers(&mut self.memory)) {
            self.unwired.insert(id);
        }
    }

    /// With all that rides on it, holds it or is worn by it.
    pub fn remove(&mut self, thing: Thing) {
        if self.has(thing) {
            self.remove_alone(thing);
            self.remove_orphans();
        }
    }

    fn remove_alone(&mut self, thing: Thing) {
        match thing {
            Thing::Body(id) => {
                self.free_from_hand(id);
                self.bodies.remove(&id).into_iter().for_each(|body| body.free(&mut self.memory, &mut self.shared));
            }
            Thing::Skin(id) => self.skins.remove(&id).into_iter().for_each(|skin| {
                self.unwired.insert(skin.body);
                skin.free(&mut self.memory, &mut self.shared);
            }),
            Thing::Collider(id) => {
                self.last_frame = None;
                self.colliders.remove(&id).into_iter().for_each(|it| it.free(&mut self.memory, &mut self.shared));
            }
        }
        self.surfaces.remove(&thing).into_iter().for_each(|surface| surface.free(&mut self.memory));
        self.note_change();
    }

    fn remove_orphans(&mut self) {
        let is_bare = |body: &&Body| body.wearer().is_some_and(|wearer| !self.has(Thing::Collider(wearer)));
        let unworn: Vec<Thing> = self.bodies().filter(is_bare).map(|body| Thing::Body(body.id)).collect();
        unworn.into_iter().for_each(|body| self.remove_alone(body));
        let skins = self.skins.values().filter(|skin| !self.has(Thing::Body(skin.body))).map(|it| Thing::Skin(it.id));
        let are_orphans = self.down_the_chains(|collider, above| above.unwrap_or(collider.parent.is_some()));
        let orphans: Vec<Thing> = skins.chain(chosen(are_orphans)).collect();
        orphans.into_iter().for_each(|orphan| self.remove_alone(orphan));
        self.remove_attachments(|world, _, attachment| {
            let has_end = match attachment.to {
                End::Body(other) => world.has(Thing::Body(other)),
                End::Collider(collider) => world.has(Thing::Collider(collider)),
                End::Point(_) => true,
            };
            !(has_end && world.has(Thing::Body(attachment.body)))
        });
    }

    pub fn remove_attachment(&mut self, id: AttachmentId) {
        self.remove_attachments(|_, other, _| other == id);
    }

    pub(super) fn remove_attachments(&mut self, goes: impl Fn(&Self, AttachmentId, &Attachment) -> bool) {
        let going: Vec<AttachmentId> =
            self.attachments.iter().filter(|(id, it)| goes(self, **id, it)).map(|(id, _)| *id).collect();
        for id in going {
            if let Some(attachment) = self.attachments.remove(&id) {
                attachment.free(&mut self.memory);
                self.unwire_ends(&attachment);
            }
        }
    }

    /// The value is reached by the end of the next frame.
    pub fn set(&mut self, setting: Setting, value: DVec3) {
        match setting {
            Setting::Body(id, setting) => {
                self.bodies.get_mut(&id).into_iter().for_each(|body| body.set(setting, value));
                if matches!(setting, BodySetting::Pin(..)) {
                    self.drop_tethers(id);
                }
            }
            Setting::Collider(id, setting) => {
                self.colliders.get_mut(&id).into_iter().for_each(|collider| collider.posed.set(setting, value));
            }
        }
    }

    /// Makes things take the values that were [`set`](Self::set) at once, with no speed.
    pub fn arrive(&mut self, things: &BTreeSet<Thing>) {
        for thing in things {
            match thing {
                Thing::Body(id) => self.bodies.get_mut(id).into_iter().for_each(|body| {
                    body.material.arrive(&body.cooked);
                    body.pins.iter_mut().for_each(|pin| pin.posed.arrive());
                }),
                Thing::Collider(id) => {
                    self.colliders.get_mut(id).into_iter().for_each(Collider::jump);
                    if self.character(*id).is_some() {
                        self.follow_jump(*id);
                    }
                }
                Thing::Skin(_) => {}
            }
        }
        let have_jumped =
            self.down_the_chains(|it, above| above == Some(true) || things.contains(&Thing::Collider(it.id)));
        let jumped: Vec<Thing> = chosen(have_jumped).collect();
        if !jumped.is_empty() {
            self.has_new_colliders = true;
            self.renew(jumped);
        }
    }

    /// Puts a body down somewhere else, in its rest shape and still. Its attachments keep hold.
    pub fn teleport(&mut self, id: BodyId, transform: DAffine3) {
        let Some(body) = self.bodies.get_mut(&id) else { return };
        body.place(&mut self.memory, transform);
        self.forget_contacts(id);
    }

    /// For a body that has jumped. The hand lets go of it too.
    pub(super) fn forget_contacts(&mut self, id: BodyId) {
        self.free_from_hand(id);
        self.renew(self.visibles().filter(|visible| visible.body.id == id).map(|visible| visible.thing).collect());
        for attachment in self.attachments.values().filter(|it| it.body == id || it.to == End::Body(id)) {
            if let Hold::Linked(links) = &attachment.hold {
                links.renew(&mut self.memory);
            }
        }
    }

    /// Makes these surfaces forget what they touched.
    fn renew(&mut self, things: Vec<Thing>) {
        for thing in things {
            self.surfaces.get_mut(&thing).into_iter().for_each(|it| it.renew(&mut self.memory, self.frames + 1));
        }
        self.is_unlisted = true;
    }

    /// From the next frame on. Sleeping bodies have to be roused for theirs to be found, which a new list does.
    pub fn measure_forces(&mut self, is_wanted: bool) {
        self.is_unlisted |= is_wanted && !self.measures_forces;
        self.memory.features.forces |= is_wanted;
        self.measures_forces = is_wanted;
    }

    /// Changes what is to be done to a body's velocity before the next frame.
    pub fn nudge(&mut self, id: BodyId, change: impl FnOnce(&mut Nudge)) {
        if let Some(body) = self.bodies.get_mut(&id) {
            change(&mut body.nudge);
        }
    }
}

fn chosen(colliders: BTreeMap<ColliderId, bool>) -> impl Iterator<Item = Thing> {
    colliders.into_iter().filter(|(_, is_chosen)| *is_chosen).map(|(id, _)| Thing::Collider(id))
}
