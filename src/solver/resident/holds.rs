//! Anchors, which hold particles in a kinematic frame, and links, which join them to other points.

use std::sync::Arc;

use glam::{UVec3, Vec3};

use super::body::{ResidentBody, Wiring};
use super::points::Points;
use crate::cook::{Binding, CookedBody, Selection};
use crate::solver::memory::{Block, Memory};
use crate::solver::sections::{Pool, Section};
use crate::solver::shared::{self, Anchor, Capture, KinematicFrame, Link, NONE};

const LINK_WORDS: u32 = (size_of::<Link>() / 4) as u32;
const BINDING_WORDS: u32 = (size_of::<shared::Binding>() / 4) as u32;
/// Keeps a spring with no stiffness from being taken for a rigid link, N/m.
const MIN_STIFFNESS: f32 = 1e-20;
/// Stands for never, s.
const NEVER: f64 = 1e30;

#[derive(Clone, Default)]
pub struct Anchors {
    pub block: Block,
    /// Counted from the body's first.
    pub particles: Arc<[u32]>,
}

impl Anchors {
    pub fn new(memory: &mut Memory, held: impl Iterator<Item = (u32, Anchor)>) -> Self {
        let (particles, anchors): (Vec<u32>, Vec<Anchor>) = held.unzip();
        Self { block: memory.store(Section::Anchors, &anchors), particles: particles.into() }
    }

    /// Each particle with the number of its anchor.
    pub fn numbered(&self) -> impl Iterator<Item = (u32, u32)> {
        self.particles.iter().copied().zip(self.block.start..=u32::MAX)
    }

    pub fn wire(&self, pins: bool, wiring: &mut Wiring) {
        wiring.anchors.extend(self.numbered().map(|(particle, anchor)| (particle, anchor, pins)));
    }
}

fn capture_in(body: &ResidentBody, frame: &KinematicFrame, particle: u32) -> Capture {
    Capture {
        rotation: frame.rotation,
        base: frame.base,
        position: frame.position,
        particle: body.record.first.wrapping_add(particle),
        body: body.slot.start,
        other_body: NONE,
        link: NONE,
        is_rigid: body.is_rigid().into(),
        ..Capture::default()
    }
}

/// Has the GPU set the anchors' places to where their particles are in `frame`.
pub fn capture_anchors(memory: &mut Memory, anchors: &Anchors, body: &ResidentBody, frame: &KinematicFrame) {
    let captures = anchors.numbered().map(|(particle, end)| Capture { end, ..capture_in(body, frame, particle) });
    memory.capture(captures.collect(), Vec::new());
}

/// The constants of each of an attachment's links.
#[derive(Default)]
pub struct Joint {
    /// N/m; `None` is rigid.
    pub stiffness: Option<f32>,
    pub damping: f32,
    pub release: Option<f64>,
    /// The hand's, N.
    pub max_force: Option<f32>,
    /// A pin's first anchor, whose reactions the links report one after another.
    pub reactions: Option<u32>,
    /// Of a seam: the gap that it leaves, m, and the fastest that it closes, m/s.
    pub gap: f32,
    pub closing_speed: Option<f32>,
}

/// Where an attachment's links start.
pub enum NearEnd<'a> {
    Particles(&'a [u32]),
    /// On a rigid body, along its principal axes: a place for each link, and the middle of the part.
    Rigid {
        places: Vec<Vec3>,
        middle: Vec3,
    },
}

impl<'a> NearEnd<'a> {
    pub fn of(part: &'a Selection, body: &CookedBody) -> Self {
        if body.rigid().is_none() {
            return Self::Particles(&part.particles);
        }
        let places = part.points.iter().map(|&point| body.place_of(point)).collect();
        Self::Rigid { places, middle: body.place_of(part.center) }
    }
}

