//! What holds the bodies, for a picture to show.

use super::attachment::Hold;
use super::body::Body;
use super::new::End;
use super::state::World;

/// A part that a pin or an attachment holds.
pub struct Held<'a> {
    pub body: &'a Body,
    /// Counted from the body's first.
    pub particles: &'a [u32],
    /// An attachment's other end.
    pub to: Option<End>,
    /// The time at which it lets go, s.
    pub release: Option<f64>,
}

impl World {
    pub fn holds(&self) -> impl Iterator<Item = Held<'_>> {
        let pins = self.bodies().flat_map(|body| {
            body.pins.iter().map(move |pin| Held { body, particles: &pin.anchors.particles, to: None, release: None })
        });
        let attachments = self.attachments.values().map(|attachment| {
            let particles = match &attachment.hold {
                Hold::Fast(anchors) => &anchors.particles,
                Hold::Linked(links) => &links.particles,
            };
            let body = &self.bodies[&attachment.body];
            Held { body, particles, to: Some(attachment.to), release: attachment.release }
        });
        // A hand's pin is shown at the particle nearest to it.
        let by_hand = self.hand.pins.iter().chain(&self.hand.grip).filter(|grip| grip.is_pinned).map(|grip| Held {
            body: &self.bodies[&grip.body],
            particles: &grip.anchors.particles[..1],
            to: None,
            release: None,
        });
        pins.chain(by_hand).chain(attachments)
    }
}
