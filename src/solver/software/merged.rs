//! Runs several rows of the table in one dispatch, with a barrier where the plan has the next.
//!
//! A software driver wakes its threads for every dispatch, which in a small world costs more than a
//! second core saves. The merged passes give the same bits as the separate ones.

use crate::solver::entries::{compute, condition, module};
use crate::solver::features::Features;
use crate::solver::pass_row::{Counts, Domain, Gate, Phase};
use crate::solver::passes::Pass;
use crate::solver::schedule::Schedule;

pub const IMPORTS: &str = "
import package::common::tick::{moves_made, steps_taken};
import package::shared::EXTRA_ROUND;
";

/// The shader modules that this schedule has its own form of.
pub fn replaced_modules(schedule: Schedule) -> Vec<(&'static str, &'static str)> {
    let mut replaced = Vec::new();
    if schedule.long {
        replaced.extend([("common/tick", "software/tick"), ("physics/tiles", "physics/runs")]);
    }
    if schedule.wide {
        replaced.extend([("common/words", "software/words"), ("common/sums", "software/sums")]);
    }
    replaced
}

/// The merged pass that does the work of `pass` in this world, if any does.
pub fn stand_in(pass: Pass, counts: &Counts) -> Option<Pass> {
    let batch = counts.at.batch;
    match pass.row().phase {
        Phase::Opening if counts.solo => Some(Pass::SoloOpening),
        Phase::Detection if counts.solo => Some(Pass::SoloSearch),
        // Bodies that never wait for each other are worth a workgroup each, even in a small world.
        phase if phase.is_in_round() && counts.solo && batch <= 1 => Some(Pass::SoloSteps),
        Phase::Damping if counts.solo => Some(Pass::SoloDamping),
        Phase::Substep if batch > 0 && within_bodies(counts.features).contains(&pass) => Some(Pass::StepBodies),
        _ => None,
    }
}

/// A merged pass's workgroups: none at a substep that an earlier dispatch has covered.
pub fn groups(merged: Pass, counts: &Counts, substep: u32) -> u32 {
    let since_damping = substep.checked_rem(counts.frame.damp_every).unwrap_or(substep);
    match merged {
        Pass::SoloSteps => (substep == 0).into(),
        Pass::StepBodies if since_damping.is_multiple_of(counts.at.batch) => counts.at.motion_task_count,
        Pass::StepBodies => 0,
        _ => 1,
    }
}

/// The first passes of a substep, in which no body waits for another.
fn within_bodies(features: Features) -> Vec<Pass> {
    let passes: Vec<Pass> = Pass::of(Phase::Substep, features).collect();
    passes.split_inclusive(|pass| pass.swaps_copies()).next().unwrap_or_default().into()
}

/// The entry points of the merged passes that this schedule can use.
pub fn entry_points(features: Features, schedule: Schedule) -> String {
    let mut text = String::new();
    if schedule.long {
        text += &step_bodies(features);
    }
    // Only then are the forces and the impulses bound together.
    if schedule.wide {
        let ended = "if decide(lane, !is_stepping()) { break; }\n".to_owned();
        let offers = "frame.damp_every != 0u && step % frame.damp_every == 0u";
        let damping = phase(Phase::Damping, features);
        let damping = format!("if {offers} && decide(lane, round_number() + step > 0u) {{\n{damping}}}\n");
        let iteration = phase(Phase::Iteration, features);
        let iterations =
            format!("for (var iteration = 0u; iteration < frame.iterations; iteration++) {{\n{iteration}}}\n");
        let rigid = if features.has_rigid() { iterations + &phase(Phase::Moving, features) } else { String::new() };
        let step = [ended, damping, phase(Phase::Substep, features), rigid].concat();
        let steps = substeps("max(frame.round_substeps, EXTRA_ROUND)", &step);
        text += &solo(Pass::SoloOpening, &phase(Phase::Opening, features));
        text += &solo(Pass::SoloDamping, &phase(Phase::Damping, features));
        text += &solo(Pass::SoloSearch, &phase(Phase::Detection, features));
        text += &solo(Pass::SoloSteps, &(steps + &phase(Phase::Closing, features)));
    }
    text
}

