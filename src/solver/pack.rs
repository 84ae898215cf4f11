//! A model as the words that the shaders read: the bodies here, and contact in `pack_contact`.

use glam::Vec3;

use super::cut::{Cut, MOST_ROUNDS};
use super::pack_contact::{self, Contact};
use super::shared::{self, *};
use super::source::Features;
use super::words::{Room, Words, lists};
use crate::geometry::corners;
use crate::model::{Body, Cell, Lattice, Model, Shell, Spring, Structure};
use crate::scene::Kind;

/// Anchors kept free for grabbing and for pins made while running.
pub const SPARE_ANCHORS: usize = 4096;

/// The bit of [`Cell::open`] that says that the next cell along x is missing.
const OPEN_AHEAD: u32 = 2;

pub struct Packed {
    pub at: Layout,
    pub features: Features,
    /// Whether one workgroup runs the whole scene.
    pub solo: bool,
    /// Without their materials, which change from frame to frame.
    pub bodies: Vec<shared::Body>,
    /// Each particle's flags and anchor.
    pub info: Vec<u32>,
    pub contact: Contact,
    /// The first tasks of the force pass. The rest are sheets', and run on slow steps only.
    pub fast_force_tasks: u32,
    /// The particles and other contact points, without any second copy.
    pub points: u32,
    /// The sizes of the buffers that start as zeros, in their own units.
    pub slots: u64,
    pub scratch: u64,
    pub counters: u64,
}

impl Packed {
    /// How many copies of the particles take turns.
    pub fn copies(&self) -> u32 {
        if self.at.second_copy > 0 { 2 } else { 1 }
    }
}

/// The ends of hand-written springs, for a table at `start`. `growth` is each rest length's, m/s.
pub fn written_ends(start: u32, body: &Body, springs: &[Spring], growth: &[f32]) -> Vec<u32> {
    let ends = springs.iter().enumerate().flat_map(|(i, spring)| {
        let [rest, k, c, growth] =
            [spring.rest, spring.stiffness, spring.damping, growth.get(i).copied().unwrap_or(0.0)].map(f32::to_bits);
        [0, 1].map(|end| (spring.ends[end], [body.particles.start + spring.ends[1 - end], rest, k, c, growth]))
    });
    lists(start, body.rest.len(), ends)
}

fn pack_shell(words: &mut Words, body: &Body, shell: &Shell, packed: &mut shared::Body) {
    let first = body.particles.start;
    let caps = body.cavity.as_ref().map_or(&[][..], |cavity| &cavity.caps);
    let holds_pressure = f32::from(body.cavity.as_ref().is_none_or(|cavity| !cavity.vented));
    let triangles = shell.triangles.iter().map(|t| (t, false)).chain(caps.iter().map(|t| (t, true)));
    let fans = triangles.flat_map(|(&[a, b, c], is_cap)| {
        [[a, b, c], [b, c, a], [c, a, b]].map(|turned| {
            let shape = if is_cap { Vec3::X * holds_pressure } else { Shell::flattened(corners(&body.rest, turned)) };
            let [x, y, z] = shape.to_array().map(f32::to_bits);
            (turned[0], [first + turned[1], first + turned[2], x, y, z, 0])
        })
    });
    packed.elements = words.push_lists(body.rest.len(), fans);
    let mut roles = Vec::new();
    for hinge in &shell.hinges {
        let word = words.push(&hinge.particles.map(|i| first + i));
        words.push(&[hinge.rest_angle, hinge.weight, hinge.reach]);
        roles.extend((0..).zip(hinge.particles).map(|(role, particle)| (particle, [word << 2 | role])));
    }
    packed.hinges = words.push_lists(body.rest.len(), roles.into_iter());
    if let Some(cavity) = body.cavity.as_ref().filter(|cavity| cavity.vented) {
        let loops: Vec<&Vec<u32>> = cavity.openings.iter().chain(&shell.rings).collect();
        let members = (0..).zip(&loops).flat_map(|(k, ring)| ring.iter().map(move |&i| (k, [first + i])));
        packed.loops = words.push_lists(loops.len(), members);
        (packed.loop_count, packed.opening_count) = (loops.len() as u32, cavity.openings.len() as u32);
        packed.flags |= BLOWN;
    }
}

