// A lattice on a GPU. A workgroup takes a tile of cells, one for each lane, and adds up their forces in
// workgroup memory. A particle then needs only one slot for each tile that it is a corner of, which is
// two on average. `src/solver/resident/tiles.rs` lays the tiles out.

import package::common::body_state::is_recovering;
import package::common::dispatch::{Task, decide};
import package::common::math::ZERO;
import package::common::slots::{ForceSource, read_short, write_short};
import package::common::tiles::{Tile, TileCell, node_slot, slots_of, tile_at, tile_cell};
import package::physics::barriers::resist_crushing;
import package::physics::cells::{material_of, press_cell, springs_across, with_springs_across, with_wall_springs};
import package::physics::volume::{CellForces, wall_at};
import package::shared::{LANES, TILE_NODES};

var<workgroup> node_forces: array<vec3<f32>, TILE_NODES>;
// The cells that need their barriers, in any order.
var<workgroup> strained_cells: array<u32, LANES>;
var<workgroup> strained_count: atomic<u32>;

// No two cells have one node as the same corner. So with all the lanes at one corner, each sum has one
// writer, and its terms come in a fixed order.
fn add_corner(has_cell: bool, node: u32, force: vec3<f32>) {
    workgroupBarrier();
    if has_cell {
        node_forces[node] += force;
    }
}

fn add_wall(has_cell: bool, nodes: vec4<u32>, forces: mat4x3<f32>) {
    add_corner(has_cell, nodes[0], forces[0]);
    add_corner(has_cell, nodes[1], forces[1]);
    add_corner(has_cell, nodes[2], forces[2]);
    add_corner(has_cell, nodes[3], forces[3]);
}

// Adds the springs and the pressure, and returns whether the cell needs its barriers too. Each corner is
// handed in as soon as it is complete, which keeps few values alive at a time.
fn add_cell(body: u32, cell: TileCell, has_cell: bool) -> bool {
    let material = material_of(body);
    let low = wall_at(body, cell.rows);
    let high = wall_at(body, cell.rows + 1u);
    let pressed = press_cell(body, material, low, high, cell.fill, cell.open);
    let on_low = with_wall_springs(pressed.forces.low, material, low, cell.fill);
    var on_high = pressed.forces.high;
    let springs = springs_across(material, cell.fill);
    add_corner(has_cell, cell.nodes[0], with_springs_across(on_low[0], low, 0u, high, springs, &on_high));
    add_corner(has_cell, cell.nodes[1], with_springs_across(on_low[1], low, 1u, high, springs, &on_high));
    add_corner(has_cell, cell.nodes[2], with_springs_across(on_low[2], low, 2u, high, springs, &on_high));
    add_corner(has_cell, cell.nodes[3], with_springs_across(on_low[3], low, 3u, high, springs, &on_high));
    add_wall(has_cell, cell.nodes + 1u, with_wall_springs(on_high, material, high, cell.fill));
    return (pressed.is_strained || is_recovering(body)) && material.barrier > 0.0;
}

fn add_barriers(body: u32, cell: TileCell, has_cell: bool) {
    var barriers = CellForces();
    if has_cell {
        barriers = resist_crushing(body, cell.rows, cell.fill);
    }
    add_wall(has_cell, cell.nodes, barriers.low);
    add_wall(has_cell, cell.nodes + 1u, barriers.high);
}

fn tile_forces(body: u32, tile: Tile, lane: u32) {
    const_assert TILE_NODES == 2u * LANES;
    node_forces[lane] = ZERO;
    node_forces[lane + LANES] = ZERO;
    if lane == 0u {
        atomicStore(&strained_count, 0u);
    }
    let has_cell = lane < tile.cell_count;
    let is_strained = add_cell(body, tile_cell(tile, min(lane, tile.cell_count - 1u)), has_cell) && has_cell;
    if is_strained {
        strained_cells[atomicAdd(&strained_count, 1u)] = lane;
    }
    workgroupBarrier();
    let count = atomicLoad(&strained_count);
    if decide(lane, count > 0u) {
        add_barriers(body, tile_cell(tile, strained_cells[min(lane, count - 1u)]), lane < count);
        workgroupBarrier();
    }
    if lane < tile.node_count {
        write_short(node_slot(body, tile, lane), node_forces[lane]);
    }
    if lane + LANES < tile.node_count {
        write_short(node_slot(body, tile, lane + LANES), node_forces[lane + LANES]);
    }
}

// Every lane of the workgroup has to come here.
fn lattice_forces(task: Task, lane: u32, is_due: bool) {
    if !decide(lane, is_due) {
        return;
    }
    for (var index = task.first; index < task.first + task.count; index++) {
        tile_forces(task.owner, tile_at(task.owner, index), lane);
    }
}

// The sum of what a particle's tiles left in its slots.
fn summed_lattice_force(body: u32, source: ForceSource, particle: u32) -> vec3<f32> {
    let slots = slots_of(body, particle);
    var force = ZERO;
    // Two at a time, so that their loads are under way together.
    for (var slot = slots.x; slot < slots.y; slot += 2u) {
        force += read_short(slot) + select(ZERO, read_short(min(slot + 1u, slots.y - 1u)), slot + 1u < slots.y);
    }
    return force;
}
