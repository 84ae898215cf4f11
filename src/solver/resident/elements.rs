//! A body's cells, triangles or springs as the force pass reads them. Particles count from the body's
//! first, so that copies can share them.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::finite::pack_elements;
use super::shares::Key;
use super::shell::pack_shell;
use super::tiles::pack_tiles;
use crate::cook::{Cell, CookedBody, Lattice, Rigid, Spring, Structure};
use crate::solver::memory::{Block, Memory};
use crate::solver::sections::Section;
use crate::solver::shared::{self, *};
use crate::solver::software::sizing::BodyLoad;
use crate::solver::words::{Words, lists};

/// The bit of [`Cell::open`] that says that the next cell along x is missing.
const OPEN_AHEAD: u32 = 2;
const RUNS_AT_PARTICLE: usize = 4;
/// What a shell's triangle and a finite element cost, as rounds in a list of neighbours.
const SHELL_GATHERS: usize = 4;
const ELEMENT_GATHERS: usize = 8;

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
pub fn structure_of(body: &CookedBody) -> u32 {
    match body.shape.structure {
        _ if !body.shape.mixtures.is_empty() => as_elements(&body.shape.structure),
        Structure::Lattice(_) => LATTICE,
        Structure::Sheet(_) => SHEET,
        Structure::Shell(_) => SHELL,
        Structure::Network(_) | Structure::Rod(_) | Structure::Explicit(_) | Structure::Ring(_) => SPRINGS,
        Structure::Rigid(_) => RIGID_BODY,
    }
}

/// The same once a structure that can have them is of finite elements.
pub fn as_elements(structure: &Structure) -> u32 {
    match structure {
        Structure::Lattice(_) => CONTINUUM,
        Structure::Rod(_) => CORD,
        _ => FABRIC,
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
            shared::Body { structure: structure_of(body), count: count as u32, flags, ..Default::default() };
        // As `common/slots.wesl` lays them out.
        let mut slots = match record.structure {
            SHEET => count,
            RIGID_BODY | CONTINUUM | CORD => 0,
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
                (items, slots) = if record.structure == CONTINUUM {
                    (lattice.cells.len(), 0)
                } else if is_tiled {
                    pack_tiles(&mut words, lattice, &mut record)
                } else {
                    (pack_runs(&mut words, lattice), RUNS_AT_PARTICLE * count)
                };
            }
            Structure::Sheet(sheet) => (record.columns, record.cell) = (sheet.counts.x, sheet.spacing.extend(0.0)),
            Structure::Shell(shell) => {
                items += shell.triangles.len();
                gathers = SHELL_GATHERS * shell.triangles.len();
                pack_shell(&mut words, body, shell, &mut record, &mut slots);
            }
            Structure::Rod(_) if record.structure == CORD => items = springs.len(),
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
        if !body.shape.mixtures.is_empty() {
            gathers += ELEMENT_GATHERS * body.shape.mixtures.len();
            pack_elements(&mut words, body, &mut record, &mut slots);
        }
        let words_read = match structure {
            Structure::Shell(shell) => 3 * shell.triangles.len() * FAN_WORDS as usize,
            _ => words.0.len(),
        };
        let block = memory.store(Section::Words, &words.0);
        let shared::Body { elements, plates, bend_starts, membranes, loops, slot_starts, piece_labels, .. } =
            &mut record;
        for offset in [elements, plates, bend_starts, membranes, loops, slot_starts, piece_labels] {
            *offset = offset.wrapping_add(block.start);
        }
        let (repels, is_sheet) = (body.def.repulsion.is_some(), record.structure == SHEET);
        let load = BodyLoad { particles: count, gathers, repels, is_sheet };
        Self { block, record, items: items as u32, is_tiled, slots, words_read, load }
    }
}

/// The runs, then the cells. Returns the number of runs.
fn pack_runs(words: &mut Words, lattice: &Lattice) -> usize {
    let runs: Vec<&[Cell]> = lattice.cells.chunk_by(|cell, _| cell.open & OPEN_AHEAD == 0).collect();
    let mut next = runs.len() as u32 * RUN_WORDS;
    let describe = |run: &&[Cell]| {
        let ([a, b, c, d], length) = (run[0].rows(), run.len() as u32);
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
