//! The flags, sizes and offsets that the CPU and the solver's shaders share.

use super::structs::{Binding, Link, Mixture};
use crate::cook::{self, SLACKNESS, owns};
use crate::solver::declare::shared_constants;

/// The share of its stiffness with which cloth resists compression.
pub const COMPRESSION_SHARE: f32 = SLACKNESS;
/// A gap under this share of a surface's spacing counts as touching. Less makes events flicker.
pub const TOLERANCE: f32 = 0.01;
const MIXTURE_SIZE: u32 = (size_of::<Mixture>() / 4) as u32;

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
    RIGID_BODY = 4;
    /// A lattice, a shell and a rope as finite elements.
    CONTINUUM = 5;
    FABRIC = 6;
    CORD = 7;

    // Mixture::law
    RUBBERY = 1;
    WOVEN = 2;
    /// Its threads buckle and stiffen, which those of a plain sheet do not.
    CRIMPED = 4;
    /// A rope's segment has another before it, and after it.
    JOINED_BEHIND = 8;
    JOINED_AHEAD = 16;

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
    /// It is rigid, and the hand holds it.
    GRIPPED = 32768;
    /// A character wears it.
    WORN = 1 << 16;
    /// That one makes a jump as this frame starts, and takes it along.
    CARRIED = 1 << 17;
    /// It follows a pose that was modelled with its sag in it, so gravity is left out.
    WEIGHTLESS = 1 << 18;
    /// Each of its pieces has a rigid motion of its own.
    IN_PIECES = 1 << 19;
    /// It has more than one pinned particle, so that two of them may be neighbours.
    HAS_CLAMP = 1 << 20;

    // A body's first word in `Layout::troubles`. The second is one more than a surface that it cuts.
    /// This one lasts until it is placed again, and the others for a frame.
    NON_FINITE = 1;
    /// Some cell is inside out, or nearly flat.
    INVERTED = 2;
    FLATTENED = 4;
    /// It cuts a surface, and one of the two has just been placed.
    STARTED_CUT = 8;
    /// No trouble: it was asleep as the frame opened.
    SLEEPING = 16;
    /// Some element has gone further past its tear strain than before.
    OVERSTRAINED = 32;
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
    /// It holds a worn particle at its target.
    SKINNED_PIN = 5;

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
    ON_RIGID = 5;
    /// Its "particles" are a pose, the word of some terms, and its place among those.
    ON_SKELETON = 6;
    /// Plus the 255ths for which the second normal counts. Only visible vertices have it.
    ON_HINGE = 7;
    /// Plus the body's first particle; see `common/embedding.wesl`.
    IN_LOOSE_CELL = 1 << 31;

    // KinematicFrame::shape
    MESH = 0;
    PLANE = 1;
    BOX = 2;
    CAPSULE = 3;
    CYLINDER = 4;
    STAIRS = 5;

    // Surface::flags
    /// It is a collider.
    KINEMATIC = 1;
    SENSOR = 2;
    /// It has an inside, and faces outward.
    CLOSED = 4;
    /// It is filled, so it cannot fold flat onto itself.
    SOLID = 8;
    SELF_CONTACT = 16;
    /// It belongs to a rigid body.
    RIGID = 32;
    /// That body is a ball, whose surface is one point.
    BALL = 64;
    /// It is a character, or is worn by one.
    FIGURE = 128;
    /// It is cloth that has been torn or cut.
    RIPPED = 256;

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
    /// It is between a rigid body and another, or a collider; see `physics/hard_pairs.wesl`.
    HARD = 4096;
    /// Its bodies are asleep. The bits in between are for `common/naps.wesl`.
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
    /// The hard constraints of this substep: as they are being listed, and once they all are.
    NEW_CONSTRAINTS = ASLEEP_IN + 1;
    CONSTRAINTS = NEW_CONSTRAINTS + 1;
    /// The last `Frame::number` in which the table of wrenches was full.
    LOST_WRENCH = CONSTRAINTS + 1;
    STATUS_WORDS = LOST_WRENCH + 1;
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
    /// A rigid body's further entries there, and its words in `Layout::rigid_sums`; see `common/rigid.wesl`.
    RIGID_STATE = 9;
    RIGID_SUM_WORDS = 14;
    /// The entries in `Layout::element_states` of a cell, a triangle, a segment and a piece.
    CONTINUUM_STATE = 6;
    FABRIC_STATE = 3;
    CORD_STATE = 6;
    PIECE_STATE = 3;

    // A character's first entries in `Layout::poses`; see `resident/character.rs`
    POSE_ORIGIN = 0;
    CARRY_TURN = 1;
    CARRY_PIVOT = 2;
    CARRY_SHIFT = 3;
    POSE_HEADER = 4;

    // An entry of `Layout::wrenches`; see `common/wrenches.wesl`. Its first word is one more than its two surfaces.
    /// The mass that the sums are divided by, and the point that positions count from, as floats.
    WRENCH_UNIT = 1;
    WRENCH_ORIGIN = 2;
    /// Sums of two words a number: the impulses, their moments, their places times their sizes, and their sizes.
    WRENCH_IMPULSE = 5;
    WRENCH_MOMENT = 11;
    WRENCH_PLACE = 17;
    WRENCH_WEIGHT = 23;
    WRENCH_WORDS = 25;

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
    /// Of a plate: its first corner and its wing, their slots, the rest angle, the reach, the share, a spare word,
    /// its stiffness, and its coupling with the next side.
    SIDE_WORDS = 10;
    /// A mixture, the low and the high wall, their slots, the density over the body's, and the open faces.
    CONTINUUM_WORDS = MIXTURE_SIZE + 18;
    /// A mixture, three corners and a spare word, the same for their slots, and the inverse of its rest shape.
    FABRIC_WORDS = MIXTURE_SIZE + 12;
    /// A mixture, two ends, and their slots.
    CORD_WORDS = MIXTURE_SIZE + 4;
    /// The other particle, the rest length and the stiffness.
    END_WORDS = 3;
    /// The same, then the damping and the rest length's rate of growth.
    EXPLICIT_END_WORDS = 5;
    /// A point, a spare word, its part in this particle's velocity, and its weight.
    EMBEDDED_WORDS = 4;
    /// Three points, the surface and ownership, the middle at rest, and its place among the paths.
    FACE_WORDS = 8;
    /// The entries of a node and of a morph target in a pose, and a vector.
    TERM_WORDS = 6;
    /// A pair's entries of four words, and how many pairs lie together; see `common/pairs.wesl`.
    PAIR_QUADS = 3;
    PAIR_BLOCK = 8;
    /// The same for a hard constraint; see `common/constraints.wesl`.
    CONSTRAINT_QUADS = 7;
    // Where two fields lie in their records
    BINDING_PLACE = (std::mem::offset_of!(Binding, place) / 4) as u32;
    LINK_REST_LENGTH = (std::mem::offset_of!(Link, rest_length) / 4) as u32;
}
