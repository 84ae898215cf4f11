//! A cooked shape in its place, and what a world asks of it.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DQuat, DVec3, Mat3, Vec3};

use super::assets::Assets;
use super::binding::Binding;
use super::cavity::Cavity;
use super::character::Pose;
use super::draping::drape;
use super::garment::{Garment, Wearer, Worn};
use super::mixture;
use super::particles::{Particles, Selection};
use super::pieces::Pieces;
use super::rigid_parts::with_leverage;
use super::seams::Seam;
use super::selection::{Parts, select};
use super::shape::CookedShape;
use super::stiffness::{Live, Stiffness};
use super::structures::{Rigid, Structure};
use super::support::Support;
use super::surface::Surface;
use super::tethers::Tether;
use super::zone::Zone;
use crate::def::{BodyDef, Checked, Selector, orientation};
use crate::geometry::Mesh;

/// Repulsion is as stiff as if six neighbours pressed on the lightest particle, each from both ends.
const REPELLING_ENDS: f64 = 12.0;
/// An origin is at most this many grains from the world's, so that f32 holds it exactly.
const MAX_GRAINS: f64 = 1e5;
/// Particles that start in one place have no direction to part in, so none starts flatter than this.
const MIN_START_SCALE: f32 = 1e-4;
/// A body that starts with less than this share of its volume is squashed.
const SQUASHED_VOLUME: f32 = 0.15;
/// The radius that a particle of a material is drawn with, as a share of the spacing.
const DRAWN_RADIUS: f32 = 0.12;

/// Everything about a body that never changes. Any number of bodies in a world can share it.
#[derive(Clone)]
pub struct CookedBody {
    pub def: BodyDef,
    pub flat: bool,
    pub shape: Arc<CookedShape>,
    /// Exact in f32, and a multiple of `grain`.
    pub origin: DVec3,
    /// A power of two near the body's size, m.
    pub grain: f32,
    /// Relative to `origin`, along the world's axes: the particles at rest and at the start, and the
    /// centre of mass.
    pub rest: Vec<Vec3>,
    pub start: Vec<Vec3>,
    pub center: Vec3,
    pub(super) to_shape: Affine3A,
    pub surface: Arc<Surface>,
    /// The same as it was before any refinement. Parts are picked from this, so that refining changes no result.
    pub(super) unrefined: Arc<Surface>,
    pub cavity: Option<Cavity>,
    pub pins: Vec<Selection>,
    pub regions: Vec<Selection>,
    /// One for each of those, or none if no region has a shape, a material or a look of its own.
    pub(super) zones: Vec<Arc<Zone>>,
    pub seams: Vec<Seam>,
    pub pieces: Pieces,
    pub tethers: Vec<Tether>,
    pub garment: Option<Arc<Garment>>,
}

/// How a body enters a world.
pub struct Start {
    pub origin: DVec3,
    pub grain: f32,
    /// From the cooked body's coordinates to those about this `origin`.
    pub shift: DAffine3,
    pub positions: Vec<Vec3>,
    pub velocities: Vec<Vec3>,
    /// rad/s. A soft body's is in its `velocities` too.
    pub spin: Vec3,
    /// What its cavity encloses, over what that does at rest.
    pub swelling: f64,
    /// Whether it is all but flat, or inside out.
    pub is_squashed: bool,
}

/// An origin near `middle`, and the steps in which it moves.
pub(super) fn snapped(shape: &CookedShape, middle: DVec3) -> (DVec3, f32) {
    let size = f64::from(shape.extent.max_element().max(shape.spacing));
    let grain = size.max(middle.abs().max_element() / MAX_GRAINS).log2().floor().exp2() / 2.0;
    ((middle / grain).round() * grain, grain as f32)
}

pub(super) fn start_scale(def: &BodyDef, flat: bool) -> Vec3 {
    let scale = if flat { def.start_scale.with_z(1.0) } else { def.start_scale }.as_vec3();
    scale.abs().max(Vec3::splat(MIN_START_SCALE)).copysign(scale)
}

impl CookedBody {
    pub(super) fn count_pieces(&mut self) {
        let sewn = self.seams.iter().flat_map(Seam::threads).map(|(particle, partner)| [particle, partner.main_node()]);
        self.pieces = Pieces::new(&self.shape.structure, self.rest.len(), sewn);
    }

