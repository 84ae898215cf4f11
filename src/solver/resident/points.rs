//! The contact points of a surface, or the far ends of an attachment's links.

use std::sync::Arc;

use glam::{UVec4, Vec3};

use super::body::{ResidentBody, Wiring};
use crate::cook::Binding;
use crate::solver::memory::{Block, Memory};
use crate::solver::sections::{Pool, Section};
use crate::solver::shared::{self, ON_KINEMATIC, ON_SKELETON, Particle};

#[derive(Clone, Default)]
pub struct Points {
    /// Each one's number. Some may be a body's own particles.
    pub numbers: Arc<[u32]>,
    /// The others lie in a row, each with a binding in `topology`.
    pub block: Block,
    pub bindings: Block,
    pub count: u32,
    /// Those of them that are embedded in a body.
    embedded: Arc<[(u32, Binding)]>,
}

impl Points {
    fn in_a_row(memory: &mut Memory, bindings: &[shared::Binding]) -> Self {
        let (block, count) = (memory.take(Pool::Points, bindings.len()), bindings.len() as u32);
        let numbers = (0..count).map(|k| block.start.wrapping_add(k)).collect();
        Self { numbers, block, bindings: memory.store(Section::Words, bindings), count, embedded: Arc::default() }
    }

    /// Points that are fixed in a kinematic frame.
    pub fn on_kinematic(memory: &mut Memory, kinematic: u32, places: &[Vec3]) -> Self {
        let bind = |&place| shared::Binding { particles: UVec4::splat(kinematic), place, kind: ON_KINEMATIC };
        Self::in_a_row(memory, &places.iter().map(bind).collect::<Vec<_>>())
    }

    /// Points that a character carries, by its first entry among the poses and the word of their terms.
    pub fn on_skeleton(memory: &mut Memory, pose: u32, terms: u32, count: usize) -> Self {
        let bind =
            |k| shared::Binding { particles: UVec4::new(pose, terms, k, 0), place: Vec3::ZERO, kind: ON_SKELETON };
        Self::in_a_row(memory, &(0..count as u32).map(bind).collect::<Vec<_>>())
    }

    /// Points whose bindings the GPU will fill in.
    pub fn unbound(memory: &mut Memory, count: usize) -> Self {
        Self::in_a_row(memory, &vec![shared::Binding::default(); count])
    }

    /// If `may_be_particles`, a point that lies on a particle is that particle. `position` says where
    /// each point starts.
    pub fn on_body(
        memory: &mut Memory,
        body: &ResidentBody,
        bindings: &[Binding],
        may_be_particles: bool,
        position: impl Fn(usize) -> Vec3,
    ) -> Self {
        let particle = |k: usize| bindings[k].particle().filter(|_| may_be_particles);
        let others: Vec<usize> = (0..bindings.len()).filter(|&k| particle(k).is_none()).collect();
        let row = Self::in_a_row(memory, &others.iter().map(|&k| body.pack(bindings[k])).collect::<Vec<_>>());
        let state = |&k: &usize| Particle {
            position: position(k),
            // Pairs and links push a rigid body itself, and not its points.
            inverse_mass: if body.is_rigid() { 0.0 } else { body.inverse_mass(bindings[k]) },
            ..Default::default()
        };
        memory.write(Section::Points, row.block, &others.iter().map(state).collect::<Vec<_>>());
        memory.features.contact |= !others.is_empty();

        let mut numbers: Vec<u32> =
            (0..bindings.len()).map(|k| body.record.first.wrapping_add(particle(k).unwrap_or(0))).collect();
        others.iter().zip(row.numbers.iter()).for_each(|(&k, &point)| numbers[k] = point);
        let embedded = others.iter().map(|&k| (numbers[k], bindings[k])).collect();
        Self { numbers: numbers.into(), embedded, ..row }
    }

    /// Notes them in the wiring of the body that they are on. `are_pushed` says whether pairs or links act on them.
    pub fn wire(&self, body: &ResidentBody, are_pushed: bool, wiring: &mut Wiring) {
        wiring.embedded.extend_from_slice(&self.embedded);
        let own = self.numbers.iter().filter(|point| are_pushed && body.particles().contains(point));
        wiring.pushed.extend(own.map(|point| point - body.record.first));
    }

    pub fn free(&self, memory: &mut Memory) {
        memory.free(self.block);
        memory.free(self.bindings);
    }
}
