// Sums the mass, momentum and inertia of each task's particles, for `fit_bodies`.

import package::physics::moments::sum_task;

fn run(index: u32) {
    sum_task(index);
}