fn solo(pass: Pass, body: &str) -> String {
    let open = condition(pass.row().gate);
    compute(pass, "TASK_LANES", &format!("if !decide(lane, {open}) {{ return; }}\n{body}"))
}

/// Repeats `body` for up to `limit` substeps.
fn substeps(limit: &str, body: &str) -> String {
    format!(
        "for (var step = 0u; step < {limit}; step++) {{
            steps_taken = step;
            {body}
        }}"
    )
}

/// What has to follow a pass before the next may start.
fn after(pass: Pass) -> &'static str {
    if pass.swaps_copies() { "\nstorageBarrier();\nmoves_made = step + 1u;\n" } else { "\nstorageBarrier();\n" }
}

/// Where each body is one task in every table, a workgroup can step it without waiting for any other.
fn step_bodies(features: Features) -> String {
    let own_task = |pass: Pass| {
        let Domain::Tasks(tasks) = pass.row().domain else {
            panic!("`{}` comes before the particles move, and so must run over tasks", pass.name())
        };
        format!("if runs {{ {}::run(task_at({}, group), lane); }}{}", module(pass), tasks.start, after(pass))
    };
    let body: String = within_bodies(features).into_iter().map(own_task).collect();
    let limit = "var limit = min(at.batch, max(frame.round_substeps, EXTRA_ROUND));
        if frame.damp_every != 0u { limit = min(limit, frame.damp_every - tick.index % frame.damp_every); }\n";
    let steps = substeps("limit", &format!("let runs = is_stepping();\n{body}"));
    compute(Pass::StepBodies, "TASK_LANES", &(limit.to_owned() + &steps))
}

/// All of a phase in one workgroup, whose own gate is known to be open.
fn phase(phase: Phase, features: Features) -> String {
    let passes: Vec<Pass> = Pass::of(phase, features).collect();
    let gated = |passes: &[Pass]| {
        let body: String = passes.iter().filter_map(|&pass| Some(whole_domain(pass)? + after(pass))).collect();
        match passes[0].row().gate {
            Gate::Running | Gate::Unfinished | Gate::Stepping => body,
            Gate::FirstTry => format!("if decide(lane, round_number() != frame.resumed) {{\n{body}}}\n"),
            Gate::Detecting => format!("if decide(lane, is_detecting()) {{\n{body}}}\n"),
        }
    };
    passes.chunk_by(|a, b| a.row().gate == b.row().gate).map(gated).collect()
}

/// The loop in which one workgroup does all of a pass, unless another pass's loop covers it.
fn whole_domain(pass: Pass) -> Option<String> {
    let module = module(pass);
    let in_turn = |count: &str, body: &str| {
        format!("{{ let count = {count}; for (var index = lane; index < count; index += TASK_LANES) {{ {body} }} }}")
    };
    Some(match pass.row().domain {
        Domain::Threads(count) => in_turn(count.wgsl, &format!("{module}::run(index);")),
        Domain::List(list) => {
            in_turn(&format!("length_of({list}u)"), &format!("{module}::run(candidate_at({list}u, index));"))
        }
        Domain::Sums(count) => {
            let body = format!(
                "if !{module}::is_wanted(index) {{ continue; }}
                var sum = {module}::gather(index, 0u);
                for (var k = 1u; k < TASK_LANES; k++) {{ sum = {module}::add(sum, {module}::gather(index, k)); }}
                {module}::run(index, sum);"
            );
            in_turn(count.wgsl, &body)
        }
        Domain::Tasks(tasks) => {
            let (start, count) = (tasks.start, tasks.count.wgsl);
            format!(
                "for (var index = 0u; index < {count}; index++) {{ {module}::run(task_at({start}, index), lane); }}"
            )
        }
        Domain::Pool(_) => format!("{module}::run(lane, TASK_LANES);"),
        // Every level above the clusters counts as an upper one.
        Domain::UpperLevels => format!("{module}::run(1u, lane);"),
        Domain::Workgroup => format!("{module}::run(lane);"),
        Domain::Once => format!("if lane == 0u {{ {module}::run(); }}"),
        Domain::LowerLevels | Domain::Edits | Domain::Merged => return None,
    })
}
