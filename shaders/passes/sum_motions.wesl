// As `sum_moments`, but in the course of a frame, for `fit_motions`.

import package::common::buffers::at;
import package::common::dispatch::task_at;
import package::physics::damping::is_damping_due;
import package::physics::moments::{Totals, combined, gather_particles, set_task_totals};

alias Sum = Totals;

fn is_wanted(index: u32) -> bool {
    return is_damping_due(task_at(at.particle_tasks, index).owner);
}

fn gather(index: u32, lane: u32) -> Sum {
    return gather_particles(task_at(at.particle_tasks, index), lane);
}

fn add(a: Sum, b: Sum) -> Sum {
    return combined(a, b);
}

fn run(index: u32, sum: Sum) {
    set_task_totals(index, sum);
}
