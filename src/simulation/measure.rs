//! Turns what was read back from the GPU into figures.

use std::ops::Range;

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::director::Director;
use super::energy;
use super::snapshot::{BodyState, Detail, Hit, ProbeState, RegionState, SkinState, Snapshot};
use crate::model::{Body, Holder, Model, Selection};
use crate::scene::{Kind, Subject, Target};
use crate::solver::Solver;
use crate::solver::shared::{self, Particle};

/// The words of the buffers that [`Reading::parts`] lists.
pub struct Reading<'a> {
    model: &'a Model,
    particles: &'a [Particle],
    states: &'a [[f32; 4]],
    reactions: &'a [[f32; 4]],
    skinned: &'a [[f32; 4]],
}

fn point(entry: &[f32; 4]) -> DVec3 {
    Vec3::from_slice(entry).as_dvec3()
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

fn region(name: &str, body: &Body, selection: &Selection, x: &[DVec3]) -> RegionState {
    let pairs = || selection.particles.iter().map(|&i| (body.rest[i as usize].as_dvec3(), x[i as usize]));
    let count = selection.particles.len() as f64;
    let (was, is) = pairs().fold((DVec3::ZERO, DVec3::ZERO), |(was, is), (a, b)| (was + a / count, is + b / count));
    let outer = |(a, b): (DVec3, DVec3)| {
        DMat3::from_cols((b - is) * (a - was).x, (b - is) * (a - was).y, (b - is) * (a - was).z)
    };
    let moments = pairs().map(outer).fold(DMat3::ZERO, |sum, m| sum + m);
    // Each round turns a guess towards the moments. Half turns are tried too, since none leads there.
    let refine = |mut turn: DQuat| {
        for _ in 0..60 {
            let axes = DMat3::from_quat(turn);
            let torque: DVec3 = (0..3).map(|k| axes.col(k).cross(moments.col(k))).sum();
            let size: f64 = (0..3).map(|k| moments.col(k).length()).sum();
            turn = (DQuat::from_scaled_axis(torque / size.max(1e-300)) * turn).normalize();
        }
        turn
    };
    let fit = |turn: &DQuat| (0..3).map(|k| DMat3::from_quat(*turn).col(k).dot(moments.col(k))).sum::<f64>();
    let guesses = DVec3::AXES.map(|axis| refine(DQuat::from_axis_angle(axis, std::f64::consts::PI)));
    let orientation = guesses
        .into_iter()
        .fold(refine(DQuat::IDENTITY), |best, turn| if fit(&turn) > fit(&best) * 1.001 { turn } else { best });
    RegionState { name: name.into(), position: is + orientation * (selection.center.as_dvec3() - was), orientation }
}

impl<'a> Reading<'a> {
    pub fn parts<'s>(model: &Model, solver: &'s Solver) -> [(&'s wgpu::Buffer, Range<u64>); 3] {
        let scratch = u64::from(solver.packed.at.reactions) + model.anchors.len() as u64;
        let skinned = &solver.skinning.skinned;
        [
            (&solver.buffers.particles, 0..32 * u64::from(model.particle_count())),
            (&solver.buffers.scratch, 0..16 * scratch),
            (skinned, 0..skinned.size()),
        ]
    }

    pub fn new(model: &'a Model, words: &'a [u32]) -> Self {
        let (particles, rest) = words.split_at(8 * model.particle_count() as usize);
        let (states, rest) = bytemuck::cast_slice(rest).split_at(shared::BODY_STATE as usize * model.bodies.len());
        let (reactions, skinned) = rest.split_at(model.anchors.len());
        Self { model, particles: bytemuck::cast_slice(particles), states, reactions, skinned }
    }

    fn origin(&self, body: usize) -> DVec3 {
        point(&self.states[body * shared::BODY_STATE as usize + shared::ORIGIN as usize])
    }

    fn particles(&self, body: usize) -> &[Particle] {
        let range = &self.model.bodies[body].particles;
        &self.particles[range.start as usize..range.end as usize]
    }

    pub fn positions(&self, body: usize) -> Vec<DVec3> {
        self.particles(body).iter().map(|particle| self.origin(body) + particle.position.as_dvec3()).collect()
    }

    /// Each surface's vertices in the world.
    fn surfaces(&self) -> impl Iterator<Item = Vec<DVec3>> {
        self.model.surfaces.iter().scan(0, |first, surface| {
            *first += surface.bindings.len();
            Some(
                self.skinned[*first - surface.bindings.len()..*first]
                    .iter()
                    .map(|v| self.origin(surface.body) + point(v))
                    .collect(),
            )
        })
    }

    fn body(&self, index: usize, vertices: Vec<DVec3>, director: &Director, time: f64, detail: Detail) -> BodyState {
        let (scene, body, tuned) = (&self.model.scene, &self.model.bodies[index], &director.tuned[index]);
        let (x, flat) = (self.positions(index), scene.world.is_flat());
        let v: Vec<DVec3> = self.particles(index).iter().map(|particle| particle.velocity.as_dvec3()).collect();
        let mean = |values: &[DVec3]| {
            values.iter().zip(&body.masses).map(|(value, &m)| *value * f64::from(m)).sum::<DVec3>() / body.mass
        };
        let (mass, center) = (body.mass / tuned.stiffness.lightness, mean(&x));
        let motion: f64 = v.iter().zip(&body.masses).map(|(v, &m)| v.length_squared() * f64::from(m)).sum();

        // Overlapping pieces and holes put the sum over triangles off by a factor that is known at rest.
        let mesh = &self.model.surfaces[index].mesh;
        let at_rest = enclosed(|i| mesh.positions[i].as_dvec3(), vertices.len(), &mesh.triangles, flat);
        let trusted = at_rest > 0.2 * body.volume && body.kind != Kind::Cloth;
        let size = if trusted {
            enclosed(|i| vertices[i], vertices.len(), &mesh.triangles, flat) * body.volume / at_rest
        } else {
            0.0
        };
        let used: Box<dyn Iterator<Item = DVec3>> = if mesh.triangles.is_empty() {
            Box::new(x.iter().copied())
        } else {
            Box::new(mesh.triangles.iter().flatten().map(|&i| vertices[i as usize]))
        };
        let names = scene.bodies[index].regions.iter().map(|region| region.name.as_str());
        let state = BodyState {
            name: body.name.clone(),
            mass,
            center,
            velocity: mean(&v),
            volume: if flat { 0.0 } else { size },
            area: flat.then_some(size),
            kinetic_energy: motion / tuned.stiffness.lightness / 2.0,
            elastic_energy: energy::elastic(
                body,
                tuned,
                (scene.world.frame_rate * f64::from(director.substeps)).recip(),
                &x,
            ),
            gravitational_energy: 0.0 - mass * director.settings.at(Target::Gravity, time).dot(center),
            bounds: used.fold((DVec3::MAX, DVec3::MIN), |(low, high), p| (low.min(p), high.max(p))),
            regions: names.zip(&body.regions).map(|(name, selection)| region(name, body, selection, &x)).collect(),
            ..Default::default()
        };
        if detail == Detail::Full { BodyState { particles: x, velocities: v, vertices, ..state } } else { state }
    }

    fn probe(&self, index: usize, director: &Director) -> Option<ProbeState> {
        let model = self.model;
        let (body, subject) = model.scene.probe_subject(index).ok()?;
        let state = |i: u32| {
            (self.particles(body)[i as usize].position.as_dvec3(), self.particles(body)[i as usize].velocity.as_dvec3())
        };
        let axes = model.scene.world.dimensions as usize;
        let named = |names: [&'static str; 3], value: DVec3| names.into_iter().zip(value.to_array()).take(axes);
        let values = match subject {
            Subject::Particle(i) => named(["x", "y", "z"], self.origin(body) + state(i).0)
                .chain(named(["vx", "vy", "vz"], state(i).1))
                .collect(),
            Subject::Spring(i) => {
                let spring = director.tuned[body].springs[i];
                let [(a, va), (b, vb)] = spring.ends.map(state);
                let rate = (vb - va).dot((b - a).normalize_or_zero());
                let force = f64::from(spring.stiffness) * (a.distance(b) - f64::from(spring.rest))
                    + f64::from(spring.damping) * rate;
                vec![("length", a.distance(b)), ("force", force)]
            }
            Subject::Pin(wanted) => {
                let is_its = |holder| matches!(model.holders[holder], Holder::Pin { body: b, pin, .. } if b == body && pin == wanted);
                let held = model.anchors.iter().zip(self.reactions).filter(|(anchor, _)| is_its(anchor.holder));
                let force: DVec3 = held
                    .map(|(anchor, reaction)| {
                        point(reaction) * f64::from(model.bodies[body].masses[anchor.particle as usize])
                    })
                    .sum();
                // The pin met only the share of each substep's push that `velocity_decay` left.
                let decay = director.settings.at(Target::VelocityDecay, director.time()).x;
                let kept = (-decay / (model.scene.world.frame_rate * f64::from(director.substeps))).exp().max(1e-30);
                named(["fx", "fy", "fz"], force / (kept * director.tuned[body].stiffness.lightness)).collect()
            }
        };
        Some(ProbeState { name: model.scene.probes[index].name.clone(), values })
    }

    pub fn snapshot(&self, director: &Director, time: f64, detail: Detail) -> Snapshot {
        let mut snapshot = Snapshot { time, ..Default::default() };
        for (surface, vertices) in self.model.surfaces.iter().zip(self.surfaces()) {
            match surface.skin {
                None => snapshot.bodies.push(self.body(surface.body, vertices, director, time, detail)),
                Some(_) => snapshot.skins.push(SkinState {
                    name: surface.name.clone(),
                    vertices: if detail == Detail::Full { vertices } else { Vec::new() },
                }),
            }
        }
        snapshot.probes = (0..self.model.scene.probes.len()).filter_map(|index| self.probe(index, director)).collect();
        snapshot
    }

    /// The first visible surface, or bare particle, along a ray of unit direction.
    pub fn cast_ray(&self, origin: DVec3, direction: DVec3) -> Option<Hit> {
        let through = |[a, b, c]: [DVec3; 3]| {
            let (normal, [p, q, r]) = ((b - a).cross(c - a), [a, b, c].map(|corner| corner - origin));
            let sides = [p.cross(q), q.cross(r), r.cross(p)].map(|side| side.dot(direction) * normal.dot(direction));
            sides.iter().all(|&side| side >= 0.0).then(|| normal.dot(p) / normal.dot(direction))
        };
        let mut first: Option<(f64, usize)> = None;
        for (surface, vertices) in self.model.surfaces.iter().zip(self.surfaces()) {
            let body = &self.model.bodies[surface.body];
            // Bare particles and ropes are thin, so they are given a wider target.
            let reach = if body.kind == Kind::Rope || surface.mesh.triangles.is_empty() {
                (2.0 * surface.hull.radius).max(0.4 * body.spacing)
            } else {
                0.0
            };
            let near = |p: &&DVec3| (**p - origin).reject_from_normalized(direction).length() < f64::from(reach);
            let points = vertices.iter().filter(near).map(|p| (*p - origin).dot(direction));
            let faces =
                surface.mesh.triangles.iter().filter_map(|triangle| through(triangle.map(|i| vertices[i as usize])));
            for distance in points.chain(faces).filter(|distance| *distance >= 0.0 && distance.is_finite()) {
                first = first.filter(|first| first.0 <= distance).or(Some((distance, surface.body)));
            }
        }
        let (distance, body) = first?;
        let point = origin + direction * distance;
        let nearest = (0..)
            .zip(self.positions(body))
            .min_by(|a, b| a.1.distance_squared(point).total_cmp(&b.1.distance_squared(point)))?;
        Some(Hit { body, point, distance, particle: nearest.0 })
    }
}
