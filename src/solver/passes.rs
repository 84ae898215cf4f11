//! The compute passes, and the order in which a frame runs them.

use std::ops::Range;

use super::Input;
use super::pack::Packed;
use super::shared::{Frame, LANES, NONE};

/// How often a search for pairs is offered, in 1/s: among solids, and where something is thin.
const SEARCH_RATES: [f32; 2] = [120.0, 240.0];

/// The substeps from one offer of a search to the next.
pub fn search_every(packed: &Packed, frame: &Frame) -> u32 {
    if !packed.features.pairs {
        return frame.substeps;
    }
    let searches = (SEARCH_RATES[usize::from(packed.contact.has_thin)] * frame.duration).round().max(1.0);
    frame.substeps.div_ceil(searches as u32)
}

/// An entry point of the solver's shader.
pub type Pass = &'static str;

/// The buffer that a pass binds last.
#[derive(Debug, Clone, Copy)]
pub enum Own {
    Forces,
    Impulses,
    Candidates,
}

#[derive(Debug, Clone, Copy)]
pub struct Dispatch {
    pub pass: Pass,
    pub own: Own,
    /// The entry in the table of ticks.
    pub tick: u32,
    pub groups: u32,
}

/// A list of dispatches in the making.
pub struct Plan<'a> {
    packed: &'a Packed,
    input: &'a Input,
    /// The substep, or while fitting trees the level.
    tick: u32,
    /// The copy of the particles that is up to date.
    copy: u32,
    own: Own,
    dispatches: Vec<Dispatch>,
}

impl Plan<'_> {
    /// The dispatches of some of a frame's substeps.
    pub fn of(packed: &Packed, input: &Input, substeps: Range<u32>) -> Vec<Dispatch> {
        let mut plan = Plan { packed, input, tick: 0, copy: 0, own: Own::Forces, dispatches: Vec::new() };
        if substeps.start == 0 && input.frame.resumed == NONE {
            plan.open_frame();
        }
        for tick in substeps {
            // The copies take turns so that a frame ends in the first.
            (plan.tick, plan.copy) = (tick, (input.frame.substeps - tick) % packed.copies());
            if packed.features.pairs && tick.is_multiple_of(input.frame.search_every) {
                plan.search();
            }
            plan.substep();
        }
        plan.dispatches
    }

    fn open_frame(&mut self) {
        let at = &self.packed.at;
        if self.packed.solo {
            return self.groups("solo_opening", 1);
        }
        self.threads("sum_moments", at.particle_task_count);
        self.groups("fit_bodies", at.body_count);
        self.groups("damp_bodies", at.particle_task_count);
        self.threads("open_frame", at.colliding_points.max(at.first_collider * at.row_words));
    }

    fn substep(&mut self) {
        let (at, features, frame) = (&self.packed.at, self.packed.features, &self.input.frame);
        self.own = Own::Forces;
        // Bodies that never wait for each other are worth a workgroup each.
        if self.packed.solo && at.batch <= 1 {
            return self.groups("solo_steps", self.tick.is_multiple_of(frame.search_every).into());
        }
        if at.batch == 0 {
            let is_slow = self.tick.is_multiple_of(frame.slow_every);
            self.groups("project_springs", if is_slow { at.force_task_count } else { self.packed.fast_force_tasks });
            self.groups("integrate", at.motion_task_count);
        } else if self.tick.is_multiple_of(at.batch) {
            self.groups("step_bodies", at.motion_task_count);
        }
        if features.contact {
            (self.own, self.copy) = (Own::Impulses, (self.copy + 1) % self.packed.copies());
            self.threads("collide_points", frame.moving_points);
            self.threads("solve_pairs", if features.pairs || features.links { frame.pair_threads } else { 0 });
            self.groups("finish", at.particle_task_count);
        }
    }

    fn search(&mut self) {
        let (at, frame, substep) = (&self.packed.at, &self.input.frame, self.tick);
        self.own = Own::Candidates;
        if self.packed.solo {
            return self.groups("solo_search", 1);
        }
        // A search that is run again has already been called for, and must look just as far ahead.
        if frame.resumed != substep {
            self.threads("place_points", frame.moving_points);
            self.threads("watch_paths", at.soft_faces);
        }
        self.fit_trees();
        self.threads("find_neighbors", at.first_collider * at.row_words);
        self.threads("find_clusters", at.soft_clusters);
        for (pass, threads) in ["find_faces", "find_tests", "find_pairs"].into_iter().zip(frame.list_threads.to_array())
        {
            self.threads(pass, threads);
        }
        self.threads("find_buried", at.listed_count);
        self.groups("close_search", 1);
    }

    fn fit_trees(&mut self) {
        let (at, substep, [soft, all]) = (&self.packed.at, self.tick, &self.packed.contact.levels);
        let counts = if self.input.frame.levels == all.word { &all.counts } else { &soft.counts };
        self.threads("fit_clusters", counts[0]);
        for (level, &branches) in (0..).zip(counts).skip(1) {
            self.tick = level;
            if branches <= 2 * at.task_size {
                self.groups("fit_tops", branches.min(1));
                break;
            }
            self.threads("fit_branches", branches);
        }
        self.tick = substep;
    }

    fn groups(&mut self, pass: Pass, groups: u32) {
        let tick = self.tick * self.packed.copies() + self.copy;
        self.dispatches.extend((groups > 0).then_some(Dispatch { pass, own: self.own, tick, groups }));
    }

    fn threads(&mut self, pass: Pass, threads: u32) {
        self.groups(pass, threads.div_ceil(LANES));
    }
}