/// Returns the number of runs.
fn pack_lattice(words: &mut Words, cut: Cut, lattice: &Lattice, packed: &mut shared::Body) -> usize {
    let cells = words.push(&lattice.cells.iter().map(|cell| [cell.fill.to_bits(), cell.open]).collect::<Vec<_>>());
    let rows = || lattice.cells.chunk_by(|cell, _| cell.open & OPEN_AHEAD == 0);
    let whole = cut.long && rows().all(|row| row.len() <= MOST_ROUNDS);
    let mut next = cells;
    let record = |run: &[Cell]| {
        let [a, b, c, d] = run[0].rows.map(|row| packed.first + row);
        let length = run.len() as u32;
        next += length * CELL_WORDS;
        [a, b, c, d, next - length * CELL_WORDS, length]
    };
    let mut runs: Vec<_> = rows().flat_map(|row| row.chunks(if whole { MOST_ROUNDS } else { 1 })).map(record).collect();
    // Neighbouring lanes then finish together.
    runs.sort_by_key(|&[.., length]| length);
    (packed.structure, packed.cell, packed.elements) = (LATTICE, lattice.cell, words.push(&runs));
    packed.flags |= if whole { 0 } else { SPLIT_RUNS };
    runs.len()
}

/// Returns the body, and its number of threads in the force pass.
fn pack_body(words: &mut Words, slots: &mut Room, cut: Cut, body: &Body) -> (shared::Body, usize) {
    let (first, count) = (body.particles.start, body.rest.len());
    let mut packed =
        shared::Body { first, count: count as u32, origin_grain: body.grain, structure: SPRINGS, ..Default::default() };
    packed.flags = if body.cavity.is_some() { ENCLOSES } else { 0 } | if body.kind == Kind::Rope { ROPE } else { 0 };
    packed.flags |= if body.clamped { CLAMPED } else { 0 };
    let mut threads = count;
    packed.elements = words.end();
    match &body.structure {
        Structure::Lattice(lattice) => threads = pack_lattice(words, cut, lattice, &mut packed),
        Structure::Sheet { counts, spacing } => {
            (packed.structure, packed.columns, packed.cell) = (SHEET, counts.x, spacing.extend(0.0))
        }
        Structure::Shell(shell) => {
            packed.structure = SHELL;
            pack_shell(words, body, shell, &mut packed);
        }
        Structure::Springs(springs) => {
            let end = |s: &Spring, end: usize| {
                (s.ends[end], [first + s.ends[1 - end], s.rest.to_bits(), s.stiffness.to_bits()])
            };
            words.push_lists(count, springs.iter().flat_map(|spring| [end(spring, 0), end(spring, 1)]));
        }
        Structure::Written(springs) => {
            packed.flags |= WRITTEN;
            words.push(&written_ends(packed.elements, body, springs, &[]));
        }
    }
    packed.slots = slots.take(count * slots_each(&packed));
    (packed, threads)
}

/// How many force slots each of a body's particles has.
pub fn slots_each(body: &shared::Body) -> usize {
    match body.structure {
        LATTICE if body.flags & SPLIT_RUNS != 0 => 8,
        LATTICE => 4,
        SHEET => 1,
        _ if body.flags & ENCLOSES != 0 => 5,
        _ => 3,
    }
}

/// Splits a body's items into workgroups of up to `size`.
fn tasks(body: usize, first: u32, count: usize, size: u32) -> impl Iterator<Item = [u32; 4]> {
    (0..count as u32)
        .step_by(size as usize)
        .map(move |done| [body as u32, first + done, (count as u32 - done).min(size), 0])
}

/// The index of the first mover that is not a collider.
pub fn first_holder(model: &Model) -> u32 {
    (model.colliders.len() + model.walls.len()) as u32
}

