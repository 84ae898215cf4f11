//! What follows in a scene from a body's being worn.

use super::contents::Scene;
use super::entry::{Entry, Picked};
use crate::def::{BodyDef, Checked, Fault, require};

impl Scene {
    /// The character that wears a body, or the copies of one.
    pub(super) fn wearer_of(&self, body: &BodyDef) -> Option<Picked> {
        let picked = self.pick_collider(body.wear.worn_by.as_ref()?.name())?;
        self.colliders[picked.entry].character.is_some().then_some(picked)
    }

    /// The tables of the bodies that the collider at `entry` wears.
    #[cfg(feature = "viewer")]
    pub(super) fn worn_by(&self, entry: usize) -> Vec<usize> {
        let is_worn = |body: &usize| self.wearer_of(&self.bodies[*body]).is_some_and(|it| it.entry == entry);
        (0..self.bodies.len()).filter(is_worn).collect()
    }

    /// Repeats each worn body with its character, and hides the parts of that which it stands in for.
    pub(super) fn dress(&mut self) {
        for entry in 0..self.bodies.len() {
            let Some(picked) = self.wearer_of(&self.bodies[entry]).filter(|it| it.is_whole) else { continue };
            let (body, wearer) = (&mut self.bodies[entry], &mut self.colliders[picked.entry]);
            body.presence.repeat.clone_from(&wearer.presence.repeat);
            if body.placement.shape == wearer.placement.shape && !body.wear.jiggle {
                let parts = body.placement.parts.iter().flatten().cloned();
                wearer.def.character.iter_mut().for_each(|character| character.hide.extend(parts.clone()));
            }
        }
    }

    /// For the body at `entry`.
    pub(super) fn check_wearer(&self, entry: usize) -> Checked {
        let body: &Entry<BodyDef> = &self.bodies[entry];
        let Some(name) = body.wear.worn_by.as_ref().map(|wearer| wearer.name()) else { return Ok(()) };
        if self.wearer_of(body).is_none() {
            let characters = self.colliders.iter().filter(|it| it.character.is_some());
            return Err(Fault::unknown("worn_by", "character", name, characters.map(|it| it.name.as_str())));
        }
        let is_repeated = self.source.tree()["body"][entry].get("repeat").is_some();
        require(!is_repeated, "repeat", "a worn body is repeated with its character; move this there")
    }
}
