// As `sum_moments`, but in the course of a frame, for `fit_motions`.

import package::physics::moments::sum_task;

fn run(index: u32) {
    sum_task(index);
}
