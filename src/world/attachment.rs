//! An attachment in the world. It holds its part where that is when it is made: the CPU knows that
//! of a body that has just been placed, and asks the GPU to capture it of one that is running.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::body::{Body, stitch};
use super::kinematic::Motion;
use super::new::{End, NewAttachment, NewBody};
use crate::cook::{Binding, CookedBody, Selection, Start};
use crate::def::BodyId;
use crate::solver::resident::{Anchors, FarEnd, Joint, Links, NearEnd, capture_anchors};
use crate::solver::shared::{Anchor, PIN};
use crate::solver::{Block, Memory, Pool};

/// A point within this share of the spacing of a single particle is on it, and holds it in place.
const MIN_PART_SIZE: f64 = 0.1;

#[derive(Clone)]
pub struct Attachment {
    pub name: Option<String>,
    pub body: BodyId,
    pub to: End,
    pub bone: Option<usize>,
    /// The time at which it lets go, s.
    pub release: Option<f64>,
    pub collides: bool,
    /// Of a collider or a point.
    pub kinematic: Option<Block>,
    pub hold: Hold,
    /// To another body: what it was made from, and where it is embedded there, unless only the GPU knows.
    between: Option<Arc<(NewAttachment, Option<Vec<Binding>>)>>,
}

#[derive(Clone)]
pub enum Hold {
    /// Rigid, to something that the body cannot move.
    Fast(Anchors),
    Linked(Links),
}

/// The other end, as it is now.
pub enum Holder<'a> {
    Body(&'a Body),
    Frame(DAffine3),
}

/// Where a part's particles are in the world, or on a rigid body its points.
fn positions(part: &Selection, start: &Start) -> Vec<DVec3> {
    if part.points.is_empty() {
        return part.particles.iter().map(|&i| start.origin + start.positions[i as usize].as_dvec3()).collect();
    }
    part.points.iter().map(|point| start.origin + start.shift.transform_point3(point.as_dvec3())).collect()
}

/// How far `points` reach from `middle`, m.
fn size_of_part(body: &CookedBody, points: &[DVec3], middle: DVec3) -> f64 {
    points.iter().map(|p| p.distance(middle)).fold(MIN_PART_SIZE * f64::from(body.shape.spacing), f64::max)
}

impl NewAttachment {
    /// A point away from the part hangs it like a pendulum. One within it holds it in place.
    fn hangs(&self, body: &CookedBody, start: &Start) -> bool {
        let middle = start.origin + start.shift.transform_point3(self.part.center.as_dvec3());
        matches!(self.to, End::Point(point) if point.distance(middle) > size_of_part(body, &positions(&self.part, start), middle))
    }

    /// The same, but a joint that does not give takes a rigid body by points that are far enough apart. Where it might
    /// hang, or is embedded in a soft body, it matters where they are.
    fn with_leverage(&self, body: &Body, holder: &Holder, may_hang: bool) -> Self {
        let keeps_points = match holder {
            Holder::Body(other) => other.cooked.rigid().is_none(),
            Holder::Frame(_) => may_hang,
        };
        let part = if self.stiffness.is_some() || keeps_points {
            self.part.clone()
        } else {
            body.cooked.with_leverage(&self.part)
        };
        Self { part, ..self.clone() }
    }

    /// Whether it would hold its part of a body that has just come fast, and for good.
    pub fn clamps(&self, body: &NewBody) -> bool {
        let is_rigid = self.stiffness.is_none() && self.release.is_none() && !matches!(self.to, End::Body(_));
        is_rigid && !self.hangs(&body.cooked, &body.cooked.start(body.transform))
    }
}

impl Attachment {
    pub fn new(memory: &mut Memory, new: &NewAttachment, body: &Body, holder: Holder) -> Self {
        // Of a body that is running, only the GPU can tell.
        let may_hang =
            body.start.as_ref().map_or(matches!(new.to, End::Point(_)), |start| new.hangs(&body.cooked, start));
        let new = &new.with_leverage(body, &holder, may_hang);
        let mut between = None;
        let (kinematic, hold) = match holder {
            Holder::Body(other) => {
                let far = new.partners.clone().or_else(|| in_body(&new.part, body, other));
                between = Some(Arc::new((new.clone(), far.clone())));
                (None, link_bodies(memory, new, body, other, far))
            }
            Holder::Frame(pose) => {
                let slot = memory.take(Pool::Kinematics, 1);
                let hold = match &body.start {
                    Some(start) => hold_placed(memory, new, body, start, slot.start, pose, may_hang),
                    None => hold_running(memory, new, body, slot.start, pose, may_hang),
                };
                (Some(slot), hold)
            }
        };
        Self {
            name: new.name.clone(),
            body: new.body,
            to: new.to,
            bone: new.bone,
            release: new.release,
            collides: new.collides,
            kinematic,
            hold,
            between,
        }
    }

