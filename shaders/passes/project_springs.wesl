// Works out the internal forces of every body in one Jacobi sweep. It reads particles and writes
// slots, so the order of its threads cannot matter.

import package::common::buffers::bodies;
import package::common::clock::is_slow_step;
import package::common::dispatch::Task;
import package::common::pace::take_turn;
import package::config::{HAS_FABRIC, HAS_LATTICE, HAS_SHEET, HAS_SHELL, HAS_SPRINGS, TASK_LANES};
import package::physics::continuum::continuum_forces;
import package::physics::cord::cord_forces;
import package::physics::fabric::fabric_forces;
import package::physics::plates::plate_forces;
import package::physics::sheet::slow_sheet_forces;
import package::physics::shell::shell_forces;
import package::physics::springs::spring_forces;
import package::physics::tiles::lattice_forces;
import package::shared::{CONTINUUM, CORD, FABRIC, LATTICE, SHEET, SHELL, SPRINGS};

fn run(task: Task, lane: u32) {
    let structure = bodies[task.owner].structure;
    let is_due = take_turn(task.owner);
    // The constants leave out the kinds of body that the scene does not have.
    if HAS_LATTICE && structure == LATTICE {
        lattice_forces(task, lane, is_due);
        return;
    }
    if !is_due || (structure == SHEET && !is_slow_step(task.owner)) {
        return;
    }
    // A shell's items are its particles and then its triangles, which bend on slow steps only.
    let particles = bodies[task.owner].count;
    var end = task.first + task.count;
    if HAS_SHELL && structure == SHELL && !is_slow_step(task.owner) {
        end = min(end, particles);
    }
    for (var item = task.first + lane; item < end; item += TASK_LANES) {
        if HAS_SHEET && structure == SHEET {
            slow_sheet_forces(task.owner, item);
        }
        if (HAS_SHELL || HAS_FABRIC) && (structure == SHELL || structure == FABRIC) && item < particles {
            shell_forces(task.owner, item);
        }
        if HAS_SHELL && structure == SHELL && item >= particles {
            plate_forces(task.owner, item - particles);
        }
        @if(fabric)
        if structure == FABRIC && item >= particles {
            fabric_forces(task.owner, item - particles);
        }
        @if(continuum)
        if structure == CONTINUUM {
            continuum_forces(task.owner, item);
        }
        @if(cord)
        if structure == CORD {
            cord_forces(task.owner, item);
        }
        if HAS_SPRINGS && structure == SPRINGS {
            spring_forces(task.owner, item);
        }
    }
}
