//! A body's cells, triangles or springs as the force pass reads them. Particles count from the body's
//! first, so that copies can share them.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::shares::Key;
use super::tiles::pack_tiles;
use crate::cook::{Cell, CookedBody, Lattice, Rigid, Shell, Spring, Structure};
use crate::geometry::corners;
use crate::solver::memory::{Block, Memory};
use crate::solver::sections::Section;
use crate::solver::shared::{self, *};
use crate::solver::software::sizing::BodyLoad;
use crate::solver::words::{Words, lists};

/// The bit of [`Cell::open`] that says that the next cell along x is missing.
const OPEN_AHEAD: u32 = 2;
const RUNS_AT_PARTICLE: usize = 4;

#[derive(Clone, Copy)]
pub struct Elements {
    pub block: Block,
    /// With the fields that follow from the structure alone.
    pub record: shared::Body,
    /// The items of the force pass, unless it is a sheet.
    pub items: u32,
    /// Whether those are a lattice's tiles, each of which is the work of a whole workgroup.
    pub is_tiled: bool,
    /// The force slots of all its particles.
    pub slots: usize,
    /// The words that the force pass reads in a substep.
    pub words_read: usize,
    pub load: BodyLoad,
}

/// The shader that works out a structure's forces, as `shared::Body::structure` names it.
pub fn structure_of(structure: &Structure) -> u32 {
    match structure {
        Structure::Lattice(_) => LATTICE,
        Structure::Sheet(_) => SHEET,
        Structure::Shell(_) => SHELL,
        Structure::Network(_) | Structure::Rod(_) | Structure::Explicit(_) | Structure::Ring(_) => SPRINGS,
        Structure::Rigid(_) => RIGID_BODY,
    }
}

/// The ends of explicit springs. `growth` is each rest length's, m/s.
pub fn explicit_ends(particles: usize, springs: &[Spring], growth: &[f32]) -> Vec<u32> {
    let ends = springs.iter().enumerate().flat_map(|(i, spring)| {
        let [rest, k, c, growth] =
            [spring.rest, spring.stiffness, spring.damping, growth.get(i).copied().unwrap_or(0.0)].map(f32::to_bits);
        [0, 1].map(|end| (spring.ends[end], [spring.ends[1 - end], rest, k, c, growth]))
    });
    lists(particles, ends)
}

impl Elements {
    /// What a body's elements follow from, or `None` if they change as it runs.
    pub fn key(body: &Arc<CookedBody>) -> Option<Key> {
        match &body.shape.structure {
            structure if structure.is_explicit() => None,
            // Its pins decide which holes are outlets.
            Structure::Shell(_) => Some(Key::of(body)),
            _ => Some(Key::of(&body.shape)),
        }
    }

    pub fn new(memory: &mut Memory, body: &CookedBody) -> Self {
        let (structure, count) = (&body.shape.structure, body.rest.len());
        let (mut words, mut items) = (Words::default(), count);
        let flags = if body.cavity.is_some() { ENCLOSES } else { 0 };
        let mut record =
            shared::Body { structure: structure_of(structure), count: count as u32, flags, ..Default::default() };
        // As `common/slots.wesl` lays them out.
        let mut slots = match record.structure {
            SHEET => count,
            RIGID_BODY => 0,
            _ if body.cavity.is_some() => 5 * count,
            _ => 3 * count,
        };
        let is_tiled = record.structure == LATTICE && !memory.schedule.long;
        let springs = structure.listed().unwrap_or_default();
        let mut gathers = 2 * springs.len();
        match structure {
            Structure::Lattice(lattice) => {
                let cell = lattice.cell;
                record.cell = cell;
                record.spans = Vec3::new(cell.yz().length(), cell.xz().length(), cell.xy().length());
                record.inverse_volume = cell.element_product().recip();
                record.flat_depth = if lattice.flat { cell.z } else { 0.0 };
                (items, slots) = if is_tiled {
                    pack_tiles(&mut words, lattice, &mut record)
                } else {
                    (pack_runs(&mut words, lattice), RUNS_AT_PARTICLE * count)
                };
            }
            Structure::Sheet(sheet) => (record.columns, record.cell) = (sheet.counts.x, sheet.spacing.extend(0.0)),
            Structure::Shell(shell) => {
                gathers = (3 * shell.triangles.len() + 4 * shell.hinges.len()) / 2;
                pack_shell(&mut words, body, shell, &mut record);
            }
            Structure::Network(_) | Structure::Rod(_) => {
                let end =
                    |s: &Spring, end: usize| (s.ends[end], [s.ends[1 - end], s.rest.to_bits(), s.stiffness.to_bits()]);
                words.push(&lists(count, springs.iter().flat_map(|spring| [end(spring, 0), end(spring, 1)])));
            }
            Structure::Explicit(_) | Structure::Ring(_) => {
                record.flags |= EXPLICIT_SPRINGS;
                words.push(&explicit_ends(count, springs, &[]));
            }
            Structure::Rigid(rigid) => {
                let Rigid { radius, rolling_axis, frontal_area, .. } = *rigid;
                words.push(&[Inertia { moments: rigid.moments.as_vec3(), radius, rolling_axis, frontal_area }]);
            }
        }
        if let Structure::Rod(rod) = structure {
            record.flags |= ROPE;
            record.cell.y = 2.0 * rod.radius as f32;
        }
        let words_read = match structure {
            Structure::Shell(shell) => 3 * shell.triangles.len() * FAN_WORDS as usize,
            _ => words.0.len(),
        };
        let block = memory.store(Section::Words, &words.0);
        for offset in [&mut record.elements, &mut record.hinges, &mut record.loops, &mut record.slot_starts] {
            *offset = offset.wrapping_add(block.start);
        }
        let (repels, is_sheet) = (body.def.repulsion.is_some(), record.structure == SHEET);
        let load = BodyLoad { particles: count, gathers, repels, is_sheet };
        Self { block, record, items: items as u32, is_tiled, slots, words_read, load }
    }
}

