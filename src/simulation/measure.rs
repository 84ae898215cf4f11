//! Turns a whole state that was read back into figures, in 64-bit floats. The gauge shares the last steps.

use glam::{DMat3, DQuat, DVec3};

use super::reading::Reading;
use super::settings::Settings;
use super::snapshot::{BodyState, CharacterState, Detail, ProbeState, RegionState, RigidState, SkinState, Snapshot};
use crate::cook::{CookedBody, Selection, stored_in};
use crate::def::{Kind, WorldSetting};
use crate::geometry::{Mesh, outer};
use crate::solver::shared::Particle;
use crate::world::{Body, Probe, Subject, Visible, World};

/// A mesh that encloses less than this share of its body at rest is too open to tell a volume by.
const MIN_ENCLOSED: f64 = 0.2;
/// Enough for the fit of a rotation to settle to the last digits.
const FITTING_ROUNDS: usize = 60;
/// A half turn is taken only if it fits this much better, so that a symmetric region does not flip.
const BETTER_FIT: f64 = 1.001;

/// What a snapshot's figures depend on, besides the state.
pub struct Surroundings {
    pub time: f64,
    gravity: DVec3,
    /// The share of a velocity that `velocity_decay` leaves in a substep.
    velocity_kept: f64,
}

impl Surroundings {
    pub fn new(settings: &Settings, time: f64, substep: f64) -> Self {
        let decay = settings.of_world(WorldSetting::VelocityDecay, time).x;
        let velocity_kept = (-decay * substep).exp().max(f64::from(f32::MIN_POSITIVE));
        Self { time, gravity: settings.of_world(WorldSetting::Gravity, time), velocity_kept }
    }

    pub fn gravitational_energy(&self, mass: f64, center: DVec3) -> f64 {
        0.0 - mass * self.gravity.dot(center)
    }

    /// From the sum of a pin's reactions, each times the mass that its particle was made with. The pin
    /// met only the share of each substep's push that the decay left.
    pub fn pin_force(&self, reactions: DVec3, inverse_mass_scale: f64) -> DVec3 {
        reactions / (self.velocity_kept * inverse_mass_scale)
    }
}

/// The volume that triangles enclose about their vertices' middle, or in a flat world their area.
fn enclosed(vertex: impl Fn(usize) -> DVec3, count: usize, triangles: &[[u32; 3]], flat: bool) -> f64 {
    let middle = (0..count).map(&vertex).sum::<DVec3>() / count.max(1) as f64;
    let share = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|i| vertex(i as usize) - middle);
        if flat { (b - a).cross(c - a).z / 2.0 } else { a.dot(b.cross(c)) / 6.0 }
    };
    triangles.iter().map(share).sum::<f64>().abs()
}

pub fn enclosed_at_rest(mesh: &Mesh, flat: bool) -> f64 {
    enclosed(|i| mesh.positions[i].as_dvec3(), mesh.positions.len(), &mesh.outer_triangles(), flat)
}

/// Whether a body's size can be told from its mesh, which encloses this much at rest.
fn tells_size(body: &CookedBody, at_rest: f64) -> bool {
    at_rest > MIN_ENCLOSED * body.shape.volume && body.def.kind() != Kind::Cloth
}

/// A body's size over what its mesh encloses. Overlapping pieces and holes make them differ.
pub fn size_scale(body: &CookedBody, at_rest: f64) -> Option<f64> {
    tells_size(body, at_rest).then(|| body.shape.volume / at_rest)
}

fn middle_of(selection: &Selection, position: impl Fn(usize) -> DVec3) -> DVec3 {
    let count = selection.particles.len() as f64;
    selection.particles.iter().fold(DVec3::ZERO, |sum, &i| sum + position(i as usize) / count)
}

pub fn middle_at_rest(body: &CookedBody, selection: &Selection) -> DVec3 {
    middle_of(selection, |i| body.rest[i].as_dvec3())
}

fn region(name: &str, body: &CookedBody, selection: &Selection, x: &[DVec3]) -> RegionState {
    let (was, is) = (middle_at_rest(body, selection), middle_of(selection, |i| x[i]));
    let moment = |&i: &u32| outer(x[i as usize] - is, body.rest[i as usize].as_dvec3() - was);
    let moments = selection.particles.iter().map(moment).fold(DMat3::ZERO, |sum, m| sum + m);
    fit_region(name, selection, [was, is], moments, 0.0)
}

