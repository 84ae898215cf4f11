//! The map of the buffers. Each is a row of sections, and each section is an array with an entry for
//! every item of a pool. An item keeps its index for life, however the buffers grow.

use super::features::Features;
use super::shared::{self, *};

/// A kind of item that things take ranges of.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Pool {
    Bodies,
    Surfaces,
    Kinematics,
    /// Particles, and the other contact points.
    Points,
    Anchors,
    /// Of `topology`, for records of any size.
    #[default]
    Words,
    Faces,
    /// One for each face of a body or skin.
    Paths,
    Nodes,
    WarmStarts,
    Moments,
    Poses,
    ElementStates,
    Slots,
    Bindings,
    Fans,
    Shapes,
    Skinned,
    Vertices,
}

pub const POOLS: usize = Pool::Vertices as usize + 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Buffer {
    Particles,
    Topology,
    Bodies,
    Kinematics,
    Scratch,
    Counters,
    Pairs,
    Candidates,
    Forces,
    Impulses,
    ParticleMarks,
    ContactMarks,
    Bindings,
    Fans,
    Shapes,
    Skinned,
    Vertices,
}

pub const BUFFERS: usize = Buffer::Vertices as usize + 1;

/// How long a section is.
#[derive(Clone, Copy)]
enum Size {
    /// This many words for each item of a pool.
    Each(Pool, u32),
    /// The same, in a world that has some feature.
    If(fn(Features) -> bool, Pool, u32),
    /// This many words, given the extent of a pool.
    Of(Pool, fn(u64) -> u64),
    /// The same, in a world that has some feature.
    OfIf(fn(Features) -> bool, Pool, fn(u64) -> u64),
    /// A row for each item of one pool, with a bit for each of another.
    Bits(Pool, Pool),
    /// This many words for each contact that there is space for.
    Contacts(u32),
}

const fn words<T>() -> u32 {
    (size_of::<T>() / 4) as u32
}

