//! The table of compute passes. The entry points, a frame's plan, the merged passes of software
//! drivers and the profiler's names all follow from it.
//!
//! A pass is a row here and the file `shaders/passes/<name>.wesl`. That file's `run` function does one
//! item of the row's [`Domain`]. Within a [`Phase`], passes run in the order of their rows.

use super::features::Features;
use super::pass_row::{Count, Counts, Data, Domain, Gate, Group, Phase, Row, Tasks};
use super::shared;

/// A count that is one field of `at` or `frame`.
macro_rules! count {
    ($item:literal, $holder:ident.$field:ident) => {
        Count { item: $item, wgsl: stringify!($holder.$field), of: |counts, _| counts.$holder.$field }
    };
}

const BODIES: Count = count!("body", at.body_count);
const LISTED_POINTS: Count = count!("contact point of a body or skin", at.listed_count);
const SOFT_FACES: Count = Count {
    item: "triangle of a body or skin",
    wgsl: "at.soft_clusters * CLUSTER_LEAVES",
    of: |counts, _| counts.at.soft_clusters * shared::CLUSTER_LEAVES,
};
const SOFT_CLUSTERS: Count = count!("cluster of a body or skin", at.soft_clusters);
const PAIR_THREADS: Count = count!("pair or attachment", frame.pair_threads);
const RIGID_BODIES: Count = count!("rigid body", at.rigid_count);
const CONSTRAINT_THREADS: Count = count!("hard pair or joint", frame.constraint_threads);
const PIECES: Count = count!("piece of a torn body", at.piece_count);
const WRENCHES: Count = count!("wrench", at.wrench_count);
const RIGID_FACES: Count = Count {
    item: "triangle of a rigid body",
    wgsl: "select(0u, at.soft_clusters * CLUSTER_LEAVES, at.rigid_count > 0u)",
    of: |counts, substep| if counts.at.rigid_count > 0 { (SOFT_FACES.of)(counts, substep) } else { 0 },
};
const RIGID_MARKS: Count = Count {
    item: "rigid body or joint",
    wgsl: "at.rigid_count + at.hard_link_count",
    of: |Counts { at, .. }, _| at.rigid_count + at.hard_link_count,
};
const CLUSTERS: Count = count!("cluster", frame.fit_threads);
const SURFACE_TABLE: Count = Count {
    item: "word of the table of surfaces",
    wgsl: "max(at.soft_rows * at.row_words, 1u)",
    of: |Counts { at, .. }, _| (at.soft_rows * at.row_words).max(1),
};
const COLLIDER_TABLE: Count = Count {
    item: "word of the table of near colliders",
    wgsl: "at.body_count * at.collider_words",
    of: |Counts { at, .. }, _| at.body_count * at.collider_words,
};

const POINT_TASKS: Tasks =
    Tasks { start: "at.point_tasks", count: count!("task of contact points", frame.point_task_count) };
const SOFT_POINT_TASKS: Tasks =
    Tasks { start: "at.point_tasks", count: count!("task of embedded points", at.soft_point_task_count) };
const SKIN_TASKS: Tasks = Tasks { start: "at.skin_tasks", count: count!("task of vertices", at.skin_task_count) };
const SHADE_TASKS: Tasks = Tasks { start: "at.shade_tasks", count: count!("task of vertices", at.shade_task_count) };
const PARTICLE_TASKS: Tasks =
    Tasks { start: "at.particle_tasks", count: count!("task of particles", at.particle_task_count) };
const MOTION_TASKS: Tasks =
    Tasks { start: "at.motion_tasks", count: count!("task of particles or strips", at.motion_task_count) };
const FORCE_TASKS: Tasks = Tasks {
    start: "at.force_tasks",
    count: Count {
        item: "task of cells, strips or particles",
        wgsl: "at.force_task_count",
        of: |counts, substep| {
            let is_slow = substep.is_multiple_of(counts.frame.slow_every);
            if is_slow { counts.at.force_task_count } else { counts.fast_force_tasks }
        },
    },
};

