// The gauge's entry points. A workgroup of `sum_tasks` or `search_tasks` reduces one task's items, and
// then one of `fold_tasks` reduces one measure's tasks.

import package::common::dispatch::group_index;
import package::common::math::FAR;
import package::config::TASK_LANES;
import package::gauge::buffers::{query, table};
import package::gauge::rays::{search_value, start_depth};
import package::gauge::reduce::{combine, combine_lanes, neutral, set_figure, value_at};
import package::gauge::summary::summary_value;
import package::gauge_shared::{FIRST, MEASURE_WORDS, Measure, load_measure};

// A lane adds up this many tasks at a time, since rounding grows with the length of a running sum.
const BATCH = 32u;

fn measure_at(index: u32) -> Measure {
    return load_measure(index * MEASURE_WORDS);
}

// The first of a task's items, and the end of them.
fn items_of(measure: Measure, task: u32) -> vec2<u32> {
    let first = (task - measure.first_task) * measure.task_size;
    return vec2(first, min(first + measure.task_size, measure.items));
}

@compute @workgroup_size(TASK_LANES)
fn sum_tasks(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let task = query.first_task + group_index(group);
    if task >= query.end_task {
        return;
    }
    let measure = measure_at(table[query.owners + task]);
    let items = items_of(measure, task);
    var value = neutral(measure.rule);
    for (var item = items.x + lane; item < items.y; item += TASK_LANES) {
        value = combine(measure.rule, value, summary_value(measure, item));
    }
    value = combine_lanes(measure.rule, lane, value);
    if lane == 0u {
        set_figure(query.hit + 1u + task, measure.body, value);
    }
}

@compute @workgroup_size(TASK_LANES)
fn search_tasks(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let task = query.first_task + group_index(group);
    if task >= query.end_task {
        return;
    }
    let measure = measure_at(table[query.owners + task]);
    let items = items_of(measure, task);
    var value = neutral(FIRST);
    for (var item = items.x + lane; item < items.y; item += TASK_LANES) {
        value = combine(FIRST, value, search_value(measure, item));
    }
    value = combine_lanes(FIRST, lane, value);
    if lane == 0u {
        set_figure(query.hit + 1u + task, measure.body, value);
    }
}

@compute @workgroup_size(TASK_LANES)
fn fold_tasks(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = query.first_measure + group_index(group);
    if index >= query.end_measure {
        return;
    }
    let measure = measure_at(index);
    var value = neutral(measure.rule);
    for (var first = measure.first_task + lane; first < measure.end_task; first += BATCH * TASK_LANES) {
        var batch = neutral(measure.rule);
        for (var task = first; task < min(first + BATCH * TASK_LANES, measure.end_task); task += TASK_LANES) {
            batch = combine(measure.rule, batch, value_at(query.hit + 1u + task));
        }
        value = combine(measure.rule, value, batch);
    }
    value = combine_lanes(measure.rule, lane, value);
    if lane == 0u {
        set_figure(index, measure.body, value);
    }
}

// Picks the first among the meshes' own hits, in one workgroup.
@compute @workgroup_size(TASK_LANES)
fn pick_hit(@builtin(local_invocation_index) lane: u32) {
    var value = neutral(FIRST);
    for (var index = query.first_measure + lane; index < query.end_measure; index += TASK_LANES) {
        var hit = value_at(index);
        if hit[0].w < FAR {
            hit[0].w -= start_depth(measure_at(index).body);
            hit[1].w = f32(index - query.first_measure);
            value = combine(FIRST, value, hit);
        }
    }
    value = combine_lanes(FIRST, lane, value);
    if lane == 0u {
        let is_hit = value[0].w < FAR;
        value[2].w = f32(is_hit);
        set_figure(query.hit, measure_at(query.first_measure + u32(select(0.0, value[1].w, is_hit))).body, value);
    }
}
