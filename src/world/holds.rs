//! What holds the bodies, for a picture to show.

use glam::Vec3;

use super::attachment::Hold;
use super::body::Body;
use super::new::End;
use super::state::World;
use crate::solver::resident::Links;

/// A part that a pin or an attachment holds.
pub struct Held<'a> {
    body: &'a Body,
    /// Counted from the body's first.
    particles: &'a [u32],
    links: Option<&'a Links>,
    /// An attachment's other end.
    pub to: Option<End>,
    /// The time at which it lets go, s.
    pub release: Option<f64>,
}

impl Held<'_> {
    /// The places among the particles' marks of the points at which it is held. A rigid body's links have marks of
    /// their own, unless they lead to a soft body.
    pub fn marks(&self) -> impl ExactSizeIterator<Item = u32> {
        let (first, numbers) = match self.body.resident.is_rigid() {
            true => (0, self.links.filter(|links| links.is_hard).map_or(&[][..], |links| &links.ends.numbers)),
            false => (self.body.resident.points.start, self.particles),
        };
        numbers.iter().map(move |number| first + number)
    }

    /// The one of those that is nearest to its middle.
    pub fn middle_mark(&self) -> Option<u32> {
        let places = self.particles.iter().map(|&particle| self.body.cooked.start[particle as usize]);
        let middle = places.clone().sum::<Vec3>() / self.particles.len() as f32;
        let distances = places.map(|place| place.distance(middle));
        self.marks().zip(distances).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(mark, _)| mark)
    }
}

impl World {
    pub fn holds(&self) -> impl Iterator<Item = Held<'_>> {
        let pinned = |body, particles, links| Held { body, particles, links, to: None, release: None };
        let pins = self.bodies().flat_map(move |body| {
            body.pins.iter().map(move |pin| pinned(body, &pin.anchors.particles, pin.links.as_ref()))
        });
        // Those of flesh would only speckle the skin.
        let skinned = self
            .bodies()
            .filter(|body| !body.cooked.def.wear.jiggle)
            .filter_map(move |body| Some(pinned(body, &body.worn.as_ref()?.resident.held.particles, None)));
        // A hand's pin is shown at the particle nearest to it.
        let by_hand = self.hand.grips().filter(|grip| grip.is_pinned).map(move |grip| {
            pinned(&self.bodies[&grip.body], grip.anchors.particles.get(..1).unwrap_or_default(), grip.links())
        });
        let attachments = self.attachments.values().map(|attachment| {
            let (particles, links) = match &attachment.hold {
                Hold::Fast(anchors) => (&anchors.particles, None),
                Hold::Linked(links) => (&links.particles, Some(links)),
            };
            let body = &self.bodies[&attachment.body];
            Held { body, particles, links, to: Some(attachment.to), release: attachment.release }
        });
        pins.chain(skinned).chain(by_hand).chain(attachments)
    }
}