pub fn pack(model: &Model, cut: Cut) -> (Packed, Words) {
    let (mut words, mut slots) = (Words::default(), Room::default());
    let mut at =
        Layout { particle_count: model.particle_count(), collider_count: first_holder(model), ..Default::default() };
    at.body_count = model.bodies.len() as u32;
    let mut features = Features::default();
    let (mut bodies, mut info) = (Vec::new(), Vec::new());
    let [mut force_tasks, mut slow_tasks, mut motion_tasks, mut particle_tasks] = [const { Vec::new() }; 4];
    let (batch, depth, lanes) = (cut.batch(model), cut.depth(model), cut.task_lanes());
    (at.strip_rows, at.task_size) = (depth, depth * lanes);
    let size = |usual: u32| if batch.is_some() { u32::MAX } else { usual };
    for (index, body) in model.bodies.iter().enumerate() {
        let (packed, threads) = pack_body(&mut words, &mut slots, cut, body);
        features.structures[packed.structure as usize] = true;
        if let Structure::Sheet { counts, .. } = body.structure {
            let strips = |width| (counts.x.div_ceil(width) * counts.y.div_ceil(at.strip_rows)) as usize;
            let list = if batch.is_some() { &mut force_tasks } else { &mut slow_tasks };
            list.extend(tasks(index, 0, strips(1), size(lanes)));
            motion_tasks.extend(tasks(index, 0, strips(2), size(lanes)));
        } else {
            force_tasks.extend(tasks(index, 0, threads, size(lanes)));
            motion_tasks.extend(tasks(index, packed.first, body.rest.len(), size(at.task_size)));
        }
        bodies.push(shared::Body { first_task: particle_tasks.len() as u32, ..packed });
        particle_tasks.extend(tasks(index, packed.first, body.rest.len(), at.task_size));
        info.extend(body.exposed.iter().map(|&exposed| if exposed && at.collider_count > 0 { COLLIDES } else { 0 }));
    }
    let fast_force_tasks = force_tasks.len() as u32;
    force_tasks.extend(slow_tasks);
    (at.force_task_count, at.force_tasks) = (force_tasks.len() as u32, words.push(&force_tasks));
    (at.motion_task_count, at.motion_tasks) = (motion_tasks.len() as u32, words.push(&motion_tasks));
    (at.particle_task_count, at.particle_tasks) = (particle_tasks.len() as u32, words.push(&particle_tasks));

    at.anchors = words.end();
    for (number, anchor) in (1..).zip(&model.anchors) {
        let (kind, flag) = if anchor.reach.is_some() { (TETHER, 0) } else { (PIN, PINNED) };
        let mover = first_holder(model) + anchor.holder as u32;
        words.push(&[Anchor { place: anchor.place, reach: anchor.reach.unwrap_or(0.0), mover, kind }]);
        info[(model.bodies[anchor.body].particles.start + anchor.particle) as usize] |= number | flag;
    }
    words.push(&vec![Anchor::default(); SPARE_ANCHORS]);

    let contact = pack_contact::pack(model, &mut words, &mut at, &mut features, &mut bodies, &mut info);
    at.info = words.push(&info);
    at.batch = batch.map_or(0, |batch| if features.contact { 1 } else { batch });

    let points = at.particle_count + contact.points.len() as u32;
    at.second_copy = if features.structures[SHEET as usize] { points } else { 0 };
    let mut scratch = Room(u64::from(BODY_STATE) * bodies.len() as u64);
    at.reactions = scratch.take(model.anchors.len() + SPARE_ANCHORS);
    at.moments = scratch.take(4 * particle_tasks.len());
    at.forecasts = scratch.take(if features.contact { points as usize } else { 0 });
    at.point_memory = scratch.take(2 * at.colliding_points as usize);
    at.link_memory = scratch.take(model.links.len());
    at.boxes = scratch.take(2 * contact.nodes);
    at.paths = scratch.take(2 * at.soft_faces as usize);

    let table = (at.first_collider * at.row_words) as usize;
    let mut counters = Room(STATUS_WORDS.into());
    at.broken = counters.take(bodies.len());
    at.touching = counters.take(table);
    at.volumes = counters.take(3 * bodies.len());
    at.coupled = counters.take(2 * (at.particle_count / COUPLED_IN_WORD + 1) as usize);
    at.tangled = counters.take(2 * (at.surface_count * at.row_words) as usize);
    at.neighbors = counters.take(table);
    at.heads = counters.take(2 * at.buckets as usize);
    let [slots, scratch, counters] = [slots.0, scratch.0, counters.0];
    let solo = cut.is_solo(model, points);
    (Packed { at, features, solo, bodies, info, contact, fast_force_tasks, points, slots, scratch, counters }, words)
}

/// The particles at the start, and after them the other contact points.
pub fn starting_particles(model: &Model, packed: &Packed) -> Vec<Particle> {
    let mut particles = Vec::with_capacity(packed.points as usize);
    for body in &model.bodies {
        let states = body.start.iter().zip(&body.velocities).zip(&body.masses);
        particles.extend(states.map(|((&position, &velocity), mass)| Particle {
            position,
            velocity,
            inverse_mass: mass.recip(),
            notes: 0,
        }));
    }
    particles.extend(&packed.contact.points);
    particles
}
