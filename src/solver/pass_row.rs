//! What a row of the table of passes says: when a pass runs, over what, and with which data.

use super::features::Features;
use super::shared::{Frame, Layout};

/// All that the sizes of a frame's dispatches depend on.
#[derive(Clone, Copy)]
pub struct Counts<'a> {
    pub at: &'a Layout,
    pub frame: &'a Frame,
    pub features: Features,
    /// Whether one workgroup runs the whole world.
    pub solo: bool,
    /// The first of the force tasks. The rest bend sheets and shells, and run on slow steps only.
    pub fast_force_tasks: u32,
    /// How many branches each level of the trees has to refit, from the clusters up.
    pub branches: &'a [u32],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Phase {
    /// Before a frame or a picture, if the world has changed.
    Editing,
    /// Once, at the start of a frame.
    Opening,
    /// Collision detection, which is offered in each round.
    Detection,
    /// Before some of the substeps, if some body is damped too strongly for once a frame.
    Damping,
    Substep,
    /// After that, several times, in a world with rigid bodies.
    Iteration,
    /// And then once.
    Moving,
    /// At the end of each round.
    Closing,
    /// Whenever something is to be drawn or read.
    Skinning,
    /// Whenever something is to be drawn.
    Drawing,
}

impl Phase {
    pub fn is_in_round(self) -> bool {
        matches!(self, Self::Damping | Self::Detection | Self::Substep | Self::Iteration | Self::Moving | Self::Closing)
    }
}

/// A number of items, as the shader and the plan each work it out.
#[derive(Clone, Copy)]
pub struct Count {
    /// What one item is.
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for the architecture page"))]
    pub item: &'static str,
    pub wgsl: &'static str,
    /// At a given substep of a round.
    pub of: fn(&Counts, u32) -> u32,
}

/// A table of tasks in `topology`.
#[derive(Clone, Copy)]
pub struct Tasks {
    /// Where it starts, in WGSL.
    pub start: &'static str,
    pub count: Count,
}

/// What a pass runs over, and so what its `run` function takes.
#[derive(Clone, Copy)]
pub enum Domain {
    /// `run(index)`, in a thread for each.
    Threads(Count),
    /// `run(task, lane)`, in a workgroup for each.
    Tasks(Tasks),
    /// `run(index, sum)` for each that `is_wanted(index)`, with the `Sum` that `add` makes of a workgroup's
    /// `gather(index, lane)`.
    Sums(Count),
    /// `run(entry)` for each entry of this list of candidates, whose length only the GPU knows.
    List(u32),
    /// `run(thread, threads)`: this many threads share out the work among themselves.
    Pool(Count),
    /// `run(level, index)` for each branch, in a dispatch for each level of the trees that has many.
    LowerLevels,
    /// `run(lowest, lane)` in one workgroup, for the levels that are left.
    UpperLevels,
    /// `run(lane)` in one workgroup.
    Workgroup,
    /// `run()` in one thread.
    Once,
    /// `run(index, lane)` in a workgroup for each record of a list that the CPU has written.
    Edits,
    /// It has no file: `software::merged` makes it out of other rows.
    Merged,
}

/// When a pass that has been dispatched does its work.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gate {
    /// Unless the solver is halted.
    Running,
    /// The same, unless the frame has come to its end in an earlier round.
    Unfinished,
    /// The same, but not in a round that is run again after an overflow. Its collision detection has
    /// already been called for, and must look just as far ahead.
    FirstTry,
    /// Until the round ends, which any substep may bring forward.
    Stepping,
    /// Only if the pairs are stale.
    Detecting,
}

/// What passes hand to each other. All of them may read the topology and the frame's input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Data {
    /// Whichever buffer an edit is for.
    AnyBuffer,
    Topology,
    Particles,
    /// The other copy of the particles, which later passes then read.
    NextParticles,
    Points,
    Moments,
    BodyState,
    Forces,
    Volumes,
    Predictions,
    Impulses,
    WarmStarts,
    /// Which surfaces touch, and with what forces.
    Touches,
    /// The first words of `counters`.
    Status,
    Round,
    Paths,
    Boxes,
    Neighbors,
    Islands,
    Surveys,
    Candidates,
    Pairs,
    RigidStates,
    RigidSums,
    Constraints,
    Wrenches,
    Poses,
    Targets,
    ElementStates,
    ParticleMarks,
    ContactMarks,
    /// How the visible vertices are embedded.
    Bindings,
    Skinned,
    Vertices,
}

/// The set of buffers that a pass binds; see `groups.rs`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Group {
    Forces,
    Impulses,
    Candidates,
    ParticleMarks,
    ContactMarks,
    Skinning,
    Meshes,
    Writes,
    Captures,
}

impl Data {
    /// The only group that has it, if it is not in the usual ones.
    pub fn group(self) -> Option<Group> {
        match self {
            Self::Forces => Some(Group::Forces),
            Self::Impulses => Some(Group::Impulses),
            Self::Candidates => Some(Group::Candidates),
            Self::ParticleMarks => Some(Group::ParticleMarks),
            Self::ContactMarks => Some(Group::ContactMarks),
            Self::Bindings => Some(Group::Skinning),
            Self::Skinned | Self::Vertices => Some(Group::Meshes),
            Self::AnyBuffer => Some(Group::Writes),
            Self::Topology => Some(Group::Captures),
            _ => None,
        }
    }
}

pub struct Row {
    /// Of its file and its entry point. `wobble bench --json` prints it.
    pub name: &'static str,
    pub phase: Phase,
    pub domain: Domain,
    pub gate: Gate,
    /// Whether a world with these features runs it.
    pub needed: fn(Features) -> bool,
    pub reads: &'static [Data],
    pub writes: &'static [Data],
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for the architecture page"))]
    pub about: &'static str,
}
