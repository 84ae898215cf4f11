//! A body's particles, and the words that say what acts on each.

use std::ops::Range;
use std::sync::Arc;

use glam::{DQuat, Quat, Vec4};

use super::elements::{Elements, explicit_ends};
use super::finite::{first_states, pieces_of};
use super::shares::{Key, Shares};
use crate::cook::{Binding, CookedBody, Spring, Start};
use crate::solver::memory::{Block, Memory};
use crate::solver::sections::{Pool, Section};
use crate::solver::shared::{self, *};
use crate::solver::words::{lists, pack_binding};

#[derive(Clone)]
pub struct ResidentBody {
    pub cooked: Arc<CookedBody>,
    pub slot: Block,
    pub points: Block,
    pub elements: Elements,
    /// Without its material, which changes from frame to frame.
    pub record: shared::Body,
    /// Of its finite elements, and then of its pieces.
    pub states: Block,
    forces: Block,
    embedded: Block,
    key: Option<Key>,
}

/// All that holds or pushes a body's particles, which count from its first.
#[derive(Default)]
pub struct Wiring {
    /// A particle, its anchor, and whether that pins it. The first that names a particle has it.
    pub anchors: Vec<(u32, u32, bool)>,
    /// The points that are embedded in it.
    pub embedded: Vec<(u32, Binding)>,
    /// The other particles that a contact or a link may push.
    pub pushed: Vec<u32>,
    pub has_links: bool,
    /// Of a rigid body: the slots of the surfaces that its attachments keep it from colliding with.
    pub jointed: Vec<u32>,
}

/// What only the GPU knows of a running body.
pub struct Motion {
    pub particles: Vec<Particle>,
    /// Of its finite elements, or none if they are as new.
    pub states: Vec<Vec4>,
}

impl ResidentBody {
    pub fn new(memory: &mut Memory, shares: &mut Shares<Elements>, cooked: &Arc<CookedBody>, start: &Start) -> Self {
        let slot = memory.take(Pool::Bodies, 1);
        let mut body = Self::in_slot(memory, shares, cooked, slot);
        body.write_start(memory, start);
        body
    }

    /// Becomes another body, which moves as `motion` says. It keeps its slot, and so its origin and its gas.
    pub fn remake(
        &mut self,
        memory: &mut Memory,
        shares: &mut Shares<Elements>,
        cooked: &Arc<CookedBody>,
        motion: &Motion,
    ) {
        Self { slot: Block::default(), ..self.clone() }.free(memory, shares);
        let shared::Body { origin_grain, starting_volume, .. } = self.record;
        *self = Self::in_slot(memory, shares, cooked, self.slot);
        self.record = shared::Body { origin_grain, starting_volume, ..self.record };
        memory.write(Section::Points, self.points, &motion.particles);
        if motion.states.is_empty() {
            let x: Vec<_> = motion.particles.iter().map(|particle| particle.position).collect();
            self.write_states(memory, &first_states(cooked, Quat::IDENTITY, &x));
        }
        self.write_states(memory, &motion.states);
    }

    pub fn write_states(&self, memory: &mut Memory, states: &[Vec4]) {
        memory.write(Section::ElementStates, self.states, states);
    }

    /// For `Layout::pieces`.
    pub fn piece_tasks(&self) -> impl Iterator<Item = [u32; 4]> {
        let pieces = pieces_of(&self.cooked, &self.record).into_iter().zip(0..);
        pieces.map(|([list, count], piece)| [self.slot.start, list, count, piece])
    }

    fn in_slot(memory: &mut Memory, shares: &mut Shares<Elements>, cooked: &Arc<CookedBody>, slot: Block) -> Self {
        let key = Elements::key(cooked);
        let elements = match key {
            Some(key) => shares.join(key, || Elements::new(memory, cooked)),
            None => Elements::new(memory, cooked),
        };
        memory.features.structures[elements.record.structure as usize] = true;
        let points = memory.take_particles(cooked.rest.len() + usize::from(cooked.rigid().is_some()));
        let forces = memory.take(Pool::Slots, elements.slots);
        let pieces = if elements.record.flags & IN_PIECES != 0 { cooked.pieces.count as u32 } else { 0 };
        let entries = elements.record.element_count * elements.record.state_size + pieces * PIECE_STATE;
        let states = memory.take(Pool::ElementStates, entries as usize);
        let record = shared::Body { first: points.start, slots: forces.start, states: states.start, ..elements.record };
        Self { cooked: cooked.clone(), slot, points, elements, record, states, forces, embedded: Block::default(), key }
    }

    pub fn is_rigid(&self) -> bool {
        self.record.structure == RIGID_BODY
    }

    pub fn particles(&self) -> Range<u32> {
        self.points.start..self.points.start.saturating_add(self.record.count)
    }

