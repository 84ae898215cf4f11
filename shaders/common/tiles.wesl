// Reading a lattice's tiles, as `src/solver/resident/tiles.rs` lays them out.

import package::common::buffers::bodies;
import package::common::topology::{duo_at, quad_at, word_at};
import package::shared::{CELL_WORDS, OPEN_FACES, RANK_SHIFT, TILE_WORDS};

struct Tile {
    // Its lowest particle.
    first: u32,
    // Where its cells start in `topology`. Its nodes follow them.
    cells: u32,
    cell_count: u32,
    node_count: u32,
}

fn tile_at(body: u32, index: u32) -> Tile {
    let words = quad_at(bodies[body].elements + index * TILE_WORDS);
    return Tile(bodies[body].first + words.x, bodies[body].elements + words.y, words.z, words.w);
}

fn node_word(tile: Tile, node: u32) -> u32 {
    return word_at(tile.cells + tile.cell_count * CELL_WORDS + node);
}

fn node_particle(tile: Tile, node: u32) -> u32 {
    return tile.first + (node_word(tile, node) & ((1u << RANK_SHIFT) - 1u));
}

struct TileCell {
    // The corners of its low wall, as nodes of the tile and as particles. The high wall has the next of each.
    nodes: vec4<u32>,
    rows: vec4<u32>,
    fill: f32,
    open: u32,
}

fn tile_cell(tile: Tile, index: u32) -> TileCell {
    let words = duo_at(tile.cells + index * CELL_WORDS);
    let nodes = (vec4(words.x) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu);
    let rows = vec4(
        node_particle(tile, nodes.x),
        node_particle(tile, nodes.y),
        node_particle(tile, nodes.z),
        node_particle(tile, nodes.w),
    );
    return TileCell(nodes, rows, bitcast<f32>(words.y & ~OPEN_FACES), words.y & OPEN_FACES);
}

// Where a particle's slots start and end.
fn slots_of(body: u32, particle: u32) -> vec2<u32> {
    let word = bodies[body].slot_starts + (particle - bodies[body].first);
    return bodies[body].slots + vec2(word_at(word), word_at(word + 1u));
}

// The one of those that this tile writes.
fn node_slot(body: u32, tile: Tile, node: u32) -> u32 {
    return slots_of(body, node_particle(tile, node)).x + (node_word(tile, node) >> RANK_SHIFT);
}
