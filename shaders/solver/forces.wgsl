// The first pass of a substep: one Jacobi sweep over the springs of every body. It reads
// particles and writes slots, so the order of its threads cannot matter.

@compute @workgroup_size(LANES)
fn project_springs(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if group_index(group) >= at.force_task_count || halted() {
        return;
    }
    let task = task_at(at.force_tasks, group_index(group));
    let structure = bodies[task.body].structure;
    let item = task.first + lane;
    if lane >= task.count {
        return;
    }
    // The constants leave out the kinds of body that the scene does not have.
    if HAS_LATTICE && structure == LATTICE {
        cell_forces(task.body, item);
    }
    if HAS_SHEET && structure == SHEET {
        sheet_forces(task.body, item);
    }
    if HAS_SHELL && structure == SHELL {
        shell_forces(task.body, item);
    }
    if HAS_SPRINGS && structure == SPRINGS {
        spring_forces(task.body, item);
    }
}
