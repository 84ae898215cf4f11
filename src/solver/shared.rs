//! The structs and constants that the CPU and the shaders share. A vector starts on a multiple of
//! 16 bytes, as WGSL wants; a test compares the two layouts.

use glam::{UVec3, UVec4, Vec3};

use super::declare::{shared_constants, shared_structs};
use crate::cook::{self, SLACKNESS, owns};

/// The share of its stiffness with which cloth resists compression.
pub const COMPRESSION_SHARE: f32 = SLACKNESS;
/// A gap under this share of a surface's spacing counts as touching. Less makes events flicker.
pub const TOLERANCE: f32 = 0.01;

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
    EXPLICIT_SPRINGS = 4;
    ROPE = 8;
    /// It has embedded contact points, or attachments.
    HAS_EMBEDDED_POINTS = 16;
    FOLLOWS = 32;
    /// Its pins keep it from turning.
    CLAMPED = 64;
    /// It is awake for this frame.
    ROUSED = 128;
    /// This is its first frame since it came or was teleported.
    PLACED = 256;
    /// It loses all its motion before this frame's kick.
    STOPPED = 512;
    /// This frame's kick also changes its spin.
    TURNED = 1024;
    /// It starts so flat that the steep barrier would blow it apart.
    SQUASHED = 2048;
    /// It is held in one place, or in places that are far apart; see `physics/damping.wesl`.
    HUNG = 4096;
    SPANNED = 8192;
    /// Something that acts on it has changed, so it has to come to rest again. It is roused too.
    STIRRED = 16384;

    // A body's first word in `Layout::troubles`. The second is one more than a surface that it cuts.
    /// This one lasts until it is placed again, and the others for a frame.
    NON_FINITE = 1;
    /// Some cell is inside out, or nearly flat.
    INVERTED = 2;
    FLATTENED = 4;
    /// It cuts a surface, and one of the two has just been placed.
    STARTED_CUT = 8;
    TROUBLE_WORDS = 2;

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
    /// The grabs of a pinch: its tip, and one that only keeps its particle within `place.x` of the hand.
    PINCH = 3;
    LEASH = 4;

    // Mesh::curves
    NO_CURVES = 0;
    SHEET_CURVES = 1;
    SHELL_CURVES = 2;
    ROPE_CURVES = 3;

    // Binding::kind
    ON_PARTICLE = 0;
    IN_CELL = 1;
    ON_TRIANGLE = 2;
    BESIDE_ROPE = 3;
    ON_KINEMATIC = 4;
    /// Plus the 255ths for which the second normal counts. Only visible vertices have it.
    ON_HINGE = 5;

    // KinematicFrame::shape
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
    /// It pushes a point out from inside a solid, with no friction.
    RESCUE = 32;
    /// Its surfaces are known to touch in this frame.
    NOTED = 64;
    /// One of its surfaces has just come, so that it cannot have an earlier self.
    FRESH = 128;
    /// It is between a solid and another or a collider, or between cloths that are being untangled,
    /// where a small overlap does no harm.
    FORGIVING = 256;
    /// It pulls two triangles that cut each other apart.
    UNTANGLING = 512;
    /// Its first feature belongs to the second of its surfaces.
    SWAPPED = 1024;
    /// One of its points is known to have sunk into the other surface; see `common/sinks.wesl`.
    SUNK = 2048;
    /// Its bodies are asleep. The bits in between are for `physics/pairs.wesl`.
    DORMANT = 1 << 31;

    // In place of a face, for a node that is not a leaf
    CLUSTER = u32::MAX - 1;
    BRANCH = u32::MAX;
    /// The most leaves in a cluster.
    CLUSTER_LEAVES = cook::CLUSTER_LEAVES;

    // The lists of candidates in a collision detection
    CLUSTER_LIST = 0;
    FACE_LIST = 1;
    TEST_LIST = 2;
    LISTS = 3;

    // The first words of `counters`
    /// One more than the round that cannot run until the CPU has helped.
    HALTED = 0;
    /// Whether the next collision detection on offer has to run.
    STALE = 1;
    /// How many have run. Its lowest bit says which of the tables that take turns is the latest.
    DETECTIONS = 2;
    /// Whether something is so fast that each looks ahead only to the next.
    HURRIED = 3;
    PAIRS = 4;
    BUSY_PAIRS = 5;
    /// One less than the number of hash buckets in the last collision detection.
    LAST_BUCKET_MASK = 6;
    /// The pairs that it had space for.
    LAST_CAPACITY = 7;
    /// The length of each list.
    FOUND = 8;
    NEW_BUSY_PAIRS = FOUND + LISTS;
    NEW_IDLE_PAIRS = NEW_BUSY_PAIRS + 1;
    /// 1 if it was a collision detection that halted, by overflowing. Otherwise the frame ran out of rounds.
    OVERFLOWED = NEW_IDLE_PAIRS + 1;
    /// The substep of this round at which it ends.
    ROUND_END = OVERFLOWED + 1;
    /// The bits of the highest refinement, rate of strides and rate of looks at the pairs that were asked for.
    WANTED_REFINEMENT = ROUND_END + 1;
    WANTED_STRIDE_RATE = WANTED_REFINEMENT + 1;
    WANTED_WATCH = WANTED_STRIDE_RATE + 1;
    /// The rounds and the substeps that this frame has had, and the substeps that it still expects.
    ROUNDS_DONE = WANTED_WATCH + 1;
    SUBSTEPS_DONE = ROUNDS_DONE + 1;
    SUBSTEPS_LEFT = SUBSTEPS_DONE + 1;
    /// 1 if this frame had longer substeps than were asked for.
    RATIONED = SUBSTEPS_LEFT + 1;
    /// 1 if some body gave way in the last frame. It is set and read as the next one opens.
    GAVE_WAY = RATIONED + 1;
    /// The last `Frame::number` that opened with some body awake, and with some body asleep.
    AWAKE_IN = GAVE_WAY + 1;
    ASLEEP_IN = AWAKE_IN + 1;
    STATUS_WORDS = ASLEEP_IN + 1;
    /// The substeps in each round beyond a frame's usual ones. With more, a round that ends early wastes
    /// more dispatches; with fewer, collision detection is offered for nothing.
    EXTRA_ROUND = 8;
    /// `Layout::coupled` marks the particles that are in a pair, and so wait for the contact passes.
    /// A word covers this many, eight to a bit.
    COUPLED_IN_WORD = 256;
    /// The fixed-point steps in a cavity's rest volume.
    VOLUME_STEPS = 1 << 23;
    /// A body's words in `Layout::islands` and `Layout::surveys`, and a task's entries in `Layout::moments`.
    ISLAND_WORDS = 7;
    SURVEY_WORDS = 3;
    TOTALS_QUADS = 5;

    // A body's entries in `scratch`; see `common/body_state.wesl`
    /// With w = 1 once it is frozen.
    ORIGIN = 0;
    /// With the time at which it was last damped in w.
    CENTER = 1;
    /// With the seconds that it has been standing in w.
    VELOCITY = 2;
    /// With the share of its wobble that it is about to lose in w.
    SPIN = 3;
    /// How far its origin moved at the start of this frame.
    SHIFT = 4;
    KICK = 5;
    /// Of blown gas: three entries that take turns.
    AMOUNT = 6;
    /// The way out for blown air; see `find_throat`.
    THROAT = 9;
    /// How near a collider must be to count; see `common/surveys.wesl`.
    SURVEY = 10;
    SPIN_KICK = 11;
    /// How what holds it moves: three entries; see `physics/damping.wesl`.
    HOLDER = 12;
    /// See `common/pace.wesl` and `physics/rest.wesl`.
    PACE = 15;
    REST = 16;
    /// Which sum of its volume is in use: two entries.
    GAS_TURN = 17;
    BODY_STATE = 19;

    // Words in each record of `topology`
    /// Four rows, the word of its first cell, and the number of cells.
    RUN_WORDS = 6;
    /// Its lowest particle, the word of its first cell, and the numbers of its cells and its nodes.
    TILE_WORDS = 4;
    /// In a run, the fill and the open faces. In a tile, a byte for each of four nodes, and then the fill
    /// with the open faces in place of these bits.
    CELL_WORDS = 2;
    OPEN_FACES = 63;
    /// The most nodes in a tile. Each is a word: its particle, and above that which of its slots the tile has.
    TILE_NODES = 2 * LANES;
    RANK_SHIFT = 29;
    /// Two neighbours, the triangle's flattened shape, and a spare word.
    FAN_WORDS = 6;
    /// The other particle, the rest length and the stiffness.
    END_WORDS = 3;
    /// The same, then the damping and the rest length's rate of growth.
    EXPLICIT_END_WORDS = 5;
    /// A point, a spare word, its part in this particle's velocity, and its weight.
    EMBEDDED_WORDS = 4;
    /// Three points, the surface and ownership, the middle at rest, and its place among the paths.
    FACE_WORDS = 8;
    /// A pair's entries of four words, and how many pairs lie together; see `common/pairs.wesl`.
    PAIR_QUADS = 3;
    PAIR_BLOCK = 8;
    // Where two fields lie in their records
    BINDING_PLACE = (std::mem::offset_of!(Binding, place) / 4) as u32;
    LINK_REST_LENGTH = (std::mem::offset_of!(Link, rest_length) / 4) as u32;
}

