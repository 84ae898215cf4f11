//! What a user does to bodies while they run: grabbing, pinning, and leading with the cursor.

use glam::{DVec3, Vec3};

use super::body::Body;
use crate::cook::Structure;
use crate::def::BodyId;
use crate::solver::resident::{Anchors, FarEnd, Joint, Links, NearEnd};
use crate::solver::shared::{Anchor, GRAB, LEASH, PINCH};
use crate::solver::{Block, Memory, Pool};

/// A hand pulls with at most this acceleration of the whole body, m/s². More drags it through colliders.
const STRENGTH: f64 = 60.0;
/// A hand takes this share of a body's size. A single particle is too light to carry the rest, and would be
/// pulled out of a solid in a spike.
const GRIP: f32 = 0.12;
/// Leashes leave the shape alone, so a pinch takes more, and then sags less under a load.
const PINCH_GRIP: f32 = 0.2;
/// Either takes at least this many spacings, to reach a particle's neighbours.
const MIN_GRIP: f32 = 1.1;
const MAX_GRIPPED: usize = 512;

/// Particles that are drawn towards a point.
///
/// Those of a solid keep their places around it. Cloth and ropes are pinched: one particle is held, and
/// those around it help to carry the load on leashes, so that they hang from it as the threads let them.
#[derive(Clone)]
pub struct Grip {
    pub body: BodyId,
    pub target: DVec3,
    /// From the target to the pinched particle, so that taking hold moves nothing.
    pub offset: DVec3,
    pub kinematic: Block,
    pub anchors: Anchors,
    /// In place of those, on a rigid body: a ball joint at this place along its principal axes.
    pub joint: Option<(Vec3, Links)>,
    /// Whether it stays when it is let go.
    pub is_pinned: bool,
}

#[derive(Clone, Default)]
pub struct Hand {
    pub grip: Option<Grip>,
    /// The grips that were left where they were let go.
    pub pins: Vec<Grip>,
    pub cursor: Option<DVec3>,
}

impl Hand {
    pub fn grips(&self) -> impl Iterator<Item = &Grip> + Clone {
        self.pins.iter().chain(&self.grip)
    }
}

impl Grip {
    /// `near` has the body's particles by their distance from `point`, with where each is from there.
    pub fn new(memory: &mut Memory, body: &Body, mut near: Vec<(u32, DVec3)>, point: DVec3) -> Self {
        let (cooked, shape) = (&body.cooked, &body.cooked.shape);
        let is_pinch = shape.structure.is_cloth() || matches!(shape.structure, Structure::Rod(_));
        let share = if is_pinch { PINCH_GRIP } else { GRIP };
        // Nearness at rest keeps a fold of cloth from being taken along with the layer above it.
        let middle = cooked.rest[near[0].0 as usize];
        let reach = if cooked.def.has_material() {
            (share * shape.extent.max_element()).max(MIN_GRIP * shape.spacing)
        } else {
            0.0
        };
        near.retain(|(particle, _)| cooked.rest[*particle as usize].distance(middle) <= reach);
        let piece = cooked.pieces.of(near[0].0);
        near.retain(|(particle, _)| body.scar.is_none() || cooked.pieces.of(*particle) == piece);
        near.truncate(MAX_GRIPPED);
        let mass: f64 = near.iter().map(|(particle, _)| f64::from(shape.masses[*particle as usize])).sum();
        let (pull, kinematic) = ((STRENGTH * shape.mass / mass) as f32, memory.take(Pool::Kinematics, 1));
        let (nearest, offset) = (near[0].0, if is_pinch { near[0].1 } else { DVec3::ZERO });
        let anchor = |(particle, from_point): (u32, DVec3)| {
            let place = (from_point - offset).as_vec3();
            let (kind, place) = if !is_pinch {
                (GRAB, place)
            } else if particle == nearest {
                (PINCH, place)
            } else {
                // A fold may open out, and a blown-up balloon must not pucker.
                (LEASH, Vec3::X * cooked.rest[particle as usize].distance(middle).max(place.length()))
            };
            (particle, Anchor { place, reach: pull, kinematic: kinematic.start, kind })
        };
        let anchors = Anchors::new(memory, near.into_iter().map(anchor));
        Self { body: body.id, target: point, offset, kinematic, anchors, joint: None, is_pinned: false }
    }

    /// `place` is where `point` is on the body now.
    pub fn on_rigid(memory: &mut Memory, body: &Body, place: Vec3, point: DVec3) -> Self {
        let kinematic = memory.take(Pool::Kinematics, 1);
        let near = NearEnd::Rigid { places: vec![place], middle: place };
        let far = FarEnd::Kinematic { slot: kinematic.start, places: vec![Vec3::ZERO], lengths: vec![0.0] };
        let joint = Joint { max_force: Some((STRENGTH * body.mass()) as f32), ..Joint::default() };
        let joint = Some((place, Links::new(memory, &body.resident, &near, &joint, &far)));
        let (offset, anchors) = Default::default();
        Self { body: body.id, target: point, offset, kinematic, anchors, joint, is_pinned: false }
    }

    pub fn links(&self) -> Option<&Links> {
        self.joint.as_ref().map(|(_, links)| links)
    }

    pub fn free(&self, memory: &mut Memory) {
        self.links().into_iter().for_each(|links| links.free(memory));
        memory.free(self.kinematic);
        memory.free(self.anchors.block);
    }
}