/// Where an attachment's links lead.
pub enum FarEnd<'a> {
    /// To these places in a kinematic frame, at these distances.
    Kinematic {
        slot: u32,
        places: Vec<Vec3>,
        lengths: Vec<f32>,
    },
    Body(&'a ResidentBody, Vec<Binding>),
    /// To wherever the particles are now in a kinematic frame. If the middle of the `witnesses` is further
    /// than `reach` from its origin, they hang from there instead.
    CapturedKinematic {
        slot: u32,
        frame: KinematicFrame,
        witnesses: [u32; 2],
        reach: f32,
    },
    /// To wherever they are now in another body.
    CapturedBody(&'a ResidentBody),
}

#[derive(Clone)]
pub struct Links {
    pub ends: Points,
    /// The slots of its bodies, if it joins two.
    pub joint: Option<[u32; 2]>,
    pub particles: Arc<[u32]>,
    /// Whether there is no soft body at either end.
    pub is_hard: bool,
    records: Block,
    warm_starts: Block,
    is_captured_in_body: bool,
}

impl Links {
    pub fn new(memory: &mut Memory, body: &ResidentBody, near: &NearEnd, joint: &Joint, far: &FarEnd) -> Self {
        (memory.features.links, memory.features.contact) = (true, true);
        let (particles, places, middle) = match near {
            NearEnd::Particles(particles) => (particles.to_vec(), &[][..], Vec3::ZERO),
            NearEnd::Rigid { places, middle } => (vec![0; places.len()], places.as_slice(), *middle),
        };
        let (particles, place) = (particles.as_slice(), |k: u32| places.get(k as usize).copied().unwrap_or_default());
        let count = particles.len();
        let (ends, kinematic, other_body) = match far {
            FarEnd::Kinematic { slot, places, .. } => (Points::on_kinematic(memory, *slot, places), *slot, NONE),
            FarEnd::CapturedKinematic { slot, .. } => {
                (Points::on_kinematic(memory, *slot, &vec![Vec3::ZERO; count]), *slot, NONE)
            }
            FarEnd::Body(other, bindings) => {
                (Points::on_body(memory, other, bindings, true, |_| Vec3::ZERO), 0, other.slot.start)
            }
            FarEnd::CapturedBody(other) => (Points::unbound(memory, count), 0, other.slot.start),
        };
        let is_captured_in_body = matches!(far, FarEnd::CapturedBody(_));
        let warm_starts = memory.take(Pool::WarmStarts, count);
        let binding_of = |k: u32| ends.bindings.start.wrapping_add(k * BINDING_WORDS);
        let link = |(k, &particle): (u32, &u32)| Link {
            point: body.record.first.wrapping_add(particle),
            other_point: ends.numbers[k as usize],
            body: body.slot.start,
            other_body,
            kinematic,
            rest_length: if let FarEnd::Kinematic { lengths, .. } = far { lengths[k as usize] } else { joint.gap },
            stiffness: joint.stiffness.map_or(0.0, |stiffness| stiffness.max(MIN_STIFFNESS)),
            damping: joint.damping,
            release: joint.release.unwrap_or(NEVER) as f32,
            memory: warm_starts.start.wrapping_add(k),
            captured: if is_captured_in_body { binding_of(k) } else { NONE },
            reaction: joint.reactions.map_or(NONE, |first| first.wrapping_add(k)),
            place: place(k),
            max_force: joint.max_force.unwrap_or(0.0),
            unused: UVec3::ZERO,
            closing_speed: joint.closing_speed.unwrap_or(f32::MAX),
        };
        let records = memory.store(Section::Words, &(0..).zip(particles).map(link).collect::<Vec<_>>());

        let captures = |frame: &KinematicFrame, change: &dyn Fn(Capture) -> Capture| {
            let capture = |(k, &particle): (u32, &u32)| {
                let link = records.start.wrapping_add(k * LINK_WORDS);
                change(Capture {
                    link,
                    end: binding_of(k),
                    place: place(k),
                    middle,
                    ..capture_in(body, frame, particle)
                })
            };
            (0..).zip(particles).map(capture).collect()
        };
        match *far {
            FarEnd::CapturedKinematic { ref frame, witnesses, reach, .. } => {
                let [witness, other_witness] = witnesses.map(|particle| body.record.first.wrapping_add(particle));
                memory.capture(
                    captures(frame, &|capture| Capture { witness, other_witness, reach, ..capture }),
                    Vec::new(),
                );
            }
            FarEnd::CapturedBody(other) => {
                let sites = other.cooked.shape.structure.sites(&other.cooked.particles());
                let captures = captures(&KinematicFrame::default(), &|capture| Capture { other_body, ..capture });
                memory.capture(captures, sites.into_iter().map(|site| other.pack(site)).collect());
            }
            FarEnd::Kinematic { .. } | FarEnd::Body(..) => {}
        }
        let joint = (other_body != NONE).then_some([body.slot.start, other_body]);
        let is_far_end_soft = matches!(far, FarEnd::Body(other, _) | FarEnd::CapturedBody(other) if !other.is_rigid());
        let is_hard = body.is_rigid() && !is_far_end_soft;
        Self { ends, joint, particles: particles.into(), is_hard, records, warm_starts, is_captured_in_body }
    }

    /// Where each link lies in `topology`.
    pub fn words(&self) -> impl Iterator<Item = u32> {
        (0..self.particles.len() as u32).map(|k| self.records.start + k * LINK_WORDS)
    }

    /// For the body that is held.
    pub fn wire(&self, wiring: &mut Wiring) {
        wiring.has_links = true;
        wiring.pushed.extend_from_slice(&self.particles);
    }

    /// For the body at the far end.
    pub fn wire_far_end(&self, other: &ResidentBody, wiring: &mut Wiring) {
        wiring.has_links = true;
        self.ends.wire(other, true, wiring);
        if self.is_captured_in_body {
            wiring.pushed.extend(0..other.record.count);
        }
    }

    /// For a body that has been remade, and whose particles lie elsewhere now. What the GPU has captured stays.
    pub fn follow(&self, memory: &mut Memory, body: &ResidentBody) {
        const { assert!(std::mem::offset_of!(Link, point) == 0) };
        for (k, particle) in (0..).zip(self.particles.iter()) {
            memory.write_at(Section::Words, self.records, k * LINK_WORDS, &[body.record.first + particle]);
        }
    }

    /// Forgets the last impulses.
    pub fn renew(&self, memory: &mut Memory) {
        memory.clear(Section::WarmStarts, self.warm_starts);
    }

    pub fn free(&self, memory: &mut Memory) {
        self.ends.free(memory);
        memory.free(self.records);
        memory.free(self.warm_starts);
    }
}