fn pack_shell(words: &mut Words, body: &CookedBody, shell: &Shell, record: &mut shared::Body) {
    let caps = body.cavity.as_ref().map_or(&[][..], |cavity| &cavity.caps);
    let holds_pressure = f32::from(body.cavity.as_ref().is_none_or(|cavity| !cavity.vented));
    let triangles = shell.triangles.iter().map(|t| (t, false)).chain(caps.iter().map(|t| (t, true)));
    let fans = triangles.flat_map(|(&[a, b, c], is_cap)| {
        [[a, b, c], [b, c, a], [c, a, b]].map(|turned| {
            let shape = if is_cap { Vec3::X * holds_pressure } else { Shell::flattened(corners(&body.rest, turned)) };
            let [x, y, z] = shape.to_array().map(f32::to_bits);
            (turned[0], [turned[1], turned[2], x, y, z, 0])
        })
    });
    words.push(&lists(body.rest.len(), fans));
    let mut roles = Vec::new();
    for hinge in &shell.hinges {
        let word = words.push(&hinge.particles);
        words.push(&[hinge.rest_angle, hinge.weight, hinge.reach]);
        roles.extend((0..).zip(hinge.particles).map(|(role, particle)| (particle, [word << 2 | role])));
    }
    record.hinges = words.push(&lists(body.rest.len(), roles.into_iter()));
    if let Some(cavity) = body.cavity.as_ref().filter(|cavity| cavity.vented) {
        let loops: Vec<&Vec<u32>> = cavity.openings.iter().chain(&shell.rings).collect();
        let members = (0..).zip(&loops).flat_map(|(k, ring)| ring.iter().map(move |&i| (k, [i])));
        record.loops = words.push(&lists(loops.len(), members));
        (record.loop_count, record.opening_count) = (loops.len() as u32, cavity.openings.len() as u32);
        record.flags |= BLOWN;
    }
}

/// The runs, then the cells. Returns the number of runs.
fn pack_runs(words: &mut Words, lattice: &Lattice) -> usize {
    let runs: Vec<&[Cell]> = lattice.cells.chunk_by(|cell, _| cell.open & OPEN_AHEAD == 0).collect();
    let mut next = runs.len() as u32 * RUN_WORDS;
    let describe = |run: &&[Cell]| {
        let ([a, b, c, d], length) = (run[0].rows, run.len() as u32);
        next += length * CELL_WORDS;
        [a, b, c, d, next - length * CELL_WORDS, length]
    };
    let mut runs: Vec<_> = runs.iter().map(describe).collect();
    // Neighbouring lanes then finish together.
    runs.sort_by_key(|&[.., length]| length);
    words.push(&runs);
    words.push(&lattice.cells.iter().map(|cell| [cell.fill.to_bits(), cell.open]).collect::<Vec<_>>());
    runs.len()
}