    /// The same as a character wears it.
    pub fn worn_by(mut self, wearer: &Wearer, assets: &Assets) -> Checked<Self> {
        let worn = Worn {
            def: &self.def,
            shape: &self.shape,
            particles: self.particles(),
            regions: &self.regions,
            surface: &self.surface,
            to_wearer: wearer.back() * DAffine3::from_translation(self.origin),
        };
        self.garment = Some(Arc::new(Garment::new(&worn, wearer, assets)?));
        if self.def.wear.max_distance_from.is_some() {
            let unpainted = Mesh { colors: Vec::new(), ..Mesh::clone(&self.surface.mesh) };
            self.surface = Arc::new(self.surface.redrawn(unpainted, self.surface.bindings.clone()));
        }
        Ok(self)
    }

    /// The same with a visible mesh that is fine enough to show what it does.
    pub fn refined(mut self) -> Self {
        // A mesh whose vertices are the particles shows it already.
        if self.surface.bindings.len() == self.rest.len()
            && self.surface.bindings.iter().all(|it| it.particle().is_some())
        {
            return self;
        }
        if let Some(surface) = self.surface.refined(&self.shape, |mesh| self.bind_own(mesh)) {
            self.surface = Arc::new(surface);
        }
        self
    }

    /// Embeds another version of its own visible mesh.
    pub(super) fn bind_own(&self, mesh: &Mesh) -> Vec<Binding> {
        match &self.shape.structure {
            Structure::Shell(shell) => drape(mesh, &self.rest, &shell.triangles, self.shape.spacing),
            _ => self.bind(None, &mesh.positions, Mat3::IDENTITY),
        }
    }

    pub fn rigid(&self) -> Option<&Rigid> {
        self.shape.structure.rigid()
    }

    /// How a rigid body's principal axes lie where its description puts it. Any other's are its shape's.
    pub fn axes(&self) -> DQuat {
        orientation(self.def.placement.rotation) * self.rigid().map_or(DQuat::IDENTITY, |rigid| rigid.axes)
    }

    /// Where a point that is relative to `origin` lies along those axes, from the centre of mass.
    pub fn place_of(&self, point: Vec3) -> Vec3 {
        (self.axes().inverse() * (point - self.center).as_dvec3()).as_vec3()
    }

    /// A part as a joint that does not give should hold it.
    pub fn with_leverage(&self, part: &Selection) -> Selection {
        self.rigid().map_or_else(|| part.clone(), |rigid| with_leverage(part, rigid))
    }

