//! Estimates how long dispatches take, so that no submission nears a driver's watchdog.
//!
//! The unit is what a plain pass spends on one particle. A weak integrated GPU does about 2e8 a second.

use super::input::{Input, Workload};
use super::pass_row::Domain;
use super::passes::Pass;
use super::plan::Dispatch;
use super::shared::{CLUSTER_LIST, FOLD, LANES};

/// The most in one submission: about 0.17 s on such a GPU, where Windows allows 2 s. Less costs a fast
/// GPU's driver more submissions, at some tens of microseconds each.
const MAX_WORK: u64 = 1 << 25;
/// What any dispatch costs, with the barrier after it.
const DISPATCH: u64 = 1 << 13;
/// A contact pair, an attachment's link, or a candidate of two triangles.
const CONTACT: u64 = 4;
/// A candidate of two clusters, whose leaves are tested against each other.
const CLUSTER_CANDIDATE: u64 = 16;
/// A walk down the trees.
const TREE_WALK: u64 = 32;
/// This many rounds in a list of neighbours make one unit.
const GATHERS_IN_UNIT: u64 = 8;
/// And this many of repulsion, in which all threads read the same particle.
const REPULSIONS_IN_UNIT: u64 = 16;
/// And this many colliders. Far ones cost half of that, and near ones four times as much.
const COLLIDERS_IN_UNIT: u64 = 16;
/// Reports are a few frames old. So contacts are taken to have grown by this factor, and to fill at
/// least the inverse of that share of their buffers, which is then the most that the estimate is off by.
const CONTACT_GROWTH: u32 = 2;
const MIN_CONTACT_SHARE: u32 = 4;

/// What the lengths of a frame's dispatches depend on.
#[derive(Debug, Clone, Copy, Default)]
pub struct Work {
    points: u64,
    colliders: u64,
    /// The rounds in lists of neighbours, and of repulsion, in one substep.
    gathers: u64,
    repulsions: u64,
    /// With the links.
    pairs: u64,
    candidates: [u64; 3],
    /// The substeps in a dispatch of `step_bodies`.
    batch: u64,
}

/// How many contacts to reckon with. Without a count to go by, the buffer may be full.
fn expected(recent: Option<u32>, capacity: u32) -> u64 {
    let grown = |recent: u32| recent.saturating_mul(CONTACT_GROWTH).clamp(capacity / MIN_CONTACT_SHARE, capacity);
    recent.map_or(capacity, grown).into()
}

impl Work {
    /// Of an input that has been sent. `recent` is what a collision detection found, unless the last one overflowed.
    pub fn new(input: &Input, gathers: u64, recent: Option<Workload>) -> Self {
        let (at, frame) = (&input.tables.at, &input.frame);
        let repelling = input.bodies.iter().filter(|body| body.repulsion > 0.0);
        Self {
            points: at.point_count.into(),
            colliders: at.collider_count.into(),
            gathers,
            repulsions: repelling.map(|body| u64::from(body.count).pow(2)).sum(),
            pairs: expected(recent.map(|it| it.pairs), frame.pair_capacity)
                + u64::from(at.link_count + at.hard_link_count),
            candidates: std::array::from_fn(|list| expected(recent.map(|it| it.lists[list]), frame.candidate_capacity)),
            batch: at.batch.min(frame.round_substeps).into(),
        }
    }

    fn of(&self, dispatch: Dispatch) -> u64 {
        let threads = u64::from(dispatch.groups) * u64::from(LANES);
        let forces = self.points + self.gathers / GATHERS_IN_UNIT + self.repulsions / REPULSIONS_IN_UNIT;
        let among_colliders = |points: u64| points + points * self.colliders / COLLIDERS_IN_UNIT;
        let items = match (dispatch.pass, dispatch.pass.row().domain) {
            (Pass::ProjectSprings, _) => forces,
            (Pass::Integrate | Pass::Finish, _) => among_colliders(self.points),
            (Pass::SurveyColliders | Pass::FindNeighbors, _) => threads * u64::from(u32::BITS) / COLLIDERS_IN_UNIT,
            (Pass::CollidePoints, _) => among_colliders(threads),
            (Pass::StepBodies, _) => self.batch * (forces + among_colliders(self.points)),
            (Pass::SolvePairs | Pass::PrepareConstraints | Pass::RelaxConstraints, _) => self.pairs * CONTACT,
            (Pass::PredictRigid | Pass::PushRigid | Pass::MoveRigid, _) => threads,
            (Pass::FindFormulas, _) => among_colliders(threads),
            (Pass::FindClusters | Pass::FindBuried, _) => threads * TREE_WALK,
            (_, Domain::List(CLUSTER_LIST)) => self.candidates[CLUSTER_LIST as usize] * CLUSTER_CANDIDATE,
            (_, Domain::List(list)) => self.candidates[list as usize] * CONTACT,
            (_, Domain::Once | Domain::Workgroup | Domain::UpperLevels) => 0,
            (_, Domain::LowerLevels) => threads,
            _ => self.points.max(threads),
        };
        DISPATCH + items
    }

