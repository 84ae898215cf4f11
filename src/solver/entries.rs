//! Writes each pass's `@compute` entry point around the `run` function in its file.

use super::pass_row::{Domain, Gate};
use super::passes::Pass;
use super::schedule::Schedule;

/// What the entry points, and the counts in the table, may name.
pub const IMPORTS: &str = "
import package::common::buffers::{at, frame, halted, tick};
import package::common::bvh::branch_count;
import package::common::candidates::{candidate_at, length_of};
import package::common::clock::{is_stepping, is_unfinished, load_round, round_number};
import package::common::detection::is_detecting;
import package::common::dispatch::{decide, group_index, task_at};
import package::config::TASK_LANES;
import package::shared::{CLUSTER_LEAVES, LANES};
";

/// A workgroup's sum is made in two steps, the first over this many lanes. No task has fewer.
const ADDED_AT_ONCE: u32 = 8;

/// The path of a pass's file, in WESL.
pub fn module(pass: Pass) -> String {
    format!("package::passes::{}", pass.name())
}

/// An entry point whose body knows its workgroup as `group`, and its place in that as `lane`.
pub fn compute(pass: Pass, lanes: &str, body: &str) -> String {
    let inputs = "@builtin(workgroup_id) place: vec3<u32>, @builtin(local_invocation_index) lane: u32";
    let group = "let group = tick.first_group + group_index(place);";
    let clock = if pass.row().phase.is_in_round() { "load_round();" } else { "" };
    format!("@compute @workgroup_size({lanes})\nfn {}({inputs}) {{\n{group}\n{clock}\n{body}\n}}\n", pass.name())
}

/// When a gate is open, in WGSL.
pub fn condition(gate: Gate) -> &'static str {
    match gate {
        Gate::Running => "!halted()",
        Gate::Unfinished | Gate::FirstTry => "is_unfinished()",
        Gate::Stepping => "is_stepping()",
        Gate::Detecting => "is_detecting()",
    }
}

/// A pass as a dispatch of its own. A merged pass has no such form.
pub fn entry_point(pass: Pass, schedule: Schedule) -> Option<String> {
    let (name, module) = (pass.name(), module(pass));
    let open = condition(pass.row().gate);
    let threads = |count: &str, arguments: &str| {
        let body = format!(
            "let index = group * LANES + lane;
            if index < {count} && {open} {{ {module}::run({arguments}); }}"
        );
        compute(pass, "LANES", &body)
    };
    Some(match pass.row().domain {
        Domain::Threads(count) => threads(count.wgsl, "index"),
        Domain::Pool(count) => threads(count.wgsl, &format!("index, {}", count.wgsl)),
        // For the passes over levels, the tick counts levels and not substeps.
        Domain::LowerLevels => threads("branch_count(tick.index)", "tick.index, index"),
        // These have barriers, which must not stand behind a branch, and so keep their own gates.
        Domain::Edits => compute(pass, "LANES", &format!("{module}::run(group, lane);")),
        Domain::UpperLevels => compute(pass, "TASK_LANES", &format!("{module}::run(tick.index, lane);")),
        Domain::Workgroup => compute(pass, "TASK_LANES", &format!("{module}::run(lane);")),
        Domain::Once => compute(pass, "1", &format!("if {open} {{ {module}::run(); }}")),
        Domain::Tasks(tasks) => {
            let (start, count) = (tasks.start, tasks.count.wgsl);
            // On a GPU, a task's lanes may meet at barriers.
            let open = if schedule.long { open.into() } else { format!("decide(lane, {open})") };
            let body = format!(
                "let index = group;
                if index < {count} && {open} {{ {module}::run(task_at({start}, index), lane); }}"
            );
            compute(pass, "TASK_LANES", &body)
        }
        Domain::List(list) => {
            // A list is empty unless the gate is open.
            let body = format!(
                "let count = length_of({list}u);
                for (var index = group * LANES + lane; index < count; index += frame.list_threads[{list}]) {{
                    {module}::run(candidate_at({list}u, index));
                }}"
            );
            compute(pass, "LANES", &body)
        }
        Domain::Sums(count) => {
            // The parts are added in a fixed order, so that the sum is the same on every run.
            let body = format!(
                "let index = group;
                if !decide(lane, index < {count} && {open} && {module}::is_wanted(index)) {{ return; }}
                var sum = {module}::gather(index, lane);
                {name}_parts[lane] = sum;
                workgroupBarrier();
                if lane % {ADDED_AT_ONCE}u == 0u {{
                    for (var k = 1u; k < {ADDED_AT_ONCE}u; k++) {{ sum = {module}::add(sum, {name}_parts[lane + k]); }}
                    {name}_parts[lane] = sum;
                }}
                workgroupBarrier();
                if lane == 0u {{
                    for (var k = {ADDED_AT_ONCE}u; k < TASK_LANES; k += {ADDED_AT_ONCE}u) {{
                        sum = {module}::add(sum, {name}_parts[k]);
                    }}
                    {module}::run(index, sum);
                }}",
                count = count.wgsl
            );
            format!("var<workgroup> {name}_parts: array<{module}::Sum, TASK_LANES>;\n")
                + &compute(pass, "TASK_LANES", &body)
        }
        Domain::Merged => return None,
    })
}
