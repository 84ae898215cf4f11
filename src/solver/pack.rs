//! A model as the words that the shaders read: the bodies here, and contact in `pack_contact`.

use glam::Vec3;

use super::pack_contact::{self, Contact};
use super::shared::{self, *};
use super::source::Features;
use super::words::{Room, Words, lists};
use crate::geometry::corners;
use crate::model::{Body, Model, Shell, Spring, Structure};
use crate::scene::Kind;

/// Anchors kept free for grabbing and for pins made while running.
pub const SPARE_ANCHORS: usize = 4096;

pub struct Packed {
    pub at: Layout,
    pub features: Features,
    /// Without their materials, which change from frame to frame.
    pub bodies: Vec<shared::Body>,
    /// Each particle's flags and anchor.
    pub info: Vec<u32>,
    pub contact: Contact,
    /// The sizes of the buffers that start as zeros, in their own units.
    pub slots: u64,
    pub scratch: u64,
    pub counters: u64,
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
            (turned[0], [first + turned[1], first + turned[2], shape.x.to_bits(), shape.y.to_bits(), shape.z.to_bits()])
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

fn pack_body(words: &mut Words, slots: &mut Room, body: &Body) -> shared::Body {
    let (first, count) = (body.particles.start, body.rest.len());
    let mut packed =
        shared::Body { first, count: count as u32, origin_grain: body.grain, structure: SPRINGS, ..Default::default() };
    packed.flags = if body.cavity.is_some() { ENCLOSES } else { 0 } | if body.kind == Kind::Rope { ROPE } else { 0 };
    packed.slots = slots.take(count * if let Structure::Lattice(_) = body.structure { 8 } else { 3 });
    packed.elements = words.end();
    match &body.structure {
        Structure::Lattice(lattice) => {
            (packed.structure, packed.cell) = (LATTICE, lattice.cell);
            for cell in &lattice.cells {
                words.push(&cell.rows.map(|row| first + row));
                words.push(&[cell.fill.to_bits(), cell.open]);
            }
        }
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
    packed
}

/// Splits a body's items into workgroups.
fn tasks(body: usize, first: u32, count: usize) -> impl Iterator<Item = [u32; 3]> {
    (0..count as u32)
        .step_by(LANES as usize)
        .map(move |done| [body as u32, first + done, (count as u32 - done).min(LANES)])
}

/// The index of the first mover that is not a collider.
pub fn first_holder(model: &Model) -> u32 {
    (model.colliders.len() + model.walls.len()) as u32
}

pub fn pack(model: &Model) -> (Packed, Words) {
    let (mut words, mut slots) = (Words::default(), Room::default());
    let mut at =
        Layout { particle_count: model.particle_count(), collider_count: first_holder(model), ..Default::default() };
    let mut features = Features::default();
    let (mut bodies, mut force_tasks, mut particle_tasks, mut info) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, body) in model.bodies.iter().enumerate() {
        let packed =
            shared::Body { first_task: particle_tasks.len() as u32, ..pack_body(&mut words, &mut slots, body) };
        let packed = shared::Body { flags: packed.flags | if body.clamped { CLAMPED } else { 0 }, ..packed };
        features.structures[packed.structure as usize] = true;
        force_tasks.extend(tasks(
            index,
            0,
            if packed.structure == LATTICE { body.cell_count } else { body.rest.len() },
        ));
        particle_tasks.extend(tasks(index, packed.first, body.rest.len()));
        info.extend(body.exposed.iter().map(|&exposed| if exposed && at.collider_count > 0 { COLLIDES } else { 0 }));
        bodies.push(packed);
    }
    (at.force_task_count, at.force_tasks) = (force_tasks.len() as u32, words.push(&force_tasks));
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

    let points = if features.contact { at.particle_count as usize + contact.points.len() } else { 0 };
    let mut scratch = Room(u64::from(BODY_STATE) * bodies.len() as u64);
    at.reactions = scratch.take(model.anchors.len() + SPARE_ANCHORS);
    at.moments = scratch.take(4 * particle_tasks.len());
    at.forecasts = scratch.take(points);
    at.point_memory = scratch.take(2 * at.colliding_points as usize);
    at.link_memory = scratch.take(model.links.len());
    at.boxes = scratch.take(2 * contact.nodes);
    at.paths = scratch.take(2 * at.soft_faces as usize);

    let table = (at.first_collider * at.row_words) as usize;
    let mut counters = Room(STATUS_WORDS.into());
    at.broken = counters.take(bodies.len());
    at.touching = counters.take(table);
    at.volumes = counters.take(3 * bodies.len());
    at.coupled = counters.take(bodies.len());
    at.tangled = counters.take(at.surface_count as usize);
    at.neighbors = counters.take(table);
    at.impulses = counters.take(4 * points);
    at.heads = counters.take(2 * at.buckets as usize);
    (Packed { at, features, bodies, info, contact, slots: slots.0, scratch: scratch.0, counters: counters.0 }, words)
}

/// The particles at the start, and after them the other contact points.
pub fn starting_particles(model: &Model, packed: &Packed) -> Vec<Particle> {
    let mut particles = Vec::with_capacity(model.particle_count() as usize + packed.contact.points.len());
    for body in &model.bodies {
        let states = body.start.iter().zip(&body.velocities).zip(&body.masses);
        particles.extend(states.map(|((&position, &velocity), mass)| Particle {
            position,
            velocity,
            inverse_mass: mass.recip(),
            clearance: 0.0,
        }));
    }
    particles.extend(&packed.contact.points);
    particles
}