    pub fn particles(&self) -> Particles<'_> {
        let shape = &self.shape;
        Particles {
            rest: &self.rest,
            masses: &shape.masses,
            mass: shape.mass,
            volume: shape.volume,
            extent: shape.extent,
            spacing: shape.spacing,
            pins: &self.pins,
            to_shape: self.to_shape,
        }
    }

    /// What a selector picks from a copy that starts moved by `transform`.
    pub fn select(&self, selector: &Selector, transform: DAffine3) -> Checked<Selection> {
        select(selector, &self.parts(transform))
    }

    pub(super) fn parts(&self, transform: DAffine3) -> Parts<'_> {
        Parts {
            def: &self.def,
            surface: &self.unrefined,
            rest: &self.rest,
            start: &self.start,
            exposed: &self.shape.exposed,
            spacing: self.shape.spacing,
            rigid: self.rigid(),
            regions: &self.regions,
            to_world: transform * DAffine3::from_translation(self.origin),
        }
    }

    /// Embeds points, given relative to `origin`, in the part that `part` lists or in all of the body.
    /// Offsets from a rope or a particle lie along the world's axes, so it matters how the copy is turned.
    pub fn bind(&self, part: Option<&[u32]>, points: &[Vec3], turn: Mat3) -> Vec<Binding> {
        if turn == Mat3::IDENTITY {
            return self.shape.structure.bind(&self.particles(), part, points);
        }
        let [rest, points] =
            [self.rest.as_slice(), points].map(|all| all.iter().map(|p| turn * *p).collect::<Vec<_>>());
        let to_shape = self.to_shape * Affine3A::from_mat3(turn.transpose());
        self.shape.structure.bind(&Particles { rest: &rest, to_shape, ..self.particles() }, part, &points)
    }

    /// A copy that is moved by the rigid `transform`, and sets off as the description says.
    pub fn start(&self, transform: DAffine3) -> Start {
        let mut start = self.at_rest(transform);
        let moved = |p: &Vec3| start.shift.transform_point3(p.as_dvec3()).as_vec3();
        let (def, center) = (&self.def, moved(&self.center));
        let spin = def.spin.map(f64::to_radians).as_vec3();
        let own = |i: usize| def.velocities.get(i).copied().unwrap_or_default();
        start.positions = self.start.iter().map(moved).collect();
        let velocity = |(i, p): (usize, &Vec3)| (def.velocity + own(i)).as_vec3() + spin.cross(*p - center);
        start.velocities = start.positions.iter().enumerate().map(velocity).collect();
        start.spin = spin;
        start.swelling = self.cavity.as_ref().map_or(1.0, |cavity| cavity.starting_volume / cavity.volume);
        start.is_squashed = start_scale(def, self.flat).element_product() < SQUASHED_VOLUME;
        start
    }

    /// A copy that is moved by the rigid `transform`, in its rest shape and still.
    pub fn at_rest(&self, transform: DAffine3) -> Start {
        let middle = transform.transform_point3(self.origin);
        let (origin, grain) =
            if transform == DAffine3::IDENTITY { (self.origin, self.grain) } else { snapped(&self.shape, middle) };
        let shift = DAffine3::from_mat3_translation(transform.matrix3, middle - origin);
        let positions = self.rest.iter().map(|p| shift.transform_point3(p.as_dvec3()).as_vec3()).collect();
        let velocities = vec![Vec3::ZERO; self.rest.len()];
        Start { origin, grain, shift, positions, velocities, spin: Vec3::ZERO, swelling: 1.0, is_squashed: false }
    }

    /// A worn copy at its targets, on a character that has this `pose` in this `frame`.
    pub fn on_wearer(&self, garment: &Garment, frame: DAffine3, pose: &Pose) -> Start {
        let places: Vec<DVec3> = garment.targets.iter().map(|it| frame.transform_point3(pose.place(it))).collect();
        let mut start = self.at_rest(frame * garment.wearer.back());
        start.positions = places.iter().map(|place| (*place - start.origin).as_vec3()).collect();
        start
    }

    /// Its constants with these settings. `clamped` is as [`Self::support`] says.
    pub fn stiffness(&self, live: &Live, clamped: bool) -> Stiffness {
        let particles = self.particles();
        let mut stiffness = Stiffness::new(&particles, live, &Live::of(&self.def), clamped, self.flat);
        self.shape.structure.fit(&particles, live, &mut stiffness);
        if !self.shape.mixtures.is_empty() {
            mixture::fit(&self.shape.structure, &self.shape.mixtures, &particles, live, &mut stiffness);
        }
        if let Some(repulsion) = &self.def.repulsion {
            let lightest = f64::from(particles.masses.iter().copied().fold(f32::MAX, f32::min));
            stiffness.slow_rate += REPELLING_ENDS * repulsion.strength * stiffness.inverse_mass_scale / lightest;
        }
        if let Some(cavity) = &self.cavity {
            cavity.fit(live, &mut stiffness);
        }
        stiffness
    }

    /// How it is held by its pins, and by holding these particles too.
    pub fn support(&self, held: impl Iterator<Item = u32>) -> Support {
        let pinned = self.pins.iter().flat_map(|pin| pin.particles.iter().copied());
        // A skeleton is no rigid holder, and its pinches would be taken for a load.
        if self.garment.is_some() {
            return if self.shape.traits.filled { Support::Clamped } else { Support::Free };
        }
        let support = Support::new(
            &self.particles(),
            &pinned.chain(held).collect::<Vec<_>>(),
            self.shape.traits.filled,
            self.flat,
        );
        // The drag towards a holder would hold back the pieces that have come loose too.
        let is_loose = self.pieces.count > 1 && !self.shape.mixtures.is_empty();
        if is_loose && !support.is_clamped() { Support::Free } else { support }
    }

    /// The ends and rest length of each spring.
    pub fn springs(&self) -> Vec<([u32; 2], f32)> {
        if let Some(springs) = self.shape.structure.listed() {
            return springs.iter().map(|spring| (spring.ends, spring.rest)).collect();
        }
        let length = |[a, b]: [u32; 2]| self.rest[a as usize].distance(self.rest[b as usize]);
        self.shape.structure.edges(true).into_iter().map(|ends| (ends, length(ends))).collect()
    }

    /// The radius to draw a particle with, m.
    pub fn drawn_radius(&self) -> f32 {
        if self.def.has_material() { DRAWN_RADIUS * self.shape.spacing } else { self.surface.collision.rest_offset }
    }
}
