//! Finite elements as the force pass reads them, and the state that they start with.

use glam::{Mat2, Quat, Vec3, Vec4};

use crate::cook::{CookedBody, Lattice, Mixture, Rod, Shell, Structure, Weave};
use crate::geometry::corners;
use crate::solver::shared::{self, *};
use crate::solver::words::{Words, assign_slots, lists};

/// An element's first words.
fn head(mixture: &Mixture, weight: f32, more_of_law: u32) -> [u32; size_of::<shared::Mixture>() / 4] {
    let weave = match mixture.weave {
        Weave::None => 0,
        Weave::Grid => WOVEN,
        Weave::Crimped => WOVEN | CRIMPED,
    };
    bytemuck::cast(shared::Mixture {
        moduli: mixture.moduli,
        own: mixture.own,
        yield_strain: mixture.yield_strain.unwrap_or(0.0),
        tear_strain: mixture.tear_strain.unwrap_or(0.0),
        law: weave | more_of_law | if mixture.is_rubbery { RUBBERY } else { 0 },
        weight,
    })
}

/// Puts a body's elements among `words`. `slots` counts the force slots that have been given out.
pub fn pack_elements(words: &mut Words, body: &CookedBody, record: &mut shared::Body, slots: &mut usize) {
    let (count, mixtures) = (body.rest.len(), &body.shape.mixtures);
    let (starts, records, state_size) = match &body.shape.structure {
        Structure::Lattice(lattice) => cells(lattice, mixtures, count, slots),
        Structure::Shell(shell) => triangles(body, shell, slots),
        Structure::Rod(rod) => segments(rod, mixtures, count, slots),
        _ => unreachable!("no other structure has mixtures"),
    };
    // Those of a lattice or a rope are the first words of all.
    record.membranes = words.push(&records);
    record.slot_starts = words.push(&starts);
    (record.element_count, record.state_size) = (mixtures.len() as u32, state_size);
    if body.pieces.count > 1 {
        record.flags |= IN_PIECES;
        record.piece_labels = words.push(&body.pieces.labels);
        words.push(&piece_lists(body));
    }
}

fn piece_lists(body: &CookedBody) -> Vec<u32> {
    lists(body.pieces.count, body.pieces.labels.iter().zip(0..).map(|(&piece, particle)| (piece, [particle])))
}

/// For each piece of a body that is in several: where the list of its particles starts, and how long it is.
pub fn pieces_of(body: &CookedBody, record: &shared::Body) -> Vec<[u32; 2]> {
    if record.flags & IN_PIECES == 0 {
        return Vec::new();
    }
    let table = record.piece_labels + record.count.next_multiple_of(2);
    piece_lists(body)[..=body.pieces.count].windows(2).map(|ends| [table + ends[0], ends[1] - ends[0]]).collect()
}

/// Each particle's first slot, the elements' words, and the entries of state that each has.
type Packed = (Vec<u32>, Vec<u32>, u32);

fn cells(lattice: &Lattice, mixtures: &[Mixture], count: usize, slots: &mut usize) -> Packed {
    let walls: Vec<[u32; 8]> =
        lattice.cells.iter().map(|cell| [0, 2, 4, 6, 1, 3, 5, 7].map(|k| cell.corners[k])).collect();
    let (starts, slots) = assign_slots(count, &walls, slots);
    let mut words = Vec::new();
    for (i, (cell, mixture)) in lattice.cells.iter().zip(mixtures).enumerate() {
        words.extend(head(mixture, cell.fill, 0).into_iter().chain(walls[i]).chain(slots[i]));
        words.extend([mixture.density.to_bits(), cell.open]);
    }
    (starts, words, CONTINUUM_STATE)
}

fn triangles(body: &CookedBody, shell: &Shell, slots: &mut usize) -> Packed {
    let (starts, slots) = assign_slots(body.rest.len(), &shell.triangles, slots);
    let mut words = Vec::new();
    for ((&triangle, mixture), slots) in shell.triangles.iter().zip(&body.shape.mixtures).zip(slots) {
        let edges: Mat2 = mixture.along_threads(corners(&body.rest, triangle));
        words.extend(head(mixture, edges.determinant() / 2.0, 0));
        words.extend(triangle.into_iter().chain([0]).chain(slots).chain([0]));
        words.extend(edges.inverse().to_cols_array().map(f32::to_bits));
    }
    (starts, words, FABRIC_STATE)
}

fn segments(rod: &Rod, mixtures: &[Mixture], count: usize, slots: &mut usize) -> Packed {
    let springs = &rod.stretching.springs;
    let (starts, slots) = assign_slots(count, &springs.iter().map(|spring| spring.ends).collect::<Vec<_>>(), slots);
    let mut words = Vec::new();
    for (i, (spring, mixture)) in springs.iter().zip(mixtures).enumerate() {
        let behind = if i > 0 && rod.is_joined_ahead(i - 1) { JOINED_BEHIND } else { 0 };
        let ahead = if rod.is_joined_ahead(i) { JOINED_AHEAD } else { 0 };
        words.extend(head(mixture, spring.rest, behind | ahead).into_iter().chain(spring.ends).chain(slots[i]));
    }
    (starts, words, CORD_STATE)
}

/// The entries of a body's elements when it is put down, turned by `turn` and with its particles at `x`. Most start
/// as zeros, and then it has none.
pub fn first_states(body: &CookedBody, turn: Quat, x: &[Vec3]) -> Vec<Vec4> {
    let Structure::Rod(rod) = &body.shape.structure else { return Vec::new() };
    // A rope that was plain until now has no twist, however it lies.
    let (x, turn) = if rod.is_curved { (&body.rest[..], turn) } else { (x, Quat::IDENTITY) };
    // Each segment's frame is the last one's, turned as little as will do.
    let mut frame = Quat::IDENTITY;
    let mut next_frame = |[a, b]: [u32; 2]| {
        let along = (x[b as usize] - x[a as usize]).normalize_or(Vec3::X);
        frame = (Quat::from_rotation_arc(frame * Vec3::X, along) * frame).normalize();
        frame
    };
    let frames: Vec<Quat> = rod.stretching.springs.iter().map(|spring| next_frame(spring.ends)).collect();
    let mut states = vec![Vec4::ZERO; body.shape.mixtures.len() * CORD_STATE as usize];
    // As `physics/cord.wesl` lays them out.
    for (i, state) in states.chunks_mut(CORD_STATE as usize).enumerate() {
        state[1] = (turn * frames[i]).into();
        if rod.is_curved && rod.is_joined_ahead(i) {
            let joint = frames[i].inverse() * frames[i + 1];
            state[2] = (joint.xyz() * joint.w.signum()).extend(0.0);
        }
    }
    states
}