macro_rules! sections {
    ($(#[doc = $about:literal] $section:ident: $buffer:ident, $size:expr;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub enum Section { $(#[doc = $about] $section,)* }

        const TABLE: &[(Section, Buffer, Size, &str)] =
            &[$((Section::$section, Buffer::$buffer, { use Size::*; $size }, $about.trim_ascii()),)*];
    };
}

// A row is:  section: its buffer, its size. The shaders count on the first section of each buffer
// to start at zero, and find the others through `Layout`.
sections! {
    /// Position, velocity, inverse mass and clearance
    Points: Particles, Each(Pool::Points, words::<shared::Particle>());
    /// The same again, in a world with sheets
    SecondCopy: Particles, If(Features::has_sheets, Pool::Points, words::<shared::Particle>());
    /// Cells, springs, bindings, links, and the tables of tasks
    Words: Topology, Each(Pool::Words, 1);
    /// Each particle's flags and anchor
    Info: Topology, Each(Pool::Points, 1);
    /// Pins, tethers and grips
    Anchors: Topology, Each(Pool::Anchors, words::<shared::Anchor>());
    /// The triangles of the collision meshes
    Faces: Topology, Each(Pool::Faces, FACE_WORDS);
    /// Rest positions, for self-contact
    Rest: Topology, If(|features| features.self_contact, Pool::Points, 4);
    /// Materials at this frame's substep
    Bodies: Bodies, Each(Pool::Bodies, words::<shared::Body>());
    /// This frame's motion of colliders and holders
    Kinematics: Kinematics, Each(Pool::Kinematics, words::<shared::KinematicFrame>());
    /// Each body's origin, rigid motion and gas
    BodyStates: Scratch, Each(Pool::Bodies, 4 * BODY_STATE);
    /// What each anchor did to its particle
    Reactions: Scratch, Each(Pool::Anchors, 4);
    /// Each task's mass, momentum and inertia
    Moments: Scratch, Each(Pool::Moments, 4 * TOTALS_QUADS);
    /// Predicted velocities
    Predictions: Scratch, If(|features| features.contact, Pool::Points, 4);
    /// The last impulses of links and embedded points
    WarmStarts: Scratch, Each(Pool::WarmStarts, 4);
    /// The nodes of the trees
    Boxes: Scratch, Each(Pool::Nodes, 8);
    /// Where each face was taken to be heading
    Paths: Scratch, Each(Pool::Paths, 12);
    /// The time, and the length of the substeps
    Round: Scratch, Of(Pool::Bodies, |_| ROUND_WORDS);
    /// The velocities of rigid bodies, while they are being worked out
    RigidStates: Scratch, If(Features::has_rigid, Pool::Bodies, 4 * RIGID_STATE);
    /// The characters' matrices and morph weights, at both ends of this frame
    Poses: Scratch, Each(Pool::Poses, 4);
    /// Where skinning puts the worn particles and the characters' points
    Targets: Scratch, If(|features| features.characters, Pool::Points, 8);
    /// Finite elements' strain, energy and plastic shape, and their pieces' rigid motion
    ElementStates: Scratch, Each(Pool::ElementStates, 4);
    /// The state of collision detection, and of the rounds
    Status: Counters, Of(Pool::Bodies, |_| STATUS_WORDS.into());
    /// How each body has given way
    Troubles: Counters, Each(Pool::Bodies, TROUBLE_WORDS);
    /// Where each particle was a moment ago, to tell whether it rests
    RestMarks: Counters, Each(Pool::Points, 1);
    /// Which island each body is in
    Islands: Counters, Each(Pool::Bodies, ISLAND_WORDS);
    /// How far each body is from the colliders that are not near it
    Surveys: Counters, Each(Pool::Bodies, SURVEY_WORDS);
    /// A bit for each collider that is near a body
    NearColliders: Counters, Bits(Pool::Bodies, Pool::Kinematics);
    /// Which points belong to a triangle that cuts another
    Cuts: Counters, Of(Pool::Points, |points| points.div_ceil(32));
    /// Which way each point has sunk into something, by the last two collision detections
    Sinks: Counters, If(|features| features.pairs, Pool::Points, 2);
    /// A bit for each two surfaces that touched
    Touching: Counters, Bits(Pool::Surfaces, Pool::Surfaces);
    /// Enclosed volumes, in fixed point
    Volumes: Counters, Each(Pool::Bodies, 3);
    /// Which particles are in a pair
    Coupled: Counters, Of(Pool::Points, |points| 2 * points.div_ceil(COUPLED_IN_WORD.into()));
    /// Which surfaces have gone deep into each other
    Tangled: Counters, Of(Pool::Surfaces, |surfaces| 2 * 32 * surfaces.div_ceil(32).pow(2));
    /// Which surfaces' boxes meet
    Neighbors: Counters, Bits(Pool::Surfaces, Pool::Surfaces);
    /// The hash tables of the pairs
    Heads: Counters, Of(Pool::Paths, |faces| 2 * buckets_for(faces));
    /// What pushes each rigid body, in 64-bit fixed point
    RigidSums: Counters, If(Features::has_rigid, Pool::Bodies, RIGID_SUM_WORDS);
    /// The force and torque between each two surfaces, likewise
    Wrenches: Counters, OfIf(|features| features.forces, Pool::Surfaces, |surfaces| wrenches_for(surfaces) * u64::from(WRENCH_WORDS));
    /// The pairs of this collision detection and the last
    Pairs: Pairs, Contacts(2 * 4 * PAIR_QUADS);
    /// The hard constraints of a substep, in a world with rigid bodies
    Constraints: Pairs, Contacts(4 * CONSTRAINT_QUADS);
    /// The three lists of the mid phase
    Candidates: Candidates, Contacts(2 * LISTS);
    /// Internal forces, each with one writer
    Slots: Forces, Each(Pool::Slots, 2);
    /// Contact impulses, summed in fixed point
    Impulses: Impulses, If(|features| features.contact, Pool::Points, 4);
    /// Particles in world coordinates, for drawing
    ParticleMarks: ParticleMarks, Each(Pool::Points, 4);
    /// The same for contact points
    ContactMarks: ContactMarks, Each(Pool::Points, 4);
    /// How visible vertices are embedded
    Bindings: Bindings, Each(Pool::Bindings, words::<shared::Binding>());
    /// The triangles around each drawn vertex, and the meshes' tasks
    Fans: Fans, Each(Pool::Fans, 1);
    /// The visible meshes at rest
    Shapes: Shapes, Each(Pool::Shapes, 1);
    /// Their vertices as they are now
    Skinned: Skinned, Each(Pool::Skinned, 4);
    /// What is drawn
    Vertices: Vertices, Each(Pool::Vertices, words::<shared::Vertex>());
}

/// As `common/clock.wesl` lays a round out.
const ROUND_WORDS: u64 = 16;

/// Sections are multiples of this many words long, so that each starts on a whole particle.
pub const GRANULE: u64 = 8;

/// The buckets of a hash table of pairs that stays about half empty.
pub fn buckets_for(soft_faces: u64) -> u64 {
    (2 * soft_faces).next_power_of_two()
}

/// The entries in the table of wrenches: one for every two surfaces, and in a large world twice what a dense heap needs.
pub fn wrenches_for(surfaces: u64) -> u64 {
    const NEIGHBORS: u64 = 12;
    const SPARE: u64 = 1024;
    (surfaces * surfaces).min(NEIGHBORS * surfaces + SPARE)
}

impl Section {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        TABLE.iter().map(|row| row.0)
    }

    pub fn buffer(self) -> Buffer {
        TABLE[self as usize].1
    }

    /// The pool whose items it has an entry for.
    pub fn pool(self) -> Option<Pool> {
        match TABLE[self as usize].2 {
            Size::Each(pool, _) | Size::If(_, pool, _) => Some(pool),
            Size::Of(..) | Size::OfIf(..) | Size::Bits(..) | Size::Contacts(_) => None,
        }
    }

    /// The words in one entry.
    pub fn stride(self) -> u64 {
        match TABLE[self as usize].2 {
            Size::Each(_, words) | Size::If(_, _, words) | Size::Contacts(words) => words.into(),
            Size::Of(..) | Size::OfIf(..) | Size::Bits(..) => 1,
        }
    }
}

