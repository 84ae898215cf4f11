//! The structs and constants that the gauge shares with its shaders.

use glam::Vec3;

use crate::solver::declare::{shared_constants, shared_structs};

shared_constants! {
    // Measure::rule
    ADD = 0;
    /// Of each number by itself.
    HIGHEST = 1;
    /// Keeps the item with the lowest w in its first vector, and among those in its second.
    FIRST = 2;

    // Measure::kind, with what the vectors of its figure hold. Masses are those that the particles were
    // made with, and positions count from the figure's origin.
    /// Σ m x and Σ m; then Σ m v and Σ m v².
    MOTION = 0;
    /// The energy, in x.
    ELASTIC = 1;
    /// With positions counted from the first vertex: twice the triangles' area vectors, and six times
    /// the volume under them; then the sum of the vertices.
    ENCLOSED = 2;
    /// Minus the lowest corner; then the highest.
    MESH_BOUNDS = 3;
    PARTICLE_BOUNDS = 4;
    /// The columns of Σ x restᵀ, with Σ x in their w.
    REGION = 5;
    /// The position; then the velocity.
    PARTICLE_PROBE = 6;
    /// The length and the force, in x and y.
    SPRING_PROBE = 7;
    /// Σ m a over its anchors.
    PIN_PROBE = 8;
    /// The corners of the first triangle along the ray. In the figure at `Query::hit`, the second w is
    /// the mesh's place, and the third is 1 if there is a hit at all.
    RAY = 9;
    /// The particle that is nearest to the query's point, in the second w. An f32 holds any particle's number.
    NEAREST = 10;
    /// A rigid body's rotation; then its spin.
    POSE = 11;

    /// A particle of a region, and its offset from the region's middle at rest.
    MEMBER_WORDS = 4;
}

shared_structs! {
    struct Measure {
        kind: u32,
        rule: u32,
        /// Its slot.
        body: u32,
        items: u32,
        /// The items in each of its tasks.
        task_size: u32,
        first_task: u32,
        end_task: u32,
        /// The body's first particle, or for a mesh its first skinned vertex.
        first: u32,
        /// The word of its triangles or members in the catalog, or for a probe of its subject in the table.
        list: u32,
        /// How many of a mesh's take part.
        vertices: u32,
        triangles: u32,
        /// A ray hits a vertex within this distance, m.
        reach: f32,
    }

    /// What one run of the passes works on.
    struct Query {
        /// A point in the world is this plus `point_rest`, which keeps what f32 would round away.
        point: Vec3,
        first_measure: u32,
        point_rest: Vec3,
        end_measure: u32,
        /// The ray's direction, and two across it.
        along: Vec3,
        first_task: u32,
        across: Vec3,
        end_task: u32,
        up: Vec3,
        /// The word of the table at which the tasks' measures are listed.
        owners: u32,
        /// The figure for a ray's hit. The measures' come before it, and the tasks' after.
        hit: u32,
        /// Where the anchors' reactions are in `scratch`.
        reactions: u32,
        is_flat: u32,
        /// Of a frame, s.
        duration: f32,
        unused: Vec3,
        /// Where the finite elements' states are in `scratch`.
        element_states: u32,
    }

    /// The result of a task or a measure.
    struct Figure {
        first: [f32; 4],
        second: [f32; 4],
        third: [f32; 4],
        /// Its body's.
        origin: Vec3,
        unused: u32,
    }
}