const ALWAYS: fn(Features) -> bool = |_| true;
const PAIRS: fn(Features) -> bool = |features| features.pairs;
const COLLIDERS: fn(Features) -> bool = |features| features.colliders;
const CONTACT: fn(Features) -> bool = |features| features.contact;
const RIGID: fn(Features) -> bool = Features::has_rigid;
const RIGID_AND_COLLIDERS: fn(Features) -> bool = |features| features.has_rigid() && features.colliders;
const CHARACTERS: fn(Features) -> bool = |features| features.characters;
const ELEMENTS: fn(Features) -> bool = Features::has_elements;
const FORCES: fn(Features) -> bool = |features| features.forces;
const PAIRS_OR_LINKS: fn(Features) -> bool = |features| features.pairs || features.links;

macro_rules! passes {
    ($(
        #[doc = $about:literal]
        $pass:ident $name:literal: $phase:ident, $domain:expr, $gate:ident, $needed:ident,
        [$($read:ident),*] -> [$($written:ident),*];
    )*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Pass { $(#[doc = $about] $pass,)* }

        const TABLE: &[(Pass, Row)] = &[$((Pass::$pass, Row {
            name: $name,
            phase: Phase::$phase,
            domain: { use Domain::*; $domain },
            gate: Gate::$gate,
            needed: $needed,
            reads: &[$(Data::$read),*],
            writes: &[$(Data::$written),*],
            about: $about.trim_ascii(),
        }),)*];
    };
}

// A row is:  pass, name: phase, domain, gate, the worlds that need it, [reads] -> [writes].
passes! {
    /// Writes what has come into the buffers, and clears what has gone.
    WriteWords "write_words": Editing, Edits, Running, ALWAYS,
        [] -> [AnyBuffer];
    /// Makes a new attachment hold a running body where it is.
    CaptureHolds "capture_holds": Editing, Edits, Running, ALWAYS,
        [Particles, BodyState] -> [Topology];

    /// Takes the worn bodies along with a character that jumps.
    CarryGarments "carry_garments": Opening, Tasks(PARTICLE_TASKS), Running, CHARACTERS,
        [Particles, BodyState, Poses] -> [Particles];
    /// Sums mass, momentum and inertia.
    SumMoments "sum_moments": Opening, Sums(PARTICLE_TASKS.count), Running, ALWAYS,
        [Particles, Predictions] -> [Moments];
    /// Finds each body's rigid motion and its new origin, and whether it is at rest.
    FitBodies "fit_bodies": Opening, Sums(BODIES), Running, ALWAYS,
        [Moments, Particles, BodyState] -> [BodyState, Volumes, Surveys, Status, RigidStates];
    /// Finds the rigid motion of each piece of a torn body.
    FitPieces "fit_pieces": Opening, Sums(PIECES), Running, ELEMENTS,
        [Particles, BodyState] -> [ElementStates];
    /// Finds the colliders that are near each body.
    SurveyColliders "survey_colliders": Opening, Threads(COLLIDER_TABLE), Running, COLLIDERS,
        [BodyState] -> [Surveys, Islands];
    /// Skins the targets of the worn particles.
    AimGarments "aim_garments": Opening, Tasks(PARTICLE_TASKS), Running, CHARACTERS,
        [Particles, BodyState, Poses] -> [Targets, Particles];
    /// Skins the points of the characters' surfaces.
    AimPoints "aim_points": Opening, Tasks(POINT_TASKS), Running, CHARACTERS,
        [Poses] -> [Targets];
    /// Damps what moves relative to the rigid motion, and applies pushes.
    DampBodies "damp_bodies": Opening, Tasks(PARTICLE_TASKS), Running, ALWAYS,
        [Particles, BodyState] -> [Particles, Predictions];
    /// Forgets the last frame's touches, and plans the first round.
    OpenFrame "open_frame": Opening, Threads(SURFACE_TABLE), Running, ALWAYS,
        [Status, Round] -> [Status, Round, Touches];
    /// Forgets the last frame's forces.
    ClearWrenches "clear_wrenches": Opening, Threads(WRENCHES), Running, FORCES,
        [] -> [Wrenches];
    /// Makes the embedded points follow the origins, and places new ones.
    OpenPoints "open_points": Opening, Tasks(SOFT_POINT_TASKS), Running, CONTACT,
        [Particles, Points, BodyState, WarmStarts] -> [Points, WarmStarts, Surveys];

    /// Places the embedded points and the colliders' points.
    PlacePoints "place_points": Detection, Tasks(POINT_TASKS), FirstTry, PAIRS,
        [Particles, Targets] -> [Points, Predictions];
    /// Marks the pairs as stale if a point has strayed from its assumed path.
    WatchPaths "watch_paths": Detection, Threads(SOFT_FACES), FirstTry, PAIRS,
        [Particles, Points, Paths] -> [Status];
    /// Refits the trees' leaves and clusters, and clears the older pairs.
    FitClusters "fit_clusters": Detection, Threads(CLUSTERS), Detecting, PAIRS,
        [Particles, Points, BodyState] -> [Boxes, Paths, Pairs, Status];
    /// Refits one level of the trees.
    FitBranches "fit_branches": Detection, LowerLevels, Detecting, PAIRS,
        [Boxes] -> [Boxes];
    /// Refits the levels that have few branches.
    FitTops "fit_tops": Detection, UpperLevels, Detecting, PAIRS,
        [Boxes] -> [Boxes];
    /// Broad phase: finds the surfaces whose boxes meet.
    FindNeighbors "find_neighbors": Detection, Threads(SURFACE_TABLE), Detecting, PAIRS,
        [Boxes, BodyState] -> [Neighbors, Islands];
    /// Wakes the islands of bodies, or makes them drowsy, and gives each its substep.
    FindIslands "find_islands": Detection, Workgroup, Detecting, ALWAYS,
        [Islands, BodyState] -> [Islands, BodyState];
    /// Mid phase: lists the clusters whose boxes meet.
    FindClusters "find_clusters": Detection, Threads(SOFT_CLUSTERS), Detecting, PAIRS,
        [Boxes, Neighbors] -> [Candidates];
    /// Mid phase: lists the triangles whose boxes meet.
    FindFaces "find_faces": Detection, List(shared::CLUSTER_LIST), Detecting, PAIRS,
        [Candidates, Boxes, Paths] -> [Candidates];
    /// Mid phase: lists the corners and edges that are worth testing.
    FindTests "find_tests": Detection, List(shared::FACE_LIST), Detecting, PAIRS,
        [Candidates, Particles, Points, BodyState] -> [Candidates, Touches];
    /// Narrow phase: keeps the point-face and edge-edge pairs that can touch.
    FindPairs "find_pairs": Detection, List(shared::TEST_LIST), Detecting, PAIRS,
        [Candidates, Particles, Points, BodyState, Pairs] -> [Pairs];
    /// Pairs the rigid bodies with the colliders that have a formula.
    FindFormulas "find_formulas": Detection, Threads(RIGID_FACES), Detecting, RIGID_AND_COLLIDERS,
        [Points, BodyState, Surveys, Pairs] -> [Pairs];
    /// Finds the points that lie inside a solid or a sensor, and keeps the sleeping bodies' pairs.
    FindBuried "find_buried": Detection, Threads(LISTED_POINTS), Detecting, PAIRS,
        [Boxes, Neighbors, Particles, Points, BodyState, Pairs] -> [Pairs, Touches];
    /// Keeps the new pairs, or halts the solver if they overflowed.
    CloseSearch "close_search": Detection, Once, Unfinished, PAIRS,
        [Status, Round] -> [Status, Round];

    /// Sums mass, momentum and inertia again.
    SumMotions "sum_motions": Damping, Sums(PARTICLE_TASKS.count), Stepping, ALWAYS,
        [Particles, Predictions] -> [Moments];
    /// Finds each body's rigid motion again.
    FitMotions "fit_motions": Damping, Sums(BODIES), Stepping, ALWAYS,
        [Moments, Particles, BodyState] -> [BodyState];
    /// And that of each piece.
    RefitPieces "refit_pieces": Damping, Sums(PIECES), Stepping, ELEMENTS,
        [Particles, BodyState] -> [ElementStates];
    /// Damps what moves relative to it.
    DampMotions "damp_motions": Damping, Tasks(PARTICLE_TASKS), Stepping, ALWAYS,
        [Particles, BodyState] -> [Particles];

    /// Works out the internal forces, and sums enclosed volumes.
    ProjectSprings "project_springs": Substep, Tasks(FORCE_TASKS), Stepping, ALWAYS,
        [Particles, Forces, ElementStates] -> [Forces, Volumes, ElementStates];
    /// Moves the particles, or predicts the velocity of those that contacts may push.
    Integrate "integrate": Substep, Tasks(MOTION_TASKS), Stepping, ALWAYS,
        [Particles, Forces, Volumes, BodyState, Predictions, Targets]
            -> [NextParticles, Forces, ElementStates, Predictions, Volumes, BodyState, Touches];
    /// Predicts the embedded points' velocities, and meets them with the colliders.
    CollidePoints "collide_points": Substep, Tasks(POINT_TASKS), Stepping, CONTACT,
        [Particles, Points, BodyState, Predictions, Impulses, WarmStarts] -> [Points, Predictions, Impulses, WarmStarts, Touches];
    /// Lists the contacts and joints that have no soft body, and applies their last impulses.
    PrepareConstraints "prepare_constraints": Substep, Pool(CONSTRAINT_THREADS), Stepping, RIGID,
        [Pairs, Particles, Points, WarmStarts] -> [Constraints, RigidSums, Pairs, Touches];
    /// Predicts the velocities of the rigid bodies.
    PredictRigid "predict_rigid": Substep, Threads(RIGID_BODIES), Stepping, RIGID,
        [Particles, RigidSums] -> [RigidStates, RigidSums];
    /// Solves the contact pairs and the attachments that have a soft body.
    SolvePairs "solve_pairs": Substep, Pool(PAIR_THREADS), Stepping, PAIRS_OR_LINKS,
        [Pairs, Particles, Points, BodyState, Predictions, WarmStarts, RigidStates] -> [Impulses, RigidSums, Pairs, WarmStarts, Touches];
    /// Applies the impulses, and moves the particles that waited for them.
    Finish "finish": Substep, Tasks(PARTICLE_TASKS), Stepping, CONTACT,
        [Particles, Impulses, BodyState, Targets] -> [Particles, Impulses, Predictions, Touches];

    /// Adds up what has pushed each rigid body.
    PushRigid "push_rigid": Iteration, Threads(RIGID_BODIES), Stepping, RIGID,
        [RigidSums] -> [RigidStates, RigidSums];
    /// Solves each hard constraint once more.
    RelaxConstraints "relax_constraints": Iteration, Pool(CONSTRAINT_THREADS), Stepping, RIGID,
        [Constraints, RigidStates] -> [Constraints, RigidSums, Pairs, WarmStarts, Touches];
    /// Moves and turns the rigid bodies.
    MoveRigid "move_rigid": Moving, Threads(RIGID_BODIES), Stepping, RIGID,
        [RigidStates, RigidSums] -> [Particles, RigidSums];

    /// Moves the clock on and plans the next round, or halts the solver if none has been recorded.
    CloseRound "close_round": Closing, Once, Unfinished, ALWAYS,
        [Status, Round] -> [Status, Round];

    /// Moves the vertices of the visible meshes.
    Skin "skin": Skinning, Tasks(SKIN_TASKS), Running, ALWAYS,
        [Bindings, Particles, BodyState, Surveys, Predictions, Poses, Targets] -> [Skinned];
    /// Gives the drawn vertices their normals and strains.
    Shade "shade": Drawing, Tasks(SHADE_TASKS), Running, ALWAYS,
        [Skinned, BodyState] -> [Vertices];
    /// Puts the particles in world coordinates.
    MarkParticles "mark_particles": Drawing, Tasks(PARTICLE_TASKS), Running, ALWAYS,
        [Particles, BodyState] -> [ParticleMarks];
    /// Does the same for the rigid bodies, and for the places at which they are held.
    MarkRigid "mark_rigid": Drawing, Threads(RIGID_MARKS), Running, RIGID,
        [Particles, BodyState] -> [ParticleMarks];
    /// Puts the contact points in world coordinates, and says which touch.
    MarkContacts "mark_contacts": Drawing, Threads(LISTED_POINTS), Running, ALWAYS,
        [Particles, Points, BodyState, Predictions, WarmStarts] -> [ContactMarks];

    /// A small world's whole opening, in one workgroup.
    SoloOpening "solo_opening": Opening, Merged, Running, ALWAYS, [] -> [];
    /// A small world's whole collision detection, in one workgroup.
    SoloSearch "solo_search": Detection, Merged, Unfinished, ALWAYS, [] -> [];
    /// A small world's damping, in one workgroup, between dispatches of `step_bodies`.
    SoloDamping "solo_damping": Damping, Merged, Stepping, ALWAYS, [] -> [];
    /// A small world's substeps up to the end of the round, in one workgroup.
    SoloSteps "solo_steps": Substep, Merged, Unfinished, ALWAYS, [] -> [];
    /// The passes up to `integrate` in a workgroup for each body, for many substeps if none can be refined.
    StepBodies "step_bodies": Substep, Merged, Stepping, ALWAYS, [] -> [NextParticles];
}

impl Pass {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|(pass, _)| *pass)
    }

    /// The solver's passes that a world runs in a phase, in order and with none merged.
    pub fn of(phase: Phase, features: Features) -> impl Iterator<Item = Self> {
        let runs = move |pass: &Self| pass.row().phase == phase && (pass.row().needed)(features);
        Self::all().filter(runs).filter(|pass| !pass.is_merged())
    }

    pub fn row(self) -> &'static Row {
        &TABLE[self as usize].1
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn is_merged(self) -> bool {
        matches!(self.row().domain, Domain::Merged)
    }

    /// Whether the passes after it read the other copy of the particles.
    pub fn swaps_copies(self) -> bool {
        self.row().writes.contains(&Data::NextParticles)
    }

    /// A pass that uses none of them binds what its neighbours do.
    pub fn group(self) -> Group {
        let row = self.row();
        let usual = if row.phase == Phase::Detection { Group::Candidates } else { Group::Forces };
        row.reads.iter().chain(row.writes).find_map(|data| data.group()).unwrap_or(usual)
    }
}

