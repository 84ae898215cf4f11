//! The whole state of a world as it comes back from the GPU.

use std::ops::Range;

use glam::{DQuat, DVec3, Quat, Vec3};

use crate::solver::shared::{BODY_STATE, Body, ORIGIN, Particle, Turning};
use crate::solver::{Buffers, Section};
use crate::world::World;

const SECTIONS: [Section; 5] =
    [Section::Points, Section::BodyStates, Section::Reactions, Section::Skinned, Section::ElementStates];

/// The sections that have to be read back, each with its number of entries.
#[derive(Clone, Copy)]
pub struct Extents([(Section, u32); SECTIONS.len()]);

impl Extents {
    pub fn of(world: &World) -> Self {
        Self(SECTIONS.map(|section| (section, section.pool().map_or(0, |pool| world.extent(pool)))))
    }

    pub fn parts(self, buffers: &Buffers) -> [(&wgpu::Buffer, Range<u64>); SECTIONS.len()] {
        self.0.map(|(section, entries)| buffers.part(section, entries))
    }

    pub fn bytes(self) -> u64 {
        self.0.iter().map(|&(section, entries)| 4 * u64::from(entries) * section.stride()).sum()
    }
}

pub struct Reading<'a> {
    particles: &'a [Particle],
    states: &'a [[f32; 4]],
    reactions: &'a [[f32; 4]],
    skinned: &'a [[f32; 4]],
    elements: &'a [[f32; 4]],
}

fn point(entry: &[f32; 4]) -> DVec3 {
    Vec3::from_slice(entry).as_dvec3()
}

impl<'a> Reading<'a> {
    /// From the words of [`Extents::parts`].
    pub fn new(extents: Extents, mut words: &'a [u32]) -> Self {
        let [particles, states, reactions, skinned, elements] = extents.0.map(|(section, entries)| {
            let part;
            (part, words) = words.split_at(entries as usize * section.stride() as usize);
            part
        });
        let quads = bytemuck::cast_slice;
        Self {
            particles: bytemuck::cast_slice(particles),
            states: quads(states),
            reactions: quads(reactions),
            skinned: quads(skinned),
            elements: quads(elements),
        }
    }

    /// From the words of one particle, and those of its body's state, which is then in slot 0.
    pub fn of_one(particle: &'a [u32], state: &'a [u32]) -> Self {
        Self {
            particles: bytemuck::cast_slice(particle),
            states: bytemuck::cast_slice(state),
            reactions: &[],
            skinned: &[],
            elements: &[],
        }
    }

    /// Of the body in this slot.
    pub fn origin(&self, slot: u32) -> DVec3 {
        point(&self.states[(slot * BODY_STATE + ORIGIN) as usize])
    }

    pub fn particles(&self, range: &Range<u32>) -> &[Particle] {
        &self.particles[range.start as usize..range.end as usize]
    }

    /// For the particle of a rigid body: how its principal axes lie, and its spin, rad/s.
    pub fn turning(&self, particle: u32) -> (DQuat, DVec3) {
        let turning: Turning = bytemuck::cast(self.particles[particle as usize + 1]);
        (Quat::from_array(turning.rotation).as_dquat().normalize(), turning.spin.as_dvec3())
    }

    /// Particles of the body in this slot, in the world.
    pub fn positions(&self, slot: u32, range: &Range<u32>) -> Vec<DVec3> {
        let origin = self.origin(slot);
        self.particles(range).iter().map(|particle| origin + particle.position.as_dvec3()).collect()
    }

    /// The same for the vertices of a mesh that it carries, in the order of their file.
    pub fn vertices(&self, slot: u32, range: &Range<u32>) -> Vec<DVec3> {
        self.vertices_from(self.origin(slot), range)
    }

    /// Or that are relative to this point, as a character's are.
    pub fn vertices_from(&self, origin: DVec3, range: &Range<u32>) -> Vec<DVec3> {
        self.skinned[range.start as usize..range.end as usize].iter().map(|vertex| origin + point(vertex)).collect()
    }

    /// What the finite elements of the body with this record stored in its last substep, J.
    pub fn energy_of_elements(&self, record: &Body) -> f64 {
        let firsts = self.elements[record.states as usize..].iter().step_by(record.state_size as usize);
        firsts.take(record.element_count as usize).map(|entry| f64::from(entry[3])).sum()
    }

    /// The acceleration that an anchor gave its particle, m/s².
    pub fn reaction(&self, anchor: u32) -> DVec3 {
        point(&self.reactions[anchor as usize])
    }
}