    /// A dispatch in as many parts as it takes, each with its work.
    fn parts(&self, whole: Dispatch) -> impl Iterator<Item = (Dispatch, u64)> + use<> {
        let (work, groups) = (self.of(whole), whole.groups);
        // A part is not folded, since that would round it up into the next.
        let each = if work > MAX_WORK { groups.div_ceil(work.div_ceil(MAX_WORK) as u32).min(FOLD) } else { groups };
        (0..groups).step_by(each as usize).map(move |first_group| {
            let part = Dispatch { first_group, groups: each.min(groups - first_group), ..whole };
            (part, work * u64::from(part.groups) / u64::from(groups))
        })
    }

    /// Cuts a plan into the fewest runs that are short enough.
    pub fn submissions(self, plan: &[Dispatch]) -> Vec<Vec<Dispatch>> {
        let (mut runs, mut total) = (Vec::<Vec<Dispatch>>::new(), 0);
        for (dispatch, work) in plan.iter().flat_map(|&dispatch| self.parts(dispatch)) {
            total += work;
            match runs.last_mut() {
                Some(run) if total <= MAX_WORK => run.push(dispatch),
                _ => {
                    runs.push(vec![dispatch]);
                    total = work;
                }
            }
        }
        runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lengths of the runs that 100 substeps with contact are cut into.
    fn runs(work: Work) -> Vec<usize> {
        let substep = [Pass::ProjectSprings, Pass::Integrate, Pass::SolvePairs, Pass::Finish];
        let plan = substep.map(|pass| Dispatch { pass, tick: 0, groups: 1, first_group: 0 }).repeat(100);
        let runs = work.submissions(&plan);
        for run in runs.iter().filter(|run| run.len() > 1) {
            assert!(run.iter().map(|&dispatch| work.of(dispatch)).sum::<u64>() <= MAX_WORK);
        }
        assert_eq!(runs.concat().len(), plan.len());
        runs.iter().map(|run| run.len()).collect()
    }

    #[test]
    fn each_kind_of_work_splits_a_frame_that_is_otherwise_whole() {
        let light = Work { points: 20_000, colliders: 3, pairs: 10_000, ..Work::default() };
        assert_eq!(runs(light), [400]);
        for (heavy, expected) in [
            (Work { points: 1_000_000, ..light }, 11..=12),
            (Work { pairs: 1_000_000, ..light }, 13..=14),
            (Work { repulsions: 4 * 4096 * 4096, ..light }, 14..=15),
            (Work { gathers: 8_000_000, ..light }, 4..=4),
            (Work { colliders: 4000, ..light }, 33..=34),
        ] {
            assert!(expected.contains(&runs(heavy).len()), "{heavy:?}: {}", runs(heavy).len());
        }
    }

    #[test]
    fn a_dispatch_that_is_too_long_is_cut_into_parts_that_cover_it_once() {
        // 400 bodies of 4,096 particles that repel each other.
        let work = Work { repulsions: 400 << 24, ..Work::default() };
        let whole = Dispatch { pass: Pass::ProjectSprings, tick: 0, groups: 400 * 64, first_group: 0 };
        let runs = work.submissions(&[whole]);
        assert_eq!(runs.len(), 13);
        let groups = runs.concat().into_iter().flat_map(|part| part.first_group..part.first_group + part.groups);
        assert!(groups.eq(0..whole.groups));
        assert!(Work::default().submissions(&[]).is_empty());
    }

    #[test]
    fn contacts_follow_recent_reports_and_fill_their_buffer_after_an_overflow() {
        assert_eq!(
            [Some(0), Some(300), Some(u32::MAX), None].map(|recent| expected(recent, 1000)),
            [250, 600, 1000, 1000]
        );
    }
}
