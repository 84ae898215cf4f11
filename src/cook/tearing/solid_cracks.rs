//! Where a solid tears, and where a blade goes through it.
//!
//! A crack in a taut solid does not stop. So it goes right through, across the stretch of the worst cell, and spares
//! only what cannot tear.

use glam::Vec3;

use super::knife::Knife;
use super::parted::noise;
use super::solid::{Crack, halves, sections, side_of, straddles};
use crate::cook::body::CookedBody;
use crate::cook::structures::{Cell, Lattice};
use crate::geometry::ABSENT;

/// How far a crack strays from its plane, and over what distance, in cells.
const ROUGHNESS: f32 = 0.35;
const WAVELENGTH: f32 = 3.0;
/// Nothing is torn off that is less than this many whole cells.
const MIN_PIECE: f32 = 3.0;
/// A crack starts only in a cell that has this share of the fullest one's material. The others whip about at the
/// surface, and their strain is mostly that of empty space.
const MIN_SEED: f32 = 0.5;
/// The most places that are tried in one frame.
const MAX_TRIES: usize = 32;

fn crack(levels: Vec<f32>, is_cut: Vec<bool>) -> Crack {
    Crack { levels, is_cut, width: 0.0, is_rough: false, empty: Vec::new() }
}

/// One crack in each piece that has any of the `seeds`, which come worst first.
pub fn run(body: &CookedBody, lattice: &Lattice, overstrain: &[Vec3], seeds: &[usize]) -> Crack {
    let (rest, spacing) = (&body.rest, body.shape.spacing);
    let mut all = Crack { is_rough: true, ..crack(vec![f32::NAN; rest.len()], vec![false; lattice.cells.len()]) };
    let mut tries = 0;
    let fullest = lattice.cells.iter().map(|cell| cell.fill).fold(0.0, f32::max);
    for &seed in seeds.iter().filter(|&&seed| lattice.cells[seed].fill >= MIN_SEED * fullest) {
        let (cell, piece) = (&lattice.cells[seed], body.pieces.of(lattice.cells[seed].corners[0]));
        if !all.levels[cell.corners[0] as usize].is_nan() || tries == MAX_TRIES {
            continue;
        }
        tries += 1;
        let normal = body.to_shape.inverse().transform_vector3(overstrain[seed]).normalize();
        let height = |point: Vec3| normal.dot(point) + ROUGHNESS * spacing * noise(point / (WAVELENGTH * spacing)).x;
        let middle = cell.corners.iter().map(|&i| height(rest[i as usize])).sum::<f32>() / 8.0;
        let level = |i: u32| if body.pieces.of(i) == piece { height(rest[i as usize]) - middle } else { f32::NAN };
        let levels: Vec<f32> = (0..rest.len() as u32).map(level).collect();
        let sections = sections(lattice, &levels);
        let section = sections[cell.corners[0] as usize];

        let (mut sizes, mut cut) = ([0.0; 2], Vec::new());
        for (index, cell) in lattice.cells.iter().enumerate().filter(|(_, it)| body.pieces.of(it.corners[0]) == piece) {
            if !straddles(&levels, cell) {
                sizes[side_of(levels[cell.corners[0] as usize])] += cell.fill;
                continue;
            }
            let counts = halves(lattice, index, &levels).map(|half| half.count_ones() as f32);
            sizes = [0, 1].map(|side| sizes[side] + cell.fill * counts[side] / (counts[0] + counts[1]));
            let can_tear = body.shape.mixtures[index].tear_strain.is_some();
            cut.extend((can_tear && sections[cell.corners[0] as usize] == section).then_some(index));
        }
        if section != ABSENT && sizes.iter().all(|&size| size >= MIN_PIECE) {
            cut.into_iter().for_each(|index| all.is_cut[index] = true);
            all.levels.iter_mut().zip(levels).filter(|(_, own)| !own.is_nan()).for_each(|(level, own)| *level = own);
        }
    }
    all
}

/// The cells whose section by a knife's plane has its middle on the knife.
pub fn along(lattice: &Lattice, x: &[Vec3], knife: &Knife) -> Crack {
    let levels: Vec<f32> = x.iter().map(|&point| knife.level(point)).collect();
    let is_cut = |cell: &Cell| {
        let middle = cell.binding(Vec3::splat(0.5)).blend(x);
        // The part of the body that a cell at its border has may be any part of the cell.
        let reach = if cell.open == 0 { 0.0 } else { lattice.cell.max_element() / 2.0 };
        straddles(&levels, cell) && knife.covers(middle, reach)
    };
    let is_cut = lattice.cells.iter().map(is_cut).collect();
    Crack { width: knife.width, ..crack(levels, is_cut) }
}
