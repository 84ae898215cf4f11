//! Joins the copies that a scene's attachments and seams name.

use super::contents::CookedScene;
use super::planned::{Planned, copies, copies_of, first_of, frame_of};
use crate::Result;
use crate::def::{AttachmentId, BodyId, Fault, To, check};
use crate::scene::entry::{Life, Picked, Variation};
use crate::world::{End, NewAttachment};

impl CookedScene {
    /// An attachment of a repeated body holds each copy; to the same body, it joins each to the next.
    pub(super) fn cook_attachment(&mut self, entry: usize) -> Result<()> {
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
}
