//! A lattice's cells in tiles, each of which a workgroup takes at once; see `shaders/physics/tiles.wesl`.
//!
//! The words are a table of the tiles, where each particle's slots start, and the *patterns*. A pattern is
//! a tile's cells and their corners, its *nodes*, counted from its lowest particle. Tiles that are alike
//! share one, so the inside of a large box has next to no words to read.

use glam::UVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::cook::{Cell, Lattice};
use crate::solver::shared::{self, LANES, OPEN_FACES, RANK_SHIFT, TILE_NODES, TILE_WORDS};
use crate::solver::words::Words;

/// The blocks of `LANES` cells that have the fewest nodes, in space and in a flat world.
const BLOCK: UVec3 = UVec3::new(4, 4, 4);
const FLAT_BLOCK: UVec3 = UVec3::new(8, 8, 1);

#[derive(Default)]
struct Tile<'a> {
    cells: Vec<&'a Cell>,
    /// Their particles, in order. So the neighbour of one along x is the next node too.
    nodes: Vec<u32>,
}

impl<'a> Tile<'a> {
    fn new(cells: Vec<&'a Cell>) -> Self {
        let mut nodes: Vec<u32> = cells.iter().flat_map(|cell| (0..8).map(|k| cell.corners[k])).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes.shrink_to_fit();
        Self { cells, nodes }
    }

    fn joined(&self, other: &Self) -> Option<Self> {
        let fits = self.cells.len() + other.cells.len() <= LANES as usize;
        fits.then(|| Self::new([&self.cells[..], &other.cells].concat()))
            .filter(|it| it.nodes.len() <= TILE_NODES as usize)
    }

    /// `ranks` counts the tiles that each particle has been in so far.
    fn pattern(&self, ranks: &mut [u32]) -> Vec<u32> {
        let node = |particle: u32| self.nodes.partition_point(|&node| node < particle) as u8;
        let cell =
            |cell: &&Cell| [u32::from_le_bytes(cell.rows().map(node)), cell.fill.to_bits() & !OPEN_FACES | cell.open];
        let nodes = self.nodes.iter().map(|&particle| {
            let rank = &mut ranks[particle as usize];
            *rank += 1;
            (particle - self.nodes[0]) | (*rank - 1) << RANK_SHIFT
        });
        self.cells.iter().flat_map(cell).chain(nodes).collect()
    }
}

/// The blocks of a grid. Those that the body fills only in part are joined, so that few lanes are idle.
fn cut(lattice: &Lattice) -> Vec<Tile<'_>> {
    let size = if lattice.flat { FLAT_BLOCK } else { BLOCK };
    let block_of = |cell: &&Cell| {
        let UVec3 { x, y, z } = cell.place / size;
        [z, y, x]
    };
    let mut cells: Vec<&Cell> = lattice.cells.iter().collect();
    cells.par_sort_by_key(block_of);
    let blocks: Vec<Tile> =
        cells.par_chunk_by(|a, b| block_of(a) == block_of(b)).map(|it| Tile::new(it.into())).collect();
    let (mut tiles, mut open) = (Vec::new(), Tile::default());
    for block in blocks {
        match open.joined(&block) {
            Some(both) => open = both,
            None if block.cells.len() < open.cells.len() => tiles.push(std::mem::replace(&mut open, block)),
            None => tiles.push(block),
        }
    }
    tiles.push(open);
    tiles
}

/// Returns the numbers of tiles and of force slots.
pub fn pack_tiles(words: &mut Words, lattice: &Lattice, record: &mut shared::Body) -> (usize, usize) {
    let tiles = cut(lattice);
    let mut ranks = vec![0; record.count as usize + 1];
    let (mut patterns, mut known) = (Words::default(), FxHashMap::default());
    let before_patterns = tiles.len() as u32 * TILE_WORDS + ranks.len().next_multiple_of(2) as u32;
    let describe = |tile: &Tile| {
        let pattern = *known.entry(tile.pattern(&mut ranks)).or_insert_with_key(|pattern| patterns.push(pattern));
        [tile.nodes[0], before_patterns + pattern, tile.cells.len() as u32, tile.nodes.len() as u32]
    };
    words.push(&tiles.iter().map(describe).collect::<Vec<_>>());
    let mut slots = 0;
    for rank in &mut ranks {
        slots += std::mem::replace(rank, slots);
    }
    record.slot_starts = words.push(&ranks);
    words.push(&patterns.0);
    (tiles.len(), slots as usize)
}