/// The words in each section.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sizes([u64; TABLE.len()]);

impl Sizes {
    pub const NONE: Self = Self([0; TABLE.len()]);

    /// What pools of these extents need. It leaves no space for contacts.
    pub fn new(extents: [u32; POOLS], features: Features) -> Self {
        let extent = |pool: Pool| u64::from(extents[pool as usize]);
        let size = |index: usize| match TABLE[index].2 {
            Size::If(is_wanted, ..) | Size::OfIf(is_wanted, ..) if !is_wanted(features) => 0,
            Size::Each(pool, words) | Size::If(_, pool, words) => extent(pool) * u64::from(words),
            Size::Of(pool, words) | Size::OfIf(_, pool, words) => words(extent(pool)),
            Size::Bits(rows, columns) => extent(rows) * extent(columns).div_ceil(32),
            Size::Contacts(_) => 0,
        };
        Self(std::array::from_fn(|index| size(index).next_multiple_of(GRANULE)))
    }

    pub fn of(&self, section: Section) -> u64 {
        self.0[section as usize]
    }

    pub fn set(&mut self, section: Section, words: u64) {
        self.0[section as usize] = words.next_multiple_of(GRANULE);
    }

    /// How many entries a section of contacts has space for, in whole blocks.
    pub fn capacity(&self, section: Section) -> u32 {
        (self.of(section) / section.stride()) as u32 / PAIR_BLOCK * PAIR_BLOCK
    }

    /// The word of its buffer at which a section starts.
    pub fn start(&self, section: Section) -> u64 {
        let before = Section::all().take(section as usize);
        before.filter(|other| other.buffer() == section.buffer()).map(|other| self.of(other)).sum()
    }

    /// In bytes.
    pub fn largest_buffer(&self) -> u64 {
        Section::all().map(|section| self.bytes(section.buffer())).max().unwrap_or(0)
    }

    pub fn bytes(&self, buffer: Buffer) -> u64 {
        4 * Section::all().filter(|section| section.buffer() == buffer).map(|section| self.of(section)).sum::<u64>()
    }
}

/// The table, for the architecture page.
#[cfg(test)]
pub fn markdown() -> String {
    use super::passes::spaced;
    let line = |&(section, buffer, size, about): &(Section, Buffer, Size, &str)| {
        let each = match size {
            Size::Each(pool, words) | Size::If(_, pool, words) => format!("{} × {}", 4 * words, spaced(&pool)),
            Size::Of(..) | Size::OfIf(..) | Size::Bits(..) => String::new(),
            Size::Contacts(words) => format!("{} × contacts", 4 * words),
        };
        format!("| {} | {} | {each} | {about} |\n", spaced(&buffer), spaced(&section))
    };
    "| Buffer | Section | Bytes | Holds |\n|---|---|---|---|\n".to_owned() + &TABLE.iter().map(line).collect::<String>()
}
