//! The structs and constants that the CPU and the shaders share. A vector starts on a multiple of
//! 16 bytes, as WGSL wants; a test compares the two layouts.

use glam::{UVec3, UVec4, Vec3};

use super::declare::{shared_constants, shared_structs};
use crate::model::owns;

shared_constants! {
    /// Threads in a workgroup, except in the passes that share out tasks.
    LANES = 64;
    /// Workgroups along x before a dispatch folds into y.
    FOLD = 32768;
    NONE = u32::MAX;

    // Body::structure
    LATTICE = 0;
    SHEET = 1;
    SHELL = 2;
    SPRINGS = 3;

    // Body::flags
    ENCLOSES = 1;
    BLOWN = 2;
    WRITTEN = 4;
    ROPE = 8;
    /// It has contact points that are not particles, or attachments.
    CARRIES_POINTS = 16;
    FOLLOWS = 32;
    /// Its pins keep it from turning.
    CLAMPED = 64;
    /// Each cell of its lattice is a run of its own.
    SPLIT_RUNS = 128;

    // A particle's word in `Layout::info`
    /// One more than the index of its anchor.
    ANCHOR_BITS = (1 << 28) - 1;
    COLLIDES = 1 << 28;
    /// A contact pair or an attachment may push it.
    CONTACTED = 1 << 29;
    PINNED = 1 << 30;
    /// It has an anchor. Only a particle's own copy of these flags says so.
    ANCHORED = 1 << 31;

    // Anchor::kind
    PIN = 0;
    TETHER = 1;
    GRAB = 2;

    // The low four bits of Binding::tag
    ON_PARTICLE = 0;
    IN_CELL = 1;
    ON_TRIANGLE = 2;
    BESIDE_ROPE = 3;
    ON_MOVER = 4;

    // Mover::shape
    MESH = 0;
    PLANE = 1;
    BOX = 2;
    CAPSULE = 3;
    CYLINDER = 4;
    STAIRS = 5;

    // Surface::flags
    RIGID = 1;
    SENSOR = 2;
    /// It has an inside, and faces outward.
    CLOSED = 4;
    /// It is filled, so it cannot fold flat onto itself.
    SOLID = 8;
    SELF_CONTACT = 16;

    // What a face answers for
    OWNS_EDGE = owns::EDGE;
    SHARP_EDGE = owns::SHARP_EDGE;
    HAS_FACE = owns::FACE;
    LONE_POINT = owns::LONE_POINT;

    // Pair::flags
    /// Two edges, not a point and a face.
    EDGES = 1;
    /// It has claimed its share of its points' mass.
    SHARING = 2;
    CROSSED = 4;
    ONE_SIDED = 8;
    SENSING = 16;
    /// It pushes a point out from inside a solid.
    RESCUE = 32;
    /// Its surfaces are known to touch in this frame.
    NOTED = 64;

    // In place of a face, for a node that is not a leaf
    CLUSTER = u32::MAX - 1;
    BRANCH = u32::MAX;
    /// The most leaves in a cluster.
    CLUSTER_LEAVES = 6;

    // The lists of candidates in a search
    CLUSTER_LIST = 0;
    FACE_LIST = 1;
    TEST_LIST = 2;
    LISTS = 3;

    // The first words of `counters`
    /// One more than the substep at which a search overflowed.
    HALTED = 0;
    STALE = 1;
    SEARCHES = 2;
    HURRIED = 3;
    PAIRS = 4;
    BUSY_PAIRS = 5;
    /// The length of each list.
    FOUND = 6;
    NEW_BUSY_PAIRS = FOUND + LISTS;
    NEW_IDLE_PAIRS = NEW_BUSY_PAIRS + 1;
    STATUS_WORDS = NEW_IDLE_PAIRS + 1;
    /// The particles to a word of `Layout::coupled`. Eight in a row share the bit that says that
    /// one of them is in a pair.
    COUPLED_IN_WORD = 256;
    /// The fixed-point steps in a cavity's rest volume.
    VOLUME_STEPS = 1 << 23;

    // A body's entries in `scratch`
    /// With w = 1 once it is frozen.
    ORIGIN = 0;
    CENTER = 1;
    /// With the seconds that it has been standing in w.
    VELOCITY = 2;
    /// With the share of its wobble that it loses in this frame in w.
    SPIN = 3;
    SHIFT = 4;
    KICK = 5;
    /// Three entries that take turns.
    AMOUNT = 6;
    /// The way out for blown air; see `find_throat`.
    THROAT = 9;
    /// The colliders that are near it; see `survey_colliders`.
    SURVEY = 10;
    BODY_STATE = 11;

    // Words in each record of `topology`
    /// Four rows, the word of its first cell, and the number of cells.
    RUN_WORDS = 6;
    /// The fill and the open faces.
    CELL_WORDS = 2;
    /// Two neighbours, the triangle's flattened shape, and a spare word.
    FAN_WORDS = 6;
    /// The other particle, the rest length and the stiffness.
    END_WORDS = 3;
    /// The same, then the damping and the rest length's rate of growth.
    WRITTEN_END_WORDS = 5;
    /// A point, a spare word, its part in this particle's velocity, and its weight.
    RIDER_WORDS = 4;
    /// Three points, the surface and ownership, the middle at rest, and a spare word.
    FACE_WORDS = 8;
    PAIR_QUADS = (size_of::<Pair>() / 16) as u32;
}

