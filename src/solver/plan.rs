//! Turns the table of passes into a frame's list of dispatches.
//!
//! A frame is a row of *rounds*, each an offer of collision detection and some substeps. The GPU may end
//! a round early and shorten the substeps, and then needs extra rounds; see `shaders/common/rounds.wesl`.

use std::ops::Range;

use super::features::Features;
use super::pass_row::{Counts, Domain, Gate, Phase};
use super::passes::Pass;
use super::schedule::Schedule;
use super::shared::{EXTRA_ROUND, Frame, LANES, Layout, NONE, Tick};
use super::software::merged;

/// How often collision detection is offered among solids, in 1/s. Less often, it has to look further
/// ahead and finds more pairs that never touch.
const DETECTION_RATE: f32 = 120.0;
/// The same where a thin surface can meet itself, since nothing undoes a crossing there.
const THIN_DETECTION_RATE: f32 = 240.0;
/// A level of the trees with more than this many tasks' worth of branches gets its own dispatch.
const MAX_UPPER_TASKS: u32 = 2;

/// Each substep of a round has bind groups of its own.
const MAX_ROUND: u32 = 256;

/// The hard constraints get about this many iterations in a second, within these counts for a substep. With fewer, a
/// box that lands flat bounces a little, and a tall stack sways.
const ITERATION_RATE: f32 = 4800.0;
const MIN_ITERATIONS: u32 = 4;
const MAX_ITERATIONS: u32 = 16;

/// For a world with rigid bodies, in a substep of `h` seconds.
pub fn iterations(h: f32) -> u32 {
    ((ITERATION_RATE * h).round() as u32).clamp(MIN_ITERATIONS, MAX_ITERATIONS)
}

/// Cuts a frame into rounds.
pub fn cut(frame: &mut Frame, features: Features, has_thin: bool) {
    let rate = if has_thin { THIN_DETECTION_RATE } else { DETECTION_RATE };
    let offers = if features.pairs { (rate * frame.duration).round().max(1.0) as u32 } else { 1 };
    let between_offers = frame.substeps.div_ceil(offers);
    frame.round_substeps = between_offers.min(MAX_ROUND);
    frame.watch_time = if features.pairs { between_offers as f32 * frame.h } else { 0.0 };
}

/// How many rounds a frame has if nothing rough happens in it.
pub fn usual_rounds(frame: &Frame) -> u32 {
    frame.substeps.div_ceil(frame.round_substeps.max(1))
}

