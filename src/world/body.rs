//! A body in the world, with its pins, and a skin on one.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::collider::Collider;
use super::kinematic::{Posed, When};
use super::material::Material;
use super::new::{NewBody, NewSkin};
use super::nudge::Nudge;
use super::shares::Shared;
use crate::cook::{CookedBody, CookedSkin, Seam, Start};
use crate::def::{BodyId, BodySetting, ColliderId, Look, SkinId};
use crate::solver::resident::{Anchors, FarEnd, Joint, Links, NearEnd, ResidentBody, ResidentGarment, ResidentMesh};
use crate::solver::shared::{Anchor, PIN, SKINNED_PIN, TETHER};
use crate::solver::{Block, Memory, Pool};

#[derive(Clone)]
pub struct Body {
    pub id: BodyId,
    pub name: String,
    pub cooked: Arc<CookedBody>,
    pub resident: ResidentBody,
    pub mesh: ResidentMesh,
    pub material: Material,
    pub nudge: Nudge,
    /// Rigid, from where its description puts it to where it was last placed.
    pub transform: DAffine3,
    pub pins: Vec<Pin>,
    pub worn: Option<Worn>,
    pub(super) seams: Vec<Links>,
    /// Once it has been torn or cut.
    pub(super) scar: Option<Scar>,
    /// How it was placed, until a frame has moved it. After that only the GPU knows where it is.
    pub(super) start: Option<Arc<Start>>,
    /// Whether that is just where and how it was cooked.
    pub(super) is_as_cooked: bool,
    /// Whether what holds or rides on it has changed since the last frame.
    pub(super) is_rewired: bool,
}

/// A crack relieves a body only once a wave has run from it. Until then, an element tears only under a greater strain
/// than it bore as that opened.
#[derive(Clone)]
pub struct Scar {
    /// Each element's strain then, over its tear strain, or 0 if it was under that.
    pub borne: Arc<[f32]>,
    /// s.
    pub until: f64,
    /// The same for the elements that yield, over all its tears. They keep that strain, so it counts for good.
    pub kept: Arc<[f32]>,
}

/// A seam closes at this many times the size of its body in a second. Faster, it whips the cloth about.
const SEWING_RATE: f32 = 1.0;

/// What pulls a seam of this body together, until `gap` is left.
pub(super) fn stitch(body: &CookedBody, gap: f32) -> Joint {
    Joint { gap, closing_speed: Some(SEWING_RATE * body.shape.extent.max_element()), ..Joint::default() }
}

/// The links of a body's own seams.
pub(super) fn sew(memory: &mut Memory, body: &ResidentBody) -> Vec<Links> {
    let link = |seam: &Seam| {
        let (particles, partners): (Vec<u32>, _) = seam.threads().unzip();
        Links::new(
            memory,
            body,
            &NearEnd::Particles(&particles),
            &stitch(&body.cooked, 0.0),
            &FarEnd::Body(body, partners),
        )
    };
    body.cooked.seams.iter().map(link).collect()
}

#[derive(Clone)]
pub struct Worn {
    pub wearer: ColliderId,
    pub resident: ResidentGarment,
    /// The seconds since it was put on.
    pub(super) age: f64,
}

#[derive(Clone)]
pub struct Pin {
    pub(super) kinematic: Block,
    pub(super) posed: Posed,
    pub anchors: Anchors,
    pub tethers: Anchors,
    /// What holds a rigid body. Its `anchors` then only report their forces.
    pub links: Option<Links>,
}

impl Pin {
    fn new(memory: &mut Memory, resident: &ResidentBody, index: usize) -> Self {
        let body = &resident.cooked;
        let (def, part, kinematic) = (&body.def.pins[index], &body.pins[index], memory.take(Pool::Kinematics, 1));
        let anchor = |particle: u32, kind, reach| Anchor {
            place: body.start[particle as usize] - part.center,
            reach,
            kinematic: kinematic.start,
            kind,
        };
        let posed = Posed::new(def.position, def.rotation);
        if resident.is_rigid() {
            let part = body.with_leverage(part);
            let anchors = Anchors::new(memory, part.points.iter().map(|_| (0, anchor(0, PIN, 0.0))));
            let places = part.points.iter().map(|point| *point - part.center).collect();
            let far = FarEnd::Kinematic { slot: kinematic.start, places, lengths: vec![0.0; part.points.len()] };
            let joint = Joint { reactions: Some(anchors.block.start), ..Joint::default() };
            let links = Links::new(memory, resident, &NearEnd::of(&part, body), &joint, &far);
            return Self { kinematic, posed, anchors, tethers: Anchors::default(), links: Some(links) };
        }
        let kind = if body.garment.is_some() { SKINNED_PIN } else { PIN };
        let anchors = Anchors::new(memory, part.particles.iter().map(|&i| (i, anchor(i, kind, 0.0))));
        let tethers = body.tethers.iter().filter(|tether| tether.pin == index);
        let tethers = Anchors::new(memory, tethers.map(|it| (it.particle, anchor(it.pinned, TETHER, it.reach))));
        Self { kinematic, posed, anchors, tethers, links: None }
    }
}

