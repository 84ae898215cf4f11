// The first pass of a substep: one Jacobi sweep over the springs of every body. It reads
// particles and writes slots, so the order of its threads cannot matter.

fn find_forces(task: Task, lane: u32) {
    let structure = bodies[task.body].structure;
    if structure == SHEET && !is_slow_step() {
        return;
    }
    for (var item = task.first + lane; item < task.first + task.count; item += TASK_LANES) {
        // The constants leave out the kinds of body that the scene does not have.
        if HAS_LATTICE && structure == LATTICE {
            run_forces(task.body, item);
        }
        if HAS_SHEET && structure == SHEET {
            slow_sheet_forces(task.body, item);
        }
        if HAS_SHELL && structure == SHELL {
            shell_forces(task.body, item);
        }
        if HAS_SPRINGS && structure == SPRINGS {
            spring_forces(task.body, item);
        }
    }
}

@compute @workgroup_size(TASK_LANES)
fn project_springs(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if group_index(group) < at.force_task_count && !halted() {
        find_forces(task_at(at.force_tasks, group_index(group)), lane);
    }
}

// Where each body is one task, a workgroup can make both passes without waiting for any other,
// and go on for as long as no contact has to be solved in between.
@compute @workgroup_size(TASK_LANES)
fn step_bodies(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let runs = !halted();
    for (var step = 0u; step < min(at.batch, frame.substeps - tick.index); step++) {
        steps_taken = step;
        moves_made = step;
        if runs {
            find_forces(task_at(at.force_tasks, group.x), lane);
        }
        storageBarrier();
        if runs {
            move_particles(task_at(at.motion_tasks, group.x), lane);
        }
        storageBarrier();
    }
}