/// The substeps that are recorded for a round. The shaders have the same function.
pub fn round_length(frame: &Frame, round: u32) -> u32 {
    if round < usual_rounds(frame) {
        frame.round_substeps.min(frame.substeps - round * frame.round_substeps)
    } else {
        EXTRA_ROUND
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Dispatch {
    pub pass: Pass,
    /// The entry in the table of ticks.
    pub tick: u32,
    pub groups: u32,
    /// Zero unless it is a later part of a pass that is too long for one submission.
    pub first_group: u32,
}

/// An entry of the table of ticks. There are two for each substep or level: before and after the particles move.
pub fn tick_at(entry: u32) -> Tick {
    Tick { index: entry / 2, moved: entry % 2, first_group: 0 }
}

/// The dispatches of some of a frame's rounds, and of its opening if they are the first.
pub fn rounds(counts: &Counts, rounds: Range<u32>) -> Vec<Dispatch> {
    let mut plan = Plan::new(counts);
    if rounds.contains(&0) && counts.frame.resumed == NONE {
        plan.add_phase(Phase::Opening);
    }
    for round in rounds {
        plan.is_retry = counts.frame.resumed == round;
        plan.go_to(0);
        plan.add_phase(Phase::Detection);
        for substep in 0..round_length(counts.frame, round) {
            plan.go_to(substep);
            // The opening has damped the bodies before the frame's first substep.
            if substep.checked_rem(counts.frame.damp_every) == Some(0) && round + substep > 0 {
                plan.add_phase(Phase::Damping);
            }
            plan.add_phase(Phase::Substep);
            (0..counts.frame.iterations).for_each(|_| plan.add_phase(Phase::Iteration));
            plan.add_phase(Phase::Moving);
        }
        plan.add_phase(Phase::Closing);
    }
    plan.dispatches
}

/// The dispatches of one phase, at the first substep of a round.
pub fn phase(counts: &Counts, phase: Phase) -> Vec<Dispatch> {
    let mut plan = Plan::new(counts);
    plan.add_phase(phase);
    plan.dispatches
}

/// Every pass that a world can dispatch. It depends on the features, on
/// `solo` and on `Layout::batch`, and on no other count.
pub fn needed(counts: &Counts) -> Vec<Pass> {
    let runs = |pass: &Pass| !pass.is_merged() && (pass.row().needed)(counts.features);
    let mut passes: Vec<Pass> =
        Pass::all().filter(runs).map(|pass| merged::stand_in(pass, counts).unwrap_or(pass)).collect();
    passes.dedup();
    passes
}

/// The same for every world that has these features, whatever its size.
pub fn possible(counts: &Counts, schedule: Schedule) -> Vec<Pass> {
    let mut passes = Vec::new();
    for (solo, batch) in schedule.mergers(counts.features) {
        passes.extend(needed(&Counts { at: &Layout { batch, ..*counts.at }, solo, ..*counts }));
    }
    passes
}

/// A list of dispatches in the making.
struct Plan<'a> {
    counts: &'a Counts<'a>,
    /// The passes that the world needs, with any that stand in for others.
    passes: Vec<Pass>,
    /// Whether the round's collision detection has overflowed, and is being run again.
    is_retry: bool,
    substep: u32,
    /// Whether the particles have moved in it.
    has_moved: bool,
    dispatches: Vec<Dispatch>,
}

impl<'a> Plan<'a> {
    fn new(counts: &'a Counts) -> Self {
        Self { counts, passes: needed(counts), is_retry: false, substep: 0, has_moved: false, dispatches: Vec::new() }
    }

    fn go_to(&mut self, substep: u32) {
        self.substep = substep;
        self.has_moved = false;
    }

    fn add_phase(&mut self, phase: Phase) {
        for index in 0..self.passes.len() {
            let pass = self.passes[index];
            if pass.row().phase == phase && !(self.is_retry && pass.row().gate == Gate::FirstTry) {
                self.add_pass(pass);
            }
        }
    }

    fn add_pass(&mut self, pass: Pass) {
        let (counts, substep) = (self.counts, self.substep);
        let levels = (0..).zip(counts.branches.iter().copied()).skip(1);
        let is_lower = |&(_, branches): &(u32, u32)| branches > MAX_UPPER_TASKS * counts.at.task_size;
        match pass.row().domain {
            Domain::Threads(count) | Domain::Pool(count) => {
                self.push(pass, substep, (count.of)(counts, substep).div_ceil(LANES));
            }
            Domain::Tasks(tasks) => self.push(pass, substep, (tasks.count.of)(counts, substep)),
            Domain::Sums(count) => self.push(pass, substep, (count.of)(counts, substep)),
            Domain::List(list) => self.push(pass, substep, counts.frame.list_threads[list as usize].div_ceil(LANES)),
            Domain::LowerLevels => {
                for (level, branches) in levels.take_while(is_lower) {
                    self.push(pass, level, branches.div_ceil(LANES));
                }
            }
            Domain::UpperLevels => {
                if let Some((level, branches)) = { levels }.find(|level| !is_lower(level)) {
                    self.push(pass, level, branches.min(1));
                }
            }
            Domain::Workgroup | Domain::Once => self.push(pass, substep, 1),
            Domain::Merged => self.push(pass, substep, merged::groups(pass, counts, substep)),
            Domain::Edits => unreachable!("an edit brings its own dispatch"),
        }
        self.has_moved |= pass.swaps_copies();
    }

    fn push(&mut self, pass: Pass, index: u32, groups: u32) {
        if groups > 0 {
            self.dispatches.push(Dispatch {
                pass,
                tick: index * 2 + u32::from(self.has_moved),
                groups,
                first_group: 0,
            });
        }
    }
}