/// From the middle of its particles at rest and now, and their moments about those. The fit stops early
/// at a step of less than `settled` radians.
///
/// The rotation is found as in Müller et al. 2016, "A robust method to extract the rotational part of deformations".
pub fn fit_region(
    name: &str,
    selection: &Selection,
    [was, is]: [DVec3; 2],
    moments: DMat3,
    settled: f64,
) -> RegionState {
    // Each round turns a guess towards the moments. Half turns are tried too, since none leads there.
    let refine = |mut turn: DQuat| {
        for _ in 0..FITTING_ROUNDS {
            let axes = DMat3::from_quat(turn);
            let torque: DVec3 = (0..3).map(|k| axes.col(k).cross(moments.col(k))).sum();
            let size: f64 = (0..3).map(|k| moments.col(k).length()).sum();
            let step = torque / size.max(1e-300);
            if step.length() < settled {
                break;
            }
            turn = (DQuat::from_scaled_axis(step) * turn).normalize();
        }
        turn
    };
    let fit = |turn: &DQuat| (0..3).map(|k| DMat3::from_quat(*turn).col(k).dot(moments.col(k))).sum::<f64>();
    let guesses = DVec3::AXES.map(|axis| refine(DQuat::from_axis_angle(axis, std::f64::consts::PI)));
    let orientation = guesses
        .into_iter()
        .fold(refine(DQuat::IDENTITY), |best, turn| if fit(&turn) > fit(&best) * BETTER_FIT { turn } else { best });
    RegionState { name: name.into(), position: is + orientation * (selection.center.as_dvec3() - was), orientation }
}

/// Adds to the figures of a rigid body's centre of mass those of its turning. `axes` is how its principal axes lie,
/// and `spin` is in rad/s.
pub fn add_turning(state: &mut BodyState, body: &CookedBody, axes: DQuat, spin: DVec3) {
    let Some(rigid) = body.rigid() else { return };
    state.kinetic_energy += state.mass * rigid.turning_energy(axes.inverse() * spin);
    let orientation = axes * rigid.axes.inverse();
    let position = state.center - orientation * (body.shape.mesh.origin + rigid.center);
    state.rigid = Some(RigidState { position, orientation, spin: spin.map(f64::to_degrees) });
    for (region, part) in state.regions.iter_mut().zip(&body.regions) {
        region.position = state.center + axes * body.place_of(part.center).as_dvec3();
        region.orientation = axes * body.axes().inverse();
    }
}

/// The particles that a pin holds, each with its anchor.
pub fn held_by(body: &Body, pin: usize) -> impl Iterator<Item = (u32, u32)> {
    body.pins[pin].anchors.numbered().chain(body.pins[pin].tethers.numbered())
}

/// `vectors` are a particle's position and velocity, or in the first a pin's force, or a spring's length
/// and force.
pub fn probe_state(probe: &Probe, vectors: [DVec3; 2], flat: bool) -> ProbeState {
    let axes = if flat { 2 } else { 3 };
    let numbers = vectors.into_iter().flat_map(|vector| vector.to_array().into_iter().take(axes));
    ProbeState { name: probe.name.clone(), values: probe.subject.figures(axes).into_iter().zip(numbers).collect() }
}

