//! What hangs from each of a scene's bodies by attachments.

use std::collections::{BTreeMap, BTreeSet};

use crate::cook::Support;
use crate::def::BodyId;
use crate::world::{End, NewAttachment, NewBody};

pub struct Load {
    /// kg.
    pub mass: f64,
    /// How the body that bears it is held.
    pub support: Support,
}

/// For each body that is joined to another, and that pins, a point or a collider hold. Loose bodies that are
/// joined to each other make one load, which the held ones that they are joined to share equally.
pub fn hanging_loads<'a>(
    bodies: impl Iterator<Item = &'a NewBody>,
    attachments: impl Iterator<Item = &'a NewAttachment>,
) -> BTreeMap<BodyId, Load> {
    let mut joined = BTreeMap::<BodyId, Vec<BodyId>>::new();
    let mut held = BTreeMap::<BodyId, Vec<u32>>::new();
    for attachment in attachments {
        if let End::Body(other) = attachment.to {
            joined.entry(attachment.body).or_default().push(other);
            joined.entry(other).or_default().push(attachment.body);
        } else {
            held.entry(attachment.body).or_default().extend(&attachment.part.particles);
        }
    }
    let (mut loads, mut loose) = (BTreeMap::new(), BTreeMap::new());
    for body in bodies.filter(|body| joined.contains_key(&body.id)) {
        match body.cooked.support(held.remove(&body.id).into_iter().flatten()) {
            Support::Free => _ = loose.insert(body.id, body.cooked.shape.mass),
            support => _ = loads.insert(body.id, Load { mass: 0.0, support }),
        }
    }
    while let Some((first, mut mass)) = loose.pop_first() {
        let (mut pending, mut bearers) = (vec![first], BTreeSet::new());
        while let Some(id) = pending.pop() {
            for other in joined.get(&id).into_iter().flatten() {
                if let Some(more) = loose.remove(other) {
                    mass += more;
                    pending.push(*other);
                }
                bearers.extend(loads.contains_key(other).then_some(*other));
            }
        }
        for bearer in &bearers {
            loads.entry(*bearer).and_modify(|load| load.mass += mass / bearers.len() as f64);
        }
    }
    loads
}
