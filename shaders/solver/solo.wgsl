// A small scene in one workgroup, with a barrier where `passes.rs` has the next dispatch. A software
// driver wakes its threads for every dispatch, which on two cores costs more than the second one saves.

var<workgroup> verdict: u32;

// Gives lanes that agree anyway an answer that the compiler knows to be uniform.
fn decide(lane: u32, condition: bool) -> bool {
    if lane == 0u {
        verdict = u32(condition);
    }
    return workgroupUniformLoad(&verdict) != 0u;
}

@compute @workgroup_size(TASK_LANES)
fn solo_opening(@builtin(local_invocation_index) lane: u32) {
    if decide(lane, halted()) {
        return;
    }
    for (var i = lane; i < at.particle_task_count; i += TASK_LANES) {
        sum_task(i);
    }
    storageBarrier();
    for (var body = lane; body < at.body_count; body += TASK_LANES) {
        var sum = sum_of_tasks(body, 0u);
        for (var k = 1u; k < TASK_LANES; k++) {
            sum += sum_of_tasks(body, k);
        }
        fit_body(body, sum);
    }
    storageBarrier();
    for (var i = 0u; i < at.particle_task_count; i++) {
        damp_task(task_at(at.particle_tasks, i), lane);
    }
    storageBarrier();
    for (var i = lane; i < max(at.colliding_points, at.first_collider * at.row_words); i += TASK_LANES) {
        open_contacts(i);
    }
}

fn find_all_pairs(lane: u32) {
    for (var i = lane; i < branch_count(0u); i += TASK_LANES) {
        fit_cluster(i);
    }
    storageBarrier();
    fit_levels(1u, lane);
    for (var i = lane; i < at.first_collider * at.row_words; i += TASK_LANES) {
        fill_neighbors(i);
    }
    storageBarrier();
    for (var i = lane; i < at.soft_clusters; i += TASK_LANES) {
        walk_trees(i);
    }
    storageBarrier();
    let clusters = length_of(CLUSTER_LIST);
    for (var i = lane; i < clusters; i += TASK_LANES) {
        compare_clusters(candidate_at(CLUSTER_LIST, i));
    }
    storageBarrier();
    let faces = length_of(FACE_LIST);
    for (var i = lane; i < faces; i += TASK_LANES) {
        sift(candidate_at(FACE_LIST, i));
    }
    storageBarrier();
    let tests = length_of(TEST_LIST);
    for (var i = lane; i < tests; i += TASK_LANES) {
        make_test(candidate_at(TEST_LIST, i));
    }
    storageBarrier();
    for (var i = lane; i < at.listed_count; i += TASK_LANES) {
        look_around(i);
    }
    storageBarrier();
}

@compute @workgroup_size(TASK_LANES)
fn solo_search(@builtin(local_invocation_index) lane: u32) {
    if decide(lane, halted()) {
        return;
    }
    if tick.index != frame.resumed {
        for (var i = lane; i < frame.moving_points; i += TASK_LANES) {
            place_point(i);
        }
        storageBarrier();
        for (var i = lane; i < at.soft_faces; i += TASK_LANES) {
            watch_path(i);
        }
        storageBarrier();
    }
    if decide(lane, searching()) {
        find_all_pairs(lane);
    }
    if lane == 0u {
        keep_search();
    }
}

// The substeps up to the next search.
@compute @workgroup_size(TASK_LANES)
fn solo_steps(@builtin(local_invocation_index) lane: u32) {
    if decide(lane, halted()) {
        return;
    }
    for (var step = 0u; step < min(frame.search_every, frame.substeps - tick.index); step++) {
        steps_taken = step;
        for (var i = 0u; i < at.force_task_count; i++) {
            find_forces(task_at(at.force_tasks, i), lane);
        }
        storageBarrier();
        for (var i = 0u; i < at.motion_task_count; i++) {
            move_particles(task_at(at.motion_tasks, i), lane);
        }
        storageBarrier();
        moves_made = step + 1u;
        if HAS_CONTACT {
            for (var i = lane; i < frame.moving_points; i += TASK_LANES) {
                collide_point(i);
            }
            storageBarrier();
            solve_share(lane, TASK_LANES);
            storageBarrier();
            for (var i = 0u; i < at.particle_task_count; i++) {
                finish_task(task_at(at.particle_tasks, i), lane);
            }
            storageBarrier();
        }
    }
}