impl Reading<'_> {
    /// Joules, at a substep of `h` seconds. A balloon's gas is not counted.
    fn elastic_energy(&self, body: &Body, x: &[DVec3], h: f64) -> f64 {
        let (cooked, stiffness) = (&body.cooked, &body.material.stiffness);
        if cooked.shape.structure.is_explicit() {
            return stored_in(&body.material.springs(cooked, h), x);
        }
        if body.resident.record.element_count > 0 {
            return self.energy_of_elements(&body.resident.record);
        }
        let pinned: Vec<bool> = self.particles(&body.resident.particles()).iter().map(Particle::is_pinned).collect();
        cooked.shape.structure.energy(&cooked.rest, stiffness, x, &pinned) * stiffness.share(h)
    }

    fn body(&self, world: &World, body: &Body, surroundings: &Surroundings, detail: Detail) -> BodyState {
        let (cooked, shape, flat) = (&body.cooked, &body.cooked.shape, world.def.is_flat());
        let (slot, particles) = (body.resident.slot.start, body.resident.particles());
        let (x, vertices) = (self.positions(slot, &particles), self.vertices(slot, &body.mesh.skinned));
        let mean = |values: &[DVec3]| {
            values.iter().zip(&shape.masses).map(|(value, &m)| *value * f64::from(m)).sum::<DVec3>() / shape.mass
        };
        let (mass, center) = (body.mass(), mean(&x));
        let v: Vec<DVec3> = match body.nudge.motion() {
            Some((velocity, spin)) => x.iter().map(|p| velocity + spin.cross(*p - center)).collect(),
            None => self.particles(&particles).iter().map(|particle| particle.velocity.as_dvec3()).collect(),
        };
        let motion: f64 = v.iter().zip(&shape.masses).map(|(v, &m)| v.length_squared() * f64::from(m)).sum();

        let mesh = &cooked.surface.mesh;
        let at_rest = enclosed_at_rest(mesh, flat);
        let size = if tells_size(cooked, at_rest) {
            enclosed(|i| vertices[i], vertices.len(), &mesh.outer_triangles(), flat) * shape.volume / at_rest
        } else {
            0.0
        };
        let used: Box<dyn Iterator<Item = DVec3>> = if mesh.triangles.is_empty() {
            Box::new(x.iter().copied())
        } else {
            Box::new(mesh.triangles.iter().flatten().map(|&i| vertices[i as usize]))
        };
        let regions = cooked.def.regions.iter().zip(&cooked.regions);
        let mut state = BodyState {
            id: body.id,
            name: body.name.clone(),
            mass,
            center,
            velocity: mean(&v),
            volume: if flat { 0.0 } else { size },
            area: flat.then_some(size),
            kinetic_energy: motion / body.material.stiffness.inverse_mass_scale / 2.0,
            elastic_energy: self.elastic_energy(body, &x, world.substep()),
            pieces: cooked.pieces.count,
            gravitational_energy: surroundings.gravitational_energy(mass, center),
            bounds: used.fold((DVec3::MAX, DVec3::MIN), |(low, high), p| (low.min(p), high.max(p))),
            regions: regions.map(|(def, selection)| region(&def.name, cooked, selection, &x)).collect(),
            ..Default::default()
        };
        if body.resident.is_rigid() {
            let (axes, spin) = self.turning(particles.start);
            add_turning(&mut state, cooked, axes, body.nudge.motion().map_or(spin, |(_, spin)| spin));
        }
        if detail == Detail::Full { BodyState { particles: x, velocities: v, vertices, ..state } } else { state }
    }

    fn probe(&self, world: &World, probe: &Probe, surroundings: &Surroundings) -> Option<ProbeState> {
        let body = world.body(probe.body)?;
        let particles = self.particles(&body.resident.particles());
        let state = |i: u32| (particles[i as usize].position.as_dvec3(), particles[i as usize].velocity.as_dvec3());
        let vectors = match probe.subject {
            Subject::Particle(i) => [self.origin(body.resident.slot.start) + state(i).0, state(i).1],
            Subject::Spring(i) => {
                let spring = body.material.springs(&body.cooked, world.substep())[i];
                let [(a, va), (b, vb)] = spring.ends.map(state);
                let rate = (vb - va).dot((b - a).normalize_or_zero());
                let force = f64::from(spring.stiffness) * (a.distance(b) - f64::from(spring.rest))
                    + f64::from(spring.damping) * rate;
                [DVec3::new(a.distance(b), force, 0.0), DVec3::ZERO]
            }
            // The reports have these.
            Subject::Contact => [DVec3::ZERO; 2],
            Subject::Pin(pin) => {
                let masses = &body.cooked.shape.masses;
                let weighted =
                    |(particle, anchor): (u32, u32)| self.reaction(anchor) * f64::from(masses[particle as usize]);
                let reactions = held_by(body, pin).map(weighted).sum();
                [surroundings.pin_force(reactions, body.material.stiffness.inverse_mass_scale), DVec3::ZERO]
            }
        };
        Some(probe_state(probe, vectors, world.def.is_flat()))
    }

    pub fn snapshot(&self, world: &World, probes: &[Probe], surroundings: &Surroundings, detail: Detail) -> Snapshot {
        let skins = world.visibles().filter(Visible::is_skin).map(|skin| {
            let vertices = || self.vertices(skin.body.resident.slot.start, &skin.mesh.skinned);
            SkinState { name: skin.name.into(), vertices: if detail == Detail::Full { vertices() } else { Vec::new() } }
        });
        let characters = world.characters().map(|(collider, character)| {
            let vertices = || self.vertices_from(character.origin.as_dvec3(), &character.resident.mesh.skinned);
            let vertices = if detail == Detail::Full { vertices() } else { Vec::new() };
            CharacterState { id: collider.id, name: collider.name.clone(), vertices }
        });
        Snapshot {
            characters: characters.collect(),
            time: surroundings.time,
            bodies: world.bodies().map(|body| self.body(world, body, surroundings, detail)).collect(),
            skins: skins.collect(),
            probes: probes.iter().filter_map(|probe| self.probe(world, probe, surroundings)).collect(),
            contacts: None,
        }
    }
}