    pub fn pack(&self, binding: Binding) -> shared::Binding {
        pack_binding(binding, self.record.first, &self.cooked.shape)
    }

    /// The inverse mass that a point embedded in it has, 1/kg.
    pub fn inverse_mass(&self, binding: Binding) -> f32 {
        binding.nodes().map(|(i, weight)| weight.abs() / self.cooked.shape.masses[i as usize]).sum()
    }

    fn write_start(&mut self, memory: &mut Memory, start: &Start) {
        let states = start.positions.iter().zip(&start.velocities).zip(&self.cooked.shape.masses);
        let mut particles: Vec<Particle> = states
            .map(|((&position, &velocity), mass)| Particle { position, velocity, inverse_mass: mass.recip(), notes: 0 })
            .collect();
        if self.is_rigid() {
            let rotation =
                (DQuat::from_mat3(&start.shift.matrix3) * self.cooked.axes()).normalize().as_quat().to_array();
            particles.push(bytemuck::cast(Turning { rotation, spin: start.spin, unused: 0.0 }));
        }
        memory.write(Section::Points, self.points, &particles);
        let turn = DQuat::from_mat3(&start.shift.matrix3).as_quat();
        memory.write(Section::ElementStates, self.states, &first_states(&self.cooked, turn, &start.positions));
        let mut state = [[0.0; 4]; BODY_STATE as usize];
        state[ORIGIN as usize] = start.origin.as_vec3().extend(0.0).into();
        memory.write(Section::BodyStates, self.slot, &state);
        self.record.origin_grain = start.grain;
        self.record.starting_volume = (start.swelling * f64::from(VOLUME_STEPS)) as i32 as u32;
    }

    /// Starts it again, with no memory of what pushed it.
    pub fn place(&mut self, memory: &mut Memory, start: &Start) {
        memory.clear(Section::Predictions, self.points);
        memory.clear(Section::ElementStates, self.states);
        memory.clear(Section::RigidStates, self.slot);
        self.write_start(memory, start);
    }

    pub fn write_springs(&self, memory: &mut Memory, springs: &[Spring], growth: &[f32]) {
        memory.write(Section::Words, self.elements.block, &explicit_ends(self.cooked.rest.len(), springs, growth));
    }

    pub fn wire(&mut self, memory: &mut Memory, wiring: &Wiring) {
        if self.is_rigid() {
            memory.free(self.embedded);
            self.embedded = memory.store(Section::Words, &lists(1, wiring.jointed.iter().map(|&slot| (0, [slot]))));
            self.record.embedded = self.embedded.start;
            return;
        }
        let shape = &self.cooked.shape;
        let is_exposed = |i: usize| shape.exposed.get(i).is_none_or(|&exposed| exposed);
        let mut info: Vec<u32> = (0..shape.rest.len()).map(|i| if is_exposed(i) { COLLIDES } else { 0 }).collect();
        for &(particle, anchor, pins) in wiring.anchors.iter().rev() {
            let word = &mut info[particle as usize];
            *word = *word & COLLIDES | (anchor + 1) | if pins { PINNED } else { 0 };
        }
        let nodes = wiring.embedded.iter().flat_map(|(_, binding)| binding.nodes().map(|(i, _)| i));
        nodes.chain(wiring.pushed.iter().copied()).for_each(|i| info[i as usize] |= CONTACTED);
        memory.write(Section::Info, self.points, &info);

        memory.free(std::mem::take(&mut self.embedded));
        self.record.flags &= !(HAS_EMBEDDED_POINTS | HAS_CLAMP);
        if info.iter().filter(|&&word| word & PINNED != 0).count() > 1 {
            self.record.flags |= HAS_CLAMP;
        }
        if wiring.has_links || !wiring.embedded.is_empty() {
            let mut entries = Vec::new();
            for &(point, binding) in &wiring.embedded {
                let inverse_mass = self.inverse_mass(binding);
                for (i, weight) in binding.nodes().filter(|(_, weight)| *weight != 0.0) {
                    let part = weight / shape.masses[i as usize] / inverse_mass;
                    entries.push((i, [point, 0, part.to_bits(), weight.abs().to_bits()]));
                }
            }
            self.embedded = memory.store(Section::Words, &lists(info.len(), entries.into_iter()));
            self.record.embedded = self.embedded.start;
            self.record.flags |= HAS_EMBEDDED_POINTS;
        }
    }

    pub fn free(self, memory: &mut Memory, shares: &mut Shares<Elements>) {
        if self.key.is_none_or(|key| shares.leave(key)) {
            memory.free(self.elements.block);
        }
        [self.slot, self.points, self.states, self.forces, self.embedded]
            .into_iter()
            .for_each(|block| memory.free(block));
    }
}
