//! What collides: a body's collision mesh, a skin or a collider. Its points and its tree are put in
//! the buffers only once there is something that they could meet.

use std::sync::Arc;

use glam::Vec3;

use super::body::ResidentBody;
use super::points::Points;
use crate::cook::{CollisionMesh, CookedBody, CookedCollider, CookedSkin, Formula, SOLID_MARGIN, Structure, Tree};
use crate::solver::memory::{Block, Memory};
use crate::solver::sections::{Pool, Section};
use crate::solver::shared::*;

/// How far a surface may stray between collision detections, as a share of its spacing. More finds
/// pairs that never touch, and less detects more often.
const MARGIN: f32 = 0.1;
/// It is at least what gravity does in a frame of 1/60 s, m, unless that is over this share of the spacing.
const MIN_MARGIN: f32 = 1e-3;
const MAX_MARGIN: f32 = 0.3;
/// Overlaps are undone at this many spacings a second, within these speeds, m/s. Faster, things that
/// start inside each other fly apart; slower, they stay so.
const RECOVERY_RATE: f32 = 10.0;
const MIN_RECOVERY: f32 = 0.1;
const MAX_RECOVERY: f32 = 0.75;
/// Parts of a solid within this many spacings at rest share a cell, which keeps them apart.
const SAME_CELL: f32 = 1.2;
/// The two edges of a seam count as lying within this many of each other at rest.
const SAME_SEAM: f32 = 0.15;
/// A collider with no formula is thickened by this share of the finest body's spacing, up to this, m.
/// Less lets rounding decide which side a point is on, and more shows as a gap.
const MESH_MARGIN: f32 = 0.01;
const MAX_MESH_MARGIN: f32 = 1e-3;

fn flag(flag: u32, is_on: bool) -> u32 {
    if is_on { flag } else { 0 }
}

/// The surface of the body in `slot`, or of a skin on it.
pub fn body_surface(body: &CookedBody, slot: u32, skin: Option<&CookedSkin>) -> Surface {
    let (def, shape) = (&body.def, &body.shape);
    let mesh = &skin.map_or(&body.surface, |skin| &skin.surface).collision;
    // A network's springs do not keep it from folding flat, so in space it collides as a thin surface does.
    let has_cells = matches!(shape.structure, Structure::Lattice(_));
    let (is_rigid, is_round) = (def.is_rigid(), skin.is_none() && mesh.faces.len() == 1 && shape.traits.has_inside);
    let solid =
        (shape.traits.filled && skin.is_none() && (has_cells || body.flat)) || (is_rigid && (mesh.closed || is_round));
    let self_contact = !is_rigid && skin.map_or(def.self_contact && def.has_material(), |skin| skin.def.self_contact);
    let spacing = if shape.traits.uneven {
        shape.spacing.max(mesh.radius / SOLID_MARGIN).min(shape.extent.max_element().max(shape.spacing))
    } else {
        shape.spacing
    };
    Surface {
        owner: slot,
        flags: flag(SENSOR, skin.is_some_and(|skin| skin.def.sensor))
            | flag(CLOSED, mesh.closed)
            | flag(SOLID, solid)
            | flag(SELF_CONTACT, self_contact)
            | flag(RIGID, is_rigid)
            | flag(FIGURE, body.garment.is_some())
            | flag(RIPPED, shape.structure.is_cloth() && body.surface.mesh.is_parted)
            | flag(BALL, is_rigid && mesh.rest.len() == 1),
        restitution: def.restitution as f32,
        radius: mesh.radius,
        rest_offset: mesh.rest_offset,
        friction: skin.map_or(&def.contact, |skin| &skin.def.contact).friction as f32,
        speculative_margin: (MARGIN * shape.spacing).max(MIN_MARGIN.min(MAX_MARGIN * shape.spacing)),
        tolerance: TOLERANCE * shape.spacing,
        max_bias_velocity: (RECOVERY_RATE * spacing).clamp(MIN_RECOVERY, MAX_RECOVERY),
        rest_distance_filter: spacing
            * if solid {
                SAME_CELL
            } else if body.seams.is_empty() {
                0.0
            } else {
                SAME_SEAM
            },
        ..Surface::default()
    }
}

/// `finest` is the least spacing of any body's particles, m.
pub fn collider_surface(collider: &CookedCollider, kinematic: u32, finest: f32) -> Surface {
    let margin = if collider.formula == Formula::None { (MESH_MARGIN * finest).min(MAX_MESH_MARGIN) } else { 0.0 };
    Surface {
        owner: kinematic,
        flags: KINEMATIC
            | flag(SENSOR, collider.def.sensor)
            | flag(CLOSED, collider.collision.closed)
            | flag(FIGURE, collider.character.is_some()),
        radius: margin + collider.collision.radius,
        friction: collider.def.contact.friction as f32,
        restitution: collider.def.restitution as f32,
        tolerance: f32::MAX,
        max_bias_velocity: f32::MAX,
        ..Surface::default()
    }
}

#[derive(Clone)]
pub struct ResidentSurface {
    pub slot: Block,
    /// Without `root`, `born` and `memory`.
    pub record: Surface,
    /// The number of the frame before which it came or was teleported.
    pub born: u32,
    pub points: Option<Points>,
    pub tree: Option<ResidentTree>,
    warm_starts: Block,
}

