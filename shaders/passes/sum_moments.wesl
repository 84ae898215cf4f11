// Sums the mass, momentum and inertia of each task's particles, for `fit_bodies`.

import package::common::buffers::at;
import package::common::dispatch::task_at;
import package::common::pace::opens_asleep;
import package::physics::moments::{Totals, combined, gather_particles, set_task_totals};

alias Sum = Totals;

fn is_wanted(index: u32) -> bool {
    return !opens_asleep(task_at(at.particle_tasks, index).owner);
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