/// As it lies in its buffer, where `common/particles.wesl` reads it.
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
        /// These four count slots, of which some may be free.
        body_count: u32,
        point_count: u32,
        surface_count: u32,
        /// No collider has a later kinematic frame than these.
        collider_count: u32,
        /// Words in a row of a table with a bit for each of those.
        collider_words: u32,
        /// No body or skin has a later surface than these.
        soft_rows: u32,
        /// Words in a row of a table with a bit for each surface.
        row_words: u32,
        /// Where the particles' second copy starts, in a world with sheets.
        second_copy: u32,
        /// The most rows of a sheet that one thread walks down.
        strip_rows: u32,
        /// The most particles in one of `particle_tasks`.
        task_size: u32,
        /// The substeps in a dispatch of `step_bodies`, or 0 if the world does not use it.
        batch: u32,
        force_task_count: u32,
        motion_task_count: u32,
        particle_task_count: u32,
        /// The first of `point_tasks`: those of bodies, skins and attachments. The colliders' follow.
        soft_point_task_count: u32,
        skin_task_count: u32,
        shade_task_count: u32,
        link_count: u32,
        joint_count: u32,
        soft_clusters: u32,
        level_count: u32,
        listed_count: u32,
        buckets: u32,
        // In `topology`
        force_tasks: u32,
        motion_tasks: u32,
        particle_tasks: u32,
        point_tasks: u32,
        info: u32,
        anchors: u32,
        surfaces: u32,
        /// The word of each link.
        links: u32,
        /// The two bodies of each attachment that joins two.
        joints: u32,
        faces: u32,
        rest: u32,
        /// Every contact point of a body or skin, with its surface.
        listed: u32,
        // In `fans`
        skin_tasks: u32,
        shade_tasks: u32,
        // In `scratch`
        reactions: u32,
        moments: u32,
        predictions: u32,
        warm_starts: u32,
        boxes: u32,
        paths: u32,
        round: u32,
        // In `counters`
        troubles: u32,
        rest_marks: u32,
        islands: u32,
        surveys: u32,
        near_colliders: u32,
        cuts: u32,
        sinks: u32,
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
        /// The usual substep, s.
        h: f32,
        gravity_rate: Vec3,
        duration: f32,
        wind: Vec3,
        air_density: f32,
        wind_rate: Vec3,
        /// The share of a velocity that the decay leaves in a usual substep.
        velocity_kept: f32,
        /// 1 along each axis that things can move on.
        freedom: Vec3,
        /// The fastest that any point of a collider moves, m/s.
        collider_speed: f32,
        cursor: Vec3,
        time: f32,
        /// The threads that share out each list of candidates.
        list_threads: UVec3,
        /// No body works out its slow forces on other substeps than every this many.
        slow_every: u32,
        /// The most substeps that it may have, over `substeps`.
        max_refinement: f32,
        /// The tasks of points, and the table of the trees' levels, to bring up to date: a collider's
        /// only while it moves.
        point_task_count: u32,
        levels: u32,
        pair_capacity: u32,
        candidate_capacity: u32,
        pair_threads: u32,
        /// The substeps in each of its usual rounds, and in all of them.
        round_substeps: u32,
        substeps: u32,
        /// How many frames the world has had, with this one.
        number: u32,
        /// 1 if a surface's `born` is this frame.
        has_fresh_surfaces: u32,
        /// 1 if a collider has come or was teleported, so that no clearance holds any more.
        has_new_colliders: u32,
        /// The round whose collision detection overflowed and is being run again, or `NONE`.
        resumed: u32,
        /// The rounds that have been recorded. It changes no result.
        rounds: u32,
        /// The longest that pairs go without a look, s, or 0 if the world has none.
        watch_time: f32,
        /// Damping is offered after this many substeps of a round, and at its start. 0 is once a frame.
        damp_every: u32,
        /// The threads of `fit_clusters`.
        fit_threads: u32,
        /// 1 if some body can take longer substeps than `h`, and the longest of them, s.
        has_strides: u32,
        longest_step: f32,
        /// `world.sleep`.
        may_sleep: u32,
        /// The most that a point of a collider or a pin changes its velocity as the frame starts, m/s.
        jolt: f32,
        unused: UVec3,
        /// 1 if a body is `ROUSED` or a collider moves, so that even a sleeping world has to be looked at.
        is_stirred: u32,
    }

    struct Tick {
        /// The substep, counted from the start of its round.
        index: u32,
        /// 1 if the particles have been moved in it.
        moved: u32,
        /// Of a dispatch that does only a part of a pass.
        first_group: u32,
    }

    /// A body's place in the buffers, and its material at this frame's substep.
    struct Body {
        /// The sides of a cell. For a rope, y is its width.
        cell: Vec3,
        structure: u32,
        /// The diagonals of its faces across x, y and z.
        spans: Vec3,
        inverse_volume: f32,
        axis: Vec3,
        flags: u32,
        diagonal: Vec3,
        first: u32,
        /// Added to every velocity at the start of the frame.
        kick: Vec3,
        count: u32,
        /// Added to its spin, rad/s.
        spin_kick: Vec3,
        surface: u32,
        /// The part of `kick` that is from pushes at points, and their moment about `push_point`
        /// over the mass.
        point_kick: Vec3,
        /// What it encloses when it is placed, in `VOLUME_STEPS`.
        starting_volume: u32,
        twist: Vec3,
        /// The usual distance between its particles, m.
        spacing: f32,
        push_point: Vec3,
        mass: f32,
        /// Three held particles that are far apart, which show how it is held, and the distance of the
        /// first two at rest.
        witnesses: UVec3,
        span: f32,
        /// The length that a wave has to run from where it is held, m, and the wave's speed.
        reach: f32,
        wave_speed: f32,
        damping_ratio: f32,
        /// As `free_decay`, while something pushes on it.
        impact_decay: f32,
        /// The usual substep that its material is fitted to, s.
        h: f32,
        /// For how many of those its slow forces are held, and its damping can wait. 0 is a whole frame.
        slow_every: u32,
        damp_every: u32,
        task_count: u32,
        /// For each particle of a lattice in tiles, its first slot.
        slot_starts: u32,
        /// The most stiffness that the usual substep leaves for a cell's volume, N/m.
        max_stiffness: f32,
        /// How far behind its front a flat world's cell is taken to have its back, m. In space it is zero.
        flat_depth: f32,
        slots: u32,
        elements: u32,
        hinges: u32,
        /// For each particle, the list of the points that are embedded in it.
        embedded: u32,
        columns: u32,
        first_task: u32,
        loops: u32,
        loop_count: u32,
        opening_count: u32,
        /// A spring's damping over its stiffness, s.
        damping: f32,
        bulk: f32,
        barrier: f32,
        cell_mass: f32,
        /// A bound on the squared frequency of a lattice's springs, 1/s².
        spring_rate: f32,
        max_drag: f32,
        bend: f32,
        look_ahead: f32,
        /// Multiplies the inverse masses that its particles were made with.
        inverse_mass_scale: f32,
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
        min_pressure: f32,
        max_pressure: f32,
        blower_flow: f32,
        leak_area: f32,
        /// The air's density less the gas's, kg/m³.
        buoyancy: f32,
    }

    /// A rigid frame in steady motion through one frame: a collider, or something that holds pins.
    struct KinematicFrame {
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
        rest_offset: f32,
        /// Seconds into the frame at which it lets go.
        release: f32,
        /// Of a collider.
        surface: u32,
        unused: UVec3,
        /// Of a collider's fastest point, m/s.
        speed: f32,
    }

    struct Surface {
        /// Its body, or for a rigid one its kinematic frame.
        owner: u32,
        flags: u32,
        radius: f32,
        /// How far it may stray from its expected path between collision detections, m.
        speculative_margin: f32,
        /// A gap under this counts as touching, m.
        tolerance: f32,
        friction: f32,
        /// The fastest that an overlap is undone, m/s.
        max_bias_velocity: f32,
        /// Parts of it that are this near at rest do not collide, m.
        rest_distance_filter: f32,
        root: u32,
        rest_offset: f32,
        member: u32,
        touches: u32,
        /// The `Frame::number` at which it came or was teleported.
        born: u32,
        /// With twice the number of one of its embedded points, that point's place among the warm starts.
        memory: u32,
    }

    struct Binding {
        particles: UVec4,
        place: Vec3,
        kind: u32,
    }

    struct Anchor {
        place: Vec3,
        reach: f32,
        kinematic: u32,
        kind: u32,
    }

    struct Link {
        point: u32,
        other_point: u32,
        body: u32,
        other_body: u32,
        kinematic: u32,
        rest_length: f32,
        /// 0 is rigid.
        stiffness: f32,
        damping: f32,
        release: f32,
        /// Its place among the warm starts.
        memory: u32,
        /// The word of the other point's binding if that was captured in a body, or else `NONE`.
        captured: u32,
        unused: u32,
    }

    /// One particle that an attachment takes hold of; see `passes/capture_holds.wesl`.
    struct Capture {
        /// The pose of the kinematic frame that holds it, as in `KinematicFrame`.
        rotation: [f32; 4],
        base: Vec3,
        particle: u32,
        position: Vec3,
        body: u32,
        /// If the middle of these particles is further than `reach` from the frame's origin, the part hangs from there.
        witness: u32,
        other_witness: u32,
        reach: f32,
        /// `NONE` where a kinematic frame holds it.
        other_body: u32,
        /// Bindings in the middle of the other body's elements.
        sites: u32,
        site_count: u32,
        /// The word of its link, or `NONE` for an anchor.
        link: u32,
        /// The number of its anchor, or the word of the binding of its link's other point.
        end: u32,
    }

    /// Where a visible mesh's data start, each in its own buffer.
    struct Mesh {
        particles: u32,
        bindings: u32,
        shape: u32,
        /// For each drawn vertex, its source vertex and its fan.
        sources: u32,
        fans: u32,
        skinned: u32,
        vertices: u32,
        /// How it is curved between the particles; see `common/smoothing.wesl`.
        curves: u32,
        /// The skinned vertices as they would be with no curves, which tell the strain.
        straight: u32,
        /// Their normals, for a curved sheet's own mesh; otherwise `NONE`.
        normals: u32,
        /// Between the particles of a sheet's row or of a rope, and between a sheet's rows.
        spans_across: u32,
        spans_down: u32,
        /// Of the particles, m.
        spacing: f32,
        /// For each particle of a shell: the other two corners of its triangles, and its position and
        /// normal at rest.
        rings: u32,
        rest_nodes: u32,
        unused: u32,
    }

    struct Vertex {
        position: Vec3,
        strain: f32,
        normal: Vec3,
        unused: f32,
    }
}