    /// For one whose far end is in a body that has been cooked again. `rebind` says what has become of a point there.
    pub fn embed_again(&mut self, memory: &mut Memory, body: &Body, other: &Body, rebind: impl Fn(Binding) -> Binding) {
        let Some((new, far)) = self.between.as_deref() else { return };
        let far: Option<Vec<Binding>> = far.as_ref().map(|far| far.iter().copied().map(rebind).collect());
        self.free(memory);
        self.hold = link_bodies(memory, new, body, other, far.clone());
        self.between = Some(Arc::new((new.clone(), far)));
    }

    pub fn free(&self, memory: &mut Memory) {
        self.kinematic.into_iter().for_each(|block| memory.free(block));
        match &self.hold {
            Hold::Fast(anchors) => memory.free(anchors.block),
            Hold::Linked(links) => links.free(memory),
        }
    }
}

/// With no `far` bindings, the GPU finds out where the part is in the `other`.
fn link_bodies(memory: &mut Memory, new: &NewAttachment, body: &Body, other: &Body, far: Option<Vec<Binding>>) -> Hold {
    let far = far.map_or(FarEnd::CapturedBody(&other.resident), |bindings| FarEnd::Body(&other.resident, bindings));
    if new.partners.is_none() {
        return link(memory, new, body, &far);
    }
    // Contact would fight a seam that came any nearer.
    let gap = body.cooked.surface.collision.radius + other.cooked.surface.collision.radius;
    let joint = Joint { release: new.release, ..stitch(&body.cooked, gap) };
    Hold::Linked(Links::new(memory, &body.resident, &NearEnd::Particles(&new.part.particles), &joint, &far))
}

fn link(memory: &mut Memory, new: &NewAttachment, body: &Body, far: &FarEnd) -> Hold {
    let share = (new.part.particles.len().max(new.part.points.len()) as f64).recip();
    let stiffness = new.stiffness.map(|stiffness| (stiffness * share) as f32);
    let joint = Joint { stiffness, damping: (new.damping * share) as f32, release: new.release, ..Joint::default() };
    Hold::Linked(Links::new(memory, &body.resident, &NearEnd::of(&new.part, &body.cooked), &joint, far))
}

fn anchor(memory: &mut Memory, part: &Selection, kinematic: u32, places: impl IntoIterator<Item = Vec3>) -> Anchors {
    let anchors = places.into_iter().map(|place| Anchor { place, reach: 0.0, kinematic, kind: PIN });
    Anchors::new(memory, part.particles.iter().copied().zip(anchors))
}

/// `None` if either is running.
fn in_body(part: &Selection, body: &Body, other: &Body) -> Option<Vec<Binding>> {
    let (start, others) = (body.start.as_ref()?, other.start.as_ref()?);
    let back = others.shift.inverse();
    let points: Vec<Vec3> =
        positions(part, start).iter().map(|p| back.transform_point3(*p - others.origin).as_vec3()).collect();
    Some(other.cooked.bind(None, &points, others.shift.matrix3.as_mat3()))
}

fn hold_placed(
    memory: &mut Memory,
    new: &NewAttachment,
    body: &Body,
    start: &Start,
    slot: u32,
    pose: DAffine3,
    hangs: bool,
) -> Hold {
    let (points, back) = (positions(&new.part, start), pose.inverse());
    let end = |p: &DVec3| {
        if hangs {
            (Vec3::ZERO, p.distance(pose.translation) as f32)
        } else {
            (back.transform_point3(*p).as_vec3(), 0.0)
        }
    };
    let (places, lengths): (Vec<Vec3>, Vec<f32>) = points.iter().map(end).unzip();
    if new.stiffness.is_none() && !hangs && !body.resident.is_rigid() {
        return Hold::Fast(anchor(memory, &new.part, slot, places));
    }
    link(memory, new, body, &FarEnd::Kinematic { slot, places, lengths })
}

fn hold_running(
    memory: &mut Memory,
    new: &NewAttachment,
    body: &Body,
    slot: u32,
    pose: DAffine3,
    may_hang: bool,
) -> Hold {
    let frame = Motion::still(pose).record();
    if new.stiffness.is_none() && !may_hang && !body.resident.is_rigid() {
        let anchors = anchor(memory, &new.part, slot, std::iter::repeat(Vec3::ZERO));
        capture_anchors(memory, &anchors, &body.resident, &frame);
        return Hold::Fast(anchors);
    }
    // The GPU takes the part's middle to be halfway between two particles on either side of it.
    let (particles, middle) = (new.part.particles.iter().copied(), new.part.center.as_dvec3());
    let at_start = |i: u32| body.cooked.start[i as usize].as_dvec3();
    let nearest =
        |to: DVec3| particles.clone().min_by(|&a, &b| at_start(a).distance(to).total_cmp(&at_start(b).distance(to)));
    let first = nearest(middle).unwrap_or(0);
    let witnesses = [first, nearest(2.0 * middle - at_start(first)).unwrap_or(0)];
    let points: Vec<DVec3> = match body.resident.is_rigid() {
        true => new.part.points.iter().map(|point| point.as_dvec3()).collect(),
        false => particles.map(at_start).collect(),
    };
    let reach = if may_hang { size_of_part(&body.cooked, &points, middle) as f32 } else { f32::MAX };
    link(memory, new, body, &FarEnd::CapturedKinematic { slot, frame, witnesses, reach })
}