/// As it lies in its buffer, where `particle.wgsl` reads it.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Particle {
    /// Relative to its body's origin, m.
    pub position: Vec3,
    pub velocity: Vec3,
    pub inverse_mass: f32,
    /// The shaders' own; zero at the start.
    pub notes: u32,
}

shared_structs! {
    /// Where things are in the buffers, and how many there are.
    struct Layout {
        body_count: u32,
        particle_count: u32,
        /// Where the particles' second copy starts, in a scene with sheets.
        second_copy: u32,
        /// The most rows of a sheet that one thread walks down.
        strip_rows: u32,
        /// The most particles in one of `particle_tasks`.
        task_size: u32,
        /// The substeps in a dispatch of `step_bodies`, or 0 if the scene does not use it.
        batch: u32,
        force_task_count: u32,
        motion_task_count: u32,
        particle_task_count: u32,
        /// Surfaces are the bodies, the skins, and from here on the colliders.
        first_collider: u32,
        collider_count: u32,
        surface_count: u32,
        /// Words in a row of a table with a bit for each surface.
        row_words: u32,
        /// The riding points that meet colliders. They come first.
        colliding_points: u32,
        link_count: u32,
        /// The faces of bodies and skins. They come first.
        soft_faces: u32,
        soft_clusters: u32,
        level_count: u32,
        listed_count: u32,
        buckets: u32,
        // In `topology`
        force_tasks: u32,
        motion_tasks: u32,
        particle_tasks: u32,
        info: u32,
        anchors: u32,
        surfaces: u32,
        bindings: u32,
        links: u32,
        faces: u32,
        rest: u32,
        /// Every contact point of a body or skin, with its surface.
        listed: u32,
        // In `scratch`
        reactions: u32,
        moments: u32,
        forecasts: u32,
        point_memory: u32,
        link_memory: u32,
        boxes: u32,
        paths: u32,
        // In `counters`
        broken: u32,
        touching: u32,
        volumes: u32,
        coupled: u32,
        tangled: u32,
        neighbors: u32,
        heads: u32,
    }

    /// What holds for one frame. Rates are per second, from the frame's start.
    struct Frame {
        gravity: Vec3,
        /// The substep, s.
        h: f32,
        gravity_rate: Vec3,
        duration: f32,
        wind: Vec3,
        air_density: f32,
        wind_rate: Vec3,
        /// The share of a velocity that one substep's decay leaves.
        velocity_kept: f32,
        /// 1 along each axis that things can move on.
        freedom: Vec3,
        /// The fastest that any point of a collider moves, m/s.
        collider_speed: f32,
        cursor: Vec3,
        time: f32,
        /// The threads that share out each list of candidates.
        list_threads: UVec3,
        slow_every: u32,
        gas_turn: u32,
        /// The points, and the table of the trees' levels, to bring up to date: a collider's only
        /// while it moves.
        moving_points: u32,
        levels: u32,
        pair_room: u32,
        candidate_room: u32,
        pair_threads: u32,
        /// The substeps from one offer of a search to the next.
        search_every: u32,
        substeps: u32,
        unused: UVec3,
        /// The substep whose search overflowed and is being run again, or `NONE`.
        resumed: u32,
    }

    struct Tick {
        index: u32,
        /// Where the copy of the particles that the pass reads starts.
        copy: u32,
    }

    /// A body's place in the buffers, and its material at this frame's substep.
    struct Body {
        /// The sides of a cell. For a rope, y is its width.
        cell: Vec3,
        structure: u32,
        axis: Vec3,
        flags: u32,
        diagonal: Vec3,
        first: u32,
        /// Added to every velocity at the start of the frame.
        kick: Vec3,
        count: u32,
        slots: u32,
        elements: u32,
        hinges: u32,
        riders: u32,
        columns: u32,
        first_task: u32,
        loops: u32,
        loop_count: u32,
        opening_count: u32,
        /// A spring's damping over its stiffness, s.
        damping: f32,
        bulk: f32,
        barrier: f32,
        /// The most stiffness that a cell's volume may have, N/m.
        room: f32,
        most_drag: f32,
        bend: f32,
        look_ahead: f32,
        lightness: f32,
        /// Scales the forces through the frame while the stiffness changes.
        ramp: f32,
        ramp_rate: f32,
        /// The rate at which motion relative to its rigid motion decays, in flight and at rest, 1/s.
        free_decay: f32,
        standing_decay: f32,
        origin_grain: f32,
        max_speed: f32,
        tether_stretch: f32,
        repulsion: f32,
        repulsion_distance: f32,
        gas_volume: f32,
        gas_amount: f32,
        gas_rate: f32,
        gas_stiffness: f32,
        gas_damping: f32,
        least_pressure: f32,
        most_pressure: f32,
        blower_flow: f32,
        leak_area: f32,
        /// The air's density less the gas's, kg/m³.
        buoyancy: f32,
    }

    /// A rigid frame in steady motion through one frame: a collider, or something that holds pins.
    struct Mover {
        /// The position is this plus `position`, which keeps what f32 would round away.
        base: Vec3,
        shape: u32,
        position: Vec3,
        friction: f32,
        rotation: [f32; 4],
        velocity: Vec3,
        member: u32,
        spin: Vec3,
        touches: u32,
        size: Vec3,
        steps: u32,
        senses: u32,
        standoff: f32,
        /// Seconds into the frame at which it lets go.
        release: f32,
        unused: u32,
    }

    struct Surface {
        /// Its body, or for a rigid one its mover.
        owner: u32,
        flags: u32,
        radius: f32,
        /// How far it may stray from its expected path between searches, m.
        slack: f32,
        /// A gap under this counts as touching, m.
        tolerance: f32,
        friction: f32,
        /// The fastest that an overlap is undone, m/s.
        parting_limit: f32,
        /// Parts of it that are this near at rest do not collide, m.
        kinship: f32,
        root: u32,
        standoff: f32,
        member: u32,
        touches: u32,
    }

    struct Binding {
        particles: UVec4,
        place: Vec3,
        /// The kind, and above it the surface; for a visible vertex, the body.
        tag: u32,
    }

    struct Anchor {
        place: Vec3,
        reach: f32,
        mover: u32,
        kind: u32,
    }

    struct Link {
        point: u32,
        other_point: u32,
        body: u32,
        other_body: u32,
        mover: u32,
        rest_length: f32,
        /// 0 is rigid.
        stiffness: f32,
        damping: f32,
        release: f32,
        unused: u32,
    }

    struct Pair {
        points: UVec4,
        /// From the second feature to the first.
        normal: Vec3,
        flags: u32,
        impulse: Vec3,
        thickness: f32,
        /// The first surface's origin less the second's.
        shift: Vec3,
        friction: f32,
        surfaces: u32,
        /// The next pair in its hash bucket.
        next: u32,
        tolerance: f32,
        parting_limit: f32,
    }

    struct Vertex {
        position: Vec3,
        strain: f32,
        normal: Vec3,
        unused: f32,
    }
}