impl Body {
    pub(super) fn new(memory: &mut Memory, shared: &mut Shared, new: NewBody) -> Self {
        let NewBody { id, name, cooked, transform, wearer } = new;
        let start = cooked.start(transform);
        let resident = ResidentBody::new(memory, &mut shared.elements, &cooked, &start);
        Self {
            mesh: ResidentMesh::new(memory, &mut shared.meshes, &resident, &cooked.surface),
            pins: (0..cooked.pins.len()).map(|index| Pin::new(memory, &resident, index)).collect(),
            worn: wearer.zip(cooked.garment.as_ref()).map(|(wearer, garment)| Worn {
                wearer,
                resident: ResidentGarment::new(memory, &mut shared.skinnings, garment),
                age: 0.0,
            }),
            seams: sew(memory, &resident),
            scar: None,
            material: Material::new(&cooked),
            nudge: Nudge::default(),
            start: Some(Arc::new(start)),
            is_rewired: false,
            is_as_cooked: transform == DAffine3::IDENTITY,
            id,
            name,
            cooked,
            resident,
            transform,
        }
    }

    pub fn look(&self) -> Look {
        Look::of_body(&self.cooked.def, self.id)
    }

    /// At its present density, kg.
    pub fn mass(&self) -> f64 {
        self.cooked.shape.mass / self.material.stiffness.inverse_mass_scale
    }

    pub(super) fn pin_pose(&self, pin: usize, when: When) -> DAffine3 {
        self.transform * self.pins[pin].posed.pose(when, self.cooked.origin + self.cooked.pins[pin].center.as_dvec3())
    }

    pub(super) fn set(&mut self, setting: BodySetting, value: DVec3) {
        match setting {
            BodySetting::Pin(pin, part) => self.pins[pin].posed.set(part, value),
            _ => self.material.set(setting, value.x),
        }
    }

    /// A tether's length is the way to its pin at rest, and is wrong once pins can move or something
    /// else holds the cloth. Returns whether it had any.
    pub(super) fn drop_tethers(&mut self, memory: &mut Memory) -> bool {
        let had_any = self.pins.iter().any(|pin| !pin.tethers.particles.is_empty());
        self.pins.iter_mut().for_each(|pin| memory.free(std::mem::take(&mut pin.tethers).block));
        had_any
    }

    /// Puts it down in its rest shape, still. Its pins go with it.
    pub(super) fn place(&mut self, memory: &mut Memory, transform: DAffine3) {
        self.start_from(memory, transform, self.cooked.at_rest(transform));
    }

    /// As its [`Scar`] has them, if it has one.
    pub(super) fn kept_strains(&self) -> &[f32] {
        self.scar.as_ref().map_or(&[], |scar| &scar.kept)
    }

    /// Those of its pins and its seams.
    pub(super) fn own_links(&self) -> impl Iterator<Item = &Links> {
        self.pins.iter().flat_map(|pin| &pin.links).chain(&self.seams)
    }

    pub fn wearer(&self) -> Option<ColliderId> {
        self.worn.as_ref().map(|worn| worn.wearer)
    }

    /// Puts a worn body at its targets, as its `wearer` has them now.
    pub(super) fn put_on(&mut self, memory: &mut Memory, wearer: &Collider) {
        let (Some(worn), Some(garment), Some(character)) = (&mut self.worn, &self.cooked.garment, &wearer.character)
        else {
            return;
        };
        worn.age = 0.0;
        let frame = wearer.own_pose(When::Now);
        let start = self.cooked.on_wearer(garment, frame, character.pose(When::Now));
        ResidentGarment::write_targets(memory, &self.resident, garment, &start);
        self.start_from(memory, frame * garment.wearer.back(), start);
    }

    fn start_from(&mut self, memory: &mut Memory, transform: DAffine3, start: Start) {
        self.resident.place(memory, &start);
        self.own_links().for_each(|links| links.renew(memory));
        (self.transform, self.start, self.is_as_cooked) = (transform, Some(Arc::new(start)), false);
        self.nudge = Nudge::default();
    }

    pub(super) fn free(self, memory: &mut Memory, shared: &mut Shared) {
        let of_pins = self.pins.iter().flat_map(|pin| [pin.kinematic, pin.anchors.block, pin.tethers.block]);
        of_pins.for_each(|block| memory.free(block));
        self.own_links().for_each(|links| links.free(memory));
        self.worn.into_iter().for_each(|worn| worn.resident.free(memory, &mut shared.skinnings));
        self.mesh.free(memory, &mut shared.meshes);
        self.resident.free(memory, &mut shared.elements);
    }
}

#[derive(Clone)]
pub struct Skin {
    pub id: SkinId,
    pub name: String,
    pub body: BodyId,
    pub cooked: Arc<CookedSkin>,
    pub mesh: ResidentMesh,
}

impl Skin {
    pub(super) fn new(memory: &mut Memory, shared: &mut Shared, new: NewSkin, carrier: &Body) -> Self {
        let NewSkin { id, name, body, cooked } = new;
        let mesh = ResidentMesh::new(memory, &mut shared.meshes, &carrier.resident, &cooked.surface);
        Self { id, name, body, cooked, mesh }
    }

    pub(super) fn free(self, memory: &mut Memory, shared: &mut Shared) {
        self.mesh.free(memory, &mut shared.meshes);
    }
}
