//! The lists of what there is to do: tasks, surfaces, links and branches. They are made again whenever
//! something has come or gone, and are all that such a change costs the things that stay.

use bytemuck::Pod;

use super::features::Features;
use super::memory::{Block, Memory};
use super::pass_row::Counts;
use super::resident::{Links, Points, ResidentBody, ResidentCharacter, ResidentMesh, ResidentSurface};
use super::sections::{Pool, Section, buckets_for, wrenches_for};
use super::shared::{self, *};
use super::software::sizing::BodyLoad;
use super::words::lists;

/// An owner, the first item, the number of items, and a record; see `common/dispatch.wesl`.
type Task = [u32; 4];

const BINDING_WORDS: u32 = (size_of::<Binding>() / 4) as u32;

/// All that a world has in the buffers.
pub struct Contents<'a> {
    /// Each with the slot of its surface.
    pub bodies: Vec<(&'a ResidentBody, u32)>,
    /// Those of the colliders come last.
    pub surfaces: Vec<&'a ResidentSurface>,
    pub links: Vec<&'a Links>,
    pub meshes: Vec<&'a ResidentMesh>,
    /// Each with the flesh that moves its mesh.
    pub characters: Vec<(&'a ResidentCharacter, Vec<[u32; 2]>)>,
}

/// A table of branches by their level.
#[derive(Debug, Default)]
pub struct Levels {
    pub word: u32,
    /// How many each level has, from the clusters up.
    pub counts: Vec<u32>,
}

#[derive(Debug, Default)]
pub struct Tables {
    /// Without the sections' offsets, which only the buffers know.
    pub at: Layout,
    pub features: Features,
    /// By their slots, without their materials.
    pub bodies: Vec<shared::Body>,
    /// Whether one workgroup runs the whole world.
    pub solo: bool,
    /// The first tasks of the force pass. The rest bend sheets and shells, and run on slow steps only.
    pub fast_force_tasks: u32,
    /// With the colliders'.
    pub point_task_count: u32,
    pub soft_faces: u32,
    pub soft_levels: Levels,
    pub all_levels: Levels,
    /// Whether some thin surface can meet itself.
    pub has_thin: bool,
    blocks: Vec<Block>,
}

/// Splits items into workgroups of up to `size`.
fn tasks(owner: u32, first: u32, count: u32, size: u32, record: u32) -> impl Iterator<Item = Task> {
    (0..count).step_by(size as usize).map(move |done| [owner, first + done, (count - done).min(size), record])
}

impl Tables {
    pub fn new(memory: &mut Memory, contents: &Contents) -> Self {
        let mut tables = Self { features: memory.features, ..Self::default() };
        tables.at.body_count = memory.extent(Pool::Bodies);
        tables.at.point_count = memory.extent(Pool::Points);
        tables.list_surfaces(memory, contents);
        tables.list_bodies(memory, contents);
        tables.list_points(memory, contents);
        tables.list_branches(memory, contents);
        tables.list_meshes(memory, contents);
        tables
    }

    pub fn free(&self, memory: &mut Memory) {
        self.blocks.iter().for_each(|&block| memory.free(block));
    }

    pub fn counts<'a>(&'a self, frame: &'a Frame) -> Counts<'a> {
        let levels = if frame.levels == self.all_levels.word { &self.all_levels } else { &self.soft_levels };
        let (features, solo, fast_force_tasks) = (self.features, self.solo, self.fast_force_tasks);
        Counts { at: &self.at, frame, features, solo, fast_force_tasks, branches: &levels.counts }
    }

    /// Returns where the records start, and how many they are.
    fn store<T: Pod>(&mut self, memory: &mut Memory, section: Section, records: &[T]) -> (u32, u32) {
        let block = memory.store(section, records);
        self.blocks.push(block);
        (block.start, records.len() as u32)
    }

    fn list_surfaces(&mut self, memory: &mut Memory, contents: &Contents) {
        let mut records = vec![Surface { root: NONE, ..Surface::default() }; memory.extent(Pool::Surfaces) as usize];
        let mut listed = Vec::new();
        for surface in &contents.surfaces {
            let slot = surface.slot.start;
            records[slot as usize] = surface.complete_record();
            self.has_thin |= surface.can_cross_itself();
            if surface.is_collider() {
                self.at.collider_count = self.at.collider_count.max(surface.record.owner + 1);
            } else {
                self.at.soft_rows = self.at.soft_rows.max(slot + 1);
                listed
                    .extend(surface.points.iter().flat_map(|points| points.numbers.iter()).map(|&point| [point, slot]));
            }
        }
        let capsules = contents.characters.iter().map(|(character, _)| character.capsules.end());
        self.at.collider_count = capsules.fold(self.at.collider_count, u32::max);
        (self.at.surfaces, self.at.surface_count) = self.store(memory, Section::Words, &records);
        (self.at.listed, self.at.listed_count) = self.store(memory, Section::Words, &listed);
        self.at.collider_words = self.at.collider_count.div_ceil(32);
        self.at.row_words = self.at.surface_count.div_ceil(32);
        self.at.wrench_count = if self.features.forces { wrenches_for(self.at.surface_count.into()) as u32 } else { 0 };
    }

    fn list_bodies(&mut self, memory: &mut Memory, contents: &Contents) {
        let (schedule, colliders) = (memory.schedule, self.at.collider_count as usize);
        let (rigid, soft): (Vec<&(&ResidentBody, u32)>, Vec<_>) =
            contents.bodies.iter().partition(|(body, _)| body.is_rigid());
        let loads: Vec<BodyLoad> = soft.iter().map(|(body, _)| body.elements.load).collect();
        let (batch, depth, lanes) =
            (schedule.batch(&loads, colliders), schedule.depth(colliders), schedule.task_lanes());
        self.at.strip_rows = depth;
        self.at.task_size = depth * lanes;
        self.at.batch = batch.map_or(0, |batch| if self.features.refines() { 1 } else { batch });
        let ends = contents.links.iter().map(|links| &links.ends);
        let others = contents.surfaces.iter().filter_map(|surface| surface.points.as_ref()).chain(ends);
        let points = loads.iter().map(|load| load.particles as u32).chain(others.map(|points| points.count)).sum();
        self.solo = schedule.is_solo(&loads, points);

        self.bodies = vec![shared::Body::default(); self.at.body_count as usize];
        for &&(body, surface) in &rigid {
            self.bodies[body.slot.start as usize] = shared::Body { surface, ..body.record };
        }
        let slots: Vec<u32> = rigid.iter().map(|(body, _)| body.slot.start).collect();
        (self.at.rigid_bodies, self.at.rigid_count) = self.store(memory, Section::Words, &slots);
        let [mut forces, mut slow, mut motion, mut particles] = [const { Vec::<Task>::new() }; 4];
        let size = |usual: u32| if batch.is_some() { u32::MAX } else { usual };
        for &(body, surface) in soft {
            let (slot, record) = (body.slot.start, body.record);
            let rounds = schedule.rounds(record.count);
            let task_size = rounds * self.at.task_size;
            if record.structure == SHEET {
                let strips = |width| record.columns.div_ceil(width) * (record.count / record.columns).div_ceil(depth);
                let list = if batch.is_some() { &mut forces } else { &mut slow };
                list.extend(tasks(slot, 0, strips(1), size(lanes), 0));
                motion.extend(match schedule.long {
                    true => tasks(slot, 0, strips(2), size(lanes), 0),
                    false => tasks(slot, record.first, record.count, task_size, 0),
                });
            } else {
                let at_once = if body.elements.is_tiled { rounds } else { lanes };
                let (items, is_plain_shell) = (body.elements.items, record.structure == SHELL);
                let fast = if is_plain_shell && batch.is_none() { record.count } else { items };
                forces.extend(tasks(slot, 0, fast, size(at_once), 0));
                slow.extend(tasks(slot, fast, items - fast, at_once, 0));
                motion.extend(tasks(slot, record.first, record.count, size(task_size), 0));
            }
            let first_task = particles.len() as u32;
            particles.extend(tasks(slot, record.first, record.count, task_size, 0));
            let task_count = particles.len() as u32 - first_task;
            self.bodies[slot as usize] = shared::Body { surface, first_task, task_count, ..record };
        }
        let pieces: Vec<Task> = contents.bodies.iter().flat_map(|(body, _)| body.piece_tasks()).collect();
        (self.at.pieces, self.at.piece_count) = self.store(memory, Section::Words, &pieces);
        self.fast_force_tasks = forces.len() as u32;
        forces.extend(slow);
        (self.at.force_tasks, self.at.force_task_count) = self.store(memory, Section::Words, &forces);
        (self.at.motion_tasks, self.at.motion_task_count) = self.store(memory, Section::Words, &motion);
        (self.at.particle_tasks, self.at.particle_task_count) = self.store(memory, Section::Words, &particles);
        // Nothing else takes from this pool, so they start at zero.
        self.blocks.push(memory.take(Pool::Moments, particles.len()));
    }

    fn list_points(&mut self, memory: &mut Memory, contents: &Contents) {
        let size = self.at.task_size.min(LANES);
        let tasks_of = |(owner, points): (u32, &Points)| {
            let (first, bindings) = (points.block.start, points.bindings.start);
            let with_bindings =
                move |[owner, start, count, _]: Task| [owner, start, count, bindings + (start - first) * BINDING_WORDS];
            tasks(owner, first, points.count, size, 0).map(with_bindings)
        };
        let of_surfaces = |of_colliders: bool| {
            let surfaces = contents.surfaces.iter().filter(move |surface| surface.is_collider() == of_colliders);
            surfaces.filter_map(|surface| Some((surface.slot.start, surface.points.as_ref()?)))
        };
        let ends = contents.links.iter().map(|links| (NONE, &links.ends));
        let mut all: Vec<Task> = of_surfaces(false).chain(ends).flat_map(tasks_of).collect();
        self.at.soft_point_task_count = all.len() as u32;
        all.extend(of_surfaces(true).flat_map(tasks_of));
        (self.at.point_tasks, self.point_task_count) = self.store(memory, Section::Words, &all);
        let links = |are_hard: bool| -> Vec<u32> {
            contents.links.iter().filter(|links| links.is_hard == are_hard).flat_map(|links| links.words()).collect()
        };
        (self.at.links, self.at.link_count) = self.store(memory, Section::Words, &links(false));
        (self.at.hard_links, self.at.hard_link_count) = self.store(memory, Section::Words, &links(true));
        let joints: Vec<[u32; 2]> = contents.links.iter().filter_map(|links| links.joint).collect();
        (self.at.joints, self.at.joint_count) = self.store(memory, Section::Words, &joints);
    }

    fn list_branches(&mut self, memory: &mut Memory, contents: &Contents) {
        let trees =
            || contents.surfaces.iter().filter_map(|surface| Some((surface.is_collider(), surface.tree.as_ref()?)));
        let level_count = trees().map(|(_, tree)| tree.shape.levels.len()).fold(1, usize::max);
        let (mut soft, mut all) = (Vec::new(), Vec::new());
        for level in 0..level_count {
            let (mut branches, mut soft_count) = (Vec::new(), 0);
            for (is_collider, tree) in trees() {
                let (root, faces) = (tree.nodes.start, tree.faces.start);
                let own = tree.shape.levels.get(level).into_iter().flatten();
                branches
                    .extend(own.map(|branch| [root + branch.node, root + branch.after, faces + branch.first_leaf, 0]));
                soft_count = if is_collider { soft_count } else { branches.len() as u32 };
            }
            let (word, count) = self.store(memory, Section::Words, &branches);
            soft.push([word, soft_count]);
            all.push([word, count]);
        }
        [self.soft_levels, self.all_levels] = [soft, all].map(|table| Levels {
            word: self.store(memory, Section::Words, &table).0,
            counts: table.iter().map(|[_, count]| *count).collect(),
        });
        self.soft_faces =
            trees().filter(|(is_collider, _)| !is_collider).map(|(_, tree)| tree.shape.leaves.len() as u32).sum();
        self.at.level_count = level_count as u32;
        self.at.soft_clusters = self.soft_levels.counts[0];
        self.at.buckets = buckets_for(self.soft_faces.into()) as u32;
    }

    fn list_meshes(&mut self, memory: &mut Memory, contents: &Contents) {
        let size = self.at.task_size.min(LANES);
        let mut owned: Vec<(u32, &ResidentMesh)> = contents.meshes.iter().map(|&mesh| (mesh.body, mesh)).collect();
        // In place of a body, a character's tasks have the word of a list of its flesh.
        for (character, flesh) in &contents.characters {
            let list = lists(1, flesh.iter().map(|&entry| (0, entry)));
            owned.push((self.store(memory, Section::Fans, &list).0, &character.mesh));
        }
        let over = |count: fn(&ResidentMesh) -> usize| -> Vec<Task> {
            let each = owned.iter().map(|&(owner, mesh)| tasks(owner, 0, count(mesh) as u32, size, mesh.record.start));
            each.flatten().collect()
        };
        (self.at.skin_tasks, self.at.skin_task_count) =
            self.store(memory, Section::Fans, &over(|mesh| mesh.skinned.len()));
        (self.at.shade_tasks, self.at.shade_task_count) =
            self.store(memory, Section::Fans, &over(|mesh| mesh.vertices.len()));
    }
}
