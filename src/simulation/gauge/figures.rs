//! Turns the figures that come back from the gauge into a snapshot, or into a hit.

use glam::{DMat3, DVec3, Quat, Vec3};

use super::shared::Figure;
use super::survey::{BodyMeasures, ProbeMeasure, Survey};
use crate::simulation::census::Member;
use crate::simulation::measure::{Surroundings, add_turning, fit_region, probe_state};
use crate::simulation::snapshot::{BodyState, ProbeState, SkinState, Snapshot};
use crate::solver::shared;
use crate::world::Subject;

/// A region's fit stops at a step of less than this, rad, which is well below what f32 moments can tell.
const SETTLED_TURN: f64 = 1e-9;

impl Figure {
    fn vectors(&self) -> [DVec3; 3] {
        [self.first, self.second, self.third].map(|vector| Vec3::from_slice(&vector).as_dvec3())
    }

    fn scalars(&self) -> DVec3 {
        Vec3::new(self.first[3], self.second[3], self.third[3]).as_dvec3()
    }

    fn in_world(&self, position: DVec3) -> DVec3 {
        self.origin.as_dvec3() + position
    }

    /// Of mass, from a measure of motion.
    pub fn center(&self) -> DVec3 {
        self.in_world(self.vectors()[0] / self.scalars().x)
    }

    /// About the middle of the mesh's vertices, or in a flat world the area.
    fn enclosed(&self, vertices: usize, is_flat: bool) -> f64 {
        let [normals, sum, _] = self.vectors();
        let signed =
            if is_flat { normals.z / 2.0 } else { (self.scalars().x - normals.dot(sum) / vertices as f64) / 6.0 };
        signed.abs()
    }

    /// From the figure of a ray's hit: the mesh's place, and the distance along the ray. The GPU has
    /// only chosen the triangle, so the distance keeps its digits however far away the ray starts.
    pub fn hit(&self, origin: DVec3, direction: DVec3) -> Option<(usize, f64)> {
        let [a, b, c] = self.vectors().map(|corner| self.in_world(corner) - origin);
        let (normal, depths) = ((b - a).cross(c - a), DVec3::from([a, b, c].map(|corner| corner.dot(direction))));
        // For a lone vertex the quotient is NaN, which `max` drops.
        let distance = (normal.dot(a) / normal.dot(direction)).max(depths.min_element()).min(depths.max_element());
        (self.scalars().z == 1.0).then(|| (self.scalars().y as usize, distance.max(0.0)))
    }

    /// From the search for a nearest particle.
    pub fn particle(&self) -> u32 {
        self.scalars().y as u32
    }
}

/// One frame's figures, with what it takes to read them.
struct Figures<'a> {
    all: &'a [Figure],
    records: &'a [shared::Body],
    surroundings: &'a Surroundings,
    is_flat: bool,
}

impl Figures<'_> {
    fn inverse_mass_scale(&self, slot: u32) -> f64 {
        self.records[slot as usize].inverse_mass_scale.into()
    }

    fn body(&self, member: &Member, measures: &BodyMeasures) -> BodyState {
        let (motion, bounds, cooked) = (&self.all[measures.motion], &self.all[measures.bounds], &member.cooked);
        let inverse_mass_scale = self.inverse_mass_scale(member.slot);
        let mass = cooked.shape.mass / inverse_mass_scale;
        let size = measures.enclosed.map_or(0.0, |(measure, scale)| {
            self.all[measure].enclosed(cooked.surface.mesh.positions.len(), self.is_flat) * scale
        });
        let regions = cooked.def.regions.iter().zip(&cooked.regions).zip(&measures.regions);
        let regions = regions.map(|((def, selection), &(measure, was))| {
            let figure = &self.all[measure];
            let ([x, y, z], is) = (figure.vectors(), figure.scalars() / selection.particles.len() as f64);
            fit_region(&def.name, selection, [was, figure.in_world(is)], DMat3::from_cols(x, y, z), SETTLED_TURN)
        });
        let mut state = BodyState {
            id: member.id,
            name: member.name.clone(),
            mass,
            center: motion.center(),
            velocity: motion.vectors()[1] / motion.scalars().x,
            volume: if self.is_flat { 0.0 } else { size },
            area: self.is_flat.then_some(size),
            kinetic_energy: motion.scalars().y / inverse_mass_scale / 2.0,
            elastic_energy: self.all[measures.elastic].vectors()[0].x,
            gravitational_energy: self.surroundings.gravitational_energy(mass, motion.center()),
            bounds: (bounds.in_world(-bounds.vectors()[0]), bounds.in_world(bounds.vectors()[1])),
            pieces: cooked.pieces.count,
            regions: regions.collect(),
            ..Default::default()
        };
        if let Some(pose) = measures.pose.map(|measure| &self.all[measure]) {
            add_turning(&mut state, cooked, Quat::from_array(pose.first).as_dquat().normalize(), pose.vectors()[1]);
        }
        state
    }

    fn probe(&self, ProbeMeasure { probe, slot, measure }: &ProbeMeasure) -> ProbeState {
        let figure = &self.all[*measure];
        let [first, second, _] = figure.vectors();
        let vectors = match probe.subject {
            Subject::Particle(_) => [figure.in_world(first), second],
            Subject::Spring(_) => [first, DVec3::ZERO],
            Subject::Contact => [DVec3::ZERO; 2],
            Subject::Pin(_) => [self.surroundings.pin_force(first, self.inverse_mass_scale(*slot)), DVec3::ZERO],
        };
        probe_state(probe, vectors, self.is_flat)
    }
}

impl Survey {
    /// `words` are those of [`Gauge::summarize`](super::Gauge::summarize), and `records` the bodies' in that frame.
    pub fn snapshot(&self, words: &[u32], records: &[shared::Body], surroundings: &Surroundings) -> Snapshot {
        // Even an empty download has a word.
        let all = bytemuck::cast_slice(&words[..self.rays.start * size_of::<Figure>() / 4]);
        let figures = Figures { all, records, surroundings, is_flat: self.query.is_flat != 0 };
        let bodies = self.census.bodies.iter().zip(&self.bodies);
        Snapshot {
            time: surroundings.time,
            bodies: bodies.map(|(member, measures)| figures.body(member, measures)).collect(),
            skins: self
                .census
                .skins
                .iter()
                .map(|name| SkinState { name: name.clone(), vertices: Vec::new() })
                .collect(),
            characters: self.census.characters.clone(),
            probes: self.probes.iter().map(|probe| figures.probe(probe)).collect(),
            contacts: None,
        }
    }
}
