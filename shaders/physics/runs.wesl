// A lattice on the software schedule, linked in place of `tiles.wesl`. A thread walks a run of cells
// along x, from wall to wall, so that neighbours share the wall between them. A particle has a slot for
// each of the four runs beside it.
//
// The loops here test at their end. llvmpipe goes through the body of a `for` once more than it has to,
// with no lane active, and these are short.

import package::common::body_state::is_recovering;
import package::common::buffers::bodies;
import package::common::dispatch::Task;
import package::common::slots::{ForceSource, read_short, slot_of, write_short};
import package::common::topology::{duo_at, quad_at};
import package::config::TASK_LANES;
import package::physics::barriers::resist_crushing;
import package::physics::cells::{material_of, press_cell, springs_across, with_springs_across, with_wall_springs};
import package::physics::volume::wall_at;
import package::shared::{CELL_WORDS, RUN_WORDS};

fn add_to_slots(slots: vec4<u32>, forces: mat4x3<f32>) {
    write_short(slots[0], read_short(slots[0]) + forces[0]);
    write_short(slots[1], read_short(slots[1]) + forces[1]);
    write_short(slots[2], read_short(slots[2]) + forces[2]);
    write_short(slots[3], read_short(slots[3]) + forces[3]);
}

fn run_forces(body: u32, run: u32) {
    // The particles of a row along x are neighbours in the buffer.
    let word = bodies[body].elements + run * RUN_WORDS;
    let rows = bodies[body].first + quad_at(word);
    let cells = duo_at(word + 4u) + vec2(bodies[body].elements, 0u);
    let material = material_of(body);
    let slots = rows + slot_of(body, 0u, 0u) + vec4(0u, 1u, 2u, 3u) * bodies[body].count;

    var low = wall_at(body, rows);
    var force = mat4x3<f32>();
    var last_fill = 0.0;
    // The range of cells that need more than this loop gives them.
    var strained = vec2(cells.y, 0u);
    var k = 0u;
    loop {
        let cell = duo_at(cells.x + k * CELL_WORDS);
        let fill = bitcast<f32>(cell.x);
        force = with_wall_springs(force, material, low, last_fill + fill);
        let high = wall_at(body, rows + (k + 1u));
        let pressed = press_cell(body, material, low, high, fill, cell.y);
        if pressed.is_strained {
            strained = vec2(min(strained.x, k), k + 1u);
        }
        force += pressed.forces.low;
        var on_high = pressed.forces.high;
        let springs = springs_across(material, fill);
        // One corner after another, which keeps few values alive at a time.
        write_short(slots[0] + k, with_springs_across(force[0], low, 0u, high, springs, &on_high));
        write_short(slots[1] + k, with_springs_across(force[1], low, 1u, high, springs, &on_high));
        write_short(slots[2] + k, with_springs_across(force[2], low, 2u, high, springs, &on_high));
        write_short(slots[3] + k, with_springs_across(force[3], low, 3u, high, springs, &on_high));
        force = on_high;
        low = high;
        last_fill = fill;
        continuing {
            k++;
            break if k == cells.y;
        }
    }
    force = with_wall_springs(force, material, low, last_fill);
    write_short(slots[0] + cells.y, force[0]);
    write_short(slots[1] + cells.y, force[1]);
    write_short(slots[2] + cells.y, force[2]);
    write_short(slots[3] + cells.y, force[3]);

    strained = select(strained, vec2(0u, cells.y), is_recovering(body));
    if strained.x >= strained.y || material.barrier == 0.0 {
        return;
    }
    k = strained.x;
    loop {
        let fill = bitcast<f32>(duo_at(cells.x + k * CELL_WORDS).x);
        let barriers = resist_crushing(body, rows + k, fill);
        add_to_slots(slots + k, barriers.low);
        add_to_slots(slots + (k + 1u), barriers.high);
        continuing {
            k++;
            break if k == strained.y;
        }
    }
}

fn lattice_forces(task: Task, lane: u32, is_due: bool) {
    if !is_due || lane >= task.count {
        return;
    }
    var run = lane;
    loop {
        run_forces(task.owner, task.first + run);
        continuing {
            run += TASK_LANES;
            break if run >= task.count;
        }
    }
}

// The sum of what the runs beside a particle left in its slots.
fn summed_lattice_force(body: u32, source: ForceSource, particle: u32) -> vec3<f32> {
    let slot = source.slots + particle;
    return (read_short(slot) + read_short(slot + source.stride))
        + (read_short(slot + 2u * source.stride) + read_short(slot + 3u * source.stride));
}
