//! What holds the bodies, for a picture to show.

use super::attachment::Hold;
use super::body::Body;
use super::new::End;
use super::state::World;
use crate::solver::resident::Links;

/// A part that a pin or an attachment holds.
pub struct Held {
    /// The places among the particles' marks of the points at which it is held, the one nearest its middle first.
    pub marks: Vec<u32>,
    /// An attachment's other end.
    pub to: Option<End>,
    /// The time at which it lets go, s.
    pub release: Option<f64>,
}

/// A rigid body's `links` have marks of their own, unless they lead to a soft body.
fn marks(body: &Body, particles: &[u32], links: Option<&Links>) -> Vec<u32> {
    if body.resident.is_rigid() {
        return links.filter(|links| links.is_hard).map_or_else(Vec::new, |links| links.ends.numbers.to_vec());
    }
    let start = |particle: u32| body.cooked.start[particle as usize];
    let middle = particles.iter().map(|&it| start(it)).sum::<glam::Vec3>() / particles.len() as f32;
    let nearest = particles.iter().min_by(|&&a, &&b| start(a).distance(middle).total_cmp(&start(b).distance(middle)));
    let others = particles.iter().filter(|&it| Some(it) != nearest);
    nearest.into_iter().chain(others).map(|particle| body.resident.points.start + particle).collect()
}

impl World {
    pub fn holds(&self) -> impl Iterator<Item = Held> {
        let pinned = |marks| Held { marks, to: None, release: None };
        let pins = self
            .bodies()
            .flat_map(|body| body.pins.iter().map(move |pin| marks(body, &pin.anchors.particles, pin.links.as_ref())));
        // A hand's pin is shown at the particle nearest to it.
        let by_hand = self.hand.grips().filter(|grip| grip.is_pinned).map(|grip| {
            marks(&self.bodies[&grip.body], grip.anchors.particles.get(..1).unwrap_or_default(), grip.links())
        });
        let attachments = self.attachments.values().map(|attachment| {
            let body = &self.bodies[&attachment.body];
            let marks = match &attachment.hold {
                Hold::Fast(anchors) => marks(body, &anchors.particles, None),
                Hold::Linked(links) => marks(body, &links.particles, Some(links)),
            };
            Held { marks, to: Some(attachment.to), release: attachment.release }
        });
        pins.chain(by_hand).map(pinned).chain(attachments)
    }
}
