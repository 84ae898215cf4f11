//! The compute passes, and the order in which a frame runs them.

use std::ops::Range;

use super::Input;
use super::pack::Packed;
use super::shared::LANES;

/// How often a search for pairs is offered, in 1/s: among solids, and where something is thin.
const SEARCH_RATES: [f32; 2] = [120.0, 240.0];

/// The substeps from one offer of a search to the next.
pub fn search_every(packed: &Packed, input: &Input) -> u32 {
    let searches = (SEARCH_RATES[usize::from(packed.contact.has_thin)] * input.frame.duration).round().max(1.0);
    input.substeps.div_ceil(searches as u32)
}

/// An entry point of the solver's shader.
pub type Pass = &'static str;

#[derive(Debug, Clone, Copy)]
pub struct Dispatch {
    pub pass: Pass,
    /// The substep, or for `fit_branches` the level.
    pub tick: u32,
    pub groups: u32,
}

/// The passes that look for contact pairs. They bind the candidates in place of the forces.
pub const SEARCH_PASSES: [Pass; 8] = [
    "watch_paths",
    "fit_leaves",
    "fit_branches",
    "find_neighbors",
    "find_candidates",
    "find_pairs",
    "find_buried",
    "close_search",
];

/// A list of dispatches in the making.
pub struct Plan<'a> {
    packed: &'a Packed,
    input: &'a Input,
    tick: u32,
    resumed: Option<u32>,
    dispatches: Vec<Dispatch>,
}

impl Plan<'_> {
    /// The dispatches of some of a frame's substeps. `resumed` is the one at which it had stopped.
    pub fn of(packed: &Packed, input: &Input, substeps: Range<u32>, resumed: Option<u32>) -> Vec<Dispatch> {
        let mut plan = Plan { packed, input, tick: 0, resumed, dispatches: Vec::new() };
        if substeps.start == 0 && resumed.is_none() {
            plan.open_frame();
        }
        for tick in substeps {
            plan.tick = tick;
            if packed.features.pairs && tick % input.frame.search_every == 0 {
                plan.search();
            }
            plan.substep();
        }
        plan.dispatches
    }

    fn open_frame(&mut self) {
        let at = &self.packed.at;
        self.threads("sum_moments", at.particle_task_count);
        self.groups("fit_bodies", self.packed.bodies.len() as u32);
        self.groups("damp_bodies", at.particle_task_count);
        self.threads("open_frame", at.colliding_points.max(at.first_collider * at.row_words));
    }

    fn substep(&mut self) {
        let (at, features, frame) = (&self.packed.at, self.packed.features, &self.input.frame);
        self.groups("project_springs", at.force_task_count);
        self.groups("integrate", at.particle_task_count);
        if features.contact {
            self.threads("collide_points", frame.moving_points);
            self.threads("solve_pairs", if features.pairs || features.links { frame.pair_threads } else { 0 });
            self.groups("finish", at.particle_task_count);
        }
    }

    fn search(&mut self) {
        let (at, frame, substep) = (&self.packed.at, &self.input.frame, self.tick);
        // A search that is run again has already been called for, and must look just as far ahead.
        if self.resumed != Some(substep) {
            self.threads("place_points", frame.moving_points);
            self.threads("watch_paths", at.soft_faces);
        }
        self.threads("fit_leaves", frame.moving_faces);
        for (level, &branches) in (0..).zip(&self.packed.contact.levels) {
            self.tick = level;
            self.threads("fit_branches", branches);
        }
        self.tick = substep;
        self.threads("find_neighbors", at.first_collider * at.row_words);
        self.threads("find_candidates", at.soft_faces);
        self.threads("find_pairs", frame.candidate_threads);
        self.threads("find_buried", at.listed_count);
        self.groups("close_search", 1);
    }

    fn groups(&mut self, pass: Pass, groups: u32) {
        self.dispatches.extend((groups > 0).then_some(Dispatch { pass, tick: self.tick, groups }));
    }

    fn threads(&mut self, pass: Pass, threads: u32) {
        self.groups(pass, threads.div_ceil(LANES));
    }
}