#[derive(Clone)]
pub struct ResidentTree {
    pub shape: Arc<Tree>,
    pub nodes: Block,
    pub faces: Block,
    paths: Block,
}

impl ResidentSurface {
    pub fn new(memory: &mut Memory, born: u32) -> Self {
        let (slot, record) = (memory.take(Pool::Surfaces, 1), Surface::default());
        Self { slot, record, born, points: None, tree: None, warm_starts: Block::default() }
    }

    pub fn is_collider(&self) -> bool {
        self.record.flags & KINEMATIC != 0
    }

    /// Whether it is thin and can meet itself, and so needs collision detection more often.
    pub fn can_cross_itself(&self) -> bool {
        self.tree.is_some() && self.record.flags & (SOLID | SELF_CONTACT) == SELF_CONTACT
    }

    /// Whether pairs could form between the two, if both have faces. They may be the same.
    pub fn can_meet(&self, other: &Self) -> bool {
        let (a, b) = (&self.record, &other.record);
        if self.slot.start == other.slot.start {
            return a.flags & SELF_CONTACT != 0;
        }
        let are_related = self.is_collider() == other.is_collider() && (self.is_collider() || a.owner == b.owner);
        a.member & b.touches != 0 && b.member & a.touches != 0 && !are_related
    }

    /// As the shaders read it.
    pub fn complete_record(&self) -> Surface {
        let first = self.points.as_ref().map_or(0, |points| points.block.start);
        let root = self.tree.as_ref().map_or(NONE, |tree| tree.nodes.start);
        Surface {
            root,
            born: self.born,
            memory: self.warm_starts.start.wrapping_sub(first.wrapping_mul(2)),
            ..self.record
        }
    }

    /// Gives a body's own surface, or a skin, its points. If the body is not `as_cooked` any more, the
    /// GPU finds out where they are.
    pub fn embed(
        &mut self,
        memory: &mut Memory,
        body: &ResidentBody,
        mesh: &CollisionMesh,
        is_own: bool,
        as_cooked: bool,
    ) {
        let position = |k: usize| mesh.rest[k] + mesh.bindings[k].displacement(&body.cooked.rest, &body.cooked.start);
        let points = Points::on_body(memory, body, &mesh.bindings, is_own, position);
        self.warm_starts = memory.take(Pool::WarmStarts, 2 * points.count as usize);
        if as_cooked && !body.is_rigid() {
            let embedded = (0..mesh.rest.len()).filter(|&k| !body.particles().contains(&points.numbers[k]));
            // As `set_last_outside` has it in `common/points.wesl`.
            let entries: Vec<[[f32; 4]; 2]> = embedded.map(|k| [[0.0; 4], position(k).extend(1.0).into()]).collect();
            memory.write(Section::WarmStarts, self.warm_starts, &entries);
        }
        self.points = Some(points);
    }

    /// Gives it its faces and their tree. It is on `body` and has its points, or else is a collider.
    pub fn plant(&mut self, memory: &mut Memory, body: Option<&ResidentBody>, mesh: &CollisionMesh, tree: &Arc<Tree>) {
        let points = self.points.get_or_insert_with(|| Points::on_kinematic(memory, self.record.owner, &mesh.rest));
        let paths = memory.take(Pool::Paths, if body.is_some() { tree.leaves.len() } else { 0 });
        let faces = (0..).zip(&tree.leaves).map(|(index, leaf)| {
            let [a, b, c] = leaf.face.map(|point| points.numbers[point as usize]);
            let [x, y, z] = leaf.middle.to_array().map(f32::to_bits);
            [a, b, c, self.slot.start << 16 | leaf.owns, x, y, z, paths.start.wrapping_add(index)]
        });
        let faces = memory.store(Section::Faces, &faces.collect::<Vec<[u32; FACE_WORDS as usize]>>());
        if let Some(body) = body.filter(|_| self.record.flags & SELF_CONTACT != 0) {
            write_rest(memory, body, points, &mesh.rest);
        }
        (memory.features.pairs, memory.features.contact) = (true, true);
        self.tree = Some(ResidentTree {
            shape: tree.clone(),
            nodes: memory.take(Pool::Nodes, tree.nodes as usize),
            faces,
            paths,
        });
    }

    /// Forgets where it was, and what it touched.
    pub fn renew(&mut self, memory: &mut Memory, born: u32) {
        memory.clear(Section::WarmStarts, self.warm_starts);
        self.born = born;
    }

    pub fn free(self, memory: &mut Memory) {
        self.points.iter().for_each(|points| points.free(memory));
        let of_tree = self.tree.iter().flat_map(|tree| [tree.nodes, tree.faces, tree.paths]);
        of_tree.chain([self.slot, self.warm_starts]).for_each(|block| memory.free(block));
    }
}

fn write_rest(memory: &mut Memory, body: &ResidentBody, points: &Points, rest: &[Vec3]) {
    memory.features.self_contact = true;
    for (block, count) in [(body.points, body.record.count), (points.block, points.count)] {
        let mut entries = Vec::new();
        let within = points.numbers.iter().map(|point| point.wrapping_sub(block.start)).zip(rest);
        for (index, place) in within.filter(|(index, _)| *index < count) {
            entries.resize(count as usize, [0.0_f32; 4]);
            entries[index as usize] = place.extend(0.0).into();
        }
        memory.write(Section::Rest, block, &entries);
    }
}