/// `BodyState` as "body state".
#[cfg(test)]
pub fn spaced(name: &impl std::fmt::Debug) -> String {
    let spell = |letter: char| if letter.is_uppercase() { format!(" {letter}") } else { letter.into() };
    format!("{name:?}").chars().map(spell).collect::<String>().trim().to_lowercase()
}

/// The table, for the architecture page.
#[cfg(test)]
pub fn markdown() -> String {
    let line = |pass: Pass| {
        let Row { name, phase, domain, reads, writes, about, .. } = pass.row();
        let over = match domain {
            Domain::Threads(count) | Domain::Pool(count) | Domain::Sums(count) => format!("each {}", count.item),
            Domain::Tasks(tasks) => format!("each {}", tasks.count.item),
            Domain::List(_) => "each candidate".into(),
            Domain::LowerLevels | Domain::UpperLevels => "each branch".into(),
            Domain::Workgroup => "one workgroup".into(),
            Domain::Once => "one thread".into(),
            Domain::Edits => "each edit".into(),
            Domain::Merged => "software schedule only".into(),
        };
        let [reads, writes] = [reads, writes].map(|data| data.iter().map(spaced).collect::<Vec<_>>().join(", "));
        format!("| `{name}` | {} | {over} | {reads} | {writes} | {about} |\n", spaced(phase))
    };
    let head = "| Pass | Phase | Runs over | Reads | Writes | What it does |\n|---|---|---|---|---|---|\n";
    head.to_owned() + &Pass::all().map(line).collect::<String>()
}
