//! What a user does to bodies while they run: grabbing, pinning, and leading with the cursor.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use crate::model::Model;
use crate::solver::shared::{self, Anchor};
use crate::solver::{Packed, Patch, SPARE_ANCHORS, first_holder};

/// A hand pulls with at most this acceleration of the whole body, m/s².
const STRENGTH: f64 = 60.0;
/// A hand takes this share of a body's size, and at least one spacing.
const GRIP: f32 = 0.12;
const MOST_GRIPPED: usize = SPARE_ANCHORS / 8;

/// Particles, with where each is relative to the point that was grabbed.
type Grip = Vec<(u32, DVec3)>;

#[derive(Default)]
pub struct Hand {
    /// Where the grabbed point is wanted.
    pub target: DVec3,
    pub cursor: Option<DVec3>,
    grip: Grip,
    /// The most acceleration of a gripped particle, m/s².
    pull: f32,
    /// Each pin that the hand made, and where.
    pins: Vec<(Grip, DVec3)>,
    /// Whether the grip is the last of those.
    pinned: bool,
    /// The bodies whose anchors have ever been changed.
    touched: Vec<usize>,
    /// `None` when they have to be made again.
    patches: Option<Vec<Patch>>,
}

impl Hand {
    /// Takes hold of the particles around `point`. `positions` are all of that body's.
    pub fn grab(&mut self, model: &Model, body: usize, positions: &[DVec3], point: DVec3) {
        let held = &model.bodies[body];
        let mut near: Grip = held.particles.clone().zip(positions.iter().map(|p| *p - point)).collect();
        near.sort_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
        // Nearness at rest keeps a fold of cloth from being taken along with the layer above it.
        let rest = |particle: u32| held.rest[(particle - held.particles.start) as usize];
        let middle = rest(near[0].0);
        let has_material = model.scene.bodies[body].has_material();
        let reach = if has_material { (GRIP * held.extent.max_element()).max(1.1 * held.spacing) } else { 0.0 };
        near.retain(|(particle, _)| rest(*particle).distance(middle) <= reach);
        near.truncate(MOST_GRIPPED);
        let mass: f64 =
            near.iter().map(|(particle, _)| f64::from(held.masses[(particle - held.particles.start) as usize])).sum();
        self.pull = (STRENGTH * held.mass / mass) as f32;
        self.pinned = false;
        if let Some(index) =
            self.pins.iter().position(|(pin, _)| pin.iter().any(|(particle, _)| *particle == near[0].0))
        {
            near = self.pins.remove(index).0;
            self.pinned = true;
        }
        self.touched.extend((!self.touched.contains(&body)).then_some(body));
        (self.grip, self.target, self.patches) = (near, point, None);
    }

    /// Lets go. A pinned grip stays where it was wanted.
    pub fn release(&mut self) {
        let grip = std::mem::take(&mut self.grip);
        if std::mem::take(&mut self.pinned) && !grip.is_empty() {
            self.pins.push((grip, self.target));
        }
        self.patches = None;
    }

    pub fn toggle_pin(&mut self) {
        self.pinned = !self.pinned;
    }

    /// The spare anchors, and the words of the particles that use them.
    pub fn patches(&mut self, model: &Model, packed: &Packed) -> Vec<Patch> {
        if self.touched.is_empty() {
            return Vec::new();
        }
        let make = || {
            let hand = first_holder(model) + model.holders.len() as u32;
            let anchor =
                |place: DVec3, mover| Anchor { place: place.as_vec3(), reach: self.pull, mover, kind: shared::GRAB };
            let pinned = self
                .pins
                .iter()
                .flat_map(|(pin, at)| pin.iter().map(move |&(i, offset)| (i, anchor(*at + offset, hand + 1))));
            let gripped = self.grip.iter().map(|&(i, offset)| (i, anchor(offset, hand)));
            // The scene's own pins stay as they are.
            let free = |(i, _): &(u32, Anchor)| packed.info[*i as usize] & shared::PINNED == 0;
            let held: BTreeMap<u32, Anchor> = gripped.chain(pinned).filter(free).take(SPARE_ANCHORS).collect();
            let mut info = packed.info.clone();
            for (number, (&i, anchor)) in (model.anchors.len() as u32 + 1..).zip(&held) {
                let mark = if anchor.mover > hand { shared::PINNED } else { 0 };
                info[i as usize] = info[i as usize] & !shared::ANCHOR_BITS | number | mark;
            }
            let anchors: Vec<Anchor> = held.into_values().collect();
            let spare = packed.at.anchors + (model.anchors.len() * size_of::<Anchor>() / 4) as u32;
            let words = self.touched.iter().map(|&body| {
                let range = &model.bodies[body].particles;
                (packed.at.info + range.start, Arc::new(info[range.start as usize..range.end as usize].to_vec()))
            });
            words.chain([(spare, Arc::new(bytemuck::cast_slice(&anchors).to_vec()))]).collect()
        };
        let patches = self.patches.take().unwrap_or_else(make);
        self.patches.insert(patches).clone()
    }
}
