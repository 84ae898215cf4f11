// Combines the values of many items into one, always in the same order.

import package::common::body_state::origin_of;
import package::common::math::FAR;
import package::config::TASK_LANES;
import package::gauge::buffers::figures;
import package::gauge_shared::{ADD, Figure, HIGHEST};

// Twelve numbers, whose meaning depends on the kind of measure. Under the rule `FIRST` they are kept
// or dropped together: the first column's w is the key, and the second's settles a tie.
alias Value = mat3x4<f32>;

var<workgroup> values: array<Value, TASK_LANES>;

fn one_column(column: vec4<f32>) -> Value {
    return Value(column, vec4(0.0), vec4(0.0));
}

// The value of no items.
fn neutral(rule: u32) -> Value {
    let column = vec4(select(select(FAR, -FAR, rule == HIGHEST), 0.0, rule == ADD));
    return Value(column, column, column);
}

fn combine(rule: u32, a: Value, b: Value) -> Value {
    if rule == ADD {
        return a + b;
    }
    if rule == HIGHEST {
        return Value(max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2]));
    }
    if b[0].w < a[0].w || (b[0].w == a[0].w && b[1].w < a[1].w) {
        return b;
    }
    return a;
}

// Every lane of the workgroup calls it. Lane 0 gets the result.
fn combine_lanes(rule: u32, lane: u32, own: Value) -> Value {
    values[lane] = own;
    for (var width = TASK_LANES / 2u; width > 0u; width /= 2u) {
        workgroupBarrier();
        if lane < width {
            values[lane] = combine(rule, values[lane], values[lane + width]);
        }
    }
    return values[lane];
}

fn value_at(entry: u32) -> Value {
    return Value(figures[entry].first, figures[entry].second, figures[entry].third);
}

fn set_figure(entry: u32, body: u32, value: Value) {
    figures[entry] = Figure(value[0], value[1], value[2], origin_of(body), 0u);
}
