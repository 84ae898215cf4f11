//! A character and the bodies that it wears, as `shaders/common/skeletons.wesl` reads them.
//!
//! A pose is a row of entries of four floats: its origin and its carry, then for each node the three rows of its
//! matrix at the start of the frame and the three at its end, then each morph target's weight at those two times.

use std::sync::Arc;

use glam::{DAffine3, DMat4, DQuat, DVec3, Vec3};

use super::body::ResidentBody;
use super::holds::Anchors;
use super::mesh::{MeshData, ResidentMesh};
use super::points::Points;
use super::shares::{Key, Shares};
use crate::cook::{CookedCharacter, Garment, Pose, Start, Term};
use crate::solver::memory::{Block, Memory};
use crate::solver::sections::{Pool, Section};
use crate::solver::shared::{Anchor, NONE, POSE_HEADER, SKINNED_PIN, TERM_WORDS};
use crate::solver::words::lists;

/// A node's entries in a pose.
const NODE_ENTRIES: u32 = 6;

fn node_entry(node: usize) -> u32 {
    POSE_HEADER + NODE_ENTRIES * node as u32
}

/// A list for each of these points of a character.
fn term_lists(character: &CookedCharacter, points: &[Vec<Term>]) -> Vec<u32> {
    let first_morph = node_entry(character.rest.nodes.len());
    let words = move |term: &Term| -> [u32; TERM_WORDS as usize] {
        let [x, y, z, w] = term.vector.to_array().map(f32::to_bits);
        [node_entry(term.node as usize), term.morph.map_or(NONE, |morph| first_morph + morph), x, y, z, w]
    };
    lists(points.len(), (0..).zip(points).flat_map(|(point, terms)| terms.iter().map(move |it| (point, words(it)))))
}

/// The terms that the copies of a character or a worn body share: in `topology`, and for the visible meshes.
#[derive(Clone, Copy)]
pub struct Skinning {
    physical: Block,
    visible: Block,
}

impl Skinning {
    fn free(self, memory: &mut Memory, shares: &mut Shares<Self>, key: Key) {
        if shares.leave(key) {
            memory.free(self.physical);
            memory.free(self.visible);
        }
    }
}

#[derive(Clone)]
pub struct ResidentCharacter {
    pub pose: Block,
    /// The kinematic frames of its capsules.
    pub capsules: Block,
    pub mesh: ResidentMesh,
    skinning: Skinning,
    key: Key,
}

impl ResidentCharacter {
    pub fn new(
        memory: &mut Memory,
        meshes: &mut Shares<MeshData>,
        shares: &mut Shares<Skinning>,
        cooked: &Arc<CookedCharacter>,
    ) -> Self {
        memory.features.characters = true;
        let key = Key::of(cooked);
        let skinning = shares.join(key, || Skinning {
            physical: memory.store(Section::Words, &term_lists(cooked, &cooked.points)),
            visible: memory.store(Section::Fans, &term_lists(cooked, &cooked.vertices)),
        });
        let pose = memory.take(Pool::Poses, node_entry(cooked.rest.nodes.len()) as usize + cooked.rest.weights.len());
        let mesh = ResidentMesh::of_character(memory, meshes, cooked, pose.start, skinning.visible.start);
        Self { pose, capsules: memory.take(Pool::Kinematics, cooked.capsules.len()), mesh, skinning, key }
    }

    /// The `count` points of its surface.
    pub fn points(&self, memory: &mut Memory, count: usize) -> Points {
        Points::on_skeleton(memory, self.pose.start, self.skinning.physical.start, count)
    }

    /// Writes its entries among all the `poses`. It goes from the first of `ends`, each a frame in the world and a
    /// pose in that, to the second. `carry` has brought it to the first.
    pub fn write_pose(&self, poses: &mut [[f32; 4]], origin: Vec3, ends: [(DAffine3, &Pose); 2], carry: DAffine3) {
        let pivot = carry.inverse().transform_point3(origin.as_dvec3()).as_vec3();
        let shift = (carry.transform_point3(pivot.as_dvec3()) - pivot.as_dvec3()).as_vec3();
        let turn = DQuat::from_mat3(&carry.matrix3).normalize().as_quat();
        let header: [[f32; 4]; POSE_HEADER as usize] =
            [origin.extend(0.0).into(), turn.into(), pivot.extend(0.0).into(), shift.extend(0.0).into()];

        let ends = ends.map(|(frame, pose)| (DAffine3::from_translation(-DVec3::from(origin)) * frame, pose));
        let [(_, first), (_, last)] = ends;
        let rows = (0..first.nodes.len()).flat_map(|node| ends.map(|(frame, pose)| frame * pose.nodes[node]));
        let rows = rows.flat_map(|matrix| [0, 1, 2].map(|row| DMat4::from(matrix).row(row).as_vec4().to_array()));
        let weights = first.weights.iter().zip(&last.weights).map(|(&first, &last)| [first, last, 0.0, 0.0]);
        let entries = header.into_iter().chain(rows).chain(weights);
        poses[self.pose.start as usize..].iter_mut().zip(entries).for_each(|(place, entry)| *place = entry);
    }

    pub fn free(self, memory: &mut Memory, meshes: &mut Shares<MeshData>, shares: &mut Shares<Skinning>) {
        self.skinning.free(memory, shares, self.key);
        self.mesh.free(memory, meshes);
        memory.free(self.pose);
        memory.free(self.capsules);
    }
}

#[derive(Clone)]
pub struct ResidentGarment {
    /// Of the particles with no reach that are in no pin.
    pub held: Anchors,
    skinning: Skinning,
    key: Key,
}

impl ResidentGarment {
    pub fn new(memory: &mut Memory, shares: &mut Shares<Skinning>, garment: &Arc<Garment>) -> Self {
        let (key, character) = (Key::of(garment), &garment.wearer.character);
        let skinning = shares.join(key, || {
            let entries = garment.skin.iter().map(|&(vertex, particle, share)| (vertex, [particle, share.to_bits()]));
            let skin = if garment.skin.is_empty() { Vec::new() } else { lists(character.vertices.len(), entries) };
            Skinning {
                physical: memory.store(Section::Words, &term_lists(character, &garment.targets)),
                visible: memory.store(Section::Fans, &skin),
            }
        });
        let pins = garment.held.iter().map(|&particle| (particle, Anchor { kind: SKINNED_PIN, ..Anchor::default() }));
        Self { held: Anchors::new(memory, pins), skinning, key }
    }

    /// The word of its particles' terms.
    pub fn terms(&self) -> u32 {
        self.skinning.physical.start
    }

    /// For flesh: its first particle, and the word of the lists of those that move each of the character's vertices.
    pub fn as_flesh(&self, body: &ResidentBody) -> [u32; 2] {
        [body.points.start, self.skinning.visible.start]
    }

    /// Gives the particles their reaches. Until a frame has aimed them, their targets are where they start.
    pub fn write_targets(memory: &mut Memory, body: &ResidentBody, garment: &Garment, start: &Start) {
        let target = |(place, &reach): (&Vec3, &f32)| [place.extend(reach).to_array(), [0.0; 4]];
        let targets: Vec<_> = start.positions.iter().zip(&garment.reaches).map(target).collect();
        memory.write(Section::Targets, body.points, &targets);
    }

    pub fn free(self, memory: &mut Memory, shares: &mut Shares<Skinning>) {
        self.skinning.free(memory, shares, self.key);
        memory.free(self.held.block);
    }
}
